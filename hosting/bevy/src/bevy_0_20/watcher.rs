//! The component that gives a combatant an engagement profile.

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::EngagementService;

use super::{error::SyncError, host::CombatMut, ledger::Ledger};

/// Gives a [`Combatant`](super::Combatant) an aggro profile, so that it aggroes, calls for help, leashes and goes home.
///
/// Its weapons then fire only in a fight. The host must have engagement.
///
/// `Watcher::default()` uses the default profile. To change the profile, replace the component: a fight that is under
/// way goes on. Removing the component ends the fight at once.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn spawn_camp(mut commands: Commands) {
///     commands.spawn((Combatant::npc(), Watcher::default(), Weapons::named("claws")));
///     commands.spawn((Combatant::npc(), Watcher::named("sentry"), Weapons::named("bow")));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Watcher {
    profile: Option<String>,
}

impl Watcher {
    /// Uses the profile that has this name in the host's options, under `engagement.profiles`.
    pub fn named(profile: impl Into<String>) -> Self {
        Self { profile: Some(profile.into()) }
    }

    /// The name of its profile, or `None` for the default one.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }
}

/// It runs before weapons are given, so that a watcher is never attached while it is idle.
pub(super) fn sync_watchers<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    changed: Query<(Entity, &Watcher), Changed<Watcher>>,
    watchers: Query<&Watcher>,
    mut errors: MessageWriter<SyncError>,
) {
    let (mut host, Ledger { to_arm, stale, .. }) = (combat.host(), &mut *ledger);
    let due = to_arm.keys().filter_map(|&entity| Some((entity, watchers.get(entity).ok()?)));
    let others = changed.iter().filter(|(entity, _)| !to_arm.contains_key(entity));
    for (entity, watcher) in due.chain(others) {
        // Its turn comes when it joins or is revived.
        if !host.is_alive(entity) {
            continue;
        }
        stale.insert(entity);
        let outcome = match watcher.profile() {
            Some(profile) => host.engagement_mut().watch_as(entity, profile),
            None => host.engagement_mut().watch(entity),
        };
        if let Err(error) = outcome {
            SyncError::Watcher { entity, error }.report(&mut errors);
        }
    }
}
