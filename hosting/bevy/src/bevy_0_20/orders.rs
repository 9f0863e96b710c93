//! What a player or an AI tells a unit: an order, and a stance.

use std::mem;

use bevy_ecs::{entity::EntityHashSet, prelude::*, system::SystemParam};
use targeting_hosting::{AttackOrder, Simulation, Stance, TargetingError};

use super::{
    body::Combatant,
    error::SyncError,
    host::CombatMut,
    ledger::{Ledger, Occasion},
};

/// Orders a unit to attack an entity, or to heal it with a healing weapon.
///
/// The plugin removes the component when the order ends, and you can remove it to cancel the order. Either entity may
/// have been spawned in the same frame. The unit must be able to auto-attack, which a [`Watcher`](super::Watcher) can
/// only while it is in a fight.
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
    /// The entity to attack.
    #[relationship]
    pub target: Entity,
    /// Whether the unit attacks the target even if it is not an enemy.
    pub forced: bool,
}

impl OrderedOn {
    /// Creates an order to attack an enemy, or to heal a friend with a healing weapon.
    pub fn new(target: Entity) -> Self {
        Self { target, forced: false }
    }

    /// Creates a [forced order](AttackOrder::forced), which attacks the target even if it is not an enemy.
    pub fn forced(target: Entity) -> Self {
        Self { target, forced: true }
    }

    fn give(
        self,
        sim: &mut Simulation<Entity>,
        unit: Entity,
    ) -> Result<(), TargetingError<Entity>> {
        let order = if self.forced {
            AttackOrder::forced(self.target)
        } else {
            AttackOrder::on(self.target)
        };
        if sim.targeting().order_of(unit) == Some(order) {
            Ok(())
        } else if sim.is_alive(unit) && sim.targeting().weapons_of(unit).next().is_none() {
            // The host would keep the order, and nothing would come of it.
            Err(TargetingError::NotAttached(unit))
        } else {
            sim.targeting_mut().give_order(unit, order)
        }
    }
}

/// The units that have an [`OrderedOn`] with this entity as its target. Bevy keeps it up to date.
#[derive(Component, Debug)]
#[relationship_target(relationship = OrderedOn)]
pub struct OrderedAttackers(EntityHashSet);

/// A combatant's stance, such as hold fire or return fire. Without this component, the stance is `FireAtWill`.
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
    for (entity, occasion) in mem::take(&mut ledger.to_arm) {
        let Ok((stance, has_order)) = told.get(entity) else { continue };
        stance.into_iter().for_each(|stance| set(entity, stance));
        if has_order
            && matches!(occasion, Occasion::Joined | Occasion::Adopted)
            && !ledger.orders_ended.contains(&entity)
        {
            ledger.orders_due.insert(entity);
        }
    }
}

/// Gives the orders that the host will take. The rest stay due.
pub(super) fn give_orders<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    orders: Query<&OrderedOn>,
) {
    let mut host = combat.host();
    ledger.orders_due.retain(|&entity| {
        orders.get(entity).is_ok_and(|order| order.give(&mut host, entity).is_err())
    });
}

/// At the end of a sync, an order that the host refuses will never be taken, unless one of the two has yet to join.
pub(super) fn give_or_refuse_orders<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    orders: Query<&OrderedOn>,
    new_combatants: Query<(), Added<Combatant>>,
    mut errors: MessageWriter<SyncError>,
) {
    let sim: &mut Simulation<Entity> = &mut combat.host();
    for entity in mem::take(&mut ledger.orders_due) {
        let Ok(order) = orders.get(entity) else { continue };
        let Err(error) = order.give(sim, entity) else { continue };
        // The component that the old order came from has been replaced.
        sim.targeting_mut().cancel_order(entity);
        let is_joining = |one| {
            sim.entity(one).is_none()
                && (new_combatants.contains(one) || ledger.to_join.contains(&one))
        };
        if is_joining(entity) || is_joining(order.target) {
            ledger.orders_due.insert(entity);
            continue;
        }
        ledger.orders_ended.insert(entity);
        // That one of the two has died since the player clicked is no fault.
        let is_dead = |one| sim.entity(one).is_some_and(|state| !state.alive);
        if !is_dead(entity) && !is_dead(order.target) {
            SyncError::Order { entity, error }.report(&mut errors);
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
