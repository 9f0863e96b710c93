//! The extremes of a run of entries, and a segment tree of them for large tables.

use alloc::{vec, vec::Vec};
use core::{iter, ops::Range};

use smallvec::{SmallVec, smallvec};

use super::entry::{Entry, EntryFlags, Preference};
use crate::id::EntityId;

/// How many entries one leaf of the tree covers.
const RUN: usize = 16;
const ROOT: usize = 1;

/// What the rules need to know of some entries. An extreme of no entries is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    /// The union of their flags.
    pub(crate) flags: EntryFlags,
    pub(crate) highest: f64,
    pub(crate) highest_normal: f64,
    pub(crate) highest_last_resort: f64,
    /// The lowest that decay can remove.
    pub(crate) lowest_expiring: f64,
    /// The lowest that a newcomer can evict.
    pub(crate) lowest_unforced: f64,
}

impl Summary {
    const EMPTY: Self = Self {
        flags: EntryFlags::empty(),
        highest: f64::NEG_INFINITY,
        highest_normal: f64::NEG_INFINITY,
        highest_last_resort: f64::NEG_INFINITY,
        lowest_expiring: f64::INFINITY,
        lowest_unforced: f64::INFINITY,
    };

    #[inline]
    pub(super) fn of<Id: EntityId>(entries: &[Entry<Id>]) -> Self {
        entries.iter().map(|&entry| Self::of_one(entry)).reduce(Self::join).unwrap_or(Self::EMPTY)
    }

    #[inline]
    pub(super) fn of_one<Id: EntityId>(entry: Entry<Id>) -> Self {
        if entry.is_gap() {
            return Self::EMPTY;
        }
        let Entry { value, flags, .. } = entry;
        let high = |wanted| if entry.preference() == wanted { value } else { f64::NEG_INFINITY };
        let low = |exempt| if flags.intersects(exempt) { f64::INFINITY } else { value };
        Self {
            flags,
            highest: value,
            highest_normal: high(Preference::Normal),
            highest_last_resort: high(Preference::LastResort),
            lowest_expiring: low(EntryFlags::KEPT),
            lowest_unforced: low(EntryFlags::FORCED),
        }
    }

    #[inline]
    fn join(self, other: Self) -> Self {
        // No value is NaN, and `f64::max` would spend instructions on that.
        let max = |one: f64, other: f64| if one > other { one } else { other };
        let min = |one: f64, other: f64| if one < other { one } else { other };
        Self {
            flags: self.flags | other.flags,
            highest: max(self.highest, other.highest),
            highest_normal: max(self.highest_normal, other.highest_normal),
            highest_last_resort: max(self.highest_last_resort, other.highest_last_resort),
            lowest_expiring: min(self.lowest_expiring, other.lowest_expiring),
            lowest_unforced: min(self.lowest_unforced, other.lowest_unforced),
        }
    }

    /// Rounding never swaps two values, so a scaled extreme is exactly the extreme of the scaled values.
    fn scale(&mut self, factor: f64) {
        let Self {
            highest,
            highest_normal,
            highest_last_resort,
            lowest_expiring,
            lowest_unforced,
            flags: _,
        } = self;
        for value in
            [highest, highest_normal, highest_last_resort, lowest_expiring, lowest_unforced]
        {
            if value.is_finite() {
                *value *= factor;
            }
        }
    }
}

/// Which end of a table a search starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    OldestFirst,
    NewestFirst,
}

/// A complete binary tree in an array: the children of node `n` are `2n` and `2n + 1`, and the
/// second half of the array is the leaves.
#[derive(Clone, Debug)]
pub(super) struct SummaryTree {
    nodes: Vec<Summary>,
}

impl SummaryTree {
    pub(super) fn new<Id: EntityId>(entries: &[Entry<Id>]) -> Self {
        let leaves = entries.len().div_ceil(RUN).next_power_of_two();
        let mut nodes = vec![Summary::EMPTY; 2 * leaves];
        for (leaf, run) in nodes[leaves..].iter_mut().zip(entries.chunks(RUN)) {
            *leaf = Summary::of(run);
        }
        for node in (ROOT..leaves).rev() {
            nodes[node] = nodes[2 * node].join(nodes[2 * node + 1]);
        }
        Self { nodes }
    }

    pub(super) fn whole(&self) -> Summary {
        self.nodes[ROOT]
    }

    /// Takes in an entry that has changed or been added.
    pub(super) fn update<Id: EntityId>(&mut self, entries: &[Entry<Id>], at: usize) {
        let mut node = self.leaves() + at / RUN;
        if node >= self.nodes.len() {
            return *self = Self::new(entries);
        }
        self.nodes[node] = Summary::of(&entries[self.run_of(node, entries.len())]);
        while node > ROOT {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].join(self.nodes[2 * node + 1]);
        }
    }

    pub(super) fn scale(&mut self, factor: f64) {
        self.nodes.iter_mut().for_each(|node| node.scale(factor));
    }

    /// The runs, of `len` entries in all, whose summaries are wanted.
    pub(super) fn runs(
        &self,
        len: usize,
        order: Order,
        wanted: impl Fn(Summary) -> bool,
    ) -> impl Iterator<Item = Range<usize>> {
        let first_child = usize::from(order == Order::NewestFirst);
        let mut stack: SmallVec<[usize; 16]> = smallvec![ROOT];
        iter::from_fn(move || {
            loop {
                match stack.pop()? {
                    node if !wanted(self.nodes[node]) => {}
                    leaf if leaf >= self.leaves() => return Some(self.run_of(leaf, len)),
                    node => stack.extend([2 * node + 1 - first_child, 2 * node + first_child]),
                }
            }
        })
    }

    fn leaves(&self) -> usize {
        self.nodes.len() / 2
    }

    fn run_of(&self, leaf: usize, len: usize) -> Range<usize> {
        let start = (leaf - self.leaves()) * RUN;
        start..len.min(start + RUN)
    }
}
