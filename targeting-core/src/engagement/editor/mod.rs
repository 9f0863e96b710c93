//! The handle through which engagement is changed, and what a game without a host reports to it.

mod combat;
mod notice;
mod pack;
mod service;
mod tick;
mod watcher;

use alloc::vec::Vec;
use core::{fmt, ops::Deref};

use selection_core::{EntityId, EntityState, Kind, Metric, Point, World, for_hosts::EntityRef};
use targeting_support::time::{self, Time};

use super::{
    error::EngagementOptionError,
    event::EngagementCause,
    options::{Config, EngagementOptions},
    seams::ThreatLink,
    state::{Engagement, Place, Record, Urgency},
};

pub use self::service::EngagementService;

/// Engagement joined to a world and to threat tables, ready for any change.
///
/// It is an [`EngagementService`](crate::EngagementService) too, and reads like the [`Engagement`]
/// itself. A host makes every `report_` call for you.
pub struct EngagementEditor<'a, Id: EntityId> {
    engagement: &'a mut Engagement<Id>,
    world: &'a dyn World<Id>,
    threat: &'a mut dyn ThreatLink<Id>,
}

impl<Id: EntityId> Engagement<Id> {
    /// An editor, for one call or many.
    pub fn edit<'a>(
        &'a mut self,
        world: &'a dyn World<Id>,
        threat: &'a mut dyn ThreatLink<Id>,
    ) -> EngagementEditor<'a, Id> {
        EngagementEditor { engagement: self, world, threat }
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Reports that an entity has spawned or revived.
    pub fn report_arrival(&mut self, entity: Id) {
        let Some(EntityRef { state, .. }) = self.living(entity) else { return };
        if self.record(entity).is_some_and(|record| record.last_table.is_some()) {
            self.engagement.change_credit(entity, Record::forget_credit);
        }
        let is_wild = state.kind == Kind::Npc && state.owner.is_none();
        if is_wild && self.options().auto_watch_npcs && self.watcher(entity).is_none() {
            self.give_profile(entity, Config::DEFAULT_PROFILE);
        }
        self.report_move(entity);
    }

    /// Reports that an entity has moved, or changed zone or side, so that it may have new enemies near.
    ///
    /// Players and what they own are followed anyway, so moves matter only where NPCs fight each other.
    pub fn report_move(&mut self, entity: Id) {
        let Some(body) = self.living(entity).filter(EntityRef::is_combatant) else {
            return;
        };
        let urgency = if body.state.is_player_owned() { Urgency::High } else { Urgency::Low };
        if let (Urgency::Low, Some(team)) = (urgency, body.state.team) {
            self.engagement.add_npc_team(team);
        }
        if self.config().widest_notice > 0.0 {
            // A check that is scheduled comes soon enough, so one that moves in every tick is not checked in each.
            let scheduled = self.record(entity).and_then(|record| record.next_check);
            self.engagement.check_by(entity, urgency, scheduled.map_or(self.now(), |(_, at)| at));
        }
    }

    /// Reports a hit. An idle victim starts to fight, and neither side gives up or, under
    /// `leash_follows_hits`, keeps its old anchor.
    pub fn report_hit(&mut self, attacker: Id, victim: Id) {
        if attacker != victim
            && self.watcher(victim).is_some()
            && !self.threat.contains(victim, attacker)
        {
            self.engage_enemy(victim, attacker, EngagementCause::Provoked(attacker));
        }
        self.record_hit(victim, attacker);
        for watcher in [attacker, victim] {
            self.engagement.report_attack(watcher);
            if self.profile_of(watcher).is_some_and(|profile| profile.leash_follows_hits)
                && let Some(body) = self.living(watcher)
            {
                self.engagement
                    .change_fight(watcher, |fight| fight.anchor = Place::of(&body.state));
            }
        }
    }

    /// Reports that a source has entered a holder's table. Report its leaving too, or that waits for a check.
    pub fn report_threat(&mut self, holder: Id, source: Id) {
        if !self.threat.contains(holder, source) {
            self.update_fight(holder);
            return self.update_combat(source);
        }
        if self.is_returning(holder) || self.is_returning(source) {
            self.threat.drop_source(holder, source);
        } else if self.watcher(holder).is_some() {
            self.engage_enemy(holder, source, EngagementCause::Provoked(source));
        } else {
            self.record_entry(holder, source);
        }
    }

    /// Reports a death. Call it before the entity's table is cleared, as that becomes its kill credit.
    pub fn report_death(&mut self, entity: Id) {
        let table = self.threat.table(entity);
        self.engagement.change_credit(entity, |record| {
            if table.is_empty() {
                return record.forget_credit();
            }
            let lines = table.iter().map(|&(source, threat)| (source, threat.to_bits()));
            record.last_table = Some(lines.collect());
        });
        self.end_all_activity(entity, EngagementCause::Died);
    }

    /// Reports that an entity has left the world. A later one with the same id starts clean.
    pub fn report_departure(&mut self, entity: Id) {
        self.end_all_activity(entity, EngagementCause::Removed);
        self.engagement.leave_pack(entity);
        self.engagement.change_credit(entity, |record| *record = Record::default());
        self.engagement.remove_from_credits(entity);
    }

    /// Takes new options while running. Fights go on, under the new profiles of the same names.
    ///
    /// # Errors
    ///
    /// If an option is out of range, or a profile that a watcher has is gone. Nothing changes then.
    pub fn reconfigure(&mut self, options: EngagementOptions) -> Result<(), EngagementOptionError> {
        let blank = Engagement::new(options)?;
        if let Some((name, _)) = self.profile_missing_from(&blank) {
            return Err(EngagementOptionError::InUse(name.into()));
        }
        if self.engagement.take_options(&blank) {
            // Whoever stands still may be in a watcher's radius now.
            let mut everyone = Vec::new();
            self.world.for_each(&mut |id, _: &EntityState<Id>| everyone.push(id));
            everyone.into_iter().for_each(|id| self.report_move(id));
        }
        Ok(())
    }

    fn living(&self, entity: Id) -> Option<EntityRef<Id>> {
        EntityRef::find(self.world, entity).filter(|body| body.state.alive)
    }

    fn distance(&self, from: Point, to: Point) -> f32 {
        Metric::of(self.world).distance(from, to, 0.0)
    }

    fn next_check_time(&self) -> Time {
        time::after(self.now(), self.options().check_interval)
    }
}

impl<Id: EntityId> Deref for EngagementEditor<'_, Id> {
    type Target = Engagement<Id>;

    fn deref(&self) -> &Self::Target {
        self.engagement
    }
}

impl<Id: EntityId> fmt::Debug for EngagementEditor<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EngagementEditor").field(self.engagement).finish()
    }
}
