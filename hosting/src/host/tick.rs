//! A tick, stage by stage. Each piece's stage is in its own file under `pieces`.

use std::{sync::Arc, time::Duration};

use selection_core::{EntityId, Game};
use targeting_core::{Resolution, TickReport};

use super::Host;
use crate::{
    pieces::{
        AbilityPiece, AttackPiece, EngagementPiece, Panics, Piece, Precompute, SelectionPiece,
        SidesPiece, ThreatPiece, Tick,
    },
    spans::in_span,
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Advances combat by `dt`, and returns a report of the work done. Call it once in each frame of your server.
    ///
    /// `game` is the state that your hooks receive: pass `&mut ()` if there is none. Report moves before the tick, and
    /// read the [events](crate::Simulation::poll_event) after it. The stages run in this order:
    ///
    /// - The spatial index is tidied, and threat is dropped between entities that are now friends or in different
    ///   zones.
    /// - Threat decays, and timed effects such as taunts end.
    /// - Mobs aggro, call for help, leash and arrive home.
    /// - Selected targets are validated again.
    /// - Casts whose time is up finish, queued abilities run, and mobs use their `casts`.
    /// - Weapons that are due choose targets and fire.
    ///
    /// With the feature `tracing`, the tick and each of its stages is a span.
    ///
    /// # Panics
    ///
    /// Only if one of your hooks panics. The tick first serves every other entity, and then passes the first panic on.
    /// If you catch the panic, the host goes on working.
    pub fn tick(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> TickReport {
        in_span!("tick", self.run_tick(dt, game, None))
    }

    /// Like [`tick`](Self::tick), but weapons choose their targets in parallel on the current rayon pool.
    ///
    /// The results are the same as those of `tick`, on any number of threads. Attack actions run on the calling thread.
    ///
    /// Weapons choose in parallel only with [simultaneous resolution](Resolution). They also choose one at a time if
    /// you have a `health` hook, or a `visibility` hook while threat drives weapons. Each choice then depends on those
    /// before it.
    ///
    /// Inside a [`SharedHost`](crate::SharedHost) it starts threads of its own, as many as the pool has.
    ///
    /// ```
    /// use std::time::Duration;
    /// use targeting_hosting::{Resolution, prelude::*};
    ///
    /// let options = TargetingOptions::default().with_resolution(Resolution::Simultaneous);
    /// let mut host = Host::<u64>::builder().targeting(options).build()?;
    /// let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    /// pool.install(|| host.par_tick(Duration::from_millis(33), &mut ()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// As `tick` does. If a hook panics on the pool, it is called again when that weapon's turn comes.
    #[cfg(feature = "rayon")]
    pub fn par_tick<'w, 's>(&mut self, dt: Duration, game: &mut G::State<'w, 's>) -> TickReport
    where
        G::State<'w, 's>: Sync,
    {
        in_span!("par_tick", self.run_tick(dt, game, Some(crate::pieces::choose_on_pool)))
    }

    fn run_tick<'w, 's>(
        &mut self,
        dt: Duration,
        game: &mut G::State<'w, 's>,
        precompute: Option<Precompute<'w, 's, Id, G>>,
    ) -> TickReport {
        let inbox = Arc::clone(&self.state().inbox);
        let (_inside, _ticking) = (inbox.enter(), inbox.mark_tick());
        let Self { sim, seams, actions, .. } = self;
        let (panics, report) = (Panics::default(), TickReport::default());
        let mut tick = Tick { sim, seams, actions, game, dt, precompute, panics, report };

        in_span!("index", tick.panics.catch(|| tick.sim.lend_without_journal().world.tidy()));
        SidesPiece.tick(&mut tick);
        ThreatPiece.tick(&mut tick);
        if EngagementPiece.is_added(tick.sim.state()) {
            in_span!("engagement", EngagementPiece.tick(&mut tick));
        }
        if SelectionPiece.is_added(tick.sim.state()) {
            in_span!("selection", SelectionPiece.tick(&mut tick));
        }
        if AbilityPiece.is_added(tick.sim.state()) {
            in_span!("abilities", AbilityPiece.tick(&mut tick));
        }
        in_span!("weapons", {
            // Under simultaneous resolution, nobody dies until every chosen attack has been delivered.
            tick.sim.deferred.is_on =
                tick.sim.targeting().options().resolution() == Resolution::Simultaneous;
            AttackPiece.tick(&mut tick);
            tick.panics.retry(|| tick.sim.apply_deferred());
        });
        in_span!("events", {
            let state = tick.sim.lend();
            let keep = state.capabilities.max_unread_events;
            state.events_mut().trim(keep);
        });

        tick.panics.pass_on();
        // An attack can queue an activation, so this is known only now.
        if inbox.open {
            tick.report.activation_backlog = inbox.queue.lock().waiting();
        }
        tick.report
    }
}
