//! The game's seams that only answer questions, and how they are lent to the cores for one call.

mod adapters;
mod capabilities;
mod interest;
mod stats;

use std::sync::Arc;

use selection_core::{
    AbilityCheck, AbilityTuning, EntityId, Game, LineOfSight, Providers, Visibility,
    for_hosts::SideRules,
};
use targeting_core::{
    AnswersCall, AttackCadence, AttackSeams, EngagementSeams, FireGate, Interest, NoticeRadius,
    SelectionSeams, Selectors, TargetHealth, TargetOrders, TargetPolicy, TargetSelector,
    TargetingOptions, for_hosts::selection_seams,
};

use self::adapters::{BoxedHostility, CooldownStat};
use crate::config::WorldOptions;

pub(crate) use self::{
    adapters::{DamageFn, Hint, Hinted, OrdersFn, WithDamage},
    capabilities::Capabilities,
};
pub use self::{
    interest::RadiusInterest,
    stats::{StatLookup, Stats},
};

pub(crate) struct Seams<Id, G: Game> {
    /// `None` for a stock rule.
    pub(crate) hostility: Option<BoxedHostility<Id, G>>,
    pub(crate) visibility: Option<Box<dyn Visibility<Id, G> + Send + Sync>>,
    pub(crate) exclude_non_combatants: bool,
    pub(crate) line_of_sight: Option<Box<dyn LineOfSight<Id, G> + Send + Sync>>,
    pub(crate) notice_radius: Option<Box<dyn NoticeRadius<Id, G> + Send + Sync>>,
    pub(crate) answers_call: Option<Box<dyn AnswersCall<Id, G> + Send + Sync>>,
    pub(crate) own_cadence: Arc<dyn AttackCadence<Id, G> + Send + Sync>,
    /// The game's own, behind the cooldown stat if the options name one.
    cadence: Arc<dyn AttackCadence<Id, G> + Send + Sync>,
    pub(crate) selector: Option<Box<dyn TargetSelector<Id, G> + Send + Sync>>,
    pub(crate) selectors: Selectors<Id, G>,
    pub(crate) orders: Option<Box<dyn TargetOrders<Id, G> + Send + Sync>>,
    pub(crate) gate: Option<Box<dyn FireGate<Id, G> + Send + Sync>>,
    pub(crate) health: Option<Box<dyn TargetHealth<Id, G> + Send + Sync>>,
    pub(crate) interest: Box<dyn Interest<Id, G> + Send + Sync>,
    pub(crate) has_own_interest: bool,
    pub(crate) policy: Box<dyn TargetPolicy<Id, G> + Send + Sync>,
    pub(crate) providers: Providers<Id, G>,
    pub(crate) check: Option<Box<dyn AbilityCheck<Id, G> + Send + Sync>>,
    pub(crate) tuning: Option<Box<dyn AbilityTuning<Id, G> + Send + Sync>>,
    /// The weapons' cadence may hold them too.
    pub(crate) stats: Option<Arc<dyn Stats<Id, G> + Send + Sync>>,
}

impl<Id: EntityId, G: Game> Seams<Id, G> {
    pub(crate) fn new() -> Self {
        Self {
            hostility: None,
            visibility: None,
            exclude_non_combatants: false,
            line_of_sight: None,
            notice_radius: None,
            answers_call: None,
            own_cadence: Arc::new(()),
            cadence: Arc::new(()),
            selector: None,
            selectors: Selectors::new(),
            orders: None,
            gate: None,
            health: None,
            interest: Box::new(()),
            has_own_interest: false,
            policy: Box::new(()),
            providers: Providers::new(),
            check: None,
            tuning: None,
            stats: None,
        }
    }

    /// Sets up the stock seams that options describe.
    pub(crate) fn configure(&mut self, world: &WorldOptions, targeting: &TargetingOptions) {
        self.exclude_non_combatants = targeting.exclude_non_combatants();
        if !self.has_own_interest {
            self.interest = Box::new(RadiusInterest::new(world));
        }
        let cadence = Arc::clone(&self.own_cadence);
        self.cadence = match targeting.cooldown_stat_id().zip(self.stats.clone()) {
            Some((stat, stats)) => Arc::new(CooldownStat { stat, stats, cadence }),
            None => cadence,
        };
    }

    pub(crate) fn for_selection<'a>(
        &'a self,
        rules: SideRules<'a, Id, G>,
    ) -> SelectionSeams<'a, Id, G> {
        selection_seams(rules).with_interest(&*self.interest).with_policy(&*self.policy)
    }

    pub(crate) fn for_engagement(&self) -> EngagementSeams<'_, Id, G> {
        let mut seams = EngagementSeams::new();
        if let Some(line_of_sight) = &self.line_of_sight {
            seams = seams.with_line_of_sight(&**line_of_sight);
        }
        if let Some(seam) = &self.notice_radius {
            seams = seams.with_notice_radius(&**seam);
        }
        if let Some(seam) = &self.answers_call {
            seams = seams.with_answers_call(&**seam);
        }
        seams
    }

    /// Whether the game is asked about the targets of a weapon that names no selector.
    pub(crate) fn has_say_in_targets(&self) -> bool {
        self.hostility.is_some()
            || self.visibility.is_some()
            || self.line_of_sight.is_some()
            || self.orders.is_some()
            || self.health.is_some()
            || self.selector.is_some()
    }

    /// All that weapons ask of the game alone. The bridges add hostility and orders.
    pub(crate) fn for_weapons(&self) -> AttackSeams<'_, Id, G> {
        let mut seams =
            AttackSeams::new().with_cadence(&*self.cadence).with_named_selectors(&self.selectors);
        if let Some(line_of_sight) = &self.line_of_sight {
            seams = seams.with_line_of_sight(&**line_of_sight);
        }
        if let Some(selector) = &self.selector {
            seams = seams.with_selector(&**selector);
        }
        if let Some(gate) = &self.gate {
            seams = seams.with_may_fire(&**gate);
        }
        if let Some(health) = &self.health {
            seams = seams.with_health(&**health);
        }
        seams
    }
}
