//! Why a host refuses. A refusal changes nothing.

use selection_core::{
    AbilityOptionError, Actor, GeometryError, IndexError, OptionError, SnapshotError,
};
use targeting_core::{EngagementOptionError, TargetingError, Weapon};
use targeting_support::storage::BadSnapshot;
use thiserror::Error;
use threat_core::{ThreatOptionError, ThreatSnapshotError};

use crate::config::{HostConfig, PieceKind};

/// Why a host could not be built. Each message starts with the config section that it is about.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum BuildError<Id> {
    /// An option in the section `world` is invalid.
    #[error("world: {0}")]
    World(OptionError),
    /// An option in the section `threat` is invalid.
    #[error("threat: {0}")]
    Threat(ThreatOptionError),
    /// An option or a weapon in the section `targeting` is invalid.
    #[error("targeting: {0}")]
    Targeting(TargetingError<Id>),
    /// An option in the section `target_selection` is invalid.
    #[error("target_selection: {0}")]
    TargetSelection(OptionError),
    /// An option, an ability or a policy in the section `abilities` is invalid.
    #[error("abilities: {0}")]
    Abilities(AbilityOptionError),
    /// An option needs a piece or a hook that the builder was not given.
    #[error(
        "{option} needs `HostBuilder::{method}`: call that{}, or turn it off",
        or_its_section(method)
    )]
    #[non_exhaustive]
    Missing {
        /// The option's path in a config file.
        option: String,
        /// The builder's method that adds what is missing.
        method: &'static str,
    },
    /// An option or an aggro profile in the section `engagement` is invalid.
    #[error("engagement: {0}")]
    Engagement(EngagementOptionError),
    /// A profile's `casts` names an ability that is not defined.
    #[error("{option} names the ability `{ability}`, which is not in abilities.definitions")]
    #[non_exhaustive]
    UnknownAbility {
        /// The path of that `casts` in a config file.
        option: String,
        /// The name of the unknown ability.
        ability: String,
    },
    /// An ability picks from a provider that the builder was not given.
    #[error(
        "abilities.definitions.{ability}.pick names the provider `{provider}`: add it with `HostBuilder::provider`"
    )]
    #[non_exhaustive]
    UnknownProvider {
        /// The ability's name.
        ability: String,
        /// The provider's name.
        provider: String,
    },
    /// A list of teams in the section `sides` is contradictory, or needs `rule = "teams"`.
    #[error("sides.{key} {fault}")]
    #[non_exhaustive]
    Sides {
        /// `allies` or `neutral`.
        key: &'static str,
        /// What is wrong, in words.
        fault: String,
    },
}

impl<Id> BuildError<Id> {
    /// Returns the path of the key at fault, such as `targeting.weapons.flak.range`, so that a tool can point at its
    /// line.
    ///
    /// Pass the config that failed to build. If the value was inherited, the path is that of the key where it was
    /// written.
    pub fn key(&self, config: &HostConfig) -> String {
        config.origin_of(&self.key_in_force(config))
    }

    fn key_in_force(&self, config: &HostConfig) -> String {
        let weapon_key = |key: &str, is_at_fault: &dyn Fn(&Weapon) -> bool| {
            let targeting = config.targeting.clone().unwrap_or_default();
            // A named weapon may have inherited the fault from the default one.
            match targeting.weapons().find(|(_, weapon)| is_at_fault(weapon)) {
                Some((name, _)) if !is_at_fault(&targeting.default_weapon()) => {
                    format!("targeting.weapons.{name}.{key}")
                }
                _ => format!("targeting.{key}"),
            }
        };
        match self {
            Self::World(error) => format!("world.{}", error.option),
            Self::Threat(error) => format!("threat.{}", error.option),
            Self::TargetSelection(error) => format!("target_selection.{}", error.option),
            Self::Targeting(error) => match error {
                TargetingError::Option(error) => format!("targeting.{}", error.option),
                TargetingError::NamedWeapon(name, error) => {
                    format!("targeting.weapons.{name}.{}", error.option)
                }
                TargetingError::UnknownSelector(key) => {
                    weapon_key("selector", &|weapon| weapon.selector() == Some(key))
                }
                TargetingError::NoHealthSeam => {
                    weapon_key("expected_damage", &|weapon| weapon.expected_damage() > 0.0)
                }
                _ => "targeting".into(),
            },
            Self::Engagement(error) => match error {
                EngagementOptionError::Option(error) => format!("engagement.{}", error.option),
                EngagementOptionError::Profile(name, error) => {
                    format!("engagement.profiles.{name}.{}", error.option)
                }
                _ => "engagement".into(),
            },
            Self::Abilities(error) => match error {
                AbilityOptionError::Queue(error) => format!("abilities.{}", error.option),
                AbilityOptionError::Policy(name, error) => {
                    format!("abilities.policies.{name}.{}", error.option)
                }
                AbilityOptionError::Ability(name, error) => match error.option {
                    "amount" => format!("abilities.definitions.{name}.costs"),
                    // The error does not say whether it is the source's or the target's.
                    "at_least" | "at_most" => format!("abilities.definitions.{name}"),
                    key => format!("abilities.definitions.{name}.{key}"),
                },
                AbilityOptionError::UnknownPolicy(name, _) => {
                    format!("abilities.definitions.{name}.policy")
                }
                _ => "abilities".into(),
            },
            Self::Missing { option, .. } | Self::UnknownAbility { option, .. } => option.clone(),
            Self::UnknownProvider { ability, .. } => {
                format!("abilities.definitions.{ability}.pick")
            }
            Self::Sides { key, .. } => format!("sides.{key}"),
        }
    }
}

/// Why [`Host::reconfigure`](crate::Host::reconfigure) rejected a config. Each message starts with the section that it
/// is about.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ReconfigureError<Id> {
    /// The config is invalid, and building a new host from it would fail too.
    #[error(transparent)]
    Invalid(#[from] BuildError<Id>),
    /// The config adds or removes a piece, or changes `world.up_axis`, `world.id` or `sides.rule`.
    #[error("{option} is settled when a host is built, and cannot change while it runs")]
    #[non_exhaustive]
    Fixed {
        /// The path of the section or key in a config file.
        option: &'static str,
    },
    /// The config lacks a weapon or an aggro profile that an entity has, or an ability that is being cast.
    #[error("{option} cannot be removed while {entity:?} uses it")]
    #[non_exhaustive]
    InUse {
        /// The missing entry's path in a config file, such as `targeting.weapons.flak`.
        option: String,
        /// An entity that uses it: the one with the lowest id.
        entity: Id,
    },
    /// The config's `abilities.queue_capacity` is below what the activation queue holds now.
    #[error("abilities.queue_capacity is below the {queued} activations and results in the queue")]
    #[non_exhaustive]
    QueueTooLong {
        /// How many activations are waiting, or have a result that is not yet read.
        queued: usize,
    },
}

targeting_support::event_constructors! {
    ReconfigureError<Id> {
        Fixed { option: &'static str },
        InUse { option: String, entity: Id },
        QueueTooLong { queued: usize },
    }
}

/// Why a call that spawns, moves or changes an entity failed. The call has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum WorldError<Id> {
    /// The entity is not in the world.
    #[error("{0:?} is not in the world")]
    UnknownEntity(Id),
    /// An entity with this id is already in the world.
    #[error("{0:?} is already in the world")]
    AlreadySpawned(Id),
    /// A number for the entity, such as its position, facing or radius, is NaN, infinite or out of range.
    #[error("{0:?}: {1}")]
    Geometry(Id, GeometryError),
    /// The actor is already bound to another entity, whose id is given.
    #[error("{0:?} already represents {1:?}")]
    ActorTaken(Actor, Id),
    /// An entity cannot be hidden from itself.
    #[error("{0:?} cannot be hidden from itself")]
    HiddenFromItself(Id),
    /// An attribute's value is NaN or infinite.
    #[error("an attribute must be finite, not {0}")]
    NotFinite(f64),
    /// Your own spatial index returned an error.
    #[error(transparent)]
    Index(IndexError<Id>),
    /// An entity cannot have a pair relation with itself.
    #[error("{0:?} cannot have a relation with itself")]
    RelationWithItself(Id),
}

impl<Id> From<IndexError<Id>> for WorldError<Id> {
    fn from(error: IndexError<Id>) -> Self {
        match error {
            IndexError::UnknownEntity(id) => Self::UnknownEntity(id),
            IndexError::Geometry(id, error) => Self::Geometry(id, error),
            other => Self::Index(other),
        }
    }
}

/// Why a snapshot or a hand-off was not loaded.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum RestoreError<Id> {
    /// The data is damaged, or does not fit this host's options.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// The saved threat tables are damaged, or do not fit this host's options.
    #[error(transparent)]
    Threat(#[from] ThreatSnapshotError),
    /// A saved entity has an invalid number or an id that is in use, or the data refers to an entity that it does not
    /// hold.
    #[error("bad snapshot: {0}")]
    World(WorldError<Id>),
    /// A saved weapon needs a hook that this host lacks.
    #[error("the snapshot does not fit this host: {0}")]
    Weapon(TargetingError<Id>),
    /// The data needs a piece that this host lacks. This holds the name of the builder's method that adds it.
    #[error(
        "the snapshot does not fit this host: build it with `HostBuilder::{0}`, or a section `[{0}]`"
    )]
    MissingPiece(&'static str),
}

impl<Id> From<WorldError<Id>> for RestoreError<Id> {
    fn from(error: WorldError<Id>) -> Self {
        Self::World(error)
    }
}

/// A game that is configured by a file adds a piece there, and a seam only in code.
fn or_its_section(method: &str) -> String {
    let is_piece = PieceKind::ALL.iter().any(|piece| piece.method() == method);
    if is_piece { format!(", or give the config a section `[{method}]`") } else { String::new() }
}

#[doc(hidden)]
impl<Id> From<BadSnapshot> for RestoreError<Id> {
    fn from(fault: BadSnapshot) -> Self {
        Self::Snapshot(fault.into())
    }
}
