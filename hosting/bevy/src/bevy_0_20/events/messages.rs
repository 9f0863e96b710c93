//! The host's events, as messages.

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{Attack, AttackEvent, EngagementEvent, HostEvent};

use super::observed::Untriggered;
use crate::bevy_0_20::{
    arms::MountedWeapons,
    host::CombatMut,
    ledger::{Ledger, Occasion, Removal},
};

/// The message that a weapon fired. Each attack is also sent as a [`CombatMessage`].
///
/// You read it after the tick, so an earlier attack in that tick may have killed the target.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// #[derive(Component)]
/// struct Health(f32);
///
/// fn take_hits(mut attacks: MessageReader<AttackMessage>, mut healths: Query<&mut Health>) {
///     for AttackMessage(attack) in attacks.read() {
///         if let Ok(mut health) = healths.get_mut(attack.target) {
///             health.0 -= 10.0;
///         }
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttackMessage(pub Attack<Entity>);

/// The message that carries each event of the host. A cause comes before the events that follow from it.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn clear_corpses(mut messages: MessageReader<CombatMessage>, mut commands: Commands) {
///     for message in messages.read() {
///         if let CombatMessage(HostEvent::Died(entity)) = *message {
///             commands.entity(entity).try_despawn();
///         }
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CombatMessage(pub HostEvent<Entity>);

/// Drains the host's events into messages, and notes the work that follows from each.
pub(crate) fn publish<P: SystemParam + 'static>(
    mut combat: CombatMut<P>,
    mut ledger: ResMut<Ledger>,
    mounted: Res<MountedWeapons>,
    mut untriggered: ResMut<Untriggered>,
    mut attacks: MessageWriter<AttackMessage>,
    mut events: MessageWriter<CombatMessage>,
) {
    let (mut host, ledger) = (combat.host(), &mut *ledger);
    while let Some(event) = host.poll_event() {
        match event {
            HostEvent::Attack(AttackEvent::Attacked(attack)) => {
                attacks.write(AttackMessage(attack));
            }
            // The unit may have had a new order since.
            HostEvent::Attack(AttackEvent::OrderEnded { attacker, .. })
                if !ledger.orders_due.contains(&attacker)
                    && host.targeting().order_of(attacker).is_none() =>
            {
                ledger.orders_ended.insert(attacker);
            }
            // Death detached it, and its components may have changed since.
            HostEvent::Revived(entity) => {
                ledger.to_arm.insert(entity, Occasion::Resumed);
                let lost = ledger.awaiting_revival.remove(&entity).into_iter().flatten();
                ledger.removals.extend(lost.map(|part| Removal { entity, part }));
            }
            HostEvent::Lost { .. }
            | HostEvent::Attack(AttackEvent::Lost { .. })
            | HostEvent::Engagement(EngagementEvent::Lost { .. }) => {
                host.was_replaced = true;
            }
            _ => {}
        }
        ledger.stale.extend(whose_outputs_change(event));
        untriggered.add(event, &mounted);
        events.write(CombatMessage(event));
    }
}

fn whose_outputs_change(event: HostEvent<Entity>) -> Option<Entity> {
    match event {
        HostEvent::Died(entity)
        | HostEvent::Revived(entity)
        | HostEvent::Despawned(entity)
        | HostEvent::Attack(
            AttackEvent::TargetAcquired { attacker: entity, .. }
            | AttackEvent::TargetLost { attacker: entity, .. },
        )
        | HostEvent::Engagement(
            EngagementEvent::EnteredCombat(entity)
            | EngagementEvent::LeftCombat(entity)
            | EngagementEvent::StateChanged { watcher: entity, .. },
        ) => Some(entity),
        _ => None,
    }
}
