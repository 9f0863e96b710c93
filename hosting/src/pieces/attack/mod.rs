//! Auto-attack on a host.

mod editor;
#[cfg(feature = "rayon")]
mod parallel;

use std::hash::Hash;

use selection_core::{EntityId, EntityState, Game, Kind, Status};
use targeting_core::{
    Attack, AttackSeams, LossReason, TargetingService,
    for_hosts::{HostedAttackers, Step},
};
use targeting_support::Checksum;
use threat_core::for_hosts::{HostSurroundings, HostedEditor};

use super::{
    Change, Exit, Piece, SideChange,
    sides::review_sides,
    stored::{CORPSE_FIGHTS, Draft, Group, Loaded, Stored, Trial},
    threat::review_threat,
    tick::Tick,
};
use crate::{
    config::PieceKind,
    error::RestoreError,
    format::ReferenceKind,
    seams::Seams,
    simulation::{Cores, Simulation, State},
};

pub use self::editor::TargetingEditor;
#[cfg(feature = "rayon")]
pub(crate) use self::parallel::choose_on_pool;

/// Chooses the tick's next attack.
#[inline]
fn next_attack<Id: EntityId, G: Game>(
    sim: &mut Simulation<Id>,
    seams: &Seams<Id, G>,
    attack_seams: &AttackSeams<'_, Id, G>,
    game: &G::State<'_, '_>,
) -> Option<Attack<Id>> {
    let is_quiet = sim.state().is_quiet;
    let mut state = sim.lend();
    loop {
        // The context borrows the state, which each action changes, so it is made anew for each step.
        let (attackers, inputs) = state.split_for_weapons();
        let mut context = inputs.context(seams, attack_seams, game);
        context.world.is_quiet = is_quiet;
        match attackers.step(&context)? {
            // The sweep may not have reached its table, and margins must not count the unseen.
            Step::Turn(attacker) => {
                state = sim.lend_without_journal();
                review_threat(state, seams, game, |threat| threat.review_sight(attacker));
            }
            Step::Attack(attack) => {
                state.world.set_acting(state.cores.attackers.acting_slots());
                state.cores.engagement.report_attack(attack.attacker);
                state.is_quiet = true;
                return Some(attack);
            }
        }
    }
}

pub(crate) struct AttackPiece;

impl<Id: EntityId> Piece<Id> for AttackPiece {
    const KIND: Option<PieceKind> = Some(PieceKind::Targeting);

    fn on_arrival(&self, state: &mut State<Id>, id: Id, entity: &EntityState<Id>) {
        let Cores { attackers, engagement, .. } = &mut state.cores;
        let attaches = match entity.kind {
            Kind::Player => attackers.options().auto_attach_players(),
            // A watcher is attached only for its fights.
            Kind::Npc if entity.owner.is_some() => {
                attackers.options().auto_attach_pets() && engagement.state_of(id).is_none()
            }
            _ => false,
        };
        if attaches && entity.alive {
            // The core refuses no attach.
            let _ = attackers.attach(id);
        }
    }

    fn on_side_change(&self, state: &mut State<Id>, SideChange { id, .. }: SideChange<Id>) {
        state.cores.attackers.end_order(id, LossReason::Stopped);
    }

    #[inline]
    fn on_change(
        &self,
        state: &mut State<Id>,
        change @ Change { id, before, after }: Change<'_, Id>,
    ) {
        if change.gains(Status::DISARMED) {
            state.cores.attackers.cancel_windups(id);
        }
        if (before.status ^ after.status).intersects(Status::ROOTED | Status::DISARMED) {
            state.cores.attackers.wake(id);
        }
    }

    fn on_exit(&self, state: &mut State<Id>, id: Id, exit: Exit) {
        match exit {
            Exit::Death => state.cores.attackers.kill(id),
            Exit::Despawn => state.cores.attackers.remove(id),
        }
    }

    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>) {
        let Tick { sim, seams, actions, game, dt, precompute, panics, report } = tick;
        let state = sim.lend();
        state.cores.attackers.begin_tick(*dt);
        if let Some(precompute) = precompute {
            panics.catch(|| precompute(state, seams, game));
        }

        let (attack_seams, mut under_way) = (seams.for_weapons(), None);
        panics.retry(|| {
            // An attack is still under way here only if its action has panicked.
            if let Some(Attack { attacker, weapon, .. }) = under_way.take() {
                sim.lend_without_journal().cores.attackers.back_off(attacker, weapon);
            }
            review_sides(sim, seams, game);
            while let Some(attack) = next_attack(sim, seams, &attack_seams, game) {
                under_way = Some(attack);
                sim.before_review(|sim| actions.attack.attack(game, sim, &attack));
                under_way = None;
                review_sides(sim, seams, game);
            }
        });

        let done = sim.targeting().report();
        report.evaluated = done.evaluated;
        report.attacks = done.attacks;
        report.backlog = done.backlog;
        report.fighter_backlog = done.fighter_backlog;
        report.search_backlog = done.search_backlog;
    }

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum) {
        state.cores.attackers.checksum().hash(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.attackers.copy_state_from(&from.attackers);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.saved.attackers = Some(state.cores.attackers.snapshot());
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        let lock = group.reference(ReferenceKind::Lock);
        let order = group.reference(ReferenceKind::Order);
        draft.saved.attackers = Some(state.cores.attackers.export(&group.members, lock, order));
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let Some(saved) = &stored.saved.attackers else { return Ok(()) };
        trial.capabilities.require(PieceKind::Targeting)?;
        trial.cores.attackers.restore(saved)?;
        let attackers = &trial.cores.attackers;
        // The weapons come in no fixed order, so the fault that is reported is the least by its message.
        let faults = attackers
            .held_weapons()
            .filter_map(|weapon| trial.capabilities.check_weapon(weapon).err());
        if let Some(fault) = faults.min_by_key(ToString::to_string) {
            return Err(RestoreError::Weapon(fault));
        }
        let mut named = Vec::new();
        saved.clone().map_ids(|id| named.push(id));
        trial.require_present(named.iter().copied())?;
        named.retain(|&id| attackers.is_attached(id));
        Ok(trial.require_alive(named, CORPSE_FIGHTS)?)
    }

    fn import(&self, state: &mut State<Id>, stored: Stored<'_, Id>) -> Loaded<Id> {
        match &stored.saved.attackers {
            Some(saved) => state.cores.attackers.import(saved)?,
            // They come from a host with no auto-attack, so they are new to it.
            None => {
                for entity in &stored.saved.entities {
                    self.on_arrival(state, entity.id, &entity.state.load(entity.owner));
                }
            }
        }
        Ok(())
    }

    fn in_use(&self, cores: &Cores<Id>, blank: &Cores<Id>) -> Option<(String, Id)> {
        let (name, holder) = cores.attackers.weapon_missing_from(&blank.attackers)?;
        Some((format!("targeting.weapons.{name}"), holder))
    }

    fn reconfigure(&self, state: &mut State<Id>, blank: &Cores<Id>, _: bool) {
        state.cores.attackers.take_options(&blank.attackers);
    }

    fn shrink_to_fit(&self, state: &mut State<Id>) {
        state.cores.attackers.shrink_to_slots(|id| state.world.slot_of(id));
    }
}
