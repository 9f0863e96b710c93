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
    /// [`report_release`](Self::report_release).
    pub fn report_takeover(&mut self, entity: Id) -> bool {
        let Some((&Watcher { phase, .. }, body)) = self.watcher(entity).zip(self.find(entity))
        else {
            return false;
        };
        let home = match phase {
            Phase::Fighting(Fight { home, .. }) | Phase::Returning { home } => home,
            _ => self.home_for_fight(&body),
        };
        self.set_phase(entity, Phase::Charmed { home }, EngagementCause::Removed);
        self.leave_all_tables(entity);
        self.report_move(entity);
        true
    }

    /// Reports that a player's [control](Self::report_takeover) of a mob has ended. Returns whether
    /// the mob was being controlled.
    ///
    /// The mob gets its aggro profile, pack and home back. It joins its pack's fight, or else goes
    /// home.
    pub fn report_release(&mut self, entity: Id) -> bool {
        let Some(&Watcher { phase: Phase::Charmed { home }, .. }) = self.role(entity) else {
            return false;
        };
        self.leave_all_tables(entity);
        self.engagement.change_watcher(entity, |watcher| {
            (watcher.phase, watcher.last_home) = (Phase::Idle, Some(home))
        });
        let Some(body) = self.living(entity) else { return true };
        // Beyond its leash it would call the whole pack off, so it goes home first.
        let is_leashed = home.zone == body.state.zone && self.is_beyond_leash(&body, home);
        if !is_leashed && self.rejoin_pack(entity) {
            self.engagement.change_fight(entity, |fight| (fight.home, fight.anchor) = (home, home));
        } else if !self.is_home(&body, home) {
            self.start_return(entity, home, EngagementCause::NoEnemies);
        }
        self.report_move(entity);
        true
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
