//! The components that put an entity into the host's world.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use targeting_hosting::{EntityState, Kind, Layers, Status, Team, Zone};

/// Makes an entity take part in combat. Its position and facing come from its `Transform`.
///
/// The entity joins the host in the next [`Sync`](crate::bevy_0_20::TargetingSystems::Sync), and a change to a field
/// takes effect there too. It leaves the host at once if it despawns, is disabled, or loses this component or its
/// `Transform`. If it joins again, it has none of its earlier combat state.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_transform::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn spawn_hunter(mut commands: Commands) {
///     let hunter = commands.spawn(Combatant::player().with_team(Team(0))).id();
///     let wolf = Combatant::npc().with_team(Team(0)).with_owner(hunter).with_body_radius(0.5);
///     commands.spawn((wolf, Transform::from_xyz(2.0, 0.0, 0.0)));
/// }
///
/// fn charm(mut victim: Single<&mut Combatant>) {
///     victim.team = Some(Team(1));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform)]
#[non_exhaustive]
#[must_use]
pub struct Combatant {
    /// Whether it is a player, an NPC or something else, such as a projectile.
    pub kind: Kind,
    /// Its team, if it has one.
    pub team: Option<Team>,
    /// The player that owns it, if it is a pet.
    #[entities]
    pub owner: Option<Entity>,
    /// Its map or instance.
    pub zone: Zone,
    /// The layers that it is on.
    pub layers: Layers,
    /// The radius of its body, in world units. The scale of its `Transform` does not change this.
    pub body_radius: f32,
}

impl Combatant {
    /// Creates a combatant in zone 0 and on the default layer, with a radius of 0 and no team or owner.
    pub fn new(kind: Kind) -> Self {
        let EntityState { team, owner, zone, layers, body_radius, .. } =
            EntityState::new(kind, [0.0; 3]);
        Self { kind, team, owner, zone, layers, body_radius }
    }

    /// Creates a player, with the defaults of [`new`](Self::new).
    pub fn player() -> Self {
        Self::new(Kind::Player)
    }

    /// Creates an NPC, with the defaults of [`new`](Self::new).
    pub fn npc() -> Self {
        Self::new(Kind::Npc)
    }

    /// Sets its team.
    pub fn with_team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Sets its owner, which makes it that player's pet.
    pub fn with_owner(self, player: Entity) -> Self {
        Self { owner: Some(player), ..self }
    }

    /// Sets its zone.
    pub fn with_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    /// Sets its layers.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Sets the radius of its body, in world units.
    pub fn with_body_radius(self, body_radius: f32) -> Self {
        Self { body_radius, ..self }
    }

    /// Leaves the state's place, facing and life as they are.
    pub(super) fn write_to(&self, state: &mut EntityState<Entity>) {
        let Self { kind, team, owner, zone, layers, body_radius } = *self;
        state.kind = kind;
        state.team = team;
        state.owner = owner;
        state.zone = zone;
        state.layers = layers;
        state.body_radius = body_radius;
    }
}

/// The crowd control on a [`Combatant`], such as a stun or a root. Removing the component clears it at once.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::{bevy_0_20::prelude::*, targeting_hosting::Status};
///
/// fn stun(In(victim): In<Entity>, mut commands: Commands) {
///     commands.entity(victim).insert(CombatStatus(Status::STUNNED));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CombatStatus(#[cfg_attr(feature = "serde", serde(with = "status_bits"))] pub Status);

#[cfg(feature = "serde")]
mod status_bits {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};
    use targeting_hosting::Status;

    pub(super) fn serialize<S: Serializer>(status: &Status, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u16(status.bits())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Status, D::Error> {
        let bits = u16::deserialize(from)?;
        Status::from_bits(bits)
            .ok_or_else(|| D::Error::custom(format_args!("{bits} is not a status")))
    }
}

/// An [NPC](Self::npc).
impl Default for Combatant {
    fn default() -> Self {
        Self::npc()
    }
}
