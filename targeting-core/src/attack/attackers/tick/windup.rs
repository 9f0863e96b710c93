//! Wind-ups. One starts the cooldown at once, and the weapon's next scan is when it lands.

use alloc::vec::Vec;
use core::time::Duration;

use selection_core::{EntityId, WeaponSlot};
use targeting_support::time;

use crate::attack::{
    attackers::{Attackers, Scratch, State},
    event::AttackEvent,
    loadout::Mount,
};

impl<Id: EntityId> Attackers<Id> {
    /// Cancels a weapon's wind-up and refunds its cooldown. Returns whether the weapon was winding
    /// up.
    ///
    /// If the weapon still has a target, it starts a new wind-up in the next tick.
    pub fn cancel_windup(&mut self, attacker: Id, slot: WeaponSlot) -> bool {
        let now = self.now();
        let is_winding_up = self.mount(attacker, slot).is_some_and(|mount| mount.is_winding_up());
        if is_winding_up
            && self.change_mount(attacker, slot, |mount| mount.cancel_windup(now)).is_ok()
        {
            self.events.push(AttackEvent::WindupCancelled { attacker, weapon: slot });
        }
        is_winding_up
    }

    pub(crate) fn cancel_windups(&mut self, attacker: Id) {
        while let Some(loadout) = self.state.loadouts.get(attacker)
            && let Some(mount) = loadout.mounts.iter().find(|mount| mount.is_winding_up())
        {
            self.cancel_windup(attacker, mount.slot);
        }
    }

    /// Gives each wind-up that has come in a hand-off a start of its own, or drops it if its targets stayed behind.
    pub(in crate::attack::attackers) fn resume_windups(&mut self, attacker: Id) {
        let now = self.now();
        let started = self.change(attacker, |loadout| {
            let resume = |mount: &mut Mount<Id>| {
                let Some(&target) = mount.targets.first() else {
                    mount.cancel_windup(now);
                    return None;
                };
                let duration = time::until(now, mount.scans_at);
                Some(AttackEvent::WindupStarted { attacker, weapon: mount.slot, target, duration })
            };
            loadout
                .mounts
                .iter_mut()
                .filter(|mount| mount.is_winding_up())
                .filter_map(resume)
                .collect::<Vec<_>>()
        });
        started.into_iter().for_each(|event| self.events.push(event));
    }

    /// Starts the wind-up for the volley that the acting weapon has chosen.
    pub(super) fn start_windup(&mut self, at: usize, cooldown: Duration) {
        let State { loadouts, counters, clock, .. } = &mut self.state;
        let Scratch { volley, turn, .. } = &mut self.scratch;
        let Some((turn, first)) = turn.as_mut().zip(volley.next()) else { return };
        let mount = &mut loadouts[turn.attacker.index].mounts[at];
        counters.spent_rolls = counters.spent_rolls.wrapping_add(volley.rolled.into());
        turn.volleys += 1;
        mount.wind_up(
            *clock,
            time::nanos(cooldown),
            turn.volleys >= self.config.options.max_attacks_per_tick,
        );
        mount.target_hint = first.slot;
        volley.clear();
        let (attacker, duration) = (turn.attacker.id, time::until(clock.now, mount.scans_at));
        self.events.push(AttackEvent::WindupStarted {
            attacker,
            weapon: mount.slot,
            target: first.target,
            duration,
        });
    }

    /// Ends the acting weapon's wind-up, as it has nobody to land on. It chooses again at once.
    pub(super) fn drop_windup(&mut self, at: usize) {
        let Some(turn) = &self.scratch.turn else { return };
        let mount = &mut self.state.loadouts[turn.attacker.index].mounts[at];
        mount.cancel_windup(self.state.clock.now);
        self.scratch.volley.clear();
        self.events
            .push(AttackEvent::WindupCancelled { attacker: turn.attacker.id, weapon: mount.slot });
    }
}
