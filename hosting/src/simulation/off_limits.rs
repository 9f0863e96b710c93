//! Ending the orders and casts on an entity that has become a friend, or untargetable.

use selection_core::{AbilityRefusal, EntityId, Game, Relation, World, for_hosts::FightView};
use targeting_core::{LossReason, Rejection, for_hosts::HostedAttackers};

use super::{State, cores::watchers_of};
use crate::bridges::fights_of;

/// The orders that end, each with its attacker, and the sources of the casts that do.
pub(crate) struct Barred<Id> {
    orders: Vec<(Id, Rejection)>,
    casts: Vec<Id>,
}

impl<Id: EntityId> State<Id> {
    /// Ends them now, or under the game's own hostility as soon as that can be asked.
    pub(crate) fn put_off_limits(&mut self, target: Id) {
        if self.world.has_own_hostility() {
            self.cores.pending.off_limits.insert(target);
        } else {
            let (threat, engagement) = (&self.cores.threat, &self.cores.engagement);
            let view = self.world.stock_view(fights_of(threat, watchers_of(threat, engagement)));
            let barred = self.find_barred(&view, target);
            self.end_barred(barred);
        }
    }

    pub(crate) fn find_barred<G: Game>(
        &self,
        view: &FightView<'_, '_, '_, Id, G, impl World<Id> + ?Sized>,
        target: Id,
    ) -> Barred<Id> {
        let (attackers, abilities) = (&self.cores.attackers, &self.cores.abilities);
        let why_barred = |source, is_for_foes: bool| {
            let (from, to) = (view.find(source)?, view.find(target)?);
            if view.is_untargetable(&from, &to) {
                return Some(Rejection::Untargetable);
            }
            let is_friend = is_for_foes && source != target && view.are_friends(source, target);
            is_friend.then_some(Rejection::NotHostile(Relation::Friendly))
        };
        let is_for_foes = |attacker| {
            let mut relations =
                attackers.weapons_of(attacker).flat_map(|(_, weapon)| weapon.targets());
            attackers.order_of(attacker).is_some_and(|order| !order.forced)
                && !relations.any(|relation| relation == Relation::Friendly)
        };
        let orders = attackers
            .ordered_on(target)
            .filter_map(|id| Some((id, why_barred(id, is_for_foes(id))?)));
        let casts =
            abilities.casts_on(target).filter(|&(id, for_foes)| why_barred(id, for_foes).is_some());
        Barred { orders: orders.collect(), casts: casts.map(|(source, _)| source).collect() }
    }

    pub(crate) fn end_barred(&mut self, Barred { orders, casts }: Barred<Id>) {
        for (attacker, why) in orders {
            self.cores.attackers.end_order(attacker, LossReason::Rejected(why));
        }
        for source in casts {
            self.edit_abilities(|abilities| {
                abilities.fail_cast(source, AbilityRefusal::WrongTarget)
            });
        }
    }
}
