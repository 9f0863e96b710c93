//! Queries that keep the best by the game's own score.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::{
    candidates::{Candidate, Candidates, Scored},
    chain::is_already_hit,
    error::QueryError,
    request::{Query, Shape},
    spatial::shortlist,
};
use crate::{id::EntityId, world::World};

impl<Id> Scored<Id> {
    fn best_first(&self, other: &Self) -> Ordering {
        // Not `total_cmp`, under which 0 and -0 would not tie.
        let by_score = other.score.partial_cmp(&self.score).unwrap_or(Ordering::Equal);
        by_score.then(self.place.cmp(&other.place))
    }
}

impl<Id: EntityId> Query<Id> {
    /// Runs the query, and keeps the targets to which you give the highest scores, as for a smart
    /// heal.
    ///
    /// `score` is called for every match, in the query's own order. Return `None` to leave a
    /// candidate out. Candidates with equal scores keep the query's order.
    ///
    /// A chain calls `score` again at each hop, and jumps to the best candidate. The first argument
    /// of `score` is the target that the chain jumps from. It is `None` for the first hop, and for
    /// every other shape.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    /// use selection_core::{EntityState, Query, xy};
    ///
    /// let at = |x| EntityState::player(xy([x, 0.0]));
    /// let world = BTreeMap::from([(0, at(0.0)), (1, at(2.0)), (2, at(6.0))]);
    /// let wounds = [0.0, 5.0, 90.0];
    /// let smart_heal = Query::radius(0_usize, xy([0.0, 0.0]), 10.0).with_limit(1);
    /// let found = smart_heal.run_scored(&world, |_, ally| Some(wounds[ally.id]))?;
    /// assert_eq!(found.ids().collect::<Vec<_>>(), [2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a score is NaN, a number of the query is out of range, or its source cannot be found.
    pub fn run_scored(
        &self,
        world: &dyn World<Id>,
        score: impl FnMut(Option<Id>, &Candidate<Id>) -> Option<f64>,
    ) -> Result<Candidates<Id>, QueryError<Id>> {
        let mut candidates = Candidates::new();
        self.run_scored_into(world, score, &mut candidates).map(|()| candidates)
    }

    /// Like [`run_scored`](Self::run_scored), but writes into `out` so that you can reuse its
    /// memory.
    ///
    /// # Errors
    ///
    /// The same as for [`run_scored`](Self::run_scored). After an error, `out` is empty.
    pub fn run_scored_into(
        &self,
        world: &dyn World<Id>,
        score: impl FnMut(Option<Id>, &Candidate<Id>) -> Option<f64>,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        out.clear();
        self.rank(world, score, out).inspect_err(|_| out.clear())
    }

    fn rank(
        &self,
        world: &dyn World<Id>,
        mut score: impl FnMut(Option<Id>, &Candidate<Id>) -> Option<f64>,
        out: &mut Candidates<Id>,
    ) -> Result<(), QueryError<Id>> {
        let resolved = self.begin(world)?;
        if let Shape::Chain { origin, hop } = self.shape {
            let source = resolved.source_id();
            return self.follow_chain(world, resolved.zone, (origin, hop), out, |search, out| {
                let is_open =
                    |id| !is_already_hit(&out.already_hit, id) && !self.excludes(world, source, id);
                shortlist(world, search, usize::MAX, is_open, &mut out.scratch);
                let from = out.list.last().map(|victim| victim.id);
                let near =
                    out.scratch.sorted().iter().map(|&found| Candidate::locate(world, found));
                score_all(near, |candidate| score(from, candidate), &mut out.scored)?;
                Ok(out.scored.iter().copied().min_by(Scored::best_first).map(|best| best.candidate))
            });
        }
        // Sorting first keeps the index's order from a closure that has state, such as dice.
        self.list(world, &resolved, usize::MAX, |_| true, out)?;
        score_all(out.list.drain(..), |candidate| score(None, candidate), &mut out.scored)?;
        out.scored.sort_unstable_by(Scored::best_first);
        out.matches = out.scored.len();
        out.list.extend(out.scored.iter().take(self.limit()).map(|scored| scored.candidate));
        Ok(())
    }
}

/// Fills `scored` afresh with the candidates that are not refused.
fn score_all<Id: Copy>(
    candidates: impl Iterator<Item = Candidate<Id>>,
    mut score: impl FnMut(&Candidate<Id>) -> Option<f64>,
    scored: &mut Vec<Scored<Id>>,
) -> Result<(), QueryError<Id>> {
    scored.clear();
    for (place, candidate) in candidates.enumerate() {
        match score(&candidate) {
            Some(score) if score.is_nan() => return Err(QueryError::InvalidScore(candidate.id)),
            Some(score) => scored.push(Scored { candidate, score, place }),
            None => {}
        }
    }
    Ok(())
}
