//! The handle through which engagement is changed, and what a game without a host reports to it.

mod combat;
mod control;
mod crowds;
mod drops;
mod hits;
mod notice;
mod pack;
mod pack_memo;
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
    state::{Engagement, Record, Urgency},
};

pub use self::service::EngagementService;
use self::{crowds::Crowds, pack_memo::PackMemo};

/// The handle through which you change and tick an [`Engagement`] without a host.
///
/// Get one from [`Engagement::edit`]. It implements [`EngagementService`], and dereferences to the
/// [`Engagement`] for reading. Use its `report_` methods to tell it what happens in your game. A
/// host makes all those calls for you.
///
/// A *watcher* is a mob with an aggro profile. A threat table belongs to its *holder*, and has an
/// entry for each *source* of threat.
pub struct EngagementEditor<'a, Id: EntityId> {
    engagement: &'a mut Engagement<Id>,
    world: &'a dyn World<Id>,
    threat: &'a mut dyn ThreatLink<Id>,
    // While an editor lives, nobody moves and every table changes through it. So it can remember what it has looked up.
    pack_memo: PackMemo<Id>,
    crowds: Crowds<Id>,
}

impl<Id: EntityId> Engagement<Id> {
    /// Returns an editor that borrows your world and threat tables. Use it for one call or for
    /// many.
    pub fn edit<'a>(
        &'a mut self,
        world: &'a dyn World<Id>,
        threat: &'a mut dyn ThreatLink<Id>,
    ) -> EngagementEditor<'a, Id> {
        // A game without a host need not report its moves.
        self.note_any_moves();
        self.edit_with_moves_noted(world, threat)
    }

    pub(crate) fn edit_with_moves_noted<'a>(
        &'a mut self,
        world: &'a dyn World<Id>,
        threat: &'a mut dyn ThreatLink<Id>,
    ) -> EngagementEditor<'a, Id> {
        EngagementEditor {
            engagement: self,
            world,
            threat,
            pack_memo: PackMemo::default(),
            crowds: Crowds::default(),
        }
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Reports that an entity has spawned or revived. With `auto_watch_npcs`, an NPC with no owner
    /// becomes a watcher.
    pub fn report_arrival(&mut self, entity: Id) {
        let Some(EntityRef { state, .. }) = self.living(entity) else { return };
        if self.engagement.has_died(entity) {
            self.engagement.forget_credit(entity);
        }
        let is_wild = state.kind == Kind::Npc && state.owner.is_none();
        if is_wild && self.options().auto_watch_npcs && self.watcher(entity).is_none() {
            self.give_profile(entity, Config::DEFAULT_PROFILE);
        }
        self.report_move(entity);
    }

    /// Reports that an entity has moved or has changed zone or side, so that it is checked for
    /// aggro.
    ///
    /// Players and the entities that they own are checked regularly anyway. You need to report
    /// moves only if NPCs fight each other.
    pub fn report_move(&mut self, entity: Id) {
        let Some(body) = self.living(entity).filter(EntityRef::is_combatant) else {
            return;
        };
        let urgency = if is_followed(&body) { Urgency::High } else { Urgency::Low };
        if self.config().widest_notice > 0.0 {
            // A check that is scheduled comes soon enough, so one that moves in every tick is not checked in each.
            let scheduled = self.record(entity).and_then(|record| record.next_check);
            self.engagement.check_by(entity, urgency, scheduled.map_or(self.now(), |(_, at)| at));
        }
    }

    /// Reports that `source` has entered or left the threat table of `holder`.
    ///
    /// If you do not report that a source has left, engagement finds out only at its next check.
    pub fn report_threat(&mut self, holder: Id, source: Id) {
        if !self.threat.contains(holder, source) {
            self.forget_contact(holder, source);
            self.update_fight(holder);
            return self.update_combat(source);
        }
        if self.is_returning(holder) || self.is_returning(source) {
            self.drop_entry(holder, source);
        } else if self.watcher(holder).is_some() {
            self.engage_enemy(holder, source, EngagementCause::Provoked(source));
        } else {
            self.record_entry(holder, source);
        }
    }

    /// Does nothing if the source is back in the table: a watcher has got it from its pack, or a
    /// later note reports it.
    #[cfg(feature = "threat")]
    pub(crate) fn report_exit(&mut self, holder: Id, source: Id) {
        if !self.threat.contains(holder, source) {
            self.report_threat(holder, source);
        }
    }

    /// Reports that an entity has died. Call it before you clear the entity's threat table, which
    /// is saved in its kill credit.
    pub fn report_death(&mut self, entity: Id) {
        for holder in self.threat.holders_of(entity) {
            self.engagement.credit_fall(
                holder,
                entity,
                Some(self.threat.threat_of(holder, entity)),
            );
        }
        self.engagement.close_credit(entity, &self.threat.table(entity));
        self.end_all_activity(entity, EngagementCause::Died);
    }

    /// Reports that an entity has despawned, and forgets everything about it. Its id can then be
    /// reused.
    pub fn report_departure(&mut self, entity: Id) {
        for holder in self.threat.holders_of(entity) {
            self.engagement.credit_fall(holder, entity, None);
        }
        self.end_all_activity(entity, EngagementCause::Removed);
        self.engagement.leave_pack(entity);
        self.engagement.forget_credit(entity);
        self.engagement.change(entity, |record| *record = Record::default());
        self.engagement.remove_from_credits(entity);
    }

    /// Replaces the options while the game is running. Fights continue, and each mob uses the new
    /// version of its profile.
    ///
    /// # Errors
    ///
    /// If an option is out of range, as for [`Engagement::new`]. [`EngagementOptionError::InUse`]
    /// if the new options lack a profile that a mob is using. Nothing changes on an error.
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

    fn find(&self, entity: Id) -> Option<EntityRef<Id>> {
        EntityRef::find(self.world, entity)
    }

    fn living(&self, entity: Id) -> Option<EntityRef<Id>> {
        self.find(entity).filter(|body| body.state.alive)
    }

    fn distance(&self, from: Point, to: Point) -> f32 {
        Metric::of(self.world).distance(from, to, 0.0)
    }

    fn next_check_time(&self) -> Time {
        time::after(self.now(), self.options().check_interval)
    }
}

/// Players, and whatever has an owner, are checked again and again, so their moves need no report.
fn is_followed<Id>(entity: &EntityRef<Id>) -> bool {
    entity.state.kind == Kind::Player || entity.state.owner.is_some()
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
