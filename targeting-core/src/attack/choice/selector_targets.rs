//! Targets that the weapon's selector picks from those that the index finds.

use core::mem;

use selection_core::{
    EntityId, Filter, Found, Game, Region, Search, SearchVisitor, Side, Teams, World,
    for_hosts::{BestFew, EntityRef, FightView, OnSides},
};
use targeting_support::{
    Rng,
    collections::{NO_SLOT, Slot},
};

use super::{
    search::TargetSearch,
    volley::{Choice, Contender, Volley},
    world::AttackWorld,
};
use crate::attack::{
    event::{Rejection, Rule},
    seams::Standing,
    weapon::{Relations, Weapon},
};

/// Each time that all of the nearest are behind cover, this many times more are fetched.
const WIDENING: usize = 4;

/// The index search for those in a region who are on the weapon's layers, and on teams that it may hit.
#[inline(always)]
pub(super) fn index_search<Id: EntityId, G: Game>(
    weapon: &Weapon,
    region: Region,
    attacker: &EntityRef<Id>,
    view: &FightView<'_, '_, '_, Id, G, impl World<Id> + ?Sized>,
) -> Search {
    let teams =
        if weapon.targets == Relations::HOSTILE { view.enemy_teams(attacker) } else { Teams::Any };
    let filter = Filter::default().with_layer_mask(weapon.layer_mask).with_teams(teams);
    Search::new(attacker.state.zone, region, filter)
}

impl<Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'_, '_, '_, Id, G, W> {
    /// Fills the rest of the volley.
    #[inline]
    pub(super) fn take_selector_targets(&self, volley: &mut Volley<Id>, rolls: impl Fn() -> Rng) {
        let Some(selector) = self.context.seams.selector_of(self.weapon) else { return };
        if self.region.is_none() {
            return;
        }
        if selector.is_nearest_first() {
            self.take_nearest(volley);
        } else {
            self.take_ranked(volley, rolls());
        }
    }

    /// Finds as many spares as the volley has shots, so that the searches cost no more than the shots do.
    pub(super) fn fetch_spares(&self, volley: &mut Volley<Id>) {
        let (mut spares, count) = (mem::take(&mut volley.spares), volley.choices.len());
        let accepts = |found: &Found<Id>, hint| {
            volley.is_untried(found.id) && self.assess(found.id, hint, || 0.0, false).is_ok()
        };
        self.run_search(|_| true, BestFew::new(&mut spares, count, accepts));
        spares.reverse();
        (volley.has_last_spares, volley.spares) = (spares.len() < count, spares);
    }

    /// Searches the weapon's region. The index skips the sides that the weapon does not hit, or that
    /// `may_take` refuses.
    #[inline]
    fn run_search(&self, may_take: impl Fn(Side) -> bool, visitor: impl SearchVisitor<Id>) {
        let Some(region) = self.region else { return };
        let search = &index_search(self.weapon, region, self.attacker, &self.context.view);
        let (view, targets) = (&self.context.view, self.weapon.targets);
        let hits = |side| match targets {
            Relations::HOSTILE => view.may_be_hostile(self.attacker, side),
            _ => view
                .relation_to_side(self.attacker, side)
                .is_none_or(|relation| targets.has(relation)),
        };
        let wants = |side| hits(side) && may_take(side);
        view.world.search(search, &mut OnSides { visitor, wants });
    }

    /// A weapon that keeps a target only because it tracks has not been made sticky.
    pub(super) fn rule_for_kept(&self) -> Rule {
        if self.weapon.sticky { Rule::Sticky } else { Rule::Selector }
    }

    /// With every rank the same, only the nearest few need to be checked.
    fn take_nearest(&self, volley: &mut Volley<Id>) {
        let mut found = mem::take(&mut volley.found);
        let mut met_last_resort = false;
        // A suppressed entity is taken only if there is room after everyone else.
        for wanted in [Standing::Normal, Standing::LastResort] {
            if wanted == Standing::LastResort && !met_last_resort {
                break;
            }
            let mut distance_if_wanted = |target, hint| {
                let contender = self.assess(target, hint, || 0.0, false).ok()?;
                met_last_resort |= contender.standing == Standing::LastResort;
                (contender.standing == wanted).then_some(contender.distance)
            };

            // Kept targets come first.
            if !self.kept().is_empty() {
                found.clear();
                for &id in self.kept().iter().filter(|&&id| volley.is_untried(id)) {
                    let distance = distance_if_wanted(id, self.mount.target_hint);
                    found.extend(distance.map(|distance| Found::new(id, distance, 0.0)));
                }
                found.sort_unstable_by_key(Found::order);
                self.take_in_sight(
                    found.iter().map(|found| found.id),
                    self.rule_for_kept(),
                    volley,
                );
            }

            // Then the nearest, fetched in growing batches, since some may be behind cover.
            let (mut count, mut last_tried) = (self.room(volley), None);
            while self.room(volley) > 0 {
                let accepts = |found: &Found<Id>, hint| {
                    self.context.world.prefetch(hint);
                    last_tried.is_none_or(|last| found.order() > last)
                        && volley.is_untried(found.id)
                        && !self.kept().contains(&found.id)
                        && distance_if_wanted(found.id, hint).is_some()
                };
                let may_take = |side| {
                    self.weapon.targets != Relations::HOSTILE
                        || !self.context.view.hits_only_its_table(self.attacker)
                        || self.context.world.may_take_from(self.attacker, side)
                };
                self.run_search(may_take, BestFew::new(&mut found, count, accepts));
                self.take_in_sight(found.iter().map(|found| found.id), Rule::Selector, volley);
                if found.len() < count {
                    break;
                }
                (count, last_tried) = (count * WIDENING, found.last().map(Found::order));
            }
            if self.room(volley) == 0 {
                break;
            }
        }
        volley.found = found;
    }

    /// Ranks everyone in reach, and takes the best.
    fn take_ranked(&self, volley: &mut Volley<Id>, mut rolls: Rng) {
        let mut found = mem::take(&mut volley.found);
        let mut contenders = mem::take(&mut volley.contenders);
        found.clear();
        found.extend(self.kept().iter().map(|&id| Found::new(id, 0.0, 0.0)));
        // No side is skipped for being unavailable, since that would change who gets which roll.
        self.run_search(|_| true, |nearby| found.push(nearby));
        // Rolls are given out in id order, so that the shape of the index cannot change them.
        found.sort_unstable_by_key(|found| found.id);
        found.dedup_by_key(|found| found.id);

        contenders.clear();
        for &Found { id, .. } in &found {
            if volley.is_untried(id) {
                let roll = || {
                    volley.rolled = true;
                    rolls.fraction()
                };
                contenders.extend(self.assess(id, NO_SLOT, roll, self.mount.targets.contains(&id)));
            }
        }
        contenders.sort_unstable_by(Contender::order);
        for contender in &contenders {
            let rule = if contender.kept { self.rule_for_kept() } else { Rule::Selector };
            self.take_in_sight([contender.id], rule, volley);
        }
        (volley.found, volley.contenders) = (found, contenders);
    }

    /// Applies every rule but the line of sight.
    #[inline]
    fn assess(
        &self,
        id: Id,
        hint: Slot,
        roll: impl FnOnce() -> f64,
        is_current: bool,
    ) -> Result<Contender<Id>, Rejection> {
        let target = self.find(id, hint)?;
        let (distance, roll) = (self.check_target(&target)?, roll());
        let (standing, rank) =
            (self.standing(&target)?, self.rank(&target, distance, roll, is_current)?);
        Ok(Contender { id, standing, rank, kept: self.kept().contains(&id), distance })
    }

    /// Adds those that have a clear line of sight, while there is room.
    fn take_in_sight(
        &self,
        best_first: impl IntoIterator<Item = Id>,
        rule: Rule,
        volley: &mut Volley<Id>,
    ) {
        for target in best_first {
            if self.room(volley) == 0 {
                return;
            }
            if let Ok(entity) = self.find(target, NO_SLOT)
                && self.has_line_of_sight(&entity)
            {
                volley.push(Choice { target, slot: entity.slot, rule });
            }
        }
    }
}
