//! The simulation joined to the game's seams.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use selection_core::{EntityId, Game, internal::Referee};
use targeting_core::{Explanation, SelectionSession, TargetingError, for_hosts::Context};

use crate::{
    bridges::weapons::WeaponBridges,
    pieces::Pieces,
    seams::{BoxedAction, Seams},
    simulation::Simulation,
};

/// A game's combat targeting: a [`Simulation`], to which it dereferences, and the game's seams.
///
/// `G` names the state that the seams borrow: see [`Game`]. Calls that ask a seam take that state.
pub struct Host<Id, G: Game = ()> {
    pub(crate) sim: Simulation<Id>,
    pub(crate) seams: Seams<Id, G>,
    /// Apart from the other seams, which stay lent while it runs.
    pub(crate) action: BoxedAction<Id, G>,
    /// The services as they were built, for snapshots to be tried on.
    pub(crate) blank: Pieces<Id>,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The selections, to change and to serve to clients.
    pub fn selection_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        self.sim.gather_events();
        let Pieces { threat, alliances, selections, .. } = &mut self.sim.pieces;
        let referee = self.seams.referee(alliances, threat.grudges());
        selections.session(&self.sim.world, self.seams.for_selection(referee), game)
    }

    /// The actor's selection, if it still passes every rule. Use this at the moment of use.
    pub fn valid_target_of(&self, actor: Id, game: &G::State<'_, '_>) -> Option<Id> {
        self.selection().valid_target_of(
            actor,
            &self.sim.world,
            self.seams.for_selection(self.referee()),
            game,
        )
    }

    /// Says what each of the attacker's weapons would attack, which rule chose it, and why each
    /// nearby entity lost. It runs the real decision, and changes nothing.
    pub fn explain(
        &self,
        attacker: Id,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let Simulation { world, pieces: Pieces { threat, selections, attackers, .. }, .. } =
            &self.sim;
        let referee = self.referee();
        let field = WeaponBridges { world, threat, selections, seams: &self.seams, referee, game };
        attackers.explain_in(
            attacker,
            &Context { field, referee, seams: &self.seams.for_weapons(), game },
        )
    }

    pub(crate) fn referee(&self) -> Referee<'_, Id, G> {
        self.seams.referee(&self.sim.pieces.alliances, self.sim.pieces.threat.grudges())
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
