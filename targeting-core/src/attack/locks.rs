//! Which weapons have which targets, and the events that go with a change.

use hashbrown::{HashMap, hash_map::Entry};
use selection_core::{EntityId, internal::events::Events};
use smallvec::SmallVec;

use super::{
    attacker::{Choice, Mount},
    event::{AttackEvent, LossReason, WeaponSlot},
};

/// In order.
type Holders<Id> = SmallVec<[(Id, WeaponSlot); 2]>;

#[derive(Clone, Debug)]
pub(crate) struct Locks<Id> {
    /// From each target to the weapons that have it. Every switch changes it, so it is hashed, and
    /// not the B-tree of `Links`.
    holders: HashMap<Id, Holders<Id>>,
    pub(crate) events: Events<AttackEvent<Id>>,
}

impl<Id: EntityId> Locks<Id> {
    pub(crate) fn new() -> Self {
        Self { holders: HashMap::new(), events: Events::default() }
    }

    pub(crate) fn on(&self, target: Id) -> &[(Id, WeaponSlot)] {
        self.holders.get(&target).map_or(&[], SmallVec::as_slice)
    }

    /// Empties the target's list at once, for a caller that will make each of those weapons lose it.
    pub(crate) fn take(&mut self, target: Id) -> Holders<Id> {
        self.holders.remove(&target).unwrap_or_default()
    }

    pub(crate) fn acquire(
        &mut self,
        attacker: Id,
        mount: &mut Mount<Id>,
        (target, rule): Choice<Id>,
    ) {
        if !mount.targets.contains(&target) {
            self.adopt(attacker, mount, target);
            self.events.push(AttackEvent::TargetAcquired {
                attacker,
                weapon: mount.slot,
                target,
                rule,
            });
        }
    }

    /// Takes a target with no event, as a snapshot does.
    pub(crate) fn adopt(&mut self, attacker: Id, mount: &mut Mount<Id>, target: Id) {
        mount.targets.push(target);
        let (holders, holder) = (self.holders.entry(target).or_default(), (attacker, mount.slot));
        holders.insert(holders.partition_point(|&other| other < holder), holder);
    }

    pub(crate) fn lose(
        &mut self,
        attacker: Id,
        mount: &mut Mount<Id>,
        target: Id,
        reason: LossReason,
    ) {
        mount.targets.retain(|held| *held != target);
        if let Entry::Occupied(mut holders) = self.holders.entry(target)
            && let Ok(at) = holders.get().binary_search(&(attacker, mount.slot))
        {
            holders.get_mut().remove(at);
            if holders.get().is_empty() {
                holders.remove();
            }
        }
        self.events.push(AttackEvent::TargetLost { attacker, weapon: mount.slot, target, reason });
    }

    pub(crate) fn stop(&mut self, attacker: Id, mount: &mut Mount<Id>) {
        while let Some(&target) = mount.targets.first() {
            self.lose(attacker, mount, target, LossReason::Stopped);
        }
    }
}
