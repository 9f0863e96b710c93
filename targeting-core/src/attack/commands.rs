//! What a player or an AI tells an attacker: orders, stances, and when to look.

use alloc::boxed::Box;
use core::time::Duration;

use selection_core::{EntityId, internal::time};

use super::{
    attackers::Attackers,
    error::TargetingError,
    event::{AttackEvent, LossReason, Rule, WeaponSlot},
    loadout::{Lane, Loadout, StandingOrder},
    service::TargetingService,
    sets::Sources,
};

/// An order to attack one entity.
///
/// It drives the weapons that could hit that entity's relation and layer, and they wait for it. The
/// others go on as before.
///
/// ```
/// use targeting_core::{AttackOrder, Attackers, TargetingService};
///
/// let mut attackers = Attackers::<u64>::default();
/// attackers.attach(1)?;
/// attackers.give_order(1, AttackOrder::on(2))?;
/// assert_eq!(attackers.order_of(1).map(|order| order.target), Some(2));
/// # Ok::<(), targeting_core::TargetingError<u64>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AttackOrder<Id> {
    /// Whom to attack.
    pub target: Id,
    /// Whether the relation is ignored.
    pub forced: bool,
}

impl<Id> AttackOrder<Id> {
    /// An order to attack an entity, or to heal it.
    pub fn on(target: Id) -> Self {
        Self { target, forced: false }
    }

    /// An order that ignores the relation, as for firing on one's own wall. If the attacker has a weapon
    /// for enemies, its healing weapons are not forced.
    pub fn forced(target: Id) -> Self {
        Self { target, forced: true }
    }
}

/// What an entity's weapons may fire at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// Whatever each weapon's sources name.
    #[default]
    FireAtWill,
    /// The same, except for the selector's choice. Threat is how it knows who has hit it.
    ReturnFire,
    /// Only what it is ordered to.
    HoldFire,
}

impl Stance {
    #[inline]
    pub(crate) fn narrow(self, sources: Sources) -> Sources {
        match self {
            Self::FireAtWill => sources,
            Self::ReturnFire => Sources(sources.0 & !Sources::bit(Rule::Selector)),
            Self::HoldFire => Sources(sources.0 & Sources::bit(Rule::Order)),
        }
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// Gives an order, in place of any other, and wakes the attacker. It ends with
    /// [`OrderEnded`](AttackEvent::OrderEnded) when its target dies, leaves or is lost from sight.
    ///
    /// # Errors
    ///
    /// If the attacker is not attached, or is its own target.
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

    /// Cancels the attacker's order with no event, and says whether it had one.
    pub fn cancel_order(&mut self, attacker: Id) -> bool {
        self.order_of(attacker).is_some() && self.replace_order(attacker, None).is_some()
    }

    /// The attacker's order.
    pub fn order_of(&self, attacker: Id) -> Option<AttackOrder<Id>> {
        self.loadouts.get(attacker)?.order.as_ref().map(|standing| standing.order)
    }

    /// Sets an entity's stance, attached or not, and says whether it changed. It outlasts a death.
    pub fn set_stance(&mut self, entity: Id, stance: Stance) -> bool {
        let changes = self.stance_of(entity) != stance;
        if changes {
            self.change(entity, |loadout| loadout.stance = stance);
            self.wake(entity);
        }
        changes
    }

    /// The entity's stance.
    pub fn stance_of(&self, entity: Id) -> Stance {
        self.loadouts.get(entity).map_or(Stance::FireAtWill, |loadout| loadout.stance)
    }

    /// Makes the attacker's weapons look now and not after their rescan, as when a stun ends. It
    /// shortens no cooldown. Says whether the entity is attached.
    pub fn wake(&mut self, attacker: Id) -> bool {
        let (now, is_attached) = (self.clock.now, self.is_attached(attacker));
        if is_attached {
            self.change(attacker, |loadout| {
                loadout.mounts.iter_mut().for_each(|mount| mount.hurry(now))
            });
        }
        is_attached
    }

    /// Sets how long until a weapon is ready. Zero clears its cooldown.
    ///
    /// # Errors
    ///
    /// If the slot is empty.
    pub fn set_cooldown(
        &mut self,
        entity: Id,
        slot: WeaponSlot,
        left: Duration,
    ) -> Result<(), TargetingError<Id>> {
        let now = self.clock.now;
        self.change_mount(entity, slot, |mount| {
            mount.ready_at = time::after(now, left);
            mount.wake(now);
        })
    }

    /// Ends the attacker's order with an event.
    #[doc(hidden)] // For targeting-hosting.
    pub fn end_order(&mut self, attacker: Id, reason: LossReason) {
        if self.order_of(attacker).is_some()
            && let Some(AttackOrder { target, .. }) = self.replace_order(attacker, None)
        {
            self.locks.events.push(AttackEvent::OrderEnded { attacker, target, reason });
        }
    }

    /// Returns the old order.
    fn replace_order(
        &mut self,
        attacker: Id,
        order: Option<AttackOrder<Id>>,
    ) -> Option<AttackOrder<Id>> {
        let now = self.clock.now;
        let old = self.change(attacker, |Loadout { order: standing, mounts, .. }| {
            for mount in mounts {
                mount.hurry(now);
                // A weapon with a target named for it is not searching, and must not wait with those that are.
                if order.is_some() && mount.lane == Lane::Fresh {
                    mount.lane = Lane::Reloaded;
                }
            }
            let new = order.map(|order| Box::new(StandingOrder { order, check_at: now }));
            core::mem::replace(standing, new).map(|standing| standing.order)
        });
        old.inspect(|old| _ = self.ordered.remove(old.target, attacker));
        order.inspect(|new| _ = self.ordered.insert(new.target, attacker));
        old
    }
}
