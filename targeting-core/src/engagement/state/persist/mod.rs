//! Engagement in snapshots, hand-offs, checkpoints and checksums, and under a new config.
//!
//! Each of these takes [`State`] apart with no `..`, so a new field does not compile until it is covered.

mod format;
mod record;
#[cfg(feature = "serde")]
mod v1;

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use core::{hash::Hash, mem};

use selection_core::{EntityId, SnapshotError};
use targeting_support::{
    Checksum,
    storage::{BadSnapshot, ensure},
    time,
};

use self::{
    format::{Newest, Saved, SavedRecord},
    record::{load_record, save_record},
};
use super::{
    Engagement, State,
    credit::Credit,
    record::{Combat, Record, Urgency},
};
use crate::engagement::{event::EngagementEvent, options::Config};

pub use self::format::EngagementSnapshot;

impl<Id: EntityId> Engagement<Id> {
    /// Saves the whole state. Equal states produce equal snapshots.
    pub fn snapshot(&self) -> EngagementSnapshot<Id> {
        let mut ids: Vec<Id> = self.state.records.keys().copied().collect();
        ids.sort_unstable();
        self.save(ids, |_| true)
    }

    /// Replaces the whole state with a snapshot, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the current options. Nothing changes on an
    /// error.
    pub fn restore(&mut self, snapshot: &EngagementSnapshot<Id>) -> Result<(), SnapshotError> {
        let Newest(saved) = &snapshot.0;
        let mut restored = Self::empty(Arc::clone(&self.config));
        restored.state.now = time::load_clock(saved.now)?;
        restored.load(saved)?;
        *self = restored;
        Ok(())
    }

    pub(crate) fn export(
        &self,
        group: &BTreeSet<Id>,
        mut pack: impl FnMut(Id, Id),
        mut credit: impl FnMut(Id, Id),
    ) -> EngagementSnapshot<Id> {
        let packs: BTreeSet<_> = group.iter().filter_map(|&member| self.pack_key(member)).collect();
        for key in packs {
            let (leaving, staying): (Vec<Id>, Vec<Id>) =
                self.state.packs.members(key).iter().partition(|member| group.contains(member));
            for (&member, &mate) in
                leaving.iter().flat_map(|member| staying.iter().map(move |mate| (member, mate)))
            {
                pack(member, mate);
                pack(mate, member);
            }
        }
        for &member in group {
            let credited = self.credit(member).into_iter().flat_map(Credit::named);
            credited.for_each(|named| credit(member, named));
            self.state.indexes.credits.of(member).for_each(|fallen| credit(fallen, member));
        }
        self.save(group.iter().copied(), |id| group.contains(id))
    }

    pub(crate) fn import(
        &mut self,
        snapshot: &EngagementSnapshot<Id>,
    ) -> Result<(), SnapshotError> {
        let Newest(saved) = &snapshot.0;
        self.load(saved)?;
        for &SavedRecord { id, .. } in &saved.records {
            // They will leave combat on this host, so they enter it here too.
            if self.is_in_combat(id) {
                self.events.push(EngagementEvent::EnteredCombat(id));
                self.check_by(id, Urgency::High, self.now());
            }
        }
        Ok(())
    }

    pub(crate) fn active(&self) -> impl Iterator<Item = Id> {
        let is_active =
            |record: &Record<Id>| record.combat != Combat::Out || record.next_check.is_some();
        self.state.records.iter().filter(move |(_, record)| is_active(record)).map(|(&id, _)| id)
    }

    /// Copies the options and the state of `source`, reusing memory, and discards unread events.
    ///
    /// For rollback, keep a clone as a checkpoint. Copy into the clone to save, and from it to
    /// rewind. Always copy the threat tables at the same time.
    #[doc(alias("rollback", "rewind", "checkpoint"))]
    pub fn copy_state_from(&mut self, source: &Self) {
        self.config = Arc::clone(&source.config);
        self.state.clone_from(&source.state);
        self.events.clear();
    }

    /// Returns a fast hash of everything in a snapshot, to detect desyncs between peers that run
    /// the same release.
    pub fn checksum(&self) -> u64 {
        let State { now, records, packs, report: _, indexes: _ } = &self.state;
        let records = Checksum::of_any_order(records.iter(), |record, sum| record.hash(sum));
        Checksum::of((now, records, packs.checksum()))
    }

    /// Frees unused memory, for example after a large fight. It changes no result.
    pub fn shrink_to_fit(&mut self) {
        let State { now: _, records, packs, report: _, indexes } = &mut self.state;
        records.shrink_to_fit();
        packs.shrink_to_fit();
        indexes.returning.shrink_to_fit();
        self.to_check.shrink_to_fit();
        self.casters.shrink_to_fit();
        self.events.shrink_to_fit();
    }

    pub(crate) fn profile_missing_from(&self, blank: &Self) -> Option<(&str, Id)> {
        let held = self.state.records.keys().filter_map(|&id| Some((self.profile_name(id)?, id)));
        held.filter(|&(name, _)| blank.config.find(Some(name)).is_none()).min()
    }

    pub(crate) fn take_options(&mut self, blank: &Self) -> bool {
        let old = mem::replace(&mut self.config, Arc::clone(&blank.config));
        // More of a pack may have `leash_follows_hits` now.
        self.state.packs.untie_all();
        // Profiles are numbered in the order of their names, so one more or less shifts the rest.
        for watcher in self.state.records.values_mut().filter_map(|record| record.watcher.as_mut())
        {
            let name = old.profiles[watcher.profile].name.as_deref();
            watcher.profile = self.config.find(name).unwrap_or(Config::DEFAULT_PROFILE);
        }
        if self.options().check_interval < old.options.check_interval {
            let limit = time::after(self.now(), self.options().check_interval);
            let scheduled: Vec<_> = (self.state.records.iter())
                .filter_map(|(&id, record)| Some((id, record.next_check?.0)))
                .collect();
            scheduled.into_iter().for_each(|(id, urgency)| self.check_by(id, urgency, limit));
        }
        old.profiles != self.config.profiles
    }

    fn save(
        &self,
        ids: impl IntoIterator<Item = Id>,
        is_saved: impl Fn(&Id) -> bool,
    ) -> EngagementSnapshot<Id> {
        let State { now, records, packs: _, report: _, indexes: _ } = &self.state;
        let mut saved = Saved { now: *now as u64, records: Vec::new(), packs: Vec::new() };
        for (id, record) in ids.into_iter().filter_map(|id| Some((id, records.get(&id)?))) {
            // A pack is saved once, with its first member.
            let mut pack = self.members_with(id).iter().copied().filter(&is_saved).peekable();
            if pack.peek() == Some(&id) {
                saved.packs.push(pack.collect());
            }
            saved.records.push(save_record(id, record, &self.config, &is_saved));
        }
        EngagementSnapshot(Newest(saved))
    }

    /// Whatever was timed keeps the time that it had left.
    fn load(&mut self, saved: &Saved<Id>) -> Result<(), BadSnapshot> {
        let shift = self.now() - time::load_clock(saved.now)?;
        for record in &saved.records {
            ensure(self.record(record.id).is_none(), "an entity is there twice")?;
            let loaded = load_record(record, &self.config, |at| at.saturating_add(shift))?;
            self.change(record.id, |record| *record = loaded);
            self.index_credit(record.id);
        }
        for pack in &saved.packs {
            let members: Vec<Id> = BTreeSet::from_iter(pack).into_iter().copied().collect();
            let is_free =
                |&member: &Id| self.role(member).is_some_and(|watcher| watcher.pack.is_none());
            let are_free = members.iter().all(is_free);
            ensure(are_free, "a member of a pack is no watcher, or is in two packs")?;
            self.form_pack(&members);
        }
        Ok(())
    }
}
