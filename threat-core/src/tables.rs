//! Every holder's table, with the indexes over them.

use alloc::{collections::BTreeSet, vec::Vec};

use hashbrown::HashMap;

use crate::{
    choice::highest,
    decay::Decay,
    error::ThreatOptionError,
    event::{Events, ThreatEvent},
    expiries::Expiries,
    id::EntityId,
    links::Referrers,
    modifiers::Modifiers,
    options::ThreatOptions,
    table::{Table, ThreatEffect},
    time::Time,
};

/// The threat tables of every holder. A table exists only while it has entries.
///
/// The everyday calls are in [`ThreatService`](crate::ThreatService), and the other changes are on
/// the [editor](Self::edit). Call [`advance`](Self::advance) once a tick.
#[derive(Clone, Debug)]
pub struct ThreatTables<Id> {
    pub(crate) options: ThreatOptions,
    pub(crate) decay: Decay,
    pub(crate) now: Time,
    pub(crate) last_sweep: Time,
    pub(crate) tables: HashMap<Id, Table<Id>>,
    /// By source.
    pub(crate) holders: Referrers<Id>,
    pub(crate) expiries: Expiries<Id>,
    /// When each table's next effect ends.
    pub(crate) effect_ends: BTreeSet<(Time, Id)>,
    /// The holders whose target hangs on who is in melee.
    pub(crate) contested: BTreeSet<Id>,
    pub(crate) modifiers: Modifiers<Id>,
    pub(crate) events: Events<Id>,
}

impl<Id: EntityId> Default for ThreatTables<Id> {
    fn default() -> Self {
        Self::empty(ThreatOptions::default())
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Empty tables, or the first option that is out of range.
    pub fn new(options: ThreatOptions) -> Result<Self, ThreatOptionError> {
        options.validate()?;
        Ok(Self::empty(options))
    }

    /// The options in force.
    pub fn options(&self) -> &ThreatOptions {
        &self.options
    }

    /// The oldest unread event.
    pub fn poll_event(&mut self) -> Option<ThreatEvent<Id>> {
        self.events.poll()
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
        self.tables.get(&holder).is_some_and(|table| table.has(source, effect))
            && self.contains(holder, source)
    }

    /// The holder's target, if a taunt or a fixation is what makes it so.
    pub fn forced_target(&self, holder: Id) -> Option<Id> {
        self.tables.get(&holder)?.forced()
    }

    /// What the source's gains are multiplied by: 1 unless it was set.
    pub fn multiplier(&self, source: Id) -> f64 {
        self.modifiers.multiplier(source)
    }

    /// Brings the start of the holder's table into the cache.
    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn read_ahead(&self, holder: Id) {
        let first = |table: &Table<Id>| Some((table.safe_until, table.entries.first()?.value));
        core::hint::black_box(self.tables.get(&holder).and_then(first));
    }

    pub(crate) fn empty(options: ThreatOptions) -> Self {
        Self {
            decay: Decay::new(&options),
            options,
            now: 0,
            last_sweep: 0,
            tables: HashMap::new(),
            holders: Referrers::new(),
            expiries: Expiries::new(),
            effect_ends: BTreeSet::new(),
            contested: BTreeSet::new(),
            modifiers: Modifiers::new(),
            events: Events::new(),
        }
    }

    pub(crate) fn value(&self, holder: Id, source: Id) -> Option<f64> {
        let table = self.tables.get(&holder)?;
        let entry = table.entry(source)?;
        let kept = self.decay.kept(table.stamp, self.now);
        table.survives(entry, kept, &self.decay).then_some(entry.value * kept)
    }

    pub(crate) fn leader_of(&self, table: &Table<Id>) -> Option<Id> {
        if self.now < table.safe_until {
            return table.leader_id();
        }
        highest(table.live(self.now, &self.decay), &[table.leader_id()]).map(|entry| entry.source)
    }

    pub(crate) fn target_of(&self, table: &Table<Id>) -> Option<Id> {
        if self.now < table.safe_until {
            return table.target;
        }
        table.choose_unchallenged(table.live(self.now, &self.decay))
    }
}
