//! What the cores know about an entity.
//!
//! A new field of [`EntityState`] does not compile until `body.rs` and `saved.rs` have it too.

use targeting_support::collections::{NO_SLOT, Slot};

use super::status::Status;
use crate::{
    id::{Layers, Team, WeaponSlot, Zone},
    space::{GeometryError, Placement, Point, check_facing, check_length, check_position},
};

/// What sort of thing an entity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A player's character.
    Player,
    /// A mob, pet, turret or other unit.
    Npc,
    /// A shot in flight, which is not a combatant.
    Projectile,
    /// A pickup, which is not a combatant.
    Loot,
    /// A kind of your own, by number.
    Custom(u16),
}

/// What the library knows about one entity: its position, side and status.
///
/// ```
/// use selection_core::{EntityState, Team, Zone};
///
/// let hunter = 7_u64;
/// let wolf = EntityState::npc([4.0, 0.0, 0.0]).with_team(Team(1)).with_zone(Zone(2)).with_owner(hunter);
/// assert_eq!(wolf.owner, Some(hunter));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityState<Id> {
    /// The entity's position.
    pub position: Point,
    /// The direction that the entity faces. It need not have unit length.
    pub facing: Point,
    /// The map or instance that the entity is in.
    pub zone: Zone,
    /// Whether the entity is a player, an NPC or something else.
    pub kind: Kind,
    /// The entity's owner: a pet's player, or the NPC that summoned an add. A player needs no owner
    /// to be on the players' side.
    pub owner: Option<Id>,
    /// The entity's team, if it has one.
    pub team: Option<Team>,
    /// The layers that the entity is on, such as ground or air.
    pub layers: Layers,
    /// The radius of the entity's body, for queries and weapons that measure to a target's edge.
    pub body_radius: f32,
    /// Whether the entity is alive. It is false for a corpse.
    pub alive: bool,
    /// The crowd control on the entity.
    pub status: Status,
}

impl<Id> EntityState<Id> {
    /// Creates a living entity of this kind at `position`.
    ///
    /// It faces +x, and is in zone 0 and on the default layer. It has no body radius, team, owner
    /// or crowd control.
    pub fn new(kind: Kind, position: impl Into<Point>) -> Self {
        Self {
            position: position.into(),
            facing: [1.0, 0.0, 0.0],
            zone: Zone(0),
            kind,
            owner: None,
            team: None,
            layers: Layers::DEFAULT,
            body_radius: 0.0,
            alive: true,
            status: Status::empty(),
        }
    }

    /// Creates a player, with the defaults of [`new`](Self::new).
    pub fn player(position: impl Into<Point>) -> Self {
        Self::new(Kind::Player, position)
    }

    /// Creates an NPC, with the defaults of [`new`](Self::new).
    pub fn npc(position: impl Into<Point>) -> Self {
        Self::new(Kind::Npc, position)
    }

    /// Sets the direction that the entity faces.
    #[must_use]
    pub fn with_facing(self, facing: impl Into<Point>) -> Self {
        Self { facing: facing.into(), ..self }
    }

    /// Sets the entity's zone.
    #[must_use]
    pub fn with_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    /// Sets the entity's owner: a pet's player, or the NPC that summoned an add.
    #[must_use]
    pub fn with_owner(self, player: Id) -> Self {
        Self { owner: Some(player), ..self }
    }

    /// Sets the entity's team.
    #[must_use]
    pub fn with_team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Sets the layers that the entity is on.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Sets the radius of the entity's body.
    #[must_use]
    pub fn with_body_radius(self, body_radius: f32) -> Self {
        Self { body_radius, ..self }
    }

    /// Sets the crowd control on the entity.
    #[must_use]
    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    /// Returns the data that a spatial index stores for this entity.
    ///
    /// Any owned entity counts as a player's here. If NPCs own entities, use
    /// [`placement_in`](Self::placement_in).
    ///
    /// # Errors
    ///
    /// If the position, the facing or the radius is NaN, infinite or out of range.
    pub fn placement(&self) -> Result<Placement, GeometryError> {
        check_facing(self.facing)?;
        check_position(self.position)?;
        check_length(self.body_radius)?;
        let Self { position, body_radius, zone, team, layers, alive, .. } = *self;
        let player_owned = self.kind == Kind::Player || self.owner.is_some();
        Ok(Placement { position, body_radius, zone, team, player_owned, layers, alive })
    }
}

/// The two entities that a hook, such as hostility or line of sight, is called for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair<Id> {
    /// The entity that attacks, scans, selects or casts.
    pub source: Id,
    /// The entity that the source acts on.
    pub target: Id,
    /// The source's state.
    pub source_state: EntityState<Id>,
    /// The target's state.
    pub target_state: EntityState<Id>,
    /// The slot of the source's weapon if the call is for a weapon, and otherwise `None`.
    pub weapon: Option<WeaponSlot>,
}

impl<Id> Pair<Id> {
    /// Creates a pair from two entities, each given as its id and its state.
    #[inline]
    pub fn new(source: (Id, EntityState<Id>), target: (Id, EntityState<Id>)) -> Self {
        let ((source, source_state), (target, target_state)) = (source, target);
        Self { source, target, source_state, target_state, weapon: None }
    }

    /// Marks the pair as a call for the source's weapon in this slot.
    #[inline]
    #[must_use]
    pub fn with_weapon(self, slot: WeaponSlot) -> Self {
        Self { weapon: Some(slot), ..self }
    }
}

/// An entity that has been looked up: its id, with its state at that moment.
#[derive(Clone, Copy, Debug)]
pub struct EntityRef<Id> {
    /// Which entity.
    pub id: Id,
    /// Its slot in a host's world, or `NO_SLOT`.
    pub slot: Slot,
    /// Its state when it was looked up.
    pub state: EntityState<Id>,
}

impl<Id: Copy> EntityRef<Id> {
    /// An entity whose slot is not known.
    #[inline]
    pub fn new(id: Id, state: EntityState<Id>) -> Self {
        Self { id, slot: NO_SLOT, state }
    }

    /// Builds the argument of a hook. It is large, so build it only for a hook of the game's own.
    #[inline]
    pub fn pair(&self, target: &Self) -> Pair<Id> {
        Pair::new((self.id, self.state), (target.id, target.state))
    }

    /// False for projectiles and loot.
    #[inline]
    pub fn is_combatant(&self) -> bool {
        !matches!(self.state.kind, Kind::Projectile | Kind::Loot)
    }
}
