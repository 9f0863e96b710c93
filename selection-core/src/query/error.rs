//! Why a query was refused.

use alloc::string::String;

use thiserror::Error;

use crate::{
    id::{Actor, WorldId},
    space::GeometryError,
};

/// Why a query was refused.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum QueryError<Id> {
    /// The limit is not from 1 to 256.
    #[error("a query's limit must be from 1 to 256, not {0}")]
    InvalidLimit(usize),
    /// A point, radius or angle is out of range.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// The source is not in the world.
    #[error("the source {0:?} is not in the world")]
    UnknownSource(Id),
    /// The actor represents no live entity in the source's zone.
    #[error("{0:?} represents no live entity here")]
    UnresolvedActor(Actor),
    /// No provider has this name.
    #[error("there is no provider named `{0}`")]
    UnknownProvider(String),
    /// The provider is bound to this world, and was asked about another.
    #[error("the provider is bound to another world, {0:?}")]
    OtherWorld(WorldId),
    /// The parameter with this name and value is unnamed, NaN or infinite.
    #[error("a parameter must be named and finite, unlike `{0}` = {1}")]
    InvalidParameter(String, f64),
    /// The provider that is registered under this name did not name itself in its answer.
    #[error("the provider `{0}` gave an answer with no name")]
    UnnamedAnswer(String),
    /// The provider with this name failed, for this reason.
    #[error("the provider `{0}` failed: {1}")]
    ProviderFailed(String, String),
    /// The query leaves out the hidden, and the host's visibility seam cannot be asked without the game's state.
    #[error(
        "`without_hidden` must ask the visibility seam: run the query on `Host::world_with(game)`"
    )]
    NeedsGame,
    /// The provider with this name was asked from inside itself.
    #[error("the provider `{0}` was queried from inside itself")]
    Reentrant(String),
    /// The query names a zone, and is a `hit`, `without_hidden` or `with_relation`, which go by the source.
    #[error(
        "`hit`, `without_hidden` and `with_relation` need a source, and the query names only a zone"
    )]
    NeedsSource,
    /// The game's score for this entity is NaN.
    #[error("the score of {0:?} is NaN")]
    InvalidScore(Id),
    /// The query keeps one relation, and runs on a world that does not know of sides.
    #[error("`with_relation` must ask the hostility: run the query on `world_with(game)`")]
    NeedsSides,
}
