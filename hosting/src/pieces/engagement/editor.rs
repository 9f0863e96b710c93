//! Engagement as a game reads and changes it.

use std::{fmt, ops::Deref};

use delegate::delegate;
use selection_core::{EntityId, Point};
use targeting_core::{
    Engagement, EngagementEditor, EngagementError, EngagementService, KillCredit, WatcherState,
};

use crate::simulation::{Simulation, State};

impl<Id: EntityId> Simulation<Id> {
    /// Returns the aggro state for reading: what each mob is doing, who is in combat, and kill credit.
    ///
    /// It is empty if the host has no engagement. A change made through [`threat_mut`](Self::threat_mut) shows here
    /// only after the next tick, or the next call that changes the host.
    pub fn engagement(&self) -> &Engagement<Id> {
        &self.state().cores.engagement
    }

    /// Returns a handle that changes aggro: it gives mobs their profiles, homes and packs, and starts and ends their
    /// fights.
    pub fn engagement_mut(&mut self) -> HostEngagement<'_, Id> {
        HostEngagement(self.lend())
    }
}

/// The handle that changes a host's aggro state, from [`Simulation::engagement_mut`].
///
/// Its calls come from its [`EngagementService`] implementation. It dereferences to [`Engagement`] for reading.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// let builder = Host::<u64>::builder().threat(ThreatOptions::default());
/// let mut host = builder.engagement(EngagementOptions::default().with_auto_watch_npcs(true)).build()?;
/// let (wolf, cub, player) = (1, 2, 3);
/// host.spawn(wolf, EntityState::npc([0.0; 3]))?;
/// host.spawn(cub, EntityState::npc([9.0, 0.0, 0.0]))?;
/// host.spawn(player, EntityState::player([20.0, 0.0, 0.0]))?;
///
/// host.engagement_mut().link_pack(&[wolf, cub])?;
/// host.report_damage(player, cub, 10.0)?;
/// assert_eq!(host.engagement().state_of(wolf), Some(WatcherState::Fighting));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct HostEngagement<'a, Id>(&'a mut State<Id>);

impl<Id: EntityId> HostEngagement<'_, Id> {
    fn edit<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> Result<R, EngagementError<Id>>,
    ) -> Result<R, EngagementError<Id>> {
        self.0.edit_engagement(change).unwrap_or(Err(EngagementError::Disabled))
    }
}

impl<Id: EntityId> EngagementService<Id> for HostEngagement<'_, Id> {
    fn watch(&mut self, entity: Id) -> Result<(), EngagementError<Id>> {
        self.edit(|editor| editor.watch(entity)).map(|()| self.0.arm_if_fighting(entity))
    }

    fn watch_as(&mut self, entity: Id, profile: &str) -> Result<(), EngagementError<Id>> {
        self.edit(|editor| editor.watch_as(entity, profile))
            .map(|()| self.0.arm_if_fighting(entity))
    }

    fn unwatch(&mut self, entity: Id) -> bool {
        self.0.edit_engagement(|editor| editor.unwatch(entity)) == Some(true)
    }

    fn engage(&mut self, watcher: Id, enemy: Id) -> Result<bool, EngagementError<Id>> {
        self.edit(|editor| editor.engage(watcher, enemy))
    }

    fn send_home(&mut self, watcher: Id) -> bool {
        self.0.edit_engagement(|editor| editor.send_home(watcher)) == Some(true)
    }

    fn report_home(&mut self, watcher: Id) -> bool {
        self.0.edit_engagement(|editor| editor.report_home(watcher)) == Some(true)
    }

    fn set_home(&mut self, watcher: Id, home: Option<Point>) -> Result<(), EngagementError<Id>> {
        self.edit(|editor| editor.set_home(watcher, home))
    }

    fn link_pack(&mut self, members: &[Id]) -> Result<(), EngagementError<Id>> {
        self.edit(|editor| editor.link_pack(members))
    }

    fn leave_pack(&mut self, watcher: Id) -> bool {
        self.0.edit_engagement(|editor| editor.leave_pack(watcher)) == Some(true)
    }

    delegate! {
        to self.0.cores.engagement {
            fn state_of(&self, entity: Id) -> Option<WatcherState>;
            fn home_of(&self, watcher: Id) -> Option<Point>;
            fn is_in_combat(&self, entity: Id) -> bool;
            fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>>;
        }
    }
}

impl<Id> Deref for HostEngagement<'_, Id> {
    type Target = Engagement<Id>;

    fn deref(&self) -> &Self::Target {
        &self.0.cores.engagement
    }
}

impl<Id: EntityId> fmt::Debug for HostEngagement<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HostEngagement").field(&**self).finish()
    }
}
