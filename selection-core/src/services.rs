//! The traits that game code depends on, and can mock.
//!
//! [`CastControl`] is only here, so that a glob import of the crate brings in none of its method names.

use core::time::Duration;

use delegate::delegate;

use crate::{
    ability::{Abilities, AbilityId, ActivationError, Cast, Charges, WorldCaster},
    game::Game,
    id::EntityId,
};

pub use crate::{ability::AbilityService, query::QueryService};

/// Cooldowns, running casts and interrupts. Unlike [`AbilityService`], it needs no world and no game state.
///
/// On a host, a change also fails for an entity that is not in the world.
pub trait CastControl<Id> {
    /// Ends a cooldown early, and says whether it was running.
    fn reset_cooldown(&mut self, entity: Id, ability: &str) -> bool;

    /// Replaces what is left of an ability's cooldown.
    ///
    /// # Errors
    ///
    /// As [`Abilities::set_cooldown`].
    fn set_cooldown(
        &mut self,
        entity: Id,
        ability: &str,
        left: Duration,
    ) -> Result<(), ActivationError<Id>>;

    /// Replaces what is left of a shared cooldown, such as the global cooldown.
    ///
    /// # Errors
    ///
    /// As [`Abilities::set_shared_cooldown`].
    fn set_shared_cooldown(
        &mut self,
        entity: Id,
        name: &str,
        left: Duration,
    ) -> Result<(), ActivationError<Id>>;

    /// Makes the source's cast fail, and says whether it had one.
    fn interrupt(&mut self, source: Id) -> bool;

    /// How long until the entity can use the ability again.
    fn cooldown_left(&self, entity: Id, ability: &str) -> Duration;

    /// How long until a shared cooldown is free.
    fn shared_cooldown_left(&self, entity: Id, name: &str) -> Duration;

    /// What the source is casting, and how long that has left.
    fn casting(&self, source: Id) -> Option<(Cast<'_, Id>, Duration)>;

    /// The name of the ability that an event is about.
    fn ability_name(&self, ability: AbilityId) -> Option<&str>;

    /// How many uses of the ability the entity has stored. `None` if no ability has the name.
    fn charges(&self, entity: Id, ability: &str) -> Option<Charges>;

    /// Moves the end of the source's cast or channel, as for pushback, and says whether it has one.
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
