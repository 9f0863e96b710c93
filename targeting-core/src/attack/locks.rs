//! Which weapons have which targets, and the events that go with a change.

use alloc::vec::Vec;

use selection_core::{
    EntityId,
    internal::{events::Events, referrers::Referrers, slots::Slot},
};

use super::{
    event::{AttackEvent, LossReason, WeaponSlot},
    loadout::Mount,
    plan::Choice,
    schedule::Loadouts,
};

/// An attacker, with the slot of its loadout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle<Id> {
    pub(crate) id: Id,
    pub(crate) record: Slot,
}

/// One weapon of one attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Holder {
    pub(crate) record: Slot,
    pub(crate) weapon: WeaponSlot,
}

#[derive(Clone, Debug)]
pub(crate) struct Locks<Id> {
    /// By target.
    holders: Referrers<Id, Holder>,
    pub(crate) events: Events<AttackEvent<Id>>,
}

impl<Id: EntityId> Locks<Id> {
    pub(crate) fn new() -> Self {
        Self { holders: Referrers::default(), events: Events::default() }
    }

    pub(crate) fn copy_state_from(&mut self, source: &Self) {
        self.holders.clone_from(&source.holders);
        self.events.clear();
    }

    /// Fills an empty list with the weapons that have the target, in order of attacker and slot.
    pub(crate) fn list(&self, target: Id, loadouts: &Loadouts<Id>, holders: &mut Vec<Holder>) {
        self.holders.list(target, holders);
        holders.sort_unstable_by_key(|holder| (loadouts.slots().id(holder.record), holder.weapon));
    }

    #[inline]
    pub(crate) fn prefetch(&self, target_hint: Slot) {
        self.holders.prefetch(target_hint);
    }

    /// Empties the target's list at once, for a caller that will make each of those weapons lose it.
    pub(crate) fn forget(&mut self, target: Id) {
        self.holders.clear(target);
    }

    #[inline]
    pub(crate) fn acquire(
        &mut self,
        attacker: Handle<Id>,
        mount: &mut Mount<Id>,
        choice: Choice<Id>,
    ) {
        let Choice { target, slot, rule } = choice;
        if !mount.targets.contains(&target) {
            self.adopt(attacker, mount, target, slot);
            let (attacker, weapon) = (attacker.id, mount.slot);
            self.events.push(AttackEvent::TargetAcquired { attacker, weapon, target, rule });
        }
    }

    /// Takes a target with no event, as a snapshot does.
    pub(crate) fn adopt(
        &mut self,
        attacker: Handle<Id>,
        mount: &mut Mount<Id>,
        target: Id,
        slot: Slot,
    ) {
        mount.targets.push(target);
        self.holders.insert(target, slot, Holder { record: attacker.record, weapon: mount.slot });
    }

    pub(crate) fn lose(
        &mut self,
        attacker: Handle<Id>,
        mount: &mut Mount<Id>,
        target: Id,
        reason: LossReason,
    ) {
        debug_assert!(mount.targets.contains(&target));
        mount.targets.retain(|held| *held != target);
        self.holders.remove(
            target,
            mount.target_hint,
            Holder { record: attacker.record, weapon: mount.slot },
        );
        let (attacker, weapon) = (attacker.id, mount.slot);
        self.events.push(AttackEvent::TargetLost { attacker, weapon, target, reason });
    }

    pub(crate) fn stop(&mut self, attacker: Handle<Id>, mount: &mut Mount<Id>) {
        while let Some(&target) = mount.targets.first() {
            self.lose(attacker, mount, target, LossReason::Stopped);
        }
    }
}
