//! Engagement's state: a record for each entity, the packs, and the schedules that follow from them.

mod casters;
mod check_queue;
mod credit;
mod pack_members;
mod packs;
mod persist;
mod record;

use alloc::{
    collections::{BTreeSet, VecDeque},
    string::String,
    sync::Arc,
    vec::Vec,
};
use core::time::Duration;

use derive_where::derive_where;
use hashbrown::{HashMap, HashSet};
use selection_core::{EntityId, Point};
use targeting_support::{
    EventQueue, clone_reusing,
    collections::Links,
    lookups::WatcherLookup,
    time::{self, Time},
};

use self::check_queue::CheckQueue;
use super::{
    error::EngagementOptionError,
    event::{EngagementEvent, EngagementReport, WatcherState},
    options::{Config, EngagementOptions, WatcherProfile},
};

pub(crate) use self::packs::PackKey;
use self::packs::Packs;
pub use self::persist::EngagementSnapshot;
pub(crate) use self::record::{Combat, Fight, Phase, Place, Record, Timer, Urgency, Watcher};

/// Checks of low urgency are sure of one part in this many of the budget.
const LOW_SHARE: usize = 8;

/// Starts and ends fights: aggro, social aggro, packs, leashes, evading, combat state and kill
/// credit.
///
/// A *watcher* is a mob with an aggro profile. Read the state here. To change or tick it without a
/// host, call [`edit`](Self::edit) with your world and threat tables.
///
/// ```
/// use std::time::Duration;
/// use targeting_core::*;
///
/// fn tick(engagement: &mut Engagement<u64>, world: &dyn World<u64>, threat: &mut dyn ThreatLink<u64>) {
///     engagement.edit(world, threat).tick(Duration::from_millis(50), &EngagementSeams::<u64>::new(), &());
///     while let Some(event) = engagement.poll_event() {
///         if let EngagementEvent::StateChanged { watcher, new: WatcherState::Returning, .. } = event {
///             println!("{watcher} walks to {:?}", engagement.home_of(watcher));
///         }
///     }
/// }
///
/// let wolves = EngagementOptions::default().with_auto_watch_npcs(true).with_notice_radius(12.0);
/// let engagement = Engagement::<u64>::new(wolves.with_leash_radius(40.0))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Engagement<Id> {
    config: Arc<Config>,
    state: State<Id>,
    events: EventQueue<EngagementEvent<Id>>,
    /// Scratch: those that this tick has yet to check, the next one last.
    to_check: Vec<Id>,
    /// The watchers that this tick has checked and that have abilities to use.
    casters: VecDeque<Id>,
}

clone_reusing!(Engagement<Id> { config, state, events, to_check, casters });

/// All that a snapshot, a checkpoint and the checksum cover.
#[derive(Debug)]
#[derive_where(Default)]
struct State<Id> {
    now: Time,
    records: HashMap<Id, Record<Id>>,
    packs: Packs<Id>,
    report: EngagementReport,
    indexes: Indexes<Id>,
}

clone_reusing!(State<Id> { now, records, packs, report, indexes });

/// What follows from the records. `change` keeps it in step.
#[derive(Debug)]
#[derive_where(Default)]
struct Indexes<Id> {
    /// By [`Urgency`].
    checks: [CheckQueue<Id>; 2],
    timers: BTreeSet<(Time, Id, Timer)>,
    returning: HashSet<Id>,
    /// From each entity to those whose kill credit names it.
    credits: Links<Id>,
    /// Those whose kill credit waits for the end of this tick. Some may have stopped waiting.
    enemy_fell: BTreeSet<Id>,
}

clone_reusing!(Indexes<Id> { checks, timers, returning, credits, enemy_fell });

impl<Id: EntityId> Indexes<Id> {
    fn move_check(&mut self, id: Id, old: Option<(Urgency, Time)>, new: Option<(Urgency, Time)>) {
        if old != new {
            old.inspect(|&(urgency, at)| self.checks[urgency as usize].remove(at, id));
            new.inspect(|&(urgency, at)| self.checks[urgency as usize].insert(at, id));
        }
    }
}

impl<Id: EntityId> Default for Engagement<Id> {
    fn default() -> Self {
        Self::empty(Config::new(EngagementOptions::default()))
    }
}

/// Reading.
impl<Id: EntityId> Engagement<Id> {
    /// Creates engagement with these options and no watchers.
    ///
    /// # Errors
    ///
    /// [`EngagementOptionError::Option`] or [`EngagementOptionError::Profile`] for the first option
    /// that is out of range.
    pub fn new(options: EngagementOptions) -> Result<Self, EngagementOptionError> {
        options.validate()?;
        Ok(Self::empty(Config::new(options)))
    }

    /// Returns the current options.
    pub fn options(&self) -> &EngagementOptions {
        &self.config.options
    }

    /// Removes and returns the oldest unread event.
    pub fn poll_event(&mut self) -> Option<EngagementEvent<Id>> {
        self.events.poll(|count| EngagementEvent::Lost { count })
    }

    /// Returns the counts of the latest tick.
    pub fn report(&self) -> EngagementReport {
        self.state.report
    }

    /// Returns whether a mob is idle, fighting or returning home. `None` if the entity is not a
    /// watcher.
    #[inline]
    pub fn state_of(&self, entity: Id) -> Option<WatcherState> {
        self.record(entity)?.state()
    }

    /// Returns the entity's aggro profile, or `None` if it is not a watcher.
    pub fn profile_of(&self, entity: Id) -> Option<&WatcherProfile> {
        self.watcher(entity).map(|watcher| &self.config.profiles[watcher.profile].profile)
    }

    /// Returns the position that a mob returns to when it resets. For an idle mob it is `None`,
    /// unless you have set a home.
    pub fn home_of(&self, watcher: Id) -> Option<Point> {
        let Watcher { phase, fixed_home, .. } = self.watcher(watcher)?;
        match *phase {
            Phase::Idle => fixed_home.map(Place::point),
            Phase::Fighting(Fight { home, .. })
            | Phase::Returning { home }
            | Phase::Charmed { home } => Some(home.point()),
        }
    }

    /// Returns the point that a mob's leash radius is measured from. `None` unless the mob is
    /// fighting.
    pub fn anchor_of(&self, watcher: Id) -> Option<Point> {
        self.fight(watcher).map(|fight| fight.anchor.point())
    }

    /// Returns every member of a mob's pack, including the mob, in id order. It is empty if the mob
    /// has no pack.
    pub fn pack_of(&self, watcher: Id) -> &[Id] {
        if self.watcher(watcher).is_some() { self.members_with(watcher) } else { &[] }
    }

    /// Returns whether the entity is in a fight, or was in one within the last
    /// `combat_linger_seconds`.
    pub fn is_in_combat(&self, entity: Id) -> bool {
        self.state.records.get(&entity).is_some_and(|record| record.combat != Combat::Out)
    }

    /// Returns whether the entity is evading: it is returning home, and its profile has `evades`.
    /// Deal it no damage while it is.
    #[inline]
    pub fn is_evading(&self, entity: Id) -> bool {
        self.is_returning(entity) && self.profile_of(entity).is_some_and(|profile| profile.evades)
    }

    pub(crate) fn profile_name(&self, watcher: Id) -> Option<&str> {
        self.config.profiles[self.role(watcher)?.profile].name.as_deref()
    }

    pub(crate) fn returning(&self) -> &HashSet<Id> {
        &self.state.indexes.returning
    }

    pub(crate) fn is_taken_over(&self, entity: Id) -> bool {
        self.role(entity).is_some() && self.watcher(entity).is_none()
    }

    pub(crate) fn needs_gains(&self) -> bool {
        self.config.has_time_limits
    }

    pub(super) fn config(&self) -> &Config {
        &self.config
    }

    pub(super) fn now(&self) -> Time {
        self.state.now
    }

    pub(super) fn record(&self, entity: Id) -> Option<&Record<Id>> {
        self.state.records.get(&entity)
    }

    #[inline]
    pub(super) fn watcher(&self, entity: Id) -> Option<&Watcher> {
        self.record(entity)?.uncharmed()
    }

    /// Like [`watcher`](Self::watcher), even while a player has taken it over.
    #[inline]
    pub(super) fn role(&self, entity: Id) -> Option<&Watcher> {
        self.record(entity)?.watcher.as_ref()
    }

    pub(super) fn idle_profile(&self, entity: Id) -> Option<&WatcherProfile> {
        let watcher =
            self.watcher(entity).filter(|watcher| watcher.phase.state() == WatcherState::Idle)?;
        Some(&self.config.profiles[watcher.profile].profile)
    }

    pub(super) fn fight(&self, watcher: Id) -> Option<Fight> {
        match self.watcher(watcher)?.phase {
            Phase::Fighting(fight) => Some(fight),
            _ => None,
        }
    }

    pub(super) fn is_returning(&self, entity: Id) -> bool {
        self.state.indexes.returning.contains(&entity)
    }

    fn empty(config: Arc<Config>) -> Self {
        Self {
            config,
            state: State::default(),
            events: EventQueue::default(),
            to_check: Vec::new(),
            casters: VecDeque::new(),
        }
    }
}

/// Changing records.
impl<Id: EntityId> Engagement<Id> {
    /// Reports that a mob has attacked or cast, which restarts its `give_up_seconds` timer. A host
    /// does this for you.
    #[inline]
    pub fn report_attack(&mut self, watcher: Id) {
        if let Some(fight) = self.state.records.get_mut(&watcher).and_then(Record::fight_mut) {
            fight.active_at = self.state.now;
        }
    }

    /// Applies a change to an entity's record, and keeps the schedules in step with it.
    pub(super) fn change<R>(&mut self, id: Id, change: impl FnOnce(&mut Record<Id>) -> R) -> R {
        let State { records, packs, indexes, .. } = &mut self.state;
        let record = records.entry(id).or_default();
        let old_check = record.next_check;
        let old_timers = record.timers();
        let old_state = record.state();
        let result = change(record);
        indexes.move_check(id, old_check, record.next_check);
        let Indexes { timers, returning, .. } = indexes;
        if record.timers() != old_timers {
            for (at, timer) in old_timers.into_iter().flatten() {
                timers.remove(&(at, id, timer));
            }
            timers.extend(record.timers().into_iter().flatten().map(|(at, timer)| (at, id, timer)));
        }
        let (state, pack) = (record.state(), record.watcher.as_ref().and_then(|role| role.pack));
        if state != old_state {
            if state == Some(WatcherState::Returning) {
                returning.insert(id);
            } else if old_state == Some(WatcherState::Returning) {
                returning.remove(&id);
            }
            pack.inspect(|&key| packs.change_state(key, id, old_state, state));
        }
        // The change may have been to its leash or its profile.
        pack.inspect(|&key| packs.untie(key, id));
        if record.is_blank() {
            records.remove(&id);
        }
        result
    }

    /// Changes an entity's role as a watcher, if it has one.
    pub(super) fn change_watcher(&mut self, entity: Id, change: impl FnOnce(&mut Watcher)) {
        self.change(entity, |record| record.watcher.as_mut().map(change));
    }

    /// Changes a watcher's fight, if it is in one.
    pub(super) fn change_fight(&mut self, watcher: Id, change: impl FnOnce(&mut Fight)) {
        self.change(watcher, |record| record.fight_mut().map(change));
    }

    pub(super) fn raise(&mut self, event: EngagementEvent<Id>) {
        self.events.push(event);
    }
}

/// Scheduling.
impl<Id: EntityId> Engagement<Id> {
    /// Makes sure of a check by then, with at least this urgency.
    pub(super) fn check_by(&mut self, id: Id, urgency: Urgency, at: Time) {
        self.schedule_check(id, |scheduled| match scheduled {
            Some((Urgency::High, scheduled)) => (Urgency::High, scheduled.min(at)),
            Some((Urgency::Low, scheduled)) => (urgency, scheduled.min(at)),
            None => (urgency, at),
        });
    }

    /// Replaces an entity's next check. It is the commonest change, so it skips what `change` does for the others.
    pub(super) fn schedule_check(
        &mut self,
        id: Id,
        next: impl FnOnce(Option<(Urgency, Time)>) -> (Urgency, Time),
    ) {
        let record = self.state.records.entry(id).or_default();
        let old = record.next_check;
        record.next_check = Some(next(old));
        self.state.indexes.move_check(id, old, record.next_check);
    }

    pub(crate) fn all_casts(&self) -> impl Iterator<Item = (Option<&str>, &[String])> {
        self.config.profiles.iter().map(|named| (named.name.as_deref(), named.profile.casts()))
    }

    pub(crate) fn begin_tick(&mut self, dt: Duration) {
        self.events.trim(self.config.options.max_unread_events);
        self.expire_fallen();
        self.casters.clear();
        let State { now, report, indexes: Indexes { checks, .. }, .. } = &mut self.state;
        *now = time::advanced(*now, dt);
        // Whoever would be late by the next tick is due in this one.
        let horizon = (time::after(*now, dt) - 1).max(*now);
        let budget = self.config.options.max_checks_per_tick as usize;
        let [high, low] = [Urgency::High, Urgency::Low]
            .map(|urgency| checks[urgency as usize].count_due(horizon));
        let due = |urgency: Urgency| checks[urgency as usize].due(horizon);
        // A budget too small to split goes to whichever has waited longer.
        let low_is_older = due(Urgency::Low).next() < due(Urgency::High).next();
        let low_share = (budget / LOW_SHARE).max(low_is_older.into());
        let low_served = low.min(low_share.max(budget.saturating_sub(high)));
        let served =
            due(Urgency::High).take(budget - low_served).chain(due(Urgency::Low).take(low_served));

        self.to_check.clear();
        self.to_check.extend(served.map(|(_, id)| id));
        self.to_check.reverse();
        let checks = self.to_check.len();
        *report = EngagementReport { checks, backlog: high + low - checks };
    }

    /// Takes the next entity that this tick checks.
    pub(super) fn next_to_check(&mut self) -> Option<Id> {
        self.to_check.pop()
    }

    /// The first timer whose time has come. It stays until its record changes.
    pub(super) fn due_timer(&self) -> Option<(Id, Timer)> {
        let &(at, entity, timer) = self.state.indexes.timers.first()?;
        (at <= self.now()).then_some((entity, timer))
    }
}

#[doc(hidden)]
impl<Id: EntityId> WatcherLookup<Id> for Engagement<Id> {
    fn is_watcher(&self, entity: Id) -> bool {
        self.watcher(entity).is_some()
    }

    fn is_evading(&self, entity: Id) -> bool {
        self.is_evading(entity)
    }
}
