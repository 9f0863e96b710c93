//! What a player or an AI tells a unit: an order, and a stance.

use std::mem;

use bevy_ecs::{entity::EntityHashSet, prelude::*, system::SystemParam};
use targeting_hosting::{AttackOrder, Simulation, Stance};

use super::{body::Combatant, error::SyncError, host::CombatMut, ledger::Ledger};

/// An order to attack an entity, or to heal it. The plugin removes it when the order ends, and removing it cancels the order.
///
/// Either entity may have been spawned in the same frame. The unit must be able to attack by itself, which a
/// [`Watcher`](super::Watcher) does only in a fight.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn send_tank(In(enemy): In<Entity>, mut commands: Commands) {
///     commands.spawn((Combatant::npc(), Weapons::named("cannon"), OrderedOn::new(enemy)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[relationship(relationship_target = OrderedAttackers)]
#[non_exhaustive]
pub struct OrderedOn {
    /// Whom to attack.
    #[relationship]
    pub target: Entity,
    /// Whether the relation is ignored.
    pub forced: bool,
}

impl OrderedOn {
    /// An order on an enemy, or for a healing weapon on a friend.
    pub fn new(target: Entity) -> Self {
        Self { target, forced: false }
    }

    /// An order that [ignores the relation](AttackOrder::forced).
    pub fn forced(target: Entity) -> Self {
        Self { target, forced: true }
    }
}

/// Those who are [`OrderedOn`] this entity. Bevy keeps it.
#[derive(Component, Debug)]
#[relationship_target(relationship = OrderedOn)]
pub struct OrderedAttackers(EntityHashSet);

/// What a combatant's weapons may fire at. Without the component it is `FireAtWill`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CombatStance(pub Stance);

pub(super) fn on_ordered(event: On<Insert<OrderedOn>>, ledger: Option<ResMut<Ledger>>) {
    if let Some(mut ledger) = ledger {
        ledger.orders_ended.remove(&event.entity);
        ledger.orders_due.insert(event.entity);
    }
}

/// The last to read who was armed in this step. Their stances and orders are due too.
pub(super) fn sync_stances<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    changed: Query<(Entity, &CombatStance), Changed<CombatStance>>,
    told: Query<(Option<&CombatStance>, Has<OrderedOn>)>,
) {
    let mut host = combat.host();
    // This fails for the dead, whose turn comes when they are revived, and without auto-attack, where a stance means nothing.
    let mut set =
        |entity, stance: &CombatStance| _ = host.targeting_mut().set_stance(entity, stance.0);
    changed.iter().for_each(|(entity, stance)| set(entity, stance));
    for entity in mem::take(&mut ledger.to_arm).into_keys() {
        let Ok((stance, has_order)) = told.get(entity) else { continue };
        stance.into_iter().for_each(|stance| set(entity, stance));
        if has_order && !ledger.orders_ended.contains(&entity) {
            ledger.orders_due.insert(entity);
        }
    }
}

pub(super) fn give_orders<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    orders: Query<&OrderedOn>,
    combatants: Query<Ref<Combatant>>,
    mut errors: MessageWriter<SyncError>,
) {
    let sim: &mut Simulation<Entity> = &mut combat.host();
    for entity in mem::take(&mut ledger.orders_due) {
        let Ok(&OrderedOn { target, forced }) = orders.get(entity) else { continue };
        let order = if forced { AttackOrder::forced(target) } else { AttackOrder::on(target) };
        if sim.targeting().order_of(entity) == Some(order) {
            continue;
        }
        let is_joining = |one| sim.entity(one).is_none() && combatants.contains(one);
        if is_joining(entity) || is_joining(target) {
            ledger.orders_due.insert(entity);
        } else if let Err(error) = sim.targeting_mut().give_order(entity, order) {
            // The new order has replaced the old one's component.
            sim.targeting_mut().cancel_order(entity);
            ledger.orders_ended.insert(entity);
            // That one of the two has died since the player clicked is no fault.
            let is_dead = |one| sim.entity(one).is_some_and(|state| !state.alive);
            if !is_dead(entity) && !is_dead(target) {
                SyncError::Order { entity, error }.report(&mut errors);
            }
        }
    }
}

pub(super) fn remove_ended_orders(world: &mut World) {
    // One at a time, since an observer of the removal may give any of them a new order.
    while let Some(entity) = world.resource_mut::<Ledger>().orders_ended.pop_first() {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<OrderedOn>();
        }
    }
}
