//! The model of one holder's table: who leads, who is the target, and who must make room.

use std::{collections::BTreeMap, time::Duration};

use targeting_hosting::{ThreatEffect, ThreatEffect::*, ThreatOptions, ThreatOutcome};

#[derive(Clone, Debug)]
pub struct Entry {
    pub source: u64,
    pub threat: f64,
    pub effects: BTreeMap<ThreatEffect, Running>,
    pub hidden: bool,
    /// As last checked.
    pub fogged: bool,
    /// By the source's status.
    pub restriction: Option<ThreatEffect>,
}

#[derive(Clone, Copy, Debug)]
pub struct Running {
    pub until: Duration,
    /// Higher for one that started later.
    pub serial: u64,
}

impl Entry {
    pub fn has(&self, effect: ThreatEffect) -> bool {
        self.effects.contains_key(&effect)
    }

    /// Whether it has the effect, or its status does the same.
    pub fn counts_as(&self, effect: ThreatEffect) -> bool {
        self.has(effect) || self.restriction == Some(effect)
    }

    pub fn is_ruled_out(&self) -> bool {
        self.counts_as(Unavailable) || self.hidden || self.fogged
    }

    fn is_forced(&self) -> bool {
        self.has(Taunt) || self.has(Fixate)
    }

    pub fn is_forgotten(&self, options: &ThreatOptions) -> bool {
        self.threat <= options.forget_below() && !self.is_forced() && !self.has(Engaged)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Oldest first.
    pub entries: Vec<Entry>,
    pub leader: Option<u64>,
    pub target: Option<u64>,
    /// The target as events have told it, which lags while an expiry waits for a sweep.
    pub announced: Option<u64>,
    /// Those that have been the target since then, each until it expired.
    pub interim_targets: Vec<u64>,
}

impl Table {
    pub fn entry(&self, source: u64) -> Option<&Entry> {
        self.entries.iter().find(|it| it.source == source)
    }

    pub fn entry_mut(&mut self, source: u64) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|it| it.source == source)
    }

    pub fn threat(&self, source: u64) -> Option<f64> {
        self.entry(source).map(|it| it.threat)
    }

    pub fn has(&self, source: u64, effect: ThreatEffect) -> bool {
        self.entry(source).is_some_and(|it| it.has(effect))
    }

    pub fn remove(&mut self, source: u64) -> bool {
        let present = self.entry(source).is_some();
        self.entries.retain(|it| it.source != source);
        present
    }

    /// Highest first. In a tie the leader comes first, and then the oldest.
    pub fn ranked(&self) -> Vec<&Entry> {
        let mut ranked: Vec<_> = self.entries.iter().collect();
        ranked.sort_by_key(|it| Some(it.source) != self.leader);
        ranked.sort_by(|a, b| b.threat.partial_cmp(&a.threat).unwrap());
        ranked
    }

    pub fn forced(&self) -> Option<u64> {
        [Fixate, Taunt].into_iter().find_map(|effect| {
            let forcing = self.entries.iter().filter(|it| it.has(effect) && !it.is_ruled_out());
            forcing.max_by_key(|it| it.effects[&effect].serial).map(|it| it.source)
        })
    }

    pub fn bonus(&self, options: &ThreatOptions) -> f64 {
        let too_late = options.bonus_for_opener_only() && !self.entries.is_empty();
        if too_late { 0.0 } else { options.first_seen_bonus() }
    }

    /// Lets a newcomer in if there is room, or if it outweighs the weakest or `forces` its way.
    pub fn enter(
        &mut self,
        source: u64,
        threat: f64,
        forces: bool,
        options: &ThreatOptions,
    ) -> ThreatOutcome<u64> {
        let mut outcome = ThreatOutcome::Entered;
        if self.entries.len() == options.max_entries_per_holder() as usize {
            // Of equals, the newest leaves first and the target last.
            let unforced = self.entries.iter().rev().filter(|it| !it.is_forced());
            let weight = |entry: &Entry| (entry.threat, Some(entry.source) == self.target);
            let weakest = unforced.min_by(|a, b| weight(a).partial_cmp(&weight(b)).unwrap());
            let Some(evicted) = weakest.filter(|it| forces || threat > it.threat) else {
                return ThreatOutcome::TableFull;
            };
            let evicted = evicted.source;
            self.remove(evicted);
            outcome = ThreatOutcome::Evicted(evicted);
        }
        self.entries.push(Entry {
            source,
            threat,
            effects: BTreeMap::new(),
            hidden: false,
            fogged: false,
            restriction: None,
        });
        outcome
    }

    /// Forgets what is too low, and works out the leader and the target again.
    pub fn settle(&mut self, options: &ThreatOptions, in_melee: impl Fn(u64) -> bool) {
        self.entries.retain(|it| !it.is_forgotten(options));
        self.leader = self.ranked().first().map(|it| it.source);
        self.target = self.forced().or_else(|| self.choose(options, in_melee));
    }

    /// Notes who becomes the target as the entries that are now too low expire, the lowest first.
    pub fn note_interim_targets(&mut self, options: &ThreatOptions) {
        let mut expired: Vec<_> = self.ranked();
        expired.retain(|entry| entry.is_forgotten(options));
        let expired: Vec<_> = expired.iter().rev().map(|entry| entry.source).collect();
        let mut then = self.clone();
        for source in expired {
            then.remove(source);
            if then.target == Some(source) {
                then.target = then.choose(options, |_| false);
                self.interim_targets.extend(then.target);
            }
        }
    }

    fn choose(&self, options: &ThreatOptions, in_melee: impl Fn(u64) -> bool) -> Option<u64> {
        let mut eligible = self.ranked();
        eligible.retain(|it| !it.is_ruled_out());
        if eligible.iter().any(|it| !it.counts_as(Suppressed)) {
            eligible.retain(|it| !it.counts_as(Suppressed));
        }
        let Some(current) = eligible.iter().find(|it| Some(it.source) == self.target) else {
            return eligible.first().map(|it| it.source);
        };
        let margin = |source| match in_melee(source) {
            _ if current.counts_as(Suppressed) => 1.0,
            true => options.melee_margin(),
            false => options.ranged_margin(),
        };
        let challenger = eligible.iter().find(|it| it.threat > margin(it.source) * current.threat);
        Some(challenger.unwrap_or(current).source)
    }
}
