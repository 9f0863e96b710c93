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

/// Keeps threat tables and engagement in step over your own world, for a game without a host.
///
/// A mob starts or ends a fight whenever entities enter or leave its threat table, whatever the
/// cause. A mob that is returning home takes no threat. `Fights` only borrows the tables and the
/// engagement, so create one for each call or each tick.
///
/// Once you have used `Fights` with some tables, they record every entry and exit until the next
/// call on a `Fights` passes those to engagement. So keep using `Fights` for as long as you change
/// the tables, and take snapshots after a tick.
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
    /// Joins threat tables and engagement, with the default hostility.
    ///
    /// Each call on the result first tells engagement about any changes that you have made to the
    /// tables directly.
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

    /// Sets the hostility that decides who is a friend. No hit, heal or pack puts an entity in a
    /// friend's threat table.
    ///
    /// A closure can borrow your game state, since you create `Fights` for each call. Aggro uses
    /// the hostility of the [`EngagementSeams`] that you pass to [`tick`](Self::tick), so set it
    /// there too.
    #[must_use]
    pub fn with_hostility(self, hostility: &'a dyn TargetHostility<Id>) -> Self {
        Self { rules: self.rules.under(hostility), ..self }
    }

    /// Runs `change` on the threat tables, for example to taunt or redirect threat, and then
    /// updates engagement.
    pub fn edit_threat<R>(&mut self, change: impl FnOnce(&mut ThreatEditor<'_, Id>) -> R) -> R {
        self.edit_tables(false, change)
    }

    /// Runs `change` on engagement, for example to give a mob an aggro profile, link a pack or
    /// report a spawn.
    pub fn edit_engagement<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> R {
        self.pass_journal();
        let result = self.with_editor(&|_, _, _| None, change);
        self.pass_journal();
        result
    }

    /// Reports a hit. The attacker gains `damage` times `damage_factor` as threat on the victim,
    /// and a mob fights back.
    ///
    /// A hit between friends is ignored. If the victim is evading, this returns
    /// `ThreatOutcome::Evaded`, and you should deal no damage.
    ///
    /// # Errors
    ///
    /// If the damage is negative or not finite, the attacker is the victim, or either is dead or
    /// not in the world.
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

    /// Reports a heal. The healer gains `healing` times `healing_factor` as threat, split among the
    /// enemies of `healed`.
    ///
    /// Returns the number of those enemies.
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

    /// Reports that an entity's [`Status`] has changed. Update your world first, and pass the
    /// previous status as `before`.
    pub fn report_status(&mut self, entity: Id, before: Status) {
        self.edit_threat(|threat| threat.review(entity));
        self.edit_engagement(|engagement| engagement.report_status(entity, before));
    }

    /// Reports that an entity has died. Update your world first. The entity's threat table is saved
    /// in its kill credit.
    pub fn kill(&mut self, entity: Id) {
        self.edit_engagement(|engagement| engagement.report_death(entity));
        self.edit_threat(|threat| threat.remove(entity));
    }

    /// Reports that an entity has despawned. Update your world first. The entity's id can then be
    /// reused.
    pub fn remove(&mut self, entity: Id) {
        self.edit_engagement(|engagement| engagement.report_departure(entity));
        self.edit_threat(|threat| threat.remove(entity));
    }

    /// Runs one tick of length `dt` for both threat and engagement.
    ///
    /// A mob does not give up while its target is within `melee_range`. If your mobs have weapons,
    /// use [`tick_with_weapons`](Self::tick_with_weapons).
    pub fn tick<G: Game>(
        &mut self,
        dt: Duration,
        seams: &EngagementSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> EngagementReport {
        self.run_tick(dt, seams, game, &|_, _, _| None)
    }

    /// Like [`tick`](Self::tick), but a mob with auto-attack on does not give up while its weapons
    /// could hit someone.
    ///
    /// Pass only your own hooks in `weapon_seams`. This call adds the targets and the hostility
    /// that come from threat. It does not tick `attackers`.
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
