//! A tick: as many checks as the budget allows, and then the calls for help and the lingers that are due.

use core::time::Duration;

use selection_core::{
    EntityId, Game,
    for_hosts::{EntityRef, FightView, SideRules},
};
use targeting_support::time;

use super::{EngagementEditor, is_followed, notice::Perception};
use crate::engagement::{
    event::{EngagementCause, EngagementReport, WatcherState},
    seams::EngagementSeams,
    state::{Fight, Phase, Place, Timer, Urgency},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Runs one tick of length `dt`, in which mobs aggro, call for help, drop threat, leash, give
    /// up and arrive home.
    pub fn tick<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> EngagementReport {
        self.engagement.begin_tick(dt);
        self.finish_tick(seams.rules, seams, game);
        self.report()
    }

    pub(crate) fn finish_tick<G: Game>(
        &mut self,
        rules: SideRules<'_, Id, G>,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) {
        let perception = Perception { view: FightView { world: self.world, rules, game }, seams };
        // Time has passed, and the game may have had the editor since the last tick.
        (self.pack_memo, self.crowds) = Default::default();
        // Each piece of work is taken off its list before a hook is called, so a panic does not
        // repeat it.
        while let Some(entity) = self.engagement.next_to_check() {
            self.check(entity, &perception);
        }
        while let Some((entity, timer)) = self.due_timer() {
            match timer {
                Timer::LingerEnds => self.end_linger(entity),
                Timer::Call => {
                    self.engagement.change_fight(entity, |fight| fight.calls_at = None);
                    self.call_for_help(entity, &perception);
                }
            }
        }
    }

    /// Applies every rule that depends on where an entity stands, and decides when it is next checked.
    fn check<G: Game>(&mut self, entity: Id, perception: &Perception<'_, '_, '_, Id, G>) {
        // A game without a host may not have reported these.
        let body = match EntityRef::find(self.world, entity) {
            None => return self.report_departure(entity),
            Some(body) if !body.state.alive => return self.report_death(entity),
            Some(body) => body,
        };
        // Scheduled first, so that an entity whose hook panics is checked again.
        let next = self.next_check_time();
        self.engagement.schedule_check(entity, |_| (Urgency::High, next));

        self.drop_distant_sources(&body);
        self.drop_overdue_sources(entity);
        self.update_fight(entity);
        self.update_pause(&body);
        match self.watcher(entity).map(|watcher| watcher.phase) {
            Some(Phase::Fighting(fight)) => self.check_fight(&body, fight),
            Some(Phase::Returning { home }) if self.is_home(&body, home) => {
                self.come_home(entity, EngagementCause::ArrivedHome);
                self.note_idle(&body);
            }
            _ => {}
        }
        // Both run, whatever the first one says.
        let has_enemy_near =
            self.notice_enemies(&body, perception) | self.alert_nearby_watchers(&body, perception);

        // Players and fighters are checked again and again. An idle NPC is only while an enemy is near.
        let is_followed = self.config().widest_notice > 0.0
            && (is_followed(&body) || perception.view.has_pair_relation(&body));
        let is_busy = || {
            self.state_of(entity).is_some_and(|state| state != WatcherState::Idle)
                || self.combat_of(entity).is_held()
        };
        if !is_followed && !is_busy() {
            let next_check = has_enemy_near.then_some((Urgency::Low, next));
            self.engagement.change(entity, |record| record.next_check = next_check);
        }
    }

    /// Applies the leash and the time to give up.
    fn check_fight(&mut self, body: &EntityRef<Id>, fight: Fight) {
        let (watcher, here) = (body.id, Place::of(&body.state));
        if fight.home.zone != here.zone {
            // The whole fight has been moved, and there is no walking back to another zone.
            self.engagement
                .change_fight(watcher, |fight| (fight.home, fight.anchor) = (here, here));
        } else if self.is_beyond_leash(body, fight.anchor) {
            return self.go_home(watcher, EngagementCause::Leashed);
        }
        self.engagement.offer_cast(watcher);
        let give_up = self.profile_of(watcher).and_then(|profile| profile.give_up);
        let Some(limit) = give_up.filter(|_| fight.paused_at.is_none()) else { return };
        let mut active_at = fight.active_at;
        if time::after(active_at, limit) <= self.now() {
            // One that cannot get at the enemy does not call off a pack that can.
            active_at = self.pack_last_active(body).unwrap_or(active_at);
            if time::after(active_at, limit) <= self.now() {
                let mut pack = self.fighting_mates(watcher).into_iter().chain([watcher]);
                if !pack.any(|member| self.threat.can_attack_among(member, self.engagement)) {
                    return self.go_home(watcher, EngagementCause::GaveUp);
                }
                active_at = self.now();
                self.note_change_of(watcher);
            }
            self.engagement.change_fight(watcher, |fight| fight.active_at = active_at);
        }
        self.engagement.check_by(watcher, Urgency::High, time::after(active_at, limit));
    }
}
