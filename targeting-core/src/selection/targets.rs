//! Each actor's target, with the order in which they are checked again and the order of Tab cycling.

use alloc::{collections::VecDeque, vec::Vec};
use core::mem;

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::EntityId;
use targeting_support::{clone_reusing, collections::Links};

#[derive(Clone, Debug)]
struct Selection<Id> {
    target: Id,
    /// The number of its entry in the sweep.
    turn: u64,
    /// The order that cycling follows, while the actor is cycling.
    ring: Vec<Id>,
}

#[derive(Debug)]
#[derive_where(Default)]
pub(super) struct Targets<Id> {
    by_actor: HashMap<Id, Selection<Id>>,
    /// The actors, longest unchecked first. An entry whose number is not its actor's is skipped.
    sweep: VecDeque<(u64, Id)>,
    last_turn: u64,
    /// From each target to the actors that have selected it.
    selected_by: Links<Id>,
    /// From each entity to the actors whose ring holds it.
    in_ring_of: Links<Id>,
}

clone_reusing!(Targets<Id> { by_actor, sweep, last_turn, selected_by, in_ring_of });

impl<Id: EntityId> Targets<Id> {
    pub(super) fn count(&self) -> usize {
        self.by_actor.len()
    }

    pub(super) fn of(&self, actor: Id) -> Option<Id> {
        self.by_actor.get(&actor).map(|selection| selection.target)
    }

    pub(super) fn ring_of(&self, actor: Id) -> &[Id] {
        self.by_actor.get(&actor).map_or(&[], |selection| &selection.ring)
    }

    /// The actors that have selected the target, in id order.
    pub(super) fn selected_by(&self, target: Id) -> impl Iterator<Item = Id> {
        self.selected_by.of(target)
    }

    /// Each actor with its target and its ring, in the order of the sweep. The rest follows from these.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Id, Id, &[Id])> {
        let Self { by_actor, sweep, last_turn: _, selected_by: _, in_ring_of: _ } = self;
        sweep.iter().filter_map(|&(turn, actor)| {
            let Selection { target, turn: _, ring } = current(by_actor, (turn, actor))?;
            Some((actor, *target, &ring[..]))
        })
    }

    /// A new selection joins the end of the sweep, and a changed one keeps its place and its ring.
    pub(super) fn set(&mut self, actor: Id, target: Id) {
        match self.by_actor.get_mut(&actor) {
            Some(selection) => {
                _ = self.selected_by.remove(mem::replace(&mut selection.target, target), actor)
            }
            None => {
                if self.sweep.len() > 2 * self.by_actor.len() {
                    self.drop_outdated();
                }
                self.last_turn += 1;
                self.sweep.push_back((self.last_turn, actor));
                self.by_actor
                    .insert(actor, Selection { target, turn: self.last_turn, ring: Vec::new() });
            }
        }
        self.selected_by.insert(target, actor);
    }

    pub(super) fn clear(&mut self, actor: Id) {
        self.set_ring(actor, Vec::new());
        if let Some(selection) = self.by_actor.remove(&actor) {
            self.selected_by.remove(selection.target, actor);
        }
    }

    pub(super) fn set_ring(&mut self, actor: Id, ring: Vec<Id>) {
        let Some(selection) = self.by_actor.get_mut(&actor) else { return };
        // A press of Tab mostly leaves the ring as it was, or adds to its end.
        let old = mem::replace(&mut selection.ring, ring);
        let same = old.iter().zip(&selection.ring).take_while(|(old, new)| old == new).count();
        old[same..].iter().for_each(|&member| _ = self.in_ring_of.remove(member, actor));
        selection.ring[same..].iter().for_each(|&member| _ = self.in_ring_of.insert(member, actor));
    }

    pub(super) fn remove_from_rings(&mut self, entity: Id) {
        for actor in self.in_ring_of.take(entity) {
            self.by_actor
                .entry(actor)
                .and_modify(|selection| selection.ring.retain(|&member| member != entity));
        }
    }

    /// Takes the actor that has gone longest unchecked, and sends it to the back.
    pub(super) fn next_to_sweep(&mut self) -> Option<Id> {
        loop {
            let entry @ (_, actor) = self.sweep.pop_front()?;
            if current(&self.by_actor, entry).is_some() {
                self.sweep.push_back(entry);
                return Some(actor);
            }
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.by_actor.values_mut().for_each(|selection| selection.ring.shrink_to_fit());
        self.by_actor.shrink_to_fit();
        self.drop_outdated();
        self.sweep.shrink_to_fit();
    }

    fn drop_outdated(&mut self) {
        self.sweep.retain(|&entry| current(&self.by_actor, entry).is_some());
    }
}

/// The selection that an entry of the sweep stands for, unless that has been cleared since.
fn current<Id: EntityId>(
    by_actor: &HashMap<Id, Selection<Id>>,
    (turn, actor): (u64, Id),
) -> Option<&Selection<Id>> {
    by_actor.get(&actor).filter(|selection| selection.turn == turn)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_selection_keeps_its_turn_and_a_new_one_goes_last() {
        let mut targets = Targets::default();
        [1, 2, 3].into_iter().for_each(|actor| targets.set(actor, 9));
        targets.set(2, 8);
        targets.clear(1);
        targets.set(1, 9);
        assert_eq!([(); 4].map(|()| targets.next_to_sweep()), [2, 3, 1, 2].map(Some));
        assert!(targets.selected_by(9).eq([1, 3]));
    }
}
