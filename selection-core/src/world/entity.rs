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
    /// One of the game's own kinds.
    Custom(u16),
}

/// An entity's place and allegiance.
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
    /// Where it is.
    pub position: Point,
    /// Where it looks. The length does not matter.
    pub facing: Point,
    /// Its map or instance.
    pub zone: Zone,
    /// What it is.
    pub kind: Kind,
    /// Whom it belongs to: a pet's player, or the NPC that summoned it. A player owns itself without saying so here.
    pub owner: Option<Id>,
    /// Its side.
    pub team: Option<Team>,
    /// The layers that it is on.
    pub layers: Layers,
    /// Its size, for queries and weapons that measure to a target's edge.
    pub body_radius: f32,
    /// False for a corpse.
    pub alive: bool,
    /// The crowd control on it.
    pub status: Status,
}

impl<Id> EntityState<Id> {
    /// A living point that faces +x, in zone 0 and on the default layer, with no team or owner.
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

    /// A [new](Self::new) player.
    pub fn player(position: impl Into<Point>) -> Self {
        Self::new(Kind::Player, position)
    }

    /// A [new](Self::new) NPC.
    pub fn npc(position: impl Into<Point>) -> Self {
        Self::new(Kind::Npc, position)
    }

    /// Sets where it looks.
    #[must_use]
    pub fn with_facing(self, facing: impl Into<Point>) -> Self {
        Self { facing: facing.into(), ..self }
    }

    /// Sets its zone.
    #[must_use]
    pub fn with_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    /// Gives it to a player, or to the NPC that summoned it.
    #[must_use]
    pub fn with_owner(self, player: Id) -> Self {
        Self { owner: Some(player), ..self }
    }

    /// Sets its team.
    #[must_use]
    pub fn with_team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Sets its layers.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Sets its size.
    #[must_use]
    pub fn with_body_radius(self, body_radius: f32) -> Self {
        Self { body_radius, ..self }
    }

    /// Sets the crowd control on it.
    #[must_use]
    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    /// What a spatial index keeps of it.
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

/// Two entities that a seam is asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair<Id> {
    /// The one that attacks, looks, selects or casts.
    pub source: Id,
    /// The other one.
    pub target: Id,
    /// The source's state.
    pub source_state: EntityState<Id>,
    /// The target's state.
    pub target_state: EntityState<Id>,
    /// The slot of the source's weapon, if it is a weapon that asks.
    pub weapon: Option<WeaponSlot>,
}

impl<Id> Pair<Id> {
    /// A pair of entities, each with its state.
    #[inline]
    pub fn new(source: (Id, EntityState<Id>), target: (Id, EntityState<Id>)) -> Self {
        let ((source, source_state), (target, target_state)) = (source, target);
        Self { source, target, source_state, target_state, weapon: None }
    }

    /// The same pair, as the weapon in this slot asks about it.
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

    /// What a seam is asked about. It is large, so make it only for a seam of the game's own.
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
