//! How far from its target a caster can stand.

use core::ops::RangeInclusive;

use super::{Case, Judge, Moment};
use crate::{
    ability::definition::PickFrom, game::Game, id::EntityId, space::rounding_slack,
    world::EntityRef,
};

impl<Id: EntityId, G: Game> Judge<'_, '_, '_, Id, G> {
    /// The distances, from centre to centre, at which the source could use a listed ability on its
    /// target. `None` if the ability is aimed at something else, or fails a rule other than range.
    pub fn standoff(&self, source: Id, ability: &str, target: Id) -> Option<RangeInclusive<f32>> {
        let (attempt, target) = (self.listed_attempt(source, ability)?, self.view.find(target)?);
        let case = Case { names_faults: false, ..self.open(&attempt, Moment::Start).ok()? };
        case.lacks_only_range(&target).then(|| case.distances_to(&target))
    }
}

impl<Id: EntityId, G: Game> Case<'_, '_, '_, Id, G> {
    /// Another cast and the global cooldown do not count, or a caster would step closer between its spells.
    fn lacks_only_range(&self, target: &EntityRef<Id>) -> bool {
        let pick = self.entry.listed_pick.as_ref();
        let Some(pick) = pick.filter(|pick| pick.from == PickFrom::Target && !pick.skip_target)
        else {
            return false;
        };
        // A channel has already paid, and started its cooldown.
        let is_under_way = self
            .registry
            .casting(self.source.id)
            .is_some_and(|(cast, _)| cast.ability == self.entry.name);
        let can_start = || {
            self.check_silence().is_ok()
                && self.check_cooldown().is_ok()
                && !self.is_locked_out()
                && self.check_source_requirement().is_ok()
                && self.check_costs().is_ok()
        };
        (is_under_way || can_start())
            && self.check_pickable(pick, target).is_ok()
            && self.ask_game(&self.aimed_at(target), Some(target)).is_ok()
    }

    fn distances_to(&self, target: &EntityRef<Id>) -> RangeInclusive<f32> {
        let bodies = self.own_radius() + self.metric().body(target.state.body_radius) as f32;
        let slack = |distance| rounding_slack(target.state.position, distance);
        let least = match self.entry.policy.min_range {
            0.0 => 0.0,
            min_range => min_range + bodies + slack(min_range + bodies),
        };
        let most = self.numbers.range.map_or(f32::MAX, |range| (range + bodies).min(f32::MAX));
        least..=(most - slack(most)).max(least)
    }
}
