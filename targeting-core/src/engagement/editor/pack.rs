//! Watchers that enter a fight together and give up together.

use alloc::vec::Vec;

use selection_core::EntityId;

use super::EngagementEditor;
use crate::engagement::event::{EngagementCause, WatcherState};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The others of its pack that are in this state, alive and in its zone.
    pub(super) fn pack_mates(&self, watcher: Id, state: WatcherState) -> Vec<Id> {
        let zone = |id| self.living(id).map(|body| body.state.zone);
        let is_mate = |&mate: &Id| {
            mate != watcher && self.state_of(mate) == Some(state) && zone(mate) == zone(watcher)
        };
        self.pack_of(watcher).iter().copied().filter(is_mate).collect()
    }

    /// Brings the idle members into the fight that the watcher has just started.
    pub(super) fn rouse_pack(&mut self, watcher: Id, enemy: Id, cause: EngagementCause<Id>) {
        let is_call = matches!(cause, EngagementCause::Called(_));
        for mate in self.pack_mates(watcher, WatcherState::Idle) {
            let ignores_call =
                is_call && self.profile_of(mate).is_some_and(|profile| !profile.answers_calls);
            if !ignores_call && !self.sleeps(mate) {
                self.engage_enemy_alone(mate, enemy, EngagementCause::Pack(watcher));
            }
        }
    }

    /// Under `share_enemies`, enters the watcher's enemy in the tables of the members that fight.
    pub(super) fn share_enemy(&mut self, watcher: Id, enemy: Id) {
        if !self.shares_enemies(watcher) {
            return;
        }
        for mate in self.pack_mates(watcher, WatcherState::Fighting) {
            if !self.threat.contains(mate, enemy) && !self.is_beyond_drop(mate, enemy) {
                self.engage_enemy_alone(mate, enemy, EngagementCause::Pack(watcher));
            }
        }
    }

    /// Engages the target of a member that still fights, and the rest of its table if it shares that. Says
    /// whether there was anyone to engage.
    pub(super) fn rejoin_pack(&mut self, watcher: Id) -> bool {
        if self.sleeps(watcher) {
            return false;
        }
        self.pack_mates(watcher, WatcherState::Fighting).into_iter().any(|mate| {
            let mut enemies = Vec::from_iter(self.threat.target(mate));
            if self.shares_enemies(mate) {
                enemies.extend(self.threat.table(mate).into_iter().map(|(source, _)| source));
            }
            enemies.retain(|&enemy| self.take_enemy_from(mate, watcher, enemy));
            !enemies.is_empty()
        })
    }

    fn take_enemy_from(&mut self, mate: Id, watcher: Id, enemy: Id) -> bool {
        // It gets the mate's time too, or two members would hand an idle enemy back and forth for ever.
        let last_contact = self.last_contact(mate, enemy);
        let is_engaged = !self.is_beyond_drop(watcher, enemy)
            && !self.is_overdue(watcher, enemy, last_contact)
            && self.engage_enemy_alone(watcher, enemy, EngagementCause::Pack(mate));
        if is_engaged {
            self.set_contact(watcher, enemy, last_contact);
        }
        is_engaged
    }

    fn shares_enemies(&self, watcher: Id) -> bool {
        self.profile_of(watcher).is_some_and(|profile| profile.share_enemies)
    }
}
