//! A tick of auto-attack, handed out one attack at a time.

use core::{cmp::Reverse, time::Duration};

use selection_core::{
    EntityId, Game, World,
    internal::{prefetch, random::Random, slots::Slot, time},
};

use super::{
    aim::Context,
    attackers::Attackers,
    battlefield::{Battlefield, Lent},
    event::{Attack, AttackEvent, TickReport, WeaponSlot},
    lanes::{Budget, Waiter},
    loadout::{Lane, Span},
    locks::Handle,
    options::Resolution,
    seams::{AttackAction, AttackSeams},
    turn::Turn,
};

/// How many turns it takes for memory to arrive, with some to spare.
const LEAD: usize = 3;

/// The numbers that the driver keeps from one tick to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    pub(crate) ticks: u64,
    /// How many attacks there have ever been. It numbers shots.
    pub(crate) shots: u64,
    /// How many looks since the last shot have used up their rolls, and not fired.
    pub(crate) spent_rolls: u64,
    /// Of the latest tick's first looks, those that fired less those that did not.
    pub(crate) fresh_balance: i64,
    /// How many attackers come after this one in the tick.
    pub(crate) place: u64,
}

/// Where the driver has stopped.
#[derive(Clone, Copy, Debug)]
pub enum Step<Id> {
    /// This attacker is about to choose.
    Turn(Id),
    /// This attack is to be carried out.
    Attack(Attack<Id>),
}

impl Counters {
    /// The rolls of the next look, which no earlier look has had.
    pub(crate) fn next_rolls(&self, seed: u64) -> Random {
        Random::new(seed, self.shots).branch(self.spent_rolls)
    }

    /// The rolls of a simultaneous look, which must not depend on what anyone else has chosen.
    pub(crate) fn own_rolls(&self, seed: u64, place: u64, slot: u16, volleys: u32) -> Random {
        let look = u64::from(slot) << 16 | u64::from(volleys);
        Random::new(seed, self.ticks).branch((place << 32 | look) + 1)
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// Lets `dt` pass, and picks who is evaluated, up to the budget.
    pub fn begin_tick(&mut self, dt: Duration) {
        self.give_back_unserved();
        self.forget_foreseen();
        self.locks.events.trim(self.options.max_unread_events);
        self.clock = Span { start: self.clock.now, now: time::advanced(self.clock.now, dt) };
        self.reservations.expire(self.clock.now);
        self.pick_batch();
    }

    /// The tick's next attack. Carry it out before you ask again.
    ///
    /// It is chosen in the world as it is now, unless [resolution](Resolution) is simultaneous. If a
    /// seam panics, the weapon that asked waits a rescan, and the next call goes on with the rest.
    #[inline]
    pub fn next_attack<G: Game>(
        &mut self,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Option<Attack<Id>> {
        let context =
            Context { field: Lent { world, seams, game }, referee: seams.referee, seams, game };
        loop {
            if let Step::Attack(attack) = self.step(&context)? {
                return Some(attack);
            }
        }
    }

    /// Goes on to the tick's next attack. With a visibility seam it also stops before each turn.
    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn step<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    ) -> Option<Step<Id>> {
        let attack = loop {
            match self.next_shot(context) {
                Some(attack) if self.options.resolution == Resolution::Sequential => break attack,
                Some(attack) => {
                    self.undelivered.push_back(attack);
                    self.undelivered_hints.push_back(self.acting);
                }
                None => {
                    self.end_turn();
                    self.begin_turn(context);
                    match self.turn {
                        None => break self.next_undelivered(&context.field)?,
                        Some(turn) if context.referee.visibility.is_some() => {
                            return Some(Step::Turn(turn.attacker.id));
                        }
                        Some(_) => {}
                    }
                }
            }
        };
        self.locks.events.push(AttackEvent::Attacked(attack));
        Some(Step::Attack(attack))
    }

    /// What the current tick has done so far.
    pub fn report(&self) -> TickReport {
        self.report
    }

    /// A whole tick, which passes each attack to `action`.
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
        self.report
    }

    /// Makes a weapon whose action has panicked give up its volley, and wait at least a rescan.
    #[doc(hidden)] // For targeting-hosting.
    pub fn back_off(&mut self, attacker: Id, weapon: WeaponSlot) {
        self.plan.clear();
        let until = time::after(self.clock.now, self.options.rescan);
        // The action may have removed the weapon, which then has nothing to wait for.
        let _ = self.change_mount(attacker, weapon, |mount| {
            if mount.looks_at < until {
                mount.rest_until(until);
            }
        });
    }

    fn pick_batch(&mut self) {
        let budget = Budget {
            attackers: self.options.max_updates_per_tick as usize,
            tick: self.counters.ticks,
            fresh_are_idle: core::mem::take(&mut self.counters.fresh_balance) < 0,
        };
        self.counters.ticks = self.counters.ticks.wrapping_add(1);
        self.schedule.pick(self.clock.now, budget, &mut self.loadouts, &mut self.batch);
        // The lanes decide who is picked, and not who goes first. The next is taken from the end.
        match self.options.resolution {
            Resolution::Sequential => self.batch.sort_unstable_by_key(|&waiter| Reverse(waiter)),
            Resolution::Simultaneous => {
                self.batch.sort_unstable_by_key(|waiter| Reverse(waiter.id))
            }
        }
        let lanes = &self.schedule.lanes;
        let fighter_backlog = lanes.count(Lane::Reloaded) + lanes.count(Lane::Fresh);
        let search_backlog = lanes.count(Lane::Searching);
        let backlog = fighter_backlog + search_backlog;
        self.report =
            TickReport { backlog, fighter_backlog, search_backlog, ..TickReport::default() };
    }

    /// Where the attacker whose turn it is, and its target, probably are in the world.
    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn acting_hints(&self) -> [Slot; 2] {
        self.acting
    }

    /// In a large world a turn would mostly wait for memory. Each step here finds, in what the one
    /// before it has fetched, the slots of what a turn reads next. `place_after` says where in the batch
    /// the turn that many later is.
    #[inline]
    pub(crate) fn prefetch_turns(
        &self,
        field: &impl Battlefield<Id>,
        place_after: impl Fn(usize) -> usize,
    ) {
        let later = |turns| {
            let waiter = self.batch.get(place_after(turns))?;
            Some(waiter.ticket.record)
        };
        later(3 * LEAD).and_then(|record| self.loadouts.memory_at(record)).map(prefetch);
        let fetch_target = |slot| {
            field.prefetch(slot);
            self.locks.prefetch(slot);
        };
        if let Some(loadout) = later(2 * LEAD).and_then(|record| self.loadouts.at(record)) {
            field.prefetch(loadout.world_hint);
            loadout.mounts.first().inspect(|mount| fetch_target(mount.target_hint));
        }
        if let Some(choice) = self.foreseen_choice(LEAD) {
            self.locks.prefetch(choice.slot);
        } else if let Some(loadout) = later(LEAD).and_then(|record| self.loadouts.at(record)) {
            field.likely_targets(loadout.id, loadout.world_hint, fetch_target);
        }
    }

    /// What the choosing fetched has left the cache by now, so it is fetched again.
    #[inline]
    fn next_undelivered(&mut self, field: &impl Battlefield<Id>) -> Option<Attack<Id>> {
        self.acting = self.undelivered_hints.pop_front().unwrap_or(self.acting);
        self.undelivered_hints
            .get(2 * LEAD)
            .into_iter()
            .flatten()
            .for_each(|&slot| field.prefetch(slot));
        self.undelivered.pop_front()
    }

    /// Starts the turn of the next attacker that may find something.
    #[inline]
    fn begin_turn<G: Game>(&mut self, context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>) {
        loop {
            self.prefetch_turns(&context.field, |turns| self.batch.len().wrapping_sub(turns));
            // It is set first, so that the attacker has a whole turn if a seam panics in the short cut.
            self.turn = self.next_turn();
            if !self.turn.is_some_and(|turn| self.idle_on(context, turn.attacker.record)) {
                return;
            }
        }
    }

    #[inline]
    fn next_turn(&mut self) -> Option<Turn<Id>> {
        loop {
            // An earlier attack may have removed it, or stopped its weapons.
            let Waiter { id, ticket, .. } = self.batch.pop()?;
            // The loadout has been fetched, and the list of ids has not.
            let has_stayed =
                self.loadouts.at(ticket.record).is_some_and(|loadout| loadout.id == id);
            let record =
                if has_stayed { Some(ticket.record) } else { self.loadouts.slots().find(id) };
            if let Some(record) = record
                && self.loadouts[record].next_look().is_some_and(|due| due <= self.clock.now)
            {
                self.report.evaluated += 1;
                self.counters.place = self.batch.len() as u64;
                return Some(Turn::new(Handle { id, record }));
            }
        }
    }

    #[inline]
    fn end_turn(&mut self) {
        if let Some(turn) = self.turn.take() {
            self.plan.clear();
            self.schedule.book(&mut self.loadouts, turn.attacker.record);
        }
    }

    /// Those whom the last tick picked and did not reach keep their place in the queue.
    fn give_back_unserved(&mut self) {
        self.end_turn();
        while let Some(waiter) = self.batch.pop() {
            if let Some(record) = self.loadouts.slots().find(waiter.id) {
                self.schedule.book(&mut self.loadouts, record);
            }
        }
    }
}
