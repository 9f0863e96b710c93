//! Looks that are worked out before their turns, which a host can do on many threads.
//!
//! Under simultaneous resolution a weapon's first look depends on no earlier turn, bar reservations.
//! The turns still run in order, and each takes its look from here in place of asking the seams.

use alloc::vec::Vec;

use selection_core::{EntityId, Game};

use super::{
    aim::{Aim, Context},
    attackers::Attackers,
    battlefield::Battlefield,
    decision::Decision,
    idling::slot_if_idle,
    plan::{Choice, Loss, Plan},
};

/// How many turns one thread takes at a time.
const TURNS: usize = 64;

/// The looks of a run of turns. Each list has the next to be taken last.
#[derive(Clone, Debug)]
pub struct Foresight<Id> {
    /// The place in the batch at which the run starts.
    start: usize,
    looks: Vec<Look>,
    choices: Vec<Choice<Id>>,
    losses: Vec<Loss<Id>>,
    /// Kept for its memory.
    plan: Plan<Id>,
}

#[derive(Clone, Copy, Debug)]
struct Look {
    place: usize,
    mount: usize,
    decision: Decision,
    rolled: bool,
    /// Where its own start in the lists.
    first_choice: usize,
    first_loss: usize,
}

impl<Id: EntityId> Foresight<Id> {
    fn new(start: usize) -> Self {
        Self {
            start,
            looks: Vec::new(),
            choices: Vec::new(),
            losses: Vec::new(),
            plan: Plan::new(),
        }
    }

    fn clear(&mut self) {
        self.looks.clear();
        self.choices.clear();
        self.losses.clear();
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// Lends the runs of a simultaneous tick that has just begun, for `work` to [fill](Self::foresee).
    ///
    /// The world must not change until the last turn, and there must be no health seam.
    #[doc(hidden)] // For targeting-hosting.
    pub fn look_ahead(&mut self, work: impl FnOnce(&Self, &mut [Foresight<Id>])) {
        let (mut runs, count) =
            (core::mem::take(&mut self.foresight), self.batch.len().div_ceil(TURNS));
        runs.extend((runs.len()..count).map(|run| Foresight::new(run * TURNS)));
        work(self, &mut runs[..count]);
        self.foresight = runs;
    }

    /// Works out the first look of each due weapon in a run. If a seam panics, those so far stand.
    #[doc(hidden)] // For targeting-hosting.
    pub fn foresee<G: Game>(
        &self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
        run: &mut Foresight<Id>,
    ) {
        let Foresight { start, looks, choices, losses, plan } = run;
        let now = self.clock.now;
        for (place, waiter) in self.batch.iter().enumerate().skip(*start).take(TURNS) {
            self.prefetch_turns(&context.field, |turns| place + turns);
            let loadout = &self.loadouts[waiter.ticket.record];
            // An order that is due for its check may end before the weapons look.
            if loadout.order.as_ref().is_some_and(|standing| standing.check_at <= now) {
                continue;
            }
            // Its turn will take the short cut, and would leave a look behind.
            if slot_if_idle(context, loadout, now).is_some() {
                continue;
            }
            let Some(attacker) = context.field.find(waiter.id, loadout.world_hint) else {
                continue;
            };
            for (at, mount) in loadout.mounts.iter().enumerate().rev() {
                if mount.is_due(now)
                    && let Some(aim) =
                        Aim::new(context, &attacker, loadout, mount, &self.reservations)
                {
                    plan.clear();
                    aim.choose(plan, || {
                        self.counters.own_rolls(
                            self.options.seed,
                            place as u64,
                            mount.slot.0.into(),
                            0,
                        )
                    });
                    looks.push(Look {
                        place,
                        mount: at,
                        decision: aim.decide(plan, now),
                        rolled: plan.rolled,
                        first_choice: choices.len(),
                        first_loss: losses.len(),
                    });
                    choices.extend_from_slice(&plan.choices);
                    losses.extend_from_slice(&plan.losses);
                }
            }
        }
    }

    /// Makes the plan of the acting attacker's weapon from its first look, if that was worked out.
    #[inline]
    pub(crate) fn take_foreseen(&mut self, mount: usize) -> Option<Decision> {
        let place = self.counters.place as usize;
        let run = self.foresight.get_mut(place / TURNS)?;
        let look = run.looks.pop_if(|look| (look.place, look.mount) == (place, mount))?;
        let plan = &mut self.plan;
        plan.choices.extend(run.choices.drain(look.first_choice..));
        plan.losses.clear();
        plan.losses.extend(run.losses.drain(look.first_loss..));
        (plan.is_new, plan.rolled) = (true, look.rolled);
        Some(look.decision)
    }

    /// A target that was chosen ahead, about this many turns from now.
    #[inline]
    pub(crate) fn foreseen_choice(&self, turns: usize) -> Option<&Choice<Id>> {
        let choices = &self.foresight.get(self.batch.len() / TURNS)?.choices;
        choices.get(choices.len().saturating_sub(turns))
    }

    /// Drops any looks that were not taken, so that none is taken in another state.
    pub(crate) fn forget_foreseen(&mut self) {
        self.foresight.iter_mut().for_each(Foresight::clear);
    }
}
