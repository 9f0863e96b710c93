//! Tells the host of removals as they happen.
//!
//! These are observers, since a system in `FixedUpdate` can go many frames without running.

use std::mem;

use bevy_app::App;
use bevy_ecs::{
    archetype::Archetypes,
    component::ComponentIdFor,
    entity::Entities,
    entity_disabling::{DefaultQueryFilters, Disabled},
    prelude::*,
    system::SystemParam,
};
use bevy_transform::components::Transform;
use targeting_hosting::{EngagementService, Simulation, Stance, Status, TargetingService};

use super::{
    arms::{self, MountedWeapon, MountedWeapons, Weapons},
    body::{CombatStatus, Combatant},
    host::CombatMut,
    ledger::{Ledger, Occasion, Part, Removal},
    orders::{CombatStance, OrderedOn},
    watcher::Watcher,
};

pub(super) fn add_observers<P: SystemParam + 'static>(app: &mut App) {
    // `Despawn` comes before every `Remove`, so the host's first event is that the entity has left.
    app.add_observer(on_removal::<P, Despawn<Combatant>>(Part::Whole))
        .add_observer(on_removal::<P, Remove<(Combatant, Transform)>>(Part::Whole))
        .add_observer(on_removal::<P, Remove<Weapons>>(Part::Weapons))
        .add_observer(on_removal::<P, Remove<MountedWeapon>>(Part::MountedWeapon))
        .add_observer(on_removal::<P, Remove<Watcher>>(Part::Watcher))
        .add_observer(on_removal::<P, Remove<CombatStance>>(Part::Stance))
        .add_observer(on_removal::<P, Remove<CombatStatus>>(Part::Status))
        .add_observer(on_order_removed::<P>)
        .add_observer(on_disabled::<P, Add<Disabled>>)
        .add_observer(on_enabled::<Remove<Disabled>>)
        .add_observer(on_orphaned);
}

/// Treats the game's own disabling components as `Disabled`. It runs in the first step, as a game may register them after
/// it adds the plugin.
pub(super) fn observe_disabling_components<P: SystemParam + 'static>(world: &mut World) {
    let stock = world.register_component::<Disabled>();
    let own: Vec<_> =
        world.resource::<DefaultQueryFilters>().disabling_ids().filter(|&id| id != stock).collect();
    for component in own {
        world.spawn(Observer::new(on_disabled::<P, Add<()>>).with_component(component));
        world.spawn(Observer::new(on_enabled::<Remove<()>>).with_component(component));
    }
}

/// Passes on the removals that came while the host was out of reach, or that waited for a revival.
pub(super) fn catch_up<P: SystemParam + 'static>(mut remover: Remover<P>) {
    remover.pass_on();
}

/// Says which entities are the plugin's business. A query would miss those that are disabled.
#[derive(SystemParam)]
struct Members<'w, 's> {
    entities: &'w Entities,
    archetypes: &'w Archetypes,
    combatant: ComponentIdFor<'s, Combatant>,
    weapon: ComponentIdFor<'s, MountedWeapon>,
}

impl Members<'_, '_> {
    fn contains(&self, entity: Entity) -> bool {
        self.can_lose(entity, Part::Whole) || self.can_lose(entity, Part::MountedWeapon)
    }

    fn can_lose(&self, entity: Entity, part: Part) -> bool {
        let component = if matches!(part, Part::MountedWeapon) {
            self.weapon.get()
        } else {
            self.combatant.get()
        };
        self.entities
            .get_spawned(entity)
            .is_ok_and(|place| self.archetypes[place.archetype_id].contains(component))
    }
}

fn on_removal<P, E>(part: Part) -> impl Fn(On<E>, Members, Remover<P>)
where
    P: SystemParam + 'static,
    E: EventPattern<Event: EntityEvent>,
{
    move |event, members, mut remover| remover.remove(&members, event.event().event_target(), part)
}

fn on_disabled<P, E>(event: On<E>, members: Members, mut remover: Remover<P>)
where
    P: SystemParam + 'static,
    E: EventPattern<Event: EntityEvent>,
{
    for part in [Part::Whole, Part::MountedWeapon] {
        remover.remove(&members, event.event().event_target(), part);
    }
}

fn on_order_removed<P: SystemParam + 'static>(
    event: On<Remove<OrderedOn>>,
    orders: Query<&OrderedOn>,
    members: Members,
    mut remover: Remover<P>,
) {
    // One that is disabled has no order in the host.
    if let Ok(order) = orders.get(event.entity) {
        remover.remove(&members, event.entity, Part::Order(order.target));
    }
}

fn on_enabled<E: EventPattern<Event: EntityEvent>>(
    event: On<E>,
    members: Members,
    ledger: Option<ResMut<Ledger>>,
) {
    let entity = event.event().event_target();
    if let Some(mut ledger) = ledger.filter(|_| members.contains(entity)) {
        ledger.to_read.insert(entity);
    }
}

fn on_orphaned(event: On<Remove<ChildOf>>, members: Members, ledger: Option<ResMut<Ledger>>) {
    if let Some(mut ledger) = ledger.filter(|_| members.contains(event.entity)) {
        ledger.orphans.push(event.entity);
    }
}

/// Any resource can be missing: `resource_scope` takes one out, and a world may be cleared.
#[derive(SystemParam)]
pub(super) struct Remover<'w, P: SystemParam + 'static> {
    combat: Option<CombatMut<'w, P>>,
    ledger: Option<ResMut<'w, Ledger>>,
    mounted: Option<ResMut<'w, MountedWeapons>>,
}

impl<P: SystemParam + 'static> Remover<'_, P> {
    fn remove(&mut self, members: &Members, entity: Entity, part: Part) {
        if let Some(ledger) = self.ledger.as_mut().filter(|_| members.can_lose(entity, part)) {
            ledger.removals.push(Removal { entity, part });
            self.pass_on();
        }
    }

    fn pass_on(&mut self) {
        let (Some(combat), Some(ledger), Some(mounted)) =
            (&mut self.combat, &mut self.ledger, &mut self.mounted)
        else {
            return;
        };
        if let Some(mut host) = combat.try_host() {
            for removal in mem::take(&mut ledger.removals) {
                apply(&mut host, ledger, mounted, removal);
            }
        }
    }
}

fn apply(
    sim: &mut Simulation<Entity>,
    ledger: &mut Ledger,
    mounted: &mut ResMut<MountedWeapons>,
    Removal { entity, part }: Removal,
) {
    ledger.stale.insert(entity);
    // A call below fails only if the host has nothing of the kind to remove.
    match part {
        Part::Whole => {
            sim.despawn(entity);
            ledger.forget(entity);
        }
        Part::MountedWeapon => {
            if let Some(loss) = mounted.unbind(entity) {
                apply(sim, ledger, mounted, loss);
            }
        }
        // With no profile to hold it back, it fires at will.
        Part::Watcher => {
            if sim.engagement_mut().unwatch(entity) {
                ledger.to_arm.insert(entity, Occasion::Resumed);
            }
        }
        Part::Status => _ = sim.set_status(entity, Status::empty()),
        Part::Order(target) => {
            // If it was never given, the host has the one that it replaced.
            let was_due = ledger.orders_due.remove(&entity);
            if was_due
                || sim.targeting().order_of(entity).is_some_and(|order| order.target == target)
            {
                sim.targeting_mut().cancel_order(entity);
            }
        }
        Part::Weapons | Part::Slot(_) | Part::Stance if !sim.is_alive(entity) => {
            if sim.entity(entity).is_some() {
                ledger.awaiting_revival.entry(entity).or_default().push(part);
            }
        }
        Part::Weapons => arms::disarm(sim, entity, mounted),
        Part::Slot(slot) => _ = sim.targeting_mut().unequip(entity, slot),
        Part::Stance => _ = sim.targeting_mut().set_stance(entity, Stance::default()),
    }
}
