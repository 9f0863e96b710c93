//! Watchers that enter a fight together and give up together.

use alloc::vec::Vec;

use selection_core::EntityId;

use super::{
    editor::EngagementEditor,
    event::{EngagementCause, WatcherState},
    state::Engagement,
};

impl<Id: EntityId> Engagement<Id> {
    /// The members must be watchers in no pack, in id order. One alone is no pack.
    pub(crate) fn form_pack(&mut self, members: &[Id]) {
        let pack = (members.len() > 1).then(|| members[0]);
        self.packs.extend(pack.map(|first| (first, members.to_vec())));
        for member in members {
            if let Some(watcher) =
                self.records.get_mut(member).and_then(|record| record.watcher.as_mut())
            {
                watcher.pack = pack;
            }
        }
    }

    /// Says whether it was in one.
    pub(crate) fn leave_pack(&mut self, member: Id) -> bool {
        let pack = self.watcher(member).and_then(|watcher| watcher.pack);
        let Some(mut others) = pack.and_then(|first| self.packs.remove(&first)) else {
            return false;
        };
        others.retain(|&other| other != member);
        self.form_pack(&[member]);
        self.form_pack(&others);
        true
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The others of its pack that are in this state, alive and in its zone.
    pub(crate) fn mates(&self, watcher: Id, state: WatcherState) -> Vec<Id> {
        let zone = |id| self.living(id).map(|placed| placed.state.zone);
        let is_mate = |&mate: &Id| {
            mate != watcher && self.state_of(mate) == Some(state) && zone(mate) == zone(watcher)
        };
        self.pack_of(watcher).iter().copied().filter(is_mate).collect()
    }

    /// Takes on the target of a member that still fights, and says whether there was one near enough.
    pub(crate) fn rejoin_pack(&mut self, watcher: Id) -> bool {
        self.mates(watcher, WatcherState::Fighting).into_iter().any(|mate| {
            let enemy =
                self.threat.target(mate).filter(|&enemy| !self.is_beyond_drop(watcher, enemy));
            enemy.is_some_and(|enemy| {
                self.take_on_alone(watcher, enemy, EngagementCause::Pack(mate))
            })
        })
    }
}
