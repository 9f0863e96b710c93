//! An entity in a host's snapshots and checksums. The stored types are released, so never edit them.

use alloc::{string::String, vec::Vec};
use core::hash::{Hash, Hasher};

use targeting_support::{Checksum, storage::StoredAs, stored};

use super::{
    entity::{EntityState, Kind},
    status::Status,
};
use crate::{
    id::{EntityId, Layers, Team, Zone},
    space::Point,
};

// These are released. A new field goes among the extras of the host's format, as docs/architecture.md shows.
stored! {
    /// All but the owner, which is stored beside it with the other ids, and the status, which is an extra.
    pub struct SavedState {
        position: [u32; 3],
        facing: [u32; 3],
        zone: u32,
        kind: SavedKind,
        team: Option<u32>,
        layers: u32,
        body_radius: u32,
        /// False for a corpse.
        pub alive: bool,
        /// Its tags in the host's built-in store.
        pub tags: Vec<String>,
        /// Its attributes there.
        pub attributes: Vec<(String, u64)>,
    }

    /// Formats number variants by position, so they are only ever added at the end.
    enum SavedKind {
        Player,
        Npc,
        Projectile,
        Loot,
        Custom(u16),
    }
}

impl SavedState {
    /// The stored form, with no tags or attributes yet.
    pub fn new<Id: Copy>(state: &EntityState<Id>) -> Self {
        let EntityState {
            position,
            facing,
            zone,
            kind,
            owner: _,
            status: _,
            team,
            layers,
            body_radius,
            alive,
        } = *state;
        Self {
            position: position.store(),
            facing: facing.store(),
            zone: zone.0,
            kind: match kind {
                Kind::Player => SavedKind::Player,
                Kind::Npc => SavedKind::Npc,
                Kind::Projectile => SavedKind::Projectile,
                Kind::Loot => SavedKind::Loot,
                Kind::Custom(kind) => SavedKind::Custom(kind),
            },
            team: team.map(|team| team.0),
            layers: layers.store(),
            body_radius: body_radius.to_bits(),
            alive,
            tags: Vec::new(),
            attributes: Vec::new(),
        }
    }

    /// The entity's state, whose numbers have yet to be checked.
    pub fn load<Id>(&self, owner: Option<Id>) -> EntityState<Id> {
        EntityState {
            position: Point::load(&self.position),
            facing: Point::load(&self.facing),
            zone: Zone(self.zone),
            kind: match self.kind {
                SavedKind::Player => Kind::Player,
                SavedKind::Npc => Kind::Npc,
                SavedKind::Projectile => Kind::Projectile,
                SavedKind::Loot => Kind::Loot,
                SavedKind::Custom(kind) => Kind::Custom(kind),
            },
            owner,
            team: self.team.map(Team),
            layers: Layers::load(&self.layers),
            body_radius: f32::from_bits(self.body_radius),
            alive: self.alive,
            status: Status::empty(),
        }
    }
}

/// Feeds an entity's whole state to a checksum.
pub fn hash_entity<Id: EntityId>(state: &EntityState<Id>, sum: &mut Checksum) {
    let EntityState {
        position,
        facing,
        zone,
        kind,
        owner,
        team,
        layers,
        body_radius,
        alive,
        status,
    } = *state;
    (zone, kind, owner, team, layers, alive, status).hash(sum);
    for number in position.into_iter().chain(facing).chain([body_radius]) {
        sum.write_u32(number.to_bits());
    }
}
