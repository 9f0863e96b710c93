//! One attacker's turn. Each of its due weapons chooses, and then commits to that choice.

use alloc::boxed::Box;
use core::time::Duration;

use selection_core::{
    EntityId, Game,
    internal::{Barrier, Placed, slots::NO_SLOT, time},
};

use super::{
    aim::{Aim, Context},
    attackers::Attackers,
    battlefield::Battlefield,
    decision::{Decision, Verdict},
    event::{Attack, LossReason, Rejection, Shot},
    loadout::{Hold, Lane, Loadout},
    locks::{Handle, Holder},
    options::Resolution,
    plan::Choice,
    reservations::Reservation,
    turret::Traverse,
};

/// How far the driver has got with one attacker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<Id> {
    pub(crate) attacker: Handle<Id>,
    /// Lower weapon slots are done.
    pub(crate) slot: u16,
    /// How many volleys the weapon in `slot` has begun this tick.
    pub(crate) volleys: u32,
    /// Whether a target that awaits its shot has died or left.
    pub(crate) spoiled: bool,
    /// True while the seams are being asked, and so afterwards if one has panicked.
    pub(crate) asking: bool,
}

impl<Id> Turn<Id> {
    pub(crate) fn new(attacker: Handle<Id>) -> Self {
        Self { attacker, slot: 0, volleys: 0, spoiled: false, asking: false }
    }

    /// The place of the weapon that acts next: the one in mid-volley, or else one that is due.
    #[inline]
    fn next_mount(
        &mut self,
        loadout: &Loadout<Id>,
        now: time::Time,
        in_volley: bool,
    ) -> Option<usize> {
        let at = loadout.mounts.iter().position(|mount| {
            u16::from(mount.slot.0) >= self.slot
                && loadout.attached
                && mount.is_active()
                && (in_volley || mount.looks_at <= now)
        })?;
        let slot = loadout.mounts[at].slot.0.into();
        if slot != self.slot {
            (self.slot, self.volleys) = (slot, 0);
        }
        Some(at)
    }

    /// Whether this is the weapon that is acting.
    pub(crate) fn is_of(&self, holder: Holder) -> bool {
        self.attacker.record == holder.record && self.slot == holder.weapon.0.into()
    }

    pub(crate) fn finish_weapon(&mut self) {
        (self.slot, self.volleys) = (self.slot + 1, 0);
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// The next shot of the attacker whose turn it is, or `None` when it has no more.
    #[inline]
    pub(crate) fn next_shot<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    ) -> Option<Attack<Id>> {
        loop {
            let turn = self.turn.as_mut()?;
            let in_volley = self.plan.next().is_some() && !turn.asking;
            if !in_volley {
                self.plan.clear();
                if turn.asking || turn.volleys >= self.options.max_attacks_per_tick {
                    turn.asking = false;
                    turn.finish_weapon();
                }
            }
            let (attacker, loadout) = (turn.attacker, &mut self.loadouts[turn.attacker.record]);
            let now = self.clock.now;
            if let Some(standing) =
                loadout.order.as_mut().filter(|standing| standing.check_at <= now)
            {
                // The next check is in a later tick, however short the rescan.
                standing.check_at = time::after(now, self.options.rescan).max(now + 1);
                let target = standing.order.target;
                self.check_order(context, attacker.id, target);
                continue;
            }
            let at = turn.next_mount(loadout, self.clock.now, in_volley)?;
            match context.field.find(attacker.id, loadout.world_hint) {
                Some(placed) if placed.state.alive => {
                    loadout.world_hint = placed.slot;
                    let attack = self.act(context, &placed, at);
                    if attack.is_some() {
                        return attack;
                    }
                }
                // The game has not reported it, so do that now.
                Some(_) => self.kill(attacker.id),
                None => self.remove(attacker.id),
            }
        }
    }

    /// Ends an order whose target can no longer be seen.
    fn check_order<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
        attacker: Id,
        target: Id,
    ) {
        let Context { field, referee, game, .. } = context;
        let fault = match (field.find(attacker, NO_SLOT), field.find(target, NO_SLOT)) {
            (None, _) => return self.remove(attacker),
            (_, None) => Rejection::Gone,
            (_, Some(target)) if !target.state.alive => Rejection::Dead,
            (Some(attacker), Some(target)) => {
                match referee.meets(field.world(), game, &attacker, &target) {
                    Ok(()) => return,
                    Err(Barrier::OtherZone) => Rejection::OtherZone,
                    Err(Barrier::Unseen) => Rejection::Hidden,
                }
            }
        };
        self.end_order(attacker, LossReason::Rejected(fault));
    }

    /// Lets one weapon choose, and fire one shot if it has a target.
    #[inline]
    fn act<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
        attacker: &Placed<Id>,
        at: usize,
    ) -> Option<Attack<Id>> {
        let turn = self.turn.as_mut()?;
        let mount = &mut self.loadouts[turn.attacker.record].mounts[at];
        let (is_new_look, was_fresh) = (self.plan.fired == 0, mount.lane == Lane::Fresh);
        if is_new_look {
            // Done first, so that a weapon whose seam panics waits as if it had found nothing.
            mount.rest_until(time::after(self.clock.now, self.options.rescan));
        }
        turn.asking = true;
        let decision = self.take_foreseen(at).or_else(|| self.decide(context, attacker, at))?;
        let attack = self.commit(at, &decision);
        if is_new_look && was_fresh {
            self.counters.fresh_balance += if attack.is_some() { 1 } else { -1 };
        }
        attack
    }

    /// Brings the plan up to date. This asks the seams, and changes nothing else.
    #[inline]
    fn decide<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
        attacker: &Placed<Id>,
        at: usize,
    ) -> Option<Decision> {
        let Self { loadouts, reservations, options, counters, plan, turn, clock, .. } = self;
        let turn = turn.as_ref()?;
        let loadout = &loadouts[turn.attacker.record];
        let aim = Aim::new(context, attacker, loadout, &loadout.mounts[at], reservations)?;

        // An earlier shot may have changed anything, unless none is delivered before all are chosen.
        let is_simultaneous = options.resolution == Resolution::Simultaneous;
        let stands =
            |next: Choice<Id>| is_simultaneous || (!turn.spoiled && aim.still_stands(next));
        if !plan.next().is_some_and(stands) {
            aim.choose(plan, || {
                if is_simultaneous {
                    counters.own_rolls(options.seed, counters.place, turn.slot, turn.volleys)
                } else {
                    counters.next_rolls(options.seed)
                }
            });
        }
        Some(aim.decide(plan, clock.now))
    }

    /// Acts on the plan. This asks no seam, so it cannot stop half-way.
    #[inline]
    fn commit(&mut self, at: usize, decision: &Decision) -> Option<Attack<Id>> {
        let Self { loadouts, locks, plan, turn, .. } = self;
        let turn = turn.as_mut()?;
        let (attacker, mount) = (turn.attacker, &mut loadouts[turn.attacker.record].mounts[at]);
        (turn.asking, turn.spoiled) = (false, false);
        if core::mem::take(&mut plan.is_new) {
            for loss in &plan.losses {
                locks.lose(attacker, mount, loss.target, LossReason::Rejected(loss.why));
            }
            for &choice in &plan.choices[plan.fired..] {
                locks.acquire(attacker, mount, choice);
            }
        }
        if let Some(turret) = decision.turret {
            **mount.turret.get_or_insert_with(|| Box::new(turret)) = turret;
            // It points at its first target, and must know which that is at its next look.
            let first = plan
                .next()
                .and_then(|next| mount.targets.iter().position(|&held| held == next.target));
            mount.targets.swap(0, first.unwrap_or(0));
        }
        match decision.verdict {
            Verdict::Fire { cooldown, reserves } => self.fire(at, cooldown, reserves),
            Verdict::Wait(hold) => self.wait(at, hold),
        }
    }

    #[inline]
    fn fire(&mut self, at: usize, cooldown: Option<Duration>, reserves: f64) -> Option<Attack<Id>> {
        let Self { loadouts, plan, turn, counters, options, clock, .. } = self;
        let (turn, Choice { target, slot, rule }) = (turn.as_mut()?, plan.next()?);
        let Loadout { id: attacker, world_hint, ref mut mounts, .. } =
            loadouts[turn.attacker.record];
        let mount = &mut mounts[at];
        if let Some(cooldown) = cooldown {
            turn.volleys += 1;
            mount.hold = None;
            mount.reload(
                *clock,
                time::nanos(cooldown),
                turn.volleys >= options.max_attacks_per_tick,
            );
            if mount.tracks() {
                mount.track_until(time::after(clock.now, options.rescan));
            }
        }
        plan.fired += 1;
        (mount.target_hint, self.acting) = (slot, [world_hint, slot]);
        let shot = Shot(counters.shots);
        (counters.shots, counters.spent_rolls) = (counters.shots.wrapping_add(1), 0);
        self.report.attacks += 1;
        if reserves > 0.0 {
            let until = time::after(clock.now, mount.weapon()?.reservation);
            self.reservations
                .insert(shot, Reservation { attacker, target, damage: reserves, until });
        }
        Some(Attack { attacker, weapon: mount.slot, target, rule, shot })
    }

    /// Ends a look that fires nothing, and sets the time of the next.
    fn wait(&mut self, at: usize, hold: Option<Hold>) -> Option<Attack<Id>> {
        let Self { loadouts, plan, turn, counters, .. } = self;
        let (turn, now) = (turn.as_mut()?, self.clock.now);
        counters.spent_rolls = counters.spent_rolls.wrapping_add(plan.rolled.into());
        if plan.fired > 0 {
            // The rest of a volley has nobody left to hit.
            return None;
        }
        let mount = &mut loadouts[turn.attacker.record].mounts[at];
        match plan.next() {
            Some(held) => mount.target_hint = held.slot,
            None => mount.stand_down(now),
        }
        mount.hold = hold;
        plan.clear();
        turn.finish_weapon();

        let rescan = time::after(now, self.options.rescan);
        if mount.ready_at > now {
            mount.track_until(rescan);
        } else if hold == Some(Hold::Turning) {
            let arrival = mount.turret.as_ref()?.arrival(Traverse::of(mount.weapon()?)?);
            if arrival <= rescan {
                mount.look_at(arrival, Lane::Reloaded);
            }
        }
        None
    }
}
