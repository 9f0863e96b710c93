//! The hostility that a host goes by: the game's own or a stock one, with what the host adds to it.

use std::any::TypeId;

use selection_core::{
    EntityId, EntityState, Game, Kind, Pair, PlayerHostility, Relation, TargetHostility,
    TeamHostility, Teams, internal::Placed,
};
use threat_core::ThreatTables;

use crate::seams::Seams;

/// The stock rules are known by name, so that they cost no call and no [`Pair`].
pub(crate) enum Factions<Id, G: Game> {
    Default,
    Teams,
    Own(Box<dyn TargetHostility<Id, G> + Send + Sync>),
}

impl<Id, G: Game> Factions<Id, G> {
    pub(crate) fn of<H: TargetHostility<Id, G> + Send + Sync + 'static>(hostility: H) -> Self {
        if TypeId::of::<H>() == TypeId::of::<TeamHostility>() {
            Self::Teams
        } else {
            Self::Own(Box::new(hostility))
        }
    }
}

pub(crate) struct Hostility<'a, Id, G: Game> {
    pub(crate) seams: &'a Seams<Id, G>,
    /// The tables whose grudges count, if any do.
    pub(crate) threat: Option<&'a ThreatTables<Id>>,
}

impl<Id: EntityId, G: Game> Hostility<'_, Id, G> {
    #[inline(always)]
    pub(crate) fn between(
        &self,
        game: &G::State<'_, '_>,
        source: &Placed<Id>,
        target: &Placed<Id>,
    ) -> Relation {
        // Projectiles and loot stay out of fights, so that a game's hostility needs only faction rules.
        if self.seams.exclude_non_combatants
            && matches!(target.state.kind, Kind::Projectile | Kind::Loot)
        {
            return Relation::Neutral;
        }
        match &self.seams.factions {
            Factions::Teams => {
                TargetHostility::<Id, G>::relation(&TeamHostility, game, &source.pair(target))
            }
            Factions::Own(own) => own.relation(game, &source.pair(target)),
            Factions::Default => match TargetHostility::<Id, G>::relation(
                &PlayerHostility,
                game,
                &source.pair(target),
            ) {
                // Mobs leave players alone, so without its grudges a mob would not fight back.
                Relation::Friendly | Relation::Neutral if self.has_grudge(source.id, target.id) => {
                    Relation::Hostile
                }
                relation => relation,
            },
        }
    }

    #[inline]
    pub(crate) fn teams_for(&self, source: &EntityState<Id>) -> Teams {
        match &self.seams.factions {
            Factions::Default => Teams::Any,
            Factions::Teams => TargetHostility::<Id, G>::enemy_teams(&TeamHostility, source),
            Factions::Own(own) => own.enemy_teams(source),
        }
    }

    fn has_grudge(&self, holder: Id, source: Id) -> bool {
        self.threat.is_some_and(|threat| {
            threat.options().drive_targeting() && threat.contains(holder, source)
        })
    }
}

impl<Id: EntityId, G: Game> TargetHostility<Id, G> for Hostility<'_, Id, G> {
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        let (source, target) = Placed::both(pair);
        self.between(game, &source, &target)
    }

    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        self.teams_for(source)
    }
}

/// The hostility without any grudges.
impl<Id: EntityId, G: Game> TargetHostility<Id, G> for Seams<Id, G> {
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        Hostility { seams: self, threat: None }.relation(game, pair)
    }
}
