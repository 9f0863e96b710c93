//! All of engagement's state, and how it is read.

use alloc::{collections::BTreeSet, string::String, sync::Arc, vec::Vec};

use hashbrown::HashMap;
use selection_core::{
    EntityId, Point, Team,
    internal::{Watchers, checks, events::Events, links::Links, time::Time},
};

use super::{
    check_queue::CheckQueue,
    error::EngagementOptionError,
    event::{EngagementEvent, EngagementReport, KillCredit, WatcherState},
    options::{EngagementOptions, WatcherProfile},
    record::{Alarm, Combat, Fight, Phase, Place, Record, Urgency, Watcher},
};

/// The options in the form that checks use.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) options: EngagementOptions,
    /// The default, which has no name, and then the others by name.
    pub(crate) profiles: Vec<(Option<String>, WatcherProfile)>,
    /// How far any watcher notices.
    pub(crate) widest_notice: f32,
}

impl Rules {
    fn new(options: EngagementOptions) -> Self {
        let named =
            options.profiles.iter().map(|(name, profile)| (Some(name.clone()), profile.clone()));
        let profiles: Vec<_> =
            [(None, options.default_profile())].into_iter().chain(named).collect();
        let widest_notice =
            profiles.iter().map(|(_, profile)| profile.reach_of_notice()).fold(0.0, f32::max);
        Self { options, profiles, widest_notice }
    }

    pub(crate) fn find(&self, name: Option<&str>) -> Option<usize> {
        self.profiles.binary_search_by(|(other, _)| other.as_deref().cmp(&name)).ok()
    }
}

/// Starts and ends fights: who notices whom, calls for help, leashes, going home and combat state.
///
/// Change it through [an editor](Self::edit), which joins it to a world and to threat tables.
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
    pub(crate) rules: Arc<Rules>,
    pub(crate) now: Time,
    pub(crate) records: HashMap<Id, Record<Id>>,
    /// The members of each pack in id order, by the first.
    pub(crate) packs: HashMap<Id, Vec<Id>>,
    /// Every team that an NPC has been seen on.
    pub(crate) npc_teams: BTreeSet<Team>,
    /// By [`Urgency`]. Like the next two, it follows from the records.
    pub(crate) checks: [CheckQueue<Id>; 2],
    pub(crate) alarms: BTreeSet<(Time, Id, Alarm)>,
    /// From each entity to those whose kill credit names it.
    pub(crate) credits: Links<Id>,
    /// Those that this tick has yet to check, the next one last.
    pub(crate) batch: Vec<Id>,
    pub(crate) report: EngagementReport,
    pub(crate) events: Events<EngagementEvent<Id>>,
}

selection_core::clone_reusing!(Engagement<Id> { rules, now, records, packs, npc_teams, checks, alarms, credits, batch, report, events });

impl<Id: EntityId> Default for Engagement<Id> {
    fn default() -> Self {
        Self::empty(Arc::new(Rules::new(EngagementOptions::default())))
    }
}

impl<Id: EntityId> Engagement<Id> {
    /// Engagement with no watchers.
    ///
    /// # Errors
    ///
    /// The first option that is out of range.
    pub fn new(options: EngagementOptions) -> Result<Self, EngagementOptionError> {
        options.default_profile().validate()?;
        checks::at_least_one("max_checks_per_tick", options.max_checks_per_tick)?;
        for (name, profile) in &options.profiles {
            profile
                .validate()
                .map_err(|error| EngagementOptionError::Profile(name.clone(), error))?;
        }
        Ok(Self::empty(Arc::new(Rules::new(options))))
    }

    /// The options in force.
    pub fn options(&self) -> &EngagementOptions {
        &self.rules.options
    }

    /// The oldest unread event.
    pub fn poll_event(&mut self) -> Option<EngagementEvent<Id>> {
        self.events.poll(|count| EngagementEvent::Lost { count })
    }

    /// What the latest tick did.
    pub fn report(&self) -> EngagementReport {
        self.report
    }

    /// What the entity is doing, if it is a watcher.
    #[inline]
    pub fn state_of(&self, entity: Id) -> Option<WatcherState> {
        self.watcher(entity).map(|watcher| watcher.phase.state())
    }

    /// The entity's profile, if it is a watcher.
    pub fn profile_of(&self, entity: Id) -> Option<&WatcherProfile> {
        self.watcher(entity).map(|watcher| &self.rules.profiles[watcher.profile].1)
    }

    /// Where the watcher returns to. An idle one has a home only if the game has set one.
    pub fn home_of(&self, watcher: Id) -> Option<Point> {
        let Watcher { phase, post, .. } = self.watcher(watcher)?;
        match *phase {
            Phase::Idle => post.map(Place::point),
            Phase::Fighting(Fight { home, .. }) | Phase::Returning { home } => Some(home.point()),
        }
    }

    /// Where the watcher's leash is tied, while it fights.
    pub fn anchor_of(&self, watcher: Id) -> Option<Point> {
        self.fight(watcher).map(|fight| fight.anchor.point())
    }

    /// Every member of the watcher's pack, itself included, in id order. It is empty if there is none.
    pub fn pack_of(&self, watcher: Id) -> &[Id] {
        self.watcher(watcher)
            .and_then(|watcher| self.packs.get(&watcher.pack?))
            .map_or(&[], Vec::as_slice)
    }

    /// Whether the entity has a table or is in one, or was within `combat_linger_seconds`.
    pub fn is_in_combat(&self, entity: Id) -> bool {
        self.records.get(&entity).is_some_and(|record| record.combat != Combat::Out)
    }

    /// Who fought an entity that died in a fight. It is kept until that one revives or leaves the world.
    pub fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>> {
        let Record { opener, first_hitter, last_table, .. } = self.records.get(&entity)?;
        let table =
            last_table.as_ref()?.iter().map(|&(source, bits)| (source, f64::from_bits(bits)));
        Some(KillCredit { opener: *opener, first_hitter: *first_hitter, table: table.collect() })
    }

    /// Reports that a watcher has attacked, so that it does not give up. A host does this for its weapons.
    #[inline]
    pub fn report_attack(&mut self, watcher: Id) {
        if let Some(fight) = self.records.get_mut(&watcher).and_then(Record::fight_mut) {
            fight.active_at = self.now;
        }
    }

    /// Those that are returning, in no fixed order.
    #[doc(hidden)] // For targeting-hosting.
    pub fn returning(&self) -> impl Iterator<Item = Id> {
        let returns = |watcher: &Watcher<Id>| matches!(watcher.phase, Phase::Returning { .. });
        self.records
            .iter()
            .filter(move |(_, record)| record.watcher.as_ref().is_some_and(returns))
            .map(|(&id, _)| id)
    }

    /// Every team that an NPC has been seen on.
    #[doc(hidden)] // For targeting-hosting.
    pub fn npc_teams(&self) -> &BTreeSet<Team> {
        &self.npc_teams
    }

    /// Gives unused memory back.
    #[doc(hidden)] // For targeting-hosting.
    pub fn shrink_to_fit(&mut self) {
        self.records.shrink_to_fit();
        self.packs.shrink_to_fit();
        self.batch.shrink_to_fit();
        self.events.shrink_to_fit();
    }

    pub(crate) fn empty(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            now: 0,
            records: HashMap::new(),
            packs: HashMap::new(),
            npc_teams: BTreeSet::new(),
            checks: Default::default(),
            alarms: BTreeSet::new(),
            credits: Links::default(),
            batch: Vec::new(),
            report: EngagementReport::default(),
            events: Events::default(),
        }
    }

    #[inline]
    pub(crate) fn watcher(&self, entity: Id) -> Option<&Watcher<Id>> {
        self.records.get(&entity)?.watcher.as_ref()
    }

    pub(crate) fn fight(&self, watcher: Id) -> Option<Fight> {
        match self.watcher(watcher)?.phase {
            Phase::Fighting(fight) => Some(fight),
            _ => None,
        }
    }

    /// Applies a change, and keeps the schedules in step with it.
    pub(crate) fn change<R>(&mut self, id: Id, change: impl FnOnce(&mut Record<Id>) -> R) -> R {
        let record = self.records.entry(id).or_insert(Record::BLANK);
        let (old_check, old_alarms) = (record.next_check, record.alarms());
        let result = change(record);
        if record.next_check != old_check {
            old_check.inspect(|&(urgency, at)| self.checks[urgency as usize].remove(at, id));
            record
                .next_check
                .inspect(|&(urgency, at)| self.checks[urgency as usize].insert(at, id));
        }
        if record.alarms() != old_alarms {
            old_alarms
                .into_iter()
                .flatten()
                .for_each(|(at, alarm)| _ = self.alarms.remove(&(at, id, alarm)));
            self.alarms
                .extend(record.alarms().into_iter().flatten().map(|(at, alarm)| (at, id, alarm)));
        }
        if record.is_blank() {
            self.records.remove(&id);
        }
        result
    }

    /// Like [`change`](Self::change), for a change to whom the kill credit names.
    pub(crate) fn change_credit(&mut self, id: Id, change: impl FnOnce(&mut Record<Id>)) {
        for named in self.records.get(&id).into_iter().flat_map(Record::credited) {
            self.credits.remove(named, id);
        }
        self.change(id, change);
        for named in self.records.get(&id).into_iter().flat_map(Record::credited) {
            self.credits.insert(named, id);
        }
    }

    /// Makes sure of a check by then, with at least this urgency.
    pub(crate) fn check_by(&mut self, id: Id, urgency: Urgency, at: Time) {
        self.change(id, |record| {
            record.next_check = Some(match record.next_check {
                Some((Urgency::High, booked)) => (Urgency::High, booked.min(at)),
                Some((Urgency::Low, booked)) => (urgency, booked.min(at)),
                None => (urgency, at),
            });
        });
    }
}

#[doc(hidden)] // For targeting-hosting.
impl<Id: EntityId> Watchers<Id> for Engagement<Id> {
    fn includes(&self, entity: Id) -> bool {
        self.watcher(entity).is_some()
    }
}
