//! Which weapons have which targets, so that a death finds them without a scan.

use derive_where::derive_where;
use selection_core::{EntityId, WeaponSlot};
use targeting_support::{
    clone_reusing,
    collections::{NO_SLOT, Referrers, Slot},
};

use super::{
    event::{AttackEvent, LossReason},
    loadout::Mount,
};

/// An attacker, with the index of its loadout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AttackerRef<Id> {
    pub(crate) id: Id,
    pub(crate) index: Slot,
}

/// One weapon of one attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WeaponRef {
    pub(crate) index: Slot,
    pub(crate) weapon: WeaponSlot,
}

/// The reverse of every mount's `targets`. Those change only through here, which keeps the two in step.
#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Locks<Id> {
    by_target: Referrers<Id, WeaponRef>,
}

clone_reusing!(Locks<Id> { by_target });

impl<Id: EntityId> Locks<Id> {
    /// The weapons that have the target, in no fixed order.
    pub(crate) fn on(&self, target: Id) -> impl Iterator<Item = WeaponRef> {
        self.by_target.iter(target)
    }

    #[inline]
    pub(crate) fn prefetch(&self, target_hint: Slot) {
        self.by_target.prefetch(target_hint);
    }

    /// Empties the target's list at once, for a caller that will make each of those weapons lose it.
    pub(crate) fn forget(&mut self, target: Id) {
        self.by_target.clear(target);
    }

    /// Gives a weapon a target that it does not have. `slot` is the target's, or `NO_SLOT`.
    #[inline]
    pub(crate) fn add(&mut self, index: Slot, mount: &mut Mount<Id>, target: Id, slot: Slot) {
        mount.targets.push(target);
        self.by_target.insert(target, slot, WeaponRef { index, weapon: mount.slot });
    }

    /// Takes a target from a weapon, and returns the event that says so.
    #[must_use]
    pub(crate) fn lose(
        &mut self,
        attacker: AttackerRef<Id>,
        mount: &mut Mount<Id>,
        target: Id,
        reason: LossReason,
    ) -> AttackEvent<Id> {
        debug_assert!(mount.targets.contains(&target));
        mount.targets.retain(|held| *held != target);
        let (weapon, hint) = (mount.slot, mount.target_hint);
        // An empty list that lies at a slot costs nothing more for staying, and will soon be needed again.
        if self.by_target.remove(target, hint, WeaponRef { index: attacker.index, weapon })
            && hint == NO_SLOT
        {
            self.by_target.clear(target);
        }
        AttackEvent::TargetLost { attacker: attacker.id, weapon, target, reason }
    }
}
