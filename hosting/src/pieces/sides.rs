//! Sides on a host: the reviews that need the game's own hostility, and all news that is still waiting.
//!
//! Every host has this piece. A game reports hits with no game state, so under its own hostility a new threat
//! entry is *unconfirmed* until the next review: after the action or effect that made it, or in the next tick.

use std::{collections::BTreeSet, hash::Hash, mem};

use selection_core::{EntityId, Game, Status, World};
use targeting_support::{Checksum, storage::ensure};
use threat_core::{
    ThreatEffect, ThreatService,
    for_hosts::{HostSurroundings, HostedTables, Note, NoteKind},
};

use super::{
    Change, Exit, Piece, SideChange,
    stored::{Draft, Group, Loaded, Stored, Trial},
    threat::review_threat,
    tick::Tick,
};
use crate::{
    bridges::{PendingHit, PendingReviews},
    config::PieceKind,
    format::{ReferenceKind, Saved, Waiting},
    seams::Seams,
    simulation::{Cores, Simulation, State},
};

/// Acts on whatever has waited for the game's hostility. Call it whenever the game's own code has run.
#[inline(always)]
pub(crate) fn review_sides<Id: EntityId, G: Game>(
    sim: &mut Simulation<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
) {
    if seams.hostility.is_some() {
        confirm_reports(sim, seams, game);
    }
    if !sim.state().cores.pending.changed_side.is_empty() {
        sim.edit(|state| drop_new_friends(state, seams, game));
    }
}

/// Drops the threat between those that have changed side and their friends.
pub(super) fn drop_new_friends<Id: EntityId, G: Game>(
    state: &mut State<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
) {
    while let Some(id) = state.cores.pending.changed_side.pop_first() {
        review_threat(state, seams, game, |threat| threat.drop_friends(id));
    }
}

/// Tells engagement of the pending hits on an entity that is about to die, and of those on its known enemies that
/// it has hit. Kill credit cannot wait for them.
pub(crate) fn report_hits_on<Id: EntityId>(state: &mut State<Id>, id: Id) {
    let Cores { pending, threat, .. } = &mut state.cores;
    if pending.hits.is_empty() {
        return;
    }
    let is_enemy =
        |victim| threat.contains(victim, id) && !threat.unconfirmed().contains(&(victim, id));
    let its_hits = pending
        .hits
        .of(id)
        .map(|(_, hit)| hit)
        .filter(|hit| hit.attacker == id && is_enemy(hit.victim));
    let victims: BTreeSet<Id> = its_hits.map(|hit| hit.victim).chain([id]).collect();
    for PendingHit { attacker, victim, damage } in pending.hits.take_on(&victims) {
        state.edit_engagement(|editor| {
            editor.report_threat(victim, attacker);
            editor.report_damage(attacker, victim, f64::from_bits(damage));
        });
    }
}

/// Makes the pending hits of a pet that is about to despawn its owner's, whose credit they are.
#[inline]
pub(crate) fn leave_hits_to_owner<Id: EntityId>(state: &mut State<Id>, id: Id) {
    let (world, hits) = (&state.world, &mut state.cores.pending.hits);
    if !hits.is_empty()
        && let Some(owner) = world
            .entity(id)
            .and_then(|pet| pet.owner)
            .filter(|&owner| world.entity(owner).is_some())
    {
        hits.reassign(id, owner);
    }
}

/// Drops the threat between two that are friends: now, or under the game's own hostility at the next review.
pub(crate) fn part_if_friends<Id: EntityId>(state: &mut State<Id>, one: Id, other: Id) {
    let are_friends = state.world.friendship(one, other, Some(&state.cores.engagement));
    for (holder, source) in [(one, other), (other, one)] {
        match are_friends {
            // As after a change of side, it keeps its threat for when it comes back.
            _ if state.cores.threat.has_effect(holder, source, ThreatEffect::Unavailable) => {}
            Some(true) => _ = state.edit_threat().drop_source(holder, source),
            None if state.cores.threat.contains(holder, source) => {
                state.cores.threat.unconfirmed_mut().insert((holder, source));
            }
            _ => {}
        }
    }
}

/// Each piece of work is taken off its list before the seam is asked, so a panic does not repeat it.
#[inline(never)]
fn confirm_reports<Id: EntityId, G: Game>(
    sim: &mut Simulation<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
) {
    // The journal waits for the verdict. Passing it on can add entries in turn, as when a pack joins in.
    while !sim.state().cores.threat.unconfirmed().is_empty() {
        confirm_entries(sim.lend_without_journal(), seams, game);
        sim.lend();
    }
    while let Some(PendingHit { attacker, victim, damage }) =
        sim.lend_without_journal().cores.pending.hits.take_oldest()
    {
        if !sim.state().view(seams, game).are_friends(victim, attacker) {
            sim.lend().edit_engagement(|editor| {
                editor.report_damage(attacker, victim, f64::from_bits(damage))
            });
            // A hit with no damage makes its entry only now.
            confirm_entries(sim.lend_without_journal(), seams, game);
            sim.lend();
        }
    }
    while let Some(target) = sim.lend_without_journal().cores.pending.off_limits.pop_first() {
        let barred = sim.state().find_barred(&sim.state().view(seams, game), target);
        sim.edit(|state| state.end_barred(barred));
    }
}

fn confirm_entries<Id: EntityId, G: Game>(
    state: &mut State<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
) {
    let threat = &mut state.cores.threat;
    let entries = mem::take(threat.unconfirmed_mut());
    // They are noted first, so that if the seam panics they count as enemies.
    entries.iter().for_each(|&(holder, source)| threat.journal_mut().note_entry(holder, source));
    let view = state.view(seams, game);
    let friends: Vec<_> =
        entries.into_iter().filter(|&(holder, source)| view.are_friends(holder, source)).collect();
    if !friends.is_empty() {
        state.drop_false_alarms(&friends);
    }
}

fn save_waiting<Id: EntityId>(
    Cores { pending, threat, .. }: &Cores<Id>,
) -> impl Iterator<Item = Waiting<Id>> {
    let PendingReviews { moved, changed_side, off_limits, hits, diplomacy, everyone } = pending;
    let save_hit =
        |&PendingHit { attacker, victim, damage }| Waiting::Hit { attacker, victim, damage };
    let save_note = |&Note { holder, source, kind }| match kind {
        NoteKind::Entry => Waiting::Entry { holder, source },
        NoteKind::Exit => Waiting::Exit { holder, source },
        NoteKind::Gain => Waiting::Gain { holder, source },
    };
    (moved.iter().copied().map(Waiting::Moved))
        .chain(changed_side.iter().copied().map(Waiting::ChangedSide))
        .chain(off_limits.iter().copied().map(Waiting::OffLimits))
        .chain(hits.iter().map(save_hit))
        .chain(diplomacy.then_some(Waiting::Diplomacy))
        .chain(everyone.then_some(Waiting::Everyone))
        .chain(threat.journal().notes().iter().map(save_note))
        .chain(
            threat
                .unconfirmed()
                .iter()
                .map(|&(holder, source)| Waiting::Unconfirmed { holder, source }),
        )
}

fn load_waiting<Id: EntityId>(Cores { pending, threat, .. }: &mut Cores<Id>, news: &Waiting<Id>) {
    match *news {
        Waiting::Moved(id) => _ = pending.moved.insert(id),
        Waiting::ChangedSide(id) => _ = pending.changed_side.insert(id),
        Waiting::OffLimits(id) => _ = pending.off_limits.insert(id),
        Waiting::Hit { attacker, victim, damage } => {
            pending.hits.push(PendingHit { attacker, victim, damage })
        }
        Waiting::Diplomacy => pending.diplomacy = true,
        Waiting::Everyone => pending.everyone = true,
        Waiting::Entry { holder, source } => threat.journal_mut().note_entry(holder, source),
        Waiting::Exit { holder, source } => threat.journal_mut().note_exit(holder, source),
        Waiting::Gain { holder, source } => threat.journal_mut().note_gain(holder, source),
        Waiting::Unconfirmed { holder, source } if threat.contains(holder, source) => {
            threat.unconfirmed_mut().insert((holder, source));
        }
        Waiting::Unconfirmed { .. } => {}
    }
}

pub(crate) struct SidesPiece;

impl<Id: EntityId> Piece<Id> for SidesPiece {
    const KIND: Option<PieceKind> = None;

    fn on_side_change(&self, state: &mut State<Id>, SideChange { id, .. }: SideChange<Id>) {
        if state.world.is_alive(id) {
            state.put_off_limits(id);
        }
    }

    #[inline]
    fn on_change(&self, state: &mut State<Id>, change: Change<'_, Id>) {
        if change.gains(Status::UNTARGETABLE) {
            state.put_off_limits(change.id);
        }
    }

    fn on_exit(&self, state: &mut State<Id>, id: Id, exit: Exit) {
        let PendingReviews { moved, changed_side, off_limits, hits, diplomacy: _, everyone: _ } =
            &mut state.cores.pending;
        [moved, changed_side, off_limits].into_iter().for_each(|ids| _ = ids.remove(&id));
        if exit == Exit::Despawn && !hits.is_empty() {
            hits.forget(id);
        }
    }

    /// It runs before engagement's clock moves, so that a fight starts when its hit was reported.
    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>) {
        let Tick { sim, seams, game, panics, .. } = tick;
        // Also if the last action panicked, or this was loaded from a host with a hostility of its own.
        sim.before_review(|_| ());
        panics.retry(|| confirm_reports(sim, seams, game));
    }

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum) {
        state.cores.pending.hash(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.pending.clone_from(&from.pending);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.saved.waiting = save_waiting(&state.cores).collect();
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        let mut reference = group.reference(ReferenceKind::PairRelation);
        for &member in &group.members {
            state.world.pairs().of(member).for_each(|(other, _)| reference(member, other));
        }
        let is_within = |news: &Waiting<Id>| news.names_only(|id| group.members.contains(id));
        draft.saved.waiting = save_waiting(&state.cores).filter(is_within).collect();
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let mut named = Vec::new();
        for news in &stored.saved.waiting {
            news.clone().map_ids(|id| named.push(id));
            if let Waiting::Hit { damage, .. } = *news {
                ensure((0.0..=f64::MAX).contains(&f64::from_bits(damage)), "a hit has bad damage")?;
            }
        }
        Ok(trial.require_present(named)?)
    }

    /// The journal is loaded last of all, so that nothing passes it on while the pieces settle in.
    fn after_load(&self, state: &mut State<Id>, saved: &Saved<Id>) {
        saved.waiting.iter().for_each(|news| load_waiting(&mut state.cores, news));
    }

    /// Its trees hold no spare memory.
    fn shrink_to_fit(&self, _: &mut State<Id>) {}
}
