//! Whom an entity should move towards, by its weapons, its threat table and its abilities.

use selection_core::{EntityId, EntityState, Game, Status};
use targeting_core::{
    Approach, Rule, TargetingService,
    for_hosts::{HostedAttackers, HostedEngagement, HostedSelections},
};
use threat_core::{ThreatService, for_hosts::HostedTables};

use super::Host;
use crate::pieces::with_judge;

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Whom the entity should move towards and how near it must get, from its order, its threat target
    /// or a target that it tracks. With no weapon that threat drives, that is `melee_range` from its edge.
    /// One that is rooted has no approach.
    ///
    /// A watcher stands further off while one of its `casts` lacks only range.
    pub fn approach(&self, entity: Id, game: &G::State<'_, '_>) -> Option<Approach<Id>> {
        let body = self.entity(entity).filter(|body| !body.status.contains(Status::ROOTED))?;
        let mut approach = self.approach_to_attack(entity, &body, game)?;
        for ability in
            self.engagement().casts_in_fight(entity).into_iter().flat_map(|casts| casts.iter())
        {
            let standoff = with_judge(&self.sim, &self.seams, &self.actions, game, |judge| {
                judge.standoff(entity, ability, approach.target)
            });
            if let Some(distances) = standoff.filter(|distances| *distances.end() > approach.range)
            {
                (approach.min_range, approach.range) = distances.into_inner();
            }
        }
        Some(approach)
    }

    /// Everyone who has an [`approach`](Self::approach), in id order. It passes quickly over those who are idle.
    pub fn approaches(&self, game: &G::State<'_, '_>) -> Vec<(Id, Approach<Id>)> {
        // The game's own orders may name a target for any attacker.
        let attackers = self.targeting().with_a_target(self.seams.orders.is_some());
        let mut ids: Vec<Id> =
            attackers.chain(self.threat().all_holders()).chain(self.selection().actors()).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| Some((id, self.approach(id, game)?))).collect()
    }

    fn approach_to_attack(
        &self,
        entity: Id,
        body: &EntityState<Id>,
        game: &G::State<'_, '_>,
    ) -> Option<Approach<Id>> {
        let (attackers, threat, inputs) =
            (self.targeting(), self.threat(), self.state().weapon_inputs());
        let by_weapon = attackers
            .approach_in(entity, &inputs.context(&self.seams, &self.seams.for_weapons(), game));
        let is_named = by_weapon.is_some_and(|approach| approach.rule != Rule::Selector);
        if is_named || (inputs.threat_drives(entity) && attackers.is_attached(entity)) {
            return by_weapon;
        }
        let is_false_alarm = |&target: &Id| {
            threat.unconfirmed().contains(&(entity, target))
                && self.state().view(&self.seams, game).are_friends(entity, target)
        };
        let target = threat.target(entity).filter(|target| !is_false_alarm(target));
        let range = threat.options().melee_range() + body.body_radius;
        target.map(|target| Approach::new(target, Rule::Threat, range)).or(by_weapon)
    }
}
