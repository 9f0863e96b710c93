//! Abilities on a host. Their queue is in the inbox, where other threads can reach it.

mod cooldowns;
mod stage;

use selection_core::{
    EntityId, Game, Status,
    for_hosts::{caster_on, finish_casts, run_next_activation},
};
use targeting_support::Checksum;

use super::{
    Change, Exit, Piece, SideChange,
    stored::{Draft, Group, Loaded, Stored, Trial},
    tick::Tick,
};
use crate::{
    config::PieceKind,
    format::ReferenceKind,
    simulation::{Cores, State},
};

pub(crate) use self::stage::with_judge;
pub use self::stage::{HostCaster, HostStage};

pub(crate) struct AbilityPiece;

impl<Id: EntityId> Piece<Id> for AbilityPiece {
    const KIND: Option<PieceKind> = Some(PieceKind::Abilities);

    fn on_side_change(&self, state: &mut State<Id>, SideChange { id, .. }: SideChange<Id>) {
        state.edit_abilities(|abilities| abilities.interrupt(id));
    }

    #[inline]
    fn on_change(&self, state: &mut State<Id>, change: Change<'_, Id>) {
        if change.gains(Status::SILENCED) {
            state.edit_abilities(|abilities| abilities.silence(change.id));
        }
        if change.before.zone != change.after.zone {
            state.edit_abilities(|abilities| abilities.note_new_zone(change.id));
        }
    }

    fn on_exit(&self, state: &mut State<Id>, id: Id, exit: Exit) {
        match exit {
            _ if !self.is_added(state) => {}
            Exit::Death => state.edit_abilities(|abilities| abilities.kill(id)),
            Exit::Despawn => {
                state.edit_abilities(|abilities| abilities.remove(id));
                state.inbox.queue.lock().remove(id);
            }
        }
    }

    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>) {
        let Tick { sim, seams, actions, game, dt, panics, report, .. } = tick;
        let state = sim.lend_without_journal();
        state.fail_parted_casts();
        let State { cores, inbox, .. } = state;
        cores.abilities.advance(*dt);
        report.casts_due = cores.abilities.due_casts();
        // Whatever is queued from now on waits for the next tick.
        report.activations = inbox.queue.lock().waiting();
        panics.retry(|| finish_casts(HostStage { sim, seams, actions, game }));
        for _ in 0..report.activations {
            panics.catch(|| run_next_activation(HostStage { sim, seams, actions, game }));
        }
        while let Some((watcher, casts)) = sim.lend().cores.engagement.poll_caster() {
            panics.catch(|| {
                _ = caster_on(HostStage { sim, seams, actions, game })
                    .activate_first(watcher, &casts)
            });
        }
    }

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum) {
        state.cores.abilities.hash_state(sum);
        state.inbox.queue.lock().hash_state(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.abilities.copy_state_from(&from.abilities);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.abilities = Some(state.cores.abilities.snapshot(&state.inbox.queue.lock()));
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        draft.abilities =
            state.cores.abilities.export(&group.members, group.reference(ReferenceKind::Cast));
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let Some(saved) = stored.abilities else { return Ok(()) };
        trial.capabilities.require(PieceKind::Abilities)?;
        if stored.is_handoff {
            trial.cores.abilities.import(saved)?;
        } else {
            (trial.cores.abilities, trial.queue) =
                trial.cores.abilities.restored(&trial.queue, saved)?;
        }
        trial.require_present(trial.cores.abilities.entities())?;
        Ok(trial.require_alive(trial.cores.abilities.casters(), "a corpse is casting")?)
    }

    fn import(&self, state: &mut State<Id>, stored: Stored<'_, Id>) -> Loaded<Id> {
        let Some(saved) = stored.abilities else { return Ok(()) };
        Ok(state.edit_abilities(|abilities| abilities.import(saved))?)
    }

    fn in_use(&self, cores: &Cores<Id>, blank: &Cores<Id>) -> Option<(String, Id)> {
        let (name, caster) = cores.abilities.cast_missing_from(&blank.abilities)?;
        Some((format!("abilities.definitions.{name}"), caster))
    }

    fn reconfigure(&self, state: &mut State<Id>, blank: &Cores<Id>, _: bool) {
        state.cores.abilities.reconfigure(&blank.abilities);
    }

    fn shrink_to_fit(&self, state: &mut State<Id>) {
        state.cores.abilities.shrink_to_fit();
        state.inbox.queue.lock().shrink_to_fit();
    }
}
