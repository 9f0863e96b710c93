//! Carrying activations out.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use super::{
    activation::{Activation, ActivationResult, Payment, Ticket},
    definition::PayAt,
    error::{ActivationError, Judgement},
    explanation::PickExplanation,
    intent::find_ability,
    judge::{Approval, Judge, Moment, check_life},
    queue::ActivationQueue,
    refusal::AbilityRefusal,
    registry::AbilityRegistry,
    seams::{Cast, Charge},
};
use crate::{
    game::Game,
    id::{Actor, EntityId, Subject},
};

/// The everyday calls for using abilities. Players and AI go through the same rules.
pub trait AbilityService<Id> {
    /// Checks whether an activation would succeed now, without changing anything.
    ///
    /// # Errors
    ///
    /// The first rule that the activation fails.
    fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;

    /// Uses an ability: checks the rules, pays the costs, starts the cooldown and applies the
    /// effect.
    ///
    /// For an ability with a cast time, this call only starts the cast. The cooldown and the effect
    /// follow when the cast finishes, and so do the costs unless `pay_at` is `"start"`.
    ///
    /// An ability with a [pick](crate::Pick) chooses its own target if the activation has none.
    ///
    /// # Errors
    ///
    /// The first rule that the activation fails. Nothing is paid then.
    fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;

    /// Uses an ability on each of `targets` in turn, as for an AoE, and returns one result for
    /// each.
    ///
    /// The activation's own target is ignored. The cooldown starts at the first success, and does
    /// not block the remaining targets. A target that fails does not undo the earlier ones.
    ///
    /// An ability with a cast time starts on the first target that passes, and returns an error for
    /// the rest.
    fn activate_each(
        &mut self,
        activation: &Activation<Id>,
        targets: &[Id],
        payment: Payment,
    ) -> Vec<Result<(), ActivationError<Id>>>;

    /// Queues an activation for the next tick, and returns a ticket that identifies its result.
    ///
    /// The ability and the entities must exist now. The other rules are checked when it runs.
    ///
    /// # Errors
    ///
    /// If the ability or an entity is unknown, the caster is dead, the point is invalid, or the
    /// queue is full.
    fn queue_activation(
        &mut self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>>;

    /// Takes the oldest unread result of a queued activation, which frees its slot in the queue.
    fn poll_result(&mut self) -> Option<ActivationResult<Id>>;
}

/// The storage behind a [`Caster`]: a host, or a game's own world.
///
/// It lends one part at a time, because an effect may change the simulation that holds the
/// registry.
pub trait Stage<Id: EntityId> {
    /// Names the game state that the hooks borrow.
    type Game: Game;

    /// Lends everything that the rules read.
    fn with_judge<R>(&self, ask: impl FnOnce(&Judge<'_, '_, '_, Id, Self::Game>) -> R) -> R;
    /// Lends the registry, whose events a host then collects.
    fn with_registry<R>(&mut self, work: impl FnOnce(&mut AbilityRegistry<Id>) -> R) -> R;
    /// Lends the queue, which a host keeps behind a lock.
    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R;
    /// Passes a cost to the `AbilityStore` hook.
    fn pay(&mut self, charge: &Charge<'_, Id>);
    /// Passes a cast to the `AbilityEffect` hook.
    fn apply(&mut self, cast: &Cast<'_, Id>);
}

/// The handle through which you use abilities. It implements [`AbilityService`].
///
/// It borrows the abilities, a world, your hooks and your game state. Without a host, get one from
/// [`Abilities::caster`](crate::Abilities::caster).
pub struct Caster<Id, S>(pub(super) S, PhantomData<Id>);

impl<Id: EntityId, S: Stage<Id>> Caster<Id, S> {
    /// Applies an ability's effect directly, for an [`Actor`] that needs no entity, such as a trap.
    ///
    /// No cost is paid and no cooldown starts. The only checks are that the target is in the world,
    /// and is alive or dead as the policy's `life` requires.
    ///
    /// # Errors
    ///
    /// If the ability or the target is unknown, or the target does not match the policy's `life`.
    pub fn apply_effect(
        &mut self,
        ability: &str,
        source: Actor,
        target: Id,
    ) -> Result<(), ActivationError<Id>> {
        self.0.with_judge(|judge| {
            let catalogue = judge.registry()?.catalogue();
            let policy = &catalogue.abilities[find_ability(catalogue, ability)?].policy;
            let state =
                judge.view.world.entity(target).ok_or(ActivationError::UnknownTarget(target))?;
            check_life(policy, target, state.alive)
        })?;
        self.0.apply(&Cast::new(ability, Subject::Actor(source), Some(target)));
        Ok(())
    }

    /// Converts an activation's error into a refusal that is safe to send to the caster's client.
    ///
    /// A target that the caster cannot see gives the same refusal as a target that does not exist,
    /// whatever else was wrong. A client therefore cannot probe for stealthed entities.
    pub fn refusal_for_client(
        &self,
        activation: &Activation<Id>,
        error: &ActivationError<Id>,
    ) -> AbilityRefusal {
        self.0.with_judge(|judge| judge.refusal_for_client(activation, error))
    }

    /// Returns the target that the ability would pick, as for a soft-lock marker.
    ///
    /// It changes nothing, and ignores the caster's running cast, cooldowns and costs.
    ///
    /// # Errors
    ///
    /// If the ability or the source is unknown, the source is dead, or there is nobody to pick.
    pub fn pick(&self, activation: &Activation<Id>) -> Result<Id, ActivationError<Id>> {
        self.0.with_judge(|judge| judge.pick(activation))
    }

    /// Returns the target that the ability would [pick](Self::pick), and why each other candidate
    /// lost.
    ///
    /// # Errors
    ///
    /// If the ability or the source is unknown, the source is dead, or the pick's provider fails.
    /// An ability that has no pick and needs no target or point returns `NobodyToPick`.
    pub fn explain_pick(
        &self,
        activation: &Activation<Id>,
    ) -> Result<PickExplanation<Id>, ActivationError<Id>> {
        self.0.with_judge(|judge| judge.explain_pick(activation))
    }

    /// Uses the first ability in a mob's spell list that passes the rules, and returns its index.
    ///
    /// An ability that needs a target and has no pick is aimed at the mob's current target. Returns
    /// `None` if no ability passes, or if the mob is already casting.
    pub fn activate_first(&mut self, source: Id, abilities: &[impl AsRef<str>]) -> Option<usize> {
        let (at, approval) = self.0.with_judge(|judge| {
            let mut list = abilities.iter().enumerate();
            let is_free = judge.registry?.casting(source).is_none();
            is_free.then(|| {
                list.find_map(|(at, name)| Some((at, judge.approve_listed(source, name.as_ref())?)))
            })?
        })?;
        self.carry_out(&approval, Moment::Start);
        Some(at)
    }

    /// Finishes the casts whose time is up, and then runs the queued activations, oldest first.
    ///
    /// Activations that are queued during this call wait for the next call. A host's tick does all
    /// this for you.
    pub fn run_queued(&mut self) {
        let waiting = self.0.with_queue(|queue| queue.waiting());
        let parted = self.0.with_judge(|judge| {
            judge.registry.map(|registry| registry.parted_casts(judge.view.world))
        });
        for source in parted.unwrap_or_default() {
            self.0.with_registry(|registry| {
                registry.fail_cast(source, AbilityRefusal::TargetNotFound)
            });
        }
        self.finish_casts();
        (0..waiting).for_each(|_| self.run_next());
    }

    /// Finishes the casts whose time is up. After a panic, another call goes on with the next.
    pub(crate) fn finish_casts(&mut self) {
        while let Some((intent, moment)) = self.0.with_registry(|registry| registry.due_cast()) {
            let mut finishing = Finishing {
                caster: self,
                source: intent.source,
                failure: Some(AbilityRefusal::Panicked),
            };
            match finishing.caster.0.with_judge(|judge| judge.approve_running(intent, moment)) {
                Ok(approval) => {
                    let effect = finishing.caster.commit(&approval, moment);
                    finishing.failure = None;
                    effect.inspect(|cast| finishing.caster.0.apply(cast));
                }
                Err(error) => finishing.failure = Some(AbilityRefusal::of(&error)),
            }
        }
    }

    /// Runs the oldest queued activation.
    pub(crate) fn run_next(&mut self) {
        if let Some(request) = self.0.with_queue(|queue| queue.next_waiting()) {
            let mut running = Running { caster: self, outcome: Err(ActivationError::Panicked) };
            running.outcome = request.and_then(|activation| running.caster.activate(&activation));
        }
    }
    pub(crate) fn on(stage: S) -> Self {
        Self(stage, PhantomData)
    }

    fn start(&mut self, activation: &Activation<Id>, moment: Moment) -> Judgement<Id> {
        let approval = self.0.with_judge(|judge| judge.approve(activation, moment))?;
        self.carry_out(&approval, moment);
        Ok(())
    }

    fn carry_out(&mut self, approval: &Approval<Id>, moment: Moment) {
        if let Some(cast) = self.commit(approval, moment) {
            self.0.apply(&cast);
        }
    }

    /// Pays, starts the cooldowns and advances the cast. Returns the effect that is due. The effect
    /// is applied last, so that the cast's event comes before the events that the effect causes.
    fn commit<'a>(&mut self, approval: &'a Approval<Id>, moment: Moment) -> Option<Cast<'a, Id>> {
        let Approval { catalogue, intent, cooldown, rolled, .. } = approval;
        let (entry, source) = (&catalogue.abilities[intent.ability], intent.source);
        let numbers = approval.numbers.as_ref().unwrap_or(&entry.numbers);
        let pays_later = !moment.is_running()
            && !numbers.cast_time.is_zero()
            && entry.ability.pay_at == PayAt::Finish;
        if moment.owes() && !pays_later {
            for (attribute, amount) in numbers.costs_of(&entry.ability) {
                self.0.pay(&Charge { entity: source, attribute, amount });
            }
        }
        let channel_tick = self.0.with_registry(|registry| {
            if *rolled {
                registry.spend_roll();
            }
            if let Some(cooldown) = cooldown {
                registry.spend_charge(intent, *cooldown);
            }
            if moment == Moment::Start {
                registry.start_shared_cooldowns(intent, numbers);
            }
            match (moment, numbers.channel_time) {
                (Moment::ChannelTick, _) => return Some(registry.tick_channel(source)),
                (Moment::Finish { .. }, Some(channel_time)) => {
                    registry.start_channel(source, channel_time)
                }
                (Moment::Finish { .. }, None) => registry.finish_cast(source),
                _ if numbers.is_instant() => registry.report_instant(*intent),
                _ => registry.start_cast(*intent, numbers),
            }
            let takes_effect =
                numbers.channel_time.is_none() && (moment.is_running() || numbers.is_instant());
            takes_effect.then_some(0)
        })?;
        Some(intent.to_cast(catalogue, channel_tick))
    }
}

/// Fails the source's cast when dropped, unless the cast passed. The cast thus ends even after a
/// panic.
struct Finishing<'a, Id: EntityId, S: Stage<Id>> {
    caster: &'a mut Caster<Id, S>,
    source: Id,
    failure: Option<AbilityRefusal>,
}

impl<Id: EntityId, S: Stage<Id>> Drop for Finishing<'_, Id, S> {
    fn drop(&mut self) {
        if let Some(reason) = self.failure {
            self.caster.0.with_registry(|registry| registry.fail_cast(self.source, reason));
        }
    }
}

/// Gives the running request its result on being dropped, so that one that panics is not run again.
struct Running<'a, Id: EntityId, S: Stage<Id>> {
    caster: &'a mut Caster<Id, S>,
    outcome: Result<(), ActivationError<Id>>,
}

impl<Id: EntityId, S: Stage<Id>> Drop for Running<'_, Id, S> {
    fn drop(&mut self) {
        let outcome = core::mem::replace(&mut self.outcome, Ok(()));
        self.caster.0.with_queue(|queue| queue.finish(outcome));
    }
}

impl<Id: EntityId, S: Stage<Id>> AbilityService<Id> for Caster<Id, S> {
    fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>> {
        self.0.with_judge(|judge| judge.can_activate(activation))
    }

    fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>> {
        self.start(activation, Moment::Start)
    }

    fn activate_each(
        &mut self,
        activation: &Activation<Id>,
        targets: &[Id],
        payment: Payment,
    ) -> Vec<Result<(), ActivationError<Id>>> {
        let (mut activation, mut moment) = (activation.clone(), Moment::Start);
        let on_target = |&target: &Id| {
            activation.target = Some(Subject::Entity(target));
            self.start(&activation, moment)?;
            moment = Moment::FurtherTarget { paid: payment == Payment::Once };
            Ok(())
        };
        targets.iter().map(on_target).collect()
    }

    fn queue_activation(
        &mut self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>> {
        let resolved =
            self.0.with_judge(|judge| judge.registry()?.resolve(judge.view.world, activation))?;
        self.0.with_queue(|queue| queue.push(resolved))
    }

    fn poll_result(&mut self) -> Option<ActivationResult<Id>> {
        self.0.with_queue(ActivationQueue::poll)
    }
}

impl<Id, S> fmt::Debug for Caster<Id, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caster").finish_non_exhaustive()
    }
}
