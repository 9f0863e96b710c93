//! A quick test for the attacker that found nothing last time, and is sure to find nothing now.
//!
//! In a large world most scans are of this kind.

use selection_core::{EntityId, Game, for_hosts::EntityRef};
use targeting_support::{collections::Slot, time::Time};

use super::{
    selector_targets::index_search,
    world::{AttackContext, AttackWorld},
};
use crate::attack::{
    event::Rule,
    loadout::{Loadout, Mount, Priority},
    weapon::{Reach, Relations, Weapon},
};

/// The attacker's world slot, if none of its due weapons can find anything.
#[inline]
pub(crate) fn slot_if_idle<Id: EntityId, G: Game>(
    context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    loadout: &Loadout<Id>,
    now: Time,
) -> Option<Slot> {
    let due = || loadout.mounts.iter().filter(|mount| mount.is_due(now));
    let was_idle = |mount: &Mount<Id>| {
        mount.priority == Priority::Searching && mount.targets.is_empty() && mount.ready_at <= now
    };
    if loadout.order.is_some() || !due().all(was_idle) {
        return None;
    }
    let attacker = context.world.find(loadout.id, loadout.world_hint)?;
    let finds_nothing = |weapon: &Weapon| {
        !loadout.sources_for(weapon).has(Rule::Selector)
            || has_no_enemy_near(context, &attacker, weapon)
    };
    let is_idle = attacker.state.alive
        && context.world.names_nobody(&attacker)
        && due().filter_map(Mount::weapon).all(finds_nothing);
    is_idle.then_some(attacker.slot)
}

/// It goes by a sphere that holds all that the weapon could hit or track.
#[inline]
fn has_no_enemy_near<Id: EntityId, G: Game>(
    context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    attacker: &EntityRef<Id>,
    weapon: &Weapon,
) -> bool {
    let AttackContext { world, view, .. } = context;
    let sphere = Reach::of(weapon, &attacker.state, view.world)
        .sphere(weapon.acquire_range.unwrap_or(weapon.range));
    weapon.targets == Relations::HOSTILE
        && sphere.is_some_and(|sphere| {
            let search = index_search(weapon, sphere, attacker, view);
            world.is_vacant(&search, attacker.slot, |side| view.may_be_hostile(attacker, side))
        })
}
