//! How a watcher goes from idle to fighting, to returning home, and back.

use selection_core::{EntityId, for_hosts::EntityRef};
use targeting_support::time::{self, NEVER};

use super::EngagementEditor;
use crate::engagement::{
    event::{EngagementCause, EngagementEvent, WatcherState},
    state::{Fight, Phase, Place, Urgency, Watcher},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Makes the entity a watcher, or gives a watcher another profile. One that has a table fights.
    pub(super) fn give_profile(&mut self, entity: Id, profile: usize) {
        let new = Watcher { profile, phase: Phase::Idle, fixed_home: None, pack: None };
        self.engagement
            .change(entity, |record| record.watcher.get_or_insert(new).profile = profile);
        for (source, _) in self.threat.table(entity) {
            self.engage_enemy(entity, source, EngagementCause::Told);
        }
    }

    /// Engages an enemy, with the pack if that starts a fight. Says whether the enemy is in its table.
    pub(super) fn engage_enemy(
        &mut self,
        watcher: Id,
        enemy: Id,
        cause: EngagementCause<Id>,
    ) -> bool {
        let was_idle = self.state_of(watcher) == Some(WatcherState::Idle);
        let is_engaged = self.engage_enemy_alone(watcher, enemy, cause);
        if is_engaged && was_idle {
            for mate in self.pack_mates(watcher, WatcherState::Idle) {
                self.engage_enemy_alone(mate, enemy, EngagementCause::Pack(watcher));
            }
        }
        is_engaged
    }

    /// The same without the pack. The enemy's owner enters the table too, under `engage_owners`.
    pub(super) fn engage_enemy_alone(
        &mut self,
        watcher: Id,
        enemy: Id,
        cause: EngagementCause<Id>,
    ) -> bool {
        let Some((body, other)) = self.living(watcher).zip(self.living(enemy)) else {
            return false;
        };
        if !self.may_fight(&body, &other) || !self.threat.engage(watcher, enemy) {
            return false;
        }
        self.start_fight(&body, cause);
        self.record_entry(watcher, enemy);
        if let Some(owner) = other.state.owner.filter(|_| self.options().engage_owners)
            && self.living(owner).is_some_and(|owner| self.may_fight(&body, &owner))
            && self.threat.engage(watcher, owner)
        {
            self.record_entry(watcher, owner);
        }
        true
    }

    fn may_fight(&self, one: &EntityRef<Id>, other: &EntityRef<Id>) -> bool {
        one.id != other.id
            && one.state.zone == other.state.zone
            && !self.is_returning(one.id)
            && !self.is_returning(other.id)
    }

    fn start_fight(&mut self, body: &EntityRef<Id>, cause: EngagementCause<Id>) {
        let Some(&Watcher { profile, phase: Phase::Idle, fixed_home, .. }) = self.watcher(body.id)
        else {
            return;
        };
        let profile = &self.config().profiles[profile].profile;
        let home = fixed_home
            .filter(|fixed_home| fixed_home.zone == body.state.zone)
            .unwrap_or(Place::of(&body.state));
        // Helpers and packs do not call in turn, or one pull would bring the whole zone.
        let calls = matches!(cause, EngagementCause::Noticed(_) | EngagementCause::Provoked(_));
        let calls_at = (calls && profile.help_radius > 0.0)
            .then(|| time::after(self.now(), profile.help_delay));
        let gives_up_at = profile.give_up.map_or(NEVER, |limit| time::after(self.now(), limit));
        let fight = Fight { home, anchor: home, active_at: self.now(), calls_at };
        self.set_phase(body.id, Phase::Fighting(fight), cause);
        self.engagement.check_by(body.id, Urgency::High, self.next_check_time().min(gives_up_at));
    }

    /// Catches up with the entity's table, which may have emptied.
    pub(super) fn update_fight(&mut self, entity: Id) {
        if self.fight(entity).is_some()
            && !self.threat.has_table(entity)
            && !self.rejoin_pack(entity)
        {
            self.go_home_alone(entity, EngagementCause::NoEnemies);
        }
        self.update_combat(entity);
    }

    /// Ends the fight of the watcher and its pack.
    pub(super) fn go_home(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        let pack_mates = self.pack_mates(watcher, WatcherState::Fighting);
        self.go_home_alone(watcher, cause);
        for mate in pack_mates {
            self.go_home_alone(mate, EngagementCause::Pack(watcher));
        }
    }

    fn go_home_alone(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        let Some(Fight { home, .. }) = self.fight(watcher) else { return };
        self.set_phase(watcher, Phase::Returning { home }, cause);
        self.engagement.check_by(watcher, Urgency::High, self.now());
        let (table, holders) = (self.threat.table(watcher), self.threat.holders_of(watcher));
        self.threat.clear(watcher);
        // Those that it has hit have it in their tables, and that would keep them in combat.
        holders.iter().for_each(|&holder| self.threat.drop_source(holder, watcher));
        let sources = table.into_iter().map(|(source, _)| source);
        for entity in [watcher].into_iter().chain(sources).chain(holders) {
            self.update_combat(entity);
        }
    }

    pub(super) fn come_home(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        self.set_phase(watcher, Phase::Idle, cause);
        if !self.rejoin_pack(watcher) {
            self.engagement.check_by(watcher, Urgency::High, self.now());
        }
    }

    /// Ends all that an entity was doing, with no linger.
    pub(super) fn end_all_activity(&mut self, entity: Id, cause: EngagementCause<Id>) {
        self.set_phase(entity, Phase::Idle, cause);
        self.leave_combat(entity);
        self.engagement
            .change(entity, |record| (record.next_check, record.has_table) = (None, false));
    }

    /// Changes a watcher's phase, with an event if its state changes.
    pub(super) fn set_phase(&mut self, watcher: Id, phase: Phase, cause: EngagementCause<Id>) {
        let Some(previous) = self.state_of(watcher) else { return };
        self.engagement.change(watcher, |record| {
            record.watcher.iter_mut().for_each(|watcher| watcher.phase = phase)
        });
        let new = phase.state();
        if new != previous {
            self.engagement.raise(EngagementEvent::StateChanged { watcher, previous, new, cause });
        }
    }
}
