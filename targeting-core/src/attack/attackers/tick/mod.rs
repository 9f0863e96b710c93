//! A tick of auto-attack. It picks who is due, gives each a `turn`, and hands out one attack at a time.

mod counters;
mod precomputed;
mod turn;
mod windup;

use core::{cmp::Reverse, mem, time::Duration};

use selection_core::{EntityId, Game, WeaponSlot, World};
use targeting_support::{collections::Slot, prefetch, time};

use super::{Attackers, State};
use crate::attack::{
    choice::{AttackContext, AttackWorld, StandaloneWorld, slot_if_idle},
    event::{Attack, AttackEvent},
    loadout::{Priority, TickSpan},
    locks::AttackerRef,
    report::TickReport,
    schedule::{Budget, DueAttacker},
    seams::{AttackAction, AttackSeams},
    weapon::Resolution,
};

pub use self::precomputed::PrecomputedChoices;
pub(crate) use self::{counters::Counters, turn::Turn};

/// How many turns it takes for prefetched memory to arrive, with some to spare.
const PREFETCH_AHEAD: usize = 3;

/// So few attackers stay in the cache, where prefetching would only cost time.
const CACHED_ATTACKERS: usize = 512;

/// The point at which a tick has paused and returned to the host.
#[derive(Clone, Copy, Debug)]
pub enum Step<Id> {
    /// This attacker is about to choose its targets.
    Turn(Id),
    /// The host must carry out this attack.
    Attack(Attack<Id>),
}

/// An attack that waits until everyone has chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChosenAttack<Id> {
    pub(crate) attack: Attack<Id>,
    /// The probable world slots of its attacker and its target.
    pub(crate) slots: [Slot; 2],
}

impl<Id: EntityId> Attackers<Id> {
    /// Starts a tick: advances the clock by `dt`, and picks the attackers that are due, up to
    /// `max_updates_per_tick`.
    ///
    /// Then call [`next_attack`](Self::next_attack) until it returns `None`.
    pub fn begin_tick(&mut self, dt: Duration) {
        self.reschedule_unserved();
        self.scratch.precomputed.iter_mut().for_each(PrecomputedChoices::clear);
        self.events.trim(self.config.options.max_unread_events);
        self.state.clock = TickSpan { start: self.now(), now: time::advanced(self.now(), dt) };
        self.state.reservations.expire(self.state.clock.now);
        self.pick_due();
    }

    /// Returns the tick's next attack, or `None` when there are no more. Carry out each attack
    /// before you call this again.
    ///
    /// The target is chosen from the world as it is now, unless the [resolution](Resolution) is
    /// simultaneous. If a hook panics, the weapon that called it waits for `rescan_seconds`, and
    /// the next call continues with the other weapons.
    #[inline]
    pub fn next_attack<G: Game>(
        &mut self,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Option<Attack<Id>> {
        let context = StandaloneWorld::context(self.options(), world, seams, game);
        loop {
            if let Step::Attack(attack) = self.step(&context)? {
                return Some(attack);
            }
        }
    }

    /// Returns the counts of the current tick so far.
    pub fn report(&self) -> TickReport {
        self.state.report
    }

    /// Runs a whole tick of length `dt`, and passes each attack to `action`.
    pub fn tick<G: Game, W: World<Id>>(
        &mut self,
        dt: Duration,
        world: &mut W,
        seams: &AttackSeams<'_, Id, G>,
        action: &mut dyn AttackAction<Id, G, W>,
        game: &mut G::State<'_, '_>,
    ) -> TickReport {
        self.begin_tick(dt);
        while let Some(attack) = self.next_attack(world, seams, game) {
            action.attack(game, world, &attack);
        }
        self.report()
    }

    #[inline]
    pub(crate) fn step<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    ) -> Option<Step<Id>> {
        let attack = loop {
            match self.next_shot(context) {
                Some(attack) if self.options().resolution == Resolution::Sequential => {
                    break attack;
                }
                Some(attack) => {
                    let slots = self.scratch.acting;
                    self.state.undelivered.push_back(ChosenAttack { attack, slots });
                }
                None => {
                    self.end_turn();
                    self.begin_turn(context);
                    match self.scratch.turn {
                        None => break self.next_undelivered(&context.world)?,
                        // A host updates what the attacker's threat table can see before it chooses.
                        Some(turn) if context.view.rules.visibility.is_some() => {
                            return Some(Step::Turn(turn.attacker.id));
                        }
                        Some(_) => {}
                    }
                }
            }
        };
        self.events.push(AttackEvent::Attacked(attack));
        Some(Step::Attack(attack))
    }

    pub(crate) fn acting_slots(&self) -> [Slot; 2] {
        self.scratch.acting
    }

    pub(crate) fn back_off(&mut self, attacker: Id, weapon: WeaponSlot) {
        self.scratch.volley.clear();
        let until = self.next_rescan();
        // The action may have removed the weapon, which then has nothing to wait for.
        let _ = self.change_mount(attacker, weapon, |mount| {
            if mount.scans_at < until {
                mount.idle_until(until);
            }
        });
    }

    /// Takes this tick's attackers off the schedule, up to the budget, and puts them in order.
    fn pick_due(&mut self) {
        let State { counters, schedule, loadouts, clock, report, .. } = &mut self.state;
        let waiting = &mut self.scratch.waiting;
        let budget = Budget {
            attackers: self.config.options.max_updates_per_tick as usize,
            tick: counters.ticks,
            fresh_are_idle: mem::take(&mut counters.fresh_balance) < 0,
        };
        counters.ticks = counters.ticks.wrapping_add(1);
        schedule.pick(clock.now, budget, loadouts, waiting);
        // Priority decides who is picked, and not who goes first. The next is taken from the end.
        match self.config.options.resolution {
            Resolution::Sequential => waiting.sort_unstable_by_key(|&due| Reverse(due)),
            Resolution::Simultaneous => waiting.sort_unstable_by_key(|due| Reverse(due.id)),
        }
        let fighter_backlog =
            schedule.backlog(Priority::Reloaded) + schedule.backlog(Priority::Fresh);
        let search_backlog = schedule.backlog(Priority::Searching);
        let backlog = fighter_backlog + search_backlog;
        *report = TickReport { backlog, fighter_backlog, search_backlog, ..TickReport::default() };
    }

    /// Starts the turn of the next attacker that may find something.
    #[inline(never)] // Or every shot of a volley would pay for setting up the idle test.
    fn begin_turn<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    ) {
        loop {
            let left = self.scratch.waiting.len();
            self.prefetch_turns(&context.world, |turns| left.wrapping_sub(turns));
            // It is set first, so that the attacker has a whole turn if a hook panics in the idle test.
            self.scratch.turn = self.next_turn();
            let Some(turn) = self.scratch.turn else { return };
            if !self.skip_if_idle(context, turn.attacker.index) {
                return;
            }
        }
    }

    #[inline]
    fn next_turn(&mut self) -> Option<Turn<Id>> {
        let State { loadouts, clock, report, .. } = &mut self.state;
        loop {
            // An earlier attack may have removed it, or stopped its weapons.
            let DueAttacker { id, key, .. } = self.scratch.waiting.pop()?;
            // The loadout has been prefetched, so checking its id is cheaper than a look-up.
            let has_stayed = loadouts.at(key.index).is_some_and(|loadout| loadout.id == id);
            let index = if has_stayed { Some(key.index) } else { loadouts.slots().find(id) };
            if let Some(index) = index
                && loadouts[index].next_scan().is_some_and(|due| due <= clock.now)
            {
                report.evaluated += 1;
                return Some(Turn::new(AttackerRef { id, index }));
            }
        }
    }

    /// If the attacker's due weapons can find nothing, leaves them as a whole turn would, and says so.
    #[inline]
    fn skip_if_idle<G: Game>(
        &mut self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
        index: Slot,
    ) -> bool {
        let now = self.now();
        let Some(slot) = slot_if_idle(context, &self.state.loadouts[index], now) else {
            return false;
        };
        let (rescan, loadout) = (self.next_rescan(), &mut self.state.loadouts[index]);
        loadout.world_hint = slot;
        for mount in loadout.mounts.iter_mut().filter(|mount| mount.is_due(now)) {
            mount.idle_until(rescan);
            mount.return_to_rest(now);
        }
        self.state.schedule.reschedule(&mut self.state.loadouts, index);
        true
    }

    #[inline]
    fn end_turn(&mut self) {
        if let Some(turn) = self.scratch.turn.take() {
            self.scratch.volley.clear();
            self.state.schedule.reschedule(&mut self.state.loadouts, turn.attacker.index);
        }
    }

    /// Those whom the last tick picked and did not reach keep their place in the queue.
    fn reschedule_unserved(&mut self) {
        self.end_turn();
        while let Some(due) = self.scratch.waiting.pop() {
            if let Some(index) = self.state.loadouts.slots().find(due.id) {
                self.state.schedule.reschedule(&mut self.state.loadouts, index);
            }
        }
    }

    #[inline]
    fn next_undelivered(&mut self, world: &impl AttackWorld<Id>) -> Option<Attack<Id>> {
        let next = self.state.undelivered.pop_front()?;
        self.scratch.acting = next.slots;
        // What choosing loaded has left the cache by now.
        if let Some(later) = self.state.undelivered.get(2 * PREFETCH_AHEAD) {
            later.slots.into_iter().for_each(|slot| world.prefetch(slot));
        }
        Some(next.attack)
    }

    /// In a large world a turn would mostly wait for memory, so later turns are loaded in three stages: the
    /// loadout, then the entities that it names, then the likely target. `position_after(n)` is where in
    /// `waiting` the turn that comes `n` later is.
    #[inline]
    fn prefetch_turns(
        &self,
        world: &impl AttackWorld<Id>,
        position_after: impl Fn(usize) -> usize,
    ) {
        let State { loadouts, locks, .. } = &self.state;
        if loadouts.slots().count() <= CACHED_ATTACKERS {
            return;
        }
        let later =
            |turns| self.scratch.waiting.get(position_after(turns)).map(|due| due.key.index);
        let prefetch_target = |slot| {
            world.prefetch(slot);
            locks.prefetch(slot);
        };
        later(3 * PREFETCH_AHEAD).and_then(|index| loadouts.address_of(index)).map(prefetch);
        if let Some(loadout) = later(2 * PREFETCH_AHEAD).and_then(|index| loadouts.at(index)) {
            world.prefetch(loadout.world_hint);
            loadout.mounts.first().inspect(|mount| prefetch_target(mount.target_hint));
        }
        if let Some(choice) = self.precomputed_choice(PREFETCH_AHEAD) {
            locks.prefetch(choice.slot);
        } else if let Some(loadout) = later(PREFETCH_AHEAD).and_then(|index| loadouts.at(index)) {
            let is_new = |&slot: &Slot| {
                loadout.mounts.first().is_some_and(|mount| mount.target_hint != slot)
            };
            world.likely_target(loadout.id, loadout.world_hint).filter(is_new).map(prefetch_target);
        }
    }
}
