//! Cooldowns and casts in snapshots, hand-offs, checkpoints and checksums.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use core::hash::{Hash, Hasher};

use targeting_support::{
    Checksum,
    storage::ensure,
    time::{self, Time},
};

use super::{
    AbilityRegistry, State,
    cooldowns::{Cooldown, Timer},
    running_casts::{RunningCast, Step},
};
use crate::{
    ability::{
        definition::MAX_CHANNEL_TICKS,
        exact_point::ExactPoint,
        format::{
            AbilitySnapshot, Saved, SavedCast, SavedCooldown, SavedRecharge, SavedSharedCooldown,
            SavedStep,
        },
        intent::Intent,
        queue::ActivationQueue,
    },
    error::SnapshotError,
    id::EntityId,
    space::is_in_bounds,
};

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Saves this registry and its queue.
    pub fn snapshot(&self, queue: &ActivationQueue<Id>) -> AbilitySnapshot<Id> {
        let (clock, rolls) = (self.state.now as u64, self.state.rolls);
        let mut saved = Saved { clock, rolls, ..self.save_group(&self.entities()) };
        queue.save_into(&mut saved);
        AbilitySnapshot(saved)
    }

    /// A registry and a queue like these, with the snapshot's state.
    pub fn restored(
        &self,
        queue: &ActivationQueue<Id>,
        snapshot: &AbilitySnapshot<Id>,
    ) -> Result<(Self, ActivationQueue<Id>), SnapshotError> {
        let saved = &snapshot.0;
        let mut registry = Self::empty(Arc::clone(&self.catalogue), time::load_clock(saved.clock)?);
        registry.load_group(saved)?;
        registry.state.rolls = saved.rolls;

        Ok((registry, queue.restored(saved)?))
    }

    /// Takes the definitions and the state of another registry, and discards unread events.
    pub fn copy_state_from(&mut self, source: &Self) {
        self.catalogue = Arc::clone(&source.catalogue);
        self.state.clone_from(&source.state);
        self.may_be_parted = source.may_be_parted;
        self.events.clear();
    }

    /// Feeds the clock, the running cooldowns and the running casts to the hasher.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        let State { now, cooldowns, casts, rolls } = &self.state;
        let running = cooldowns.holders().flat_map(|entity| {
            cooldowns.running(entity, *now).map(move |cooldown| (entity, cooldown))
        });
        (now, rolls, Checksum::of_any_order(running, |cooldown, sum| cooldown.hash(sum)))
            .hash(hasher);
        casts.iter().for_each(|cast| cast.hash(hasher));
    }

    /// Frees unused memory.
    pub fn shrink_to_fit(&mut self) {
        let State { now, cooldowns, casts, rolls: _ } = &mut self.state;
        cooldowns.shrink_to_fit(*now);
        casts.shrink_to_fit();
        self.events.shrink_to_fit();
    }

    /// Everyone who has a cooldown, running or not, and both sides of every cast.
    pub fn entities(&self) -> BTreeSet<Id> {
        let targets = self.state.casts.iter().filter_map(|cast| cast.intent.target);
        self.state.cooldowns.holders().chain(self.casters()).chain(targets).collect()
    }

    /// Everyone who is casting.
    pub fn casters(&self) -> impl Iterator<Item = Id> + '_ {
        self.state.casts.iter().map(|cast| cast.intent.source)
    }

    /// The group's cooldowns and casts, if it has any. A cast whose source or target is outside the
    /// group is left out. `reference` is called with the source and the target of each cast that
    /// involves a member.
    pub fn export(
        &self,
        group: &BTreeSet<Id>,
        mut reference: impl FnMut(Id, Id),
    ) -> Option<AbilitySnapshot<Id>> {
        for &member in group {
            if let Some(target) = self.state.casts.of(member).and_then(|cast| cast.intent.target) {
                reference(member, target);
            }
            self.state.casts.aimed_at(member).for_each(|source| reference(source, member));
        }
        self.save_group(group).unless_empty()
    }

    /// Adds an exported group, whose timers keep the time that they had left. An error changes nothing.
    pub fn import(&mut self, exported: &AbilitySnapshot<Id>) -> Result<(), SnapshotError> {
        ensure(exported.0.queue.is_empty(), "a hand-off cannot hold queued activations")?;
        // The old host ends its copy when the source despawns, so this one has a start of its own.
        for cast in self.load_group(&exported.0)? {
            self.raise_resumed(&cast);
        }
        Ok(())
    }

    fn save_group(&self, group: &BTreeSet<Id>) -> Saved<Id> {
        let (State { now, cooldowns, casts, rolls: _ }, mut saved) = (&self.state, Saved::EMPTY);
        for &entity in group {
            for Cooldown { timer, ready_at, further, period } in cooldowns.running(entity, *now) {
                let remaining = time::left(*now, ready_at);
                match timer {
                    Timer::Ability(number) => {
                        let ability = self.catalogue.abilities[number].name.clone();
                        if further > 0 {
                            let (cooldown, period) = (saved.cooldowns.len() as u64, period as u64);
                            saved.recharges.push(SavedRecharge { cooldown, further, period });
                        }
                        saved.cooldowns.push(SavedCooldown { entity, ability, remaining });
                    }
                    Timer::Shared(number) => {
                        let name = self.catalogue.shared_names[number].clone();
                        let cooldown = SavedSharedCooldown { entity, name, remaining };
                        saved.shared_cooldowns.push(cooldown);
                    }
                }
            }
            if let Some(&RunningCast { intent, ends_at, step }) = casts.of(entity)
                && intent.target.is_none_or(|target| group.contains(&target))
            {
                let Intent { ability, source, target, point, payload } = intent;
                saved.casts.push(SavedCast {
                    source,
                    ability: self.catalogue.abilities[ability].name.clone(),
                    target,
                    point: point.map(|point| point.bits),
                    payload,
                    remaining: time::left(*now, ends_at),
                    step: match step {
                        Step::Casting { paid } => SavedStep::Casting { paid },
                        Step::Channelling { ticks_left, interval } => {
                            SavedStep::Channelling { ticks_left, interval: interval as u64 }
                        }
                    },
                });
            }
        }
        saved
    }

    /// Checks everything before it adds anything. Returns the casts that it added.
    fn load_group(&mut self, saved: &Saved<Id>) -> Result<Vec<RunningCast<Id>>, SnapshotError> {
        let (cooldowns, casts) = (self.read_cooldowns(saved)?, self.read_casts(&saved.casts)?);
        for (entity, cooldown) in cooldowns {
            self.state.cooldowns.set(entity, cooldown, self.state.now);
        }
        casts.iter().for_each(|&cast| self.state.casts.insert(cast));
        self.may_be_parted |= !casts.is_empty();
        Ok(casts)
    }

    fn read_cooldowns(&self, saved: &Saved<Id>) -> Result<Vec<(Id, Cooldown)>, SnapshotError> {
        let cooldown = |timer, remaining| {
            Cooldown::once(timer, self.state.now.saturating_add_unsigned(remaining))
        };
        let own = saved.cooldowns.iter().map(|saved| {
            let fault = "a cooldown is for an ability that is not defined";
            let number = self.catalogue.find(&saved.ability).ok_or(SnapshotError { fault })?;
            Ok((saved.entity, cooldown(Timer::Ability(number), saved.remaining)))
        });
        let shared = saved.shared_cooldowns.iter().map(|saved| {
            let fault = "a shared cooldown is not defined";
            let number = self.catalogue.find_shared(&saved.name).ok_or(SnapshotError { fault })?;
            Ok((saved.entity, cooldown(Timer::Shared(number), saved.remaining)))
        });
        let mut own: Vec<(Id, Cooldown)> = own.collect::<Result<_, SnapshotError>>()?;
        for &SavedRecharge { cooldown, further, period } in &saved.recharges {
            let listed = usize::try_from(cooldown).ok().and_then(|at| own.get_mut(at));
            let (_, cooldown) =
                listed.ok_or(SnapshotError { fault: "charges belong to no cooldown" })?;
            *cooldown = cooldown.with_further(further, period.try_into().unwrap_or(Time::MAX));
        }
        own.into_iter().map(Ok).chain(shared).collect()
    }

    fn read_casts(&self, saved: &[SavedCast<Id>]) -> Result<Vec<RunningCast<Id>>, SnapshotError> {
        let mut sources = BTreeSet::new();
        let read = |saved: &SavedCast<Id>| {
            let SavedCast { source, target, payload, remaining, .. } = *saved;
            let fault = "a cast is of an ability that is not defined";
            let ability = self.catalogue.find(&saved.ability).ok_or(SnapshotError { fault })?;
            let is_first = sources.insert(source) && self.state.casts.of(source).is_none();
            ensure(is_first, "an entity has two casts")?;
            let point = saved.point.map(|bits| ExactPoint { bits });
            let is_valid = point.is_none_or(|point| is_in_bounds(point.get()));
            ensure(is_valid, "a cast's point is out of range")?;
            let intent = Intent { ability, source, target, point, payload };
            let step = match saved.step {
                SavedStep::Casting { paid } => Step::Casting { paid },
                SavedStep::Channelling { ticks_left, interval } => {
                    ensure(
                        (1..=MAX_CHANNEL_TICKS).contains(&ticks_left),
                        "a channel's ticks are out of range",
                    )?;
                    Step::Channelling {
                        ticks_left,
                        interval: interval.try_into().unwrap_or(Time::MAX),
                    }
                }
            };
            Ok(RunningCast {
                intent,
                ends_at: self.state.now.saturating_add_unsigned(remaining),
                step,
            })
        };
        saved.iter().map(read).collect()
    }
}
