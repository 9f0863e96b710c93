//! Threat and engagement joined, for a game with no host.

use alloc::vec::Vec;
use core::{fmt, time::Duration};

use selection_core::{DefaultSides, EntityId, Game, World, for_hosts::Hostility};
use targeting_support::lookups::OneWatcher;
use threat_core::{
    ThreatEditor, ThreatError, ThreatOutcome, ThreatService, ThreatTables,
    for_hosts::{Environment, HostedTables, edit_threat, to_threat},
};

use super::{link::TableLink, orders::ThreatOrders, surroundings::WorldSurroundings};
use crate::{
    attack::{AttackSeams, Attackers, StandaloneWorld, TargetingService},
    engagement::{Engagement, EngagementEditor, EngagementReport, EngagementSeams},
};

/// Threat tables and engagement over your own world, kept in step as a host keeps them.
///
/// Whoever enters or leaves a table starts or ends a fight, however that came about, and a mob that is
/// returning home takes no threat. It borrows the cores, so make it anew for each call or each tick.
///
/// From the first one on, the tables note each such change until the next one passes it on. So do not
/// stop using it with tables that you go on changing, and take snapshots after a tick.
///
/// ```
/// use std::collections::BTreeMap;
/// use targeting_core::*;
/// use threat_core::ThreatTables;
///
/// let (wolf, archer) = (1_u64, 2);
/// let world = BTreeMap::from([(wolf, EntityState::npc([0.0; 3])), (archer, EntityState::player([20.0, 0.0, 0.0]))]);
/// let (mut threat, mut engagement) = (ThreatTables::default(), Engagement::default());
///
/// let mut fights = Fights::new(&mut threat, &mut engagement, &world);
/// fights.edit_engagement(|engagement| engagement.watch(wolf))?;
/// fights.report_damage(archer, wolf, 40.0)?;
/// assert_eq!(engagement.state_of(wolf), Some(WatcherState::Fighting));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Fights<'a, Id: EntityId> {
    threat: &'a mut ThreatTables<Id>,
    engagement: &'a mut Engagement<Id>,
    world: &'a dyn World<Id>,
}

impl<'a, Id: EntityId> Fights<'a, Id> {
    /// Joins the two, and catches up with whatever was done to the tables since they were last joined.
    pub fn new(
        threat: &'a mut ThreatTables<Id>,
        engagement: &'a mut Engagement<Id>,
        world: &'a dyn World<Id>,
    ) -> Self {
        if !threat.has_journal() {
            // Entries from before now start fights, unless they came from a snapshot with their fights.
            let mut unknown = Vec::new();
            for holder in
                threat.all_holders().into_iter().filter(|&id| !engagement.is_in_combat(id))
            {
                unknown.extend(threat.ranked(holder).iter().map(|line| (holder, line.source)));
            }
            threat.start_journal(unknown);
        }
        let mut fights = Self { threat, engagement, world };
        fights.pass_journal();
        fights
    }

    /// Changes the tables, as with a taunt or a redirect.
    pub fn edit_threat<R>(&mut self, change: impl FnOnce(&mut ThreatEditor<'_, Id>) -> R) -> R {
        let surroundings = self.surroundings();
        let env = Environment::new(&surroundings).closed_to(self.engagement.returning());
        let result = change(&mut edit_threat(self.threat, env));
        self.pass_journal();
        result
    }

    /// Changes engagement, as by watching a mob, linking a pack or reporting an arrival.
    pub fn edit_engagement<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> R {
        let result = self.with_editor(&|_, _| None, change);
        self.pass_journal();
        result
    }

    /// Reports a hit: the victim gains threat from the attacker, times `damage_factor`, and fights back.
    ///
    /// # Errors
    ///
    /// If the damage is negative or not finite, the two are one, or either is dead or not in the world.
    pub fn report_damage(
        &mut self,
        attacker: Id,
        victim: Id,
        damage: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        let amount = to_threat(damage, self.threat.options().damage_factor())?;
        let outcome = self.edit_threat(|threat| threat.add(victim, attacker, amount))?;
        self.edit_engagement(|engagement| engagement.report_hit(attacker, victim));
        Ok(outcome)
    }

    /// Reports a heal. Its threat, times `healing_factor`, is split over the healed one's enemies, whose
    /// number it returns.
    ///
    /// # Errors
    ///
    /// If the healing is negative or not finite, or either entity is dead or not in the world.
    pub fn report_healing(
        &mut self,
        healer: Id,
        healed: Id,
        healing: f64,
    ) -> Result<usize, ThreatError<Id>> {
        let amount = to_threat(healing, self.threat.options().healing_factor())?;
        self.edit_threat(|threat| threat.assist(healer, healed, amount))
    }

    /// Reports a death, once the world shows it. The entity's table becomes its kill credit.
    pub fn kill(&mut self, entity: Id) {
        self.edit_engagement(|engagement| engagement.report_death(entity));
        self.edit_threat(|threat| threat.remove(entity));
    }

    /// Reports a despawn, once the world shows it. A later entity with the same id starts clean.
    pub fn remove(&mut self, entity: Id) {
        self.edit_engagement(|engagement| engagement.report_departure(entity));
        self.edit_threat(|threat| threat.remove(entity));
    }

    /// Lets `dt` pass for both cores. A watcher that has its target in `melee_range` does not give up.
    pub fn tick<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> EngagementReport {
        self.run_tick(dt, seams, game, &|_, _| None)
    }

    /// Like [`tick`](Self::tick), and a watcher that is attached does not give up while its weapons could
    /// hit someone. `weapon_seams` are the game's own: threat's orders and sides are added here.
    pub fn tick_with_weapons<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        attackers: &Attackers<Id>,
        weapon_seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> EngagementReport {
        let world = self.world;
        self.run_tick(dt, seams, game, &|tables, watcher| {
            let only = OneWatcher(watcher);
            let orders = ThreatOrders::new(tables).with_orders(weapon_seams.orders);
            let mut seams = AttackSeams { orders: &orders, ..*weapon_seams };
            if let Hostility::Players(sides) = &mut seams.rules.hostility {
                *sides = DefaultSides::new().with_threat(tables).with_watchers(&only);
            }
            let context = StandaloneWorld::context(attackers.options(), world, &seams, game);
            attackers.is_attached(watcher).then(|| attackers.can_hit_in(watcher, &context))
        })
    }

    fn run_tick<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
        can_hit: &dyn Fn(&ThreatTables<Id>, Id) -> Option<bool>,
    ) -> EngagementReport {
        self.threat.advance_with(dt, &self.surroundings());
        // The clock moves first, so that what has just expired counts as happening now.
        self.engagement.begin_tick(dt);
        self.pass_journal();
        self.with_editor(can_hit, |editor| editor.finish_tick(seams.rules, seams, game));
        self.pass_journal();
        self.engagement.report()
    }

    fn pass_journal(&mut self) {
        // Engagement changes tables in turn, as when a pack joins in, and that adds to the journal.
        while !self.threat.journal().is_empty() {
            let journal = self.threat.take_journal();
            self.with_editor(&|_, _| None, |editor| {
                journal
                    .into_iter()
                    .for_each(|(holder, source)| editor.report_threat(holder, source));
            });
        }
    }

    fn with_editor<R>(
        &mut self,
        can_hit: &dyn Fn(&ThreatTables<Id>, Id) -> Option<bool>,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> R {
        let surroundings = self.surroundings();
        let mut link =
            TableLink { tables: self.threat, env: Environment::new(&surroundings), can_hit };
        change(&mut self.engagement.edit(self.world, &mut link))
    }

    fn surroundings(&self) -> WorldSurroundings<'a, dyn World<Id> + 'a> {
        WorldSurroundings::new(self.world, self.threat.options())
    }
}

impl<Id: EntityId> fmt::Debug for Fights<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fights").finish_non_exhaustive()
    }
}
