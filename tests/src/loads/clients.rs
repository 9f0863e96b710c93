//! Loads on the selected target.

use targeting_hosting::{Command, Request, prelude::*};

use super::{Meter, Numbered, TICK, drain, ids, member, tick, within};
use crate::dice::Dice;

/// Clients and then mobs, numbered from 0, who can all see each other.
fn town<Id: Numbered>(clients: u64, mobs: u64, reveals: bool) -> Host<Id> {
    let mut host = Host::builder()
        .world(WorldOptions::default().with_interest_radius(100.0))
        .target_selection(TargetSelectionOptions::default().with_reveal_targets(reveals))
        .hostility(TeamHostility)
        .build()
        .unwrap();
    let mut dice = Dice::new(1);
    for nth in 0..clients + mobs {
        host.spawn(nth.into(), member((nth >= clients).into(), within(40.0, &mut dice))).unwrap();
    }
    ids(0..clients).for_each(|id| host.selection_mut(&()).connect(id).unwrap());
    settle(&mut host);
    host
}

/// Ticks until clients are told no more, since reveals may be spread over several.
fn settle<Id: Numbered>(host: &mut Host<Id>) {
    loop {
        host.tick(TICK, &mut ());
        if drain(host) == 0 {
            return;
        }
    }
}

fn select_first_mob<Id: Numbered>(host: &mut Host<Id>, clients: u64) {
    ids(0..clients).for_each(|id| _ = host.selection_mut(&()).select(id, clients.into()).unwrap());
}

/// A town in which everyone has the boss selected, and knows that of everyone else.
fn raid<Id: Numbered>(clients: u64, mobs: u64) -> Host<Id> {
    let mut host = town(clients, mobs, true);
    select_first_mob(&mut host, clients);
    settle(&mut host);
    host
}

/// A tick in which there is nothing to reveal.
pub fn idle<Id: Numbered>(clients: u64, meter: Meter<'_>) {
    let mut host = raid::<Id>(clients, 1);
    (0..10).for_each(|_| meter(&mut || _ = tick(&mut host, TICK)));
}

/// The same among 20,000 mobs.
pub fn among_mobs<Id: Numbered>(clients: u64, meter: Meter<'_>) {
    let mut host = raid::<Id>(clients, 20_000);
    (0..10).for_each(|_| meter(&mut || _ = tick(&mut host, TICK)));
}

/// Everyone selects the boss, and everyone is told of it.
pub fn select_boss<Id: Numbered>(clients: u64, meter: Meter<'_>) {
    let mut host = town::<Id>(clients, 1, true);
    meter(&mut || {
        select_first_mob(&mut host, clients);
        settle(&mut host);
    });
}

/// A tenth of the clients disconnect before those reveals are read.
pub fn leave<Id: Numbered>(clients: u64, meter: Meter<'_>) {
    let mut host = town::<Id>(clients, 1, true);
    select_first_mob(&mut host, clients);
    host.tick(TICK, &mut ());
    meter(&mut || ids((0..clients).step_by(10)).for_each(|id| assert!(host.disconnect(id))));
}

/// One client hides from all the others.
pub fn hide<Id: Numbered>(clients: u64, meter: Meter<'_>) {
    let mut host = raid::<Id>(clients, 1);
    for rogue in 0..5 {
        let others = || ids((0..clients).filter(|&other| other != rogue));
        meter(&mut || others().for_each(|id| assert!(host.hide(rogue.into(), id).unwrap())));
    }
}

/// A tick in which one client sends Tab as often as it may.
pub fn tab<Id: Numbered>(mobs: u64, meter: Meter<'_>) {
    let (mut host, mut sequences) = (town::<Id>(1, mobs, false), 0..);
    for _ in 0..10 {
        meter(&mut || {
            for sequence in sequences.by_ref().take(16) {
                let tab =
                    Request::new(sequence, Command::Cycle(Direction::Forward, Among::Hostile));
                host.selection_mut(&()).handle_request(0.into(), tab).unwrap();
            }
            tick(&mut host, TICK);
        });
    }
    assert!(host.selection().last_target_of(0.into()).is_some());
}
