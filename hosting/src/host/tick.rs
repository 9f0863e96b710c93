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
    /// Lets `dt` pass. In order: the index is tidied, changes of zone and side are settled,
    /// threat advances, watchers and selections are checked, due casts finish, queued abilities run,
    /// watchers cast, and due weapons fire. Read the [events](crate::Simulation::poll_event) afterwards.
    ///
    /// With the feature `tracing`, the tick and each of its stages is a span.
    ///
    /// # Panics
    ///
    /// Only if a seam, action or effect does. The tick serves everyone else first, and then passes
    /// the first panic on, so a game that catches it has a host that is whole.
    pub fn tick(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> TickReport {
        in_span!("tick", self.run_tick(dt, game, None))
    }

    /// A [`tick`](Self::tick) in which weapons choose on the current rayon pool. Its results are those
    /// of `tick`, on any number of threads. Actions run on the calling thread.
    ///
    /// It needs [simultaneous resolution](Resolution). Weapons still choose in turn under sequential
    /// resolution, with a health seam, or with a visibility seam while threat drives them, since
    /// each choice then depends on what came before it.
    ///
    /// In a [`SharedHost`](crate::SharedHost) it starts threads of its own, as many as the pool has.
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
    /// As `tick` does. A seam that panics on the pool is asked again in its weapon's turn.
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
