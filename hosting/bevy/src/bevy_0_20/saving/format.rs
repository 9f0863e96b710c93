//! What is stored of a battle. A new component goes at the end of the list, and any other change needs a new version.

use bevy_ecs::{entity::MapEntities, prelude::*};
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};
use targeting_hosting::HostSnapshot;

use crate::bevy_0_20::{
    arms::{MountedWeapon, Weapons},
    body::{CombatStatus, Combatant},
    orders::{CombatStance, OrderedOn},
    output::{CombatState, CurrentApproach, CurrentTargets, TurretAim},
    watcher::Watcher,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Stored {
    V1 { host: HostSnapshot<Entity>, entities: Vec<SavedEntity> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedEntity {
    pub(super) id: Entity,
    pub(super) components: Vec<SavedComponent>,
}

macro_rules! saved_components {
    ($($component:ident),*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub(super) enum SavedComponent {
            $($component(Box<$component>),)*
        }

        impl SavedComponent {
            pub(super) fn all_of(entity: EntityRef) -> Vec<Self> {
                [$(entity.get::<$component>().cloned().map(Box::new).map(Self::$component),)*].into_iter().flatten().collect()
            }

            pub(super) fn insert_into(&self, entity: &mut EntityWorldMut) {
                match self {
                    $(Self::$component(component) => entity.insert($component::clone(component)),)*
                };
            }

            fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
                match self {
                    $(Self::$component(component) => <$component as Component>::map_entities(component, mapper),)*
                }
            }
        }
    };
}

saved_components!(
    Transform,
    ChildOf,
    Combatant,
    CombatStatus,
    Watcher,
    Weapons,
    MountedWeapon,
    CombatStance,
    OrderedOn,
    CurrentTargets,
    CurrentApproach,
    CombatState,
    TurretAim
);

impl MapEntities for Stored {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let Self::V1 { host, entities } = self;
        *host = host.clone().map_ids(|id| mapper.get_mapped(id));
        for SavedEntity { id, components } in entities {
            *id = mapper.get_mapped(*id);
            components.iter_mut().for_each(|component| component.map_entities(mapper));
        }
    }
}
