//! Who is due when, so that attackers that are cooling down cost nothing.

use alloc::{collections::BTreeSet, vec::Vec};

use selection_core::{EntityId, internal::time::Time};

use super::attacker::Attacker;

#[derive(Clone, Debug)]
pub(crate) struct Schedule<Id>(BTreeSet<(Time, Id)>);

impl<Id: EntityId> Schedule<Id> {
    pub(crate) fn new() -> Self {
        Self(BTreeSet::new())
    }

    /// Moves an attacker to the time at which its next weapon looks, or off the schedule.
    pub(crate) fn update(&mut self, id: Id, attacker: &mut Attacker<Id>) {
        let due = attacker.next_look();
        if due != attacker.due {
            if let Some(old) = attacker.due {
                self.0.remove(&(old, id));
            }
            if let Some(new) = due {
                self.0.insert((new, id));
            }
            attacker.due = due;
        }
    }

    /// Lists up to `budget` due attackers, the longest-waiting last, and counts the rest.
    pub(crate) fn list_due(&self, now: Time, budget: usize, batch: &mut Vec<Id>) -> usize {
        let mut due = self.0.iter().take_while(|entry| entry.0 <= now);
        batch.clear();
        batch.extend(due.by_ref().take(budget).map(|entry| entry.1));
        batch.reverse();
        due.count()
    }
}
