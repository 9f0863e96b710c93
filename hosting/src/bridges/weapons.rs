//! The world as a host's weapons see it. Targets are named in this order: a taunt or a fixation, the
//! game's orders, the selection, and then threat.

use std::ops::ControlFlow;

use selection_core::{
    EntityId, Game, Search, Side, WeaponSlot,
    for_hosts::{AbilityRegistry, EntityRef, FightView, SideRules},
};
use targeting_core::{
    AttackSeams, Rule, Selections, Stance, Standing,
    for_hosts::{AttackContext, AttackWorld, Choice, DrivingTable, offer_orders},
};
use targeting_support::{collections::Slot, lookups::WatcherLookup};
use threat_core::{ThreatTables, for_hosts::HostedTables};

use super::sides::{fights_of, side_rules};
use crate::{seams::Seams, world::HostWorld};

/// All that weapons read of the world and of the other cores.
#[derive(Clone, Copy)]
pub(crate) struct WeaponInputs<'a, Id> {
    pub(crate) world: &'a HostWorld<Id>,
    pub(crate) threat: &'a ThreatTables<Id>,
    pub(crate) selections: &'a Selections<Id>,
    pub(crate) abilities: &'a AbilityRegistry<Id>,
    /// `None` if the host has no engagement.
    pub(crate) watchers: Option<&'a dyn WatcherLookup<Id>>,
}

impl<'a, Id: EntityId> WeaponInputs<'a, Id> {
    /// Whether the entity's threat table drives its weapons.
    #[inline]
    pub(crate) fn threat_drives(&self, entity: Id, stance: Stance) -> bool {
        DrivingTable::drives(self.threat, self.watchers, entity, stance)
    }

    /// Joins the inputs to the game's seams. `attack_seams` is `seams.for_weapons()`.
    #[inline]
    pub(crate) fn context<'w, 's, G: Game>(
        self,
        seams: &'a Seams<Id, G>,
        attack_seams: &'a AttackSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> AttackContext<'a, 'w, 's, Id, G, HostAttackWorld<'a, 'w, 's, Id, G>> {
        let view = FightView { world: self.world, rules: self.rules(seams), game };
        let world = HostAttackWorld { inputs: self, seams, game, is_quiet: false };
        AttackContext { view, world, seams: attack_seams }
    }

    #[inline]
    pub(crate) fn rules<G: Game>(&self, seams: &'a Seams<Id, G>) -> SideRules<'a, Id, G> {
        side_rules(self.world, fights_of(self.threat, self.watchers), seams)
    }
}

pub(crate) struct HostAttackWorld<'a, 'w, 's, Id, G: Game> {
    inputs: WeaponInputs<'a, Id>,
    seams: &'a Seams<Id, G>,
    game: &'a G::State<'w, 's>,
    /// Whether the game has reported only hits, deaths and despawns since the last attack.
    pub(crate) is_quiet: bool,
}

impl<Id: EntityId, G: Game> HostAttackWorld<'_, '_, '_, Id, G> {
    #[inline]
    fn driving_table(&self, attacker: &EntityRef<Id>, stance: Stance) -> DrivingTable<'_, Id> {
        let WeaponInputs { threat, watchers, .. } = self.inputs;
        DrivingTable::of(threat, watchers, attacker.id, attacker.slot, stance)
    }

    /// Names the targets that come between a taunt and the rest of the threat table.
    #[inline]
    fn offer_orders_and_selection(
        &self,
        attacker: Id,
        weapon: WeaponSlot,
        mut visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { inputs, seams, game, .. } = self;
        if let Some(orders) = &seams.orders {
            offer_orders(&**orders, game, attacker, weapon, &mut visit)?;
        }
        if inputs.selections.options().drive_auto_attack() {
            // The selection is checked again, since the sweep may not have reached it.
            let seams = seams.for_selection(inputs.rules(seams));
            if let Some(selected) =
                inputs.selections.valid_target_of(attacker, inputs.world, seams, game)
            {
                visit(Choice::new(selected, Rule::Selection))?;
            }
        }
        ControlFlow::Continue(())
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
        stance: Stance,
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) {
        let table = self.driving_table(attacker, stance);
        let _ =
            table.offer(visit, |visit| self.offer_orders_and_selection(attacker.id, weapon, visit));
    }

    #[inline]
    fn standing(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        stance: Stance,
        target: &EntityRef<Id>,
    ) -> Standing {
        let by_threat = self.driving_table(attacker, stance).standing(target.id);
        let Some(orders) = &self.seams.orders else { return by_threat };
        by_threat.max(orders.standing(self.game, &attacker.pair(target).with_weapon(weapon)))
    }

    #[inline]
    fn rules_out(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> bool {
        let Some(orders) = &self.seams.orders else { return false };
        orders.rules_out(self.game, &attacker.pair(target).with_weapon(weapon))
    }

    #[inline]
    fn is_busy(&self, attacker: Id) -> bool {
        self.inputs.abilities.stops_weapons(attacker)
    }

    /// Without this, each mob of a train that cannot reach its target would check all the others.
    #[inline]
    fn may_take_from(&self, attacker: &EntityRef<Id>, side: Side) -> bool {
        let is_on_side = |(source, hint)| {
            self.find(source, hint).is_some_and(|source| {
                source.is_on_players_side(self.inputs.world) == side.player_owned
            })
        };
        let table = self.inputs.threat.view(attacker.id, attacker.slot);
        table.is_some_and(|table| table.sources().any(is_on_side))
    }

    #[inline]
    fn names_nobody(&self, attacker: &EntityRef<Id>) -> bool {
        let WeaponInputs { threat, selections, .. } = self.inputs;
        self.seams.orders.is_none()
            && threat.view(attacker.id, attacker.slot).is_none()
            && (!selections.options().drive_auto_attack()
                || selections.last_target_of(attacker.id).is_none())
    }

    /// A seam may answer differently after any action.
    fn is_quiet(&self) -> bool {
        self.is_quiet && !self.seams.has_say_in_targets()
    }

    #[inline]
    fn is_vacant(&self, search: &Search, except: Slot, wants: impl Fn(Side) -> bool) -> bool {
        self.inputs.world.is_vacant(search, except, wants)
    }

    #[inline]
    fn prefetch(&self, slot: Slot) {
        self.inputs.world.prefetch(slot);
        self.inputs.threat.prefetch(slot);
    }

    #[inline]
    fn likely_target(&self, attacker: Id, hint: Slot) -> Option<Slot> {
        self.inputs.threat.view(attacker, hint)?.leader_hint()
    }
}
