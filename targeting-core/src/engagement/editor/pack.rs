//! Watchers that enter a fight together and give up together.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use core::ops::Bound;

use selection_core::{EntityId, Zone, for_hosts::EntityRef};
use targeting_support::time::Time;

use super::EngagementEditor;
use crate::engagement::{event::EngagementCause, state::PackKey};

/// What one member has found by going through its pack. The rest tend to ask the same right afterwards.
#[derive(Default)]
pub(super) struct PackMemo {
    /// The packs in which no fighter has a table.
    without_enemies: BTreeSet<PackKey>,
    /// When any of a pack's fighters in a zone was last active.
    last_active: BTreeMap<PackKey, (Zone, Time)>,
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The others of its pack that are fighting, alive and in its zone.
    pub(super) fn fighting_mates(&self, watcher: Id) -> Vec<Id> {
        self.mates_among(self.fighters_with(watcher), watcher)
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

    /// The watcher has been active, or has started or stopped fighting.
    pub(super) fn forget_activity(&mut self, watcher: Id) {
        self.pack_key(watcher).inspect(|key| _ = self.pack_memo.last_active.remove(key));
    }

    /// The watcher's table has an entry.
    pub(super) fn note_enemy_of(&mut self, watcher: Id) {
        if !self.pack_memo.without_enemies.is_empty() {
            self.pack_key(watcher).inspect(|key| _ = self.pack_memo.without_enemies.remove(key));
        }
    }

    /// Brings the idle members into the fight that the watcher has just started.
    pub(super) fn rouse_pack(&mut self, watcher: Id, enemy: Id, cause: EngagementCause<Id>) {
        let is_call = matches!(cause, EngagementCause::Called(_));
        for mate in self.mates_among(self.idle_with(watcher), watcher) {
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
        for mate in self.fighting_mates(watcher) {
            if !self.threat.contains(mate, enemy) && !self.is_beyond_drop(mate, enemy) {
                self.engage_enemy_alone(mate, enemy, EngagementCause::Pack(watcher));
            }
        }
    }

    /// Engages the target of a member that still fights, and the rest of its table if it shares that. Says
    /// whether there was anyone to engage.
    pub(super) fn rejoin_pack(&mut self, watcher: Id) -> bool {
        if self.sleeps(watcher) || !self.pack_may_have_enemies(watcher) {
            return false;
        }
        // The first mate nearly always has one, so they are not listed beforehand.
        let mut tried = Bound::Unbounded;
        while let Some(&mate) = (self.fighters_with(watcher))
            .and_then(|fighters| fighters.range((tried, Bound::Unbounded)).next())
        {
            if self.is_mate(watcher, mate) && self.take_enemies_from(mate, watcher) {
                return true;
            }
            tried = Bound::Excluded(mate);
        }
        false
    }

    fn take_enemies_from(&mut self, mate: Id, watcher: Id) -> bool {
        let mut enemies = Vec::from_iter(self.threat.target(mate));
        if self.shares_enemies(mate) {
            enemies.extend(self.threat.table(mate).into_iter().map(|(source, _)| source));
        }
        enemies.retain(|&enemy| self.take_enemy_from(mate, watcher, enemy));
        !enemies.is_empty()
    }

    fn mates_among(&self, members: Option<&BTreeSet<Id>>, watcher: Id) -> Vec<Id> {
        members.into_iter().flatten().copied().filter(|&mate| self.is_mate(watcher, mate)).collect()
    }

    fn is_mate(&self, watcher: Id, other: Id) -> bool {
        let zone = |id| self.living(id).map(|body| body.state.zone);
        other != watcher && zone(other) == zone(watcher)
    }

    fn pack_may_have_enemies(&mut self, watcher: Id) -> bool {
        let Some((key, fighters)) = self.pack_key(watcher).zip(self.fighters_with(watcher)) else {
            return false;
        };
        if fighters.is_empty() || self.pack_memo.without_enemies.contains(&key) {
            return false;
        }
        let has_enemies = fighters.iter().any(|&member| self.threat.has_table(member));
        if !has_enemies {
            self.pack_memo.without_enemies.insert(key);
        }
        has_enemies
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
