//! The rules that an activation must pass. Judging changes nothing.

use alloc::sync::Arc;
use core::time::Duration;

use targeting_support::time;

use super::{
    activation::Activation,
    definition::{AbilityEntry, AbilityPolicy, Affinity, Catalogue, Requirement},
    error::{ActivationError, Judgement},
    intent::{Attempt, Intent, find_entity, find_source},
    refusal::AbilityRefusal,
    registry::{AbilityRegistry, Timer},
    seams::{AbilityCheck, AbilityStore, CheckCall, Lookup, StatReader},
};
use crate::{
    game::Game,
    id::EntityId,
    sides::{Barrier, FightView, LineOfSight, Relation},
    space::{Metric, Miss, Region},
    world::{EntityRef, EntityState, Status},
};

/// When an activation is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Start,
    /// An earlier target of the same call has started the cooldowns, and may have paid for all.
    FurtherTarget {
        paid: bool,
    },
    /// Its cast time is up.
    Finish,
}

impl Moment {
    pub(crate) fn pays(self) -> bool {
        self != Self::FurtherTarget { paid: true }
    }
}

/// All that it takes to carry out an activation that has passed. It borrows nothing, as the effect
/// may change whatever holds the registry.
pub(crate) struct Approval<Id> {
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) intent: Intent<Id>,
    /// The ability's own cooldown, if it starts now.
    pub(crate) cooldown: Option<Duration>,
}

/// Everything that the rules read.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct Judge<'a, 'w, 's, Id: EntityId, G: Game> {
    /// `None` if the host has no abilities.
    pub registry: Option<&'a AbilityRegistry<Id>>,
    /// The world, with who sees whom and who is whose enemy.
    pub view: FightView<'a, 'w, 's, Id, G>,
    /// What blocks sight.
    pub line_of_sight: &'a dyn LineOfSight<Id, G>,
    /// The game's own named checks.
    pub check: &'a dyn AbilityCheck<Id, G>,
    /// Where tags and attributes are read.
    pub store: &'a dyn AbilityStore<Id, G>,
    /// Where `cooldown_stat_id` is read.
    pub stats: Option<&'a StatReader<'a, Id, G>>,
}

impl<'a, Id: EntityId, G: Game> Judge<'a, '_, '_, Id, G> {
    /// Names the first rule that the activation would fail.
    pub fn can_activate(&self, activation: &Activation<Id>) -> Judgement<Id> {
        self.judge(activation, Moment::Start).map(drop)
    }

    /// The error as the source's client may know it.
    pub fn refusal_for_client(
        &self,
        activation: &Activation<Id>,
        error: &ActivationError<Id>,
    ) -> AbilityRefusal {
        let refusal = AbilityRefusal::of(error);
        let source = match find_source(self.view.world, activation.source) {
            // This is found out before any entity is looked up.
            _ if refusal == AbilityRefusal::UnknownAbility => return refusal,
            Ok(source) => source,
            Err(ActivationError::SourceDead(_)) => return AbilityRefusal::SourceDead,
            Err(_) => return AbilityRefusal::SourceNotFound,
        };
        // A target that does not exist fails before the cooldown does, and an unseen one after it. So
        // any other answer would tell the client that the target exists.
        let is_seen = |target| {
            find_entity(self.view.world, target, ActivationError::UnknownTarget)
                .is_ok_and(|target| self.view.check_visible(&source, &target).is_ok())
        };
        if activation.target.is_none_or(is_seen) { refusal } else { AbilityRefusal::TargetNotFound }
    }

    pub(crate) fn registry(&self) -> Judgement<Id, &'a AbilityRegistry<Id>> {
        self.registry.ok_or(ActivationError::Disabled)
    }

    /// Judges, and reads the cooldown too, so that a panic in the stats comes before any payment.
    pub(crate) fn approve(
        &self,
        activation: &Activation<Id>,
        moment: Moment,
    ) -> Judgement<Id, Approval<Id>> {
        let (intent, registry) = (self.judge(activation, moment)?, self.registry()?);
        let entry = registry.entry(&intent);
        let starts_cooldown =
            moment == Moment::Finish || (moment == Moment::Start && entry.is_instant());
        let cooldown = starts_cooldown.then(|| self.cooldown(intent.source, entry));
        Ok(Approval { catalogue: Arc::clone(registry.catalogue()), intent, cooldown })
    }

    /// Cheap rules go first, and the line of sight last.
    fn judge(&self, activation: &Activation<Id>, moment: Moment) -> Judgement<Id, Intent<Id>> {
        let registry = self.registry()?;
        let attempt = Attempt::new(registry.catalogue(), self.view.world, activation)?;
        let Attempt { intent, source, .. } = &attempt;
        let AbilityEntry { name, ability, policy, .. } = registry.entry(intent);
        if source.state.status.contains(Status::SILENCED) && !ability.ignores_silence {
            return Err(ActivationError::Silenced(source.id));
        }
        check_readiness(registry, intent, moment)?;
        if moment.pays() {
            self.check_requirement(source.id, &ability.source)?;
        }
        let aim = aim_of(&attempt, policy)?;
        if let Some(target) = &attempt.target {
            self.check_target(source, target, policy)?;
        }
        if let Some(aim) = &aim {
            self.check_reach(source, aim, policy, moment)?;
        }
        if let Some(target) = intent.target {
            self.check_requirement(target, &ability.target)?;
        }
        for cost in ability.costs.iter().filter(|cost| moment.pays() && cost.amount > 0.0) {
            if !self.attribute(source.id, &cost.attribute).is_some_and(|held| held >= cost.amount) {
                return Err(ActivationError::CannotPay(cost.attribute.clone(), cost.amount));
            }
        }
        for check in &policy.checks {
            let Intent { source, target, point, payload, .. } = *intent;
            let call = CheckCall { check, ability: name, source, target, payload, point };
            if !self.check.passes(self.view.game, &call) {
                return Err(ActivationError::CheckFailed(check.clone()));
            }
        }
        if let Some(aim) = &aim
            && policy.line_of_sight
            && intent.target != Some(source.id)
            && !self.line_of_sight.is_clear(self.view.game, &source.pair(aim))
        {
            let to_point = ActivationError::NoLineOfSightToPoint;
            return Err(intent.target.map_or(to_point, ActivationError::NoLineOfSight));
        }
        Ok(*intent)
    }

    fn cooldown(&self, source: Id, AbilityEntry { ability, .. }: &AbilityEntry) -> Duration {
        let stat = self.stats.zip(ability.cooldown_stat_id);
        let seconds = stat.and_then(|(read, stat)| read(self.view.game, source, stat));
        seconds.and_then(time::cooldown_from_stat).unwrap_or(ability.cooldown)
    }

    fn check_target(
        &self,
        source: &EntityRef<Id>,
        target: &EntityRef<Id>,
        policy: &AbilityPolicy,
    ) -> Judgement<Id> {
        match self.view.check_visible(source, target) {
            Err(Barrier::OtherZone) => return Err(ActivationError::OtherZone(target.id)),
            Err(Barrier::Unseen) if !policy.allow_hidden => {
                return Err(ActivationError::Hidden(target.id));
            }
            _ => {}
        }
        check_life(policy, target.id, target.state.alive)?;
        if self.view.is_untargetable(source, target) {
            return Err(ActivationError::Untargetable(target.id));
        }
        let relation = || match policy.non_combatants {
            true => self.view.side_relation(source, target),
            false => self.view.relation(source, target),
        };
        let affinity = match (target.id != source.id).then(relation) {
            None => Affinity::Oneself,
            Some(Relation::Friendly) => Affinity::Friendly,
            Some(Relation::Neutral) => Affinity::Neutral,
            Some(Relation::Hostile) => Affinity::Hostile,
        };
        let is_allowed = policy.targets.contains(&affinity);
        if is_allowed { Ok(()) } else { Err(ActivationError::WrongAffinity(affinity)) }
    }

    fn check_reach(
        &self,
        source: &EntityRef<Id>,
        target: &EntityRef<Id>,
        policy: &AbilityPolicy,
        moment: Moment,
    ) -> Judgement<Id> {
        let (from, to) = (&source.state, &target.state);
        let metric = Metric::of(self.view.world).with_count_body_radius(policy.count_body_radius);
        let leeway = match moment {
            Moment::Finish => policy.finish_range_leeway(),
            _ => policy.range_leeway,
        };
        let own_radius = if policy.count_own_radius { from.body_radius } else { 0.0 };
        // The sum can overflow, and a region's radius must be finite.
        let range =
            policy.range.map_or(f32::MAX, |range| (range + leeway + own_radius).min(f32::MAX));
        // A source with broken numbers in the game's own world reaches nothing.
        let region = Region::cone(from.position, range, from.facing, policy.cone_degrees, metric);
        match region.map_or(Err(Miss::TooFar), |region| region.measure(to.position, to.body_radius))
        {
            Ok(_) => Ok(()),
            Err(Miss::OutsideCone) if policy.needs_point => Err(ActivationError::PointOutsideCone),
            Err(Miss::OutsideCone) => Err(ActivationError::OutsideCone(target.id)),
            Err(_) => Err(ActivationError::OutOfRange(
                (metric.distance(from.position, to.position, to.body_radius) - own_radius).into(),
            )),
        }
    }

    fn check_requirement(&self, entity: Id, requirement: &Requirement) -> Judgement<Id> {
        let has = |name: &str| self.store.has_tag(self.view.game, &Lookup { entity, name });
        if let Some(tag) = requirement.required_tags.iter().find(|tag| !has(tag)) {
            return Err(ActivationError::MissingTag(entity, tag.clone()));
        }
        if let Some(tag) = requirement.blocked_tags.iter().find(|tag| has(tag)) {
            return Err(ActivationError::BlockedByTag(entity, tag.clone()));
        }
        let floors =
            requirement.at_least.iter().map(|(name, &least)| (name, least..=f64::INFINITY));
        let ceilings =
            requirement.at_most.iter().map(|(name, &most)| (name, f64::NEG_INFINITY..=most));
        for (name, allowed) in floors.chain(ceilings) {
            if !self.attribute(entity, name).is_some_and(|value| allowed.contains(&value)) {
                return Err(ActivationError::RequirementNotMet(entity, name.clone()));
            }
        }
        Ok(())
    }

    fn attribute(&self, entity: Id, name: &str) -> Option<f64> {
        self.store.attribute(self.view.game, &Lookup { entity, name })
    }
}

/// Whether the source is free of other casts, and of the cooldowns that count at this moment.
fn check_readiness<Id: EntityId>(
    registry: &AbilityRegistry<Id>,
    intent: &Intent<Id>,
    moment: Moment,
) -> Judgement<Id> {
    let entry = registry.entry(intent);
    if moment != Moment::Finish
        && !entry.is_instant()
        && let Some((running, _)) = registry.casting(intent.source)
    {
        return Err(ActivationError::AlreadyCasting(running.ability.into()));
    }
    let left = registry.time_left(intent.source, Timer::Ability(intent.ability));
    if matches!(moment, Moment::Start | Moment::Finish) && !left.is_zero() {
        return Err(ActivationError::OnCooldown(left));
    }
    // Later, they run because this very activation started them.
    if moment == Moment::Start {
        for &(number, _) in &entry.shared {
            let left = registry.time_left(intent.source, Timer::Shared(number));
            if !left.is_zero() {
                let name = registry.catalogue().shared_names[number].clone();
                return Err(ActivationError::OnSharedCooldown(name, left));
            }
        }
    }
    Ok(())
}

/// What range, cone and line of sight run to, if the activation is aimed as its policy asks.
fn aim_of<Id: EntityId>(
    Attempt { intent, source, target }: &Attempt<Id>,
    policy: &AbilityPolicy,
) -> Judgement<Id, Option<EntityRef<Id>>> {
    match (target, intent.point) {
        (Some(target), _) if policy.needs_point => {
            Err(ActivationError::UnexpectedTarget(target.id))
        }
        (None, None) if policy.needs_point => Err(ActivationError::NeedsPoint),
        // The line of sight takes a pair of entities, so the source stands in at the point.
        (None, Some(point)) if policy.needs_point => {
            let state = EntityState { position: point.get(), body_radius: 0.0, ..source.state };
            Ok(Some(EntityRef::new(source.id, state)))
        }
        (_, Some(_)) if policy.needs_target => Err(ActivationError::UnexpectedPoint),
        (None, None) if policy.needs_target => Err(ActivationError::NeedsTarget),
        _ => Ok(*target),
    }
}

pub(crate) fn check_life<Id>(policy: &AbilityPolicy, target: Id, alive: bool) -> Judgement<Id> {
    match (policy.life.admits(alive), alive) {
        (true, _) => Ok(()),
        (false, true) => Err(ActivationError::TargetAlive(target)),
        (false, false) => Err(ActivationError::TargetDead(target)),
    }
}
