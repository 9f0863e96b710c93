//! Every holder's table, with the indexes over them.

use alloc::{collections::BTreeSet, vec::Vec};

use crate::{
    choice::highest,
    decay::Decay,
    entries::{Entry, Marks},
    error::ThreatOptionError,
    event::{Events, ThreatEvent},
    expiries::Expiries,
    hinted_map::{HintedMap, NO_SLOT},
    id::EntityId,
    links::Referrers,
    modifiers::Modifiers,
    options::ThreatOptions,
    review::SightSweep,
    table::{Table, ThreatEffect},
    time::Time,
    work::ThreatWork,
};

/// The threat tables of every holder. A table exists only while it has entries.
///
/// The everyday calls are in [`ThreatService`](crate::ThreatService), and the other changes are on
/// the [editor](Self::edit). Call [`advance`](Self::advance) once a tick.
///
/// ```
/// use std::time::Duration;
/// use threat_core::{ThreatOptions, ThreatService, ThreatTables};
///
/// let (boss, tank) = (1_u64, 2);
/// let mut threat = ThreatTables::new(ThreatOptions::default().with_decay_per_second(0.5))?;
/// threat.add(boss, tank, 100.0)?;
/// threat.advance(Duration::from_secs(1));
/// assert_eq!(threat.threat(boss, tank).round(), 50.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ThreatTables<Id> {
    pub(crate) options: ThreatOptions,
    pub(crate) decay: Decay,
    pub(crate) now: Time,
    pub(crate) last_sweep: Time,
    pub(crate) tables: HintedMap<Id, Table<Id>>,
    /// By source.
    pub(crate) holders: Referrers<Id>,
    pub(crate) indexes: Indexes<Id>,
    pub(crate) sight_sweep: SightSweep<Id>,
    pub(crate) modifiers: Modifiers<Id>,
    /// A list of holders that is empty between calls, and is kept for its memory.
    pub(crate) scratch: Vec<Id>,
    pub(crate) work: ThreatWork,
}

/// What a change to one table must keep in step.
#[derive(Clone, Debug)]
pub(crate) struct Indexes<Id> {
    pub(crate) expiries: Expiries<Id>,
    /// When each table's next effect ends.
    pub(crate) effect_ends: BTreeSet<(Time, Id)>,
    /// The holders whose target hangs on who is in melee.
    pub(crate) contested: BTreeSet<Id>,
    pub(crate) events: Events<Id>,
}

impl<Id: EntityId> Default for ThreatTables<Id> {
    fn default() -> Self {
        Self::empty(ThreatOptions::default())
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Empty tables.
    ///
    /// # Errors
    ///
    /// The first option that is out of range.
    pub fn new(options: ThreatOptions) -> Result<Self, ThreatOptionError> {
        options.validate()?;
        Ok(Self::empty(options))
    }

    /// The options in force.
    pub fn options(&self) -> &ThreatOptions {
        &self.options
    }

    /// The oldest unread event.
    #[inline]
    pub fn poll_event(&mut self) -> Option<ThreatEvent<Id>> {
        self.indexes.events.poll()
    }

    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn has_events(&self) -> bool {
        !self.indexes.events.is_empty()
    }

    /// The holders that have `source` in their table, in id order.
    pub fn holders_of(&self, source: Id) -> Vec<Id> {
        let mut holders = self.holders.of(source);
        holders.retain(|&holder| self.contains(holder, source));
        holders
    }

    /// Whether `source` is in the holder's table, which it can be with no threat.
    pub fn contains(&self, holder: Id, source: Id) -> bool {
        self.value(holder, source).is_some()
    }

    /// Whether the effect is running on the source's entry.
    pub fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool {
        let entry = self.table(holder).and_then(|table| self.live_entry(table, source));
        entry.is_some_and(|entry| entry.marks.any_of(Marks::of(effect)))
    }

    /// Whether the source is in the holder's table and out of its sight, as last checked. It then
    /// counts as unavailable, whether or not that effect is running.
    pub fn is_unseen(&self, holder: Id, source: Id) -> bool {
        let entry = self.table(holder).and_then(|table| self.live_entry(table, source));
        entry.is_some_and(|entry| entry.marks.any_of(Marks::UNSEEN))
    }

    /// The holder's target, if a taunt or a fixation is what makes it so.
    pub fn forced_target(&self, holder: Id) -> Option<Id> {
        self.table(holder)?.forced()
    }

    /// What the source's gains are multiplied by: 1 unless it was set.
    pub fn multiplier(&self, source: Id) -> f64 {
        self.modifiers.multiplier(source)
    }

    pub(crate) fn empty(options: ThreatOptions) -> Self {
        Self {
            decay: Decay::new(&options),
            options,
            now: 0,
            last_sweep: 0,
            tables: HintedMap::default(),
            holders: Referrers::new(),
            indexes: Indexes {
                expiries: Expiries::new(),
                effect_ends: BTreeSet::new(),
                contested: BTreeSet::new(),
                events: Events::new(),
            },
            sight_sweep: SightSweep { holders: None, last: None },
            modifiers: Modifiers::new(),
            scratch: Vec::new(),
            work: ThreatWork::default(),
        }
    }

    #[inline]
    pub(crate) fn table(&self, holder: Id) -> Option<&Table<Id>> {
        // Only a panic in the surroundings can leave an empty one behind.
        self.tables.get(holder, NO_SLOT).filter(|table| !table.entries.is_empty())
    }

    pub(crate) fn value(&self, holder: Id, source: Id) -> Option<f64> {
        self.live_entry(self.table(holder)?, source).map(|entry| entry.value)
    }

    /// The source's entry with its value now, unless it has expired.
    #[inline]
    pub(crate) fn live_entry(&self, table: &Table<Id>, source: Id) -> Option<Entry<Id>> {
        let mut entry = table.entries.find(source)?;
        entry.value *= self.decay.kept(table.stamp, self.now);
        self.decay.spares(entry).then_some(entry)
    }

    pub(crate) fn leader_of(&self, table: &Table<Id>) -> Option<Id> {
        if self.now < table.safe_until {
            return table.leader;
        }
        highest(table.live(self.now, &self.decay), &[table.leader]).map(|entry| entry.source)
    }

    pub(crate) fn target_of(&self, table: &Table<Id>) -> Option<Id> {
        if self.now < table.safe_until {
            return table.target;
        }
        table.choose_unchallenged(table.live(self.now, &self.decay))
    }
}
