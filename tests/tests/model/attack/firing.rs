//! The model of a tick of auto-attack: the budget, cooldowns and volleys.

use std::time::Duration;

use targeting_hosting::{LossReason, Resolution, Rule, Status, WeaponSlot};

use super::{
    armoury::{Deed, LastLook, Mount, SLOTS, WeaponEvent},
    choice::Aim,
};
use crate::{
    host::{
        model::HostModel,
        operation::{Report, Script},
    },
    world::cooldown_stat,
};

/// An attacker with a weapon that is due. The longest-waiting sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    since: Duration,
    attacker: u64,
    last: LastLook,
}

impl HostModel {
    pub fn fire_due_weapons(&mut self, dt: Duration, script: &mut Script) -> Report {
        self.armoury.now += dt;
        let (picked, left) = self.share_budget();
        let (shots_before, mut evaluated) = (self.armoury.shots, 0);
        for Due { attacker, .. } in picked {
            let weapons = self.armoury.attackers.get(&attacker);
            if weapons.is_some_and(|weapons| !weapons.due(self.armoury.now).is_empty()) {
                evaluated += 1;
                if self.world.foggy {
                    self.review_sight(attacker, true);
                }
            }
            self.check_order(attacker);
            SLOTS.into_iter().for_each(|slot| self.work(attacker, slot, dt, script));
        }
        if self.is_simultaneous() {
            self.deliver_together(script);
        }
        let attacks = (self.armoury.shots - shots_before) as usize;
        let search_backlog = left.iter().filter(|due| due.last == LastLook::FoundNothing).count();
        Report { evaluated, attacks, backlog: left.len(), search_backlog }
    }

    fn is_simultaneous(&self) -> bool {
        self.setup.targeting.resolution() == Resolution::Simultaneous
    }

    /// Those that are served, in order, and those that are left.
    fn share_budget(&mut self) -> (Vec<Due>, Vec<Due>) {
        let armoury = &mut self.armoury;
        let due = armoury.attackers.iter().filter_map(|(&attacker, weapons)| {
            let (times, lasts): (Vec<_>, Vec<_>) = weapons.due(armoury.now).into_iter().unzip();
            Some(Due { since: times.into_iter().min()?, attacker, last: lasts.into_iter().min()? })
        });
        let (mut searchers, mut fighters): (Vec<_>, Vec<_>) =
            due.partition(|due| due.last == LastLook::FoundNothing);
        searchers.sort();
        fighters.sort();
        let first_looks = std::mem::take(&mut armoury.first_looks);
        if 2 * first_looks.iter().filter(|&&fired| fired).count() < first_looks.len() {
            fighters.sort_by_key(|due| due.last);
        }
        let budget = self.setup.targeting.max_updates_per_tick() as usize;
        let share = if budget == 1 {
            usize::from(armoury.ticks.is_multiple_of(8))
        } else {
            budget.div_ceil(8)
        };
        armoury.ticks += 1;

        let others = searchers.split_off(share.min(searchers.len()));
        let mut picked = [searchers, fighters, others].concat();
        let left = picked.split_off(budget.min(picked.len()));
        picked.sort();
        if self.is_simultaneous() {
            picked.sort_by_key(|due| due.attacker);
        }
        (picked, left)
    }

    /// Delivers what was chosen, and only then lets anyone die or leave.
    fn deliver_together(&mut self, script: &mut Script) {
        self.put_off = Some(Vec::new());
        for event in std::mem::take(&mut self.undelivered) {
            self.deliver(event, script);
        }
        for change in self.put_off.take().into_iter().flatten() {
            self.change(&change);
        }
    }

    fn deliver(&mut self, event: WeaponEvent, script: &mut Script) {
        self.armoury.events.push(event);
        let held =
            self.armoury.mount(event.attacker, event.slot).map_or(&[][..], |mount| &mount.targets);
        if let Some(change) = script.next_change(event.attacker, event.target, held) {
            self.change(&change);
        }
        self.drop_new_friends();
    }

    fn work(&mut self, attacker: u64, slot: WeaponSlot, dt: Duration, script: &mut Script) {
        let (now, limit) = (self.armoury.now, self.setup.targeting.max_attacks_per_tick());
        for volleys in 1..=limit {
            if !self.is_due(attacker, slot) {
                return;
            }
            let mut volley = Vec::new();
            let fires = self.retarget(attacker, slot, &mut volley)
                && !self.world.suffers(attacker, Status::DISARMED);
            let cooldown = self.cooldown(attacker, slot).max(Duration::from_nanos(1));
            let rescan = now + self.setup.targeting.rescan();
            if self.armoury.mount_mut(attacker, slot).last == LastLook::NotYet {
                self.armoury.first_looks.push(fires);
            }
            let mount = self.armoury.mount_mut(attacker, slot);
            if mount.ready_at > now {
                return mount.await_reload(rescan);
            } else if !fires {
                (mount.looks_at, mount.last, mount.looks_early) =
                    (rescan, LastLook::FoundNothing, false);
                return;
            }
            let was_idle = mount.ready_at + dt <= now;
            mount.ready_at = if was_idle { now } else { mount.ready_at } + cooldown;
            if volleys == limit && mount.ready_at <= now {
                // Attacks over the limit are skipped, and the rhythm goes on.
                let skipped = (now - mount.ready_at).as_nanos() / cooldown.as_nanos() + 1;
                mount.ready_at += cooldown * u32::try_from(skipped).unwrap();
            }
            mount.await_reload(rescan);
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
            let event = WeaponEvent { attacker, slot, target, deed };
            self.armoury.shots += 1;
            fired += 1;
            if self.is_simultaneous() {
                self.undelivered.push(event);
                continue;
            }
            self.deliver(event, script);
            self.check_order(attacker);
            if fired == volley.len() || self.active_mount(attacker, slot).is_none() {
                return;
            }
            let stands = self.aim(attacker, slot, |aim| {
                volley[fired..].iter().all(|it| aim.held.contains(&it.0))
                    && aim.check(volley[fired].0, Rule::Selector).is_ok()
                    && !aim.spares(volley[fired].0, volley[fired].1)
            });
            if !stands {
                volley.truncate(fired);
                self.retarget(attacker, slot, &mut volley);
            }
            if self.world.suffers(attacker, Status::DISARMED) {
                return;
            }
        }
    }

    /// Fills the volley, lets go of whoever is not in it, and acquires whoever is new. Says whether
    /// they can be hit, and not only tracked.
    fn retarget(&mut self, attacker: u64, slot: WeaponSlot, volley: &mut Vec<(u64, Rule)>) -> bool {
        let fired = volley.len();
        self.aim(attacker, slot, |aim| aim.fill(volley));
        let is_tracking = volley.is_empty();
        if is_tracking {
            self.aim(attacker, slot, |aim| Aim { is_tracking, ..aim }.fill(volley));
        }
        let held = self.armoury.mount_mut(attacker, slot).targets.clone();
        for &target in held.iter().filter(|&&it| volley.iter().all(|chosen| chosen.0 != it)) {
            let why = self.aim(attacker, slot, |aim| Aim { is_tracking, ..aim }.why_not(target));
            self.armoury.lose(attacker, slot, target, LossReason::Rejected(why));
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
        !is_tracking
    }

    fn aim<R>(&self, attacker: u64, slot: WeaponSlot, ask: impl FnOnce(Aim<'_>) -> R) -> R {
        let mount = self.armoury.mount(attacker, slot).unwrap();
        ask(Aim {
            host: self,
            attacker,
            weapon: mount.weapon.as_ref().unwrap(),
            held: &mount.targets,
            is_tracking: false,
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
