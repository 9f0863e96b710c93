//! The damage that shots in flight are expected to do.

use alloc::collections::{BTreeMap, BTreeSet};

use selection_core::{
    EntityId,
    internal::{links::Links, time::Time},
};

use super::event::Shot;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reservation<Id> {
    pub(crate) attacker: Id,
    pub(crate) target: Id,
    pub(crate) damage: f64,
    pub(crate) until: Time,
}

#[derive(Clone, Debug)]
pub(crate) struct Reservations<Id> {
    pub(crate) shots: BTreeMap<Shot, Reservation<Id>>,
    by_attacker: Links<Id, Shot>,
    by_target: Links<Id, Shot>,
    endings: BTreeSet<(Time, Shot)>,
}

impl<Id: EntityId> Reservations<Id> {
    pub(crate) fn new() -> Self {
        Self {
            shots: BTreeMap::new(),
            by_attacker: Links::default(),
            by_target: Links::default(),
            endings: BTreeSet::new(),
        }
    }

    /// Summed afresh, since a running total would keep the rounding of shots that have landed.
    pub(crate) fn against(&self, target: Id) -> f64 {
        self.by_target
            .of(target)
            .fold(0.0, |sum, shot| sum + self.shots[&shot].damage)
            .min(f64::MAX)
    }

    pub(crate) fn insert(&mut self, shot: Shot, reservation: Reservation<Id>) {
        self.release(shot);
        self.by_attacker.insert(reservation.attacker, shot);
        self.by_target.insert(reservation.target, shot);
        self.endings.insert((reservation.until, shot));
        self.shots.insert(shot, reservation);
    }

    pub(crate) fn release(&mut self, shot: Shot) -> bool {
        let Some(reservation) = self.shots.remove(&shot) else { return false };
        self.by_attacker.remove(reservation.attacker, shot);
        self.by_target.remove(reservation.target, shot);
        self.endings.remove(&(reservation.until, shot))
    }

    pub(crate) fn expire(&mut self, now: Time) {
        while let Some(&(_, shot)) = self.endings.first().filter(|first| first.0 <= now) {
            self.release(shot);
        }
    }

    pub(crate) fn remove(&mut self, entity: Id) {
        for shot in self.by_attacker.take(entity).into_iter().chain(self.by_target.take(entity)) {
            self.release(shot);
        }
    }
}
