//! The calls that share their work among a rayon pool's threads.

use std::time::Duration;

use rayon::prelude::*;
use selection_core::{EntityId, Game, Point};
use targeting_core::{Resolution, TickReport, for_hosts::Context};

use crate::{
    bridges::weapons::WeaponBridges, error::WorldError, host::Host, pieces::Pieces,
    simulation::Simulation, spans::in_span, tick::Panics,
};

impl<Id: EntityId> Simulation<Id> {
    /// [`set_positions`](Self::set_positions) on the current rayon pool, with the same results. It
    /// shares the work if a third or more of the entities move in the built-in index.
    ///
    /// # Errors
    ///
    /// If an entity is unknown or a position is out of range. Nobody then moves.
    pub fn par_set_positions(
        &mut self,
        moves: impl IntoIterator<Item = (Id, impl Into<Point>)>,
    ) -> Result<(), WorldError<Id>> {
        let moves = moves.into_iter().map(|(id, position)| (id, position.into()));
        self.move_many(moves, |blocks, positions| {
            blocks.move_all_in_sweeps(positions, |sweeps| {
                sweeps.par_iter_mut().for_each(|sweep| sweep.run())
            });
        })
    }
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// A [`tick`](Self::tick) in which weapons choose on the current rayon pool. Its results are those
    /// of `tick`, on any number of threads. Actions run on the calling thread.
    ///
    /// It needs [simultaneous resolution](Resolution). Weapons still choose in turn under sequential
    /// resolution, with a health seam, or with a visibility seam while threat drives them, since
    /// each choice then depends on what came before it.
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
    pub fn par_tick<'w, 's>(&mut self, dt: Duration, game: &mut G::State<'w, 's>) -> TickReport
    where
        G::State<'w, 's>: Sync,
    {
        let look_ahead = |host: &mut Self, game: &G::State<'w, 's>| {
            if host.chooses_independently() {
                in_span!("choose_on_pool", host.choose_on_pool(game));
            }
        };
        in_span!("par_tick", self.run_tick(dt, game, look_ahead))
    }

    fn chooses_independently(&self) -> bool {
        // Each turn begins with a review of what the attacker's threat table can see.
        let reviews_sight =
            self.seams.visibility.is_some() && self.sim.pieces.threat.grudges().is_some();
        self.targeting().options().resolution() == Resolution::Simultaneous
            && self.seams.health.is_none()
            && !reviews_sight
    }

    fn choose_on_pool<'w, 's>(&mut self, game: &G::State<'w, 's>)
    where
        G::State<'w, 's>: Sync,
    {
        let (world, seams) = (&self.sim.world, &self.seams);
        let Pieces { threat, alliances, selections, attackers, engagement, .. } =
            &mut self.sim.pieces;
        let (threat, alliances, selections) = (&*threat, &*alliances, &*selections);
        let (engagement, mut first_panic) = (&*engagement, None);
        let watchers = Some(engagement);
        attackers.look_ahead(|attackers, runs| {
            let failures = runs.par_iter_mut().filter_map(|run| {
                // Lent seams are not `Sync`, so each run borrows its own.
                let referee = seams.combat_referee(alliances, threat, engagement);
                let field =
                    WeaponBridges { world, threat, selections, watchers, seams, referee, game };
                let context = Context { field, referee, seams: &seams.for_weapons(), game };
                let mut panics = Panics::default();
                (!panics.catch(|| attackers.foresee(&context, run))).then_some(panics)
            });
            first_panic = failures.reduce_with(|first, _| first);
        });
        first_panic.into_iter().for_each(Panics::pass_on);
    }
}
