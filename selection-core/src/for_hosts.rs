//! What only the sibling crates use. It is not public API, and changes without notice.
//!
//! - Sides and sight: every piece asks a [`FightView`].
//! - Entities: [`EntityRef`] once looked up, [`Body`] in a host's world, and [`SavedState`] in a snapshot.
//! - Abilities: a host keeps the [`AbilityRegistry`] and the [`ActivationQueue`] apart, and is a [`Stage`].
//! - Searches: visitors that let an index stop early, and the [`MoveOrder`] of bulk moves.

use targeting_support::host_only;

use crate::{
    ability::Caster,
    id::{EntityId, Subject},
    query::{ProviderQuery, Query},
    space::{Metric, Point},
};

pub use crate::{
    ability::{
        AbilityRegistry, ActivationQueue, Judge, SavedCooldown, Stage, snapshot_of_cooldowns,
    },
    sides::{
        Barrier, FightView, Hostility, PairRelations, SavedAlliances, SavedRelation, SideRules,
    },
    space::{
        Best, BestFew, MoveOrder, OnSides, as_plain_sphere, check_facing, check_position, radians,
        rounding_slack,
    },
    world::{Body, EntityRef, SavedState, hash_entity},
};

/// A caster over a host's parts.
pub fn caster_on<Id: EntityId, S: Stage<Id>>(stage: S) -> Caster<Id, S> {
    Caster::on(stage)
}

/// Finishes the casts whose time is up. After a panic, another call goes on with the next.
pub fn finish_casts<Id: EntityId>(stage: impl Stage<Id>) {
    Caster::on(stage).finish_casts();
}

/// Runs the oldest queued activation.
pub fn run_next_activation<Id: EntityId>(stage: impl Stage<Id>) {
    Caster::on(stage).run_next();
}

host_only! {
    /// What a host reads of a provider query.
    pub trait HostedQuery<Id: EntityId> for ProviderQuery<Id> {
        /// The query's source, or `None` if it names only a zone.
        fn subject(&self) -> Option<Subject<Id>>;
    }
}

/// The cosine of the angle between a facing and the way to a point. `None` at distance 0, or with no facing.
pub fn cosine(metric: Metric, from: Point, facing: Point, to: Point) -> Option<f64> {
    metric.cosine(from, facing, to)
}

host_only! {
    /// What a host reads of a spatial query.
    pub trait HostedSpatialQuery<Id: EntityId> for Query<Id> {
        /// Whether the query filters by relation.
        fn needs_sides(&self) -> bool;
    }
}
