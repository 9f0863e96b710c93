//! The damage that shots in flight are expected to do.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use derive_where::derive_where;
use selection_core::EntityId;
use targeting_support::{collections::Links, time::Time};

use super::event::Shot;

/// One shot in flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reservation<Id> {
    pub(crate) attacker: Id,
    pub(crate) target: Id,
    pub(crate) damage: f64,
    pub(crate) until: Time,
}

/// The shots at one target. Their total is their sum in the order of firing, and so keeps none of the
/// rounding of shots that have landed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Incoming {
    damages: BTreeMap<Shot, f64>,
    /// The total, or more if `is_stale`: a sum with further positive terms never rounds to less.
    ceiling: f64,
    is_stale: bool,
}

impl Incoming {
    /// Whether the total is at least `health`.
    pub(crate) fn reaches(&self, health: f64) -> bool {
        self.ceiling >= health && self.total() >= health
    }

    fn total(&self) -> f64 {
        if !self.is_stale {
            return self.ceiling;
        }
        self.damages.values().fold(0.0, |sum, damage| sum + damage).min(f64::MAX)
    }

    fn add(&mut self, shot: Shot, damage: f64) {
        let is_latest = self.damages.last_key_value().is_none_or(|(&last, _)| last < shot);
        self.damages.insert(shot, damage);
        // Only a snapshot lists shots out of order.
        self.ceiling = if is_latest { (self.ceiling + damage).min(f64::MAX) } else { f64::MAX };
        self.is_stale |= !is_latest;
    }
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Reservations<Id> {
    shots: BTreeMap<Shot, Reservation<Id>>,
    by_attacker: Links<Id, Shot>,
    by_target: BTreeMap<Id, Incoming>,
    /// The targets whose shots are summed afresh when the next tick begins.
    stale: BTreeSet<Id>,
    endings: BTreeSet<(Time, Shot)>,
}

impl<Id: EntityId> Reservations<Id> {
    /// Every shot in flight, oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Shot, Reservation<Id>)> {
        self.shots.iter().map(|(&shot, &reservation)| (shot, reservation))
    }

    /// The total that is reserved against the target.
    pub(crate) fn against(&self, target: Id) -> f64 {
        self.by_target.get(&target).map_or(0.0, Incoming::total)
    }

    /// The shots at the target, if there are any.
    pub(crate) fn incoming(&self, target: Id) -> Option<&Incoming> {
        self.by_target.get(&target)
    }

    pub(crate) fn insert(&mut self, shot: Shot, reservation: Reservation<Id>) {
        // A new shot has the highest number, so it needs no look-up.
        if self.shots.last_key_value().is_some_and(|(&last, _)| shot <= last) {
            self.release(shot);
        }
        self.by_attacker.insert(reservation.attacker, shot);
        let incoming = self.by_target.entry(reservation.target).or_default();
        incoming.add(shot, reservation.damage);
        if incoming.is_stale {
            self.stale.insert(reservation.target);
        }
        self.endings.insert((reservation.until, shot));
        self.shots.insert(shot, reservation);
    }

    /// Ends a shot's reservation, and returns whether it had one.
    pub(crate) fn release(&mut self, shot: Shot) -> bool {
        let Some(reservation) = self.shots.remove(&shot) else { return false };
        self.by_attacker.remove(reservation.attacker, shot);
        if let Some(incoming) = self.by_target.get_mut(&reservation.target) {
            incoming.damages.remove(&shot);
            incoming.is_stale = true;
            if incoming.damages.is_empty() {
                self.by_target.remove(&reservation.target);
                self.stale.remove(&reservation.target);
            } else {
                self.stale.insert(reservation.target);
            }
        }
        self.endings.remove(&(reservation.until, shot))
    }

    pub(crate) fn expire(&mut self, now: Time) {
        while let Some(&(_, shot)) = self.endings.first().filter(|first| first.0 <= now) {
            self.release(shot);
        }
        while let Some(target) = self.stale.pop_first() {
            if let Some(incoming) = self.by_target.get_mut(&target) {
                (incoming.ceiling, incoming.is_stale) = (incoming.total(), false);
            }
        }
    }

    /// Releases every shot by the entity or at it.
    pub(crate) fn remove(&mut self, entity: Id) {
        let mut shots: Vec<Shot> = self.by_attacker.take(entity);
        shots
            .extend(self.incoming(entity).into_iter().flat_map(|incoming| incoming.damages.keys()));
        for shot in shots {
            self.release(shot);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shot_that_lands_leaves_no_rounding_behind() {
        let mut reservations = Reservations::default();
        for (shot, damage) in [(0, 1e20), (1, 0.25)] {
            reservations
                .insert(Shot(shot), Reservation { attacker: 'a', target: 'b', damage, until: 10 });
        }
        assert!(reservations.release(Shot(0)));
        assert_eq!(reservations.against('b'), 0.25);
        reservations.expire(10);
        assert!(reservations.incoming('b').is_none());
    }
}
