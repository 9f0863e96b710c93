//! Threat and engagement joined, for a game with no host.

use core::{fmt, time::Duration};

use selection_core::{
    DefaultSides, EntityId, Game, Status, TargetHostility, World,
    for_hosts::{FightView, SideRules},
};
use threat_core::{
    ThreatEditor, ThreatError, ThreatOutcome, ThreatService, ThreatTables,
    for_hosts::{Detail, Environment, HostedTables, edit_threat, to_threat},
};

use super::{
    link::{CanHit, TableLink, journal_detail, pass_notes},
    orders::ThreatOrders,
    sides::SidedSurroundings,
    surroundings::WorldSurroundings,
};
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
    rules: SideRules<'a, Id, ()>,
}

impl<'a, Id: EntityId> Fights<'a, Id> {
    /// Joins the two under the default hostility. Each call first catches up with whatever was done to the tables since they were last joined.
    pub fn new(
        threat: &'a mut ThreatTables<Id>,
        engagement: &'a mut Engagement<Id>,
        world: &'a dyn World<Id>,
    ) -> Self {
        let is_first = threat.journal().detail == Detail::Nothing;
        threat.journal_mut().detail = journal_detail(engagement);
        if is_first {
            // Entries from before now start fights, unless they came from a snapshot with their fights.
            for holder in
                threat.all_holders().into_iter().filter(|&id| !engagement.is_in_combat(id))
            {
                for line in threat.ranked(holder) {
                    threat.journal_mut().note_entry(holder, line.source);
                }
            }
        }
        Self { threat, engagement, world, rules: SideRules::DEFAULT }
    }

    /// Sets who is whose friend. No hit, heal or pack puts an entity in a friend's table. A closure can borrow
    /// your game's state, as the fights are made anew for each call.
    #[must_use]
    pub fn with_hostility(self, hostility: &'a dyn TargetHostility<Id>) -> Self {
        Self { rules: self.rules.under(hostility), ..self }
    }

    /// Changes the tables, as with a taunt or a redirect.
    pub fn edit_threat<R>(&mut self, change: impl FnOnce(&mut ThreatEditor<'_, Id>) -> R) -> R {
        self.edit_tables(false, change)
    }

    /// Changes engagement, as by watching a mob, linking a pack or reporting an arrival.
    pub fn edit_engagement<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> R {
        self.pass_journal();
        let result = self.with_editor(&|_, _, _| None, change);
        self.pass_journal();
        result
    }

    /// Reports a hit: the victim gains threat from the attacker, times `damage_factor`, and fights back.
    /// A hit between friends is ignored.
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
        let outcome = self.edit_tables(true, |threat| threat.add(victim, attacker, amount))?;
        if self.engagement.is_evading(victim) {
            return Ok(ThreatOutcome::Evaded);
        }
        let are_friends =
            || self.surroundings().view.are_friends_among(Some(self.engagement), victim, attacker);
        if outcome != ThreatOutcome::Ignored || !are_friends() {
            self.edit_engagement(|engagement| engagement.report_damage(attacker, victim, damage));
        }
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
        let holders = self.edit_tables(true, |threat| threat.assist(healer, healed, amount))?;
        self.edit_engagement(|engagement| engagement.report_healing(healer, healed));
        Ok(holders)
    }

    /// Reports a change of an entity's [`Status`] from `before`, once the world shows it.
    pub fn report_status(&mut self, entity: Id, before: Status) {
        self.edit_threat(|threat| threat.review(entity));
        self.edit_engagement(|engagement| engagement.report_status(entity, before));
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
        self.run_tick(dt, seams, game, &|_, _, _| None)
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
        self.run_tick(dt, seams, game, &|tables, watchers, watcher| {
            let orders = ThreatOrders::new(tables).with_orders(weapon_seams.orders);
            let mut seams = AttackSeams { orders: &orders, ..*weapon_seams };
            seams.rules.fights = DefaultSides::new().with_threat(tables).with_watchers(watchers);
            let context = StandaloneWorld::context(attackers.options(), world, &seams, game);
            attackers.is_attached(watcher).then(|| attackers.can_hit_in(watcher, &context))
        })
    }

    fn run_tick<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
        can_hit: &CanHit<'_, Id>,
    ) -> EngagementReport {
        self.pass_journal();
        self.threat.advance_with(dt, &self.surroundings());
        // The clock moves first, so that what has just expired counts as happening now.
        self.engagement.begin_tick(dt);
        self.pass_journal();
        self.with_editor(can_hit, |editor| editor.finish_tick(seams.rules, seams, game));
        self.pass_journal();
        self.engagement.report()
    }

    fn edit_tables<R>(
        &mut self,
        is_report: bool,
        change: impl FnOnce(&mut ThreatEditor<'_, Id>) -> R,
    ) -> R {
        self.pass_journal();
        let surroundings = self.surroundings();
        let env = Environment::on_host(&surroundings)
            .closed_to(self.engagement.returning())
            .among(self.engagement);
        let result =
            change(&mut edit_threat(self.threat, if is_report { env.for_reports() } else { env }));
        self.pass_journal();
        result
    }

    fn pass_journal(&mut self) {
        // Engagement changes tables in turn, as when a watcher goes home, and that adds to the journal.
        while !self.threat.journal().notes().is_empty() {
            let notes = self.threat.journal_mut().take();
            self.with_editor(&|_, _, _| None, |editor| pass_notes(editor, notes));
        }
    }

    fn with_editor<R>(
        &mut self,
        can_hit: &CanHit<'_, Id>,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> R {
        let surroundings = self.surroundings();
        let mut link =
            TableLink { tables: self.threat, env: Environment::on_host(&surroundings), can_hit };
        change(&mut self.engagement.edit(self.world, &mut link))
    }

    fn surroundings(&self) -> SidedSurroundings<'a, 'a, 'a, Id, ()> {
        SidedSurroundings {
            world: WorldSurroundings::new(self.world, self.threat.options()),
            view: FightView { world: self.world, rules: self.rules, game: &() },
        }
    }
}

impl<Id: EntityId> fmt::Debug for Fights<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fights").finish_non_exhaustive()
    }
}
