//! Why a host refuses. A refusal changes nothing.

use selection_core::{
    AbilityOptionError, Actor, GeometryError, IndexError, OptionError, SnapshotError,
};
use targeting_core::{EngagementOptionError, TargetingError, Weapon};
use targeting_support::storage::BadSnapshot;
use thiserror::Error;
use threat_core::{ThreatOptionError, ThreatSnapshotError};

use crate::config::{HostConfig, PieceKind};

/// What is wrong with a builder. Each message starts with the section of the config that it is about.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum BuildError<Id> {
    /// A bad option of the world.
    #[error("world: {0}")]
    World(OptionError),
    /// A bad option of threat.
    #[error("threat: {0}")]
    Threat(ThreatOptionError),
    /// A bad option or weapon of auto-attack.
    #[error("targeting: {0}")]
    Targeting(TargetingError<Id>),
    /// A bad option of the selected target.
    #[error("target_selection: {0}")]
    TargetSelection(OptionError),
    /// A bad ability or policy.
    #[error("abilities: {0}")]
    Abilities(AbilityOptionError),
    /// An option is on without the piece or seam that it works through.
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
    /// A bad option or profile of engagement.
    #[error("engagement: {0}")]
    Engagement(EngagementOptionError),
    /// A profile's `casts` names an ability that is not defined.
    #[error("{option} names the ability `{ability}`, which is not in abilities.definitions")]
    #[non_exhaustive]
    UnknownAbility {
        /// The path of that `casts` in a config file.
        option: String,
        /// The name that it lists.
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
        /// The provider's.
        provider: String,
    },
    /// A list of teams that cannot be obeyed.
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
    /// The path of the key that it is about, such as `targeting.weapons.flak.range`, so that a tool can point at
    /// its line. `config` is the one that was refused. For an inherited value, it is the key where that was written.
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

/// Why a running host did not take a config. Each message starts with the section that it is about.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ReconfigureError<Id> {
    /// The builder would refuse it too.
    #[error(transparent)]
    Invalid(#[from] BuildError<Id>),
    /// It adds or removes a piece, or changes a key that the game's own data depends on.
    #[error("{option} is settled when a host is built, and cannot change while it runs")]
    #[non_exhaustive]
    Fixed {
        /// The path of the section or key in a config file.
        option: &'static str,
    },
    /// It lacks a weapon or profile that is held, or an ability that is being cast.
    #[error("{option} cannot be removed while {entity:?} uses it")]
    #[non_exhaustive]
    InUse {
        /// Its path in a config file, such as `targeting.weapons.flak`.
        option: String,
        /// The lowest id that uses it.
        entity: Id,
    },
    /// Its `queue_capacity` is below what the queue holds now.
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

/// Why a change to the world was refused.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum WorldError<Id> {
    /// The entity is not in the world.
    #[error("{0:?} is not in the world")]
    UnknownEntity(Id),
    /// An entity with this id is in the world.
    #[error("{0:?} is already in the world")]
    AlreadySpawned(Id),
    /// The entity was given a number that it cannot have.
    #[error("{0:?}: {1}")]
    Geometry(Id, GeometryError),
    /// The actor already represents this other entity.
    #[error("{0:?} already represents {1:?}")]
    ActorTaken(Actor, Id),
    /// An entity always sees itself.
    #[error("{0:?} cannot be hidden from itself")]
    HiddenFromItself(Id),
    /// An attribute's value is NaN or infinite.
    #[error("an attribute must be finite, not {0}")]
    NotFinite(f64),
    /// The game's own index refused for a reason of its own.
    #[error(transparent)]
    Index(IndexError<Id>),
    /// A relation is between two entities.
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
    /// It is damaged, or does not fit this host's options.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// Its threat tables are damaged, or do not fit this host's options.
    #[error(transparent)]
    Threat(#[from] ThreatSnapshotError),
    /// An entity has a bad number or an id that is taken, or is referred to but missing.
    #[error("bad snapshot: {0}")]
    World(WorldError<Id>),
    /// A weapon needs a seam that this host lacks.
    #[error("the snapshot does not fit this host: {0}")]
    Weapon(TargetingError<Id>),
    /// It has the piece that this method of the builder adds, and this host does not.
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
