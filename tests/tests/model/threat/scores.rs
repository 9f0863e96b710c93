//! The model of every change to a score, and of multipliers and redirects.

use std::time::Duration;

use targeting_hosting::{ThreatError, ThreatOptions, ThreatOutcome, ThreatReason as Reason};

use super::{
    model::{Redirect, Scene, ThreatModel, admit, admit_pair},
    operation::{ThreatAnswer as Answer, ThreatResult},
    table::Table,
};

impl ThreatModel {
    pub fn add(
        &mut self,
        holder: u64,
        source: u64,
        amount: f64,
        scene: &dyn Scene,
    ) -> ThreatResult {
        finite(amount)?;
        admit_pair(holder, source, scene)?;
        if !scene.can_reach(holder, source) {
            return Ok(Answer::Outcome(ThreatOutcome::Ignored));
        }
        let (mut kept, mut sent) = (amount, Vec::new());
        if amount > 0.0 {
            let gain = (amount * self.multiplier(source)).min(f64::MAX);
            let redirects = self.redirects.iter().filter(|it| {
                it.source == source
                    && it.to != holder
                    && scene.can_reach(holder, it.to)
                    && !self.turns_away(holder, it.to, scene)
            });
            kept = gain * (1.0 - redirects.clone().map(|it| it.share).sum::<f64>());
            sent.extend(redirects.map(|it| (it.to, gain * it.share)).filter(|it| it.1 > 0.0));
        }
        self.score(holder, scene, |table, options| {
            let outcome = add(table, source, kept, options);
            for (to, amount) in sent {
                add(table, to, amount, options);
            }
            outcome
        })
    }

    /// `add`, for a reported hit.
    pub fn hit(
        &mut self,
        holder: u64,
        source: u64,
        amount: f64,
        scene: &dyn Scene,
    ) -> ThreatResult {
        admit_pair(holder, source, scene)?;
        if scene.can_reach(holder, source) && self.turns_away(holder, source, scene) {
            return self.score(holder, scene, |_, _| ThreatOutcome::Ignored);
        }
        self.add(holder, source, amount, scene)
    }

    fn turns_away(&self, holder: u64, source: u64, scene: &dyn Scene) -> bool {
        scene.are_friends(holder, source) && self.table(holder).entry(source).is_none()
    }

    pub fn assist(
        &mut self,
        helper: u64,
        helped: u64,
        amount: f64,
        scene: &dyn Scene,
        is_report: bool,
    ) -> ThreatResult {
        not_negative(amount)?;
        admit(helper, scene)?;
        admit(helped, scene)?;
        let mut holders = self.holders_of(helped);
        holders.retain(|&holder| {
            holder != helper
                && scene.can_reach(holder, helper)
                && scene.notices_healing(holder, helper)
                && !(is_report && self.turns_away(holder, helper, scene))
        });
        for &holder in &holders {
            self.add(holder, helper, amount / holders.len() as f64, scene)?;
        }
        Ok(Answer::Holders(holders.len()))
    }

    pub fn set(
        &mut self,
        holder: u64,
        source: u64,
        threat: f64,
        scene: &dyn Scene,
    ) -> ThreatResult {
        not_negative(threat)?;
        admit_pair(holder, source, scene)?;
        if !scene.can_reach(holder, source) {
            return Ok(Answer::Outcome(ThreatOutcome::Ignored));
        }
        self.score(holder, scene, |table, options| put(table, source, threat, options))
    }

    pub fn scale(
        &mut self,
        holder: u64,
        source: u64,
        factor: f64,
        scene: &dyn Scene,
    ) -> ThreatResult {
        not_negative(factor)?;
        admit_pair(holder, source, scene)?;
        let threat = self.table(holder).threat(source).ok_or(ThreatError::NotInTable(source))?;
        if !scene.can_reach(holder, source) {
            return Ok(Answer::Outcome(ThreatOutcome::Ignored));
        }
        self.score(holder, scene, |table, options| put(table, source, threat * factor, options))
    }

    pub fn transfer(
        &mut self,
        holder: u64,
        from: u64,
        to: u64,
        share: f64,
        scene: &dyn Scene,
    ) -> ThreatResult {
        fraction(share)?;
        admit_pair(from, to, scene)?;
        admit_pair(holder, to, scene)?;
        admit_pair(holder, from, scene)?;
        let threat = self.table(holder).threat(from).ok_or(ThreatError::NotInTable(from))?;
        let amount = threat * share;
        if !scene.can_reach(holder, to)
            || self.table(holder).entry(to).is_none() && amount <= self.options.forget_below()
        {
            return Ok(Answer::Outcome(ThreatOutcome::Ignored));
        }
        self.score(holder, scene, |table, options| {
            let mut moved = table.clone();
            put(&mut moved, from, threat - amount, options);
            let outcome = put(&mut moved, to, table.threat(to).unwrap_or(0.0) + amount, options);
            if outcome != ThreatOutcome::TableFull {
                *table = moved;
            }
            outcome
        })
    }

    pub fn match_highest(&mut self, holder: u64, source: u64, scene: &dyn Scene) -> ThreatResult {
        let highest = self.table(holder).ranked().first().map_or(0.0, |it| it.threat);
        self.set(holder, source, highest, scene)
    }

    pub fn multiplier(&self, source: u64) -> f64 {
        self.multipliers.get(&source).copied().unwrap_or(1.0)
    }

    pub fn set_multiplier(
        &mut self,
        source: u64,
        multiplier: f64,
        scene: &dyn Scene,
    ) -> ThreatResult {
        not_negative(multiplier)?;
        admit(source, scene)?;
        self.multipliers.insert(source, multiplier);
        Ok(Answer::Done)
    }

    pub fn redirect(
        &mut self,
        source: u64,
        to: u64,
        share: f64,
        time: Duration,
        scene: &dyn Scene,
    ) -> ThreatResult {
        fraction(share)?;
        admit_pair(source, to, scene)?;
        let others = self.redirects.iter().filter(|it| it.source == source && it.to != to);
        let total = others.map(|it| it.share).sum::<f64>() + share;
        if total > 1.0 {
            return Err(ThreatError::OverRedirected(total));
        }
        self.redirects.retain(|it| (it.source, it.to) != (source, to));
        self.redirects.push(Redirect { source, to, share, until: self.now.saturating_add(time) });
        Ok(Answer::Done)
    }

    fn score(
        &mut self,
        holder: u64,
        scene: &dyn Scene,
        change: impl FnOnce(&mut Table, &ThreatOptions) -> ThreatOutcome<u64>,
    ) -> ThreatResult {
        Ok(Answer::Outcome(self.write(holder, Reason::Threat, scene, change)))
    }
}

fn add(table: &mut Table, source: u64, amount: f64, options: &ThreatOptions) -> ThreatOutcome<u64> {
    match table.threat(source) {
        Some(threat) => put(table, source, threat + amount, options),
        None if amount < 0.0 => ThreatOutcome::Ignored,
        None => put(table, source, amount + table.bonus(options), options),
    }
}

fn put(table: &mut Table, source: u64, threat: f64, options: &ThreatOptions) -> ThreatOutcome<u64> {
    let threat = threat.clamp(0.0, f64::MAX);
    match table.entry_mut(source) {
        Some(entry) => {
            entry.threat = threat;
            if !entry.is_forgotten(options) {
                return ThreatOutcome::Updated;
            }
            table.remove(source);
            ThreatOutcome::Dropped
        }
        None if threat <= options.forget_below() => ThreatOutcome::Ignored,
        None => table.enter(source, threat, false, options),
    }
}

fn finite(amount: f64) -> Result<(), ThreatError<u64>> {
    if amount.is_finite() { Ok(()) } else { Err(ThreatError::NotFinite(amount)) }
}

pub fn not_negative(amount: f64) -> Result<(), ThreatError<u64>> {
    finite(amount)?;
    if amount >= 0.0 { Ok(()) } else { Err(ThreatError::Negative(amount)) }
}

fn fraction(share: f64) -> Result<(), ThreatError<u64>> {
    if (0.0..=1.0).contains(&share) { Ok(()) } else { Err(ThreatError::InvalidShare(share)) }
}
