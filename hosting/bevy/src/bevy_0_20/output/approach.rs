//! Whom an entity should move towards.

use bevy_ecs::{
    entity::MapEntities,
    prelude::*,
    system::{StaticSystemParam, SystemParam},
};
use targeting_hosting::Approach;

use crate::bevy_0_20::host::CombatMut;

/// With no more components than this, asking about each is cheaper than listing everyone who fights.
const FEW: usize = 256;

/// The target that a combatant should chase and how near it must get, or `None` if it has nobody to chase.
///
/// Add `CurrentApproach::default()`, and the plugin writes the host's `approach` to it after each tick. A system that
/// moves units can read it even if your hooks read transforms too.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_transform::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn close_in(mut units: Query<(&mut Transform, &CurrentApproach)>, view: CombatView) {
///     for (mut transform, CurrentApproach(approach)) in &mut units {
///         if let Some(approach) = approach
///             && let Some(goal) = view.position(approach.target)
///             && transform.translation.distance(goal) > approach.range
///         {
///             transform.translation = transform.translation.move_towards(goal, 0.1);
///         }
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub struct CurrentApproach(pub Option<Approach<Entity>>);

impl MapEntities for CurrentApproach {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Some(approach) = &mut self.0 {
            approach.target = mapper.get_mapped(approach.target);
        }
    }
}

type Outputs<'w, 's> = Query<'w, 's, (Entity, &'static mut CurrentApproach)>;

/// An approach depends on the seams, so no event says when it changes.
pub(crate) fn write_approaches<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut game_and_outputs: ParamSet<(StaticSystemParam<P>, Outputs)>,
) {
    let outputs = game_and_outputs.p1();
    let few: Vec<Entity> = outputs.iter().map(|(entity, _)| entity).take(FEW + 1).collect();
    let mut approaches = {
        let (host, game) = (combat.host(), game_and_outputs.p0());
        if few.len() > FEW {
            host.approaches(&game)
        } else {
            few.into_iter()
                .filter_map(|entity| Some((entity, host.approach(entity, &game)?)))
                .collect()
        }
    };
    approaches.sort_unstable_by_key(|&(entity, _)| entity);

    let mut outputs = game_and_outputs.p1();
    for (entity, mut output) in outputs.iter_mut().filter(|(_, output)| output.0.is_some()) {
        if approaches.binary_search_by_key(&entity, |&(entity, _)| entity).is_err() {
            output.0 = None;
        }
    }
    for (entity, approach) in approaches {
        if let Ok((_, mut output)) = outputs.get_mut(entity) {
            output.set_if_neq(CurrentApproach(Some(approach)));
        }
    }
}
