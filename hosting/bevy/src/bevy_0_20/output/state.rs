//! An entity's targets and its part in combat. Events say whose have changed.

use std::mem;

use bevy_ecs::{component::Mutable, entity::MapEntities, prelude::*, system::SystemParam};
use targeting_hosting::{Simulation, WatcherState, WeaponSlot};

use crate::bevy_0_20::{arms::MountedWeapons, host::CombatMut, ledger::Ledger};

/// The current targets of a combatant's weapons, or of one [`MountedWeapon`](crate::bevy_0_20::MountedWeapon).
///
/// Add `CurrentTargets::default()`, and the plugin keeps it up to date.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn announce(units: Query<(Entity, &CurrentTargets), Changed<CurrentTargets>>) {
///     for (unit, targets) in &units {
///         println!("{unit} is on {:?}", targets.first());
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub struct CurrentTargets(Vec<(WeaponSlot, Entity)>);

impl CurrentTargets {
    /// The target of the lowest slot that has one.
    pub fn first(&self) -> Option<Entity> {
        self.0.first().map(|&(_, target)| target)
    }

    /// Returns every target with its weapon's slot, sorted by slot and then by entity.
    pub fn iter(&self) -> impl Iterator<Item = (WeaponSlot, Entity)> {
        self.0.iter().copied()
    }

    fn of(sim: &Simulation<Entity>, mounted: &MountedWeapons, entity: Entity) -> Self {
        let (body, only) =
            mounted.place_of(entity).map_or((entity, None), |(body, slot)| (body, Some(slot)));
        let slots = sim
            .targeting()
            .weapons_of(body)
            .map(|(slot, _)| slot)
            .filter(|&slot| only.is_none_or(|only| only == slot));
        Self::sorted(slots.flat_map(|slot| {
            sim.targeting().targets(body, slot).iter().map(move |&target| (slot, target))
        }))
    }

    /// A volley's order can change with no event, so it is not kept.
    fn sorted(targets: impl IntoIterator<Item = (WeaponSlot, Entity)>) -> Self {
        let mut targets = Vec::from_iter(targets);
        targets.sort_unstable();
        Self(targets)
    }
}

/// For testing the code that reads it.
impl FromIterator<(WeaponSlot, Entity)> for CurrentTargets {
    fn from_iter<I: IntoIterator<Item = (WeaponSlot, Entity)>>(targets: I) -> Self {
        Self::sorted(targets)
    }
}

impl MapEntities for CurrentTargets {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        *self = self.iter().map(|(slot, target)| (slot, mapper.get_mapped(target))).collect();
    }
}

/// Whether a combatant is alive and in combat, and its aggro state.
///
/// Add `CombatState::default()`, and the plugin keeps it up to date.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CombatState {
    /// Whether it is in the host and not a corpse.
    pub is_alive: bool,
    /// Whether it is in combat. This is always false if the host has no engagement.
    pub is_in_combat: bool,
    /// Whether it is idle, fighting or returning home, or `None` if it has no aggro profile.
    pub watcher: Option<WatcherState>,
}

impl CombatState {
    fn of(sim: &Simulation<Entity>, entity: Entity) -> Self {
        let engagement = sim.engagement();
        Self {
            is_alive: sim.is_alive(entity),
            is_in_combat: engagement.is_in_combat(entity),
            watcher: engagement.state_of(entity),
        }
    }
}

pub(crate) fn write_states<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    mounted: Res<MountedWeapons>,
    mut targets: Query<(Entity, &mut CurrentTargets)>,
    mut states: Query<(Entity, &mut CombatState)>,
) {
    let mut host = combat.host();
    let everyone = mem::take(&mut host.was_replaced);
    let stale = ledger.stale.iter().copied();
    let their_weapons = stale.clone().flat_map(|body| mounted.of(body)).map(|(_, weapon)| weapon);
    write(&mut targets, everyone, stale.clone().chain(their_weapons), |entity| {
        CurrentTargets::of(&host, &mounted, entity)
    });
    write(&mut states, everyone, stale, |entity| CombatState::of(&host, entity));
    ledger.stale.clear();
}

fn write<T: Component<Mutability = Mutable> + PartialEq>(
    outputs: &mut Query<(Entity, &mut T)>,
    everyone: bool,
    stale: impl Iterator<Item = Entity>,
    value_of: impl Fn(Entity) -> T,
) {
    if outputs.is_empty() {
        return;
    }
    // A system does not see its own earlier changes, so these are the ones that the game has added or replaced.
    for (entity, mut output) in
        outputs.iter_mut().filter(|(_, output)| everyone || output.is_changed())
    {
        output.set_if_neq(value_of(entity));
    }
    for entity in stale {
        if let Ok((_, mut output)) = outputs.get_mut(entity) {
            output.set_if_neq(value_of(entity));
        }
    }
}
