//! The battlefield as a host's weapons see it. The other pieces have their say in this order: a forced
//! target, the game's orders, the selection, and then threat.

use std::ops::ControlFlow;

use selection_core::{
    EntityId, Game, Search, Side, World,
    internal::{Factions, Placed, Referee, prefetch, slots::Slot},
};
use targeting_core::{
    Engagement, Rule, Selections, Standing, WeaponSlot,
    for_hosts::{Battlefield, Choice},
};
use threat_core::{Preference, TableView, ThreatTables};

use crate::{seams::Seams, world::HostWorld};

/// How many of a table's sources are fetched ahead.
const LIKELY_TARGETS: usize = 4;

pub(crate) struct WeaponBridges<'a, 'w, 's, Id, G: Game> {
    pub(crate) world: &'a HostWorld<Id>,
    pub(crate) threat: &'a ThreatTables<Id>,
    pub(crate) selections: &'a Selections<Id>,
    /// `None` if the attacker is known to be a watcher.
    pub(crate) watchers: Option<&'a Engagement<Id>>,
    pub(crate) seams: &'a Seams<Id, G>,
    pub(crate) referee: Referee<'a, Id, G>,
    pub(crate) game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> WeaponBridges<'_, '_, '_, Id, G> {
    #[inline]
    fn is_watcher(&self, attacker: &Placed<Id>) -> bool {
        self.watchers.is_none_or(|watchers| watchers.state_of(attacker.id).is_some())
    }

    /// The attacker's table, if it has one that drives its weapons.
    #[inline]
    fn driving_table(&self, attacker: &Placed<Id>) -> Option<TableView<'_, Id>> {
        let drives = self.threat.options().drive_targeting() || self.is_watcher(attacker);
        if drives { self.threat.view(attacker.id, attacker.slot) } else { None }
    }

    /// Under the default hostility a mob leaves bystanders alone, and so does a watcher.
    #[inline]
    fn fights_only_its_table(&self, attacker: &Placed<Id>) -> bool {
        matches!(self.referee.factions, Factions::Players(_))
            && self.is_watcher(attacker)
            && !attacker.state.is_player_owned()
    }

    #[inline]
    fn offer_all(
        &self,
        attacker: &Placed<Id>,
        weapon: WeaponSlot,
        mut visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { world, selections, seams, game, .. } = *self;
        let table = self.driving_table(attacker);
        if let Some(forced) = table.and_then(|table| table.forced()) {
            visit(Choice::new(forced, Rule::Forced))?;
        }
        let mut flow = ControlFlow::Continue(());
        if let Some(orders) = &seams.orders {
            orders.offer_for_weapon(game, attacker.id, weapon, &mut |target, rule| {
                flow = visit(Choice::new(target, rule));
                flow
            });
            flow?;
        }
        // The selection is checked again, since the sweep may not have reached it.
        if selections.options().drive_auto_attack()
            && let Some(selected) = selections.valid_target_of(
                attacker.id,
                world,
                seams.for_selection(self.referee),
                game,
            )
        {
            visit(Choice::new(selected, Rule::Selection))?;
        }
        table.map_or(flow, |table| {
            table.offer(|target, slot| visit(Choice { target, slot, rule: Rule::Threat }))
        })
    }
}

impl<Id: EntityId, G: Game> Battlefield<Id> for WeaponBridges<'_, '_, '_, Id, G> {
    #[inline(always)]
    fn find(&self, id: Id, hint: Slot) -> Option<Placed<Id>> {
        self.world.find(id, hint)
    }

    #[inline]
    fn world(&self) -> &(impl World<Id> + ?Sized) {
        self.world
    }

    #[inline]
    fn rules_out(&self, attacker: &Placed<Id>, weapon: WeaponSlot, target: &Placed<Id>) -> bool {
        self.seams.orders.as_ref().is_some_and(|orders| {
            orders.standing(self.game, &attacker.pair(target).with_weapon(weapon))
                == Standing::Unavailable
        })
    }

    #[inline]
    fn offer(
        &self,
        attacker: &Placed<Id>,
        weapon: WeaponSlot,
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) {
        let _ = self.offer_all(attacker, weapon, visit);
    }

    #[inline]
    fn standing(&self, attacker: &Placed<Id>, weapon: WeaponSlot, target: &Placed<Id>) -> Standing {
        if target.state.is_player_owned()
            && self.fights_only_its_table(attacker)
            && !self.threat.contains(attacker.id, target.id)
        {
            return Standing::Unavailable;
        }
        let by_threat = match self.driving_table(attacker).map(|table| table.preference(target.id))
        {
            None | Some(Preference::Normal) => Standing::Normal,
            Some(Preference::LastResort) => Standing::LastResort,
            Some(Preference::Never) => Standing::Unavailable,
        };
        match &self.seams.orders {
            Some(orders) => by_threat
                .max(orders.standing(self.game, &attacker.pair(target).with_weapon(weapon))),
            None => by_threat,
        }
    }

    /// Without this, each mob of a train that cannot reach its target would vet all the others.
    #[inline]
    fn may_take_from(&self, attacker: &Placed<Id>, side: Side) -> bool {
        let is_on_side = |(source, hint)| {
            let source = self.world.find(source, hint);
            source.is_some_and(|source| source.state.is_player_owned() == side.player_owned)
        };
        !self.fights_only_its_table(attacker)
            || self.driving_table(attacker).is_some_and(|table| table.sources().any(is_on_side))
    }

    #[inline]
    fn names_nobody(&self, attacker: &Placed<Id>) -> bool {
        self.seams.orders.is_none()
            && self.threat.view(attacker.id, attacker.slot).is_none()
            && (!self.selections.options().drive_auto_attack()
                || self.selections.last_target_of(attacker.id).is_none())
    }

    #[inline]
    fn is_vacant(&self, search: &Search, except: Slot, wants: impl Fn(Side) -> bool) -> bool {
        self.world.index.is_vacant(search, except, wants)
    }

    #[inline]
    fn prefetch(&self, slot: Slot) {
        self.world.prefetch(slot);
        let (table, holders) = self.threat.memory_at(slot);
        table.map(prefetch);
        holders.map(prefetch);
    }

    #[inline]
    fn likely_targets(&self, attacker: Id, hint: Slot, each: impl FnMut(Slot)) {
        if let Some(table) = self.threat.view(attacker, hint) {
            table.hints().take(LIKELY_TARGETS).for_each(each);
        }
    }
}
