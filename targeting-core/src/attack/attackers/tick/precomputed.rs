//! Choices that are worked out before their turns, which a host can do on many threads.
//!
//! With simultaneous resolution, a weapon's first scan depends on earlier turns only through
//! reservations. The turns still run in order, and each reads its choice from here instead of
//! calling the hooks.

use alloc::vec::Vec;
use core::mem;

use derive_where::derive_where;
use selection_core::{EntityId, Game};

use crate::attack::{
    attackers::{Attackers, Scratch, State},
    choice::{
        AttackContext, AttackWorld, Choice, Decision, Loss, TargetSearch, Volley, slot_if_idle,
    },
};

/// How many turns one thread takes at a time.
const BATCH: usize = 64;

/// The results of the first scans of a batch of turns. Each list is read from its end.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub struct PrecomputedChoices<Id> {
    /// Where among the waiting attackers the batch starts.
    start: usize,
    scans: Vec<Scan>,
    choices: Vec<Choice<Id>>,
    losses: Vec<Loss<Id>>,
    /// Kept for its memory.
    volley: Volley<Id>,
}

#[derive(Clone, Copy, Debug)]
struct Scan {
    /// The attacker's position among those waiting, which is also how many turns come after its own.
    position: usize,
    mount: usize,
    decision: Decision,
    rolled: bool,
    /// Where its own choices and losses start in the batch's lists.
    first_choice: usize,
    first_loss: usize,
}

impl<Id: EntityId> PrecomputedChoices<Id> {
    /// Drops whatever was not taken, so that none of it is taken in another tick.
    pub(super) fn clear(&mut self) {
        self.scans.clear();
        self.choices.clear();
        self.losses.clear();
    }
}

impl<Id: EntityId> Attackers<Id> {
    pub(crate) fn with_batches(&mut self, work: impl FnOnce(&Self, &mut [PrecomputedChoices<Id>])) {
        let mut batches = mem::take(&mut self.scratch.precomputed);
        let count = self.scratch.waiting.len().div_ceil(BATCH);
        let batch = |nth| PrecomputedChoices { start: nth * BATCH, ..Default::default() };
        batches.extend((batches.len()..count).map(batch));
        work(self, &mut batches[..count]);
        self.scratch.precomputed = batches;
    }

    pub(crate) fn precompute<G: Game>(
        &self,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
        batch: &mut PrecomputedChoices<Id>,
    ) {
        let PrecomputedChoices { start, scans, choices, losses, volley } = batch;
        let (State { loadouts, reservations, counters, .. }, now) = (&self.state, self.now());
        for (position, due) in self.scratch.waiting.iter().enumerate().skip(*start).take(BATCH) {
            self.prefetch_turns(&context.world, |turns| position + turns);
            let loadout = &loadouts[due.key.index];
            // An order may end before the weapons scan, and an idle attacker's turn takes no choice.
            if loadout.is_order_due(now) || slot_if_idle(context, loadout, now).is_some() {
                continue;
            }
            // A host reviews what a driving table can see as the turn begins.
            if loadout.stance.needs_threat() && context.view.rules.visibility.is_some() {
                continue;
            }
            let Some(attacker) = context.world.find(due.id, loadout.world_hint) else { continue };
            for (at, mount) in loadout.mounts.iter().enumerate().rev() {
                if mount.is_due(now)
                    && let Some(search) =
                        TargetSearch::new(context, &attacker, loadout, mount, reservations)
                {
                    volley.clear();
                    let (seed, slot) = (self.options().seed, mount.slot.0.into());
                    search.choose(volley, || counters.simultaneous_rolls(seed, position, slot, 0));
                    scans.push(Scan {
                        position,
                        mount: at,
                        decision: search.decide(volley, now),
                        rolled: volley.rolled,
                        first_choice: choices.len(),
                        first_loss: losses.len(),
                    });
                    choices.extend_from_slice(&volley.choices);
                    losses.extend_from_slice(&volley.losses);
                }
            }
        }
    }

    /// Fills the volley of the acting attacker's weapon from its first scan, if that was worked out.
    #[inline]
    pub(super) fn take_precomputed(&mut self, mount: usize) -> Option<Decision> {
        let Scratch { waiting, precomputed, volley, .. } = &mut self.scratch;
        let batch = precomputed.get_mut(waiting.len() / BATCH)?;
        let scan =
            batch.scans.pop_if(|scan| (scan.position, scan.mount) == (waiting.len(), mount))?;
        volley.choices.extend(batch.choices.drain(scan.first_choice..));
        volley.losses.clear();
        volley.losses.extend(batch.losses.drain(scan.first_loss..));
        (volley.first_new, volley.rolled) = (Some(0), scan.rolled);
        Some(scan.decision)
    }

    /// A target that was chosen for a turn about this many from now.
    #[inline]
    pub(super) fn precomputed_choice(&self, turns: usize) -> Option<&Choice<Id>> {
        let choices = &self.scratch.precomputed.get(self.scratch.waiting.len() / BATCH)?.choices;
        choices.get(choices.len().saturating_sub(turns))
    }
}
