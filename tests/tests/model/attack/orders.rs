//! The model of attack orders and stances.

use std::time::Duration;

use targeting_hosting::{AttackOrder, LossReason, Rejection, Stance, TargetingError};

use super::armoury::{Armoury, LastLook};
use crate::{host::model::HostModel, threat::model::Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EndedOrder {
    pub attacker: u64,
    pub target: u64,
    pub reason: LossReason,
}

impl Armoury {
    pub fn order_of(&self, attacker: u64) -> Option<AttackOrder<u64>> {
        self.attackers.get(&attacker)?.order
    }

    pub fn stance_of(&self, entity: u64) -> Stance {
        self.attackers.get(&entity).map_or(Stance::FireAtWill, |attacker| attacker.stance)
    }

    pub fn set_stance(&mut self, entity: u64, stance: Stance) -> bool {
        let changes = self.stance_of(entity) != stance;
        if changes {
            self.attackers.entry(entity).or_default().stance = stance;
            self.hurry_all(entity);
        }
        changes
    }

    /// Says whether it is attached.
    pub fn hurry_all(&mut self, entity: u64) -> bool {
        let now = self.now;
        let attacker = self.attackers.entry(entity).or_default();
        attacker.mounts.values_mut().for_each(|mount| mount.hurry(now));
        attacker.attached
    }

    pub fn cancel_order(&mut self, attacker: u64) -> Option<AttackOrder<u64>> {
        let order = self.attackers.get_mut(&attacker)?.order.take()?;
        self.hurry_all(attacker);
        Some(order)
    }

    pub fn end_order(&mut self, attacker: u64, reason: LossReason) {
        if let Some(AttackOrder { target, .. }) = self.cancel_order(attacker) {
            self.ended_orders.push(EndedOrder { attacker, target, reason });
        }
    }

    pub fn end_order_on(&mut self, attacker: u64, target: u64, why: Rejection) {
        if self.order_of(attacker).is_some_and(|order| order.target == target) {
            self.end_order(attacker, LossReason::Rejected(why));
        }
    }
}

impl HostModel {
    pub fn give_order(
        &mut self,
        id: u64,
        order: AttackOrder<u64>,
    ) -> Result<bool, TargetingError<u64>> {
        if let Some(dead) = [order.target, id].into_iter().find(|&id| !self.world.is_alive(id)) {
            return Err(TargetingError::NotAlive(dead));
        } else if order.target == id {
            return Err(TargetingError::OrderOnItself(id));
        } else if !self.armoury.is_attached(id) {
            return Err(TargetingError::NotAttached(id));
        }
        self.armoury.hurry_all(id);
        let attacker = self.armoury.attackers.entry(id).or_default();
        (attacker.order, attacker.checks_order_at) = (Some(order), self.armoury.now);
        // An order is as urgent as a finished reload.
        for mount in attacker.mounts.values_mut().filter(|mount| mount.last == LastLook::NotYet) {
            mount.last = LastLook::Fired;
        }
        Ok(true)
    }

    /// Once in each rescan, an order needs its target to be in sight.
    pub fn check_order(&mut self, id: u64) {
        let now = self.armoury.now;
        let Some(attacker) = self.armoury.attackers.get_mut(&id) else { return };
        let Some(order) = attacker.order.filter(|_| attacker.checks_order_at <= now) else {
            return;
        };
        attacker.checks_order_at = now + self.setup.targeting.rescan().max(Duration::from_nanos(1));
        if self.world.entities[&id].zone != self.world.entities[&order.target].zone {
            self.armoury.end_order(id, LossReason::Rejected(Rejection::OtherZone));
        } else if self.world.cannot_see(id, order.target) {
            self.armoury.end_order(id, LossReason::Rejected(Rejection::Hidden));
        } else if self.is_untargetable(id, order.target) {
            self.armoury.end_order(id, LossReason::Rejected(Rejection::Untargetable));
        }
    }
}
