//! The model of a tick of auto-attack: the budget, cooldowns and volleys.

use std::time::Duration;

use targeting_hosting::{LossReason, Rejection, Rule, WeaponSlot};

use super::{
    armoury::{Deed, Mount, SLOTS, WeaponEvent},
    choice::Aim,
};
use crate::{
    host::{
        model::HostModel,
        operation::{Report, Script},
    },
    world::cooldown_stat,
};

impl HostModel {
    pub fn fire_due_weapons(&mut self, dt: Duration, script: &mut Script) -> Report {
        self.armoury.now += dt;
        let mut due: Vec<_> = (self.armoury.attackers.iter())
            .filter_map(|(&id, it)| Some((it.active().map(|it| it.1.looks_at).min()?, id)))
            .filter(|&(since, _)| since <= self.armoury.now)
            .collect();
        due.sort();
        let budget = self.setup.targeting.max_updates_per_tick() as usize;
        let (shots_before, mut evaluated) = (self.armoury.shots, 0);
        for &(_, attacker) in due.iter().take(budget) {
            evaluated += usize::from(SLOTS.iter().any(|&slot| self.is_due(attacker, slot)));
            SLOTS.into_iter().for_each(|slot| self.work(attacker, slot, dt, script));
        }
        let attacks = (self.armoury.shots - shots_before) as usize;
        Report { evaluated, attacks, backlog: due.len().saturating_sub(budget) }
    }

    fn work(&mut self, attacker: u64, slot: WeaponSlot, dt: Duration, script: &mut Script) {
        let (now, limit) = (self.armoury.now, self.setup.targeting.max_attacks_per_tick());
        for volleys in 1..=limit {
            if !self.is_due(attacker, slot) {
                return;
            }
            let mut volley = Vec::new();
            self.retarget(attacker, slot, &mut volley);
            let cooldown = self.cooldown(attacker, slot).max(Duration::from_nanos(1));
            let mount = self.armoury.mount_mut(attacker, slot);
            if volley.is_empty() {
                mount.looks_at = now + self.setup.targeting.rescan();
                return;
            }
            let was_idle = mount.ready_at + dt <= now;
            mount.ready_at = if was_idle { now } else { mount.ready_at } + cooldown;
            if volleys == limit && mount.ready_at <= now {
                // Attacks over the limit are skipped, and the rhythm goes on.
                let skipped = (now - mount.ready_at).as_nanos() / cooldown.as_nanos() + 1;
                mount.ready_at += cooldown * u32::try_from(skipped).unwrap();
            }
            mount.looks_at = mount.ready_at;
            self.fire(attacker, slot, volley, script);
        }
    }

    /// Each shot may change anything, and a target that it spoils is replaced.
    fn fire(
        &mut self,
        attacker: u64,
        slot: WeaponSlot,
        mut volley: Vec<(u64, Rule)>,
        script: &mut Script,
    ) {
        let mut fired = 0;
        while let Some(&(target, rule)) = volley.get(fired) {
            let deed = Deed::Attacked { rule, shot: self.armoury.shots };
            self.armoury.events.push(WeaponEvent { attacker, slot, target, deed });
            self.armoury.shots += 1;
            fired += 1;
            let held = &self.armoury.mount_mut(attacker, slot).targets;
            if let Some(change) = script.next_change(attacker, target, held) {
                self.change(&change);
            }
            if fired == volley.len() || self.active_mount(attacker, slot).is_none() {
                return;
            }
            let stands = self.aim(attacker, slot, |aim| {
                volley[fired..].iter().all(|it| aim.held.contains(&it.0))
                    && aim.check(volley[fired].0, Rule::Selector).is_ok()
            });
            if !stands {
                volley.truncate(fired);
                self.retarget(attacker, slot, &mut volley);
            }
        }
    }

    /// Fills the volley, lets go of whoever is not in it, and acquires whoever is new.
    fn retarget(&mut self, attacker: u64, slot: WeaponSlot, volley: &mut Vec<(u64, Rule)>) {
        let fired = volley.len();
        self.aim(attacker, slot, |aim| aim.fill(volley));
        let held = self.armoury.mount_mut(attacker, slot).targets.clone();
        for &target in held.iter().filter(|&&it| volley.iter().all(|chosen| chosen.0 != it)) {
            let fault = self.aim(attacker, slot, |aim| aim.check(target, Rule::Selector).err());
            let reason = LossReason::Rejected(fault.unwrap_or(Rejection::Outranked));
            self.armoury.lose(attacker, slot, target, reason);
        }
        for &(target, rule) in volley[fired..].iter().filter(|it| !held.contains(&it.0)) {
            self.armoury.events.push(WeaponEvent {
                attacker,
                slot,
                target,
                deed: Deed::Acquired(rule),
            });
            self.armoury.mount_mut(attacker, slot).targets.push(target);
        }
    }

    fn aim<R>(&self, attacker: u64, slot: WeaponSlot, ask: impl FnOnce(Aim<'_>) -> R) -> R {
        let mount = self.armoury.mount(attacker, slot).unwrap();
        ask(Aim {
            host: self,
            attacker,
            weapon: mount.weapon.as_ref().unwrap(),
            held: &mount.targets,
        })
    }

    fn active_mount(&self, attacker: u64, slot: WeaponSlot) -> Option<&Mount> {
        self.armoury.attackers.get(&attacker)?.active().find(|it| it.0 == slot).map(|it| it.1)
    }

    fn is_due(&self, attacker: u64, slot: WeaponSlot) -> bool {
        self.active_mount(attacker, slot).is_some_and(|it| it.looks_at <= self.armoury.now)
    }

    fn cooldown(&self, attacker: u64, slot: WeaponSlot) -> Duration {
        let reads_stat =
            self.setup.targeting.cooldown_stat_id().is_some() && slot == WeaponSlot::PRIMARY;
        match cooldown_stat(attacker) {
            Some(seconds) if reads_stat && seconds > 0.0 => Duration::from_secs_f64(seconds),
            _ => self.aim(attacker, slot, |aim| aim.weapon.cooldown()),
        }
    }
}
