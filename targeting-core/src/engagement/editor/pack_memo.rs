//! What one member has found by going through its pack. The rest tend to ask the same right afterwards.
//!
//! It lasts as long as an editor, during which nobody moves and every table changes through that editor.

use alloc::collections::{BTreeMap, BTreeSet};

use derive_where::derive_where;
use selection_core::{EntityId, Zone, for_hosts::EntityRef};
use targeting_support::time::Time;

use super::EngagementEditor;
use crate::engagement::state::PackKey;

#[derive_where(Default)]
pub(super) struct PackMemo<Id> {
    /// Everyone in a member's table, with the latest contact that any has had. Some may have left since.
    enemies: BTreeMap<PackKey, BTreeMap<Id, Time>>,
    /// The enemies that have been offered to all of a pack's fighters in a zone.
    shared: BTreeMap<PackKey, BTreeSet<(Zone, Id)>>,
    /// When any of a pack's fighters in a zone was last active.
    last_active: BTreeMap<PackKey, (Zone, Time)>,
}

/// Asking.
impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// False only if `accepts` refuses each enemy of the watcher's pack, given the latest contact with it.
    pub(super) fn any_enemy_of_pack(
        &mut self,
        watcher: Id,
        accepts: impl Fn(&Self, Id, Time) -> bool,
    ) -> bool {
        let Some(key) = self.pack_key(watcher) else { return false };
        if !self.pack_memo.enemies.contains_key(&key) {
            let mut enemies = BTreeMap::new();
            // An idle member may have a table that has yet to be reported, and then fights with it.
            for &member in self.pack_of(watcher) {
                for (enemy, _) in self.threat.table(member) {
                    keep_latest(&mut enemies, enemy, self.last_contact(member, enemy));
                }
            }
            self.pack_memo.enemies.insert(key, enemies);
        }
        self.pack_memo.enemies[&key].iter().any(|(&enemy, &at)| accepts(self, enemy, at))
    }

    /// Whether that question is quick to answer, as it has been asked of the watcher's pack before.
    pub(super) fn has_listed_enemies(&self, watcher: Id) -> bool {
        self.pack_key(watcher).is_some_and(|key| self.pack_memo.enemies.contains_key(&key))
    }

    /// Whether the watcher's mates have yet to be offered this enemy. The caller must then do so.
    pub(super) fn is_first_to_share(&mut self, watcher: Id, enemy: Id) -> bool {
        self.pack_key(watcher).zip(self.find(watcher)).is_some_and(|(key, body)| {
            self.pack_memo.shared.entry(key).or_default().insert((body.state.zone, enemy))
        })
    }

    /// When the watcher or a fighting mate was last active, if it is in a pack.
    pub(super) fn pack_last_active(&mut self, watcher: &EntityRef<Id>) -> Option<Time> {
        let (key, zone) = (self.pack_key(watcher.id)?, watcher.state.zone);
        if let Some(&(_, time)) =
            self.pack_memo.last_active.get(&key).filter(|known| known.0 == zone)
        {
            return Some(time);
        }
        let fighters = self.fighting_mates(watcher.id).into_iter().chain([watcher.id]);
        let time = fighters
            .filter_map(|member| Some(self.fight(member)?.last_active(self.now())))
            .max()?;
        self.pack_memo.last_active.insert(key, (zone, time));
        Some(time)
    }
}

/// Keeping it true.
impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The watcher has been active, or has another state or profile.
    pub(super) fn note_change_of(&mut self, watcher: Id) {
        if let Some(key) = self.pack_key(watcher) {
            self.pack_memo.last_active.remove(&key);
            self.pack_memo.shared.remove(&key);
        }
    }

    /// The source has entered the holder's table, or the two have had contact.
    #[inline]
    pub(super) fn note_enemy_of(&mut self, holder: Id, source: Id) {
        if !self.pack_memo.enemies.is_empty()
            && let Some(key) = self.pack_key(holder)
        {
            let at = self.last_contact(holder, source);
            self.pack_memo
                .enemies
                .entry(key)
                .and_modify(|enemies| keep_latest(enemies, source, at));
        }
    }

    /// Removes a threat entry, which a mate may then share again.
    pub(super) fn drop_entry(&mut self, holder: Id, source: Id) {
        self.threat.drop_source(holder, source);
        if !self.pack_memo.shared.is_empty() {
            self.note_change_of(holder);
        }
    }
}

fn keep_latest<Id: EntityId>(contacts: &mut BTreeMap<Id, Time>, enemy: Id, at: Time) {
    contacts.entry(enemy).and_modify(|latest| *latest = at.max(*latest)).or_insert(at);
}
