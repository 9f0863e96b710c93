//! The simulation joined to the game's seams.

use std::{
    fmt,
    ops::{Deref, DerefMut},
    sync::Arc,
    time::Duration,
};

use selection_core::{EntityId, Game};
use targeting_core::{Attack, Explanation, SelectionSession, TargetingError, TickReport};

use crate::{pieces::Pieces, read_ahead::ReadAhead, seams::Seams, simulation::Simulation};

/// A game's combat targeting: a [`Simulation`], to which it dereferences, and the game's seams.
///
/// `G` names the state that the seams borrow: see [`Game`]. Calls that ask a seam take that state.
pub struct Host<Id, G: Game = ()> {
    pub(crate) sim: Simulation<Id>,
    pub(crate) seams: Seams<Id, G>,
    /// The services as they were built, for snapshots to be tried on.
    pub(crate) blank: Pieces<Id>,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Lets `dt` pass. In order: the index is tidied, threat advances, selections are checked again,
    /// queued abilities run, and due weapons fire. Read the [events](Simulation::poll_event) afterwards.
    pub fn tick(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> TickReport {
        let inbox = Arc::clone(&self.sim.inbox);
        let _ticking = inbox.mark_tick();
        self.sim.world.index.tidy();
        self.sim.advance_threat(dt);
        self.selection_mut(game).tick();
        if let Some(abilities) = &mut self.sim.pieces.abilities {
            abilities.advance(dt);
            self.abilities_mut(game).run_queued();
        }
        self.sim.gather_events();
        self.sim.pieces.attackers.begin_tick(dt);
        let mut ahead = ReadAhead::new(&self.sim);
        while let Some(attack) = self.next_attack(&mut ahead, game) {
            self.seams.action.attack(game, &mut self.sim, &attack);
        }
        self.sim.events.trim(self.sim.fittings.max_unread_events);
        self.sim.pieces.attackers.report()
    }

    /// The selections, to change and to serve to clients.
    pub fn selection_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        self.sim.gather_events();
        self.sim.pieces.selections.session(&self.sim.world, self.seams.for_selection(), game)
    }

    /// The actor's selection, if it still passes every rule. Use this at the moment of use.
    pub fn valid_target_of(&self, actor: Id, game: &G::State<'_, '_>) -> Option<Id> {
        self.selection().valid_target_of(actor, &self.sim.world, self.seams.for_selection(), game)
    }

    /// Says what each of the attacker's weapons would attack, which rule chose it, and why each
    /// nearby entity lost. It runs the real decision, and changes nothing.
    pub fn explain(
        &self,
        attacker: Id,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let (world, Pieces { threat, selections, attackers, .. }) =
            (&self.sim.world, &self.sim.pieces);
        self.seams.with_attack_seams(world, threat, selections, |seams| {
            attackers.explain(attacker, world, seams, game)
        })
    }

    fn next_attack(
        &mut self,
        ahead: &mut ReadAhead,
        game: &G::State<'_, '_>,
    ) -> Option<Attack<Id>> {
        ahead.keep_up(&self.sim);
        self.sim.gather_events();
        let (world, Pieces { threat, selections, attackers, .. }) =
            (&self.sim.world, &mut self.sim.pieces);
        let attack = self.seams.with_attack_seams(world, threat, selections, |seams| {
            attackers.next_attack(world, seams, game)
        });
        self.sim.gather_events();
        attack
    }
}

impl<Id, G: Game> Deref for Host<Id, G> {
    type Target = Simulation<Id>;

    fn deref(&self) -> &Self::Target {
        &self.sim
    }
}

impl<Id, G: Game> DerefMut for Host<Id, G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.sim
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for Host<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Host").field(&self.sim).finish()
    }
}
