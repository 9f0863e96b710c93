//! Joins engagement to threat and to weapons.

use selection_core::{EntityId, Game, Relation, internal::slots::Slot};
use targeting_core::{
    EngagementEditor, EngagementEvent, TargetingService, ThreatLink, WatcherState,
    for_hosts::Context,
};
use threat_core::{Surroundings, ThreatEffect, ThreatService, ThreatTables};

use super::{hostility::Threat, weapons::WeaponBridges};
use crate::{
    capabilities::Piece, event::HostEvent, host::Host, pieces::Pieces, simulation::Simulation,
    tick::Panics, world::HostWorld,
};

/// With more teams of NPCs than this, it is quicker to assume that two are at war than to find out.
const FEW_TEAMS: usize = 8;

type CanAttack<'a, Id> = &'a dyn Fn(&Threat<Id>, Id) -> bool;

struct Tables<'a, Id> {
    threat: &'a mut Threat<Id>,
    world: &'a HostWorld<Id>,
    can_attack: CanAttack<'a, Id>,
}

/// The world with no table closed. Engagement knows who is returning, and the world hears of it only afterwards.
struct Open<'a, Id>(&'a HostWorld<Id>);

impl<Id: EntityId> Surroundings<Id> for Open<'_, Id> {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self.0.in_melee(holder, source)
    }

    fn can_see(&self, holder: Id, source: Id) -> bool {
        self.0.can_see(holder, source)
    }

    fn slot_of(&self, entity: Id) -> Slot {
        self.0.slot_of(entity)
    }
}

impl<Id: EntityId> ThreatLink<Id> for Tables<'_, Id> {
    fn engage(&mut self, holder: Id, source: Id) -> bool {
        let is_engaged =
            |threat: &ThreatTables<Id>| threat.has_effect(holder, source, ThreatEffect::Engaged);
        is_engaged(self.threat)
            || (self.threat.edit_with(&Open(self.world)).engage(holder, source).is_ok()
                && is_engaged(self.threat))
    }

    fn drop_source(&mut self, holder: Id, source: Id) {
        self.threat.edit_with(&Open(self.world)).drop_source(holder, source);
    }

    fn table(&self, holder: Id) -> Vec<(Id, f64)> {
        self.threat.ranked(holder).iter().map(|line| (line.source, line.threat)).collect()
    }

    fn holders_of(&self, source: Id) -> Vec<Id> {
        self.threat.holders_of(source)
    }

    fn target(&self, holder: Id) -> Option<Id> {
        self.threat.target(holder)
    }

    fn clear(&mut self, holder: Id) {
        self.threat.edit_with(&Open(self.world)).clear(holder);
    }

    fn contains(&self, holder: Id, source: Id) -> bool {
        self.threat.contains(holder, source)
    }

    fn has_table(&self, holder: Id) -> bool {
        self.threat.highest(holder).is_some()
    }

    fn is_in_a_table(&self, source: Id) -> bool {
        self.threat.is_in_a_table(source)
    }

    fn can_attack(&self, watcher: Id) -> bool {
        (self.can_attack)(self.threat, watcher)
    }
}

impl<Id: EntityId> Simulation<Id> {
    /// Lends the editor, if the host has engagement, and passes on what follows from the change.
    #[inline]
    pub(crate) fn edit_engagement<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> Option<R> {
        if !self.capabilities.has(Piece::Engagement) {
            return None;
        }
        self.settle_engagement();
        let result = self.lend_engagement(change);
        self.settle_engagement();
        Some(result)
    }

    /// Tells engagement who has entered or left a table. The game changes tables through an editor that
    /// cannot do this itself, so every change that engagement could see calls this first.
    #[inline(always)]
    pub(crate) fn settle_engagement(&mut self) {
        if !self.pieces.threat.journal().is_empty() {
            self.read_journal();
        }
    }

    fn read_journal(&mut self) {
        while !self.pieces.threat.journal().is_empty() {
            let journal = self.pieces.threat.take_journal();
            self.lend_engagement(|editor| {
                journal
                    .into_iter()
                    .for_each(|(holder, source)| editor.report_threat(holder, source))
            });
        }
    }

    fn lend_engagement<R>(&mut self, change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R) -> R {
        self.gather_events();
        let Pieces { threat, engagement, .. } = &mut self.pieces;
        let mut tables = Tables { threat, world: &self.world, can_attack: &|_, _| false };
        let result = change(&mut engagement.edit(&self.world, &mut tables));
        self.follow_engagement();
        result
    }

    /// Lets weapons fire only in a fight, and closes the tables and ends the casts of those that return.
    pub(crate) fn follow_engagement(&mut self) {
        while let Some(event) = self.pieces.engagement.poll_event() {
            self.events.push(HostEvent::Engagement(event));
            let EngagementEvent::StateChanged { watcher, new: state, .. } = event else { continue };
            if state == WatcherState::Returning {
                self.world.returning.insert(watcher);
                self.interrupt(watcher);
            } else {
                self.world.returning.remove(&watcher);
            }
            self.arm_if_fighting(watcher);
        }
    }

    pub(crate) fn arm_if_fighting(&mut self, watcher: Id) {
        let Pieces { attackers, engagement, .. } = &mut self.pieces;
        if engagement.state_of(watcher) != Some(WatcherState::Fighting) {
            attackers.detach(watcher);
        } else if self.capabilities.has(Piece::Targeting) {
            // The core refuses no attach.
            let _ = attackers.attach(watcher);
        }
    }

    /// Whether an NPC that moves could come upon an enemy that is no player's. If not, its moves cost nothing.
    pub(crate) fn npcs_may_meet(&self) -> bool {
        let teams = self.pieces.engagement.npc_teams();
        self.capabilities.has(Piece::Engagement)
            && self.pieces.alliances.as_ref().map_or(self.capabilities.own_hostility, |alliances| {
                let has_enemy = |&one| {
                    teams.iter().any(|&other| alliances.between(one, other) == Relation::Hostile)
                };
                teams.len() > FEW_TEAMS || teams.iter().any(has_enemy)
            })
    }

    pub(crate) fn engage_arrival(&mut self, id: Id) {
        if self.edit_engagement(|editor| editor.report_arrival(id)).is_some()
            && self.engagement().state_of(id).is_some()
        {
            self.arm_if_fighting(id);
        }
    }

    /// NPCs that stand still may have become enemies.
    pub(crate) fn alert_watchers(&mut self) {
        if self.npcs_may_meet() {
            self.report_moves(self.ids());
        }
    }

    pub(crate) fn report_moves(&mut self, movers: impl IntoIterator<Item = Id>) {
        self.edit_engagement(|editor| movers.into_iter().for_each(|id| editor.report_move(id)));
    }
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    pub(crate) fn check_watchers(&mut self, game: &G::State<'_, '_>, panics: &mut Panics) {
        let Self { sim, seams, .. } = self;
        sim.settle_engagement();
        sim.gather_events();
        let (world, Pieces { threat, alliances, attackers, selections, engagement, .. }) =
            (&sim.world, &mut sim.pieces);
        let weapon_seams = seams.for_weapons();
        let can_attack = |threat: &Threat<Id>, watcher| {
            if !attackers.is_attached(watcher) {
                return threat
                    .target(watcher)
                    .is_some_and(|target| world.in_melee(watcher, target));
            }
            let referee = seams.referee(alliances, threat.grudges());
            let field =
                WeaponBridges { world, threat, selections, watchers: None, seams, referee, game };
            attackers.can_hit_in(watcher, &Context { field, referee, seams: &weapon_seams, game })
        };
        let mut tables = Tables { threat, world, can_attack: &can_attack };
        let senses = seams.for_engagement(seams.referee(alliances, None));
        panics.retry(|| engagement.edit(world, &mut tables).finish_tick(&senses, game));
        sim.follow_engagement();
        sim.settle_engagement();
    }
}
