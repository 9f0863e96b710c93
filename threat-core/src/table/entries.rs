//! The entries of one table. Each field is a column of its own, so that a scan reads only what it needs.

use bitflags::bitflags;
use derive_where::derive_where;
use smallvec::SmallVec;
use targeting_support::{
    clone_reusing,
    collections::{NO_SLOT, Slot},
    prefetch,
};

use super::effects::ThreatEffect;
use crate::{id::EntityId, surroundings::Environment};

bitflags! {
    /// An entry's active effects and what the world says of its source, so that asking costs no scan of the effects.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct EntryFlags: u16 {
        const TAUNT = 1;
        const FIXATE = 1 << 1;
        const SUPPRESSED = 1 << 2;
        const UNAVAILABLE = 1 << 3;
        const ENGAGED = 1 << 4;
        /// The world hides the source from the holder.
        const HIDDEN = 1 << 5;
        /// The game's visibility seam does.
        const FOGGED = 1 << 6;
        /// The source's status suppresses it. This and the next are apart from the game's own effects.
        const SPARED = 1 << 7;
        /// The source's status makes it unavailable.
        const UNTARGETABLE = 1 << 8;

        const FORCED = Self::TAUNT.bits() | Self::FIXATE.bits();
        const UNSEEN = Self::HIDDEN.bits() | Self::FOGGED.bits();
        /// These are the world's answers, and not effects. Snapshots hold their bits.
        const FROM_WORLD = Self::UNSEEN.bits() | Self::SPARED.bits() | Self::UNTARGETABLE.bits();
        /// Any of these makes an entry a last resort.
        const LAST_RESORT = Self::SUPPRESSED.bits() | Self::SPARED.bits();
        /// Any of these keeps an entry however low its threat.
        const KEPT = Self::FORCED.bits() | Self::ENGAGED.bits();
        /// Any of these keeps an entry from being chosen at all.
        const RULED_OUT = Self::UNAVAILABLE.bits() | Self::UNTARGETABLE.bits() | Self::UNSEEN.bits();
        /// Without any of these, the scores alone decide the target.
        const OVERRULING = Self::FORCED.bits() | Self::LAST_RESORT.bits() | Self::RULED_OUT.bits();
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<Id> {
    pub(crate) source: Id,
    /// The threat at the table's stamp.
    pub(crate) value: f64,
    pub(crate) flags: EntryFlags,
    /// The source's world slot when it was last looked up.
    pub(crate) hint: Slot,
}

impl<Id: EntityId> Entry<Id> {
    /// Its flags, with visibility and status as the world has them now.
    pub(crate) fn reviewed_flags(self, holder: Id, env: &Environment<'_, Id>) -> EntryFlags {
        let mut flags = self.flags;
        flags.set(EntryFlags::HIDDEN, !env.surroundings.can_see(holder, self.source));
        let restriction = env.surroundings.restriction(self.source);
        flags.set(EntryFlags::SPARED, restriction == Some(ThreatEffect::Suppressed));
        flags.set(EntryFlags::UNTARGETABLE, restriction == Some(ThreatEffect::Unavailable));
        if let Some(is_fogged) = env.is_fogged(holder, self.source) {
            flags.set(EntryFlags::FOGGED, is_fogged);
        }
        flags
    }
    pub(crate) fn new(source: Id, value: f64) -> Self {
        Self { source, value, flags: EntryFlags::empty(), hint: NO_SLOT }
    }
}

/// An entry's flags and its hint in one word, so that a small table fits in three cache lines.
#[derive(Clone, Copy, Debug)]
struct FlagsAndHint(u32);

impl FlagsAndHint {
    const FLAG_BITS: u32 = 9;

    /// A hint that is too large loses its top bits, and is then merely wrong.
    #[inline]
    fn new(flags: EntryFlags, hint: Slot) -> Self {
        Self(hint << Self::FLAG_BITS | u32::from(flags.bits()))
    }

    #[inline]
    fn flags(self) -> EntryFlags {
        EntryFlags::from_bits_truncate(self.0 as u16)
    }

    #[inline]
    fn hint(self) -> Slot {
        self.0 >> Self::FLAG_BITS
    }
}

/// Oldest first, which is how ties break. Most tables are small, and need no heap memory.
#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Entries<Id> {
    sources: SmallVec<[Id; 4]>,
    pub(super) values: SmallVec<[f64; 4]>,
    flags_and_hints: SmallVec<[FlagsAndHint; 4]>,
}

clone_reusing!(Entries<Id> { sources, values, flags_and_hints });

impl<Id: EntityId> Entries<Id> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.sources.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> Entry<Id> {
        let packed = self.flags_and_hints[at];
        Entry {
            source: self.sources[at],
            value: self.values[at],
            flags: packed.flags(),
            hint: packed.hint(),
        }
    }

    #[inline]
    pub(crate) fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Entry<Id>> + ExactSizeIterator + Clone {
        let columns = self.sources.iter().zip(self.values.iter()).zip(self.flags_and_hints.iter());
        columns.map(|((&source, &value), packed)| Entry {
            source,
            value,
            flags: packed.flags(),
            hint: packed.hint(),
        })
    }

    /// The index of the source's entry. The scan does not stop at a match, since the processor would
    /// mispredict that branch.
    #[inline]
    pub(crate) fn position(&self, source: Id) -> Option<usize> {
        let mut found = usize::MAX;
        for (at, &other) in self.sources.iter().enumerate() {
            found = core::hint::select_unpredictable(other == source, at, found);
        }
        (found != usize::MAX).then_some(found)
    }

    #[inline]
    pub(crate) fn find(&self, source: Id) -> Option<Entry<Id>> {
        self.position(source).map(|at| self.get(at))
    }

    /// Starts to load what an add reads. The processor follows on by itself through a longer table.
    #[inline]
    pub(crate) fn prefetch(&self) {
        const EIGHT_BYTE_ITEMS_IN_A_LINE: usize = 8;
        for at in (0..self.len().min(32)).step_by(EIGHT_BYTE_ITEMS_IN_A_LINE) {
            prefetch(&self.sources[at]);
            prefetch(&self.values[at]);
        }
    }

    pub(crate) fn all_flags(&self) -> EntryFlags {
        self.flags_and_hints.iter().fold(EntryFlags::empty(), |all, packed| all | packed.flags())
    }

    pub(crate) fn change_flags(
        &mut self,
        at: usize,
        change: impl FnOnce(EntryFlags) -> EntryFlags,
    ) {
        let packed = &mut self.flags_and_hints[at];
        *packed = FlagsAndHint::new(change(packed.flags()), packed.hint());
    }

    pub(crate) fn renew_hints(&mut self, slot_of: impl Fn(Id) -> Slot) {
        for (packed, &source) in self.flags_and_hints.iter_mut().zip(&self.sources) {
            *packed = FlagsAndHint::new(packed.flags(), slot_of(source));
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<Id>) {
        self.sources.push(entry.source);
        self.values.push(entry.value);
        self.flags_and_hints.push(FlagsAndHint::new(entry.flags, entry.hint));
    }

    pub(crate) fn remove(&mut self, at: usize) -> Entry<Id> {
        let entry = self.get(at);
        self.sources.remove(at);
        self.values.remove(at);
        self.flags_and_hints.remove(at);
        entry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_and_hints_share_a_word_without_mixing() {
        let mut entries = Entries::default();
        entries.push(Entry { hint: 12_345, ..Entry::new('a', 1.0) });
        entries.push(Entry::new('b', 2.0));
        entries.change_flags(0, |_| EntryFlags::all());
        assert_eq!((entries.get(0).flags, entries.get(0).hint), (EntryFlags::all(), 12_345));
        assert_eq!(entries.get(1).flags, EntryFlags::empty());
    }
}
