//! The model of every table: time, effects and announcements. It decays eagerly and caches nothing.

use std::{collections::BTreeMap, time::Duration};

use targeting_hosting::{
    ThreatEffect, ThreatError, ThreatOptions, ThreatOutcome, ThreatReason as Reason,
};

use super::{
    operation::{ThreatAnswer as Answer, ThreatOperation, ThreatResult},
    table::{Running, Table},
};

/// What the model asks about the world.
pub trait Scene {
    fn is_alive(&self, entity: u64) -> bool;

    fn is_in_melee(&self, holder: u64, source: u64) -> bool;

    fn can_reach(&self, _holder: u64, _source: u64) -> bool {
        true
    }

    fn is_hidden(&self, _holder: u64, _source: u64) -> bool {
        false
    }

    fn are_friends(&self, _holder: u64, _source: u64) -> bool {
        false
    }

    /// What the source's status does to it in every table.
    fn restriction(&self, _source: u64) -> Option<ThreatEffect> {
        None
    }

    fn notices_healing(&self, _holder: u64, _healer: u64) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TargetChange {
    pub holder: u64,
    pub previous: Option<u64>,
    pub new: Option<u64>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug)]
pub struct Redirect {
    pub source: u64,
    pub to: u64,
    pub share: f64,
    pub until: Duration,
}

#[derive(Default)]
pub struct ThreatModel {
    pub options: ThreatOptions,
    pub tables: BTreeMap<u64, Table>,
    pub multipliers: BTreeMap<u64, f64>,
    /// Oldest first.
    pub redirects: Vec<Redirect>,
    pub events: Vec<TargetChange>,
    pub now: Duration,
    /// The holder after which the sweep over sight goes on.
    pub last_sighted: Option<u64>,
    last_sweep: Duration,
    effects_started: u64,
}

impl ThreatModel {
    pub fn new(options: ThreatOptions) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn table(&self, holder: u64) -> &Table {
        static EMPTY: Table = Table {
            entries: Vec::new(),
            leader: None,
            target: None,
            announced: None,
            interim_targets: Vec::new(),
        };
        self.tables.get(&holder).unwrap_or(&EMPTY)
    }

    pub fn holders(&self) -> Vec<u64> {
        self.tables
            .keys()
            .copied()
            .filter(|&holder| !self.table(holder).entries.is_empty())
            .collect()
    }

    pub fn holders_of(&self, source: u64) -> Vec<u64> {
        self.tables.keys().copied().filter(|&it| self.table(it).entry(source).is_some()).collect()
    }

    pub fn apply(&mut self, operation: ThreatOperation, scene: &dyn Scene) -> ThreatResult {
        use ThreatOperation::*;
        match operation {
            Add { holder, source, amount } => self.add(holder, source, amount, scene),
            Assist { helper, helped, amount } => self.assist(helper, helped, amount, scene, false),
            Set { holder, source, threat } => self.set(holder, source, threat, scene),
            Scale { holder, source, factor } => self.scale(holder, source, factor, scene),
            Transfer { holder, from, to, share } => self.transfer(holder, from, to, share, scene),
            MatchHighest { holder, source } => self.match_highest(holder, source, scene),
            SetMultiplier { source, multiplier } => self.set_multiplier(source, multiplier, scene),
            Redirect { source, to, share, time } => self.redirect(source, to, share, time, scene),
            ReleaseRedirect { source, to } => {
                let released =
                    self.redirects.extract_if(.., |it| (it.source, it.to) == (source, to));
                Ok(Answer::Changed(released.count() > 0))
            }
            Start { holder, source, effect, time } => {
                self.start(holder, source, effect, time, scene)
            }
            Release { holder, source, effect } => {
                let running = self.table(holder).has(source, effect);
                if running {
                    self.write(holder, Reason::EffectEnded, scene, |table, _| {
                        table.entry_mut(source).map(|it| it.effects.remove(&effect))
                    });
                }
                Ok(Answer::Changed(running))
            }
            Drop { holder, source } => {
                let present = self.write(holder, Reason::Dropped, scene, |it, _| it.remove(source));
                Ok(Answer::Changed(present))
            }
            Wipe { holder } => {
                let has_entries = !self.table(holder).entries.is_empty();
                if has_entries {
                    self.write(holder, Reason::Threat, scene, |table, _| {
                        for entry in &mut table.entries {
                            entry.threat = 0.0;
                            entry.effects.insert(
                                ThreatEffect::Engaged,
                                Running { until: Duration::MAX, serial: 0 },
                            );
                        }
                    });
                }
                Ok(Answer::Changed(has_entries))
            }
            Clear { holder } => Ok(Answer::Changed(self.clear(holder, Reason::Dropped, scene))),
            DropEverywhere { source } => {
                self.drop_everywhere(source, Reason::Dropped, scene);
                Ok(Answer::Done)
            }
        }
    }

    /// A death or a despawn.
    pub fn remove(&mut self, entity: u64, scene: &dyn Scene) {
        self.clear(entity, Reason::Removed, scene);
        self.drop_everywhere(entity, Reason::Removed, scene);
        self.multipliers.remove(&entity);
        self.redirects.retain(|it| it.source != entity && it.to != entity);
    }

    /// Stops at the end of each effect, so that a long step gives what many short ones would.
    pub fn advance(&mut self, dt: Duration, scene: &dyn Scene) {
        let end = self.now + dt;
        let holders: Vec<_> = self.tables.keys().copied().collect();
        while let Some(moment) = self.next_effect_end().filter(|&it| it <= end) {
            self.decay_until(moment);
            holders.iter().for_each(|&holder| self.end_effects(holder, scene));
        }
        self.decay_until(end);
        self.redirects.retain(|it| it.until > end);

        let sweeps = end - self.last_sweep >= self.options.decay_interval();
        if sweeps {
            self.last_sweep = end;
        }
        for holder in holders {
            let mut checked = self.table(holder).clone();
            checked.settle(&self.options, |source| scene.is_in_melee(holder, source));
            if checked.target != self.table(holder).target {
                self.write(holder, Reason::Melee, scene, |_, _| ());
            } else if sweeps {
                self.announce(holder, Reason::Expired);
            }
        }
    }

    /// Raises an event if the holder's target is not the one last announced.
    pub fn announce(&mut self, holder: u64, reason: Reason) {
        let table = self.tables.entry(holder).or_default();
        table.interim_targets.clear();
        if table.announced != table.target {
            let (previous, new) = (table.announced, table.target);
            self.events.push(TargetChange { holder, previous, new, reason });
            table.announced = new;
        }
    }

    /// Takes it that an expiry was announced before its sweep, if `new` has really been the target.
    pub fn announce_early(&mut self, holder: u64, new: Option<u64>) {
        let table = self.tables.entry(holder).or_default();
        if new == table.target {
            self.announce(holder, Reason::Expired);
        } else if new.is_some_and(|new| table.interim_targets.contains(&new)) {
            let previous = std::mem::replace(&mut table.announced, new);
            self.events.push(TargetChange { holder, previous, new, reason: Reason::Expired });
        }
    }

    pub fn write<R>(
        &mut self,
        holder: u64,
        reason: Reason,
        scene: &dyn Scene,
        change: impl FnOnce(&mut Table, &ThreatOptions) -> R,
    ) -> R {
        self.announce(holder, Reason::Expired);
        let table = self.tables.entry(holder).or_default();
        let result = change(table, &self.options);
        for entry in &mut table.entries {
            entry.hidden = scene.is_hidden(holder, entry.source);
            entry.restriction = scene.restriction(entry.source);
        }
        table.settle(&self.options, |source| scene.is_in_melee(holder, source));
        if table.entries.is_empty() && self.last_sighted == Some(holder) {
            self.last_sighted = self.holders().into_iter().rfind(|&other| other < holder);
        }
        self.announce(holder, reason);
        result
    }

    fn start(
        &mut self,
        holder: u64,
        source: u64,
        effect: ThreatEffect,
        time: Duration,
        scene: &dyn Scene,
    ) -> ThreatResult {
        admit_pair(holder, source, scene)?;
        if !scene.can_reach(holder, source) {
            match effect {
                ThreatEffect::Taunt | ThreatEffect::Fixate => return Ok(Answer::Done),
                ThreatEffect::Engaged => return Ok(Answer::Outcome(ThreatOutcome::Ignored)),
                _ => {}
            }
        }
        self.effects_started += 1;
        let running =
            Running { until: self.now.saturating_add(time), serial: self.effects_started };
        let begin = |table: &mut Table| {
            table.entry_mut(source).map(|it| it.effects.insert(effect, running));
        };
        let is_new = self.table(holder).entry(source).is_none();
        match effect {
            ThreatEffect::Taunt | ThreatEffect::Fixate => {
                let mut trial = self.table(holder).clone();
                if is_new
                    && trial.enter(source, 0.0, true, &self.options) == ThreatOutcome::TableFull
                {
                    return Err(ThreatError::AllForced(holder));
                }
                self.write(holder, Reason::Forced, scene, |table, options| {
                    if is_new {
                        table.enter(source, table.bonus(options), true, options);
                    }
                    begin(table);
                });
                Ok(Answer::Done)
            }
            ThreatEffect::Engaged => {
                Ok(self.write(holder, Reason::Threat, scene, |table, options| {
                    let outcome = is_new.then(|| table.enter(source, 0.0, false, options));
                    begin(table);
                    Answer::Outcome(outcome.unwrap_or(ThreatOutcome::Updated))
                }))
            }
            _ if is_new => Err(ThreatError::NotInTable(source)),
            _ => {
                self.write(holder, Reason::Restricted, scene, |table, _| begin(table));
                Ok(Answer::Done)
            }
        }
    }

    fn clear(&mut self, holder: u64, reason: Reason, scene: &dyn Scene) -> bool {
        self.write(holder, reason, scene, |table, _| table.entries.drain(..).len() > 0)
    }

    fn drop_everywhere(&mut self, source: u64, reason: Reason, scene: &dyn Scene) {
        for holder in self.holders_of(source) {
            self.write(holder, reason, scene, |table, _| table.remove(source));
        }
    }

    fn next_effect_end(&self) -> Option<Duration> {
        let entries = self.tables.values().flat_map(|table| &table.entries);
        entries.flat_map(|entry| entry.effects.values()).map(|it| it.until).min()
    }

    fn end_effects(&mut self, holder: u64, scene: &dyn Scene) {
        let now = self.now;
        let mut effects = self.table(holder).entries.iter().flat_map(|it| it.effects.values());
        if effects.any(|it| it.until <= now) {
            self.write(holder, Reason::EffectEnded, scene, |table, _| {
                for entry in &mut table.entries {
                    entry.effects.retain(|_, it| it.until > now);
                }
            });
        }
    }

    fn decay_until(&mut self, moment: Duration) {
        let kept = (1.0 - self.options.decay_per_second()).powf((moment - self.now).as_secs_f64());
        self.now = moment;
        for table in self.tables.values_mut() {
            table.entries.iter_mut().for_each(|it| it.threat *= kept);
            table.note_interim_targets(&self.options);
            table.entries.retain(|it| !it.is_forgotten(&self.options));
            table.leader = table.ranked().first().map(|it| it.source);
            if table.target.is_some_and(|target| table.entry(target).is_none()) {
                table.settle(&self.options, |_| false);
            }
        }
    }
}

pub fn admit(entity: u64, scene: &dyn Scene) -> Result<(), ThreatError<u64>> {
    if scene.is_alive(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
}

pub fn admit_pair(one: u64, other: u64, scene: &dyn Scene) -> Result<(), ThreatError<u64>> {
    admit(one, scene)?;
    admit(other, scene)?;
    if one == other { Err(ThreatError::SameEntity(one)) } else { Ok(()) }
}
