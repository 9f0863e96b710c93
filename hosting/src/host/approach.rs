//! Which target an entity should chase, going by its weapons, its threat table and its abilities.

use selection_core::{EntityId, EntityState, Game, Point, Status};
use targeting_core::{
    Approach, Rule, TargetingService, WatcherState,
    for_hosts::{HostedAttackers, HostedEngagement, HostedSelections},
};
use threat_core::{ThreatService, for_hosts::HostedTables};

use super::Host;
use crate::pieces::with_judge;

/// Where an entity should walk. [`Host::destination`] returns it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Destination {
    /// The position of its target, or its home.
    pub position: Point,
    /// How far from that position it can stop. It is 0 for a home.
    pub range: f32,
}

impl Destination {
    /// Creates a destination, for a mock to return.
    pub fn new(position: Point, range: f32) -> Self {
        Self { position, range }
    }
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Returns where the entity should walk: home if it is a mob that has reset, and otherwise towards the target of
    /// its [`approach`](Self::approach).
    ///
    /// The result is `None` if it has nowhere to go, is rooted, or is casting. Use `approach` itself for an entity that
    /// casts on the move, or that must keep a minimum range.
    pub fn destination(&self, entity: Id, game: &G::State<'_, '_>) -> Option<Destination> {
        if self.entity(entity)?.status.contains(Status::ROOTED) || self.casting(entity).is_some() {
            return None;
        }
        if self.engagement().state_of(entity) == Some(WatcherState::Returning) {
            return Some(Destination::new(self.engagement().home_of(entity)?, 0.0));
        }
        let Approach { target, range, .. } = self.approach(entity, game)?;
        Some(Destination::new(self.entity(target)?.position, range))
    }

    /// Returns the target that the entity should chase, and how near it must get. The host moves nobody itself.
    ///
    /// Move the entity towards `target` until the distance between their centres is at most `range`. The target comes
    /// from a taunt, an order, the selected target or threat, or else is one that a weapon tracks. The result is `None`
    /// if there is no such target, or if the entity is rooted or not in the world.
    ///
    /// `range` is normally that of the entity's weapon. If the entity chases its threat target and threat drives none
    /// of its weapons, `range` is the threat option `melee_range` plus the entity's body radius. A mob stays further
    /// away while range is all that stops it from using one of its `casts`.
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

    /// Returns every entity that has a target to chase, with its [`approach`](Self::approach), in id order.
    ///
    /// When most entities are idle, this is much faster than calling `approach` for each.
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
        let threat_drives = inputs.threat_drives(entity, attackers.stance_of(entity));
        if is_named || (threat_drives && attackers.is_attached(entity)) {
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
