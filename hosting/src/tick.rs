//! A tick, stage by stage.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    time::Duration,
};

use selection_core::{EntityId, Game};
use targeting_core::{
    Attack, Resolution, TickReport,
    for_hosts::{Context, Step},
};

use crate::{
    bridges::weapons::WeaponBridges, capabilities::Piece, host::Host, pieces::Pieces,
    spans::in_span,
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Lets `dt` pass. In order: the index is tidied, changes of zone and side are settled,
    /// threat advances, watchers and selections are checked, due casts finish, queued abilities run,
    /// and due weapons fire. Read the [events](crate::Simulation::poll_event) afterwards.
    ///
    /// With the feature `tracing`, the tick and each of its stages is a span.
    ///
    /// # Panics
    ///
    /// Only if a seam, action or effect does. The tick serves everyone else first, and then passes
    /// the first panic on, so a game that catches it has a host that is whole.
    pub fn tick(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> TickReport {
        in_span!("tick", self.run_tick(dt, game, |_, _| ()))
    }

    /// `look_ahead` runs once the tick's attackers are picked, and before the first of them chooses.
    pub(crate) fn run_tick<'w, 's>(
        &mut self,
        dt: Duration,
        game: &mut G::State<'w, 's>,
        look_ahead: impl FnOnce(&mut Self, &G::State<'w, 's>),
    ) -> TickReport {
        let inbox = Arc::clone(&self.sim.inbox);
        let _ticking = inbox.mark_tick();
        let (mut panics, mut report) = (Panics::default(), TickReport::default());

        in_span!("index", panics.catch(|| self.sim.world.index.tidy()));
        in_span!("sides", {
            self.sim.settle_engagement();
            self.settle_sides(game, &mut panics);
        });
        in_span!("threat", self.run_threat(dt, &mut report));
        if self.sim.capabilities.has(Piece::Engagement) {
            in_span!("engagement", self.run_engagement(dt, game, &mut panics, &mut report));
        }
        if self.sim.capabilities.has(Piece::Selection) {
            in_span!("selection", self.sweep_selections(game, &mut panics, &mut report));
        }
        if self.sim.capabilities.has(Piece::Abilities) {
            in_span!("abilities", self.run_abilities(dt, game, &mut panics, &mut report));
        }
        in_span!("weapons", {
            self.sim.settle_engagement();
            self.sim.gather_events();
            self.sim.pieces.attackers.begin_tick(dt);
            panics.catch(|| look_ahead(self, game));
            self.fire_weapons(game, &mut panics);
            self.sim.settle_engagement();
        });
        in_span!("events", self.sim.trim_events());

        panics.pass_on();
        self.finish_report(report)
    }

    /// Adds what is known only once the last action has run.
    fn finish_report(&self, mut report: TickReport) -> TickReport {
        let weapons = self.sim.pieces.attackers.report();
        (report.evaluated, report.attacks) = (weapons.evaluated, weapons.attacks);
        (report.backlog, report.fighter_backlog, report.search_backlog) =
            (weapons.backlog, weapons.fighter_backlog, weapons.search_backlog);
        if self.sim.capabilities.has(Piece::Abilities) {
            report.activation_backlog = self.sim.inbox.queue.lock().waiting();
        }
        report
    }

    fn run_threat(&mut self, dt: Duration, report: &mut TickReport) {
        self.sim.advance_threat(dt);
        let work = self.sim.pieces.threat.take_work();
        report.threat_updates = work.updates;
        (report.sight_checks, report.sight_backlog) = (work.sight_checks, work.sight_backlog);
    }

    fn run_engagement(
        &mut self,
        dt: Duration,
        game: &G::State<'_, '_>,
        panics: &mut Panics,
        report: &mut TickReport,
    ) {
        self.sim.pieces.engagement.begin_tick(dt);
        self.check_watchers(game, panics);
        let work = self.sim.pieces.engagement.report();
        (report.engagement_checks, report.engagement_backlog) = (work.checks, work.backlog);
    }

    fn sweep_selections(
        &mut self,
        game: &G::State<'_, '_>,
        panics: &mut Panics,
        report: &mut TickReport,
    ) {
        report.selection_checks = self.sim.pieces.selections.begin_tick();
        report.selection_backlog = self.selection().count() - report.selection_checks;
        panics.retry(|| self.selection_mut(game).finish_tick());
        report.reveal_checks = self.selection().reveal_checks();
        report.reveal_backlog = self.selection().reveal_backlog();
    }

    fn run_abilities(
        &mut self,
        dt: Duration,
        game: &mut G::State<'_, '_>,
        panics: &mut Panics,
        report: &mut TickReport,
    ) {
        self.sim.pieces.abilities.advance(dt);
        report.casts_due = self.sim.pieces.abilities.due_casts();
        // Whatever is queued from now on waits for the next tick.
        report.activations = self.sim.inbox.queue.lock().waiting();
        panics.retry(|| self.abilities_mut(game).finish_casts());
        for _ in 0..report.activations {
            panics.catch(|| self.abilities_mut(game).run_next());
        }
    }

    fn fire_weapons(&mut self, game: &mut G::State<'_, '_>, panics: &mut Panics) {
        self.sim.deferred.is_on =
            self.sim.targeting().options().resolution() == Resolution::Simultaneous;
        let mut under_way = None;
        panics.retry(|| {
            if let Some(Attack { attacker, weapon, .. }) = under_way.take() {
                self.sim.pieces.attackers.back_off(attacker, weapon);
            }
            self.deliver_attacks(game, &mut under_way);
        });
        panics.retry(|| self.sim.apply_deferred());
    }

    /// If an action panics, its attack is left in `under_way`.
    fn deliver_attacks(&mut self, game: &mut G::State<'_, '_>, under_way: &mut Option<Attack<Id>>) {
        let Self { sim, seams, action, .. } = self;
        let weapon_seams = seams.for_weapons();
        loop {
            sim.gather_events();
            // The bridges borrow the simulation, so they cannot outlast a choice as the game's seams do.
            let (world, Pieces { threat, alliances, selections, attackers, engagement, .. }) =
                (&sim.world, &mut sim.pieces);
            let referee = seams.combat_referee(alliances, threat, engagement);
            let field = WeaponBridges {
                world,
                threat,
                selections,
                watchers: Some(engagement),
                seams,
                referee,
                game,
            };
            let attack =
                match attackers.step(&Context { field, referee, seams: &weapon_seams, game }) {
                    None => return,
                    Some(Step::Attack(attack)) => attack,
                    // The sweep may not have reached its table, and margins must not count the unseen.
                    Some(Step::Turn(attacker)) => {
                        sim.review_threat(seams, game, |threat| threat.review_sight(attacker));
                        continue;
                    }
                };
            sim.world.acting = attackers.acting_hints();
            engagement.report_attack(attack.attacker);
            sim.gather_events();
            *under_way = Some(attack);
            action.attack(game, sim, &attack);
            *under_way = None;
            sim.settle_engagement();
        }
    }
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
