//! Tells the host of removals as they happen.
//!
//! These are observers, since a system in `FixedUpdate` can go many frames without running.

use bevy_app::App;
use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use bevy_transform::components::Transform;
use targeting_hosting::EngagementService;

use super::{
    combatant::Combatant,
    ledger::{Ledger, Occasion, Part, Removal},
    resource::Combat,
    watcher::Watcher,
    weapon_sync,
    weapons::Weapons,
};

pub(super) fn add_observers<P: SystemParam + 'static>(app: &mut App) {
    // `Despawn` comes before every `Remove`, so the host's first event is that the entity has left.
    app.add_observer(on_removal::<P, Despawn<Combatant>>(Part::Whole))
        .add_observer(on_removal::<P, Remove<(Combatant, Transform)>>(Part::Whole))
        .add_observer(on_removal::<P, Add<Disabled>>(Part::Whole))
        .add_observer(on_removal::<P, Remove<Weapons>>(Part::Weapons))
        .add_observer(on_removal::<P, Remove<Watcher>>(Part::Watcher))
        .add_observer(on_enabled)
        .add_observer(on_orphaned);
}

/// Passes on the removals that came while the host was out of reach.
pub(super) fn catch_up<P: SystemParam + 'static>(mut remover: Remover<P>) {
    remover.pass_on();
}

type Combatants<'w, 's> = Query<'w, 's, (), (With<Combatant>, Allow<Disabled>)>;

fn on_removal<P, E>(part: Part) -> impl Fn(On<E>, Combatants, Remover<P>)
where
    P: SystemParam + 'static,
    E: EventPattern<Event: EntityEvent>,
{
    move |event, combatants, mut remover| {
        let entity = event.event().event_target();
        if combatants.contains(entity) {
            remover.remove(Removal { entity, part });
        }
    }
}

/// Makes the next sync bring the entity back.
fn on_enabled(event: On<Remove<Disabled>>, mut combatants: Query<&mut Combatant, Allow<Disabled>>) {
    if let Ok(mut combatant) = combatants.get_mut(event.entity) {
        combatant.set_changed();
    }
}

/// The same `Transform` now means another place, which the next sync must see.
fn on_orphaned(event: On<Remove<ChildOf>>, mut transforms: Query<&mut Transform, With<Combatant>>) {
    if let Ok(mut transform) = transforms.get_mut(event.entity) {
        transform.set_changed();
    }
}

/// Either resource can be missing: `resource_scope` takes one out, and a world may be cleared.
#[derive(SystemParam)]
pub(super) struct Remover<'w, P: SystemParam + 'static> {
    combat: Option<ResMut<'w, Combat<P>>>,
    ledger: Option<ResMut<'w, Ledger>>,
}

impl<P: SystemParam + 'static> Remover<'_, P> {
    fn remove(&mut self, removal: Removal) {
        if let Some(ledger) = &mut self.ledger {
            ledger.removals.push(removal);
        }
        self.pass_on();
    }

    fn pass_on(&mut self) {
        let (Some(combat), Some(ledger)) = (&mut self.combat, &mut self.ledger) else { return };
        let Ledger { removals, to_arm, to_disarm, misplaced, to_join } = &mut **ledger;
        for Removal { entity, part } in removals.drain(..) {
            match part {
                Part::Whole => {
                    combat.despawn(entity);
                    to_arm.remove(&entity);
                    to_disarm.remove(&entity);
                    misplaced.remove(&entity);
                    to_join.remove(&entity);
                }
                Part::Weapons if combat.is_alive(entity) => weapon_sync::disarm(combat, entity),
                Part::Weapons if combat.entity(entity).is_some() => _ = to_disarm.insert(entity),
                Part::Weapons => {}
                // With no profile to hold it back, it fires at will.
                Part::Watcher => {
                    if combat.engagement_mut().unwatch(entity) {
                        to_arm.insert(entity, Occasion::Resumed);
                    }
                }
            }
        }
    }
}
