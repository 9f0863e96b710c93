//! The rules about what an ability is aimed at: an entity or a point.

use super::Case;
use crate::{
    ability::{
        definition::{AbilityPolicy, Affinity},
        error::{ActivationError, Judgement},
        exact_point::ExactPoint,
        intent::Intent,
        seams::CheckCall,
    },
    game::Game,
    id::EntityId,
    sides::{Barrier, Relation},
    space::{Metric, Miss, Point, Region, rounding_slack},
    world::{EntityRef, EntityState},
};

impl<Id: EntityId, G: Game> Case<'_, '_, '_, Id, G> {
    /// Checks that the activation is aimed as its policy requires. Returns the point if the rules
    /// measure to a point.
    pub(super) fn check_kind_of_aim(
        &self,
        target: Option<&EntityRef<Id>>,
    ) -> Judgement<Id, Option<Point>> {
        let policy = &self.entry.policy;
        match (target, self.intent.point) {
            (Some(target), _) if policy.needs_point => {
                Err(ActivationError::UnexpectedTarget(target.id))
            }
            (None, None) if policy.needs_point => Err(ActivationError::NeedsPoint),
            (None, Some(point)) if policy.needs_point => Ok(Some(point.get())),
            (_, Some(_)) if policy.needs_target => Err(ActivationError::UnexpectedPoint),
            (None, None) if policy.needs_target => Err(ActivationError::NeedsTarget),
            _ => Ok(None),
        }
    }

    /// The rules that no change of distance can satisfy.
    pub(super) fn check_target(&self, target: &EntityRef<Id>) -> Judgement<Id> {
        let (view, source, policy) = (&self.judge.view, self.source, &self.entry.policy);
        match view.check_visible(source, target) {
            Err(Barrier::OtherZone) => return Err(ActivationError::OtherZone(target.id)),
            Err(Barrier::Unseen) if !policy.allow_hidden => {
                return Err(ActivationError::Hidden(target.id));
            }
            _ => {}
        }
        check_life(policy, target.id, target.state.alive)?;
        if view.is_untargetable(source, target) {
            return Err(ActivationError::Untargetable(target.id));
        }
        let relation = || match policy.non_combatants {
            true => view.side_relation(source, target),
            false => view.relation(source, target),
        };
        let affinity = match (target.id != source.id).then(relation) {
            None => Affinity::Oneself,
            Some(Relation::Friendly) => Affinity::Friendly,
            Some(Relation::Neutral) => Affinity::Neutral,
            Some(Relation::Hostile) => Affinity::Hostile,
        };
        if !policy.targets.contains(&affinity) {
            return Err(ActivationError::WrongAffinity(affinity));
        }
        let is_on_layer = policy.layer_mask.admits(target.state.layers);
        if is_on_layer { Ok(()) } else { Err(ActivationError::WrongLayer(target.id)) }
    }

    /// The only checks on the target of a running cast whose policy turns `judge_again` off.
    pub(super) fn check_still_there(&self, target: Option<&EntityRef<Id>>) -> Judgement<Id> {
        match target {
            Some(target) if target.state.zone != self.source.state.zone => {
                Err(ActivationError::OtherZone(target.id))
            }
            Some(target) if !target.state.alive => check_life(&self.entry.policy, target.id, false),
            _ => Ok(()),
        }
    }

    pub(super) fn check_reach(&self, target: &EntityRef<Id>) -> Judgement<Id> {
        self.check_within(self.longest_reach(), target)
    }

    /// Checks the range to a point, which `clamp_point` may move as the cast starts. The line of
    /// sight hook takes a pair of entities, so this returns a copy of the source placed at the
    /// point.
    pub(super) fn reach_point(
        &self,
        mut point: Point,
        intent: &mut Intent<Id>,
    ) -> Judgement<Id, EntityRef<Id>> {
        let (from, mut reach) = (self.source.state.position, self.longest_reach());
        if self.entry.policy.clamp_point
            && let Some(range) = self.numbers.range.map(|range| range + self.own_radius())
        {
            let distance = self.metric().distance(from, point, 0.0);
            if distance > range && !self.moment.is_running() {
                point = [0, 1, 2]
                    .map(|axis| from[axis] + (point[axis] - from[axis]) * (range / distance));
                intent.point = Some(ExactPoint::new(point));
            }
            // Rounding may leave it just beyond.
            reach = (reach + rounding_slack(from, reach)).min(f32::MAX);
        }
        let state = EntityState { position: point, body_radius: 0.0, ..self.source.state };
        let stand_in = EntityRef::new(self.source.id, state);
        self.check_within(reach, &stand_in).map(|()| stand_in)
    }

    /// Runs the game's own checks, and then tests the line of sight to the target or the point.
    pub(super) fn ask_game(
        &self,
        intent: &Intent<Id>,
        aim: Option<&EntityRef<Id>>,
    ) -> Judgement<Id> {
        let (game, policy) = (self.judge.view.game, &self.entry.policy);
        let Intent { source, target, point, payload, .. } = *intent;
        for check in &policy.checks {
            let call =
                CheckCall { check, ability: &self.entry.name, source, target, payload, point };
            if !self.judge.check.passes(game, &call) {
                return Err(ActivationError::CheckFailed(self.name(check)));
            }
        }
        if let Some(aim) = aim
            && policy.line_of_sight
            && target != Some(source)
            && !self.judge.line_of_sight.is_clear(game, &self.source.pair(aim))
        {
            return Err(target
                .map_or(ActivationError::NoLineOfSightToPoint, ActivationError::NoLineOfSight));
        }
        Ok(())
    }

    /// The range from the source's centre, with its leeway.
    pub(super) fn longest_reach(&self) -> f32 {
        let policy = &self.entry.policy;
        let leeway = if self.moment.is_running() {
            policy.finish_range_leeway()
        } else {
            policy.range_leeway
        };
        // The sum can overflow, and a region's radius must be finite.
        self.numbers
            .range
            .map_or(f32::MAX, |range| (range + leeway + self.own_radius()).min(f32::MAX))
    }

    /// How much of the source's own body does not count as distance.
    pub(super) fn own_radius(&self) -> f32 {
        if self.entry.policy.count_own_radius { self.source.state.body_radius } else { 0.0 }
    }

    /// A point has no body, so a point that is picked from an entity is measured to that entity's
    /// centre.
    pub(super) fn metric(&self) -> Metric {
        let policy = &self.entry.policy;
        Metric::of(self.judge.view.world)
            .with_count_body_radius(policy.count_body_radius && !policy.needs_point)
    }

    fn check_within(&self, reach: f32, target: &EntityRef<Id>) -> Judgement<Id> {
        let (from, to, policy) = (&self.source.state, &target.state, &self.entry.policy);
        let metric = self.metric();
        let distance =
            || metric.distance(from.position, to.position, to.body_radius) - self.own_radius();
        let is_on_itself = target.id == self.source.id && !policy.needs_point;
        if policy.min_range > 0.0 && !is_on_itself && distance() < policy.min_range {
            return Err(ActivationError::TooClose(distance().max(0.0).into()));
        }
        // A source with broken numbers in the game's own world reaches nothing.
        let region = Region::cone(from.position, reach, from.facing, policy.cone_degrees, metric);
        match region.map_or(Err(Miss::TooFar), |region| region.measure(to.position, to.body_radius))
        {
            Ok(_) => Ok(()),
            Err(Miss::OutsideCone) if policy.needs_point => Err(ActivationError::PointOutsideCone),
            Err(Miss::OutsideCone) => Err(ActivationError::OutsideCone(target.id)),
            Err(_) => Err(ActivationError::OutOfRange(distance().into())),
        }
    }
}

pub(crate) fn check_life<Id>(policy: &AbilityPolicy, target: Id, alive: bool) -> Judgement<Id> {
    match (policy.life.admits(alive), alive) {
        (true, _) => Ok(()),
        (false, true) => Err(ActivationError::TargetAlive(target)),
        (false, false) => Err(ActivationError::TargetDead(target)),
    }
}
