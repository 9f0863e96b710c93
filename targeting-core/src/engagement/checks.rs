//! A tick: the calls and lingers that are due, and then as many checks as the budget allows.

use core::time::Duration;

use selection_core::{
    EntityId, Game,
    internal::{Placed, time},
};

use super::{
    editor::EngagementEditor,
    event::{EngagementCause, EngagementReport, WatcherState},
    noticing::Senses,
    options::WatcherProfile,
    record::{Alarm, Combat, Fight, Phase, Place, Urgency},
    seams::EngagementSeams,
    state::Engagement,
};

/// Checks of low urgency are sure of one part in this many of the budget.
const LOW_SHARE: usize = 8;

impl<Id: EntityId> Engagement<Id> {
    /// Lets `dt` pass, and picks who is checked.
    #[doc(hidden)] // For targeting-hosting.
    pub fn begin_tick(&mut self, dt: Duration) {
        self.events.trim(self.options().max_unread_events);
        self.now = time::advanced(self.now, dt);
        // Whoever would be late by the next tick is due in this one.
        let horizon = (time::after(self.now, dt) - 1).max(self.now);
        let budget = self.options().max_checks_per_tick as usize;
        let [high, low] = [Urgency::High, Urgency::Low]
            .map(|urgency| self.checks[urgency as usize].count_due(horizon));
        let due = |urgency: Urgency| self.checks[urgency as usize].due(horizon);
        // A budget too small to split goes to whichever has waited longer.
        let low_is_older = due(Urgency::Low).next() < due(Urgency::High).next();
        let share = (budget / LOW_SHARE).max(low_is_older.into());
        let low_served = low.min(share.max(budget.saturating_sub(high)));
        let served =
            due(Urgency::High).take(budget - low_served).chain(due(Urgency::Low).take(low_served));
        self.batch.clear();
        self.batch.extend(served.map(|(_, id)| id));
        self.batch.reverse();
        let (checks, backlog) = (self.batch.len(), high + low - self.batch.len());
        self.report = EngagementReport { checks, backlog };
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Lets `dt` pass: watchers notice, call for help, drop, leash, give up and come home.
    pub fn tick<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> EngagementReport {
        self.state.begin_tick(dt);
        self.finish_tick(seams, game);
        self.report
    }

    /// Does what is left of the tick. After a seam has panicked, it goes on with the next entity.
    #[doc(hidden)] // For targeting-hosting.
    pub fn finish_tick<G: Game>(
        &mut self,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) {
        let senses = Senses { seams, game };
        while let Some(entity) = self.state.batch.pop() {
            self.check(entity, &senses);
        }
        while let Some(&(at, entity, alarm)) = self.alarms.first()
            && at <= self.now
        {
            match alarm {
                Alarm::LingerEnds => self.state.leave_combat(entity),
                Alarm::Call => {
                    self.change_fight(entity, |fight| fight.calls_at = None);
                    self.call_for_help(entity, &senses);
                }
            }
        }
    }

    fn check<G: Game>(&mut self, entity: Id, senses: &Senses<'_, '_, '_, Id, G>) {
        // A game without a host may not have reported these.
        let placed = match Placed::find(self.world, entity) {
            None => return self.report_departure(entity),
            Some(placed) if !placed.state.alive => return self.report_death(entity),
            Some(placed) => placed,
        };
        // Booked first, so that an entity whose seam panics is checked again.
        let next = self.next_check_time();
        self.state.change(entity, |record| record.next_check = Some((Urgency::High, next)));

        self.drop_the_distant(entity);
        self.review(entity);
        match self.watcher(entity).map(|watcher| watcher.phase) {
            Some(Phase::Fighting(fight)) => self.check_fight(&placed, fight),
            Some(Phase::Returning { home }) if self.is_home(&placed, home) => {
                self.come_home(entity, EngagementCause::ArrivedHome)
            }
            _ => {}
        }
        let has_enemy_near = self.look(&placed, senses) | self.pass_by(&placed, senses);

        let is_followed = placed.state.is_player_owned() && self.rules.widest_notice > 0.0;
        let is_busy = self.state_of(entity).is_some_and(|state| state != WatcherState::Idle);
        self.state.change(entity, |record| {
            if !(is_followed || is_busy || record.combat == Combat::In) {
                record.next_check = has_enemy_near.then_some((Urgency::Low, next));
            }
        });
    }

    fn check_fight(&mut self, placed: &Placed<Id>, fight: Fight) {
        let (watcher, here) = (placed.id, Place::of(&placed.state));
        let Some(&WatcherProfile { leash_radius, give_up, .. }) = self.profile_of(watcher) else {
            return;
        };
        if fight.home.zone != here.zone {
            // The whole fight has been moved, and there is no walking back to another zone.
            self.change_fight(watcher, |fight| (fight.home, fight.anchor) = (here, here));
        } else if leash_radius
            .is_some_and(|leash| self.distance(fight.anchor.point(), here.point()) > leash)
        {
            return self.go_home(watcher, EngagementCause::Leashed);
        }
        let Some(limit) = give_up else { return };
        let mut active_at = fight.active_at;
        if time::after(active_at, limit) <= self.now {
            // One that cannot get at the enemy does not call off a pack that can.
            let mut pack = self.mates(watcher, WatcherState::Fighting);
            active_at = pack
                .iter()
                .filter_map(|&mate| self.fight(mate))
                .map(|fight| fight.active_at)
                .fold(active_at, i64::max);
            pack.push(watcher);
            if time::after(active_at, limit) <= self.now {
                if !pack.into_iter().any(|member| self.threat.can_attack(member)) {
                    return self.go_home(watcher, EngagementCause::GaveUp);
                }
                active_at = self.now;
            }
            self.change_fight(watcher, |fight| fight.active_at = active_at);
        }
        self.state.check_by(watcher, Urgency::High, time::after(active_at, limit));
    }

    /// Parts a watcher from whoever is beyond its drop radius. Another watcher goes by its own.
    fn drop_the_distant(&mut self, watcher: Id) {
        let has_radius =
            self.profile_of(watcher).is_some_and(|profile| profile.drop_radius.is_some());
        if !has_radius || !self.is_in_combat(watcher) {
            return;
        }
        for (source, _) in self.threat.table(watcher) {
            if self.is_beyond_drop(watcher, source) {
                self.threat.drop_source(watcher, source);
                self.review_combat(source);
            }
        }
        for holder in self.threat.holders_of(watcher) {
            if self.watcher(holder).is_none() && self.is_beyond_drop(watcher, holder) {
                self.threat.drop_source(holder, watcher);
                self.review_combat(holder);
            }
        }
    }

    pub(crate) fn is_beyond_drop(&self, watcher: Id, other: Id) -> bool {
        let Some(radius) = self.profile_of(watcher).and_then(|profile| profile.drop_radius) else {
            return false;
        };
        self.living(watcher).zip(self.living(other)).is_none_or(
            |(Placed { state: one, .. }, Placed { state: other, .. })| {
                one.zone != other.zone || self.distance(one.position, other.position) > radius
            },
        )
    }

    fn is_home(&self, placed: &Placed<Id>, home: Place) -> bool {
        let radius = self.profile_of(placed.id).map_or(0.0, |profile| profile.home_radius);
        home.zone != placed.state.zone
            || self.distance(home.point(), placed.state.position) <= radius
    }

    fn change_fight(&mut self, watcher: Id, change: impl FnOnce(&mut Fight)) {
        self.state.change(watcher, |record| record.fight_mut().map(change));
    }
}
