//! Reading what the next attackers will need, before they need it. It changes only speed.
//!
//! An attack is a chain of look-ups that each wait for memory. Done for many attackers in one short
//! loop, the same look-ups wait side by side.

use std::hint::black_box;

use selection_core::EntityId;
use targeting_core::WeaponSlot;
use threat_core::ThreatService;

use crate::simulation::Simulation;

/// How many attackers are read at once: few enough to stay in the nearest cache.
const AT_ONCE: usize = 32;

/// A smaller world is in the cache anyway.
const MIN_ENTITIES: usize = 2000;

/// How many of the tick's waiting attackers have not been read.
pub(crate) struct ReadAhead(usize);

impl ReadAhead {
    pub(crate) fn new<Id: EntityId>(sim: &Simulation<Id>) -> Self {
        let worthwhile = sim.world.entities.count() >= MIN_ENTITIES;
        Self(if worthwhile { sim.targeting().waiting().len() } else { 0 })
    }

    #[inline]
    pub(crate) fn keep_up<Id: EntityId>(&mut self, sim: &Simulation<Id>) {
        let waiting = sim.targeting().waiting();
        if (1..=self.0).contains(&waiting.len()) {
            self.0 = waiting.len().saturating_sub(AT_ONCE);
            read(sim, &waiting[self.0..]);
        }
    }
}

fn read<Id: EntityId>(sim: &Simulation<Id>, attackers: &[Id]) {
    let entity = |id| {
        _ = black_box(
            sim.world.entities.get(id).map(|it| (it.position[0], it.alive, it.owner.is_some())),
        )
    };
    let mut likely_targets = [None; AT_ONCE];
    for (target, &attacker) in likely_targets.iter_mut().zip(attackers) {
        *target = sim.targeting().targets(attacker, WeaponSlot::PRIMARY).first().copied();
    }
    for (target, &attacker) in likely_targets.iter_mut().zip(attackers) {
        *target = sim.threat().target(attacker).or(*target);
    }
    attackers.iter().copied().for_each(entity);
    likely_targets.into_iter().flatten().for_each(entity);
    likely_targets.into_iter().flatten().for_each(|target| sim.threat().read_ahead(target));
}
