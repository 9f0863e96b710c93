//! Taking a battle out of a world, and putting it back.

use std::collections::BTreeSet;

use bevy_ecs::{
    entity::{EntityHashMap, MapEntities},
    prelude::*,
    system::{SystemParam, SystemState},
};
use serde::{Deserialize, Serialize};
use targeting_hosting::HostSnapshot;

use super::{
    capture::{capture, members, recall},
    format::{SavedEntity, Stored},
};
use crate::bevy_0_20::{
    arms::MountedWeapons,
    events,
    host::{Combat, CombatMut},
    ledger::Ledger,
    removals,
};

/// A saved game's combat: the host's state, and each entity's plugin components, `Transform` and parent.
///
/// It needs the feature `serde`. Disabled entities are left out. Save your own components along with it, keyed by
/// entity. When you load, [`spawn`](Self::spawn) returns the new entity for each saved one.
///
/// ```
/// use bevy_app::App;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// let [mut old, mut new] = [App::new(), App::new()];
/// let knight = old.add_plugins(TargetingPlugin::new_2d()).world_mut().spawn(Combatant::npc()).id();
/// let text = serde_json::to_string(&SavedBattle::new(old.world_mut())?)?;
///
/// let world = new.add_plugins(TargetingPlugin::new_2d()).world_mut();
/// let entities = serde_json::from_str::<SavedBattle>(&text)?.spawn(world)?;
/// assert!(world.entity(entities[&knight]).contains::<Combatant>());
/// # Ok::<(), bevy_ecs::error::BevyError>(())
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(map_entities)]
#[serde(transparent)]
pub struct SavedBattle(Stored);

type SnapshotAndIds = (HostSnapshot<Entity>, BTreeSet<Entity>);

/// Reaches the host without its seams' type.
#[derive(Resource, Clone, Copy)]
pub(crate) struct HostSaver {
    snapshot: fn(&mut World) -> Result<SnapshotAndIds>,
    restore: fn(&mut World, &HostSnapshot<Entity>) -> Result,
}

impl HostSaver {
    pub(crate) fn new<P: SystemParam + 'static>() -> Self {
        Self {
            snapshot: |world| {
                // Publishing would panic with no host.
                with_host::<P, _>(world, |_| ())?;
                // A snapshot has no unread events, so the work that follows from them goes into the ledger first.
                world.run_system_cached(events::publish::<P>)?;
                world.run_system_cached(removals::catch_up::<P>)?;
                with_host::<P, _>(world, |host| (host.snapshot(), host.ids().into_iter().collect()))
            },
            restore: |world, snapshot| {
                Ok(with_host::<P, _>(world, |host| host.restore(snapshot))??)
            },
        }
    }

    fn of(world: &World) -> Result<Self> {
        Ok(*world.get_resource::<Self>().ok_or("the app has no `TargetingPlugin`")?)
    }
}

fn with_host<P: SystemParam + 'static, R>(
    world: &mut World,
    work: impl FnOnce(&mut Combat<P>) -> R,
) -> Result<R> {
    let mut state = SystemState::<CombatMut<P>>::new(world);
    let mut combat = state.get_mut(world)?;
    let mut host =
        combat.try_host().ok_or("the resource `Combat` has been taken out of the world")?;
    Ok(work(&mut host))
}

impl SavedBattle {
    /// Saves the current battle. You can call it at any time between the plugin's systems.
    ///
    /// # Errors
    ///
    /// If the app has no `TargetingPlugin`.
    pub fn new(world: &mut World) -> Result<Self> {
        let (host, in_host) = (HostSaver::of(world)?.snapshot)(world)?;
        Ok(Self(Stored::V1 { host, entities: capture(world, &in_host) }))
    }

    /// Loads the battle as new entities, and returns a map from each saved entity to its new one.
    ///
    /// Ties are broken by the order of `Entity`, so the new entities sort in the same order as the saved ones.
    /// Combatants that are already in the world stay, but lose their combat state.
    ///
    /// # Errors
    ///
    /// If the app has no `TargetingPlugin`, or its host cannot restore the snapshot. The world is then unchanged.
    pub fn spawn(mut self, world: &mut World) -> Result<EntityHashMap<Entity>> {
        let mut mentioned = Mentions::default();
        self.map_entities(&mut mentioned);
        let mut fresh: Vec<Entity> = mentioned.0.iter().map(|_| world.spawn_empty().id()).collect();
        fresh.sort_unstable();
        let mut renamed: EntityHashMap<Entity> = mentioned.0.into_iter().zip(fresh).collect();
        self.map_entities(&mut renamed);

        let outcome = self.apply(world);
        // The rest are only remembered, as a despawned owner is.
        let Stored::V1 { entities, .. } = &self.0;
        let kept: BTreeSet<Entity> =
            entities.iter().map(|entity| entity.id).filter(|_| outcome.is_ok()).collect();
        for &id in renamed.values().filter(|id| !kept.contains(id)).collect::<BTreeSet<_>>() {
            world.despawn(id);
        }
        renamed.retain(|_, id| kept.contains(id));
        outcome.map(|()| renamed)
    }

    /// Loads the battle onto entities that already exist: it restores the host, and inserts the saved components.
    ///
    /// Call it on the world that was saved. If something else has spawned the entities, such as a scene, first call
    /// `map_entities` with its entity map. It removes no component.
    ///
    /// # Errors
    ///
    /// If the app has no `TargetingPlugin`, an entity does not exist, or the host cannot restore the snapshot. The
    /// world is then unchanged.
    pub fn apply(&self, world: &mut World) -> Result {
        let Stored::V1 { host, entities } = &self.0;
        for entity in entities {
            world.get_entity(entity.id)?;
        }
        (HostSaver::of(world)?.restore)(world, host)?;

        // What was owed to the old state is void, and whoever is there already joins the new one.
        let mut ledger = Ledger { to_read: members(world), ..Ledger::default() };
        let mut mounted = MountedWeapons::default();
        recall(entities, &mut ledger, &mut mounted);
        world.insert_resource(ledger);
        world.insert_resource(mounted);
        for SavedEntity { id, components, .. } in entities {
            for component in components {
                // An observer of the game's may have despawned it.
                if let Ok(mut entity) = world.get_entity_mut(*id) {
                    component.insert_into(&mut entity);
                }
            }
        }
        Ok(())
    }
}

impl MapEntities for SavedBattle {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.map_entities(mapper);
    }
}

/// A mapper that only takes note.
#[derive(Default)]
struct Mentions(BTreeSet<Entity>);

impl EntityMapper for Mentions {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0.insert(source);
        source
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
