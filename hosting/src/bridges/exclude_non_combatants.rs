//! Keeps projectiles and loot out of fights, so that a game's hostility needs only faction rules.

use std::ops::Deref;

use selection_core::{EntityState, Game, Kind, Pair, Relation, TargetHostility, Teams};

pub(crate) struct ExcludeNonCombatants<H> {
    pub(crate) hostility: H,
    pub(crate) on: bool,
}

impl<Id, G: Game, H: Deref<Target: TargetHostility<Id, G>>> TargetHostility<Id, G>
    for ExcludeNonCombatants<H>
{
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        match pair.target_state.kind {
            Kind::Projectile | Kind::Loot if self.on => Relation::Neutral,
            _ => self.hostility.relation(game, pair),
        }
    }

    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        self.hostility.enemy_teams(source)
    }
}
