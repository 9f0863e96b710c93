//! The rules that an activation must pass. Judging changes nothing.
//!
//! This file has their order. The rules themselves are in `source` and `aim`, and `pick` finds a target that
//! passes them.

mod aim;
mod pick;
mod source;
mod standoff;

use alloc::{borrow::Cow, string::String, sync::Arc};
use core::time::Duration;

use targeting_support::time;

use super::{
    activation::Activation,
    definition::{AbilityEntry, Catalogue, Pick, PickBy},
    error::{ActivationError, Judgement},
    intent::{Attempt, Intent, find_entity, find_source},
    refusal::AbilityRefusal,
    registry::AbilityRegistry,
    seams::{AbilityCheck, AbilityStore, Lookup, PickSources, StatReader},
    tuning::{AbilityTuning, Numbers, Tuning},
};
use crate::{
    game::Game,
    id::EntityId,
    query::Providers,
    sides::{FightView, LineOfSight},
    world::EntityRef,
};

pub(crate) use self::aim::check_life;

/// When an activation is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Start,
    /// An earlier target of the same call has started the cooldowns, and may have paid for all.
    FurtherTarget {
        paid: bool,
    },
    /// Its cast time is up. It may have paid as it started.
    Finish {
        paid: bool,
    },
    ChannelTick,
}

impl Moment {
    /// Whether its costs have yet to be paid.
    pub(crate) fn owes(self) -> bool {
        matches!(
            self,
            Self::Start | Self::FurtherTarget { paid: false } | Self::Finish { paid: false }
        )
    }

    /// Whether it is a cast that has already started.
    pub(crate) fn is_running(self) -> bool {
        matches!(self, Self::Finish { .. } | Self::ChannelTick)
    }
}

/// All that it takes to carry out an activation that has passed. It borrows nothing, as the effect
/// may change whatever holds the registry.
pub(crate) struct Approval<Id> {
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) intent: Intent<Id>,
    /// `None` if they are the definition's own.
    pub(crate) numbers: Option<Numbers>,
    /// The ability's own cooldown, if it starts now.
    pub(crate) cooldown: Option<Duration>,
    /// Whether its target was picked at random.
    pub(crate) rolled: bool,
}

/// Everything that the rules read.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct Judge<'a, 'w, 's, Id: EntityId, G: Game> {
    /// `None` if the host has no abilities.
    pub registry: Option<&'a AbilityRegistry<Id>>,
    /// The world, with who sees whom and who is whose enemy.
    pub view: FightView<'a, 'w, 's, Id, G>,
    /// The line of sight hook.
    pub line_of_sight: &'a dyn LineOfSight<Id, G>,
    /// The game's own named checks.
    pub check: &'a dyn AbilityCheck<Id, G>,
    /// Where tags and attributes are read.
    pub store: &'a dyn AbilityStore<Id, G>,
    /// Where `cooldown_stat_id` is read.
    pub stats: Option<&'a StatReader<'a, Id, G>>,
    /// The hook that adjusts an ability's numbers.
    pub tuning: Option<&'a dyn AbilityTuning<Id, G>>,
    /// Each source's target and threat table.
    pub pick_sources: &'a dyn PickSources<Id, G>,
    /// The providers that a pick can name.
    pub providers: Option<&'a Providers<Id, G>>,
}

/// One source's use of one ability at one moment, whatever it is aimed at.
struct Case<'a, 'w, 's, Id: EntityId, G: Game> {
    judge: &'a Judge<'a, 'w, 's, Id, G>,
    registry: &'a AbilityRegistry<Id>,
    entry: &'a AbilityEntry,
    numbers: Cow<'a, Numbers>,
    intent: Intent<Id>,
    source: &'a EntityRef<Id>,
    moment: Moment,
    /// False while nobody will read an error, so that it allocates nothing for its names.
    names_faults: bool,
}

impl<'a, 'w, 's, Id: EntityId, G: Game> Judge<'a, 'w, 's, Id, G> {
    /// Returns the first rule that the activation would fail.
    pub fn can_activate(&self, activation: &Activation<Id>) -> Judgement<Id> {
        let attempt = self.attempt(activation)?;
        let case = self.open(&attempt, Moment::Start)?;
        case.judge(attempt.target.as_ref(), case.own_pick()).map(drop)
    }

    /// Converts the error into a form that is safe to send to the source's client.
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

    /// Judges a new activation.
    pub(crate) fn approve(
        &self,
        activation: &Activation<Id>,
        moment: Moment,
    ) -> Judgement<Id, Approval<Id>> {
        let attempt = self.attempt(activation)?;
        let case = self.open(&attempt, moment)?;
        let pick = case.own_pick();
        case.approve(attempt.target.as_ref(), pick)
    }

    /// Judges a running cast whose time is up, or whose channel has a tick due.
    pub(crate) fn approve_running(
        &self,
        intent: Intent<Id>,
        moment: Moment,
    ) -> Judgement<Id, Approval<Id>> {
        let attempt = Attempt::of(self.view.world, intent)?;
        self.open(&attempt, moment)?.approve(attempt.target.as_ref(), None)
    }

    /// Judges an ability in a mob's list, which aims at the mob's target unless it has a pick.
    pub(crate) fn approve_listed(&self, source: Id, ability: &str) -> Option<Approval<Id>> {
        let attempt = self.listed_attempt(source, ability)?;
        let case = Case { names_faults: false, ..self.open(&attempt, Moment::Start).ok()? };
        let pick = case.entry.listed_pick.as_ref();
        case.approve(None, pick).ok()
    }

    fn attempt(&self, activation: &Activation<Id>) -> Judgement<Id, Attempt<Id>> {
        Attempt::new(self.registry()?.catalogue(), self.view.world, activation)
    }

    fn listed_attempt(&self, source: Id, ability: &str) -> Option<Attempt<Id>> {
        let ability = self.registry?.catalogue().find(ability)?;
        Attempt::of(
            self.view.world,
            Intent { ability, source, target: None, point: None, payload: 0 },
        )
        .ok()
    }

    #[inline]
    fn open<'c>(
        &'c self,
        attempt: &'c Attempt<Id>,
        moment: Moment,
    ) -> Judgement<Id, Case<'c, 'w, 's, Id, G>> {
        let (registry, Attempt { intent, source, .. }) = (self.registry()?, attempt);
        let entry = registry.entry(intent);
        let numbers = match self.tuning {
            Some(seam) => Cow::Owned(self.tune(seam, entry, intent)),
            None => Cow::Borrowed(&entry.numbers),
        };
        Ok(Case {
            judge: self,
            registry,
            entry,
            numbers,
            intent: *intent,
            source,
            moment,
            names_faults: true,
        })
    }

    fn tune(
        &self,
        seam: &dyn AbilityTuning<Id, G>,
        entry: &AbilityEntry,
        intent: &Intent<Id>,
    ) -> Numbers {
        let mut tuning =
            Tuning::of(&entry.name, &entry.ability, intent.source, entry.numbers.clone());
        (tuning.payload, tuning.cooldown) =
            (intent.payload, self.own_cooldown(intent.source, entry));
        seam.adjust(self.view.game, &mut tuning);
        tuning.into_numbers()
    }

    fn own_cooldown(&self, source: Id, AbilityEntry { ability, .. }: &AbilityEntry) -> Duration {
        let stat = self.stats.zip(ability.cooldown_stat_id);
        let seconds = stat.and_then(|(read, stat)| read(self.view.game, source, stat));
        seconds.and_then(time::cooldown_from_stat).unwrap_or(ability.cooldown)
    }

    fn attribute(&self, entity: Id, name: &str) -> Option<f64> {
        self.store.attribute(self.view.game, &Lookup { entity, name })
    }
}

impl<'a, Id: EntityId, G: Game> Case<'a, '_, '_, Id, G> {
    /// Judges, and reads the cooldown too, so that a panic in the stats comes before any payment.
    #[inline]
    fn approve(
        mut self,
        target: Option<&EntityRef<Id>>,
        pick: Option<&Pick>,
    ) -> Judgement<Id, Approval<Id>> {
        let intent = self.judge(target, pick)?;
        if self.is_committed() {
            self.cut_costs_to_what_is_held();
        }
        let starts_cooldown = matches!(self.moment, Moment::Finish { .. })
            || (self.moment == Moment::Start && self.numbers.cast_time.is_zero());
        let cooldown = starts_cooldown.then(|| match self.judge.tuning {
            Some(_) => self.numbers.cooldown,
            None => self.judge.own_cooldown(intent.source, self.entry),
        });
        let numbers = match self.numbers {
            Cow::Owned(numbers) => Some(numbers),
            Cow::Borrowed(_) => None,
        };
        let rolled = pick.is_some_and(|pick| pick.by == PickBy::Random);
        Ok(Approval {
            catalogue: Arc::clone(self.registry.catalogue()),
            intent,
            numbers,
            cooldown,
            rolled,
        })
    }

    /// Checks the cheap rules first, and the line of sight last. Returns the intent with its final
    /// aim.
    fn judge(
        &self,
        target: Option<&EntityRef<Id>>,
        pick: Option<&Pick>,
    ) -> Judgement<Id, Intent<Id>> {
        self.check_silence()?;
        if self.is_committed() {
            return self.check_still_there(target).map(|()| self.intent);
        }
        self.check_other_casts()?;
        self.check_cooldown()?;
        self.check_shared_cooldowns()?;
        self.check_source_requirement()?;
        if let Some(pick) = pick {
            self.check_costs()?;
            return self.pick(pick).map(|picked| self.aimed_at(&picked));
        }
        let mut intent = self.intent;
        let point = self.check_kind_of_aim(target)?;
        if let Some(target) = target {
            self.check_target(target)?;
            self.check_reach(target)?;
            self.check_target_requirement(target.id)?;
        }
        let stand_in = point.map(|point| self.reach_point(point, &mut intent)).transpose()?;
        self.check_costs()?;
        self.ask_game(&intent, stand_in.as_ref().or(target))?;
        Ok(intent)
    }

    /// The ability's pick, if the activation has left the aim to it.
    fn own_pick(&self) -> Option<&'a Pick> {
        self.entry
            .ability
            .pick
            .as_ref()
            .filter(|_| self.intent.target.is_none() && self.intent.point.is_none())
    }

    /// Whether it has started, and its policy does not judge it again.
    fn is_committed(&self) -> bool {
        self.moment.is_running() && !self.entry.policy.judge_again
    }

    /// A name for an error.
    fn name(&self, name: &str) -> String {
        if self.names_faults { name.into() } else { String::new() }
    }
}
