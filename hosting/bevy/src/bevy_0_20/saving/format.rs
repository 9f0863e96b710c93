//! What is stored of a battle. A new component or note goes at the end of its list, and any other change needs a new version.

use bevy_ecs::{entity::MapEntities, prelude::*};
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};
use targeting_hosting::{HostSnapshot, WeaponSlot};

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
    pub(super) notes: Vec<Note>,
}

/// What the plugin knows of an entity that neither the host nor a component holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Note {
    /// It is the weapon in this slot of the host's.
    MountedOn(Entity, WeaponSlot),
    /// It starts to attack in the next step, as after a revival.
    Resumes,
    /// The game has taken it out of the host.
    StaysOut,
    // What it has lost as a corpse.
    LostWeapons,
    LostSlot(WeaponSlot),
    LostStance,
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
        for SavedEntity { id, components, notes } in entities {
            for note in notes {
                if let Note::MountedOn(body, _) = note {
                    *body = mapper.get_mapped(*body);
                }
            }
            *id = mapper.get_mapped(*id);
            components.iter_mut().for_each(|component| component.map_entities(mapper));
        }
    }
}
