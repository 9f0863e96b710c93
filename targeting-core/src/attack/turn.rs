//! One attacker's turn. Each of its due weapons chooses, and then commits to that choice.

use core::time::Duration;

use selection_core::{
    EntityId, Game,
    internal::{Placed, random::Random, time},
};

use super::{
    aim::{Aim, Context},
    attackers::Attackers,
    battlefield::Battlefield,
    event::{Attack, LossReason, Shot},
    loadout::{Lane, Loadout},
    locks::{Handle, Holder},
    options::Resolution,
    plan::Choice,
    reservations::Reservation,
    seams::Reload,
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

/// What a look decided, beside the plan.
struct Decision {
    /// The cooldown that starts, if a volley does.
    cooldown: Option<Duration>,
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
        let decision = self.decide(context, attacker, at)?;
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
        let Self { loadouts, default_weapon, reservations, options, counters, plan, turn, .. } =
            self;
        let turn = turn.as_ref()?;
        let mount = &loadouts[turn.attacker.record].mounts[at];
        let weapon = mount.weapon(default_weapon)?;
        let aim = Aim::new(context, attacker, mount, weapon, reservations);

        // An earlier shot may have changed anything, unless none is delivered before all are chosen.
        let is_simultaneous = options.resolution == Resolution::Simultaneous;
        let stands =
            |next: Choice<Id>| is_simultaneous || (!turn.spoiled && aim.still_stands(next));
        if plan.next().is_some_and(stands) {
            return Some(Decision { cooldown: None });
        }
        aim.choose(plan, || {
            if is_simultaneous {
                // These must not depend on what anyone else has chosen.
                let look = u64::from(turn.slot) << 16 | u64::from(turn.volleys);
                Random::new(options.seed, counters.ticks).branch((counters.place << 32 | look) + 1)
            } else {
                counters.next_rolls(options.seed)
            }
        });
        let reload = Reload::new(attacker.id, mount.slot, weapon.cooldown);
        let starts_volley = plan.fired == 0 && plan.next().is_some();
        let cooldown = starts_volley.then(|| context.seams.cadence.cooldown(context.game, &reload));
        Some(Decision { cooldown })
    }

    /// Acts on the plan. This asks no seam, so it cannot stop half-way.
    #[inline]
    fn commit(&mut self, at: usize, decision: &Decision) -> Option<Attack<Id>> {
        let Self { loadouts, locks, plan, turn, counters, .. } = self;
        let turn = turn.as_mut()?;
        let (attacker, loadout) = (turn.attacker, &mut loadouts[turn.attacker.record]);
        let mount = &mut loadout.mounts[at];
        (turn.asking, turn.spoiled) = (false, false);
        if core::mem::take(&mut plan.is_new) {
            for loss in &plan.losses {
                locks.lose(attacker, mount, loss.target, LossReason::Rejected(loss.why));
            }
            for &choice in &plan.choices[plan.fired..] {
                locks.acquire(attacker, mount, choice);
            }
        }
        let Some(Choice { target, slot, rule }) = plan.next() else {
            if plan.fired == 0 {
                turn.finish_weapon();
            }
            counters.spent_rolls = counters.spent_rolls.wrapping_add(plan.rolled.into());
            return None;
        };
        if let Some(cooldown) = decision.cooldown {
            turn.volleys += 1;
            let is_last = turn.volleys >= self.options.max_attacks_per_tick;
            mount.reload(self.clock, time::nanos(cooldown), is_last);
        }
        plan.fired += 1;
        (mount.target_hint, self.acting) = (slot, [loadout.world_hint, slot]);
        let (attacker, shot) = (attacker.id, Shot(counters.shots));
        (counters.shots, counters.spent_rolls) = (counters.shots.wrapping_add(1), 0);
        self.report.attacks += 1;

        let weapon = mount.weapon(&self.default_weapon)?;
        if weapon.expected_damage > 0.0 {
            let (damage, until) =
                (weapon.expected_damage, time::after(self.clock.now, weapon.reservation));
            self.reservations.insert(shot, Reservation { attacker, target, damage, until });
        }
        Some(Attack { attacker, weapon: mount.slot, target, rule, shot })
    }
}
