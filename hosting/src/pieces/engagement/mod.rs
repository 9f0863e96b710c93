//! Engagement on a host.

mod editor;

use std::hash::Hash;

use selection_core::{DefaultSides, EntityId, EntityState, Game, Relation, for_hosts::FightView};
use targeting_core::{
    TargetingService,
    for_hosts::{
        HostedAttackers, HostedEngagement, TableLink, edit_engagement, finish_engagement_tick,
        journal_detail,
    },
};
use targeting_support::{Checksum, lookups::WatcherLookup};
use threat_core::{
    ThreatService, ThreatTables,
    for_hosts::{Environment, HostedTables},
};

use super::{
    Change, Exit, Piece, SideChange,
    sides::review_sides,
    stored::{CORPSE_FIGHTS, Draft, Group, Loaded, Stored, Trial},
    tick::{Panics, Tick},
};
use crate::{
    bridges::{GameSurroundings, WeaponInputs, side_rules},
    config::PieceKind,
    format::{ReferenceKind, Saved},
    seams::Seams,
    simulation::{Cores, State},
    world::HostWorld,
};

pub use self::editor::HostEngagement;

/// With more teams of NPCs than this, it is quicker to assume that two are at war than to find out.
const FEW_TEAMS: usize = 8;

/// Whether an NPC that moves could come upon an enemy that is no player's. If not, its moves cost nothing.
#[inline]
pub(crate) fn npcs_may_meet<Id: EntityId>(state: &State<Id>) -> bool {
    state.has(PieceKind::Engagement) && may_have_npcs_at_war(&state.world)
}

fn may_have_npcs_at_war<Id: EntityId>(world: &HostWorld<Id>) -> bool {
    let Some(alliances) = world.alliances() else { return world.has_own_hostility() };
    let teams = || world.npc_teams();
    let has_enemy = |one| teams().any(|other| alliances.between(one, other) == Relation::Hostile);
    teams().len() > FEW_TEAMS || teams().any(has_enemy)
}

/// Has these entities checked for watchers and enemies near them.
pub(crate) fn report_moves<Id: EntityId>(
    state: &mut State<Id>,
    movers: impl IntoIterator<Item = Id>,
) {
    state.edit_engagement(|editor| movers.into_iter().for_each(|id| editor.report_move(id)));
}

fn report_arrival<Id: EntityId>(state: &mut State<Id>, id: Id) {
    state.edit_engagement(|editor| editor.report_arrival(id));
    if state.cores.engagement.state_of(id).is_some() {
        state.arm_if_fighting(id);
    }
}

fn release<Id: EntityId>(state: &mut State<Id>, id: Id) {
    if state.edit_engagement(|editor| editor.report_release(id)) == Some(true) {
        state.arm_if_fighting(id);
    }
}

/// Runs the checks that the tick has picked.
fn check_watchers<Id: EntityId, G: Game>(
    state: &mut State<Id>,
    seams: &Seams<Id, G>,
    game: &G::State<'_, '_>,
    panics: &mut Panics,
) {
    let world = &state.world;
    let Cores { threat, attackers, selections, engagement, abilities, .. } = &mut state.cores;
    let attack_seams = seams.for_weapons();
    let can_hit = |threat: &ThreatTables<Id>, watchers: &dyn WatcherLookup<Id>, watcher| {
        if abilities.casting(watcher).is_some() {
            return Some(true);
        }
        let inputs =
            WeaponInputs { world, threat, selections, abilities, watchers: Some(watchers) };
        let context = inputs.context(seams, &attack_seams, game);
        attackers.is_attached(watcher).then(|| attackers.can_hit_in(watcher, &context))
    };
    let rules = side_rules(world, DefaultSides::new(), seams);
    let surroundings = GameSurroundings { view: FightView { world, rules, game }, asks_fog: false };
    let mut link =
        TableLink { tables: threat, env: Environment::on_host(&surroundings), can_hit: &can_hit };
    let seams = seams.for_engagement();
    panics.retry(|| {
        finish_engagement_tick(
            &mut edit_engagement(engagement, world, &mut link),
            rules,
            &seams,
            game,
        )
    });
    state.apply_engagement_events();
}

pub(crate) struct EngagementPiece;

impl<Id: EntityId> Piece<Id> for EngagementPiece {
    const KIND: Option<PieceKind> = Some(PieceKind::Engagement);

    fn on_arrival(&self, state: &mut State<Id>, id: Id, _: &EntityState<Id>) {
        // It may have lost its owner as it died.
        if state.cores.engagement.is_taken_over(id) && !state.world.is_on_players_side(id) {
            release(state, id);
        }
        report_arrival(state, id);
    }

    /// A watcher that a player takes over is a pet, and armed as one, until it is released. This cannot wait until
    /// threat has dropped its new friends, as it would lose its table and set off for home.
    fn before_side_change(
        &self,
        state: &mut State<Id>,
        SideChange { id, was_players }: SideChange<Id>,
    ) {
        if was_players || !state.world.is_on_players_side(id) {
            return;
        }
        let was_watcher = state.edit_engagement(|editor| editor.report_takeover(id)) == Some(true);
        if was_watcher && state.world.is_alive(id) {
            state.arm(id);
        }
    }

    fn on_side_change(
        &self,
        state: &mut State<Id>,
        SideChange { id, was_players }: SideChange<Id>,
    ) {
        if was_players && !state.world.is_on_players_side(id) {
            release(state, id);
        }
        report_moves(state, [id]);
    }

    #[inline]
    fn on_change(&self, state: &mut State<Id>, Change { id, before, after }: Change<'_, Id>) {
        if !self.is_added(state) {
            return;
        }
        state.cores.engagement.note_move(id);
        if before.status != after.status {
            state.edit_engagement(|editor| editor.report_status(id, before.status));
        }
        let has_moved = (before.zone, before.position) != (after.zone, after.position);
        if before.kind != after.kind || (has_moved && npcs_may_meet(state)) {
            report_moves(state, [id]);
        }
    }

    /// The entity's threat table becomes its kill credit, so this cannot wait until threat has cleared it.
    fn before_exit(&self, state: &mut State<Id>, id: Id, exit: Exit) {
        state.edit_engagement(|editor| match exit {
            Exit::Death => editor.report_death(id),
            Exit::Despawn => editor.report_departure(id),
        });
    }

    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>) {
        let Tick { sim, seams, game, dt, panics, report, .. } = tick;
        // The clock moves first, so that what expired in threat's stage counts as happening now.
        sim.lend_without_journal().cores.engagement.begin_tick(*dt);
        sim.edit(|state| check_watchers(state, seams, game, panics));
        panics.retry(|| review_sides(sim, seams, game));
        let done = sim.engagement().report();
        (report.engagement_checks, report.engagement_backlog) = (done.checks, done.backlog);
    }

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum) {
        state.cores.engagement.checksum().hash(sum);
    }

    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>) {
        to.engagement.copy_state_from(&from.engagement);
    }

    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>) {
        draft.saved.engagement = Some(state.cores.engagement.snapshot());
    }

    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>) {
        let pack = group.reference(ReferenceKind::Pack);
        let credit = group.reference(ReferenceKind::Credit);
        draft.saved.engagement = Some(state.cores.engagement.export(&group.members, pack, credit));
    }

    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id> {
        let Some(saved) = &stored.saved.engagement else { return Ok(()) };
        trial.capabilities.require(PieceKind::Engagement)?;
        trial.cores.engagement.restore(saved)?;
        let mut named = Vec::new();
        saved.clone().map_ids(|id| named.push(id));
        trial.require_present(named)?;
        Ok(trial.require_alive(trial.cores.engagement.active(), CORPSE_FIGHTS)?)
    }

    fn import(&self, state: &mut State<Id>, stored: Stored<'_, Id>) -> Loaded<Id> {
        let Some(saved) = &stored.saved.engagement else { return Ok(()) };
        Ok(state.cores.engagement.import(saved)?)
    }

    fn after_load(&self, state: &mut State<Id>, saved: &Saved<Id>) {
        if !self.is_added(state) {
            return;
        }
        state.apply_engagement_events();
        let ids = saved.entities.iter().map(|entity| entity.id);
        if saved.engagement.is_some() {
            // A pet whose player has stayed behind is a watcher again.
            for id in ids {
                if state.cores.engagement.is_taken_over(id) && !state.world.is_on_players_side(id) {
                    release(state, id);
                }
            }
            return;
        }
        // They come from a host with no engagement, so they and their fights are new to it.
        ids.clone().for_each(|id| report_arrival(state, id));
        let Cores { threat, engagement, .. } = &mut state.cores;
        for holder in ids.filter(|&id| engagement.state_of(id).is_none()) {
            for line in threat.ranked(holder) {
                threat.journal_mut().note_entry(holder, line.source);
            }
        }
    }

    fn in_use(&self, cores: &Cores<Id>, blank: &Cores<Id>) -> Option<(String, Id)> {
        let (name, holder) = cores.engagement.profile_missing_from(&blank.engagement)?;
        Some((format!("engagement.profiles.{name}"), holder))
    }

    fn reconfigure(&self, state: &mut State<Id>, blank: &Cores<Id>, metric_changed: bool) {
        let has_new_profiles = state.cores.engagement.take_options(&blank.engagement);
        if !self.is_added(state) {
            return;
        }
        state.cores.threat.journal_mut().detail = journal_detail(&state.cores.engagement);
        if has_new_profiles || metric_changed {
            // Whoever stands still may be in a watcher's radius now.
            let (mut enemies, includes_npcs) = (state.world.ids(), npcs_may_meet(state));
            enemies.retain(|&id| {
                includes_npcs
                    || state.world.is_on_players_side(id)
                    || state.world.pairs().includes(id)
            });
            report_moves(state, enemies);
        }
    }

    fn shrink_to_fit(&self, state: &mut State<Id>) {
        state.cores.engagement.shrink_to_fit();
    }
}
