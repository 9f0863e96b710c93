//! One source's entry in a table.

use bitflags::bitflags;
use targeting_support::collections::{NO_SLOT, Slot};

use crate::{id::EntityId, surroundings::Environment, table::ThreatEffect};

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
        /// The game's visibility hook hides the source from the holder.
        const FOGGED = 1 << 6;
        /// The source's status suppresses it. This and the next are apart from the game's own effects.
        const SPARED = 1 << 7;
        /// The source's status makes it unavailable.
        const UNTARGETABLE = 1 << 8;
        /// The entry has left a large table, and only keeps the place of those after it.
        const GAP = 1 << 9;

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

    #[inline]
    pub(crate) fn preference(self) -> Preference {
        if self.flags.intersects(EntryFlags::RULED_OUT) {
            Preference::Never
        } else if self.flags.intersects(EntryFlags::LAST_RESORT) {
            Preference::LastResort
        } else {
            Preference::Normal
        }
    }

    #[inline]
    pub(super) fn is_gap(self) -> bool {
        self.flags.contains(EntryFlags::GAP)
    }
}

/// How willing a holder is to attack a source, most willing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preference {
    /// It goes by its threat, or is not in the table.
    Normal,
    /// It is suppressed.
    LastResort,
    /// It is unavailable, or out of sight.
    Never,
}
