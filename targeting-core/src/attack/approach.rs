//! Whom an attacker should move towards.

use core::ops::ControlFlow;

use selection_core::{
    EntityId, Game, World,
    internal::{Placed, slots::NO_SLOT},
};

use super::{
    aim::{Aim, Context},
    attackers::Attackers,
    battlefield::{Battlefield, Lent},
    event::Rule,
    plan::Plan,
    seams::AttackSeams,
    sets::Sources,
};

/// Whom to move towards, and how near to get. Distances are from centre to centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approach<Id> {
    /// Whom.
    pub target: Id,
    /// What names it.
    pub rule: Rule,
    /// Within this the weapon reaches it, whichever way the body faces. Of several weapons that could, it
    /// is the one in the lowest slot.
    pub range: f32,
    /// Within this it may be too close. It is 0 for a weapon with no minimum range.
    pub min_range: f32,
}

impl<Id> Approach<Id> {
    /// An approach with no minimum range, for testing the game's movement.
    pub fn new(target: Id, rule: Rule, range: f32) -> Self {
        Self { target, rule, range, min_range: 0.0 }
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// Whom the attacker should move towards: the best target that is named for a weapon that could
    /// hit it, or else one that a weapon tracks. The distances are those of the lowest such slot.
    pub fn approach<G: Game>(
        &self,
        attacker: Id,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Option<Approach<Id>> {
        self.approach_in(
            attacker,
            &Context { field: Lent { world, seams, game }, referee: seams.referee, seams, game },
        )
    }

    #[doc(hidden)] // For targeting-hosting.
    pub fn approach_in<G: Game>(
        &self,
        attacker: Id,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    ) -> Option<Approach<Id>> {
        let loadout = self.loadouts.get(attacker)?;
        let placed = context.field.find(attacker, loadout.world_hint)?;
        let aims = loadout
            .active()
            .filter_map(|mount| Aim::new(context, &placed, loadout, mount, &self.reservations));
        // The sources' bits are in the order in which they have their say.
        aims.filter_map(|aim| aim.approach()).min_by_key(|approach| Sources::bit(approach.rule))
    }

    /// Whether any of its weapons has someone in reach, whether or not it is ready.
    #[doc(hidden)] // For targeting-hosting.
    pub fn can_hit_in<G: Game>(
        &self,
        attacker: Id,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    ) -> bool {
        let Some((loadout, placed)) =
            self.loadouts.get(attacker).zip(context.field.find(attacker, NO_SLOT))
        else {
            return false;
        };
        loadout
            .active()
            .filter_map(|mount| Aim::new(context, &placed, loadout, mount, &self.reservations))
            .any(|aim| {
                let mut plan = Plan::new();
                aim.choose(&mut plan, || self.counters.next_rolls(self.options.seed));
                plan.next().is_some() && !plan.is_tracking
            })
    }
}

impl<Id: EntityId, G: Game, F: Battlefield<Id>> Aim<'_, '_, '_, Id, G, F> {
    fn approach(&self) -> Option<Approach<Id>> {
        let worth_going_to = |id, hint, rule| {
            let target = self.find_at(id, hint).ok()?;
            let is_ruled_out =
                || self.context.field.rules_out(self.attacker, self.mount.slot, &target);
            (self.is_there(&target) && self.suits(&target).is_ok() && !is_ruled_out())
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

    fn distances(&self, target: &Placed<Id>, rule: Rule) -> Approach<Id> {
        let bodies = self.own_radius()
            + if self.weapon.count_body_radius { target.state.body_radius } else { 0.0 };
        let off_centre =
            self.metric.distance(self.attacker.state.position, self.muzzle().position, 0.0);
        let has_minimum = self.weapon.min_range > 0.0;
        let min_range = if has_minimum { self.weapon.min_range + bodies + off_centre } else { 0.0 };
        Approach {
            target: target.id,
            rule,
            range: (self.weapon.range + bodies - off_centre).max(min_range),
            min_range,
        }
    }
}
