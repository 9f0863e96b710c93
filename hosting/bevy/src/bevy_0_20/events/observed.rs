//! The events that an observer can watch on an entity.

use std::mem;

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{Attack, AttackEvent, HostEvent};

use super::messages::publish;
use crate::bevy_0_20::{arms::MountedWeapons, ledger::Ledger, orders};

/// What observers do can raise more events, such as a death. After this many rounds, the rest waits for the next step.
const MAX_ROUNDS: usize = 16;

/// The entity event for a weapon that has fired.
///
/// Observers run after the tick, so an earlier observer may have killed or despawned the attacker or the target.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// #[derive(Component)]
/// struct Damage(f32);
/// #[derive(Component)]
/// struct Health(f32);
///
/// fn hurt(fired: On<WeaponFired>, weapons: Query<&Damage>, mut healths: Query<&mut Health>) {
///     if let (Ok(damage), Ok(mut health)) = (weapons.get(fired.entity), healths.get_mut(fired.attack.target)) {
///         health.0 -= damage.0;
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeaponFired {
    /// The weapon's entity if it is a [`MountedWeapon`](crate::bevy_0_20::MountedWeapon), and otherwise the attacker.
    pub entity: Entity,
    /// The attacker, its weapon slot, the target, and the rule that chose the target.
    pub attack: Attack<Entity>,
}

/// The entity event for a weapon that has a new target, which it is about to fire at or has started to track.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetAcquired {
    /// The weapon's entity if it is a [`MountedWeapon`](crate::bevy_0_20::MountedWeapon), and otherwise the attacker.
    pub entity: Entity,
    /// Its new target.
    pub target: Entity,
}

/// The entity event for a weapon that has lost a target.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetLost {
    /// The weapon's entity if it is a [`MountedWeapon`](crate::bevy_0_20::MountedWeapon) that is still mounted, and
    /// otherwise the attacker.
    pub entity: Entity,
    /// Its old target.
    pub target: Entity,
}

/// The entity event for a combatant that was killed with the host's `kill`. Despawning does not trigger it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CombatantDied {
    /// Who died.
    pub entity: Entity,
}

#[derive(Clone, Copy)]
enum Observable {
    Fired(WeaponFired),
    Acquired(TargetAcquired),
    Lost(TargetLost),
    Died(CombatantDied),
}

/// The events that have been published as messages, and not yet triggered.
#[derive(Resource, Default)]
pub(crate) struct Untriggered(Vec<Observable>);

impl Untriggered {
    pub(super) fn add(&mut self, event: HostEvent<Entity>, mounted: &MountedWeapons) {
        let holder = |attacker, slot| mounted.get(attacker, slot).unwrap_or(attacker);
        self.0.push(match event {
            HostEvent::Attack(AttackEvent::Attacked(attack)) => Observable::Fired(WeaponFired {
                entity: holder(attack.attacker, attack.weapon),
                attack,
            }),
            HostEvent::Attack(AttackEvent::TargetAcquired { attacker, weapon, target, .. }) => {
                Observable::Acquired(TargetAcquired { entity: holder(attacker, weapon), target })
            }
            HostEvent::Attack(AttackEvent::TargetLost { attacker, weapon, target, .. }) => {
                Observable::Lost(TargetLost { entity: holder(attacker, weapon), target })
            }
            HostEvent::Died(entity) => Observable::Died(CombatantDied { entity }),
            _ => return,
        });
    }
}

/// Whether [`notify`] has work. It takes the whole world, so it runs only then.
pub(crate) fn has_news(untriggered: Res<Untriggered>, ledger: Res<Ledger>) -> bool {
    !untriggered.0.is_empty() || !ledger.orders_ended.is_empty()
}

/// Removes the orders that have ended, and runs the observers.
pub(crate) fn notify<P: SystemParam + 'static>(world: &mut World) -> Result {
    for _ in 0..MAX_ROUNDS {
        orders::remove_ended_orders(world);
        for event in mem::take(&mut world.resource_mut::<Untriggered>().0) {
            match event {
                Observable::Fired(event) => world.trigger(event),
                Observable::Acquired(event) => world.trigger(event),
                Observable::Lost(event) => world.trigger(event),
                Observable::Died(event) => world.trigger(event),
            }
            // The next observer must not find an entity that this one has despawned.
            world.flush();
        }
        world.run_system_cached(publish::<P>)?;
        if !world.run_system_cached(has_news)? {
            break;
        }
    }
    Ok(())
}
