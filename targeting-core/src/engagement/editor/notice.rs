//! Aggro and calls for help.
//!
//! Idle watchers do not scan by themselves. Instead, their possible enemies scan for them, so the
//! cost depends on the few players that pass and not on the many mobs that wait.

use selection_core::{
    EntityId, Found, Game, Metric, Region, Relation, Status,
    for_hosts::{EntityRef, FightView},
};

use super::EngagementEditor;
use crate::engagement::{
    event::EngagementCause,
    options::WatcherProfile,
    seams::{AnswersCall, EngagementSeams},
};

/// A watcher nearly always aggroes on one of its nearest enemies, so it lists them all only after
/// this many have failed.
const LIKELY_ENEMIES: usize = 4;

/// What watchers see and hear by, for the length of a tick.
pub(super) struct Perception<'a, 'w, 's, Id: EntityId, G: Game> {
    pub(super) view: FightView<'a, 'w, 's, Id, G>,
    /// Its own rules for sides are not asked: `view` stands for those.
    pub(super) seams: &'a EngagementSeams<'a, Id, G>,
}

impl<Id: EntityId, G: Game> Perception<'_, '_, '_, Id, G> {
    fn is_enemy(&self, watcher: &EntityRef<Id>, other: &EntityRef<Id>) -> bool {
        other.is_combatant() && self.view.watcher_relation(watcher, other) == Relation::Hostile
    }

    fn has_line_of_sight(&self, from: &EntityRef<Id>, to: &EntityRef<Id>) -> bool {
        self.seams.line_of_sight.is_clear(self.view.game, &from.pair(to))
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Lets an idle watcher aggro on the nearest enemy that it can. Returns whether any enemy is in
    /// its radius.
    pub(super) fn notice_enemies<G: Game>(
        &mut self,
        watcher: &EntityRef<Id>,
        perception: &Perception<'_, '_, '_, Id, G>,
    ) -> bool {
        let Some(profile) = self.idle_profile(watcher.id) else { return false };
        let radius = profile.effective_notice_radius();
        let (mut has_enemy_near, mut tried) = (false, 0);
        for most in [Some(LIKELY_ENEMIES), None] {
            let near = self.nearest(watcher, radius, most, |side| {
                perception.view.may_be_watched_by(watcher, side)
            });
            for &Found { id, distance, .. } in near.iter().skip(tried) {
                let Some(enemy) =
                    self.living(id).filter(|other| perception.is_enemy(watcher, other))
                else {
                    continue;
                };
                has_enemy_near = true;
                if self.notices(watcher, &enemy, distance, perception)
                    && self.engage_enemy(watcher.id, id, EngagementCause::Noticed(id))
                {
                    return true;
                }
            }
            tried = near.len();
            if tried < LIKELY_ENEMIES {
                break;
            }
        }
        has_enemy_near
    }

    /// Lets each idle watcher that would aggro on the entity pick its nearest enemy. Returns
    /// whether the entity is in any aggro radius.
    pub(super) fn alert_nearby_watchers<G: Game>(
        &mut self,
        entity: &EntityRef<Id>,
        perception: &Perception<'_, '_, '_, Id, G>,
    ) -> bool {
        let (radius, mut is_watched) = (self.config().widest_notice, false);
        for Found { id, distance, .. } in
            self.idle_near(entity, radius, |side| perception.view.may_be_watched_by(entity, side))
        {
            let reach = self.idle_profile(id).map_or(0.0, WatcherProfile::effective_notice_radius);
            if reach > 0.0
                && distance <= reach
                && let Some(watcher) =
                    self.living(id).filter(|watcher| perception.is_enemy(watcher, entity))
            {
                is_watched = true;
                if self.notices(&watcher, entity, distance, perception) {
                    self.notice_enemies(&watcher, perception);
                }
            }
        }
        is_watched
    }

    /// Makes the idle watchers that hear the caller attack its target.
    pub(super) fn call_for_help<G: Game>(
        &mut self,
        caller: Id,
        perception: &Perception<'_, '_, '_, Id, G>,
    ) {
        let enemy = self.threat.target(caller).and_then(|enemy| self.living(enemy));
        let Some((caller, enemy)) = self.living(caller).zip(enemy) else { return };
        let radius = self.profile_of(caller.id).map_or(0.0, |profile| profile.help_radius);
        // With no team, players' own count as one side and the rest as another.
        let side_of = |entity: &EntityRef<Id>| {
            (
                entity.state.team,
                entity.state.team.is_none() && perception.view.is_on_players_side(entity),
            )
        };
        for Found { id, .. } in self.idle_near(&caller, radius, |_| true) {
            let listens = self.idle_profile(id).is_some_and(|profile| profile.answers_calls)
                && !self.sleeps(id);
            let Some(helper) = listens.then(|| self.living(id)).flatten() else {
                continue;
            };
            let game_says = |seam: &dyn AnswersCall<Id, G>| {
                seam.answers_call(perception.view.game, &helper.pair(&caller))
            };
            let answers = side_of(&helper) == side_of(&caller)
                || perception.seams.answers_call.is_some_and(game_says);
            if answers
                && id != enemy.id
                && perception.view.watcher_relation(&helper, &enemy) != Relation::Friendly
                && perception.has_line_of_sight(&caller, &helper)
            {
                self.engage_enemy(id, enemy.id, EngagementCause::Called(caller.id));
            }
        }
    }

    /// The cheapest tests come first.
    fn notices<G: Game>(
        &self,
        watcher: &EntityRef<Id>,
        enemy: &EntityRef<Id>,
        distance: f32,
        perception: &Perception<'_, '_, '_, Id, G>,
    ) -> bool {
        let Some(profile) = self.profile_of(watcher.id) else { return false };
        let (Perception { seams, view }, from) = (perception, &watcher.state);
        let (radius, degrees) = (profile.notice_radius, profile.notice_cone_degrees);
        let cone =
            Region::cone(from.position, radius, from.facing, degrees, Metric::of(self.world));
        !from.status.contains(Status::UNAWARE)
            && !enemy.state.status.contains(Status::UNTARGETABLE)
            && !self.is_returning(enemy.id)
            && cone.is_ok_and(|cone| cone.measure(enemy.state.position, 0.0).is_ok())
            && seams.notice_radius.is_none_or(|seam| {
                distance <= seam.notice_radius(view.game, &watcher.pair(enemy), radius)
            })
            && view.check_visible(watcher, enemy).is_ok()
            && perception.has_line_of_sight(watcher, enemy)
    }
}
