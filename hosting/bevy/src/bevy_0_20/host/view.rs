//! Reading the host without naming its seams.

use std::{fmt, ops::Deref};

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use targeting_hosting::{Query as TargetQuery, Simulation};

use super::{
    access::{StateHalf, Viewable},
    resource::Combat,
};
use crate::bevy_0_20::space::{Coordinates, Space};

/// The system parameter that runs queries and reads the host's state. It dereferences to the [`Simulation`].
///
/// It reads no component, so a system can use it while it moves units. A host whose seams borrow something must be built
/// by [`with_seams`](crate::bevy_0_20::TargetingPlugin::with_seams).
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_math::Vec2;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn explode(In((bomber, place)): In<(Entity, Vec2)>, view: CombatView, mut commands: Commands) -> Result {
///     for victim in view.query(&view.radius(bomber, place, 4.0).with_relation(Relation::Hostile))?.ids() {
///         commands.entity(victim).despawn();
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct CombatView<'w> {
    #[system_param(
        validation_message = "`CombatView` needs a `TargetingPlugin`. If its seams borrow something, build it by `with_seams` and not `with_host`"
    )]
    _viewable: Res<'w, Viewable>,
    space: Res<'w, Space>,
    whole: Option<Res<'w, Combat>>,
    state: Option<Res<'w, StateHalf>>,
}

impl CombatView<'_> {
    /// Where the host has an entity, as of the last `Sync`. In 2D, z is 0.
    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        self.entity(entity).map(|state| state.position.into())
    }

    /// A query for whoever is within a radius, to pass to `query`.
    pub fn radius(
        &self,
        source: Entity,
        centre: impl Into<Coordinates>,
        radius: f32,
    ) -> TargetQuery<Entity> {
        TargetQuery::radius(source, self.space.point(centre), radius)
    }

    /// A query for whoever is in a cone of this full angle, to pass to `query`.
    pub fn cone(
        &self,
        source: Entity,
        origin: impl Into<Coordinates>,
        radius: f32,
        facing: impl Into<Coordinates>,
        degrees: f32,
    ) -> TargetQuery<Entity> {
        TargetQuery::cone(
            source,
            self.space.point(origin),
            radius,
            self.space.point(facing),
            degrees,
        )
    }

    /// A query for whoever is within a radius of a line, to pass to `query`.
    pub fn trace(
        &self,
        source: Entity,
        start: impl Into<Coordinates>,
        end: impl Into<Coordinates>,
        radius: f32,
    ) -> TargetQuery<Entity> {
        TargetQuery::trace(source, self.space.point(start), self.space.point(end), radius)
    }

    /// The host's form of a place or a direction, for the other shapes and for abilities.
    pub fn point(&self, coordinates: impl Into<Coordinates>) -> [f32; 3] {
        self.space.point(coordinates)
    }
}

/// It panics if the game has taken the resource [`Combat`] out of the world.
impl Deref for CombatView<'_> {
    type Target = Simulation<Entity>;

    fn deref(&self) -> &Self::Target {
        match &self.state {
            Some(state) => &state.0,
            None => {
                self.whole.as_ref().expect("the resource `Combat` has been taken out of the world")
            }
        }
    }
}

impl fmt::Debug for CombatView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CombatView").finish_non_exhaustive()
    }
}
