//! How a watcher goes from idle to fighting, to returning and back.

use selection_core::{
    EntityId,
    internal::{Placed, time},
};

use super::{
    editor::EngagementEditor,
    event::{EngagementCause, EngagementEvent, WatcherState},
    record::{Fight, Phase, Place, Urgency, Watcher},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Makes the entity a watcher, or gives a watcher another profile. One that has a table fights.
    pub(crate) fn give_profile(&mut self, entity: Id, profile: usize) {
        let new = Watcher { profile, phase: Phase::Idle, post: None, pack: None };
        self.state.change(entity, |record| record.watcher.get_or_insert(new).profile = profile);
        for (source, _) in self.threat.table(entity) {
            self.take_on(entity, source, EngagementCause::Told);
        }
    }

    /// Engages an enemy, with the pack if that starts a fight. Says whether the enemy is in its table.
    pub(crate) fn take_on(&mut self, watcher: Id, enemy: Id, cause: EngagementCause<Id>) -> bool {
        let was_idle = self.state_of(watcher) == Some(WatcherState::Idle);
        let is_engaged = self.take_on_alone(watcher, enemy, cause);
        if is_engaged && was_idle {
            for mate in self.mates(watcher, WatcherState::Idle) {
                self.take_on_alone(mate, enemy, EngagementCause::Pack(watcher));
            }
        }
        is_engaged
    }

    pub(crate) fn take_on_alone(
        &mut self,
        watcher: Id,
        enemy: Id,
        cause: EngagementCause<Id>,
    ) -> bool {
        let Some((placed, other)) = self.living(watcher).zip(self.living(enemy)) else {
            return false;
        };
        if !self.may_meet(&placed, &other) || !self.threat.engage(watcher, enemy) {
            return false;
        }
        self.start_fight(&placed, cause);
        self.note_entry(watcher, enemy);
        if let Some(owner) = other.state.owner.filter(|_| self.options().engage_owners)
            && self.living(owner).is_some_and(|owner| self.may_meet(&placed, &owner))
            && self.threat.engage(watcher, owner)
        {
            self.note_entry(watcher, owner);
        }
        true
    }

    fn may_meet(&self, one: &Placed<Id>, other: &Placed<Id>) -> bool {
        let is_returning = |id| self.state_of(id) == Some(WatcherState::Returning);
        one.id != other.id
            && one.state.zone == other.state.zone
            && !is_returning(one.id)
            && !is_returning(other.id)
    }

    fn start_fight(&mut self, placed: &Placed<Id>, cause: EngagementCause<Id>) {
        let Some(&Watcher { profile, phase: Phase::Idle, post, .. }) = self.watcher(placed.id)
        else {
            return;
        };
        let profile = &self.rules.profiles[profile].1;
        let home =
            post.filter(|post| post.zone == placed.state.zone).unwrap_or(Place::of(&placed.state));
        // Helpers and packs do not call in turn, or one pull would bring the whole zone.
        let calls = matches!(cause, EngagementCause::Noticed(_) | EngagementCause::Provoked(_));
        let calls_at =
            (calls && profile.help_radius > 0.0).then(|| time::after(self.now, profile.help_delay));
        let gives_up_at =
            profile.give_up.map_or(time::Time::MAX, |limit| time::after(self.now, limit));
        self.enter(
            placed.id,
            Phase::Fighting(Fight { home, anchor: home, active_at: self.now, calls_at }),
            cause,
        );
        self.state.check_by(placed.id, Urgency::High, self.next_check_time().min(gives_up_at));
    }

    /// Catches up with the entity's table, which may have emptied.
    pub(crate) fn review(&mut self, entity: Id) {
        if self.fight(entity).is_some()
            && !self.threat.has_table(entity)
            && !self.rejoin_pack(entity)
        {
            self.go_home_alone(entity, EngagementCause::NoEnemies);
        }
        self.review_combat(entity);
    }

    /// Ends the fight of the watcher and its pack.
    pub(crate) fn go_home(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        let mates = self.mates(watcher, WatcherState::Fighting);
        self.go_home_alone(watcher, cause);
        mates.into_iter().for_each(|mate| self.go_home_alone(mate, EngagementCause::Pack(watcher)));
    }

    fn go_home_alone(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        let Some(Fight { home, .. }) = self.fight(watcher) else { return };
        self.enter(watcher, Phase::Returning { home }, cause);
        self.state.check_by(watcher, Urgency::High, self.now);
        let (table, holders) = (self.threat.table(watcher), self.threat.holders_of(watcher));
        self.threat.clear(watcher);
        // Those that it has hit have it in their tables, and that would keep them in combat.
        holders.iter().for_each(|&holder| self.threat.drop_source(holder, watcher));
        let sources = table.into_iter().map(|(source, _)| source);
        [watcher]
            .into_iter()
            .chain(sources)
            .chain(holders)
            .for_each(|entity| self.review_combat(entity));
    }

    pub(crate) fn come_home(&mut self, watcher: Id, cause: EngagementCause<Id>) {
        self.enter(watcher, Phase::Idle, cause);
        if !self.rejoin_pack(watcher) {
            self.state.check_by(watcher, Urgency::High, self.now);
        }
    }

    /// Ends all that an entity was doing, with no linger.
    pub(crate) fn stand_down(&mut self, entity: Id, cause: EngagementCause<Id>) {
        self.enter(entity, Phase::Idle, cause);
        self.state.leave_combat(entity);
        self.state.change(entity, |record| (record.next_check, record.has_table) = (None, false));
    }

    pub(crate) fn enter(&mut self, watcher: Id, phase: Phase, cause: EngagementCause<Id>) {
        let Some(previous) = self.state_of(watcher) else { return };
        self.state.change(watcher, |record| {
            record.watcher.iter_mut().for_each(|watcher| watcher.phase = phase)
        });
        let state = phase.state();
        if state != previous {
            self.state.events.push(EngagementEvent::StateChanged {
                watcher,
                previous,
                new: state,
                cause,
            });
        }
    }
}
