//! The game's seams, boxed, and how they are lent to the cores for one call.

use std::sync::Arc;

use selection_core::{
    AbilityCheck, AbilityEffect, AbilityStore, Alliances, EntityId, Game, LineOfSight, Providers,
    Visibility,
    internal::{Factions, Grudges, Referee},
};
use targeting_core::{
    AnswersCall, AttackAction, AttackCadence, AttackSeams, Engagement, EngagementSeams, FireGate,
    Interest, Nearest, NoticeRadius, SelectionSeams, Selectors, TargetHealth, TargetOrders,
    TargetPolicy, TargetSelector, TargetingOptions,
};

use crate::{
    bridges::{
        cooldown_stat::CooldownStat,
        hostility::{BoxedHostility, Threat},
    },
    config::WorldOptions,
    interest::RadiusInterest,
    simulation::Simulation,
    stats::Stats,
};

pub(crate) type BoxedAction<Id, G> = Box<dyn AttackAction<Id, G, Simulation<Id>> + Send + Sync>;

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
    pub(crate) selector: Box<dyn TargetSelector<Id, G> + Send + Sync>,
    pub(crate) selectors: Selectors<Id, G>,
    pub(crate) orders: Option<Box<dyn TargetOrders<Id, G> + Send + Sync>>,
    pub(crate) gate: Option<Box<dyn FireGate<Id, G> + Send + Sync>>,
    pub(crate) health: Option<Box<dyn TargetHealth<Id, G> + Send + Sync>>,
    pub(crate) interest: Box<dyn Interest<Id, G> + Send + Sync>,
    pub(crate) has_own_interest: bool,
    pub(crate) policy: Box<dyn TargetPolicy<Id, G> + Send + Sync>,
    pub(crate) providers: Providers<Id, G>,
    pub(crate) check: Option<Box<dyn AbilityCheck<Id, G> + Send + Sync>>,
    /// The weapons' cadence may hold them too.
    pub(crate) stats: Option<Arc<dyn Stats<Id, G> + Send + Sync>>,
    /// `None` for the built-in store.
    pub(crate) store: Option<Box<dyn AbilityStore<Id, G> + Send + Sync>>,
    pub(crate) effect: Box<dyn AbilityEffect<Id, G, Simulation<Id>> + Send + Sync>,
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
            selector: Box::new(Nearest),
            selectors: Selectors::new(),
            orders: None,
            gate: None,
            health: None,
            interest: Box::new(()),
            has_own_interest: false,
            policy: Box::new(()),
            providers: Providers::new(),
            check: None,
            stats: None,
            store: None,
            effect: Box::new(()),
        }
    }

    /// Sets up the stock seams that options describe.
    pub(crate) fn follow_options(&mut self, world: &WorldOptions, targeting: &TargetingOptions) {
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

    /// The rule on who may fight whom, which every piece is given.
    #[inline]
    pub(crate) fn referee<'a>(
        &'a self,
        alliances: &'a Option<Alliances>,
        grudges: Option<&'a dyn Grudges<Id>>,
    ) -> Referee<'a, Id, G> {
        let factions = match &self.hostility {
            Some(own) => Factions::Own(&**own),
            None => Factions::stock(alliances.as_ref(), grudges),
        };
        let visibility = self.visibility.as_ref().map(|seam| &**seam as _);
        let excludes_non_combatants = self.exclude_non_combatants;
        Referee { factions, watchers: None, visibility, excludes_non_combatants }
    }

    /// The same with all that bears on whom an entity may attack or cast at.
    #[inline]
    pub(crate) fn combat_referee<'a>(
        &'a self,
        alliances: &'a Option<Alliances>,
        threat: &'a Threat<Id>,
        engagement: &'a Engagement<Id>,
    ) -> Referee<'a, Id, G> {
        Referee { watchers: Some(engagement), ..self.referee(alliances, threat.grudges()) }
    }

    pub(crate) fn for_selection<'a>(
        &'a self,
        referee: Referee<'a, Id, G>,
    ) -> SelectionSeams<'a, Id, G> {
        SelectionSeams::new()
            .with_interest(&*self.interest)
            .with_policy(&*self.policy)
            .with_referee(referee)
    }

    pub(crate) fn for_engagement<'a>(
        &'a self,
        referee: Referee<'a, Id, G>,
    ) -> EngagementSeams<'a, Id, G> {
        let mut seams = EngagementSeams::new().with_referee(referee);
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

    /// All that weapons ask of the game alone. The bridges add hostility and orders.
    pub(crate) fn for_weapons(&self) -> AttackSeams<'_, Id, G> {
        let mut seams = AttackSeams::new()
            .with_cadence(&*self.cadence)
            .with_selector(&*self.selector)
            .with_named_selectors(&self.selectors);
        if let Some(line_of_sight) = &self.line_of_sight {
            seams = seams.with_line_of_sight(&**line_of_sight);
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
