//! What each client has been told of other actors, and whose turn it is to be told.

use alloc::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    vec::Vec,
};
use core::ops::Bound;

use derive_where::derive_where;
use hashbrown::{HashMap, HashSet};
use selection_core::EntityId;
use targeting_support::collections::Links;

use super::connections::Connection;
use crate::selection::targets::Targets;

/// One client's belief about one actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Told<Id> {
    pub(crate) client: Connection,
    pub(crate) target: Id,
}

/// A queue that holds no id twice.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct UniqueQueue<Id> {
    order: VecDeque<Id>,
    members: HashSet<Id>,
    /// How many at the front have been sorted already.
    sorted: usize,
}

impl<Id: EntityId> UniqueQueue<Id> {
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
        self.order.make_contiguous()[self.sorted..].sort_unstable();
        self.sorted = self.order.len();
    }

    fn shrink_to_fit(&mut self) {
        self.order.shrink_to_fit();
        self.members.shrink_to_fit();
    }

    pub(crate) fn pop(&mut self) -> Option<Id> {
        self.sorted = self.sorted.saturating_sub(1);
        self.order.pop_front().inspect(|id| _ = self.members.remove(id))
    }
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Reveals<Id> {
    /// By actor.
    pub(crate) told: HashMap<Id, Vec<Told<Id>>>,
    /// The actors whose target has changed.
    pub(crate) changed: UniqueQueue<Id>,
    /// The actors that are due a check, in case someone has come into view or left it.
    pub(crate) swept: UniqueQueue<Id>,
    /// The entities that have hidden from a client since the last tick.
    pub(crate) hidden: BTreeSet<Id>,
    /// How many more pairs the present tick may check.
    pub(crate) checks_left: usize,
    /// How many it has checked, which the last actor can take past the budget.
    pub(crate) checks_made: usize,
    /// The threat targets that are shown in place of a selection, by holder.
    threat_targets: BTreeMap<Id, Id>,
    holders: Links<Id>,
    last_swept: Option<Id>,
}

impl<Id: EntityId> Reveals<Id> {
    pub(crate) fn threat_target(&self, holder: Id) -> Option<Id> {
        self.threat_targets.get(&holder).copied()
    }

    pub(crate) fn threat_holders(&self) -> impl ExactSizeIterator<Item = Id> {
        self.threat_targets.keys().copied()
    }

    pub(crate) fn set_threat_target(&mut self, holder: Id, target: Option<Id>) {
        if let Some(previous) = self.threat_targets.remove(&holder) {
            self.holders.remove(previous, holder);
        }
        if let Some(target) = target {
            self.threat_targets.insert(holder, target);
            self.holders.insert(target, holder);
        }
        self.changed.push(holder);
    }

    /// Queues the next few threat targets for a check.
    pub(crate) fn sweep_threat_targets(&mut self, count: usize) {
        let after = self.last_swept.map_or(Bound::Unbounded, Bound::Excluded);
        let in_turn =
            self.threat_targets.range((after, Bound::Unbounded)).chain(&self.threat_targets);
        for (&holder, _) in in_turn.take(count.min(self.threat_targets.len())) {
            self.swept.push(holder);
            self.last_swept = Some(holder);
        }
    }

    /// Frees unused memory. `renumber` gives each open connection's new form.
    pub(crate) fn shrink_to_fit(&mut self, renumber: impl Fn(Connection) -> Option<Connection>) {
        // A list that ends up empty stays, since having one decides what the budget is spent on.
        for told in self.told.values_mut() {
            let still_open =
                |told: &Told<Id>| Some(Told { client: renumber(told.client)?, ..*told });
            *told = told.iter().filter_map(still_open).collect();
            told.shrink_to_fit();
        }
        self.told.shrink_to_fit();
        self.changed.shrink_to_fit();
        self.swept.shrink_to_fit();
    }

    /// Queues whoever has hidden, and whoever has one of them as its target.
    pub(crate) fn follow_hiding(&mut self, targets: &Targets<Id>) {
        while let Some(entity) = self.hidden.pop_first() {
            let aiming_at_it = targets.selected_by(entity).chain(self.holders.of(entity));
            for actor in [entity].into_iter().chain(aiming_at_it) {
                if self.told.contains_key(&actor) {
                    self.changed.push(actor);
                }
            }
        }
    }
}
