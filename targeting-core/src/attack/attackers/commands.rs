//! Giving orders, setting stances, and changing when a weapon next fires.

use alloc::boxed::Box;
use core::time::Duration;

use selection_core::{EntityId, WeaponSlot};
use targeting_support::time;

use super::{Attackers, service::TargetingService};
use crate::attack::{
    error::TargetingError,
    event::{AttackEvent, LossReason},
    loadout::{ActiveOrder, AttackOrder, Loadout, Priority, Stance},
};

impl<Id: EntityId> Attackers<Id> {
    /// Orders the attacker to attack one target, replacing any earlier order.
    ///
    /// Its weapons scan without waiting for `rescan_seconds`, but running cooldowns still apply.
    /// The order ends with [`OrderEnded`](AttackEvent::OrderEnded) when the target dies, despawns,
    /// goes out of sight or becomes untargetable.
    ///
    /// # Errors
    ///
    /// [`TargetingError::OrderOnItself`] if the attacker is the target, or
    /// [`TargetingError::NotAttached`] if it is not attached.
    pub fn give_order(
        &mut self,
        attacker: Id,
        order: AttackOrder<Id>,
    ) -> Result<(), TargetingError<Id>> {
        if order.target == attacker {
            return Err(TargetingError::OrderOnItself(attacker));
        }
        if !self.is_attached(attacker) {
            return Err(TargetingError::NotAttached(attacker));
        }
        self.replace_order(attacker, Some(order));
        Ok(())
    }

    /// Cancels the attacker's order without emitting an event. Returns whether it had one.
    pub fn cancel_order(&mut self, attacker: Id) -> bool {
        self.order_of(attacker).is_some() && self.replace_order(attacker, None).is_some()
    }

    /// Returns the attacker's current order, or `None` if it has none.
    pub fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>> {
        self.state.loadouts.get(attacker)?.order.as_ref().map(|active| active.order)
    }

    /// Sets an entity's stance, and returns whether it changed.
    ///
    /// The entity need not be attached. It keeps the stance through death, until it despawns.
    pub fn set_stance(&mut self, entity: Id, stance: Stance) -> bool {
        let changes = self.stance_of(entity) != stance;
        if changes {
            self.change(entity, |loadout| loadout.stance = stance);
            self.wake(entity);
        }
        changes
    }

    /// Returns the entity's stance, which is [`Stance::FireAtWill`] unless you have set another.
    pub fn stance_of(&self, entity: Id) -> Stance {
        self.state.loadouts.get(entity).map_or(Stance::FireAtWill, |loadout| loadout.stance)
    }

    /// Makes the attacker's weapons scan for targets without waiting for `rescan_seconds`.
    ///
    /// Call it when a stun ends, for example. Running cooldowns are not shortened. Returns whether
    /// the entity is attached.
    pub fn wake(&mut self, attacker: Id) -> bool {
        let (now, is_attached) = (self.now(), self.is_attached(attacker));
        if is_attached {
            self.change(attacker, |loadout| {
                loadout.mounts.iter_mut().for_each(|mount| mount.scan_now(now))
            });
        }
        is_attached
    }

    /// Sets the time left on a weapon's cooldown (its swing timer). Zero makes it ready.
    ///
    /// # Errors
    ///
    /// [`TargetingError::EmptySlot`] if the slot has no weapon.
    pub fn set_cooldown(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        left: Duration,
    ) -> Result<(), TargetingError<Id>> {
        let now = self.now();
        self.change_mount(entity, slot, |mount| {
            mount.ready_at = time::after(now, left);
            mount.wake(now);
        })
    }
    pub(crate) fn ordered_on(&self, target: Id) -> impl Iterator<Item = Id> {
        self.state.ordered.of(target)
    }

    pub(crate) fn end_order(&mut self, attacker: Id, reason: LossReason) {
        if self.order_of(attacker).is_some()
            && let Some(AttackOrder { target, .. }) = self.replace_order(attacker, None)
        {
            self.events.push(AttackEvent::OrderEnded { attacker, target, reason });
        }
    }

    /// Returns the old order.
    fn replace_order(
        &mut self,
        attacker: Id,
        order: Option<AttackOrder<Id>>,
    ) -> Option<AttackOrder<Id>> {
        let now = self.now();
        let old = self.change(attacker, |Loadout { order: active, mounts, .. }| {
            for mount in mounts {
                mount.scan_now(now);
                // A weapon with a target named for it is not searching, and must not wait with those that are.
                if order.is_some() && mount.priority == Priority::Fresh {
                    mount.priority = Priority::Reloaded;
                }
            }
            let new = order.map(|order| Box::new(ActiveOrder { order, check_at: now }));
            core::mem::replace(active, new).map(|active| active.order)
        });
        old.inspect(|old| _ = self.state.ordered.remove(old.target, attacker));
        order.inspect(|new| _ = self.state.ordered.insert(new.target, attacker));
        old
    }
}
