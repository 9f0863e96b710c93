//! The host's events, as messages.

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{Attack, AttackEvent, HostEvent};

use super::{
    ledger::{Ledger, Occasion},
    resource::Combat,
};

/// A weapon fired. Each attack is also a [`CombatMessage`].
///
/// It is read after the tick, so an earlier attack in that tick may have killed the target.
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

/// Any event of the host. A cause comes before the events that follow from it.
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

pub(super) fn publish<P: SystemParam + 'static>(
    mut combat: ResMut<Combat<P>>,
    mut ledger: ResMut<Ledger>,
    mut attacks: MessageWriter<AttackMessage>,
    mut events: MessageWriter<CombatMessage>,
) {
    while let Some(event) = combat.poll_event() {
        match event {
            HostEvent::Attack(AttackEvent::Attacked(attack)) => {
                attacks.write(AttackMessage(attack));
            }
            // Death detached it, and its components may have changed since.
            HostEvent::Revived(entity) => {
                ledger.to_arm.insert(entity, Occasion::Resumed);
            }
            _ => {}
        }
        events.write(CombatMessage(event));
    }
}
