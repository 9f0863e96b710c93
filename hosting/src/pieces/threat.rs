//! Threat on a host: only among the living, and within a zone.

use std::{collections::BTreeSet, hash::Hash, mem};

use selection_core::{EntityId, Game, World, for_hosts::FightView};
use targeting_core::for_hosts::HostedEngagement;
use targeting_support::{Checksum, collections::NO_SLOT};
use threat_core::{
    Surroundings, ThreatEditor, ThreatError, ThreatOutcome, ThreatService, ThreatTables,
    for_hosts::{
        Environment, HostSurroundings, HostedEditor, HostedTables, edit_threat, to_threat,
    },
};

use super::{
    Change, Exit, Piece,
    stored::{CORPSE_FIGHTS, Draft, Group, Loaded, Stored, Trial},
    tick::{Panics, Tick},
};
use crate::{
    bridges::{PendingReviews, ReviewSurroundings, SideInputs},
    config::PieceKind,
    format::{ReferenceKind, Saved, SavedUnsettled},
    seams::Seams,
    simulation::{Cores, Simulation, State},
    spans::in_span,
};

impl<Id: EntityId> Simulation<Id> {
    /// The threat tables, to read. They are empty if the host has none.
    pub fn threat(&self) -> &ThreatTables<Id> {
        &self.state().cores.threat
    }

    /// The threat tables, to change. Threat from or onto the dead or despawned is refused, and
    /// threat between zones, or with a watcher that is returning, is ignored.
    #[inline]
    pub fn threat_mut(&mut self) -> ThreatEditor<'_, Id> {
        editor_for_game(self.lend())
    }

    /// Adds threat from `attacker` to the table of `victim`: the damage times `damage_factor`.
    ///
    /// Whoever acts comes first here, unlike in [`ThreatService::add`].
    ///
    /// # Errors
    ///
    /// If the damage is negative or not finite, the two are one, either is dead or not in the world, or
    /// the host has no threat.
    pub fn report_damage(
        &mut self,
        attacker: Id,
        victim: Id,
        damage: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        let amount = to_threat(damage, self.threat().options().damage_factor())?;
        let state = self.lend();
        let outcome = editor_for_game(state).add(victim, attacker, amount)?;
        state.edit_engagement(|editor| editor.report_hit(attacker, victim));
        Ok(outcome)
    }

    /// Splits the healing times `healing_factor` over the holders that hate `healed`, as threat from
    /// `healer`, and returns how many they are. Only those in its zone and `healing_range` count.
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
        self.edit(|state| editor_for_game(state).assist(healer, healed, amount))
    }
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
    let Cores { threat, engagement, alliances, .. } = &mut state.cores;
    // If being in a table made an enemy here, nobody in a table could ever be found a friend.
    let rules = SideInputs::hostility_only(alliances.as_ref()).rules(seams);
    let surroundings = ReviewSurroundings(FightView { world: &state.world, rules, game });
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
    let changed_side = mem::take(&mut pending.changed_side);
    let after_diplomacy =
        if mem::take(&mut pending.diplomacy) { tables.all_holders() } else { BTreeSet::new() };
    let mut review = |review: &dyn Fn(&mut ThreatEditor<'_, Id>)| {
        _ = panics.catch(|| review_threat(state, seams, game, review))
    };
    moved.into_iter().for_each(|id| review(&|threat| threat.review(id)));
    changed_side.into_iter().for_each(|id| review(&|threat| threat.drop_friends(id)));
    after_diplomacy.into_iter().for_each(|id| review(&|threat| threat.drop_friends_from(id)));
    if seams.visibility.is_some() {
        review(&|threat| threat.sweep_sight());
    }
}

fn save_pending<Id: EntityId>(
    cores: &Cores<Id>,
    is_saved: impl Fn(&Id) -> bool,
) -> SavedUnsettled<Id> {
    let PendingReviews { moved, changed_side, diplomacy, everyone } = &cores.pending;
    let save = |ids: &BTreeSet<Id>| ids.iter().copied().filter(&is_saved).collect();
    let journal = cores.threat.journal().iter().copied();
    SavedUnsettled {
        moved: save(moved),
        turned: save(changed_side),
        entries: journal.filter(|(holder, source)| is_saved(holder) && is_saved(source)).collect(),
        diplomacy: *diplomacy,
        everyone: *everyone,
    }
}

pub(crate) struct ThreatPiece;

impl<Id: EntityId> Piece<Id> for ThreatPiece {
    const KIND: PieceKind = PieceKind::Threat;

    fn on_change(&self, state: &mut State<Id>, Change { id, before, after }: Change<'_, Id>) {
        if !self.is_added(state) {
            return;
        }
        if before.zone != after.zone {
            state.cores.pending.moved.insert(id);
        }
        if (before.team, before.owner) != (after.team, after.owner) {
            state.edit_threat().drop_friends(id);
            state.cores.pending.changed_side.insert(id);
        }
    }

    fn on_exit(&self, state: &mut State<Id>, id: Id, _: Exit) {
        state.cores.pending.moved.remove(&id);
        state.cores.pending.changed_side.remove(&id);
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
        (state.cores.threat.checksum(), &state.cores.pending).hash(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.threat.copy_state_from(&from.threat);
        to.pending.clone_from(&from.pending);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.saved.threat = Some(state.cores.threat.snapshot());
        draft.saved.unsettled = save_pending(&state.cores, |_| true);
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        let threat = &state.cores.threat;
        draft.saved.threat =
            Some(threat.export(&group.members, &mut group.reference(ReferenceKind::Threat)));
        draft.saved.unsettled = save_pending(&state.cores, |id| group.members.contains(id));
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let SavedUnsettled { moved, turned, entries, .. } = &stored.saved.unsettled;
        let in_journal = entries.iter().flat_map(|&(holder, source)| [holder, source]);
        trial.require_present(in_journal.chain(moved.iter().chain(turned).copied()))?;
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
        pending.moved.extend(&saved.unsettled.moved);
        pending.changed_side.extend(&saved.unsettled.turned);
        pending.diplomacy |= saved.unsettled.diplomacy;
        pending.everyone |= saved.unsettled.everyone;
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
