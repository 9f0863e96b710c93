//! The model of engagement: in every tick every mob, in id order, looks at everyone.

use std::{collections::BTreeMap, time::Duration};

use targeting_hosting::{
    WatcherProfile,
    WatcherState::{self, *},
};

pub const MOBS: u64 = 9;
/// It belongs to the next id, and the rest are players.
pub const PET: u64 = MOBS;
pub const EVERYONE: u64 = 13;
pub const PACK: [u64; 6] = [0, 1, 2, 3, 4, 5];
/// Two players who are each other's enemies.
pub const DUELLISTS: [u64; 2] = [11, 12];
pub const TRUCE: Duration = Duration::from_millis(900);
pub const MELEE_RANGE: f32 = 3.0;
pub const LINGER: Duration = Duration::from_millis(700);

/// Everyone stands on one line.
#[derive(Clone, Debug, Default)]
pub struct Entity {
    pub x: f32,
    pub is_dead: bool,
    /// Oldest first.
    pub table: Vec<(u64, f64)>,
    pub opener: Option<u64>,
    pub last_hitter: Option<u64>,
    /// By participant.
    pub damage: BTreeMap<u64, f64>,
    /// When it last dealt with each source.
    contacts: BTreeMap<u64, Duration>,
    /// When it last had a table or was in one, unless it has died since.
    fought_at: Option<Duration>,
    was_fighting: bool,
}

#[derive(Clone, Debug)]
pub struct Mob {
    pub profile: WatcherProfile,
    pub state: WatcherState,
    pub home: f32,
    /// The home that it last went back to.
    last_home: Option<f32>,
    anchor: f32,
    is_sapped: bool,
    active_at: Duration,
    calls_at: Option<Duration>,
}

pub struct Model {
    pub entities: Vec<Entity>,
    pub mobs: BTreeMap<u64, Mob>,
    now: Duration,
}

impl Model {
    pub fn new(profile_of: impl Fn(u64) -> WatcherProfile) -> Self {
        let mob = |id| Mob {
            profile: profile_of(id),
            state: Idle,
            home: 0.0,
            anchor: 0.0,
            last_home: None,
            is_sapped: false,
            active_at: Duration::ZERO,
            calls_at: None,
        };
        Self {
            entities: vec![Entity::default(); EVERYONE as usize],
            mobs: (0..MOBS).map(|id| (id, mob(id))).collect(),
            now: Duration::ZERO,
        }
    }

    pub fn entity(&mut self, id: u64) -> &mut Entity {
        &mut self.entities[id as usize]
    }

    /// Says whether it was evaded.
    pub fn hit(&mut self, attacker: u64, victim: u64, damage: f64) -> bool {
        if !self.is_alive(attacker) || !self.is_alive(victim) || attacker == victim {
            return false;
        }
        let is_duel = DUELLISTS.contains(&attacker) && DUELLISTS.contains(&victim);
        let are_friends = (attacker < MOBS) == (victim < MOBS) && !is_duel;
        if are_friends || self.is(attacker, Returning) || self.is(victim, Returning) {
            return self.is(victim, Returning) && self.mobs[&victim].profile.evades();
        }
        if !self.hates(victim, attacker) {
            self.take_on(victim, attacker, true);
        }
        let (now, credited) = (self.now, credited(attacker));
        let entity = self.entity(victim);
        entity.table.iter_mut().filter(|line| line.0 == attacker).for_each(|line| line.1 += damage);
        entity.last_hitter = Some(credited);
        *entity.damage.entry(credited).or_default() += damage;
        for (id, other) in [(attacker, victim), (victim, attacker)] {
            self.entity(id).fought_at = Some(now);
            self.entity(id).contacts.insert(other, now);
            let Some(mob) = self.mobs.get_mut(&id) else { continue };
            mob.active_at = now;
            if mob.profile.leash_follows_hits() {
                for member in self.pack(id, Fighting) {
                    self.mob(member).anchor = self.entity(member).x;
                }
            }
        }
        false
    }

    pub fn sap(&mut self, id: u64, is_on: bool) {
        if std::mem::replace(&mut self.mob(id).is_sapped, is_on) != is_on && self.is(id, Idle) {
            self.rejoin(id);
        }
    }

    pub fn kill(&mut self, id: u64) {
        *self.entity(id) = Entity { x: self.entity(id).x, is_dead: true, ..Entity::default() };
        self.mobs.entry(id).and_modify(|mob| mob.state = Idle);
        self.entities.iter_mut().for_each(|other| other.table.retain(|line| line.0 != id));
        (0..MOBS).for_each(|mob| self.review(mob));
    }

    pub fn send_home(&mut self, id: u64) {
        if self.is(id, Fighting) {
            self.pack(id, Fighting).into_iter().for_each(|member| self.leave(member));
        }
    }

    pub fn tick(&mut self, dt: Duration) {
        self.now += dt;
        self.mobs.values_mut().filter(|mob| mob.is_sapped).for_each(|mob| mob.active_at += dt);
        (0..MOBS).for_each(|id| self.check(id));
        let [one, other] = DUELLISTS;
        if self.entity(one).contacts.get(&other).copied().is_some_and(|at| at + TRUCE <= self.now) {
            self.part(one, other);
        }
        for id in 0..MOBS {
            let radius = self.mobs[&id].profile.notice_radius();
            let near = (PET..EVERYONE).filter(|&other| {
                self.is_alive(other) && radius > 0.0 && self.distance(id, other) <= radius
            });
            let nearest = near
                .min_by(|&one, &other| self.distance(id, one).total_cmp(&self.distance(id, other)));
            if let Some(enemy) = nearest.filter(|_| self.is_alert(id)) {
                self.take_on(id, enemy, true);
            }
        }
        // Calls and the ends of lingers come in the order of their times.
        self.note_combat();
        let timer = |(&id, mob): (&u64, &Mob)| match mob.state {
            Fighting => Some((mob.calls_at?, id, true)),
            _ => Some((self.entities[id as usize].fought_at? + LINGER, id, false)),
        };
        let mut due: Vec<_> =
            self.mobs.iter().filter_map(timer).filter(|timer| timer.0 <= self.now).collect();
        due.sort();
        for (_, id, is_call) in due {
            if is_call {
                self.call(id);
            } else if !self.is_in_combat(id) {
                // An idle mob's poison keeps it in a table only while it lingers.
                self.entities.iter_mut().for_each(|other| other.table.retain(|line| line.0 != id));
            }
        }
    }

    /// Call it after each operation.
    pub fn note_combat(&mut self) {
        for id in 0..EVERYONE {
            let holds = |holder, source| self.hates(holder, source) && !self.is(source, Idle);
            let is_fighting = (0..EVERYONE).any(|other| holds(id, other) || holds(other, id));
            let entity = &mut self.entities[id as usize];
            if std::mem::replace(&mut entity.was_fighting, is_fighting) || is_fighting {
                entity.fought_at = Some(self.now);
            }
        }
    }

    pub fn is_in_combat(&self, id: u64) -> bool {
        self.entities[id as usize].fought_at.is_some_and(|at| self.now < at + LINGER)
    }

    fn check(&mut self, id: u64) {
        for other in PET..EVERYONE {
            if (self.is(id, Fighting) && self.is_beyond_drop(id, other))
                || (self.hates(id, other) && self.is_overdue(id, id, other))
            {
                self.part(id, other);
            }
        }
        self.review(id);
        let (mob, x) = (self.mobs[&id].clone(), self.entity(id).x);
        if mob.state == Returning && (x - mob.home).abs() <= mob.profile.home_radius() {
            self.mob(id).state = Idle;
            self.rejoin(id);
        }
        if mob.state != Fighting {
            return;
        }
        if mob.profile.leash_radius().is_some_and(|leash| (x - mob.anchor).abs() > leash) {
            self.send_home(id);
        } else if !mob.is_sapped
            && mob.profile.give_up().is_some_and(|limit| mob.active_at + limit <= self.now)
        {
            if self.target(id).is_some_and(|enemy| self.distance(id, enemy) <= MELEE_RANGE) {
                self.mob(id).active_at = self.now;
            } else {
                self.send_home(id);
            }
        }
    }

    fn call(&mut self, caller: u64) {
        self.mob(caller).calls_at = None;
        let Some(enemy) = self.target(caller) else { return };
        let mut near: Vec<_> = (0..MOBS)
            .filter(|&id| self.distance(caller, id) <= self.mobs[&caller].profile.help_radius())
            .collect();
        near.sort_by(|&one, &other| {
            self.distance(caller, one).total_cmp(&self.distance(caller, other))
        });
        for helper in near {
            if self.is_alert(helper) && self.mobs[&helper].profile.answers_calls() {
                self.take_on(helper, enemy, false);
            }
        }
    }

    fn take_on(&mut self, id: u64, enemy: u64, calls: bool) {
        let mut mates = if self.is(id, Idle) { self.pack(id, Idle) } else { Vec::new() };
        mates.retain(|&mate| mate != id && self.is_alert(mate));
        self.enter(id, enemy, calls);
        if self.shares(id) {
            let lacks = |&mate: &u64| !self.hates(mate, enemy) && !self.is_beyond_drop(mate, enemy);
            mates.extend(self.pack(id, Fighting).into_iter().filter(lacks));
        }
        mates.into_iter().for_each(|mate| self.enter(mate, enemy, false));
    }

    fn enter(&mut self, id: u64, enemy: u64, calls: bool) {
        let (now, x) = (self.now, self.entity(id).x);
        if self.is(id, Idle) {
            let mob = self.mob(id);
            let home = mob
                .last_home
                .filter(|home| (x - home).abs() <= mob.profile.home_radius())
                .unwrap_or(x);
            (mob.state, mob.home, mob.anchor, mob.active_at) = (Fighting, home, home, now);
            mob.calls_at =
                (calls && mob.profile.help_radius() > 0.0).then(|| now + mob.profile.help_delay());
        }
        self.entity(id).opener.get_or_insert(credited(enemy));
        let owner = (enemy == PET && id < MOBS && self.is_alive(PET + 1)).then_some(PET + 1);
        for source in [enemy].into_iter().chain(owner) {
            if self.entity(id).table.iter().all(|line| line.0 != source) {
                self.entity(id).table.push((source, 0.0));
                self.entity(id).contacts.insert(source, now);
            }
        }
        // The fight may be over again within the tick.
        self.note_combat();
    }

    fn review(&mut self, id: u64) {
        if self.is(id, Fighting) && self.entity(id).table.is_empty() && !self.rejoin(id) {
            self.leave(id);
        }
    }

    fn rejoin(&mut self, id: u64) -> bool {
        if self.mobs[&id].is_sapped && self.is(id, Idle) {
            return false;
        }
        self.pack(id, Fighting).into_iter().filter(|&mate| mate != id).any(|mate| {
            let mut table = self.entity(mate).table.clone();
            table.sort_by(|one, other| other.1.total_cmp(&one.1));
            table.truncate(if self.shares(mate) { usize::MAX } else { 1 });
            table.retain(|line| {
                !self.is_beyond_drop(id, line.0) && !self.is_overdue(id, mate, line.0)
            });
            for &(enemy, _) in &table {
                self.enter(id, enemy, false);
                let last_contact = self.entity(mate).contacts[&enemy];
                self.entity(id).contacts.insert(enemy, last_contact);
            }
            !table.is_empty()
        })
    }

    fn part(&mut self, one: u64, other: u64) {
        self.entity(one).table.retain(|line| line.0 != other);
        self.entity(other).table.retain(|line| line.0 != one);
    }

    fn hates(&self, holder: u64, source: u64) -> bool {
        self.entities[holder as usize].table.iter().any(|line| line.0 == source)
    }

    /// Whether the mob's `drop_after` has passed since the holder last dealt with the source.
    fn is_overdue(&self, id: u64, holder: u64, source: u64) -> bool {
        let last_contact = self.entities[holder as usize].contacts[&source];
        self.mobs[&id].profile.drop_after().is_some_and(|limit| last_contact + limit <= self.now)
    }

    fn shares(&self, id: u64) -> bool {
        self.mobs.get(&id).is_some_and(|mob| mob.profile.share_enemies())
    }

    fn is_alert(&self, id: u64) -> bool {
        self.is(id, Idle) && !self.mobs[&id].is_sapped
    }

    fn leave(&mut self, id: u64) {
        (self.mob(id).state, self.mob(id).last_home) = (Returning, Some(self.mobs[&id].home));
        let entity = self.entity(id);
        (entity.table, entity.opener, entity.last_hitter, entity.damage) = Default::default();
        self.entities.iter_mut().for_each(|other| other.table.retain(|line| line.0 != id));
    }

    /// The members in this state. One in no pack is its own.
    fn pack(&self, id: u64, state: WatcherState) -> Vec<u64> {
        let members = if PACK.contains(&id) { PACK.to_vec() } else { vec![id] };
        members.into_iter().filter(|&member| self.is(member, state)).collect()
    }

    /// The highest, and of equals the oldest.
    fn target(&self, id: u64) -> Option<u64> {
        self.entities[id as usize]
            .table
            .iter()
            .rev()
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map(|line| line.0)
    }

    fn is_beyond_drop(&self, id: u64, other: u64) -> bool {
        self.mobs[&id].profile.drop_radius().is_some_and(|radius| self.distance(id, other) > radius)
    }

    fn distance(&self, one: u64, other: u64) -> f32 {
        (self.entities[one as usize].x - self.entities[other as usize].x).abs()
    }

    fn is(&self, id: u64, state: WatcherState) -> bool {
        self.is_alive(id) && self.mobs.get(&id).is_some_and(|mob| mob.state == state)
    }

    fn is_alive(&self, id: u64) -> bool {
        !self.entities[id as usize].is_dead
    }

    fn mob(&mut self, id: u64) -> &mut Mob {
        self.mobs.get_mut(&id).unwrap()
    }
}

/// A pet's deeds are its owner's.
fn credited(id: u64) -> u64 {
    if id == PET { PET + 1 } else { id }
}
