//! The service traits. Write your game code against them, and you can test it with mocks.
//!
//! [`CastControl`] is exported only from this module, so that a glob import of the crate does not
//! bring its method names into scope.

use core::time::Duration;

use delegate::delegate;

use crate::{
    ability::{Abilities, AbilityId, ActivationError, Cast, Charges, WorldCaster},
    game::Game,
    id::EntityId,
};

pub use crate::{ability::AbilityService, query::QueryService};

/// Reads and changes cooldowns and running casts, and interrupts casts.
///
/// Unlike [`AbilityService`], it needs no world and no game state. On a host, a change also fails
/// if the entity is not in the world.
pub trait CastControl<Id> {
    /// Ends a cooldown early and restores every charge. Returns whether the cooldown was running.
    fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;

    /// Sets the time left on an ability's cooldown. Zero clears it.
    ///
    /// # Errors
    ///
    /// The same as for [`Abilities::set_cooldown`].
    fn set_cooldown(
        &mut self,
        entity: Id,
        ability: &str,
        left: Duration,
    ) -> Result<(), ActivationError<Id>>;

    /// Sets the time left on a shared cooldown, such as the global cooldown. Zero clears it.
    ///
    /// # Errors
    ///
    /// The same as for [`Abilities::set_shared_cooldown`].
    fn set_shared_cooldown(
        &mut self,
        entity: Id,
        name: &str,
        left: Duration,
    ) -> Result<(), ActivationError<Id>>;

    /// Interrupts the source's cast or channel. Returns `false` if the source is not casting.
    fn interrupt(&mut self, source: Id) -> bool;

    /// The time until the entity can use the ability again. It is zero if the entity has a charge,
    /// or no ability has the name.
    fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;

    /// The time left on a shared cooldown. It is zero if that is not running, or the name is
    /// unknown.
    fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;

    /// The source's running cast or channel and its time left, or `None` if the source is not
    /// casting.
    fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;

    /// Returns the name for an event's [`AbilityId`], or `None` if no ability has that id.
    fn ability_name(&self, ability: AbilityId) -> Option<&str>;

    /// The entity's charges of the ability, or `None` if no ability has the name.
    fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;

    /// Sets the time left on a cast or channel, as for pushback. Returns `false` if the source is
    /// not casting.
    fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
}

impl<Id: EntityId> CastControl<Id> for Abilities<Id> {
    delegate! {
        to self {
            fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
            fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
            fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;
            fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Result<(), ActivationError<Id>>;
            fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Result<(), ActivationError<Id>>;
            fn interrupt(&mut self, source: Id) -> bool;
            fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;
            fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;
            fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;
            fn ability_name(&self, ability: AbilityId) -> Option<&str>;
        }
    }
}

impl<Id: EntityId, G: Game, W> CastControl<Id> for WorldCaster<'_, '_, '_, Id, G, W> {
    delegate! {
        to self.abilities_mut() {
            fn set_cast_time_left(&mut self, source: Id, left: Duration) -> bool;
            fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;
            fn set_cooldown(&mut self, entity: Id, ability: &str, left: Duration) -> Result<(), ActivationError<Id>>;
            fn set_shared_cooldown(&mut self, entity: Id, name: &str, left: Duration) -> Result<(), ActivationError<Id>>;
            fn interrupt(&mut self, source: Id) -> bool;
        }
        to self.abilities() {
            fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;
            fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;
            fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;
            fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;
            fn ability_name(&self, ability: AbilityId) -> Option<&str>;
        }
    }
}
