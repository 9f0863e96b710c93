//! Noticing enemies, and hearing calls for help.
//!
//! Idle watchers do not look around by themselves. Whoever may be their enemy looks for them, so the
//! work follows the few that come by and not the many that wait.

use alloc::vec::Vec;

use selection_core::{
    EntityId, Filter, Found, Game, Metric, Region, Relation, Search, SearchVisitor, Side,
    internal::{Factions, Placed},
};

use super::{
    editor::{EngagementEditor, is_combatant},
    event::{EngagementCause, WatcherState},
    options::WatcherProfile,
    seams::EngagementSeams,
};

/// The seams with the state that they borrow.
pub(crate) struct Senses<'a, 'w, 's, Id, G: Game> {
    pub(crate) seams: &'a EngagementSeams<'a, Id, G>,
    pub(crate) game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> Senses<'_, '_, '_, Id, G> {
    fn relation(&self, watcher: &Placed<Id>, other: &Placed<Id>) -> Relation {
        self.seams.referee.watcher_relation(self.game, watcher, other)
    }

    /// False only if the entity has no enemy on that side, and is the enemy of nobody there.
    fn may_be_at_odds(&self, entity: &Placed<Id>, side: Side) -> bool {
        match self.seams.referee.factions {
            Factions::Players(_) => side.player_owned != entity.state.is_player_owned(),
            Factions::Teams(_) => self.seams.referee.may_be_hostile(self.game, entity, side),
            Factions::Own(_) => true,
        }
    }

    fn is_clear(&self, from: &Placed<Id>, to: &Placed<Id>) -> bool {
        self.seams.line_of_sight.is_clear(self.game, &from.pair(to))
    }
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Lets an idle watcher engage the nearest enemy that it notices. Says whether any is in its radius.
    pub(crate) fn look<G: Game>(
        &mut self,
        watcher: &Placed<Id>,
        senses: &Senses<'_, '_, '_, Id, G>,
    ) -> bool {
        let radius = self.idle_profile(watcher.id).map_or(0.0, WatcherProfile::reach_of_notice);
        let mut has_enemy_near = false;
        for Found { id, distance, .. } in
            self.near(watcher, radius, |side| senses.may_be_at_odds(watcher, side))
        {
            let Some(enemy) = self.living(id).filter(|other| is_enemy(watcher, other, senses))
            else {
                continue;
            };
            has_enemy_near = true;
            if self.notices(watcher, &enemy, distance, senses)
                && self.take_on(watcher.id, id, EngagementCause::Noticed(id))
            {
                break;
            }
        }
        has_enemy_near
    }

    /// Makes each idle watcher look that would notice the entity. Says whether it is in the radius of any.
    pub(crate) fn pass_by<G: Game>(
        &mut self,
        entity: &Placed<Id>,
        senses: &Senses<'_, '_, '_, Id, G>,
    ) -> bool {
        let (radius, mut is_watched) = (self.rules.widest_notice, false);
        for Found { id, distance, .. } in
            self.near(entity, radius, |side| senses.may_be_at_odds(entity, side))
        {
            let reach = self.idle_profile(id).map_or(0.0, WatcherProfile::reach_of_notice);
            if reach > 0.0
                && distance <= reach
                && let Some(watcher) =
                    self.living(id).filter(|watcher| is_enemy(watcher, entity, senses))
            {
                is_watched = true;
                if self.notices(&watcher, entity, distance, senses) {
                    self.look(&watcher, senses);
                }
            }
        }
        is_watched
    }

    /// Sets the idle watchers that hear the caller on its target.
    pub(crate) fn call_for_help<G: Game>(
        &mut self,
        caller: Id,
        senses: &Senses<'_, '_, '_, Id, G>,
    ) {
        let enemy = self.threat.target(caller).and_then(|enemy| self.living(enemy));
        let Some((caller, enemy)) = self.living(caller).zip(enemy) else { return };
        let radius = self.profile_of(caller.id).map_or(0.0, |profile| profile.help_radius);
        let side_of = |entity: &Placed<Id>| {
            (entity.state.team, entity.state.team.is_none() && entity.state.is_player_owned())
        };
        for Found { id, .. } in self.near(&caller, radius, |_| true) {
            let Some(helper) = self.idle_profile(id).and_then(|_| self.living(id)) else {
                continue;
            };
            let answers = side_of(&helper) == side_of(&caller)
                || senses
                    .seams
                    .answers_call
                    .is_some_and(|seam| seam.answers_call(senses.game, &helper.pair(&caller)));
            if answers
                && id != enemy.id
                && senses.relation(&helper, &enemy) != Relation::Friendly
                && senses.is_clear(&caller, &helper)
            {
                self.take_on(id, enemy.id, EngagementCause::Called(caller.id));
            }
        }
    }

    /// The cheapest tests come first.
    fn notices<G: Game>(
        &self,
        watcher: &Placed<Id>,
        enemy: &Placed<Id>,
        distance: f32,
        senses: &Senses<'_, '_, '_, Id, G>,
    ) -> bool {
        let Some(&WatcherProfile { notice_radius, notice_cone_degrees, .. }) =
            self.profile_of(watcher.id)
        else {
            return false;
        };
        let (Senses { seams, game }, from) = (senses, &watcher.state);
        let cone = Region::cone(
            from.position,
            notice_radius,
            from.facing,
            notice_cone_degrees,
            Metric::of(self.world),
        );
        self.state_of(enemy.id) != Some(WatcherState::Returning)
            && cone.is_ok_and(|cone| cone.measure(enemy.state.position, 0.0).is_ok())
            && seams.notice_radius.is_none_or(|seam| {
                distance <= seam.notice_radius(game, &watcher.pair(enemy), notice_radius)
            })
            && seams.referee.meets(self.world, game, watcher, enemy).is_ok()
            && senses.is_clear(watcher, enemy)
    }

    fn idle_profile(&self, entity: Id) -> Option<&WatcherProfile> {
        let watcher =
            self.watcher(entity).filter(|watcher| watcher.phase.state() == WatcherState::Idle)?;
        Some(&self.rules.profiles[watcher.profile].1)
    }

    /// The living others within a radius, nearest first. There are none within 0.
    fn near(
        &self,
        centre: &Placed<Id>,
        radius: f32,
        wants: impl Fn(Side) -> bool,
    ) -> Vec<Found<Id>> {
        let mut gather = Gather { found: Vec::new(), wants };
        if radius > 0.0
            && let Ok(region) =
                Region::sphere(centre.state.position, radius, Metric::of(self.world))
        {
            self.world
                .search(&Search::new(centre.state.zone, region, Filter::default()), &mut gather);
        }
        gather.found.retain(|found| found.id != centre.id);
        gather.found.sort_unstable_by_key(Found::order);
        gather.found
    }
}

fn is_enemy<Id: EntityId, G: Game>(
    watcher: &Placed<Id>,
    other: &Placed<Id>,
    senses: &Senses<'_, '_, '_, Id, G>,
) -> bool {
    is_combatant(&other.state) && senses.relation(watcher, other) == Relation::Hostile
}

struct Gather<Id, F> {
    found: Vec<Found<Id>>,
    wants: F,
}

impl<Id, F: Fn(Side) -> bool> SearchVisitor<Id> for Gather<Id, F> {
    fn visit(&mut self, found: Found<Id>) -> f32 {
        self.found.push(found);
        f32::INFINITY
    }

    fn wants_side(&self, side: Side) -> bool {
        (self.wants)(side)
    }
}
