//! Seams that the host makes out of the game's closures and other seams.

use std::{sync::Arc, time::Duration};

use selection_core::{
    EntityId, EntityState, Game, Pair, Relation, Side, TargetHostility, Teams, WeaponSlot,
};
use targeting_core::{AttackCadence, OrderVisitor, Reload, Rule, TargetHealth, TargetOrders};
use targeting_support::time;

use super::stats::{StatLookup, Stats};

/// Names at most one target for each weapon.
pub(crate) struct OrdersFn<F>(pub(crate) F);

impl<Id, G: Game, F: Fn(&G::State<'_, '_>, Id, WeaponSlot) -> Option<Id>> TargetOrders<Id, G>
    for OrdersFn<F>
{
    fn offer(&self, game: &G::State<'_, '_>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>) {
        TargetOrders::<Id, G>::offer_for_weapon(self, game, attacker, WeaponSlot::PRIMARY, visitor);
    }

    fn offer_for_weapon(
        &self,
        game: &G::State<'_, '_>,
        attacker: Id,
        weapon: WeaponSlot,
        visitor: &mut dyn OrderVisitor<Id>,
    ) {
        if let Some(target) = self.0(game, attacker, weapon) {
            let _ = visitor.visit(target, Rule::Order);
        }
    }
}

pub(crate) type DamageFn<Id, G> =
    Box<dyn Fn(&<G as Game>::State<'_, '_>, &Pair<Id>) -> f64 + Send + Sync>;

/// A game's health seam, with an expected damage that was given apart.
pub(crate) struct WithDamage<Id, G: Game> {
    pub(crate) health: Box<dyn TargetHealth<Id, G> + Send + Sync>,
    pub(crate) damage: DamageFn<Id, G>,
}

impl<Id, G: Game> TargetHealth<Id, G> for WithDamage<Id, G> {
    fn health(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> f64 {
        self.health.health(game, pair)
    }

    fn expected_damage(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, _: f64) -> f64 {
        (self.damage)(game, pair)
    }
}

pub(crate) type BoxedHostility<Id, G> = Box<dyn TargetHostility<Id, G> + Send + Sync>;

pub(crate) type Hint<Id, G> =
    Box<dyn Fn(&<G as Game>::State<'_, '_>, &EntityState<Id>, Side) -> bool + Send + Sync>;

/// A game's hostility, with a hint that was given apart.
pub(crate) struct Hinted<Id, G: Game> {
    pub(crate) hostility: BoxedHostility<Id, G>,
    pub(crate) hint: Hint<Id, G>,
}

impl<Id, G: Game> TargetHostility<Id, G> for Hinted<Id, G> {
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        self.hostility.relation(game, pair)
    }

    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        self.hostility.enemy_teams(source)
    }

    fn may_be_hostile(
        &self,
        game: &G::State<'_, '_>,
        source: &EntityState<Id>,
        side: Side,
    ) -> bool {
        (self.hint)(game, source, side)
    }
}

/// Reads the cooldown of an attacker's primary weapon from one of its stats.
pub(crate) struct CooldownStat<Id, G: Game> {
    pub(crate) stat: u16,
    pub(crate) stats: Arc<dyn Stats<Id, G> + Send + Sync>,
    /// The game's own cadence, which has the last word.
    pub(crate) cadence: Arc<dyn AttackCadence<Id, G> + Send + Sync>,
}

impl<Id: EntityId, G: Game> AttackCadence<Id, G> for CooldownStat<Id, G> {
    fn cooldown(&self, game: &G::State<'_, '_>, reload: &Reload<Id>) -> Duration {
        let lookup = StatLookup { entity: reload.attacker, stat: self.stat };
        let seconds = (reload.weapon == WeaponSlot::PRIMARY)
            .then(|| self.stats.stat(game, &lookup))
            .flatten();
        let cooldown = seconds.and_then(time::cooldown_from_stat).unwrap_or(reload.cooldown);
        self.cadence.cooldown(game, &Reload::new(reload.attacker, reload.weapon, cooldown))
    }
}
