//! What each client has been told of other actors, and whose turn it is to be told.

use alloc::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    vec::Vec,
};
use core::ops::Bound;

use hashbrown::{HashMap, HashSet};
use selection_core::{EntityId, internal::links::Links};

use super::clients::Connection;

/// One client's belief about one actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Told<Id> {
    pub(crate) client: Connection,
    pub(crate) target: Id,
}

/// A queue that holds no id twice.
#[derive(Clone, Debug)]
pub(crate) struct Line<Id> {
    order: VecDeque<Id>,
    members: HashSet<Id>,
    /// How many at the front have their place for good.
    settled: usize,
}

impl<Id: EntityId> Line<Id> {
    fn new() -> Self {
        Self { order: VecDeque::new(), members: HashSet::new(), settled: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn push(&mut self, id: Id) {
        if self.members.insert(id) {
            self.order.push_back(id);
        }
    }

    /// Puts those that have joined since the last call in id order, behind those that were waiting.
    pub(crate) fn sort_newcomers(&mut self) {
        self.order.make_contiguous()[self.settled..].sort_unstable();
        self.settled = self.order.len();
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.order.shrink_to_fit();
        self.members.shrink_to_fit();
    }

    pub(crate) fn pop(&mut self) -> Option<Id> {
        self.settled = self.settled.saturating_sub(1);
        self.order.pop_front().inspect(|id| _ = self.members.remove(id))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Reveals<Id> {
    /// By actor.
    pub(crate) told: HashMap<Id, Vec<Told<Id>>>,
    /// The actors whose target has changed.
    pub(crate) changed: Line<Id>,
    /// The actors that are due a check, in case someone has come into view or left it.
    pub(crate) swept: Line<Id>,
    /// The entities that have hidden from a client since the last tick.
    pub(crate) hidden: BTreeSet<Id>,
    /// How many more pairs the present tick may check.
    pub(crate) checks_left: usize,
    /// How many it has checked, which the last actor can take past the budget.
    pub(crate) checks_made: usize,
    /// The threat targets that are shown in place of a selection, by holder.
    stand_ins: BTreeMap<Id, Id>,
    holders: Links<Id>,
    last_swept: Option<Id>,
}

impl<Id: EntityId> Reveals<Id> {
    pub(crate) fn new() -> Self {
        Self {
            told: HashMap::new(),
            changed: Line::new(),
            swept: Line::new(),
            hidden: BTreeSet::new(),
            checks_left: 0,
            checks_made: 0,
            stand_ins: BTreeMap::new(),
            holders: Links::default(),
            last_swept: None,
        }
    }

    pub(crate) fn stand_in(&self, holder: Id) -> Option<Id> {
        self.stand_ins.get(&holder).copied()
    }

    pub(crate) fn stand_in_holders(&self) -> impl ExactSizeIterator<Item = Id> {
        self.stand_ins.keys().copied()
    }

    pub(crate) fn set_stand_in(&mut self, holder: Id, target: Option<Id>) {
        if let Some(previous) = self.stand_ins.remove(&holder) {
            self.holders.remove(previous, holder);
        }
        if let Some(target) = target {
            self.stand_ins.insert(holder, target);
            self.holders.insert(target, holder);
        }
        self.changed.push(holder);
    }

    /// Lines up the next few stand-ins for a check.
    pub(crate) fn sweep_stand_ins(&mut self, count: usize) {
        let after = self.last_swept.map_or(Bound::Unbounded, Bound::Excluded);
        let in_turn = self.stand_ins.range((after, Bound::Unbounded)).chain(&self.stand_ins);
        for (&holder, _) in in_turn.take(count.min(self.stand_ins.len())) {
            self.swept.push(holder);
            self.last_swept = Some(holder);
        }
    }

    /// Lines up whoever has hidden, and whoever has one of them as its target.
    pub(crate) fn follow_hiding(&mut self, selectors: &Links<Id>) {
        while let Some(entity) = self.hidden.pop_first() {
            for actor in
                [entity].into_iter().chain(selectors.of(entity)).chain(self.holders.of(entity))
            {
                if self.told.contains_key(&actor) {
                    self.changed.push(actor);
                }
            }
        }
    }
}
