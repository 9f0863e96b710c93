//! How the world keeps an entity.

use selection_core::{EntityState, Kind, Layers, Point, Team, Zone};

/// All of an entity but its position. With ids of 8 bytes it fills one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Body<Id> {
    pub(crate) id: Id,
    /// False once the entity has left, and until its slot is taken again.
    pub(crate) present: bool,
    pub(crate) alive: bool,
    pub(crate) facing: Point,
    pub(crate) zone: Zone,
    kind: Kind,
    pub(crate) owner: Option<Id>,
    team: Option<Team>,
    layers: Layers,
    body_radius: f32,
}

impl<Id: Copy + Eq> Body<Id> {
    pub(crate) fn new(id: Id, state: &EntityState<Id>) -> Self {
        let EntityState { facing, zone, kind, owner, team, layers, body_radius, alive, .. } =
            *state;
        Self { id, present: true, alive, facing, zone, kind, owner, team, layers, body_radius }
    }

    #[inline]
    pub(crate) fn is(&self, id: Id) -> bool {
        self.id == id && self.present
    }

    /// Whether an index has the same of both, but for their positions.
    pub(crate) fn is_filed_like(&self, other: &Self) -> bool {
        *self == Self { facing: self.facing, ..*other }
    }

    #[inline(always)]
    pub(crate) fn at(&self, position: Point) -> EntityState<Id> {
        let mut state = EntityState::new(self.kind, position)
            .with_facing(self.facing)
            .with_zone(self.zone)
            .with_layers(self.layers)
            .with_body_radius(self.body_radius);
        (state.owner, state.team, state.alive) = (self.owner, self.team, self.alive);
        state
    }
}
