//! The handle through which engagement is changed, and what a game without a host reports to it.

use core::{fmt, ops::Deref};

use selection_core::{
    EntityId, EntityState, Kind, Metric, Point, World,
    internal::{Placed, time},
};

use super::{
    event::{EngagementCause, WatcherState},
    record::{Place, Record, Urgency},
    seams::ThreatLink,
    state::Engagement,
};

/// Engagement joined to a world and to threat tables, ready for any change.
///
/// It is an [`EngagementService`](crate::EngagementService) too, and reads like the [`Engagement`]
/// itself. A host makes every `report_` call for you.
pub struct EngagementEditor<'a, Id: EntityId> {
    pub(crate) state: &'a mut Engagement<Id>,
    pub(crate) world: &'a dyn World<Id>,
    pub(crate) threat: &'a mut dyn ThreatLink<Id>,
}

impl<Id: EntityId> Engagement<Id> {
    /// An editor, for one call or many.
    pub fn edit<'a>(
        &'a mut self,
        world: &'a dyn World<Id>,
        threat: &'a mut dyn ThreatLink<Id>,
    ) -> EngagementEditor<'a, Id> {
        EngagementEditor { state: self, world, threat }
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Reports that an entity has spawned or revived.
    pub fn report_arrival(&mut self, entity: Id) {
        let Some(Placed { state, .. }) = self.living(entity) else { return };
        if self.records.get(&entity).is_some_and(|record| record.last_table.is_some()) {
            self.state.change_credit(entity, Record::forget_credit);
        }
        let is_wild = state.kind == Kind::Npc && state.owner.is_none();
        if is_wild && self.options().auto_watch_npcs && self.watcher(entity).is_none() {
            self.give_profile(entity, 0);
        }
        self.report_move(entity);
    }

    /// Reports that an entity has moved, or changed zone or side, so that it may have new enemies near.
    ///
    /// Players and what they own are followed anyway, so moves matter only where NPCs fight each other.
    pub fn report_move(&mut self, entity: Id) {
        let Some(placed) = self.living(entity).filter(|placed| is_combatant(&placed.state)) else {
            return;
        };
        let urgency = if placed.state.is_player_owned() { Urgency::High } else { Urgency::Low };
        if let (Urgency::Low, Some(team)) = (urgency, placed.state.team) {
            self.state.npc_teams.insert(team);
        }
        if self.rules.widest_notice > 0.0 {
            // A check that is booked comes soon enough, so one that moves in every tick is not checked in each.
            let booked = self.records.get(&entity).and_then(|record| record.next_check);
            self.state.check_by(entity, urgency, booked.map_or(self.state.now, |(_, at)| at));
        }
    }

    /// Reports a hit. An idle victim starts to fight, and neither side gives up or, under
    /// `leash_follows_hits`, keeps its old anchor.
    pub fn report_hit(&mut self, attacker: Id, victim: Id) {
        if attacker != victim
            && self.watcher(victim).is_some()
            && !self.threat.contains(victim, attacker)
        {
            self.take_on(victim, attacker, EngagementCause::Provoked(attacker));
        }
        self.note_hit(victim, attacker);
        for watcher in [attacker, victim] {
            self.state.report_attack(watcher);
            if self.profile_of(watcher).is_some_and(|profile| profile.leash_follows_hits)
                && let Some(placed) = self.living(watcher)
                && let Some(fight) =
                    self.state.records.get_mut(&watcher).and_then(Record::fight_mut)
            {
                fight.anchor = Place::of(&placed.state);
            }
        }
    }

    /// Reports that a source has entered a holder's table. Report its leaving too, or that waits for a check.
    pub fn report_threat(&mut self, holder: Id, source: Id) {
        if !self.threat.contains(holder, source) {
            self.review(holder);
            return self.review_combat(source);
        }
        let is_returning = |id| self.state_of(id) == Some(WatcherState::Returning);
        if is_returning(holder) || is_returning(source) {
            self.threat.drop_source(holder, source);
        } else if self.watcher(holder).is_some() {
            self.take_on(holder, source, EngagementCause::Provoked(source));
        } else {
            self.note_entry(holder, source);
        }
    }

    /// Reports a death. Call it before the entity's table is cleared, as that becomes its kill credit.
    pub fn report_death(&mut self, entity: Id) {
        let table = self.threat.table(entity);
        self.state.change_credit(entity, |record| {
            if table.is_empty() {
                return record.forget_credit();
            }
            let lines = table.iter().map(|&(source, threat)| (source, threat.to_bits()));
            record.last_table = Some(lines.collect());
        });
        self.stand_down(entity, EngagementCause::Died);
    }

    /// Reports that an entity has left the world. A later one with the same id starts clean.
    pub fn report_departure(&mut self, entity: Id) {
        self.stand_down(entity, EngagementCause::Removed);
        self.state.leave_pack(entity);
        self.state.change_credit(entity, |record| *record = Record::BLANK);
        for fallen in self.state.credits.take(entity) {
            self.state.change(fallen, |Record { opener, first_hitter, last_table, .. }| {
                opener.take_if(|opener| *opener == entity);
                first_hitter.take_if(|hitter| *hitter == entity);
                if let Some(table) = last_table {
                    *table =
                        table.iter().copied().filter(|&(source, _)| source != entity).collect();
                }
            });
        }
    }

    pub(crate) fn living(&self, entity: Id) -> Option<Placed<Id>> {
        Placed::find(self.world, entity).filter(|placed| placed.state.alive)
    }

    pub(crate) fn distance(&self, from: Point, to: Point) -> f32 {
        Metric::of(self.world).distance(from, to, 0.0)
    }

    pub(crate) fn next_check_time(&self) -> time::Time {
        time::after(self.now, self.options().check_interval)
    }
}

pub(crate) fn is_combatant<Id>(state: &EntityState<Id>) -> bool {
    !matches!(state.kind, Kind::Projectile | Kind::Loot)
}

impl<Id: EntityId> Deref for EngagementEditor<'_, Id> {
    type Target = Engagement<Id>;

    fn deref(&self) -> &Self::Target {
        self.state
    }
}

impl<Id: EntityId> fmt::Debug for EngagementEditor<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EngagementEditor").field(self.state).finish()
    }
}
