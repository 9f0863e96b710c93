//! The selected target on a host.

use std::{collections::BTreeSet, hash::Hash};

use selection_core::{EntityId, Game};
use targeting_core::{
    SelectionSession, Selections, Update,
    for_hosts::{HostedSelections, finish_selection_tick},
};
use targeting_support::{Checksum, collections::NO_SLOT};
use threat_core::{ThreatTables, for_hosts::HostedTables};

use super::{
    Exit, Piece,
    stored::{CORPSE_FIGHTS, Draft, Group, Loaded, Stored, Trial},
    tick::Tick,
};
use crate::{
    bridges::{fights_of, reveal_threat_target, side_rules},
    config::PieceKind,
    format::{ReferenceKind, Saved},
    seams::Seams,
    simulation::{Cores, Simulation, State, watchers_of},
};

impl<Id: EntityId> Simulation<Id> {
    /// Returns every entity's selected target, for reading. To change one, use
    /// [`Host::selection_mut`](crate::Host::selection_mut).
    pub fn selection(&self) -> &Selections<Id> {
        &self.state().cores.selections
    }

    /// Removes and returns the oldest unsent target selection message, with the id of the entity whose client must
    /// receive it.
    ///
    /// Updates are never discarded, so drain them every tick.
    pub fn poll_update(&mut self) -> Option<(Id, Update<Id>)> {
        self.lend_without_journal().cores.selections.poll_update()
    }

    /// Stops sending updates to the client of `actor`. Call it when a player leaves. Returns `true` if it was
    /// connected.
    pub fn disconnect(&mut self, actor: Id) -> bool {
        self.lend_without_journal().cores.selections.disconnect(actor)
    }
}

/// The selections joined to the world and the game's seams.
pub(crate) fn selection_session<'a, 'w, 's, Id: EntityId, G: Game>(
    sim: &'a mut Simulation<Id>,
    seams: &'a Seams<Id, G>,
    game: &'a G::State<'w, 's>,
) -> SelectionSession<'a, 'w, 's, Id, G> {
    let State { world, cores: Cores { threat, selections, engagement, .. }, .. } =
        sim.lend_without_journal();
    let rules = side_rules(world, fights_of(threat, watchers_of(threat, engagement)), seams);
    selections.session(world, seams.for_selection(rules), game)
}

/// What clients are shown is not saved, so after a load, a rewind or a new config it is worked out again.
pub(crate) fn reveal_threat_targets<Id: EntityId>(
    state: &mut State<Id>,
    holders: impl FnOnce(&ThreatTables<Id>) -> BTreeSet<Id>,
) {
    let Cores { threat, selections, .. } = &mut state.cores;
    if !selections.options().reveal_threat_targets() {
        return;
    }
    for holder in holders(threat) {
        if let Some(table) = threat.view(holder, NO_SLOT) {
            reveal_threat_target(selections, &state.world, holder, table.reported_target());
        }
    }
}

pub(crate) struct SelectionPiece;

impl<Id: EntityId> Piece<Id> for SelectionPiece {
    const KIND: Option<PieceKind> = Some(PieceKind::Selection);

    fn on_exit(&self, state: &mut State<Id>, id: Id, exit: Exit) {
        match exit {
            Exit::Death => state.cores.selections.kill(id),
            Exit::Despawn => state.cores.selections.remove(id),
        }
    }

    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>) {
        let Tick { sim, seams, game, panics, report, .. } = tick;
        report.selection_checks = sim.lend_without_journal().cores.selections.begin_tick();
        report.selection_backlog = sim.selection().count() - report.selection_checks;
        panics.retry(|| finish_selection_tick(selection_session(sim, seams, game)));
        report.reveal_checks = sim.selection().reveal_checks();
        report.reveal_backlog = sim.selection().reveal_backlog();
    }

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum) {
        state.cores.selections.checksum().hash(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.selections.copy_state_from(&from.selections);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.saved.selections = Some(state.cores.selections.snapshot());
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        let reference = group.reference(ReferenceKind::Selection);
        draft.saved.selections = Some(state.cores.selections.export(&group.members, reference));
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let Some(saved) = &stored.saved.selections else { return Ok(()) };
        trial.capabilities.require(PieceKind::Selection)?;
        trial.cores.selections.restore(saved)?;
        let mut named = Vec::new();
        saved.clone().map_ids(|id| named.push(id));
        trial.require_present(named.iter().copied())?;
        named.retain(|&id| trial.cores.selections.last_target_of(id).is_some());
        Ok(trial.require_alive(named, CORPSE_FIGHTS)?)
    }

    fn import(&self, state: &mut State<Id>, stored: Stored<'_, Id>) -> Loaded<Id> {
        stored.saved.selections.iter().for_each(|saved| state.cores.selections.import(saved));
        Ok(())
    }

    fn after_load(&self, state: &mut State<Id>, saved: &Saved<Id>) {
        reveal_threat_targets(state, |_| saved.entities.iter().map(|entity| entity.id).collect());
    }

    fn reconfigure(&self, state: &mut State<Id>, blank: &Cores<Id>, _: bool) {
        if state.cores.selections.take_options(&blank.selections) {
            reveal_threat_targets(state, ThreatTables::all_holders);
        }
    }

    fn shrink_to_fit(&self, state: &mut State<Id>) {
        state.cores.selections.shrink_to_fit();
    }
}
