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
/// It reads no component, so a system can use it while it moves units. If your hooks borrow a system parameter, you
/// must build the plugin with [`with_seams`](crate::bevy_0_20::TargetingPlugin::with_seams) to use this.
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
    /// Returns an entity's position as of the last `Sync`, or `None` if it is not in the host. In 2D, z is 0.
    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        self.entity(entity).map(|state| state.position.into())
    }

    /// Creates a query for the entities within `radius` of `centre`. Run it with `view.query(..)`.
    pub fn radius(
        &self,
        source: Entity,
        centre: impl Into<Coordinates>,
        radius: f32,
    ) -> TargetQuery<Entity> {
        TargetQuery::radius(source, self.space.point(centre), radius)
    }

    /// Creates a query for the entities in a cone, whose full angle is `degrees`. Run it with `view.query(..)`.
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

    /// Creates a query for the entities within `radius` of the line from `start` to `end`. Run it with
    /// `view.query(..)`.
    pub fn trace(
        &self,
        source: Entity,
        start: impl Into<Coordinates>,
        end: impl Into<Coordinates>,
        radius: f32,
    ) -> TargetQuery<Entity> {
        TargetQuery::trace(source, self.space.point(start), self.space.point(end), radius)
    }

    /// Converts a position or a direction to the host's coordinates, for other query shapes and for abilities.
    pub fn point(&self, coordinates: impl Into<Coordinates>) -> [f32; 3] {
        self.space.point(coordinates)
    }
}

/// Dereferencing panics if you have taken the resource [`Combat`] out of the world.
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
