//! The entries of one table, a column for each part, so that a scan reads only what it needs.

use smallvec::SmallVec;

use crate::{
    hinted_map::{NO_SLOT, Slot},
    id::EntityId,
    table::ThreatEffect,
};

/// The states that an entry is in, as bits, so that asking costs no scan of the running effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    pub(crate) const FORCED: Self =
        Self::of(ThreatEffect::Taunt).and(Self::of(ThreatEffect::Fixate));
    /// Any of these keeps an entry however low its threat.
    pub(crate) const KEPT: Self = Self::FORCED.and(Self::of(ThreatEffect::Engaged));
    pub(crate) const SUPPRESSED: Self = Self::of(ThreatEffect::Suppressed);
    /// The holder cannot see it, by the surroundings' two answers.
    pub(crate) const HIDDEN: Self = Self(1 << 5);
    pub(crate) const FOGGED: Self = Self(1 << 6);
    pub(crate) const UNSEEN: Self = Self::HIDDEN.and(Self::FOGGED);
    /// Any of these keeps an entry from being chosen at all.
    pub(crate) const RULED_OUT: Self = Self::of(ThreatEffect::Unavailable).and(Self::UNSEEN);
    /// Without any of these, the scores alone decide.
    pub(crate) const OVERRULING: Self = Self::FORCED.and(Self::SUPPRESSED).and(Self::RULED_OUT);

    pub(crate) const fn of(effect: ThreatEffect) -> Self {
        Self(1 << effect as u8)
    }

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn with(self, other: Self, is_on: bool) -> Self {
        if is_on { self.and(other) } else { self.without(other) }
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub(crate) fn any_of(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<Id> {
    pub(crate) source: Id,
    /// The threat at the table's stamp.
    pub(crate) value: f64,
    pub(crate) marks: Marks,
    /// Where in a host's world the source probably is.
    pub(crate) hint: Slot,
}

impl<Id> Entry<Id> {
    pub(crate) fn new(source: Id, value: f64) -> Self {
        Self { source, value, marks: Marks::default(), hint: NO_SLOT }
    }
}

/// An entry's marks and its hint in one word, so that a small table fits in three cache lines.
#[derive(Clone, Copy, Debug)]
struct Note(u32);

impl Note {
    const MARK_BITS: u32 = 7;

    /// A hint that is too large loses its top bits, and is then merely wrong.
    #[inline]
    fn new(marks: Marks, hint: Slot) -> Self {
        Self(hint << Self::MARK_BITS | u32::from(marks.0))
    }

    #[inline]
    fn marks(self) -> Marks {
        Marks(self.0 as u8 % (1 << Self::MARK_BITS))
    }

    #[inline]
    fn hint(self) -> Slot {
        self.0 >> Self::MARK_BITS
    }
}

/// Oldest first, which is how ties break. Most tables are small, and need no memory of their own.
#[derive(Debug)]
pub(crate) struct Entries<Id> {
    sources: SmallVec<[Id; 4]>,
    pub(crate) values: SmallVec<[f64; 4]>,
    notes: SmallVec<[Note; 4]>,
}

crate::copying::clone_reusing!(Entries<Id> { sources, values, notes });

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
        let note = self.notes[at];
        Entry {
            source: self.sources[at],
            value: self.values[at],
            marks: note.marks(),
            hint: note.hint(),
        }
    }

    #[inline]
    pub(crate) fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Entry<Id>> + ExactSizeIterator + Clone {
        let columns = self.sources.iter().zip(self.values.iter()).zip(self.notes.iter());
        columns.map(|((&source, &value), note)| Entry {
            source,
            value,
            marks: note.marks(),
            hint: note.hint(),
        })
    }

    /// It reads on past a match, as stopping at a random place would be mispredicted.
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

    /// Every mark that some entry has.
    pub(crate) fn all_marks(&self) -> Marks {
        self.notes.iter().fold(Marks::default(), |all, note| all.and(note.marks()))
    }

    pub(crate) fn change_marks(&mut self, at: usize, change: impl FnOnce(Marks) -> Marks) {
        let note = &mut self.notes[at];
        *note = Note::new(change(note.marks()), note.hint());
    }

    pub(crate) fn renew_hints(&mut self, slot_of: impl Fn(Id) -> Slot) {
        for (note, &source) in self.notes.iter_mut().zip(&self.sources) {
            *note = Note::new(note.marks(), slot_of(source));
        }
    }

    #[inline]
    pub(crate) fn hints(&self) -> impl Iterator<Item = Slot> {
        self.notes.iter().map(|note| note.hint())
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<Id>) {
        self.sources.push(entry.source);
        self.values.push(entry.value);
        self.notes.push(Note::new(entry.marks, entry.hint));
    }

    pub(crate) fn remove(&mut self, at: usize) -> Entry<Id> {
        let entry = self.get(at);
        self.sources.remove(at);
        self.values.remove(at);
        self.notes.remove(at);
        entry
    }
}

impl<Id> Default for Entries<Id> {
    fn default() -> Self {
        Self { sources: SmallVec::new(), values: SmallVec::new(), notes: SmallVec::new() }
    }
}
