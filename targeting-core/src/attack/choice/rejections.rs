//! For `explain`: who was not chosen, why, and which of the weapon's keys is behind that.

use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::ControlFlow;

use selection_core::{
    EntityId, Filter, Found, Game, Life, Miss, Search, World, for_hosts::EntityRef,
};
use targeting_support::collections::NO_SLOT;

use super::{search::TargetSearch, volley::Volley, world::AttackWorld};
use crate::attack::{
    event::{Rejection, Rule},
    explanation::Considered,
};

/// How many times its range a weapon's explanation reaches, to show near misses.
const NEARBY: f32 = 2.0;

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    /// Everyone who is near or is named, and is not in the volley: nearest first.
    pub(crate) fn rejected(&self, volley: &Volley<Id>) -> Vec<Considered<Id>> {
        let Self { context, attacker, weapon, reach, .. } = *self;
        let mut others: BTreeSet<Id> = self.mount.targets.iter().copied().collect();
        let farthest =
            weapon.lose_range.into_iter().chain(weapon.acquire_range).fold(weapon.range, f32::max);
        if let Some(region) = reach.sphere((farthest * NEARBY).min(f32::MAX)) {
            let search =
                Search::new(attacker.state.zone, region, Filter::default().with_life(Life::Any));
            context.view.world.search(&search, &mut |found: Found<Id>| _ = others.insert(found.id));
        }
        others.extend(self.loadout.order.as_ref().map(|active| active.order.target));
        context.world.offer(attacker, self.mount.slot, self.loadout.stance, |offer| {
            others.insert(offer.target);
            ControlFlow::Continue(())
        });
        others.retain(|&id| id != attacker.id && !volley.contains(id));

        let measure = |EntityRef { state, .. }| {
            let from = reach.muzzle.position;
            reach.minus_own_radius(reach.metric.distance(from, state.position, state.body_radius))
        };
        let consider = |id| {
            let distance = self.find(id, NO_SLOT).map_or(f32::INFINITY, measure);
            let reason = self.rejection_of(id);
            let option = self.key_behind(id, distance, reason, volley);
            Considered { id, distance, reason, option }
        };
        let mut rejected: Vec<_> = others.into_iter().map(consider).collect();
        rejected.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        rejected
    }
    /// `None` if the entity's own state, an order, a stance or a hook is the cause.
    fn key_behind(
        &self,
        id: Id,
        distance: f32,
        reason: Rejection,
        volley: &Volley<Id>,
    ) -> Option<&'static str> {
        match reason {
            Rejection::WrongLayer => Some("layer_mask"),
            Rejection::OutOfReach(Miss::TooClose) => Some("min_range"),
            Rejection::OutOfReach(Miss::OutsideCone) => Some("cone_degrees"),
            Rejection::OutOfReach(_) => Some(self.range_key(id, distance)),
            Rejection::NotHostile(_)
                if self.find(id, NO_SLOT).is_ok_and(|target| self.is_excluded(&target)) =>
            {
                Some("exclude_non_combatants")
            }
            Rejection::NotHostile(_) => Some("targets"),
            Rejection::Reserved => Some("expected_damage"),
            Rejection::Declined => Some("selector"),
            Rejection::NoLineOfSight => Some("line_of_sight"),
            Rejection::NotNamed => (!self.sources_allow(id)).then_some("sources"),
            Rejection::Outranked if volley.is_waiting => {
                self.weapon.wait_for_target.then_some("wait_for_target")
            }
            Rejection::Outranked => {
                volley.choices.last().filter(|choice| choice.rule == Rule::Sticky).map(|_| "sticky")
            }
            Rejection::Gone
            | Rejection::Oneself
            | Rejection::Dead
            | Rejection::OtherZone
            | Rejection::Hidden
            | Rejection::Untargetable
            | Rejection::Spared
            | Rejection::Unavailable => None,
        }
    }

    /// The widest of the weapon's ranges that the entity is beyond.
    fn range_key(&self, id: Id, distance: f32) -> &'static str {
        let (option, range) = match self.weapon.lose_range {
            Some(range) if self.kept().contains(&id) => ("lose_range", range),
            _ => ("range", self.weapon.range),
        };
        match self.weapon.acquire_range {
            Some(acquire) if acquire > range && distance > acquire => "acquire_range",
            _ => option,
        }
    }

    /// Whether the weapon could take the entity, were it not for the attacker's stance.
    fn sources_allow(&self, id: Id) -> bool {
        let mut is_allowed = self.weapon.sources.has(Rule::Selector);
        self.context.world.offer(self.attacker, self.mount.slot, self.loadout.stance, |offer| {
            is_allowed |= offer.target == id && self.weapon.sources.has(offer.rule);
            ControlFlow::Continue(())
        });
        is_allowed
    }
}
