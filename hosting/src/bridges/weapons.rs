//! The world as a host's weapons see it. Targets are named in this order: a taunt or a fixation, the
//! game's orders, the selection, and then threat.

use std::ops::ControlFlow;

use selection_core::{
    Alliances, EntityId, Game, Search, Side, WeaponSlot,
    for_hosts::{EntityRef, FightView},
};
use targeting_core::{
    AttackSeams, Engagement, Rule, Selections, Standing, TargetOrders,
    for_hosts::{AttackContext, AttackWorld, Choice},
};
use targeting_support::collections::Slot;
use threat_core::for_hosts::{HostedTables, Preference, TableView};

use super::{sides::SideInputs, threat::HostThreat};
use crate::{seams::Seams, world::HostWorld};

/// How many of a table's sources are prefetched.
const LIKELY_TARGETS: usize = 4;

/// All that weapons read of the world and of the other cores.
#[derive(Clone, Copy)]
pub(crate) struct WeaponInputs<'a, Id> {
    pub(crate) world: &'a HostWorld<Id>,
    pub(crate) threat: &'a HostThreat<Id>,
    pub(crate) selections: &'a Selections<Id>,
    pub(crate) alliances: Option<&'a Alliances>,
    /// `None` while engagement itself asks, which it does only about watchers.
    pub(crate) engagement: Option<&'a Engagement<Id>>,
}

impl<'a, Id: EntityId> WeaponInputs<'a, Id> {
    /// Whether the entity's threat table drives its weapons: by option, or because it is a watcher.
    #[inline]
    pub(crate) fn threat_drives(&self, entity: Id) -> bool {
        self.threat.tables.options().drive_targeting() || self.is_watcher(entity)
    }

    /// Joins the inputs to the game's seams. `attack_seams` is `seams.for_weapons()`.
    #[inline]
    pub(crate) fn context<'w, 's, G: Game>(
        self,
        seams: &'a Seams<Id, G>,
        attack_seams: &'a AttackSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> AttackContext<'a, 'w, 's, Id, G, HostAttackWorld<'a, 'w, 's, Id, G>> {
        let view = FightView { world: self.world, rules: self.sides().rules(seams), game };
        let world = HostAttackWorld { inputs: self, seams, game };
        AttackContext { view, world, seams: attack_seams }
    }

    pub(crate) fn sides(&self) -> SideInputs<'a, Id> {
        let Self { alliances, threat, engagement, .. } = *self;
        SideInputs { alliances, threat: Some(threat), engagement }
    }

    #[inline]
    fn is_watcher(&self, entity: Id) -> bool {
        self.engagement.is_none_or(|engagement| engagement.state_of(entity).is_some())
    }
}

/// A table's opinion of a source, in the terms of auto-attack.
pub(crate) fn standing_in<Id: EntityId>(table: Option<TableView<'_, Id>>, source: Id) -> Standing {
    match table.map(|table| table.preference(source)) {
        None | Some(Preference::Normal) => Standing::Normal,
        Some(Preference::LastResort) => Standing::LastResort,
        Some(Preference::Never) => Standing::Unavailable,
    }
}

pub(crate) struct HostAttackWorld<'a, 'w, 's, Id, G: Game> {
    inputs: WeaponInputs<'a, Id>,
    seams: &'a Seams<Id, G>,
    game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> HostAttackWorld<'_, '_, '_, Id, G> {
    /// The attacker's table, if it has one that drives its weapons.
    #[inline]
    fn driving_table(&self, attacker: &EntityRef<Id>) -> Option<TableView<'_, Id>> {
        let drives = self.inputs.threat_drives(attacker.id);
        if drives { self.inputs.threat.tables.view(attacker.id, attacker.slot) } else { None }
    }

    /// Under the default hostility a watching mob leaves alone the players that are not in its table.
    #[inline]
    fn spares_bystanders(&self, attacker: &EntityRef<Id>) -> bool {
        let has_default_hostility =
            self.inputs.alliances.is_none() && self.seams.hostility.is_none();
        has_default_hostility
            && self.inputs.is_watcher(attacker.id)
            && !attacker.state.is_player_owned()
    }

    #[inline]
    fn standing_by_orders(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> Standing {
        let ask = |orders: &dyn TargetOrders<Id, G>| {
            orders.standing(self.game, &attacker.pair(target).with_weapon(weapon))
        };
        self.seams.orders.as_deref().map_or(Standing::Normal, |orders| ask(orders))
    }

    #[inline]
    fn offer_all(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        mut visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { inputs, seams, game } = self;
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
        if inputs.selections.options().drive_auto_attack() {
            // The selection is checked again, since the sweep may not have reached it.
            let seams = seams.for_selection(inputs.sides().rules(seams));
            if let Some(selected) =
                inputs.selections.valid_target_of(attacker.id, inputs.world, seams, game)
            {
                visit(Choice::new(selected, Rule::Selection))?;
            }
        }
        table.map_or(flow, |table| {
            table.offer(|target, slot| visit(Choice { target, slot, rule: Rule::Threat }))
        })
    }
}

impl<Id: EntityId, G: Game> AttackWorld<Id> for HostAttackWorld<'_, '_, '_, Id, G> {
    type World = HostWorld<Id>;

    #[inline(always)]
    fn find(&self, id: Id, hint: Slot) -> Option<EntityRef<Id>> {
        self.inputs.world.find(id, hint)
    }

    #[inline]
    fn offer(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) {
        let _ = self.offer_all(attacker, weapon, visit);
    }

    #[inline]
    fn standing(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> Standing {
        if target.state.is_player_owned()
            && self.spares_bystanders(attacker)
            && !self.inputs.threat.tables.contains(attacker.id, target.id)
        {
            return Standing::Unavailable;
        }
        standing_in(self.driving_table(attacker), target.id)
            .max(self.standing_by_orders(attacker, weapon, target))
    }

    #[inline]
    fn rules_out(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> bool {
        self.standing_by_orders(attacker, weapon, target) == Standing::Unavailable
    }

    /// Without this, each mob of a train that cannot reach its target would check all the others.
    #[inline]
    fn may_take_from(&self, attacker: &EntityRef<Id>, side: Side) -> bool {
        let is_on_side = |(source, hint)| {
            self.find(source, hint)
                .is_some_and(|source| source.state.is_player_owned() == side.player_owned)
        };
        !self.spares_bystanders(attacker)
            || self.driving_table(attacker).is_some_and(|table| table.sources().any(is_on_side))
    }

    #[inline]
    fn names_nobody(&self, attacker: &EntityRef<Id>) -> bool {
        let WeaponInputs { threat, selections, .. } = self.inputs;
        self.seams.orders.is_none()
            && threat.tables.view(attacker.id, attacker.slot).is_none()
            && (!selections.options().drive_auto_attack()
                || selections.last_target_of(attacker.id).is_none())
    }

    #[inline]
    fn is_vacant(&self, search: &Search, except: Slot, wants: impl Fn(Side) -> bool) -> bool {
        self.inputs.world.is_vacant(search, except, wants)
    }

    #[inline]
    fn prefetch(&self, slot: Slot) {
        self.inputs.world.prefetch(slot);
        self.inputs.threat.tables.prefetch(slot);
    }

    #[inline]
    fn likely_targets(&self, attacker: Id, hint: Slot, each: impl FnMut(Slot)) {
        if let Some(table) = self.inputs.threat.tables.view(attacker, hint) {
            table.sources().map(|(_, hint)| hint).take(LIKELY_TARGETS).for_each(each);
        }
    }
}
