//! Why a change to the attackers was refused.

use alloc::string::String;

use selection_core::{OptionError, WeaponSlot};
use thiserror::Error;

/// Why a call to auto-attack failed, or why its options are invalid. A call that fails changes
/// nothing.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum TargetingError<Id> {
    /// An option, or a value of the weapon that you passed, is out of range.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// The weapon with this name in the options has a value that is out of range.
    #[error("weapon `{0}`: {1}")]
    NamedWeapon(String, OptionError),
    /// The options have no weapon with this name.
    #[error("there is no weapon named `{0}`")]
    UnknownWeapon(String),
    /// The entity has no weapon in this slot.
    #[error("{0:?} has no weapon in {1:?}")]
    EmptySlot(Id, WeaponSlot),
    /// The entity's auto-attack is off. Call `attach` first.
    #[error("{0:?} is not attached")]
    NotAttached(Id),
    /// The entity is dead, or not in the world.
    #[error("{0:?} is dead or not in the world")]
    NotAlive(Id),
    /// A weapon's `selector` is this key, and no selector is registered with it.
    #[error(
        "there is no selector named `{0}`: add it with `HostBuilder::named_selector`, or without a host to `AttackSeams::with_named_selectors`"
    )]
    UnknownSelector(String),
    /// Overkill prevention (`expected_damage`) is in use, but the host has no `health` hook.
    #[error(
        "`expected_damage` needs the health hook: set it with `HostBuilder::health`, or `health_fn` for a closure"
    )]
    NoHealthSeam,
    /// The host was built without auto-attack.
    #[error("this host has no auto-attack: add it with `HostBuilder::targeting`")]
    Disabled,
    /// The entity was ordered to attack itself.
    #[error("{0:?} cannot be ordered to attack itself")]
    OrderOnItself(Id),
    /// The new options lack the weapon with this name, and this entity has it equipped.
    #[error("weapon `{0}` cannot be removed while {1:?} holds it")]
    WeaponInUse(String, Id),
}
