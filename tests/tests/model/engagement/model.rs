//! The model of engagement: in every tick every mob, in id order, looks at everyone.

use std::{collections::BTreeMap, time::Duration};

use targeting_hosting::{
    WatcherProfile,
    WatcherState::{self, *},
};

pub const MOBS: u64 = 6;
/// It belongs to the next id, and the rest are players.
pub const PET: u64 = MOBS;
pub const EVERYONE: u64 = 10;
pub const PACK: [u64; 3] = [0, 1, 2];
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
    /// When it last had a table or was in one, unless it has died since.
    fought_at: Option<Duration>,
    was_fighting: bool,
}

#[derive(Clone, Debug)]
pub struct Mob {
    pub profile: WatcherProfile,
    pub state: WatcherState,
    pub home: f32,
    anchor: f32,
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

    pub fn hit(&mut self, attacker: u64, victim: u64, damage: f64) {
        if self.entity(attacker).is_dead || self.entity(victim).is_dead {
            return;
        }
        if !self.is(attacker, Returning) && !self.is(victim, Returning) {
            self.take_on(victim, attacker, true);
            self.entity(victim)
                .table
                .iter_mut()
                .filter(|line| line.0 == attacker)
                .for_each(|line| line.1 += damage);
        }
        for id in [attacker, victim] {
            if let Some(mob) = self.mobs.get_mut(&id) {
                mob.active_at = self.now;
                mob.anchor = if mob.profile.leash_follows_hits() {
                    self.entities[id as usize].x
                } else {
                    mob.anchor
                };
            }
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
        (0..MOBS).for_each(|id| self.check(id));
        for id in 0..MOBS {
            let radius = self.mobs[&id].profile.notice_radius();
            let near = (PET..EVERYONE).filter(|&other| {
                self.is_alive(other) && radius > 0.0 && self.distance(id, other) <= radius
            });
            let nearest = near
                .min_by(|&one, &other| self.distance(id, one).total_cmp(&self.distance(id, other)));
            if let Some(enemy) = nearest.filter(|_| self.is(id, Idle)) {
                self.take_on(id, enemy, true);
            }
        }
        let calls = self
            .mobs
            .iter()
            .filter(|(_, mob)| mob.state == Fighting)
            .filter_map(|(&id, mob)| Some((mob.calls_at?, id)));
        let mut due: Vec<_> = calls.filter(|call| call.0 <= self.now).collect();
        due.sort();
        due.into_iter().for_each(|(_, caller)| self.call(caller));
    }

    /// Call it after each operation.
    pub fn note_combat(&mut self) {
        for id in 0..EVERYONE {
            let is_hated =
                self.entities.iter().any(|other| other.table.iter().any(|line| line.0 == id));
            let entity = &mut self.entities[id as usize];
            let is_fighting = is_hated || !entity.table.is_empty();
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
            if self.is_beyond_drop(id, other) {
                self.entity(id).table.retain(|line| line.0 != other);
                self.entity(other).table.retain(|line| line.0 != id);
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
        } else if mob.profile.give_up().is_some_and(|limit| mob.active_at + limit <= self.now) {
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
            if self.is(helper, Idle) {
                self.take_on(helper, enemy, false);
            }
        }
    }

    fn take_on(&mut self, id: u64, enemy: u64, calls: bool) {
        let mates = if self.is(id, Idle) { self.pack(id, Idle) } else { Vec::new() };
        self.enter(id, enemy, calls);
        mates.into_iter().for_each(|mate| self.enter(mate, enemy, false));
    }

    fn enter(&mut self, id: u64, enemy: u64, calls: bool) {
        let (now, x) = (self.now, self.entity(id).x);
        if self.is(id, Idle) {
            let mob = self.mob(id);
            (mob.state, mob.home, mob.anchor, mob.active_at) = (Fighting, x, x, now);
            mob.calls_at =
                (calls && mob.profile.help_radius() > 0.0).then(|| now + mob.profile.help_delay());
        }
        if self.entity(id).opener.is_none() || id >= MOBS && self.entity(id).table.is_empty() {
            self.entity(id).opener = Some(if enemy == PET { PET + 1 } else { enemy });
        }
        let is_new = self.entity(id).table.iter().all(|line| line.0 != enemy);
        let owner = (enemy == PET && is_new && self.is_alive(PET + 1)).then_some(PET + 1);
        for source in [enemy].into_iter().chain(owner) {
            if self.entity(id).table.iter().all(|line| line.0 != source) {
                self.entity(id).table.push((source, 0.0));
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
        let mut targets = self.pack(id, Fighting).into_iter().filter_map(|mate| self.target(mate));
        let enemy = targets.find(|&enemy| !self.is_beyond_drop(id, enemy));
        enemy.map(|enemy| self.enter(id, enemy, false)).is_some()
    }

    fn leave(&mut self, id: u64) {
        self.mob(id).state = Returning;
        (self.entity(id).table, self.entity(id).opener) = (Vec::new(), None);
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
