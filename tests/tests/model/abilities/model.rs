//! The rules of abilities, with every time counted down and every cast scanned.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::Duration,
};

use targeting_hosting::{AbilityId, AbilityRefusal as Reason, ActivationError as Error, Affinity};

use super::operation::{Aim, NAMES, Request, SHARED, SLAY, Setup, Spell};

pub type Outcome = Result<(), Error<u64>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Started,
    Resumed,
    Finished,
    Failed(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Cast { step: Step, source: u64, ability: AbilityId, target: Option<u64>, payload: u64 },
    Channelling(u64),
    Died(u64),
    Despawned(u64),
}

/// Its team is whether its id is odd.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub x: u64,
    pub alive: bool,
    pub mana: u64,
    pub hidden_from: BTreeSet<u64>,
    /// By spell: how long until each missing charge is back.
    recharges: [Vec<u64>; 4],
    /// The shared ones.
    pub cooldowns: BTreeMap<&'static str, u64>,
    pub cast: Option<Casting>,
}

#[derive(Clone, Copy, Debug)]
pub struct Casting {
    pub request: Request,
    /// Below 0 in the tick that passes its end.
    pub left: i64,
    /// 0 during the cast time.
    ticks_left: u64,
}

pub struct AbilityModel {
    pub setup: Setup,
    pub units: BTreeMap<u64, Unit>,
    queue: Vec<(Request, Outcome)>,
    pub events: Vec<Event>,
    pub effects: Vec<Request>,
}

impl Unit {
    pub fn cooldown(&self, name: &str) -> Duration {
        Duration::from_millis(self.cooldowns.get(name).copied().unwrap_or(0))
    }
}

impl AbilityModel {
    pub fn new(setup: Setup) -> Self {
        Self { setup, units: BTreeMap::new(), queue: vec![], events: vec![], effects: vec![] }
    }

    pub fn activate(&mut self, request: Request) -> Outcome {
        self.judge(request, None)?;
        let spell = self.setup.spells[request.spell];
        self.unit(request.source).cooldowns.extend(spell.shared_cooldowns());
        if spell.pays_at_start || spell.cast_time == 0 {
            self.unit(request.source).mana -= spell.cost;
        }
        if spell.cast_time + spell.channel_time == 0 {
            if self.setup.instant_events {
                self.raise(Step::Started, request);
                self.raise(Step::Finished, request);
            }
            self.spend_charge(request);
            self.take_effect(request);
            return Ok(());
        }
        let cast = Casting { request, left: spell.cast_time as i64, ticks_left: 0 };
        self.unit(request.source).cast = Some(cast);
        self.raise(Step::Started, request);
        if spell.cast_time == 0 {
            self.go_on(cast);
        }
        Ok(())
    }

    pub fn hide(&mut self, entity: u64, observer: u64) {
        self.unit(entity).hidden_from.insert(observer);
        let request = self.unit(observer).cast.map(|cast| cast.request);
        if request
            .is_some_and(|it| it.target == Some(entity) && self.setup.spells[it.spell].judge_again)
        {
            self.fail(observer, Reason::TargetNotFound);
        }
    }

    pub fn time_until_ready(&self, unit: &Unit, spell: usize) -> Duration {
        let missing = &unit.recharges[spell];
        let needed = missing.len().checked_sub(self.setup.spells[spell].charges);
        Duration::from_millis(needed.map_or(0, |nth| missing[nth]))
    }

    pub fn enqueue(&mut self, request: Request) -> Outcome {
        self.find(request)?;
        self.queue.push((request, Ok(())));
        Ok(())
    }

    /// Gives the results of the queued requests.
    pub fn tick(&mut self, dt: u64) -> Vec<Outcome> {
        for unit in self.units.values_mut() {
            unit.cooldowns.values_mut().for_each(|left| *left = left.saturating_sub(dt));
            for missing in &mut unit.recharges {
                *missing =
                    missing.iter().filter(|&&left| left > dt).map(|left| left - dt).collect();
            }
            unit.cast.iter_mut().for_each(|cast| cast.left -= dt as i64);
        }
        let spells = self.setup.spells;
        let due_in = |cast: &Casting| {
            let spell = spells[cast.request.spell];
            cast.left
                - (cast.ticks_left.saturating_sub(1) * spell.channel_time / spell.channel_ticks)
                    as i64
        };
        while let Some(cast) =
            self.casts().into_iter().filter(|cast| due_in(cast) <= 0).min_by_key(due_in)
        {
            let (request, spell) = (cast.request, spells[cast.request.spell]);
            if spell.judge_again
                && let Err(error) = self.judge(request, Some(cast))
            {
                self.fail(request.source, reason_at_finish(&error));
                continue;
            }
            if cast.ticks_left == 0 && !spell.pays_at_start {
                let source = self.unit(request.source);
                source.mana = source.mana.saturating_sub(spell.cost);
            }
            self.go_on(cast);
        }
        let waiting = mem::take(&mut self.queue).into_iter();
        waiting.map(|(request, doom)| doom.and_then(|()| self.activate(request))).collect()
    }

    pub fn fail(&mut self, source: u64, reason: Reason) -> bool {
        let cast = self.units.get_mut(&source).and_then(|unit| unit.cast.take());
        cast.map(|cast| self.raise(Step::Failed(reason), cast.request)).is_some()
    }

    pub fn kill(&mut self, id: u64) {
        if self.units.get_mut(&id).is_some_and(|unit| mem::take(&mut unit.alive)) {
            self.events.push(Event::Died(id));
            self.fail_both_ways(id, Reason::SourceDead, Reason::TargetDead);
        }
    }

    pub fn despawn(&mut self, id: u64) {
        if !self.units.contains_key(&id) {
            return;
        }
        self.events.push(Event::Despawned(id));
        self.fail_both_ways(id, Reason::SourceNotFound, Reason::TargetNotFound);
        self.units.remove(&id);
        self.units.values_mut().for_each(|unit| _ = unit.hidden_from.remove(&id));
        for (request, doom) in &mut self.queue {
            if request.source == id {
                *doom = Err(Error::UnknownSource(id));
            } else if request.target == Some(id) && doom.is_ok() {
                *doom = Err(Error::UnknownTarget(id));
            }
        }
    }

    /// Gives the source and target of each cast that crosses the group's edge.
    pub fn hand_off(&mut self, group: &[u64]) -> Vec<(u64, u64)> {
        let crossing: Vec<_> = (self.casts().into_iter())
            .filter_map(|cast| Some((cast.request.source, cast.request.target?)))
            .filter(|(source, target)| group.contains(source) != group.contains(target))
            .collect();
        let members: Vec<_> = group.iter().map(|&id| (id, self.units[&id].clone())).collect();
        group.iter().for_each(|&id| self.despawn(id));
        for (id, mut unit) in members {
            unit.hidden_from.retain(|observer| group.contains(observer));
            unit.cast.take_if(|_| crossing.iter().any(|&(source, _)| source == id));
            unit.cast.iter().for_each(|cast| self.raise(Step::Resumed, cast.request));
            self.events.extend(
                unit.cast.filter(|cast| cast.ticks_left > 0).map(|_| Event::Channelling(id)),
            );
            self.units.insert(id, unit);
        }
        crossing
    }

    pub fn set_cooldown(&mut self, id: u64, name: &'static str, left: u64) -> Outcome {
        let unit = self.units.get_mut(&id).ok_or(Error::UnknownSource(id))?;
        let mut in_use = self.setup.spells.iter().flat_map(Spell::shared_cooldowns);
        if SHARED.contains(&name) && !in_use.any(|(shared, _)| shared == name) {
            return Err(Error::UnknownSharedCooldown(name.into()));
        }
        match NAMES.iter().position(|&spell| spell == name) {
            Some(spell) => {
                let Spell { charges, cooldown, .. } = self.setup.spells[spell];
                unit.recharges[spell] = (0..charges as u64)
                    .map(|nth| left + nth * cooldown)
                    .filter(|_| left > 0)
                    .collect();
            }
            None => _ = unit.cooldowns.insert(name, left),
        }
        Ok(())
    }

    fn find(&self, request: Request) -> Result<&Unit, Error<u64>> {
        let source = self.units.get(&request.source).ok_or(Error::UnknownSource(request.source))?;
        match request.target {
            _ if !source.alive => Err(Error::SourceDead(request.source)),
            Some(target) if !self.units.contains_key(&target) => Err(Error::UnknownTarget(target)),
            _ => Ok(source),
        }
    }

    fn judge(&self, request: Request, running: Option<Casting>) -> Outcome {
        let (source, spell) = (self.find(request)?, self.setup.spells[request.spell]);
        let (finishing, channelling) =
            (running.is_some(), running.is_some_and(|cast| cast.ticks_left > 0));
        let needs_free_hands = spell.cast_time + spell.channel_time > 0 || !spell.while_casting;
        if let Some(cast) = source.cast.filter(|_| needs_free_hands && !finishing) {
            return Err(Error::AlreadyCasting(NAMES[cast.request.spell].into()));
        }
        let has_paid = channelling || (finishing && spell.pays_at_start);
        let own = self.time_until_ready(source, request.spell);
        if !own.is_zero() && !channelling {
            return Err(Error::OnCooldown(own));
        }
        for (name, _) in spell.shared_cooldowns() {
            if !finishing && !source.cooldown(name).is_zero() {
                return Err(Error::OnSharedCooldown(name.into(), source.cooldown(name)));
            }
        }
        let leeway = spell.finish_leeway.filter(|_| finishing).unwrap_or(spell.leeway);
        match self.aimed_x(request, spell.aim)?.map(|x| x.abs_diff(source.x)) {
            Some(far) if far > spell.range + leeway => Err(Error::OutOfRange(far as f64)),
            Some(near) if near < spell.min_range && request.target != Some(request.source) => {
                Err(Error::TooClose(near as f64))
            }
            _ if source.mana < spell.cost && !has_paid => {
                Err(Error::CannotPay("mana".into(), spell.cost as f64))
            }
            _ => Ok(()),
        }
    }

    /// Where the range is measured to, if anywhere.
    fn aimed_x(&self, request: Request, aim: Aim) -> Result<Option<u64>, Error<u64>> {
        let id = match (aim, request.target, request.point) {
            (Aim::Point, Some(target), _) => return Err(Error::UnexpectedTarget(target)),
            (Aim::Point, None, point) => return point.map(Some).ok_or(Error::NeedsPoint),
            (Aim::Enemy, _, Some(_)) => return Err(Error::UnexpectedPoint),
            (Aim::Enemy, None, None) => return Err(Error::NeedsTarget),
            (Aim::Anything, None, _) => return Ok(None),
            (_, Some(target), _) => target,
        };
        let target = &self.units[&id];
        if target.hidden_from.contains(&request.source) {
            Err(Error::Hidden(id))
        } else if !target.alive {
            Err(Error::TargetDead(id))
        } else if aim == Aim::Enemy && id == request.source {
            Err(Error::WrongAffinity(Affinity::Oneself))
        } else if aim == Aim::Enemy && id % 2 == request.source % 2 {
            Err(Error::WrongAffinity(Affinity::Friendly))
        } else {
            Ok(Some(target.x))
        }
    }

    /// Takes a cast past the end of its cast time, or past a tick of its channel.
    fn go_on(&mut self, cast @ Casting { request, left, ticks_left }: Casting) {
        let spell = self.setup.spells[request.spell];
        if ticks_left == 0 {
            self.spend_charge(request);
        }
        if ticks_left == 0 && spell.channel_time > 0 {
            let left = left + spell.channel_time as i64;
            self.unit(request.source).cast =
                Some(Casting { request, left, ticks_left: spell.channel_ticks });
            return self.events.push(Event::Channelling(request.source));
        }
        self.unit(request.source).cast =
            (ticks_left > 1).then(|| Casting { ticks_left: ticks_left - 1, ..cast });
        if ticks_left <= 1 {
            self.raise(Step::Finished, request);
        }
        self.take_effect(request);
    }

    fn spend_charge(&mut self, request: Request) {
        let cooldown = self.setup.spells[request.spell].cooldown;
        let missing = &mut self.unit(request.source).recharges[request.spell];
        missing.extend(Some(missing.last().unwrap_or(&0) + cooldown).filter(|&left| left > 0));
    }

    fn take_effect(&mut self, request: Request) {
        self.effects.push(request);
        if let (SLAY, Some(target)) = (request.spell, request.target) {
            self.kill(target);
        }
    }

    fn fail_both_ways(&mut self, id: u64, as_source: Reason, as_target: Reason) {
        self.fail(id, as_source);
        for cast in self.casts().into_iter().filter(|cast| cast.request.target == Some(id)) {
            self.fail(cast.request.source, as_target);
        }
    }

    /// In the order of their sources.
    fn casts(&self) -> Vec<Casting> {
        self.units.values().filter_map(|unit| unit.cast).collect()
    }

    fn unit(&mut self, id: u64) -> &mut Unit {
        self.units.get_mut(&id).unwrap()
    }

    fn raise(&mut self, step: Step, Request { spell, source, target, payload, .. }: Request) {
        let ability = AbilityId::of(NAMES[spell]);
        self.events.push(Event::Cast { step, source, ability, target, payload });
    }
}

fn reason_at_finish(error: &Error<u64>) -> Reason {
    match error {
        Error::OnCooldown(_) => Reason::OnCooldown,
        Error::Hidden(_) => Reason::TargetNotFound,
        Error::OutOfRange(_) => Reason::OutOfRange,
        Error::CannotPay(..) => Reason::CannotPay,
        Error::TooClose(_) => Reason::TooClose,
        other => panic!("a cast that started cannot meet {other:?}"),
    }
}
