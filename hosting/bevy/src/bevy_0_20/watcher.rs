//! The component that gives a combatant an engagement profile.

use bevy_ecs::prelude::*;

/// Gives a [`Combatant`](super::Combatant) an engagement profile: it notices enemies, calls for help,
/// leashes and goes home, and its weapons fire only in a fight. The host needs engagement.
///
/// The default has the default profile. Replace the component to change profile, and a fight goes
/// on. Removing it ends the fight at once.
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
#[must_use]
pub struct Watcher {
    profile: Option<String>,
}

impl Watcher {
    /// A watcher with one of the profiles in the host's options.
    pub fn named(profile: impl Into<String>) -> Self {
        Self { profile: Some(profile.into()) }
    }

    /// The name of its profile, or `None` for the default one.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }
}
