//! Which weapons have which targets, and the events that go with a change.

use alloc::vec::Vec;

use selection_core::{
    EntityId,
    internal::{events::Events, links::Links},
};

use super::{
    attacker::{Choice, Mount},
    event::{AttackEvent, LossReason, WeaponSlot},
};

#[derive(Clone, Debug)]
pub(crate) struct Locks<Id> {
    /// From each target to the weapons that have it.
    holders: Links<Id, (Id, WeaponSlot)>,
    pub(crate) events: Events<AttackEvent<Id>>,
}

impl<Id: EntityId> Locks<Id> {
    pub(crate) fn new() -> Self {
        Self { holders: Links::default(), events: Events::default() }
    }

    pub(crate) fn on(&self, target: Id) -> Vec<(Id, WeaponSlot)> {
        self.holders.of(target).collect()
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
        self.holders.insert(target, (attacker, mount.slot));
    }

    pub(crate) fn lose(
        &mut self,
        attacker: Id,
        mount: &mut Mount<Id>,
        target: Id,
        reason: LossReason,
    ) {
        mount.targets.retain(|held| *held != target);
        self.holders.remove(target, (attacker, mount.slot));
        self.events.push(AttackEvent::TargetLost { attacker, weapon: mount.slot, target, reason });
    }

    pub(crate) fn stop(&mut self, attacker: Id, mount: &mut Mount<Id>) {
        while let Some(&target) = mount.targets.first() {
            self.lose(attacker, mount, target, LossReason::Stopped);
        }
    }
}
