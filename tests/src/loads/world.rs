//! Loads on arrivals, departures and moves.

use targeting_hosting::{Point, prelude::*};

use super::{Meter, Numbered, TICK, drain, ids, member, tick, within};
use crate::dice::Dice;

/// A host with every piece, and entities numbered from 0.
fn shard<Id: Numbered>(entities: u64, definitions: u64) -> Host<Id> {
    let abilities = (0..definitions).fold(AbilityOptions::default(), |options, nth| {
        options.with_ability(format!("spell {nth}"), Ability::new())
    });
    let mut host = Host::builder()
        .abilities(abilities.with_queue_capacity(10_000))
        .targeting(Default::default())
        .threat(Default::default())
        .target_selection(Default::default())
        .build()
        .unwrap();
    let (mut dice, side) = (Dice::new(1), (entities as f32).sqrt() * 5.0);
    ids(0..entities).for_each(|id| host.spawn(id, member(0, within(side, &mut dice))).unwrap());
    tick(&mut host, TICK);
    host
}

/// Everyone despawns while one in 25 has a queued cast.
pub fn queued_casts<Id: Numbered>(entities: u64, meter: Meter<'_>) {
    let mut host = shard::<Id>(entities, 1);
    for id in ids((0..entities).step_by(25)) {
        host.queue_activation(&Activation::new("spell 0", id)).unwrap();
    }
    meter(&mut || {
        ids(0..entities).for_each(|id| assert!(host.despawn(id)));
        drain(&mut host);
    });
}

/// The export of one entity.
pub fn export<Id: Numbered>(entities: u64, meter: Meter<'_>) {
    let host = shard::<Id>(entities, 1);
    ids(0..100).for_each(|id| meter(&mut || _ = host.export([id]).unwrap()));
}

/// The import of one entity into a host with this many abilities.
pub fn import<Id: Numbered>(definitions: u64, meter: Meter<'_>) {
    let mut host = shard::<Id>(1, definitions);
    let handoff = host.export([0.into()]).unwrap().handoff;
    ids(1..20).for_each(|id| meter(&mut || host.import(&handoff, |_| id).unwrap()));
}

/// The import of one watcher into a host with this many named weapons, and as many profiles.
pub fn import_among_weapons<Id: Numbered>(names: u64, meter: Meter<'_>) {
    let (mut targeting, mut engagement) =
        (TargetingOptions::default(), EngagementOptions::default());
    for name in (0..names).map(|number| number.to_string()) {
        targeting = targeting.with_weapon(&name, Weapon::new());
        engagement = engagement.with_profile(&name, Default::default());
    }
    let builder = Host::<Id>::builder().threat(ThreatOptions::default());
    let mut host = builder.targeting(targeting).engagement(engagement).build().unwrap();
    host.spawn(0.into(), EntityState::npc([0.0; 3])).unwrap();
    host.targeting_mut().equip_named(0.into(), WeaponSlot::PRIMARY, "499").unwrap();
    host.engagement_mut().watch_as(0.into(), "499").unwrap();
    let handoff = host.export([0.into()]).unwrap().handoff;
    ids(1..20).for_each(|id| meter(&mut || host.import(&handoff, |_| id).unwrap()));
}

/// Everyone takes a small step, in a new order each time.
fn moves<Id: Numbered>(entities: u64, meter: Meter<'_>, report: fn(&mut Host<Id>, &[(Id, Point)])) {
    let (mut host, mut dice) = (shard::<Id>(entities, 1), Dice::new(2));
    let mut moves: Vec<_> =
        ids(0..entities).map(|id| (id, host.entity(id).unwrap().position)).collect();
    for _ in 0..10 {
        (1..entities).for_each(|nth| moves.swap(nth as usize, dice.below(nth + 1) as usize));
        moves.iter_mut().for_each(|(_, position)| position[0] += dice.between(-0.1, 0.1));
        meter(&mut || report(&mut host, &moves));
    }
}

/// Those steps through `update`.
pub fn moves_by_update<Id: Numbered>(entities: u64, meter: Meter<'_>) {
    moves::<Id>(entities, meter, |host, moves| {
        moves.iter().for_each(|&(id, to)| host.update(id, |state| state.position = to).unwrap());
    });
}

/// Those steps one by one.
pub fn moves_single<Id: Numbered>(entities: u64, meter: Meter<'_>) {
    moves::<Id>(entities, meter, |host, moves| {
        moves.iter().for_each(|&(id, to)| host.set_position(id, to).unwrap());
    });
}

/// Those steps in one call.
pub fn moves_shuffled<Id: Numbered>(entities: u64, meter: Meter<'_>) {
    moves::<Id>(entities, meter, |host, moves| host.set_positions(moves.iter().copied()).unwrap());
}
