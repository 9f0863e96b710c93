//! The life of a cast. Whatever removes a cast from `casts` emits its last event, so there is
//! exactly one.

use alloc::vec::Vec;
use core::{mem, time::Duration};

use targeting_support::time::{self, Time};

use super::{
    AbilityRegistry,
    running_casts::{RunningCast, Step},
};
use crate::{
    ability::{
        definition::{AbilityId, Affinity, PayAt},
        event::CastEvent,
        intent::Intent,
        judge::Moment,
        refusal::AbilityRefusal,
        seams::Cast,
        tuning::Numbers,
    },
    id::EntityId,
    world::World,
};

/// Reading.
impl<Id: EntityId> AbilityRegistry<Id> {
    /// What the source is casting or channelling, and how long that has left.
    pub fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)> {
        let running = self.state.casts.of(source)?;
        let cast = running.intent.to_cast(&self.catalogue, self.next_channel_tick(running));
        Some((cast, time::until(self.state.now, running.ends_at)))
    }

    /// Whether the source is in a cast or a channel that has `stops_weapons`.
    #[inline]
    pub fn stops_weapons(&self, source: Id) -> bool {
        self.catalogue.stops_weapons
            && self
                .state
                .casts
                .of(source)
                .is_some_and(|cast| self.entry(&cast.intent).ability.stops_weapons)
    }

    /// Whether the ability has `stops_weapons`.
    pub fn is_stopping_weapons(&self, ability: AbilityId) -> bool {
        self.catalogue.stops_weapons
            && self.catalogue.entry_of(ability).is_some_and(|entry| entry.ability.stops_weapons)
    }

    /// Lists the sources that are casting on the target with `judge_again`, in id order. The flag
    /// is true if the ability cannot target friends.
    pub fn casts_on(&self, target: Id) -> impl Iterator<Item = (Id, bool)> {
        let casts = self.state.casts.aimed_at(target).filter_map(|id| self.state.casts.of(id));
        casts.filter_map(|RunningCast { intent, .. }| {
            let policy = &self.entry(intent).policy;
            policy
                .judge_again
                .then(|| (intent.source, !policy.targets.contains(&Affinity::Friendly)))
        })
    }

    /// How many casts have no time left, or a channel's tick due.
    pub fn due_casts(&self) -> usize {
        self.state.casts.iter().take_while(|cast| cast.due_at() <= self.state.now).count()
    }

    pub(crate) fn due_cast(&self) -> Option<(Intent<Id>, Moment)> {
        let first =
            self.state.casts.iter().next().filter(|cast| cast.due_at() <= self.state.now)?;
        let moment = match first.step {
            Step::Casting { paid } => Moment::Finish { paid },
            Step::Channelling { .. } => Moment::ChannelTick,
        };
        Some((first.intent, moment))
    }

    /// The sources whose targets are in another zone, or hidden from a cast that needs to see them.
    pub(crate) fn parted_casts(&self, world: &dyn World<Id>) -> Vec<Id> {
        let is_parted = |intent: &Intent<Id>| {
            let zone = |id| world.entity(id).map(|state| state.zone);
            intent.target.is_some_and(|target| {
                zone(target).zip(zone(intent.source)).is_some_and(|(one, other)| one != other)
                    || (self.needs_sight(intent)
                        && target != intent.source
                        && world.is_hidden(target, intent.source))
            })
        };
        let intents = self.state.casts.iter().map(|cast| &cast.intent);
        intents.filter(|intent| is_parted(intent)).map(|intent| intent.source).collect()
    }

    fn needs_sight(&self, intent: &Intent<Id>) -> bool {
        let policy = &self.entry(intent).policy;
        policy.judge_again && !policy.allow_hidden
    }

    /// The number of a channel's next tick, from 1, or 0 during a cast time.
    fn next_channel_tick(&self, cast: &RunningCast<Id>) -> u32 {
        match cast.step {
            Step::Casting { .. } => 0,
            Step::Channelling { ticks_left, .. } => {
                self.entry(&cast.intent).ability.channel_ticks.saturating_sub(ticks_left) + 1
            }
        }
    }
}

/// Starting and going on.
impl<Id: EntityId> AbilityRegistry<Id> {
    /// Sets the time left on the source's cast or channel, and returns whether it has one. A
    /// channel keeps its ticks.
    pub fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool {
        let Some(mut cast) = self.state.casts.remove(source) else { return false };
        cast.move_end(self.state.now, time::after(self.state.now, left));
        self.state.casts.insert(cast);
        self.events.push(CastEvent::Moved {
            source,
            ability: self.entry(&cast.intent).id,
            duration: left,
        });
        true
    }

    pub(crate) fn start_cast(&mut self, intent: Intent<Id>, numbers: &Numbers) {
        let paid = self.entry(&intent).ability.pay_at == PayAt::Start;
        let ends_at = time::after(self.state.now, numbers.cast_time);
        self.state.casts.insert(RunningCast { intent, ends_at, step: Step::Casting { paid } });
        match numbers.channel_time.filter(|_| numbers.cast_time.is_zero()) {
            Some(channel_time) => {
                self.raise_start(intent, channel_time, false);
                self.start_channel(intent.source, channel_time);
            }
            None => self.raise_start(intent, numbers.cast_time, false),
        }
    }

    /// Turns a cast whose time is up into a channel. That runs from the cast's end, whatever the tick rate.
    pub(crate) fn start_channel(&mut self, source: Id, channel_time: Duration) {
        let Some(RunningCast { intent, ends_at, .. }) = self.state.casts.remove(source) else {
            return;
        };
        let ticks_left = self.entry(&intent).ability.channel_ticks;
        let step = Step::Channelling {
            ticks_left,
            interval: time::nanos(channel_time) / Time::from(ticks_left),
        };
        let cast = RunningCast { intent, ends_at: time::after(ends_at, channel_time), step };
        self.state.casts.insert(cast);
        self.raise_channel(&cast);
    }

    /// Counts a channel's tick, and returns its number. The last one finishes the channel.
    pub(crate) fn tick_channel(&mut self, source: Id) -> u32 {
        let Some(mut cast) = self.state.casts.remove(source) else { return 0 };
        let number = self.next_channel_tick(&cast);
        match &mut cast.step {
            Step::Channelling { ticks_left: ticks_left @ 2.., .. } => {
                *ticks_left -= 1;
                self.state.casts.insert(cast);
            }
            _ => self.raise_finish(cast.intent),
        }
        number
    }

    pub(crate) fn finish_cast(&mut self, source: Id) {
        if let Some(cast) = self.state.casts.remove(source) {
            self.raise_finish(cast.intent);
        }
    }

    pub(crate) fn report_instant(&mut self, intent: Intent<Id>) {
        if self.catalogue.instant_events {
            self.raise_start(intent, Duration::ZERO, false);
            self.raise_finish(intent);
        }
    }

    /// Reports a cast that has come in a hand-off.
    pub(super) fn raise_resumed(&mut self, cast: &RunningCast<Id>) {
        self.raise_start(cast.intent, time::until(self.state.now, cast.ends_at), true);
        if let Step::Channelling { .. } = cast.step {
            self.raise_channel(cast);
        }
    }

    fn raise_start(&mut self, intent: Intent<Id>, duration: Duration, resumed: bool) {
        let (Intent { source, target, point, payload, .. }, ability) =
            (intent, self.entry(&intent).id);
        self.events.push(CastEvent::Started {
            source,
            ability,
            target,
            payload,
            resumed,
            duration,
            point,
        });
    }

    fn raise_channel(&mut self, RunningCast { intent, ends_at, .. }: &RunningCast<Id>) {
        let (ability, duration) = (self.entry(intent).id, time::until(self.state.now, *ends_at));
        self.events.push(CastEvent::Channelling { source: intent.source, ability, duration });
    }

    fn raise_finish(&mut self, intent: Intent<Id>) {
        let (Intent { source, target, payload, .. }, ability) = (intent, self.entry(&intent).id);
        self.events.push(CastEvent::Finished { source, ability, target, payload });
    }
}

/// Failing.
impl<Id: EntityId> AbilityRegistry<Id> {
    /// Interrupts the source's cast, and returns whether it was casting.
    pub fn interrupt(&mut self, source: Id) -> bool {
        self.fail_cast(source, AbilityRefusal::Interrupted)
    }

    /// Ends the cast of a source that has been silenced, unless its ability ignores that.
    pub fn silence(&mut self, source: Id) {
        let cast = self.state.casts.of(source);
        if cast.is_some_and(|cast| !self.entry(&cast.intent).ability.ignores_silence) {
            self.fail_cast(source, AbilityRefusal::Silenced);
        }
    }

    /// Ends the observer's cast on an entity that is now hidden from it, unless the policy allows
    /// that.
    pub fn hide(&mut self, entity: Id, observer: Id) {
        let cast = self.state.casts.of(observer);
        if cast.is_some_and(|RunningCast { intent, .. }| {
            intent.target == Some(entity) && self.needs_sight(intent)
        }) {
            self.fail_cast(observer, AbilityRefusal::TargetNotFound);
        }
    }

    /// Records a change of zone. The other entity in a cast has until the next tick to follow.
    pub fn note_new_zone(&mut self, entity: Id) {
        let own = self.state.casts.of(entity).map(|cast| cast.intent);
        self.may_be_parted |= own.is_some() || self.state.casts.aimed_at(entity).next().is_some();
        // Its point has stayed behind, and no later check of the range would find that out.
        if own
            .is_some_and(|intent| intent.point.is_some() && !self.entry(&intent).policy.judge_again)
        {
            self.fail_cast(entity, AbilityRefusal::OutOfRange);
        }
    }

    /// Ends the casts whose source and target have been separated since the last call.
    pub fn fail_parted_casts(&mut self, world: &dyn World<Id>) {
        if mem::take(&mut self.may_be_parted) {
            for source in self.parted_casts(world) {
                self.fail_cast(source, AbilityRefusal::TargetNotFound);
            }
        }
    }

    /// Fails the source's cast with this reason, and returns whether it was casting.
    pub fn fail_cast(&mut self, source: Id, reason: AbilityRefusal) -> bool {
        let Some(RunningCast { intent, .. }) = self.state.casts.remove(source) else {
            return false;
        };
        let (Intent { target, payload, .. }, ability) = (intent, self.entry(&intent).id);
        self.events.push(CastEvent::Failed { source, ability, target, payload, reason });
        true
    }

    pub(super) fn fail_casts_of(
        &mut self,
        entity: Id,
        as_source: AbilityRefusal,
        as_target: AbilityRefusal,
    ) {
        self.fail_cast(entity, as_source);
        for source in self.state.casts.aimed_at(entity).collect::<Vec<_>>() {
            self.fail_cast(source, as_target);
        }
    }
}
