//! The components in Bevy's type registry. They hold the host's types, which know nothing of Bevy, so each is reflected
//! as one opaque value, and scenes store it through serde.

use bevy_app::App;
use bevy_ecs::reflect::{ReflectComponent, ReflectResource};
use bevy_reflect::{ReflectDeserialize, ReflectSerialize, impl_reflect_opaque};

use super::battle::SavedBattle;
use crate::bevy_0_20::{
    arms::{MountedWeapon, Weapons},
    body::{CombatStatus, Combatant},
    orders::{CombatStance, OrderedOn},
    output::{CombatState, CurrentApproach, CurrentTargets, TurretAim},
    watcher::Watcher,
};

macro_rules! reflected {
    ($($name:ident: $kind:ident),*) => {
        // Scenes store a type by its path, so that is the public one.
        $(impl_reflect_opaque!((in targeting_bevy::bevy_0_20) $name($kind, Clone, Debug, PartialEq, Serialize, Deserialize));)*

        pub(crate) fn register_types(app: &mut App) {
            $(app.register_type::<$name>();)*
        }
    };
}

reflected!(
    Combatant: Component, CombatStatus: Component, Watcher: Component, Weapons: Component, MountedWeapon: Component,
    CombatStance: Component, OrderedOn: Component, CurrentTargets: Component, CurrentApproach: Component,
    CombatState: Component, TurretAim: Component, SavedBattle: Resource
);
