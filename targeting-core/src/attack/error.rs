//! Why a change to the attackers was refused.

use alloc::string::String;

use selection_core::{OptionError, WeaponSlot};
use thiserror::Error;

/// Why options, or a change to an attacker, were refused. Nothing changes.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum TargetingError<Id> {
    /// An option, or a weapon that was being equipped, has a bad number.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// The weapon with this name in the options has a bad number.
    #[error("weapon `{0}`: {1}")]
    NamedWeapon(String, OptionError),
    /// The options have no weapon with this name.
    #[error("there is no weapon named `{0}`")]
    UnknownWeapon(String),
    /// The entity has no weapon in this slot.
    #[error("{0:?} has no weapon in {1:?}")]
    EmptySlot(Id, WeaponSlot),
    /// The entity is not an attacker.
    #[error("{0:?} is not attached")]
    NotAttached(Id),
    /// The entity is dead, or not in the host's world.
    #[error("{0:?} is dead or not in the world")]
    NotAlive(Id),
    /// A weapon names a selector that the host or the seams do not have.
    #[error(
        "there is no selector named `{0}`: add it with `HostBuilder::named_selector`, or without a host to `AttackSeams::with_named_selectors`"
    )]
    UnknownSelector(String),
    /// A weapon prevents overkill, and the host cannot read health.
    #[error(
        "`expected_damage` needs the health seam: set it with `HostBuilder::health`, or `health_fn` for a closure"
    )]
    NoHealthSeam,
    /// The host was built without auto-attack.
    #[error("this host has no auto-attack: add it with `HostBuilder::targeting`")]
    Disabled,
    /// The entity was ordered to attack itself.
    #[error("{0:?} cannot be ordered to attack itself")]
    OrderOnItself(Id),
    /// New options lack the weapon with this name, which this entity holds.
    #[error("weapon `{0}` cannot be removed while {1:?} holds it")]
    WeaponInUse(String, Id),
}
