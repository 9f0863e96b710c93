//! The game's seams, boxed, and how they are lent to the cores for one call.

use selection_core::{
    AbilityCheck, AbilityEffect, AbilityStore, EntityId, Game, LineOfSight, PlayerHostility,
    Providers, TargetHostility, World,
};
use targeting_core::{
    AttackAction, AttackCadence, AttackSeams, Interest, Nearest, SelectionSeams, Selections,
    Selectors, TargetHealth, TargetOrders, TargetPolicy, TargetSelector,
};
use threat_core::ThreatTables;

use crate::{
    bridges::{
        drive_targeting::Grudges, exclude_non_combatants::ExcludeNonCombatants, orders::Orders,
    },
    simulation::Simulation,
};

pub(crate) struct Seams<Id, G: Game> {
    pub(crate) hostility: ExcludeNonCombatants<Box<dyn TargetHostility<Id, G> + Send + Sync>>,
    pub(crate) has_own_hostility: bool,
    pub(crate) line_of_sight: Option<Box<dyn LineOfSight<Id, G> + Send + Sync>>,
    pub(crate) action: Box<dyn AttackAction<Id, G, Simulation<Id>> + Send + Sync>,
    pub(crate) cadence: Box<dyn AttackCadence<Id, G> + Send + Sync>,
    pub(crate) selector: Box<dyn TargetSelector<Id, G> + Send + Sync>,
    pub(crate) selectors: Selectors<Id, G>,
    pub(crate) orders: Box<dyn TargetOrders<Id, G> + Send + Sync>,
    pub(crate) health: Option<Box<dyn TargetHealth<Id, G> + Send + Sync>>,
    pub(crate) interest: Box<dyn Interest<Id, G> + Send + Sync>,
    pub(crate) policy: Box<dyn TargetPolicy<Id, G> + Send + Sync>,
    pub(crate) providers: Providers<Id, G>,
    pub(crate) check: Option<Box<dyn AbilityCheck<Id, G> + Send + Sync>>,
    /// `None` for the built-in store.
    pub(crate) store: Option<Box<dyn AbilityStore<Id, G> + Send + Sync>>,
    pub(crate) effect: Box<dyn AbilityEffect<Id, G, Simulation<Id>> + Send + Sync>,
}

impl<Id: EntityId, G: Game> Seams<Id, G> {
    pub(crate) fn new() -> Self {
        Self {
            hostility: ExcludeNonCombatants { hostility: Box::new(PlayerHostility), on: false },
            has_own_hostility: false,
            line_of_sight: None,
            action: Box::new(()),
            cadence: Box::new(()),
            selector: Box::new(Nearest),
            selectors: Selectors::new(),
            orders: Box::new(()),
            health: None,
            interest: Box::new(()),
            policy: Box::new(()),
            providers: Providers::new(),
            check: None,
            store: None,
            effect: Box::new(()),
        }
    }

    pub(crate) fn for_selection(&self) -> SelectionSeams<'_, Id, G> {
        SelectionSeams::new()
            .with_interest(&*self.interest)
            .with_policy(&*self.policy)
            .with_hostility(&self.hostility)
    }

    /// Lends the hostility that weapons and abilities go by.
    #[inline]
    pub(crate) fn with_hostility<R>(
        &self,
        threat: &ThreatTables<Id>,
        work: impl FnOnce(&dyn TargetHostility<Id, G>) -> R,
    ) -> R {
        if self.has_own_hostility || !threat.options().drive_targeting() {
            return work(&self.hostility);
        }
        work(&ExcludeNonCombatants { hostility: &Grudges(threat), on: self.hostility.on })
    }

    /// Lends all that the attackers need, bridges included.
    #[inline]
    pub(crate) fn with_attack_seams<R>(
        &self,
        world: &dyn World<Id>,
        threat: &ThreatTables<Id>,
        selections: &Selections<Id>,
        work: impl FnOnce(&AttackSeams<'_, Id, G>) -> R,
    ) -> R {
        let orders = Orders {
            world,
            threat: threat.options().drive_targeting().then_some(threat),
            selections: selections.options().drive_auto_attack().then_some(selections),
            selection_seams: self.for_selection(),
            own: &*self.orders,
        };
        self.with_hostility(threat, |hostility| {
            let mut seams = AttackSeams::new()
                .with_hostility(hostility)
                .with_orders(&orders)
                .with_cadence(&*self.cadence)
                .with_selector(&*self.selector)
                .with_named_selectors(&self.selectors);
            if let Some(line_of_sight) = &self.line_of_sight {
                seams = seams.with_line_of_sight(&**line_of_sight);
            }
            if let Some(health) = &self.health {
                seams = seams.with_health(&**health);
            }
            work(&seams)
        })
    }
}
