//! The entries of one table. A small table is scanned, and a large one has an index.

mod entry;
mod summary;

use alloc::boxed::Box;

use derive_where::derive_where;
use hashbrown::HashMap;
use smallvec::SmallVec;
use targeting_support::{clone_reusing, collections::Slot, prefetch};

use self::summary::SummaryTree;
use crate::id::EntityId;

pub use self::entry::Preference;
pub(crate) use self::{
    entry::{Entry, EntryFlags},
    summary::{Order, Summary},
};

/// Up to this many entries, a scan is quicker than keeping an index.
const MAX_UNINDEXED: usize = 64;

/// Oldest first, which is how ties break. Most tables are small, and need no heap memory.
///
/// An entry's position holds until the next [`remove`](Self::remove).
#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Entries<Id> {
    list: SmallVec<[Entry<Id>; 4]>,
    index: Option<Box<Index<Id>>>,
}

clone_reusing!(Entries<Id> { list, index });

/// What lets a world boss's table change without a scan. An entry that leaves such a table leaves a gap,
/// so that no other moves.
#[derive(Debug)]
struct Index<Id> {
    positions: HashMap<Id, usize>,
    summaries: SummaryTree,
}

clone_reusing!(Index<Id> { positions, summaries });

impl<Id: EntityId> Entries<Id> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.index.as_ref().map_or(self.list.len(), |index| index.positions.len())
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        self.index.is_some()
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> Entry<Id> {
        self.list[at]
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Entry<Id>> + Clone {
        self.list.iter().copied().filter(|entry| !entry.is_gap())
    }

    #[inline]
    pub(crate) fn position(&self, source: Id) -> Option<usize> {
        if let Some(index) = &self.index {
            return index.position(source);
        }
        // The scan does not stop at a match, since the processor would mispredict that branch.
        let mut found = usize::MAX;
        for (at, entry) in self.list.iter().enumerate() {
            found = core::hint::select_unpredictable(entry.source == source, at, found);
        }
        (found != usize::MAX).then_some(found)
    }

    #[inline]
    pub(crate) fn find(&self, source: Id) -> Option<Entry<Id>> {
        self.position(source).map(|at| self.get(at))
    }

    #[inline]
    pub(crate) fn summary(&self) -> Summary {
        match &self.index {
            Some(index) => index.summaries.whole(),
            None => Summary::of(&self.list),
        }
    }

    /// The positions of the entries whose own summary is wanted. If an entry's is, so must be that of any run
    /// that holds it, as with "the highest is at least this".
    #[inline]
    pub(crate) fn matching(
        &self,
        order: Order,
        wanted: impl Fn(Summary) -> bool + Copy,
    ) -> impl Iterator<Item = usize> {
        let len = self.list.len();
        let runs =
            self.index.iter().flat_map(move |index| index.summaries.runs(len, order, wanted));
        runs.chain(self.index.is_none().then_some(0..len))
            .flat_map(move |run| {
                let last = run.start + run.end;
                run.map(move |at| if order == Order::OldestFirst { at } else { last - 1 - at })
            })
            .filter(move |&at| !self.list[at].is_gap() && wanted(Summary::of_one(self.list[at])))
    }

    /// The position of the oldest entry with the highest value of a kind, such as `highest_normal`.
    #[inline]
    pub(crate) fn oldest_with(&self, highest: impl Fn(Summary) -> f64 + Copy) -> Option<usize> {
        if !self.is_large() {
            let values = self.list.iter().map(|&entry| highest(Summary::of_one(entry))).enumerate();
            let best = values.reduce(|best, other| if other.1 > best.1 { other } else { best });
            return best.filter(|(_, value)| value.is_finite()).map(|(at, _)| at);
        }
        let best = Some(highest(self.summary())).filter(|best| best.is_finite())?;
        self.matching(Order::OldestFirst, move |run| highest(run) >= best).next()
    }

    /// Starts to load what an add reads. The processor follows on by itself through a longer table.
    #[inline]
    pub(crate) fn prefetch(&self) {
        self.list.iter().take(32).step_by(2).for_each(|entry| prefetch(&entry.value));
    }

    #[inline]
    pub(crate) fn set_value(&mut self, at: usize, value: f64) {
        self.list[at].value = value;
        self.note_change(at);
    }

    pub(crate) fn change_flags(
        &mut self,
        at: usize,
        change: impl FnOnce(EntryFlags) -> EntryFlags,
    ) {
        let flags = &mut self.list[at].flags;
        *flags = change(*flags);
        self.note_change(at);
    }

    /// Multiplies every value.
    #[inline]
    pub(crate) fn scale(&mut self, factor: f64) {
        self.list.iter_mut().for_each(|entry| entry.value *= factor);
        if let Some(index) = &mut self.index {
            index.summaries.scale(factor);
        }
    }

    /// Sets every entry to 0, and engages it so that it stays.
    pub(crate) fn wipe(&mut self) {
        for entry in &mut self.list {
            (entry.value, entry.flags) = (0.0, entry.flags | EntryFlags::ENGAGED);
        }
        self.rebuild();
    }

    pub(crate) fn renew_hints(&mut self, slot_of: impl Fn(Id) -> Slot) {
        self.list.iter_mut().for_each(|entry| entry.hint = slot_of(entry.source));
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<Id>) {
        let at = self.list.len();
        self.list.push(entry);
        if let Some(index) = &mut self.index {
            index.positions.insert(entry.source, at);
            index.summaries.update(&self.list, at);
        } else if at >= MAX_UNINDEXED {
            self.rebuild();
        }
    }

    pub(crate) fn remove(&mut self, at: usize) -> Entry<Id> {
        let Some(index) = &mut self.index else { return self.list.remove(at) };
        let entry = self.list[at];
        index.positions.remove(&entry.source);
        self.change_flags(at, |_| EntryFlags::GAP);
        if 2 * self.len() < self.list.len() {
            self.rebuild();
        }
        entry
    }

    #[inline]
    fn note_change(&mut self, at: usize) {
        if let Some(index) = &mut self.index {
            index.summaries.update(&self.list, at);
        }
    }

    /// Closes the gaps, and builds the index if the table is large.
    #[cold]
    fn rebuild(&mut self) {
        self.list.retain(|entry| !entry.is_gap());
        self.index = (self.list.len() > MAX_UNINDEXED).then(|| {
            let positions = self.list.iter().map(|entry| entry.source).zip(0..).collect();
            Box::new(Index { positions, summaries: SummaryTree::new(&self.list) })
        });
    }
}

impl<Id: EntityId> Index<Id> {
    #[inline(never)] // So that a small table's look-up stays small.
    fn position(&self, source: Id) -> Option<usize> {
        self.positions.get(&source).copied()
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use targeting_support::Rng;

    use super::*;

    #[test]
    fn a_large_table_answers_as_a_plain_list_does() {
        let (mut rng, mut entries, mut plain) = (Rng::new(1, 0), Entries::default(), Vec::new());
        for step in 0..3000_u32 {
            let mut below = |limit: usize| (rng.fraction() * limit as f64) as usize;
            // It grows past the size for an index, and shrinks below it again.
            let pushes = if step < 1500 { 6 } else { 1 };
            let (nth, value) = (below(plain.len()), below(8) as f64);
            let at = plain.get(nth).and_then(|entry: &Entry<u32>| entries.position(entry.source));
            match (below(10), at) {
                (9, Some(at)) => {
                    plain[nth].flags = EntryFlags::from_bits_retain(1 << below(9));
                    entries.change_flags(at, |_| plain[nth].flags);
                }
                (8, Some(at)) => {
                    plain.iter_mut().for_each(|entry| entry.value *= 0.9);
                    entries.scale(0.9);
                    plain[nth].value = value;
                    entries.set_value(at, value);
                }
                (roll, Some(at)) if roll >= pushes => {
                    assert_eq!(entries.remove(at).source, plain.remove(nth).source)
                }
                _ => {
                    plain.push(Entry::new(step, value));
                    entries.push(Entry::new(step, value));
                }
            }
            assert_eq!((entries.len(), entries.summary()), (plain.len(), Summary::of(&plain)));
            let found = |order| {
                let found = entries.matching(order, |run| run.highest >= 6.0);
                found.map(|at| entries.get(at).source)
            };
            let high = plain.iter().filter(|entry| entry.value >= 6.0).map(|entry| entry.source);
            assert!(found(Order::OldestFirst).eq(high.clone()));
            assert!(found(Order::NewestFirst).eq(high.rev()));
        }
        assert!(!entries.is_large());
    }
}
