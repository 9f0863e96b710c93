//! Watchers that enter a fight together and give up together.

use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::Bound;

use selection_core::EntityId;
use targeting_support::time::Time;

use super::EngagementEditor;
use crate::engagement::event::EngagementCause;

/// If this many mates have no enemy to hand over, it is worth finding out whether any has.
const LIKELY_MATES: usize = 4;

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The others of its pack that are fighting, alive and in its zone.
    pub(super) fn fighting_mates(&self, watcher: Id) -> Vec<Id> {
        self.mates_among(self.fighters_with(watcher), watcher)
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
        if !self.shares_enemies(watcher) || !self.is_first_to_share(watcher, enemy) {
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
        if self.sleeps(watcher) {
            return false;
        }
        // The first mate nearly always has one, so they are not listed beforehand.
        let (mut last_tried, mut failures) = (Bound::Unbounded, 0);
        let patience = if self.has_listed_enemies(watcher) { 0 } else { LIKELY_MATES };
        while let Some(&mate) = (self.fighters_with(watcher))
            .and_then(|fighters| fighters.range((last_tried, Bound::Unbounded)).next())
        {
            let would_keep = |editor: &Self, enemy, at| editor.would_keep(watcher, enemy, at);
            if failures == patience && !self.any_enemy_of_pack(watcher, would_keep) {
                break;
            }
            if self.is_mate(watcher, mate) && self.take_enemies_from(mate, watcher) {
                return true;
            }
            (last_tried, failures) = (Bound::Excluded(mate), failures + 1);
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

    /// Whether the watcher could fight the enemy, and would not drop it at its next check.
    fn would_keep(&self, watcher: Id, enemy: Id, last_contact: Time) -> bool {
        let both = self.living(watcher).zip(self.living(enemy));
        both.is_some_and(|(body, other)| self.may_fight(&body, &other))
            && !self.is_beyond_drop(watcher, enemy)
            && !self.is_overdue(watcher, enemy, last_contact)
    }

    fn take_enemy_from(&mut self, mate: Id, watcher: Id, enemy: Id) -> bool {
        // It gets the mate's time too, or two members would hand an idle enemy back and forth for ever.
        let last_contact = self.last_contact(mate, enemy);
        let is_engaged = self.would_keep(watcher, enemy, last_contact)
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
