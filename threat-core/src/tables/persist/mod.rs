//! The tables in snapshots, hand-offs, checkpoints and checksums.
//!
//! Each of these takes [`State`] apart with no `..`, so a new field does not compile until it is covered.

mod format;
#[cfg(feature = "serde")]
mod older;

use alloc::{collections::BTreeSet, vec::Vec};
use core::mem;

use targeting_support::{
    Checksum,
    collections::{NO_SLOT, Slot},
    storage::{BadSnapshot, ensure},
    time::{self, Time},
};

use self::format::{Saved, SavedRedirect};
use super::{State, ThreatTables, sight_sweep::SightSweep};
use crate::{
    error::ThreatSnapshotError,
    event::{ThreatEvent, ThreatReason},
    id::EntityId,
    modifiers::Redirect,
    surroundings::Environment,
    table::Table,
};

pub use self::format::ThreatSnapshot;

impl<Id: EntityId> ThreatTables<Id> {
    /// Saves the whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> ThreatSnapshot<Id> {
        let mut everyone = self.all_holders();
        everyone.extend(self.state.modifiers.sources());
        self.save(&everyone, None)
    }

    /// Replaces the whole state with a snapshot, clock included, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the options. Nothing changes then.
    pub fn restore(&mut self, snapshot: &ThreatSnapshot<Id>) -> Result<(), ThreatSnapshotError> {
        let (saved, mut restored) = (&snapshot.0, Self::empty(self.options.clone()));
        restored.state.now = time::load_clock(saved.clock)?;
        ensure(saved.since_sweep <= saved.clock, "the clock is out of range")?;
        restored.state.last_sweep = (saved.clock - saved.since_sweep) as Time;
        restored.load(saved)?;
        if let Some(last) = saved.last_sighted {
            let has_table = restored.table(last).is_some();
            ensure(has_table, "the sweep over sight is at a holder with no table")?;
            restored.state.sight_sweep = SightSweep::after(Some(last), restored.all_holders());
        }
        restored.state.holders.journal = self.state.holders.journal.emptied();
        *self = restored;
        Ok(())
    }

    pub(crate) fn export(
        &self,
        group: &BTreeSet<Id>,
        reference: &mut dyn FnMut(Id, Id),
    ) -> ThreatSnapshot<Id> {
        let modifiers = &self.state.modifiers;
        for &member in group {
            self.entries(member).for_each(|entry| reference(member, entry.source));
            modifiers.redirects(member).iter().for_each(|redirect| reference(member, redirect.to));
            for other in self.holders_of(member).into_iter().chain(modifiers.senders(member)) {
                reference(other, member);
            }
        }
        self.save(group, Some(group))
    }

    pub(crate) fn import(
        &mut self,
        snapshot: &ThreatSnapshot<Id>,
    ) -> Result<(), ThreatSnapshotError> {
        let saved = &snapshot.0;
        let redirects = |source| !self.state.modifiers.redirects(source).is_empty();
        let is_taken = saved.tables.iter().any(|table| self.table(table.holder).is_some())
            || saved.multipliers.iter().any(|&(source, _)| self.multiplier(source) != 1.0)
            || saved.redirects.iter().any(|saved| redirects(saved.source));
        ensure(!is_taken, "an id is already in use")?;
        Self::empty(self.options.clone()).load(saved)?;
        // The entries come with their fights, so they are no news.
        let journal = mem::take(&mut self.state.holders.journal);
        self.load(saved)?;
        self.state.holders.journal = journal;
        for table in saved.tables.iter().filter(|table| table.target.is_some()) {
            let (holder, new, reason) = (table.holder, table.target, ThreatReason::Imported);
            self.events.push(ThreatEvent::TargetChanged { holder, previous: None, new, reason });
        }
        Ok(())
    }

    pub(crate) fn move_to_slot(&mut self, holder: Id, slot_of: &dyn Fn(Id) -> Slot) {
        if let Some(mut table) = self.state.tables.remove(holder) {
            table.renew_hints(slot_of);
            self.state.tables.get_or_insert_with(holder, slot_of(holder), || table);
        }
    }

    /// Copies the options and the state from `source` into existing memory, and discards unread
    /// events.
    ///
    /// For rollback, keep a clone. Copy into the clone to save, and from the clone to rewind.
    #[doc(alias("rollback", "rewind", "checkpoint"))]
    pub fn copy_state_from(&mut self, source: &Self) {
        (self.options, self.decay) = (source.options.clone(), source.decay);
        self.state.clone_from(&source.state);
        self.events.clear();
    }

    /// Returns a fast hash of everything that a snapshot holds, to detect a desync.
    ///
    /// Compare checksums only between peers that run the same release.
    pub fn checksum(&self) -> u64 {
        let State { now, last_sweep, tables, modifiers, sight_sweep, holders, schedules: _ } =
            &self.state;
        let tables = Checksum::of_any_order(tables.iter(), |(holder, table), sum| {
            holder.hash(sum);
            table.hash_state(sum);
        });
        let modifiers = modifiers.checksum();
        let journal = (holders.journal.notes(), &holders.unconfirmed);
        Checksum::of((now, last_sweep, tables, modifiers, sight_sweep.last(), journal))
    }

    /// Frees unused memory, as after a large fight. It changes no result.
    pub fn shrink_to_fit(&mut self) {
        self.shrink_to_slots(&|_| NO_SLOT);
    }

    pub(crate) fn shrink_to_slots(&mut self, slot_of: &dyn Fn(Id) -> Slot) {
        let State { now: _, last_sweep: _, tables, modifiers, sight_sweep: _, holders, schedules } =
            &mut self.state;
        tables.pack(slot_of, |table| {
            // A clone has room for what the table holds, and not for the most that it ever held.
            *table = table.clone();
            table.renew_hints(slot_of);
        });
        modifiers.shrink_to_fit();
        holders.shrink_to_fit(slot_of);
        schedules.shrink_to_fit(tables);
        self.events.shrink_to_fit();
        self.scratch.holders = Vec::new();
    }

    /// Saves the tables and modifiers of some entities. With a group, whatever leads out of it is left out.
    fn save(&self, entities: &BTreeSet<Id>, group: Option<&BTreeSet<Id>>) -> ThreatSnapshot<Id> {
        // The holders and the schedules follow from the tables. A host saves the journal, and who is unconfirmed.
        let State { now, last_sweep, tables: _, modifiers, sight_sweep, holders: _, schedules: _ } =
            &self.state;
        let mut saved = Saved {
            clock: *now as u64,
            since_sweep: now.abs_diff(*last_sweep),
            tables: Vec::new(),
            multipliers: Vec::new(),
            redirects: Vec::new(),
            flagged: Vec::new(),
            last_sighted: sight_sweep.last().filter(|_| group.is_none()),
        };
        for &id in entities {
            saved.tables.extend(self.table(id).and_then(|table| match group {
                None => Some(table.save(id, *now, &mut saved.flagged)),
                Some(group) => {
                    Some(table.within(group, *now, &self.decay)?.save(id, *now, &mut saved.flagged))
                }
            }));
            if modifiers.multiplier(id) != 1.0 {
                saved.multipliers.push((id, modifiers.multiplier(id).to_bits()));
            }
            for &Redirect { to, share, until } in modifiers.redirects(id) {
                if group.is_none_or(|group| group.contains(&to)) {
                    let (share, remaining) = (share.to_bits(), time::remaining(*now, until));
                    saved.redirects.push(SavedRedirect { source: id, to, share, remaining });
                }
            }
        }
        ThreatSnapshot(saved)
    }

    /// It stops half-way at a fault, so callers run it on empty tables first.
    fn load(&mut self, saved: &Saved<Id>) -> Result<(), BadSnapshot> {
        let (now, capacity) = (self.state.now, self.options.max_entries_per_holder() as usize);
        let mut flagged = &saved.flagged[..];
        for saved in &saved.tables {
            // Both lists are in the same order of holders.
            let count = flagged.iter().take_while(|entry| entry.holder == saved.holder).count();
            let table =
                Table::load(saved, flagged.split_off(..count).unwrap_or_default(), now, capacity)?;
            ensure(self.table(saved.holder).is_none(), "a holder has two tables")?;
            for entry in table.entries().iter() {
                self.state.holders.insert(entry.source, NO_SLOT, saved.holder);
            }
            self.state.tables.get_or_insert_with(saved.holder, NO_SLOT, || table);
            self.with_writer(saved.holder, &Environment::new(&()), |writer| writer.reschedule());
        }
        ensure(flagged.is_empty(), "an unseen or restricted source has no table")?;

        let modifiers = &mut self.state.modifiers;
        for &(source, bits) in &saved.multipliers {
            let multiplier = f64::from_bits(bits);
            let is_valid = (0.0..=f64::MAX).contains(&multiplier);
            ensure(is_valid, "a multiplier is negative or not finite")?;
            ensure(modifiers.multiplier(source) == 1.0, "a source has two multipliers")?;
            modifiers.set_multiplier(source, multiplier);
        }
        for &SavedRedirect { source, to, share, remaining } in &saved.redirects {
            let is_new = source != to
                && modifiers.redirects(source).iter().all(|redirect| redirect.to != to);
            ensure(is_new, "a redirect is repeated or leads to its source")?;
            let (share, until) = (f64::from_bits(share), time::deadline(now, remaining));
            let is_added = (0.0..=1.0).contains(&share)
                && modifiers.redirect(source, Redirect { to, share, until }).is_ok();
            ensure(is_added, "redirect shares are out of range")?;
        }
        Ok(())
    }
}
