//! Why the host did not take an entity's components.

use bevy_ecs::prelude::*;
use targeting_hosting::{EngagementError, GeometryError, TargetingError, WeaponSlot, WorldError};
use thiserror::Error;

/// A component that the host refused. It is written as a message, and logged as a warning.
///
/// The host keeps what it had for that component, and nobody else is held up. Mending the component
/// is enough to recover.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn cull_broken(mut errors: MessageReader<SyncError>, mut commands: Commands) {
///     for error in errors.read() {
///         eprintln!("{error}");
///         commands.entity(error.entity()).try_despawn();
///     }
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum SyncError {
    /// Its transform, or an ancestor's, gives a place or a facing that is NaN or out of range. It
    /// stays at its last good place, or out of combat if it had none. This is reported once until it
    /// is mended.
    #[error("the `Transform` of {entity} or of an ancestor: {error}")]
    #[non_exhaustive]
    Transform {
        /// Whose.
        entity: Entity,
        /// The number at fault.
        error: GeometryError,
    },
    /// Its ancestors form a loop, so it has no place. That counts as a bad transform.
    #[error("the ancestors of {entity} form a loop of `ChildOf`")]
    #[non_exhaustive]
    ParentLoop {
        /// Whose.
        entity: Entity,
    },
    /// Its [`Combatant`](super::Combatant) has a bad number, or the game's own index refused it.
    #[error("the `Combatant` of {entity}: {error}")]
    #[non_exhaustive]
    Combatant {
        /// Whose.
        entity: Entity,
        /// Why.
        error: WorldError<Entity>,
    },
    /// One of its [`Weapons`](super::Weapons) has a bad number or an unknown name, or needs what the
    /// host lacks. Its other weapons work.
    #[error("slot {} in the `Weapons` of {entity}: {error}", slot.0)]
    #[non_exhaustive]
    Weapon {
        /// Whose.
        entity: Entity,
        /// Which.
        slot: WeaponSlot,
        /// Why.
        error: TargetingError<Entity>,
    },
    /// Its [`Watcher`](super::Watcher) names an unknown profile, or the host has no engagement.
    #[error("the `Watcher` of {entity}: {error}")]
    #[non_exhaustive]
    Watcher {
        /// Whose.
        entity: Entity,
        /// Why.
        error: EngagementError<Entity>,
    },
    /// Its [`OrderedOn`](super::OrderedOn) was refused, and has been removed.
    #[error("the `OrderedOn` of {entity}: {error}")]
    #[non_exhaustive]
    Order {
        /// Whose.
        entity: Entity,
        /// Why.
        error: TargetingError<Entity>,
    },
    /// One of its components does nothing where it is.
    #[error("{entity} has {advice}")]
    #[non_exhaustive]
    Misplaced {
        /// Whose.
        entity: Entity,
        /// What is wrong, and what to add.
        advice: &'static str,
    },
    /// The seams' parameter cannot be had, as when its `Single` matches no entity. The host does not tick until it can.
    /// This is reported once until then.
    #[error(
        "combat is held up, as the seams' parameter is not valid: {cause}. Put each `Single` in it inside an `Option`"
    )]
    #[non_exhaustive]
    Seams {
        /// The field, and what Bevy says of it.
        cause: String,
    },
}

impl SyncError {
    /// Makes a [`Transform`](Self::Transform), for testing the code that handles it.
    pub fn transform(entity: Entity, error: GeometryError) -> Self {
        Self::Transform { entity, error }
    }

    /// Makes a [`ParentLoop`](Self::ParentLoop), for testing the code that handles it.
    pub fn parent_loop(entity: Entity) -> Self {
        Self::ParentLoop { entity }
    }

    /// Makes a [`Combatant`](Self::Combatant), for testing the code that handles it.
    pub fn combatant(entity: Entity, error: WorldError<Entity>) -> Self {
        Self::Combatant { entity, error }
    }

    /// Makes a [`Weapon`](Self::Weapon), for testing the code that handles it.
    pub fn weapon(entity: Entity, slot: WeaponSlot, error: TargetingError<Entity>) -> Self {
        Self::Weapon { entity, slot, error }
    }

    /// Makes a [`Watcher`](Self::Watcher), for testing the code that handles it.
    pub fn watcher(entity: Entity, error: EngagementError<Entity>) -> Self {
        Self::Watcher { entity, error }
    }

    /// Makes an [`Order`](Self::Order), for testing the code that handles it.
    pub fn order(entity: Entity, error: TargetingError<Entity>) -> Self {
        Self::Order { entity, error }
    }

    /// Makes a [`Misplaced`](Self::Misplaced), for testing the code that handles it.
    pub fn misplaced(entity: Entity, advice: &'static str) -> Self {
        Self::Misplaced { entity, advice }
    }

    /// Makes a [`Seams`](Self::Seams), for testing the code that handles it.
    pub fn seams(cause: impl Into<String>) -> Self {
        Self::Seams { cause: cause.into() }
    }

    /// The entity that it is about, or `Entity::PLACEHOLDER` for [`Seams`](Self::Seams).
    pub fn entity(&self) -> Entity {
        match *self {
            Self::Transform { entity, .. }
            | Self::ParentLoop { entity }
            | Self::Combatant { entity, .. }
            | Self::Weapon { entity, .. }
            | Self::Watcher { entity, .. }
            | Self::Order { entity, .. }
            | Self::Misplaced { entity, .. } => entity,
            Self::Seams { .. } => Entity::PLACEHOLDER,
        }
    }

    /// It is logged too, since a game that reads no such message would see only a unit that does nothing.
    pub(super) fn report(self, errors: &mut MessageWriter<Self>) {
        log::warn!("{self}");
        errors.write(self);
    }
}
