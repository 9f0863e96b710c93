//! Every holder's table: reading them here, changing them in `editor`, and saving them in `persist`.

mod editor;
mod persist;
mod sight_sweep;
mod tick;
mod view;

use alloc::{collections::BTreeSet, vec::Vec};

use derive_where::derive_where;
use targeting_support::{
    EventQueue, clone_reusing,
    collections::{NO_SLOT, Slot},
    lookups::ThreatLookup,
    time::Time,
};

use self::sight_sweep::SightSweep;
use crate::{
    error::ThreatOptionError,
    event::ThreatEvent,
    holders::Holders,
    id::EntityId,
    journal::Journal,
    modifiers::Modifiers,
    options::ThreatOptions,
    surroundings::Environment,
    table::{
        Decay, Entry, EntryFlags, OpenTable, Rules, Schedules, Table, TableMap, ThreatEffect,
        Writer,
    },
};

pub use self::{
    editor::{CHUNK, ThreatEditor, ThreatService},
    persist::ThreatSnapshot,
    tick::ThreatWork,
    view::{RankedSource, TableView},
};

/// All the threat tables of your game, one for each entity that has threat on others.
///
/// A table belongs to its *holder*, such as a mob, and has an entry for each *source* of threat. It
/// exists only while it has entries.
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
    options: ThreatOptions,
    /// The options' rate of decay, in the form that is quickest to apply.
    decay: Decay,
    state: State<Id>,
    events: EventQueue<ThreatEvent<Id>>,
    scratch: Scratch<Id>,
}

/// All that a snapshot, a checkpoint and the checksum cover.
#[derive(Debug)]
#[derive_where(Default; Id: Ord)]
struct State<Id> {
    now: Time,
    /// When expired entries were last swept.
    last_sweep: Time,
    tables: TableMap<Id>,
    modifiers: Modifiers<Id>,
    sight_sweep: SightSweep<Id>,
    holders: Holders<Id>,
    schedules: Schedules<Id>,
}

clone_reusing!(State<Id> { now, last_sweep, tables, modifiers, sight_sweep, holders, schedules });

/// What lasts no longer than a tick.
#[derive(Clone, Debug)]
#[derive_where(Default)]
struct Scratch<Id> {
    /// Empty between calls, and kept for its memory.
    holders: Vec<Id>,
    work: ThreatWork,
}

impl<Id: EntityId> Default for ThreatTables<Id> {
    fn default() -> Self {
        Self::empty(ThreatOptions::default())
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Creates empty tables with these options.
    ///
    /// # Errors
    ///
    /// The first option that is out of range.
    pub fn new(options: ThreatOptions) -> Result<Self, ThreatOptionError> {
        options.validate()?;
        Ok(Self::empty(options))
    }

    /// The options that the tables are using.
    pub fn options(&self) -> &ThreatOptions {
        &self.options
    }

    /// Takes the oldest unread event, or returns `None` if there is none.
    #[inline]
    pub fn poll_event(&mut self) -> Option<ThreatEvent<Id>> {
        self.events.poll(|count| ThreatEvent::Lost { count })
    }

    /// Lists the holders that have `source` in their tables, in id order.
    pub fn holders_of(&self, source: Id) -> Vec<Id> {
        let mut holders = self.state.holders.sorted(source);
        holders.retain(|&holder| self.contains(holder, source));
        holders
    }

    /// Whether `source` is in the holder's table. An engaged or taunting source can be there with
    /// no threat.
    pub fn contains(&self, holder: Id, source: Id) -> bool {
        self.entry(holder, source).is_some()
    }

    /// Whether the effect is active on the source's entry, either from a call or from the source's
    /// status.
    pub fn has_effect(&self, holder: Id, source: Id, effect: ThreatEffect) -> bool {
        let by_status = match effect {
            ThreatEffect::Suppressed => EntryFlags::SPARED,
            ThreatEffect::Unavailable => EntryFlags::UNTARGETABLE,
            _ => EntryFlags::empty(),
        };
        self.entry(holder, source)
            .is_some_and(|entry| entry.flags.intersects(by_status | effect.into()))
    }

    /// Whether the source is in the holder's table, but was out of the holder's sight at the last
    /// check.
    ///
    /// An unseen source counts as unavailable, whether or not that effect is active.
    pub fn is_unseen(&self, holder: Id, source: Id) -> bool {
        self.entry(holder, source).is_some_and(|entry| entry.flags.intersects(EntryFlags::UNSEEN))
    }

    /// Returns the holder's target if a taunt or a fixate forces it, and otherwise `None`.
    pub fn forced_target(&self, holder: Id) -> Option<Id> {
        self.table(holder)?.forced()
    }

    /// The multiplier on the threat that the source gains. It is 1 unless you set it.
    pub fn multiplier(&self, source: Id) -> f64 {
        self.state.modifiers.multiplier(source)
    }

    pub(crate) fn events_mut(&mut self) -> &mut EventQueue<ThreatEvent<Id>> {
        &mut self.events
    }

    pub(crate) fn all_holders(&self) -> BTreeSet<Id> {
        self.state.tables.iter().map(|(holder, _)| holder).collect()
    }

    pub(crate) fn is_in_a_table(&self, source: Id) -> bool {
        // A table is scanned only if the entry may have decayed away since it was listed.
        self.state.holders.iter(source).any(|holder| {
            self.table(holder).is_some_and(|table| table.is_fresh(self.state.now))
                || self.contains(holder, source)
        })
    }

    #[inline]
    pub(crate) fn journal(&self) -> &Journal<Id> {
        &self.state.holders.journal
    }

    pub(crate) fn journal_mut(&mut self) -> &mut Journal<Id> {
        &mut self.state.holders.journal
    }

    #[inline]
    pub(crate) fn unconfirmed(&self) -> &BTreeSet<(Id, Id)> {
        &self.state.holders.unconfirmed
    }

    pub(crate) fn unconfirmed_mut(&mut self) -> &mut BTreeSet<(Id, Id)> {
        &mut self.state.holders.unconfirmed
    }

    fn empty(options: ThreatOptions) -> Self {
        Self {
            decay: Decay::new(&options),
            options,
            state: State::default(),
            events: EventQueue::default(),
            scratch: Scratch::default(),
        }
    }

    #[inline]
    fn table(&self, holder: Id) -> Option<&Table<Id>> {
        // Only a panic in the surroundings can leave an empty one behind.
        self.state.tables.get(holder, NO_SLOT).filter(|table| !table.entries().is_empty())
    }

    /// The source's entry with its value now, unless it has expired.
    fn entry(&self, holder: Id, source: Id) -> Option<Entry<Id>> {
        self.table(holder)?.live_entry(source, self.state.now, &self.decay)
    }

    /// The holder's entries with their values now, oldest first.
    fn entries(&self, holder: Id) -> impl Iterator<Item = Entry<Id>> {
        self.table(holder).into_iter().flat_map(|table| table.live(self.state.now, &self.decay))
    }

    /// Opens the holder's table for a change. A table is made here, and removed here once it is empty.
    #[inline]
    fn with_writer<R>(
        &mut self,
        holder: Id,
        env: &Environment<'_, Id>,
        work: impl FnOnce(&mut Writer<'_, Id>) -> R,
    ) -> R {
        self.with_writer_at(holder, env.slot_of(holder), env, work)
    }

    /// The same, for a caller that knows the holder's slot.
    #[inline]
    fn with_writer_at<R>(
        &mut self,
        holder: Id,
        slot: Slot,
        env: &Environment<'_, Id>,
        work: impl FnOnce(&mut Writer<'_, Id>) -> R,
    ) -> R {
        let State { now, tables, modifiers, sight_sweep, holders, schedules, .. } = &mut self.state;
        let table = tables.get_or_insert_with(holder, slot, || Table::new(*now));
        let rules = Rules { options: &self.options, decay: &self.decay, modifiers, env };
        let open = OpenTable::new(holder, table, holders, rules);
        let result = work(&mut Writer::new(open, *now, schedules, &mut self.events));
        let is_empty = table.entries().is_empty();
        if is_empty {
            tables.remove(holder);
        }
        sight_sweep.track(holder, !is_empty);
        schedules.make_room(tables);
        result
    }
}

#[doc(hidden)]
impl<Id: EntityId> ThreatLookup<Id> for ThreatTables<Id> {
    fn has_table(&self, holder: Id) -> bool {
        self.view(holder, NO_SLOT).is_some()
    }

    fn has_entry(&self, holder: Id, source: Id) -> bool {
        self.contains(holder, source)
    }
}
