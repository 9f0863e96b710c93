//! How a watcher goes from idle to fighting, to returning home, and back.

use selection_core::{EntityId, for_hosts::EntityRef};
use targeting_support::time::{self, NEVER};

use super::{EngagementEditor, control::pause_for};
use crate::engagement::{
    event::{EngagementCause, EngagementEvent, WatcherState},
    state::{Fight, Phase, Place, Urgency, Watcher},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Makes the entity a watcher, or gives a watcher another profile. One that has a table fights.
    pub(super) fn give_profile(&mut self, entity: Id, profile: usize) {
        self.forget_suspended_fight(entity);
        let new =
            Watcher { profile, phase: Phase::Idle, fixed_home: None, last_home: None, pack: None };
        self.engagement.change(entity, |record| {
            let watcher = record.watcher.get_or_insert(new);
            watcher.profile = profile;
            if let Phase::Charmed { .. } = watcher.phase {
                watcher.phase = Phase::Idle;
            }
        });
        self.note_change_of(entity);
        let Some(body) = self.living(entity) else { return };
        // It takes its table as it is, and brings in nobody else.
        for (source, _) in self.threat.table(entity) {
            if self.living(source).is_some_and(|enemy| self.may_fight(&body, &enemy))
                && self.threat.engage(entity, source)
            {
                self.start_fight(&body, EngagementCause::Told);
                self.record_entry(entity, source);
            }
        }
    }

    /// Engages an enemy, with the pack if that starts a fight. Returns whether the enemy is in its table.
    pub(super) fn engage_enemy(
        &mut self,
        watcher: Id,
        enemy: Id,
        cause: EngagementCause<Id>,
    ) -> bool {
        let was_idle = self.state_of(watcher) == Some(WatcherState::Idle);
        let is_engaged = self.engage_enemy_alone(watcher, enemy, cause);
        if is_engaged {
            self.share_enemy(watcher, enemy);
            if was_idle {
                self.rouse_pack(watcher, enemy, cause);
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
        // An order from the game, or the watcher's own aggro, needs no second check for friendship.
        let is_engaged = self.may_fight(&body, &other)
            && match cause {
                EngagementCause::Told | EngagementCause::Noticed(_) => {
                    self.threat.engage(watcher, enemy)
                }
                _ => self.threat.engage_enemy(watcher, enemy),
            };
        if !is_engaged {
            return false;
        }
        self.start_fight(&body, cause);
        self.record_entry(watcher, enemy);
        let (world, engages_owners) = (self.world, self.options().engage_owners);
        for owner in other.owners(world).take_while(|owner| engages_owners && owner.state.alive) {
            if self.may_fight(&body, &owner) && self.threat.engage_enemy(watcher, owner.id) {
                self.record_entry(watcher, owner.id);
            }
        }
        true
    }

    pub(super) fn may_fight(&self, one: &EntityRef<Id>, other: &EntityRef<Id>) -> bool {
        one.id != other.id
            && one.state.zone == other.state.zone
            && !self.is_returning(one.id)
            && !self.is_returning(other.id)
    }

    fn start_fight(&mut self, body: &EntityRef<Id>, cause: EngagementCause<Id>) {
        let Some(&Watcher { profile, phase: Phase::Idle, .. }) = self.watcher(body.id) else {
            return;
        };
        let profile = &self.config().profiles[profile].profile;
        let home = self.home_for_fight(body);
        // Helpers and packs do not call in turn, or one pull would bring the whole zone.
        let calls = matches!(cause, EngagementCause::Noticed(_) | EngagementCause::Provoked(_));
        let calls_at = (calls && profile.help_radius > 0.0)
            .then(|| time::after(self.now(), profile.help_delay));
        let gives_up_at = profile.give_up.map_or(NEVER, |limit| time::after(self.now(), limit));
        let paused_at = pause_for(body, self.now());
        let fight = Fight { home, anchor: home, active_at: self.now(), calls_at, paused_at };
        self.set_phase(body.id, Phase::Fighting(fight), cause);
        self.engagement.check_by(body.id, Urgency::High, self.next_check_time().min(gives_up_at));
        // Whoever it hit while it was idle is held in combat from now on.
        if self.is_in_combat(body.id) {
            for holder in self.threat.holders_of(body.id) {
                if self.watcher(holder).is_none() {
                    self.record_entry(holder, body.id);
                }
            }
        }
    }

    /// The home that a watcher has if its fight starts where it stands.
    pub(super) fn home_for_fight(&self, body: &EntityRef<Id>) -> Place {
        let here = Place::of(&body.state);
        let Some(&Watcher { fixed_home, last_home, .. }) = self.watcher(body.id) else {
            return here;
        };
        // Or each pull on the edge of `home_radius` would move its home by that much.
        let last_home = last_home.filter(|&home| self.is_home(body, home));
        [fixed_home, last_home]
            .into_iter()
            .flatten()
            .find(|home| home.zone == here.zone)
            .unwrap_or(here)
    }

    /// A home in another zone cannot be walked to, so it counts as reached.
    pub(super) fn is_home(&self, body: &EntityRef<Id>, home: Place) -> bool {
        let radius = self.profile_of(body.id).map_or(0.0, |profile| profile.home_radius);
        home.zone != body.state.zone || self.distance(home.point(), body.state.position) <= radius
    }

    pub(super) fn is_beyond_leash(&self, body: &EntityRef<Id>, anchor: Place) -> bool {
        let leash = self.profile_of(body.id).and_then(|profile| profile.leash_radius);
        leash.is_some_and(|leash| self.distance(anchor.point(), body.state.position) > leash)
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
        let pack_mates = self.fighting_mates(watcher);
        self.go_home_alone(watcher, cause);
        for mate in pack_mates {
            self.go_home_alone(mate, EngagementCause::Pack(watcher));
        }
    }

    pub(super) fn go_home_alone(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        let Some(Fight { home, .. }) = self.fight(watcher) else { return };
        self.start_return(watcher, home, cause);
        // Those that it has hit have it in their tables, and that would keep them in combat.
        self.leave_all_tables(watcher);
    }

    pub(super) fn start_return(&mut self, watcher: Id, home: Place, cause: EngagementCause<Id>) {
        self.set_phase(watcher, Phase::Returning { home }, cause);
        self.engagement.change_watcher(watcher, |watcher| watcher.last_home = Some(home));
        self.engagement.check_by(watcher, Urgency::High, self.now());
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
        self.engagement.change(entity, |record| {
            record.next_check = None;
            record.contacts.clear();
        });
    }

    /// Changes a watcher's phase, with an event if its state changes.
    pub(super) fn set_phase(&mut self, watcher: Id, phase: Phase, cause: EngagementCause<Id>) {
        let Some(previous) = self.state_of(watcher) else { return };
        self.engagement.change_watcher(watcher, |watcher| watcher.phase = phase);
        self.note_change_of(watcher);
        let new = phase.state();
        if new != previous {
            self.engagement.raise(EngagementEvent::StateChanged { watcher, previous, new, cause });
        }
    }
}
