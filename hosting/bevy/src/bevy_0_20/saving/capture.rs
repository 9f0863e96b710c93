//! Which entities are saved, and what of each.

use std::collections::BTreeSet;

use bevy_ecs::{entity::EntityHashMap, prelude::*};

use super::format::{Note, SavedComponent, SavedEntity};
use crate::bevy_0_20::{
    arms::{MAX_DEPTH, MountedWeapon, MountedWeapons},
    body::Combatant,
    ledger::{Ledger, Occasion, Part},
    output::TurretAim,
};

type InBattle = Or<(With<Combatant>, With<MountedWeapon>, With<TurretAim>)>;

/// The plugin's entities that are not disabled.
pub(super) fn members(world: &mut World) -> BTreeSet<Entity> {
    world.query_filtered::<Entity, InBattle>().iter(world).collect()
}

/// The members and their ancestors, with siblings in their order.
pub(super) fn capture(world: &mut World, in_host: &BTreeSet<Entity>) -> Vec<SavedEntity> {
    let enabled = members(world);
    let world = &*world;
    let with_ancestors = |id| {
        std::iter::successors(Some(id), |&id| world.get::<ChildOf>(id).map(ChildOf::parent))
            .take(MAX_DEPTH)
    };
    // The weapons and turrets of a disabled body are left out with it.
    let has_disabled_body = |id| {
        with_ancestors(id)
            .find(|&id| world.get::<Combatant>(id).is_some())
            .is_some_and(|body| !enabled.contains(&body))
    };
    let members: BTreeSet<Entity> =
        enabled.iter().copied().filter(|&id| !has_disabled_body(id)).collect();
    let ids: BTreeSet<Entity> = members.iter().copied().flat_map(with_ancestors).collect();

    let families = ids.iter().filter_map(|&id| world.get::<Children>(id));
    let birth_order: EntityHashMap<usize> =
        families.flat_map(|children| children.iter().zip(0..)).collect();
    let mut entities: Vec<_> = ids.into_iter().filter_map(|id| world.get_entity(id).ok()).collect();
    entities.sort_by_key(|entity| birth_order.get(&entity.id()));

    let ledger = world.resource::<Ledger>();
    let save = |entity: EntityRef| {
        let id = entity.id();
        let mut components = SavedComponent::all_of(entity);
        components.retain(|component| match component {
            SavedComponent::Transform(_) | SavedComponent::ChildOf(_) => true,
            SavedComponent::OrderedOn(_) if ledger.orders_ended.contains(&id) => false,
            _ => members.contains(&id),
        });
        let notes =
            if members.contains(&id) { notes_on(entity, world, in_host) } else { Vec::new() };
        SavedEntity { id, components, notes }
    };
    entities.into_iter().map(save).collect()
}

fn notes_on(entity: EntityRef, world: &World, in_host: &BTreeSet<Entity>) -> Vec<Note> {
    let (id, ledger) = (entity.id(), world.resource::<Ledger>());
    let stays_out = !in_host.contains(&id)
        && entity.get_change_ticks::<Combatant>().is_some_and(|ticks| {
            let is_joining = ticks.is_changed(ledger.last_read, world.read_change_tick())
                || ledger.to_join.contains(&id)
                || ledger.to_read.contains(&id);
            !is_joining || ledger.staying_out.contains(&id)
        });
    let lost =
        ledger.awaiting_revival.get(&id).into_iter().flatten().filter_map(|part| match *part {
            Part::Weapons => Some(Note::LostWeapons),
            Part::Slot(slot) => Some(Note::LostSlot(slot)),
            Part::Stance => Some(Note::LostStance),
            _ => None,
        });
    let notes = [
        world
            .resource::<MountedWeapons>()
            .place_of(id)
            .map(|(body, slot)| Note::MountedOn(body, slot)),
        (ledger.to_arm.get(&id) == Some(&Occasion::Resumed)).then_some(Note::Resumes),
        stays_out.then_some(Note::StaysOut),
    ];
    notes.into_iter().flatten().chain(lost).collect()
}

/// Puts back what [`notes_on`] took.
pub(super) fn recall(entities: &[SavedEntity], ledger: &mut Ledger, mounted: &mut MountedWeapons) {
    for &SavedEntity { id, ref notes, .. } in entities {
        ledger.to_arm.insert(id, Occasion::Adopted);
        for &note in notes {
            let mut lose = |part| ledger.awaiting_revival.entry(id).or_default().push(part);
            match note {
                Note::MountedOn(body, slot) => mounted.bind(id, body, slot),
                Note::Resumes => _ = ledger.to_arm.insert(id, Occasion::Resumed),
                Note::StaysOut => _ = ledger.staying_out.insert(id),
                Note::LostWeapons => lose(Part::Weapons),
                Note::LostSlot(slot) => lose(Part::Slot(slot)),
                Note::LostStance => lose(Part::Stance),
            }
        }
    }
}
