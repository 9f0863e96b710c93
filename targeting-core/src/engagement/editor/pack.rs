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

    /// Engages the target of a member that still fights, and says whether there was one near enough.
    pub(super) fn rejoin_pack(&mut self, watcher: Id) -> bool {
        self.pack_mates(watcher, WatcherState::Fighting).into_iter().any(|mate| {
            let enemy =
                self.threat.target(mate).filter(|&enemy| !self.is_beyond_drop(watcher, enemy));
            enemy.is_some_and(|enemy| {
                self.engage_enemy_alone(watcher, enemy, EngagementCause::Pack(mate))
            })
        })
    }
}
