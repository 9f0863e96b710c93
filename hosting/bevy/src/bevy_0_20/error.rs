//! Why the host did not take an entity's components.

use bevy_ecs::prelude::*;
use targeting_hosting::{EngagementError, GeometryError, TargetingError, WeaponSlot, WorldError};
use thiserror::Error;

/// A component that the host rejected. The plugin sends this as a message, and logs it as a warning.
///
/// The host keeps its last good value for that component, and other entities are not affected. To recover, correct the
/// component.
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
    /// The `Transform` of the entity or of an ancestor gives a position or a facing that is NaN or out of range.
    ///
    /// The entity stays at its last good position, or out of combat if it had none. This is reported only once until
    /// you correct it.
    #[error("the `Transform` of {entity} or of an ancestor: {error}")]
    #[non_exhaustive]
    Transform {
        /// The entity that has the component.
        entity: Entity,
        /// The number at fault.
        error: GeometryError,
    },
    /// The entity's ancestors form a loop, so it has no position. It is treated like one with an invalid `Transform`.
    #[error("the ancestors of {entity} form a loop of `ChildOf`")]
    #[non_exhaustive]
    ParentLoop {
        /// The entity that has the component.
        entity: Entity,
    },
    /// The entity's [`Combatant`](super::Combatant) has an invalid number, or your own spatial index rejected it.
    #[error("the `Combatant` of {entity}: {error}")]
    #[non_exhaustive]
    Combatant {
        /// The entity that has the component.
        entity: Entity,
        /// The host's error.
        error: WorldError<Entity>,
    },
    /// One of the entity's [`Weapons`](super::Weapons) has an invalid number or an unknown name, or needs a piece or a
    /// hook that the host lacks. Its other weapons work.
    #[error("slot {} in the `Weapons` of {entity}: {error}", slot.0)]
    #[non_exhaustive]
    Weapon {
        /// The entity that has the component.
        entity: Entity,
        /// The weapon's slot.
        slot: WeaponSlot,
        /// The host's error.
        error: TargetingError<Entity>,
    },
    /// The entity's [`Watcher`](super::Watcher) names an unknown aggro profile, or the host has no engagement.
    #[error("the `Watcher` of {entity}: {error}")]
    #[non_exhaustive]
    Watcher {
        /// The entity that has the component.
        entity: Entity,
        /// The host's error.
        error: EngagementError<Entity>,
    },
    /// The host rejected the entity's [`OrderedOn`](super::OrderedOn), so the plugin has removed that component.
    #[error("the `OrderedOn` of {entity}: {error}")]
    #[non_exhaustive]
    Order {
        /// The entity that has the component.
        entity: Entity,
        /// The host's error.
        error: TargetingError<Entity>,
    },
    /// A component has no effect on this entity, such as a `MountedWeapon` with no `Combatant` ancestor.
    #[error("{entity} has {advice}")]
    #[non_exhaustive]
    Misplaced {
        /// The entity that has the component.
        entity: Entity,
        /// What is wrong, and what to add.
        advice: &'static str,
    },
    /// Bevy cannot supply the system parameter that your hooks borrow, as when a `Single` in it matches no entity.
    ///
    /// The host does not tick until the parameter is valid again. This is reported only once in that time.
    #[error(
        "combat is held up, as the seams' parameter is not valid: {cause}. Put each `Single` in it inside an `Option`"
    )]
    #[non_exhaustive]
    Seams {
        /// The parameter's field at fault, with Bevy's message.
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

    /// Returns the entity that the error is about, or `Entity::PLACEHOLDER` for [`Seams`](Self::Seams).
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
