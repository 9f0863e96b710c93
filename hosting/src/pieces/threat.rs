//! Threat on a host: only among the living, and within a zone.

use std::{collections::BTreeSet, hash::Hash, mem};

use selection_core::{DefaultSides, EntityId, Game, Status, World, for_hosts::FightView};
use targeting_core::{Stance, for_hosts::HostedEngagement};
use targeting_support::{Checksum, collections::NO_SLOT};
use threat_core::{
    Surroundings, ThreatEditor, ThreatError, ThreatOutcome, ThreatService, ThreatTables,
    for_hosts::{
        CHUNK, Environment, HostSurroundings, HostedEditor, HostedTables, edit_threat, to_threat,
    },
};

use super::{
    Change, Exit, Piece, SideChange,
    sides::drop_new_friends,
    stored::{CORPSE_FIGHTS, Draft, Group, Loaded, Stored, Trial},
    tick::{Panics, Tick},
};
use crate::{
    bridges::{GameSurroundings, PendingHit, side_rules},
    config::PieceKind,
    format::{ReferenceKind, Saved},
    seams::Seams,
    simulation::{Cores, Simulation, State},
    spans::in_span,
};

impl<Id: EntityId> Simulation<Id> {
    /// Returns the threat tables for reading. They are empty if the host has no threat.
    pub fn threat(&self) -> &ThreatTables<Id> {
        &self.state().cores.threat
    }

    /// Returns a handle that changes the threat tables directly, as for a taunt, a misdirect or a threat wipe.
    ///
    /// Adding threat from or onto a dead or despawned entity is an error. Threat between zones is ignored, and so is
    /// threat from or onto a mob that is returning home.
    #[inline]
    pub fn threat_mut(&mut self) -> ThreatEditor<'_, Id> {
        editor_for_game(self.lend())
    }

    /// Reports a hit, which adds threat from `attacker` to the table of `victim`: the damage times `damage_factor`.
    ///
    /// The host tracks no health, so apply the damage yourself. With engagement, both entities enter combat, and the
    /// attacker gets a share in the kill credit.
    ///
    /// A hit between friends adds no threat, and returns [`Ignored`](ThreatOutcome::Ignored). A hit on an evading mob
    /// returns [`Evaded`](ThreatOutcome::Evaded), and should deal no damage. With your own hostility hook, the host
    /// learns only later that two entities are friends, and drops the threat then.
    ///
    /// The attacker is the first argument here, whereas [`ThreatService::add`] takes the table's holder first.
    ///
    /// # Errors
    ///
    /// If the damage is negative or not finite, both ids are the same, either entity is dead or not in the world, or
    /// the host has no threat.
    pub fn report_damage(
        &mut self,
        attacker: Id,
        victim: Id,
        damage: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        let amount = to_threat(damage, self.threat().options().damage_factor())?;
        self.quietly(|sim| {
            let state = sim.lend();
            let outcome = editor_for_reports(state).add(victim, attacker, amount)?;
            if state.world.has_pets() {
                rouse_defenders(state, victim, attacker);
                rouse_defenders(state, attacker, victim);
            }
            Ok(if state.has(PieceKind::Engagement) {
                report_hit(state, attacker, victim, damage, outcome)
            } else {
                outcome
            })
        })
    }

    /// Reports many hits, each as `(attacker, victim, damage)`, and returns their results in the same order.
    ///
    /// It works like calling [`report_damage`](Self::report_damage) for each, and is faster in a large fight. A hit
    /// that fails does not stop the rest.
    #[must_use = "a refused hit is reported only here"]
    pub fn report_hits(
        &mut self,
        hits: &[(Id, Id, f64)],
    ) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>> {
        report_in_chunks(self, hits, |sim| sim, Self::report_damage)
    }

    /// Reports a heal, which gives `healer` threat with the enemies of `healed`. Returns how many enemies share that
    /// threat.
    ///
    /// The threat is the healing times `healing_factor`. It is split evenly among the entities that have `healed` in
    /// their threat tables. Only those in the healer's zone and within `healing_range` count, and the healer's friends
    /// do not. With engagement, healing someone who is in combat puts the healer in combat too.
    ///
    /// # Errors
    ///
    /// If the healing is negative or not finite, either is dead or not in the world, or the host has no
    /// threat.
    pub fn report_healing(
        &mut self,
        healer: Id,
        healed: Id,
        healing: f64,
    ) -> Result<usize, ThreatError<Id>> {
        let amount = to_threat(healing, self.threat().options().healing_factor())?;
        self.edit(|state| {
            let holders = editor_for_reports(state).assist(healer, healed, amount)?;
            state.edit_engagement(|editor| editor.report_healing(healer, healed));
            Ok(holders)
        })
    }

    /// Removes the entity from every threat table and empties its own, as for a vanish or a feign death.
    ///
    /// The entity leaves combat after `combat_linger_seconds`. It keeps its share in the kill credit of every fight
    /// that goes on.
    #[doc(alias("vanish", "feign_death"))]
    pub fn leave_fight(&mut self, entity: Id) {
        self.edit(|state| {
            let mut threat = state.edit_threat();
            threat.drop_everywhere(entity);
            threat.clear(entity);
        });
    }
}

/// Reports hits one by one, and loads the victims' tables a chunk ahead.
pub(crate) fn report_in_chunks<Id: EntityId, Reporter, Outcome>(
    reporter: &mut Reporter,
    hits: &[(Id, Id, f64)],
    sim_of: impl Fn(&mut Reporter) -> &Simulation<Id>,
    report: impl Fn(&mut Reporter, Id, Id, f64) -> Outcome,
) -> Vec<Outcome> {
    let mut outcomes = Vec::with_capacity(hits.len());
    for chunk in hits.chunks(CHUNK) {
        let State { world, cores, .. } = sim_of(reporter).state();
        cores
            .threat
            .prefetch_tables(chunk.iter().map(|&(_, victim, _)| (victim, world.slot_of(victim))));
        outcomes.extend(
            chunk
                .iter()
                .map(|&(attacker, victim, damage)| report(reporter, attacker, victim, damage)),
        );
    }
    outcomes
}

/// Tells engagement of a hit that the tables have taken with this outcome, unless it was between friends.
fn report_hit<Id: EntityId>(
    state: &mut State<Id>,
    attacker: Id,
    victim: Id,
    damage: f64,
    outcome: ThreatOutcome<Id>,
) -> ThreatOutcome<Id> {
    let Cores { threat, engagement, pending, .. } = &state.cores;
    if engagement.is_evading(victim) {
        return ThreatOutcome::Evaded;
    }
    let has_entry = !matches!(outcome, ThreatOutcome::Ignored | ThreatOutcome::TableFull);
    let are_friends = match has_entry && !threat.unconfirmed().contains(&(victim, attacker)) {
        true => Some(false),
        false => state.world.friendship(victim, attacker, Some(engagement)),
    };
    // Only an entry can turn out to be a false alarm, so a hit that makes none has to wait for the answer.
    let makes_entry = || has_entry || engagement.state_of(victim).is_some();
    let must_wait = are_friends.is_none() && (state.must_wait(victim, attacker) || !makes_entry());
    if are_friends == Some(true) {
        return outcome;
    }
    // Hits stay in order, so that the killer is the last to hit.
    if must_wait || !pending.hits.is_empty() {
        state.cores.pending.hits.push(PendingHit { attacker, victim, damage: damage.to_bits() });
    } else {
        state.edit_engagement(|editor| editor.report_damage(attacker, victim, damage));
    }
    outcome
}

/// Enters the other side of a hit in the tables of the owner's pets that defend it, unless that is their friend.
#[inline(never)]
fn rouse_defenders<Id: EntityId>(state: &mut State<Id>, owner: Id, other: Id) {
    let defends = |&pet: &Id| state.cores.attackers.stance_of(pet) == Stance::Defend;
    for pet in state.world.pets_of(owner).filter(defends).collect::<Vec<_>>() {
        state.edit_threat().engage_enemy(pet, other);
    }
}

/// Its gains put nobody in a friend's table.
#[inline]
fn editor_for_reports<Id: EntityId>(state: &mut State<Id>) -> ThreatEditor<'_, Id> {
    if !state.has(PieceKind::Threat) {
        return editor_for_game(state);
    }
    let (threat, env) = state.split_for_threat();
    edit_threat(threat, env.for_reports())
}

/// On a host without threat, it refuses every change.
#[inline]
fn editor_for_game<Id: EntityId>(state: &mut State<Id>) -> ThreatEditor<'_, Id> {
    if state.has(PieceKind::Threat) {
        state.edit_threat()
    } else {
        state.cores.threat.edit_with(&NoThreat)
    }
}

struct NoThreat;

impl<Id> Surroundings<Id> for NoThreat {
    fn in_melee(&self, _: Id, _: Id) -> bool {
        false
    }

    fn admit(&self, _: Id) -> Result<(), ThreatError<Id>> {
        Err(ThreatError::Disabled)
    }
}

/// Lends an editor that can ask the game's seams about sight and sides.
pub(super) fn review_threat<Id: EntityId, G: Game>(
    state: &mut State<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
    review: impl FnOnce(&mut ThreatEditor<'_, Id>),
) {
    let (world, Cores { threat, engagement, .. }) = (&state.world, &mut state.cores);
    let rules = side_rules(world, DefaultSides::new().with_watchers(engagement), seams);
    let surroundings = GameSurroundings { view: FightView { world, rules, game }, asks_fog: true };
    let env = Environment::on_host(&surroundings).closed_to(engagement.returning());
    review(&mut edit_threat(threat, env));
}

/// Drops the threat between those who are now apart or friends, and sweeps the tables' sight.
fn run_pending_reviews<Id: EntityId, G: Game>(
    state: &mut State<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
    panics: &mut Panics,
) {
    let Cores { threat: tables, pending, .. } = &mut state.cores;
    if mem::take(&mut pending.everyone) {
        pending.moved.extend(tables.all_holders());
    }
    let moved = mem::take(&mut pending.moved);
    let after_diplomacy =
        if mem::take(&mut pending.diplomacy) { tables.all_holders() } else { BTreeSet::new() };
    for id in moved {
        panics.catch(|| review_threat(state, seams, game, |threat| threat.review(id)));
    }
    panics.retry(|| drop_new_friends(state, seams, game));
    for id in after_diplomacy {
        panics.catch(|| review_threat(state, seams, game, |threat| threat.drop_friends_from(id)));
    }
    if seams.visibility.is_some() {
        panics.catch(|| review_threat(state, seams, game, |threat| threat.sweep_sight()));
    }
}

pub(crate) struct ThreatPiece;

impl<Id: EntityId> Piece<Id> for ThreatPiece {
    const KIND: Option<PieceKind> = Some(PieceKind::Threat);

    fn on_side_change(&self, state: &mut State<Id>, SideChange { id, .. }: SideChange<Id>) {
        if self.is_added(state) && state.world.is_alive(id) {
            state.edit_threat().drop_friends(id);
            state.cores.pending.changed_side.insert(id);
        }
    }

    #[inline]
    fn on_change(&self, state: &mut State<Id>, Change { id, before, after }: Change<'_, Id>) {
        if before.zone != after.zone && self.is_added(state) {
            state.cores.pending.moved.insert(id);
        }
        if (before.status ^ after.status).intersects(Status::SPARED | Status::UNTARGETABLE) {
            state.edit_threat().review_source(id);
        }
    }

    fn on_exit(&self, state: &mut State<Id>, id: Id, _: Exit) {
        state.edit_threat().remove(id);
    }

    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>) {
        let Tick { sim, seams, game, dt, panics, report, .. } = tick;
        // Engagement hears of this stage's changes in its own stage, once its clock has moved on too.
        in_span!("sides", run_pending_reviews(sim.lend(), seams, game, panics));
        let work = in_span!("threat", {
            let State { world, cores, .. } = sim.lend_without_journal();
            cores.threat.advance_on_host(*dt, Environment::on_host(world))
        });
        report.threat_updates = work.updates;
        report.sight_checks = work.sight_checks;
        report.sight_backlog = work.sight_backlog;
    }

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum) {
        state.cores.threat.checksum().hash(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.threat.copy_state_from(&from.threat);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.saved.threat = Some(state.cores.threat.snapshot());
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        let threat = &state.cores.threat;
        draft.saved.threat =
            Some(threat.export(&group.members, &mut group.reference(ReferenceKind::Threat)));
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let Some(saved) = &stored.saved.threat else { return Ok(()) };
        trial.capabilities.require(PieceKind::Threat)?;
        trial.cores.threat.restore(saved)?;
        let mut named = Vec::new();
        saved.clone().map_ids(|id| named.push(id));
        trial.require_present(named.iter().copied())?;
        Ok(trial.require_alive(named, CORPSE_FIGHTS)?)
    }

    fn import(&self, state: &mut State<Id>, stored: Stored<'_, Id>) -> Loaded<Id> {
        let Some(saved) = &stored.saved.threat else { return Ok(()) };
        Ok(state.cores.threat.import(saved)?)
    }

    fn after_load(&self, state: &mut State<Id>, saved: &Saved<Id>) {
        let State { world, cores: Cores { threat: tables, pending, .. }, .. } = state;
        for holder in saved.entities.iter().map(|entity| entity.id) {
            tables.move_to_slot(holder, &|id| world.slot_of(id));
            // With no visibility seam there is no sweep, which would lift the fog of the host that saved it.
            if world.knows_all_hiding()
                && tables.view(holder, NO_SLOT).is_some_and(|table| table.has_fog())
            {
                pending.moved.insert(holder);
            }
        }
    }

    fn reconfigure(&self, state: &mut State<Id>, blank: &Cores<Id>, _: bool) {
        let env = Environment::on_host(&state.world);
        state.cores.threat.take_options(&blank.threat, env);
    }

    fn shrink_to_fit(&self, state: &mut State<Id>) {
        state.cores.threat.shrink_to_slots(&|id| state.world.slot_of(id));
    }
}
