//! The rules that an activation must pass. Judging changes nothing.

use alloc::sync::Arc;

use super::{
    activation::{Activation, ActivationError},
    definition::{AbilityPolicy, Affinity, Requirement},
    registry::{AbilityEntry, AbilityRegistry},
    seams::{AbilityCheck, AbilityStore, CheckCall, Lookup},
};
use crate::{
    game::Game,
    hostility::Relation,
    id::{EntityId, Subject},
    internal::{Barrier, Placed, Referee},
    sight::LineOfSight,
    space::{
        geometry::Metric,
        region::{Miss, Region},
    },
    world::World,
};

type Verdict<Id, T = ()> = Result<T, ActivationError<Id>>;

/// An activation whose ability and entities exist.
#[derive(Clone, Debug)]
pub struct Attempt<Id> {
    pub(crate) entry: Arc<AbilityEntry>,
    pub(crate) source: Placed<Id>,
    pub(crate) target: Option<Placed<Id>>,
    /// An earlier target of the same call started the cooldown.
    pub(crate) cooldown_started: bool,
    /// An earlier target of the same call paid for all.
    pub(crate) paid: bool,
}

impl<Id: EntityId> Attempt<Id> {
    /// Looks up the ability and the entities.
    pub fn new(
        registry: Option<&AbilityRegistry<Id>>,
        world: &dyn World<Id>,
        activation: &Activation<Id>,
    ) -> Verdict<Id, Self> {
        let entry =
            Arc::clone(registry.ok_or(ActivationError::Disabled)?.entry(&activation.ability)?);
        let find = |subject: Subject<Id>, unknown: fn(Id) -> ActivationError<Id>| {
            let id = subject.resolve(world).map_err(ActivationError::UnresolvedActor)?;
            Placed::find(world, id).ok_or(unknown(id))
        };
        let source = find(activation.source, ActivationError::UnknownSource)?;
        if !source.state.alive {
            return Err(ActivationError::SourceDead(source.id));
        }
        let target = activation
            .target
            .map(|target| find(target, ActivationError::UnknownTarget))
            .transpose()?;
        Ok(Self { entry, source, target, cooldown_started: false, paid: false })
    }

    /// The activation with ids in place of actors.
    pub fn resolved(&self) -> Activation<Id> {
        let target = self.target.map(|target| Subject::Entity(target.id));
        Activation { target, ..Activation::new(&*self.entry.name, self.source.id) }
    }
}

/// Everything that the rules read.
#[expect(missing_debug_implementations, missing_docs, reason = "it holds only seams")]
pub struct Judge<'a, 'w, 's, Id: EntityId, G: Game> {
    pub registry: &'a AbilityRegistry<Id>,
    pub world: &'a dyn World<Id>,
    pub referee: Referee<'a, Id, G>,
    pub line_of_sight: &'a dyn LineOfSight<Id, G>,
    pub check: &'a dyn AbilityCheck<Id, G>,
    pub store: &'a dyn AbilityStore<Id, G>,
    pub game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> Judge<'_, '_, '_, Id, G> {
    /// Cheap rules go first, and the line of sight last.
    pub fn judge(&self, attempt: &Attempt<Id>) -> Verdict<Id> {
        let AbilityEntry { name, ability, policy } = &*attempt.entry;
        let source = attempt.source.id;
        let cooldown = self.registry.cooldown_left(source, name);
        if !attempt.cooldown_started && !cooldown.is_zero() {
            return Err(ActivationError::OnCooldown(cooldown));
        }
        if !attempt.paid {
            self.meets(source, &ability.source)?;
        }
        match &attempt.target {
            Some(target) => {
                self.may_target(&attempt.source, target, policy)?;
                self.reaches(&attempt.source, target, policy)?;
                self.meets(target.id, &ability.target)?;
            }
            None if policy.needs_target => return Err(ActivationError::NeedsTarget),
            None => {}
        }
        for cost in ability.costs.iter().filter(|cost| !attempt.paid && cost.amount > 0.0) {
            if !self.attribute(source, &cost.attribute).is_some_and(|held| held >= cost.amount) {
                return Err(ActivationError::CannotPay(cost.attribute.clone(), cost.amount));
            }
        }
        for check in &policy.checks {
            let call = CheckCall {
                check,
                ability: name,
                source,
                target: attempt.target.map(|target| target.id),
            };
            if !self.check.passes(self.game, &call) {
                return Err(ActivationError::CheckFailed(check.clone()));
            }
        }
        if let Some(target) = &attempt.target
            && policy.line_of_sight
            && target.id != source
            && !self.line_of_sight.is_clear(self.game, &attempt.source.pair(target))
        {
            return Err(ActivationError::NoLineOfSight(target.id));
        }
        Ok(())
    }

    fn may_target(
        &self,
        source: &Placed<Id>,
        target: &Placed<Id>,
        policy: &AbilityPolicy,
    ) -> Verdict<Id> {
        match self.referee.meets(self.world, self.game, source, target) {
            Err(Barrier::OtherZone) => return Err(ActivationError::OtherZone(target.id)),
            Err(Barrier::Unseen) if !policy.allow_hidden => {
                return Err(ActivationError::Hidden(target.id));
            }
            _ => {}
        }
        check_life(policy, target.id, target.state.alive)?;
        let affinity = match (target.id != source.id)
            .then(|| self.referee.relation(self.game, source, target))
        {
            None => Affinity::Oneself,
            Some(Relation::Friendly) => Affinity::Friendly,
            Some(Relation::Neutral) => Affinity::Neutral,
            Some(Relation::Hostile) => Affinity::Hostile,
        };
        if policy.targets.contains(&affinity) {
            Ok(())
        } else {
            Err(ActivationError::WrongAffinity(affinity))
        }
    }

    fn reaches(
        &self,
        source: &Placed<Id>,
        target: &Placed<Id>,
        policy: &AbilityPolicy,
    ) -> Verdict<Id> {
        let (from, to) = (&source.state, &target.state);
        let metric = Metric::of(self.world).with_count_body_radius(policy.count_body_radius);
        let range = policy.range.unwrap_or(f32::MAX);
        // A source with broken numbers in the game's own world reaches nothing.
        let region = Region::cone(from.position, range, from.facing, policy.cone_degrees, metric);
        match region.map_or(Err(Miss::TooFar), |region| region.measure(to.position, to.body_radius))
        {
            Ok(_) => Ok(()),
            Err(Miss::OutsideCone) => Err(ActivationError::OutsideCone(target.id)),
            Err(_) => Err(ActivationError::OutOfRange(
                metric.distance(from.position, to.position, to.body_radius).into(),
            )),
        }
    }

    fn meets(&self, entity: Id, requirement: &Requirement) -> Verdict<Id> {
        let has = |name: &str| self.store.has_tag(self.game, &Lookup { entity, name });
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
        self.store.attribute(self.game, &Lookup { entity, name })
    }
}

pub(crate) fn check_life<Id>(policy: &AbilityPolicy, target: Id, alive: bool) -> Verdict<Id> {
    match (policy.life.admits(alive), alive) {
        (true, _) => Ok(()),
        (false, true) => Err(ActivationError::TargetAlive(target)),
        (false, false) => Err(ActivationError::TargetDead(target)),
    }
}
