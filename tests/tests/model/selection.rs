//! The model of the selected target.

use targeting_hosting::{SelectError, SelectionReason as Reason, TargetSelectionOptions};

use crate::world::{State, WorldModel, policy_allows};

type Refusal = SelectError<u64>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SelectionChange {
    pub actor: u64,
    pub previous: Option<u64>,
    pub new: Option<u64>,
    pub reason: Reason<u64>,
}

pub struct SelectionModel {
    pub options: TargetSelectionOptions,
    /// Each actor with its target, longest unchecked first.
    pub selections: Vec<(u64, u64)>,
    pub events: Vec<SelectionChange>,
}

impl SelectionModel {
    pub fn new(options: TargetSelectionOptions) -> Self {
        Self { options, selections: Vec::new(), events: Vec::new() }
    }

    pub fn stored_target(&self, actor: u64) -> Option<u64> {
        self.selections.iter().find(|it| it.0 == actor).map(|it| it.1)
    }

    pub fn valid_target(&self, actor: u64, world: &WorldModel) -> Option<u64> {
        self.stored_target(actor).filter(|&target| self.check(actor, target, world).is_ok())
    }

    pub fn select(&mut self, actor: u64, target: u64, world: &WorldModel) -> Result<bool, Refusal> {
        self.check(actor, target, world)?;
        Ok(self.set(actor, Some(target), Reason::Selected))
    }

    pub fn assist(&mut self, actor: u64, other: u64, world: &WorldModel) -> Result<u64, Refusal> {
        self.living(actor, world)?;
        view(actor, other, world)?;
        let seen = self.valid_target(other, world).filter(|&it| view(actor, it, world).is_ok());
        let target = seen.ok_or(Refusal::NoTarget)?;
        self.check(actor, target, world)?;
        self.set(actor, Some(target), Reason::Assisted);
        Ok(target)
    }

    pub fn clear(&mut self, actor: u64) -> bool {
        self.set(actor, None, Reason::Cleared)
    }

    pub fn hide(&mut self, entity: u64, observer: u64) {
        if self.stored_target(observer) == Some(entity) {
            self.set(observer, None, Reason::Invalid(Refusal::NotVisible(entity)));
        }
    }

    /// Clears the entity's own selection and every selection of it, for these reasons.
    pub fn remove(&mut self, entity: u64, as_actor: Refusal, as_target: Refusal) {
        self.set(entity, None, Reason::Invalid(as_actor));
        for (actor, _) in self.selections.clone().into_iter().filter(|it| it.1 == entity) {
            self.set(actor, None, Reason::Invalid(as_target));
        }
    }

    pub fn sweep(&mut self, world: &WorldModel) {
        let budget = self.options.max_revalidations_per_tick() as usize;
        for _ in 0..budget.min(self.selections.len()) {
            let (actor, target) = self.selections[0];
            self.selections.rotate_left(1);
            if let Err(broken) = self.check(actor, target, world) {
                self.set(actor, None, Reason::Invalid(broken));
            }
        }
    }

    fn check(&self, actor: u64, target: u64, world: &WorldModel) -> Result<(), Refusal> {
        let (from, to) = (self.living(actor, world)?, view(actor, target, world)?);
        if !to.alive && !self.options.allow_corpses() {
            Err(Refusal::TargetDead(target))
        } else if actor == target && !self.options.allow_self_target() {
            Err(Refusal::Oneself(target))
        } else if self.options.max_range().is_some_and(|it| world.distance(&from, &to) > it.into())
        {
            Err(Refusal::OutOfRange(target))
        } else if !policy_allows(actor, &to) {
            Err(Refusal::Denied(target))
        } else {
            Ok(())
        }
    }

    fn living(&self, actor: u64, world: &WorldModel) -> Result<State, Refusal> {
        match world.entities.get(&actor) {
            _ if !self.options.enabled() => Err(Refusal::Disabled),
            None => Err(Refusal::UnknownActor(actor)),
            Some(state) if !state.alive => Err(Refusal::ActorDead(actor)),
            Some(&state) => Ok(state),
        }
    }

    fn set(&mut self, actor: u64, new: Option<u64>, reason: Reason<u64>) -> bool {
        let previous = self.stored_target(actor);
        match (self.selections.iter_mut().find(|it| it.0 == actor), new) {
            (Some(selection), Some(target)) => selection.1 = target,
            (None, Some(target)) => self.selections.push((actor, target)),
            (_, None) => self.selections.retain(|it| it.0 != actor),
        }
        if previous != new {
            self.events.push(SelectionChange { actor, previous, new, reason });
        }
        previous != new
    }
}

fn view(actor: u64, target: u64, world: &WorldModel) -> Result<State, Refusal> {
    let from = world.entities[&actor];
    let to = *world.entities.get(&target).ok_or(Refusal::UnknownTarget(target))?;
    let too_far = world.distance(&from, &to) > world.options.interest_radius().into();
    if from.zone != to.zone {
        Err(Refusal::OtherZone(target))
    } else if too_far || world.cannot_see(actor, target) {
        Err(Refusal::NotVisible(target))
    } else {
        Ok(to)
    }
}
