//! What each piece is given for its stage of a tick.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use selection_core::Game;
use targeting_core::TickReport;

use crate::{
    seams::Seams,
    simulation::{Actions, Simulation, State},
};

/// Works out weapons' choices ahead of their turns, on a thread pool.
pub(crate) type Precompute<'w, 's, Id, G> =
    fn(&mut State<Id>, &Seams<Id, G>, &<G as Game>::State<'w, 's>);

/// A tick that is under way.
pub(crate) struct Tick<'a, 'w, 's, Id, G: Game> {
    pub(crate) sim: &'a mut Simulation<Id>,
    pub(crate) seams: &'a Seams<Id, G>,
    pub(crate) actions: &'a mut Actions<Id, G>,
    pub(crate) game: &'a mut G::State<'w, 's>,
    pub(crate) dt: Duration,
    /// `None` unless this is a `par_tick`.
    pub(crate) precompute: Option<Precompute<'w, 's, Id, G>>,
    pub(crate) panics: Panics,
    pub(crate) report: TickReport,
}

/// Holds the first panic of the game's code until the tick has ended.
#[derive(Default)]
pub(crate) struct Panics(Option<Box<dyn Any + Send>>);

impl Panics {
    /// Says whether the work came to its end.
    pub(crate) fn catch(&mut self, work: impl FnOnce()) -> bool {
        // Each piece is whole whenever it calls the game, so nothing broken is seen afterwards.
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        outcome.map_err(|panic| _ = self.0.get_or_insert(panic)).is_ok()
    }

    /// For work that goes on after whatever panicked, and so comes to an end.
    pub(crate) fn retry(&mut self, mut work: impl FnMut()) {
        while !self.catch(&mut work) {}
    }

    pub(crate) fn pass_on(self) {
        if let Some(panic) = self.0 {
            panic::resume_unwind(panic);
        }
    }
}
