//! Watchers under crowd control, and those that a player has taken over.

use selection_core::{EntityId, Status, for_hosts::EntityRef};
use targeting_support::time::Time;

use super::EngagementEditor;
use crate::engagement::{
    event::{EngagementCause, WatcherState},
    state::{Fight, Phase, Watcher},
};

/// With any of these a watcher may be unable to attack, so its clock for giving up stands still.
const HINDERED: Status = Status::STUNNED.union(Status::UNAWARE);

/// When the clock of a fight that starts now has stopped, if it has.
pub(super) fn pause_for<Id>(watcher: &EntityRef<Id>, now: Time) -> Option<Time> {
    watcher.state.status.intersects(HINDERED).then_some(now)
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Reports that an entity's [`Status`] has changed. `before` is its previous status.
    ///
    /// A mob that wakes from a sap or a sleep joins its pack's fight.
    pub fn report_status(&mut self, entity: Id, before: Status) {
        let Some(body) = self.living(entity) else { return };
        self.update_pause(&body);
        if before.contains(Status::UNAWARE) && self.state_of(entity) == Some(WatcherState::Idle) {
            self.rejoin_pack(entity);
        }
        self.report_move(entity);
    }

    /// Reports that a player has taken control of a mob, as with a charm. Returns whether the mob
    /// was a watcher.
    ///
    /// The mob leaves its fight, and does not count as a watcher until you call
    /// [`report_release`](Self::report_release). Call this after you give the mob its owner, and
    /// before you drop its threat.
    pub fn report_takeover(&mut self, entity: Id) -> bool {
        let Some((&Watcher { phase, .. }, body)) = self.watcher(entity).zip(self.find(entity))
        else {
            return false;
        };
        let home = match phase {
            Phase::Fighting(Fight { home, .. }) | Phase::Returning { home } => home,
            _ => self.home_for_fight(&body),
        };
        if self.profile_of(entity).is_some_and(|profile| profile.resumes_after_charm) {
            self.suspend_fight(body);
        }
        self.set_phase(entity, Phase::Charmed { home }, EngagementCause::Removed);
        self.leave_all_tables(entity);
        self.report_move(entity);
        true
    }

    /// Reports that a player's [control](Self::report_takeover) of a mob has ended. Returns whether
    /// the mob was being controlled.
    ///
    /// The mob gets its aggro profile, pack and home back. Within its leash it joins its pack's fight,
    /// and with `resumes_after_charm` it attacks its old enemies and the charmer. If that gives it no
    /// enemy, it goes home.
    pub fn report_release(&mut self, entity: Id) -> bool {
        let Some(&Watcher { phase: Phase::Charmed { home }, .. }) = self.role(entity) else {
            return false;
        };
        self.leave_all_tables(entity);
        self.engagement.change_watcher(entity, |watcher| {
            (watcher.phase, watcher.last_home) = (Phase::Idle, Some(home))
        });
        let old_table = self.engagement.resume_credit(entity);
        let Some(body) = self.living(entity) else { return true };
        // Beyond its leash it would call the whole pack off, so it goes home first.
        let is_leashed = home.zone == body.state.zone && self.is_beyond_leash(&body, home);
        if !is_leashed {
            old_table.inspect(|table| self.resume_fight(entity, table));
            self.rejoin_pack(entity);
        }
        if self.fight(entity).is_some() {
            self.engagement.change_fight(entity, |fight| (fight.home, fight.anchor) = (home, home));
        } else {
            self.engagement.end_credit(entity);
            if !self.is_home(&body, home) {
                self.start_return(entity, home, EngagementCause::NoEnemies);
            }
        }
        self.report_move(entity);
        true
    }

    /// The mob will not be released, so it has no fight to resume.
    pub(super) fn forget_suspended_fight(&mut self, entity: Id) {
        if self.engagement.resume_credit(entity).is_some() {
            self.engagement.end_credit(entity);
        }
    }

    /// Remembers the mob's enemies, of which its charmer is now one.
    fn suspend_fight(&mut self, mob: EntityRef<Id>) {
        let (mut table, charmer) = (self.threat.table(mob.id), self.credited_for(mob).id);
        if charmer != mob.id && !self.threat.contains(mob.id, charmer) {
            table.push((charmer, 0.0));
        }
        self.engagement.suspend_credit(mob.id, &table);
    }

    fn resume_fight(&mut self, mob: Id, table: &[(Id, f64)]) {
        for &(enemy, threat) in table {
            if !self.is_beyond_drop(mob, enemy)
                && self.engage_enemy(mob, enemy, EngagementCause::Provoked(enemy))
            {
                self.threat.restore_threat(mob, enemy, threat);
            }
        }
        // The mobs that hit it while it was a pet have earned no loot.
        for other in self.named_in_credit(mob) {
            if self.watcher(other).is_some() && !self.threat.contains(mob, other) {
                self.engagement.uncredit(mob, other);
            }
        }
    }

    /// Stops or starts a fighting watcher's clock for giving up, by its status now.
    pub(super) fn update_pause(&mut self, watcher: &EntityRef<Id>) {
        let (now, Some(fight)) = (self.now(), self.fight(watcher.id)) else { return };
        let paused_at = pause_for(watcher, now);
        if paused_at.is_some() != fight.paused_at.is_some() {
            self.engagement.change_fight(watcher.id, |fight| {
                (fight.active_at, fight.paused_at) = (fight.last_active(now), paused_at)
            });
        }
    }

    /// Whether it is sapped or asleep, and in no fight. Only a hit or the game then starts one.
    pub(super) fn sleeps(&self, watcher: Id) -> bool {
        self.fight(watcher).is_none()
            && self.find(watcher).is_some_and(|body| body.state.status.contains(Status::UNAWARE))
    }
}
