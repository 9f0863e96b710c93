//! Why a query failed.

use alloc::string::String;

use thiserror::Error;

use crate::{
    id::{Actor, WorldId},
    space::GeometryError,
};

/// Why a query failed.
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
    /// The actor represents no entity in the world.
    ///
    /// For [`Query::hit`](crate::Query::hit), this also covers an entity in another zone than the
    /// source, and a corpse when the query wants only the living.
    #[error("{0:?} represents no live entity here")]
    UnresolvedActor(Actor),
    /// No provider has this name.
    #[error("there is no provider named `{0}`")]
    UnknownProvider(String),
    /// The provider is bound to the world with this id, and the query ran on a different world.
    #[error("the provider is bound to another world, {0:?}")]
    OtherWorld(WorldId),
    /// A parameter has an empty name, or a value that is NaN or infinite. The fields are its name
    /// and value.
    #[error("a parameter must be named and finite, unlike `{0}` = {1}")]
    InvalidParameter(String, f64),
    /// The provider that is registered with this name returned an answer with a blank name.
    #[error("the provider `{0}` gave an answer with no name")]
    UnnamedAnswer(String),
    /// The provider with this name failed, for this reason.
    #[error("the provider `{0}` failed: {1}")]
    ProviderFailed(String, String),
    /// The query uses `without_hidden`, and the host's visibility hook needs your game state. Run
    /// the query on `host.world_with(game)`.
    #[error(
        "`without_hidden` must call the visibility hook: run the query on `Host::world_with(game)`"
    )]
    NeedsGame,
    /// The provider with this name was queried from inside its own call. Only a host detects this.
    #[error("the provider `{0}` was queried from inside itself")]
    Reentrant(String),
    /// The query names only a zone, but `hit`, `without_hidden` and `with_relation` need a source
    /// entity.
    #[error(
        "`hit`, `without_hidden` and `with_relation` need a source, and the query names only a zone"
    )]
    NeedsSource,
    /// Your score for this entity is NaN.
    #[error("the score of {0:?} is NaN")]
    InvalidScore(Id),
    /// The query uses `with_relation`, and the world does not know who is hostile to whom. Run the
    /// query on `world_with`, from the host or from `AbilitySeams`.
    #[error("`with_relation` must ask the hostility: run the query on `world_with(game)`")]
    NeedsSides,
}
