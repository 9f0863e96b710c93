//! One attacker's turn. Each of its due weapons chooses, which only reads, and then commits to that choice.

use alloc::boxed::Box;
use core::time::Duration;

use selection_core::{
    EntityId, Game,
    for_hosts::{Barrier, EntityRef},
};
use targeting_support::{
    collections::NO_SLOT,
    time::{self, Time},
};

use crate::attack::{
    attackers::{Attackers, Scratch, State},
    choice::{AttackContext, AttackWorld, Choice, Decision, Loss, TargetSearch, Verdict},
    event::{Attack, AttackEvent, LossReason, Rejection, Shot},
    loadout::{HoldReason, Loadout, Priority},
    locks::{AttackerRef, WeaponRef},
    reservations::Reservation,
    weapon::Resolution,
};

/// How far a tick has got with one attacker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<Id> {
    pub(crate) attacker: AttackerRef<Id>,
    /// The weapon slot that is acting. Lower ones are done.
    weapon: u16,
    /// How many volleys that weapon has begun in this tick.
    pub(super) volleys: u32,
    /// Whether a target that awaits its shot has died or left.
    pub(crate) target_gone: bool,
    /// True while hooks are being called, so it stays true if one panics.
    is_asking: bool,
}

impl<Id> Turn<Id> {
    pub(super) fn new(attacker: AttackerRef<Id>) -> Self {
        Self { attacker, weapon: 0, volleys: 0, target_gone: false, is_asking: false }
    }

    /// Whether this is the weapon that is acting.
    pub(crate) fn is_of(&self, weapon: WeaponRef) -> bool {
        self.attacker.index == weapon.index && self.weapon == weapon.weapon.0.into()
    }

    /// The position of the mount that acts next: the one in mid-volley, or else one that is due.
    #[inline]
    fn next_mount(&mut self, loadout: &Loadout<Id>, now: Time, in_volley: bool) -> Option<usize> {
        let at = loadout.mounts.iter().position(|mount| {
            u16::from(mount.slot.0) >= self.weapon
                && loadout.attached
                && mount.is_active()
                && (in_volley || mount.scans_at <= now)
        })?;
        let slot = loadout.mounts[at].slot.0.into();
        if slot != self.weapon {
            (self.weapon, self.volleys) = (slot, 0);
        }
        Some(at)
    }

    fn finish_weapon(&mut self) {
        (self.weapon, self.volleys) = (self.weapon + 1, 0);
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// The next shot of the attacker whose turn it is, or `None` when it has no more.
    #[inline]
    pub(super) fn next_shot<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    ) -> Option<Attack<Id>> {
        loop {
            let (now, Scratch { turn, volley, .. }) = (self.state.clock.now, &mut self.scratch);
            let turn = turn.as_mut()?;
            let in_volley = volley.next().is_some() && !turn.is_asking;
            if !in_volley {
                volley.clear();
                // A weapon is done once its hook has panicked, or it has fired as often as it may.
                if turn.is_asking || turn.volleys >= self.config.options.max_attacks_per_tick {
                    turn.is_asking = false;
                    turn.finish_weapon();
                }
            }
            let attacker = turn.attacker;
            let loadout = &mut self.state.loadouts[turn.attacker.index];
            if loadout.is_order_due(now) {
                self.check_order(context, attacker);
                continue;
            }
            let at = turn.next_mount(loadout, now, in_volley)?;
            match context.world.find(attacker.id, loadout.world_hint) {
                Some(entity) if entity.state.alive => {
                    loadout.world_hint = entity.slot;
                    let attack = self.act(context, &entity, at);
                    if attack.is_some() {
                        return attack;
                    }
                }
                // The game has not reported the death or the despawn, so do that now.
                Some(_) => self.kill(attacker.id),
                None => self.remove(attacker.id),
            }
        }
    }

    /// Ends an order whose target can no longer be seen or attacked.
    fn check_order<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
        AttackerRef { id, index }: AttackerRef<Id>,
    ) {
        // The next check is in a later tick, however short the rescan.
        let next_check = self.next_rescan().max(self.now() + 1);
        let Some(active) = &mut self.state.loadouts[index].order else { return };
        active.check_at = next_check;
        let find = |id| context.world.find(id, NO_SLOT);
        let fault = match (find(id), find(active.order.target)) {
            (None, _) => return self.remove(id),
            (_, None) => Rejection::Gone,
            (_, Some(target)) if !target.state.alive => Rejection::Dead,
            (Some(attacker), Some(target)) => {
                match context.view.check_visible(&attacker, &target) {
                    Ok(()) if context.view.is_untargetable(&attacker, &target) => {
                        Rejection::Untargetable
                    }
                    Ok(()) => return,
                    Err(Barrier::OtherZone) => Rejection::OtherZone,
                    Err(Barrier::Unseen) => Rejection::Hidden,
                }
            }
        };
        self.end_order(id, LossReason::Rejected(fault));
    }

    /// Lets the weapon at a position choose, and fire one shot if it has a target.
    #[inline]
    fn act<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
        attacker: &EntityRef<Id>,
        at: usize,
    ) -> Option<Attack<Id>> {
        let (rescan, turn) = (self.next_rescan(), self.scratch.turn.as_mut()?);
        let mount = &mut self.state.loadouts[turn.attacker.index].mounts[at];
        let is_new_scan = self.scratch.volley.fired == 0;
        let was_fresh = mount.priority == Priority::Fresh;
        if is_new_scan {
            // Done first, so that a weapon whose hook panics waits as if it had found nothing.
            mount.idle_until(rescan);
            if mount.weapon().is_some_and(|weapon| context.seams.selector_of(weapon).is_none()) {
                self.state.report.unknown_selectors += 1;
            }
        }

        turn.is_asking = true;
        let decision =
            self.take_precomputed(at).or_else(|| self.choose_and_decide(context, attacker, at))?;
        let attack = self.commit(at, &decision);
        if is_new_scan && was_fresh {
            self.state.counters.fresh_balance += if attack.is_some() { 1 } else { -1 };
        }
        attack
    }

    /// Brings the volley up to date, and decides whether to fire. This calls hooks, and changes
    /// nothing else.
    #[inline]
    fn choose_and_decide<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
        attacker: &EntityRef<Id>,
        at: usize,
    ) -> Option<Decision> {
        let State { loadouts, reservations, counters, clock, .. } = &self.state;
        let Scratch { volley, turn, waiting, .. } = &mut self.scratch;
        let options = &self.config.options;
        let turn = turn.as_ref()?;
        let loadout = &loadouts[turn.attacker.index];
        let search =
            TargetSearch::new(context, attacker, loadout, &loadout.mounts[at], reservations)?;
        // An earlier shot may have changed anything, unless none is delivered before all are chosen.
        let is_simultaneous = options.resolution == Resolution::Simultaneous;
        let is_valid = |next: Choice<Id>| {
            is_simultaneous || (!turn.target_gone && search.is_still_valid(next))
        };
        let is_ready = volley.next().is_some_and(|next| {
            volley.can_top_up &= context.world.is_quiet();
            is_valid(next) || search.try_top_up(volley)
        });
        if !is_ready {
            let Turn { weapon, volleys, .. } = *turn;
            search.choose(volley, || match is_simultaneous {
                true => counters.simultaneous_rolls(options.seed, waiting.len(), weapon, volleys),
                false => counters.sequential_rolls(options.seed),
            });
        }
        Some(search.decide(volley, clock.now))
    }

    /// Acts on the volley. This calls no hook, so a panic cannot stop it half-way.
    #[inline]
    fn commit(&mut self, at: usize, decision: &Decision) -> Option<Attack<Id>> {
        let State { loadouts, locks, .. } = &mut self.state;
        let Scratch { volley, turn, .. } = &mut self.scratch;
        let turn = turn.as_mut()?;
        let (attacker, mount) = (turn.attacker, &mut loadouts[turn.attacker.index].mounts[at]);
        (turn.is_asking, turn.target_gone) = (false, false);
        if let Some(first_new) = volley.first_new.take() {
            for &Loss { target, why } in &volley.losses {
                self.events.push(locks.lose(attacker, mount, target, LossReason::Rejected(why)));
            }
            for &Choice { target, slot, rule } in &volley.choices[first_new..] {
                if !mount.targets.contains(&target) {
                    locks.add(attacker.index, mount, target, slot);
                    let (attacker, weapon) = (attacker.id, mount.slot);
                    let acquired = AttackEvent::TargetAcquired { attacker, weapon, target, rule };
                    self.events.push(acquired);
                }
            }
        }
        if let Some(turret) = decision.turret {
            **mount.turret.get_or_insert_with(|| Box::new(turret)) = turret;
            // It points at its first target, and must know which that is at its next scan.
            let first = volley
                .next()
                .and_then(|next| mount.targets.iter().position(|&held| held == next.target));
            mount.targets.swap(0, first.unwrap_or(0));
        }
        match decision.verdict {
            Verdict::Fire { cooldown, reserves } => self.fire(at, cooldown, reserves),
            Verdict::WindUp { cooldown } => {
                self.start_windup(at, cooldown);
                None
            }
            Verdict::Cancel => {
                self.drop_windup(at);
                None
            }
            Verdict::Wait(hold) => {
                self.wait(at, hold);
                None
            }
        }
    }

    /// Fires the volley's next shot. Its first starts the cooldown, unless a wind-up has.
    #[inline]
    fn fire(&mut self, at: usize, cooldown: Option<Duration>, reserves: f64) -> Option<Attack<Id>> {
        let State { loadouts, counters, clock, reservations, report, .. } = &mut self.state;
        let Scratch { volley, turn, acting, .. } = &mut self.scratch;
        let options = &self.config.options;
        let (turn, Choice { target, slot, rule }) = (turn.as_mut()?, volley.next()?);
        let Loadout { id: attacker, world_hint, ref mut mounts, .. } =
            loadouts[turn.attacker.index];
        let mount = &mut mounts[at];
        if let Some(cooldown) = cooldown {
            turn.volleys += 1;
            let is_last = turn.volleys >= options.max_attacks_per_tick;
            mount.reload(*clock, time::nanos(cooldown), is_last);
        }
        if volley.fired == 0 {
            mount.hold = None;
            // One that tracks scans again while it reloads.
            let until = if mount.tracks() {
                time::after(clock.now, options.rescan)
            } else {
                mount.ready_at
            };
            mount.track_until(until);
        }
        volley.fired += 1;
        (mount.target_hint, *acting) = (slot, [world_hint, slot]);
        let shot = Shot(counters.shots);
        (counters.shots, counters.spent_rolls) = (counters.shots.wrapping_add(1), 0);
        report.attacks += 1;
        if reserves > 0.0 {
            let until = time::after(clock.now, mount.weapon()?.reservation);
            reservations.insert(shot, Reservation { attacker, target, damage: reserves, until });
        }
        Some(Attack { attacker, weapon: mount.slot, target, rule, shot })
    }

    /// Ends a scan that fires nothing, and sets the time of the next.
    fn wait(&mut self, at: usize, hold: Option<HoldReason>) {
        let (now, rescan) = (self.now(), self.next_rescan());
        let State { loadouts, counters, .. } = &mut self.state;
        let Scratch { volley, turn, .. } = &mut self.scratch;
        let Some(turn) = turn else { return };
        counters.spent_rolls = counters.spent_rolls.wrapping_add(volley.rolled.into());
        if volley.fired > 0 {
            // The rest of a volley has nobody left to hit, or its attacker has just been disarmed.
            return volley.choices.truncate(volley.fired);
        }
        let mount = &mut loadouts[turn.attacker.index].mounts[at];
        match volley.next() {
            Some(held) => mount.target_hint = held.slot,
            None => mount.return_to_rest(now),
        }
        mount.hold = hold;
        volley.clear();
        turn.finish_weapon();
        if mount.ready_at > now {
            mount.track_until(rescan);
        } else if hold == Some(HoldReason::Turning)
            && let Some(turned_at) = mount.turned_at().filter(|&at| at <= rescan)
        {
            mount.scan_at(turned_at, Priority::Reloaded);
        }
    }
}
