//! The trait that game code depends on, and can mock.

use alloc::vec::Vec;

use delegate::delegate;
use selection_core::{
    EntityId, Point,
    for_hosts::{EntityRef, check_position},
};

use super::EngagementEditor;
use crate::engagement::{
    error::EngagementError,
    event::{EngagementCause, KillCredit, WatcherState},
    options::Config,
    state::{Phase, Place, Watcher},
};

/// The everyday calls of engagement: aggro profiles, pulls, resets, packs, combat state and kill
/// credit.
///
/// A *watcher* is a mob with an aggro profile. It aggroes, calls for help, leashes and evades.
pub trait EngagementService<Id> {
    /// Gives an entity the default aggro profile, which makes it a watcher. It keeps the profile
    /// through death.
    ///
    /// # Errors
    ///
    /// [`EngagementError::NotAlive`] if the entity is dead or not in the world.
    fn watch(&mut self, entity: Id) -> Result<(), EngagementError<Id>>;

    /// Gives an entity one of the named aggro profiles in the options. If it is fighting, the fight
    /// continues.
    ///
    /// # Errors
    ///
    /// [`EngagementError::UnknownProfile`] if no profile has that name, or
    /// [`EngagementError::NotAlive`] if the entity is dead or not in the world.
    fn watch_as(&mut self, entity: Id, profile: &str) -> Result<(), EngagementError<Id>>;

    /// Removes a mob's aggro profile, home and pack, and ends its fight. Returns whether it was a
    /// watcher.
    fn unwatch(&mut self, entity: Id) -> bool;

    /// Makes a mob and its pack start to fight an enemy, as in a scripted pull.
    ///
    /// The enemy enters the mob's threat table with no threat, and the mob does not call for help.
    /// Returns whether the enemy is in the table afterwards. That is `false` if either of them is
    /// returning home, or if they are in different zones.
    ///
    /// # Errors
    ///
    /// [`EngagementError::NotAlive`] if either is dead or not in the world,
    /// [`EngagementError::NotWatching`] if `watcher` has no aggro profile, or
    /// [`EngagementError::OwnEnemy`] if they are the same entity.
    fn engage(&mut self, watcher: Id, enemy: Id) -> Result<bool, EngagementError<Id>>;

    /// Resets a mob and its pack: they stop fighting and return home. Returns whether the mob was
    /// fighting.
    fn send_home(&mut self, watcher: Id) -> bool;

    /// Ends a mob's return, as if it had reached home, wherever it stands. Returns whether it was
    /// returning.
    fn report_home(&mut self, watcher: Id) -> bool;

    /// Sets the position that a mob returns to, for its current fight and later ones.
    ///
    /// With `None`, the home of each later fight is where the mob stands when that fight starts.
    ///
    /// # Errors
    ///
    /// [`EngagementError::NotAlive`] if the entity is not in the world,
    /// [`EngagementError::NotWatching`] if it has no aggro profile, or [`EngagementError::Home`] if
    /// a coordinate is NaN or beyond ±1e9.
    fn set_home(&mut self, watcher: Id, home: Option<Point>) -> Result<(), EngagementError<Id>>;

    /// Links mobs in one zone into a pack, so that they are pulled together and reset together.
    ///
    /// Each member leaves its previous pack. If any member is already fighting, the idle ones join
    /// that fight.
    ///
    /// # Errors
    ///
    /// [`EngagementError::NotAlive`] if a member is not in the world,
    /// [`EngagementError::NotWatching`] if one has no aggro profile, or
    /// [`EngagementError::PackAcrossZones`] if they are not all in one zone.
    fn link_pack(&mut self, members: &[Id]) -> Result<(), EngagementError<Id>>;

    /// Takes a mob out of its pack. Returns whether it was in one.
    fn leave_pack(&mut self, watcher: Id) -> bool;

    /// Returns whether a mob is idle, fighting or returning home. `None` if the entity is not a
    /// watcher.
    fn state_of(&self, entity: Id) -> Option<WatcherState>;

    /// Returns the position that a mob returns to when it resets. For an idle mob it is `None`,
    /// unless you have set a home.
    fn home_of(&self, watcher: Id) -> Option<Point>;

    /// Returns whether the entity is in a fight, or was in one within the last
    /// `combat_linger_seconds`.
    fn is_in_combat(&self, entity: Id) -> bool;

    /// Returns who fought a dead entity, for loot and experience. `None` unless it died in a fight.
    ///
    /// The credit lasts until the entity revives or despawns, so read it before you despawn the
    /// corpse.
    fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>>;
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    fn watch_with(&mut self, entity: Id, profile: usize) -> Result<(), EngagementError<Id>> {
        self.living(entity).ok_or(EngagementError::NotAlive(entity))?;
        self.give_profile(entity, profile);
        self.report_move(entity);
        Ok(())
    }

    /// Looks a watcher up, dead or alive.
    fn find_watcher(&self, entity: Id) -> Result<EntityRef<Id>, EngagementError<Id>> {
        let body = EntityRef::find(self.world, entity).ok_or(EngagementError::NotAlive(entity))?;
        self.watcher(entity).map(|_| body).ok_or(EngagementError::NotWatching(entity))
    }
}

impl<Id: EntityId> EngagementService<Id> for EngagementEditor<'_, Id> {
    fn watch(&mut self, entity: Id) -> Result<(), EngagementError<Id>> {
        self.watch_with(entity, Config::DEFAULT_PROFILE)
    }

    fn watch_as(&mut self, entity: Id, profile: &str) -> Result<(), EngagementError<Id>> {
        let found = self.config().find(Some(profile));
        let profile = found.ok_or_else(|| EngagementError::UnknownProfile(profile.into()))?;
        self.watch_with(entity, profile)
    }

    fn unwatch(&mut self, entity: Id) -> bool {
        if self.role(entity).is_none() {
            return false;
        }
        self.forget_suspended_fight(entity);
        self.set_phase(entity, Phase::Idle, EngagementCause::Removed);
        self.engagement.leave_pack(entity);
        self.engagement.change(entity, |record| record.watcher = None);
        // Its entries are engaged, and nothing would end them any more.
        self.threat.clear(entity);
        self.update_combat(entity);
        // Whoever it hit while it was idle would keep it for ever, and be held in no combat by that.
        for holder in self.threat.holders_of(entity) {
            self.record_entry(holder, entity);
        }
        true
    }

    fn engage(&mut self, watcher: Id, enemy: Id) -> Result<bool, EngagementError<Id>> {
        self.find_watcher(watcher)?;
        if let Some(dead) = [watcher, enemy].into_iter().find(|&id| self.living(id).is_none()) {
            return Err(EngagementError::NotAlive(dead));
        }
        if watcher == enemy {
            return Err(EngagementError::OwnEnemy(watcher));
        }
        Ok(self.engage_enemy(watcher, enemy, EngagementCause::Told))
    }

    fn send_home(&mut self, watcher: Id) -> bool {
        let is_fighting = self.fight(watcher).is_some();
        if is_fighting {
            self.go_home(watcher, EngagementCause::Told);
        }
        is_fighting
    }

    fn report_home(&mut self, watcher: Id) -> bool {
        let is_returning = self.is_returning(watcher);
        if is_returning {
            self.come_home(watcher, EngagementCause::Told);
        }
        is_returning
    }

    fn set_home(&mut self, watcher: Id, home: Option<Point>) -> Result<(), EngagementError<Id>> {
        let zone = self.find_watcher(watcher)?.state.zone;
        check_position(home.unwrap_or_default()).map_err(EngagementError::Home)?;
        let new = home.map(|home| Place::new(zone, home));
        self.engagement.change(watcher, |record| {
            let Some(Watcher { phase, fixed_home, last_home, .. }) = &mut record.watcher else {
                return;
            };
            (*fixed_home, *last_home) = (new, None);
            match (phase, new) {
                (Phase::Fighting(fight), Some(new)) => (fight.home, fight.anchor) = (new, new),
                (Phase::Returning { home }, Some(new)) => *home = new,
                _ => {}
            }
        });
        Ok(())
    }

    fn link_pack(&mut self, members: &[Id]) -> Result<(), EngagementError<Id>> {
        let found = members.iter().map(|&member| self.find_watcher(member));
        let found: Vec<_> = found.collect::<Result<_, _>>()?;
        if let Some(stray) = found.iter().find(|member| member.state.zone != found[0].state.zone) {
            return Err(EngagementError::PackAcrossZones(found[0].id, stray.id));
        }
        let mut members = members.to_vec();
        members.sort_unstable();
        members.dedup();
        members.iter().for_each(|&member| _ = self.engagement.leave_pack(member));
        self.engagement.form_pack(&members);
        if members.iter().any(|&member| self.fight(member).is_some()) {
            members.retain(|&member| self.engagement.state_of(member) == Some(WatcherState::Idle));
            members.into_iter().for_each(|member| _ = self.rejoin_pack(member));
        }
        Ok(())
    }

    delegate! {
        to self.engagement {
            fn leave_pack(&mut self, watcher: Id) -> bool;
            fn state_of(&self, entity: Id) -> Option<WatcherState>;
            fn home_of(&self, watcher: Id) -> Option<Point>;
            fn is_in_combat(&self, entity: Id) -> bool;
            fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>>;
        }
    }
}
