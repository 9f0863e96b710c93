//! Whom an attacker should move towards.

use core::ops::ControlFlow;

use selection_core::{EntityId, Game, Status, for_hosts::EntityRef};
use targeting_support::collections::NO_SLOT;

use super::{search::TargetSearch, world::AttackWorld};
use crate::attack::{event::Rule, weapon::Reach};

/// The target that an attacker should chase, and how close it must get. Distances are from centre
/// to centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Approach<Id> {
    /// The entity to move towards.
    pub target: Id,
    /// Why this entity is the target.
    pub rule: Rule,
    /// The distance within which the weapon reaches the target, whichever way the attacker faces.
    /// If several weapons could hit the target, this is the range of the lowest slot.
    pub range: f32,
    /// The distance below which the target may be too close to hit. It is 0 for a weapon with no
    /// minimum range.
    pub min_range: f32,
}

impl<Id> Approach<Id> {
    /// Creates an approach with no minimum range, for testing your movement code.
    pub fn new(target: Id, rule: Rule, range: f32) -> Self {
        Self { target, rule, range, min_range: 0.0 }
    }
}

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    /// The first named target that the weapon could hit from nearer, or else the one that it tracks.
    pub(crate) fn approach(&self) -> Option<Approach<Id>> {
        if self.suffers(Status::ROOTED) {
            return None;
        }
        let worth_going_to = |id, hint, rule| {
            let target = self.find(id, hint).ok()?;
            let is_ruled_out =
                || self.context.world.rules_out(self.attacker, self.mount.slot, &target);
            (self.is_present(&target) && self.check_eligible(&target).is_ok() && !is_ruled_out())
                .then(|| self.distances(&target, rule))
        };
        let mut named = None;
        self.for_each_named(|offer, _| {
            named = worth_going_to(offer.target, offer.slot, offer.rule);
            if named.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if named.is_some() || !self.weapon.tracks() || !self.uses_selector() {
            return named;
        }
        worth_going_to(*self.mount.targets.first()?, NO_SLOT, Rule::Selector)
    }

    fn distances(&self, target: &EntityRef<Id>, rule: Rule) -> Approach<Id> {
        let bodies = self.reach.own_radius
            + if self.weapon.count_body_radius { target.state.body_radius } else { 0.0 };
        // The body may face any way when it arrives, so the muzzle's offset counts against it both ways.
        let Reach { metric, muzzle, .. } = self.reach;
        let off_centre = metric.distance(self.attacker.state.position, muzzle.position, 0.0);
        let has_minimum = self.weapon.min_range > 0.0;
        let min_range = if has_minimum { self.weapon.min_range + bodies + off_centre } else { 0.0 };
        let range = (self.weapon.range + bodies - off_centre).max(min_range);
        Approach { target: target.id, rule, range, min_range }
    }
}
