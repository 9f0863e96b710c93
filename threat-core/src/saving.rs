//! Saving the tables to a snapshot, and loading them from one.

use alloc::{collections::BTreeSet, vec::Vec};

use crate::{
    entries::{Entry, Marks},
    error::ThreatSnapshotError,
    event::{ThreatEvent, ThreatReason},
    hinted_map::NO_SLOT,
    id::EntityId,
    modifiers::{MAX_TOTAL_SHARE, Redirect},
    review::SightSweep,
    snapshot::{Saved, SavedEffect, SavedRedirect, SavedTable, SavedUnseen, ThreatSnapshot},
    table::Table,
    tables::ThreatTables,
    time::{END, Time, deadline, remaining},
};

impl<Id: EntityId> ThreatTables<Id> {
    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> ThreatSnapshot<Id> {
        let modified = self.modifiers.multipliers.keys().chain(self.modifiers.redirects.keys());
        let everyone =
            self.tables.iter().map(|(holder, _)| holder).chain(modified.copied()).collect();
        let mut snapshot =
            self.save(&everyone, |_| true, |holder, table| Some(self.save_table(holder, table)));
        snapshot.0.last_sighted = self.sight_sweep.last;
        snapshot
    }

    /// Replaces the whole state, clock included, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the options. Nothing changes then.
    pub fn restore(&mut self, snapshot: &ThreatSnapshot<Id>) -> Result<(), ThreatSnapshotError> {
        let saved = &snapshot.0;
        ensure(
            saved.clock <= END as u64 && saved.since_sweep <= saved.clock,
            "the clock is out of range",
        )?;
        let mut restored = Self::empty(self.options.clone());
        restored.now = saved.clock as Time;
        restored.last_sweep = (saved.clock - saved.since_sweep) as Time;
        restored.load(saved)?;
        if let Some(last) = saved.last_sighted {
            ensure(
                restored.table(last).is_some(),
                "the sweep over sight is at a holder with no table",
            )?;
            restored.sight_sweep =
                SightSweep { holders: Some(restored.all_holders()), last: Some(last) };
        }
        restored.holders.journal = self.keeps_journal().then(Vec::new);
        *self = restored;
        Ok(())
    }

    /// The threat within a group, for [`import`](Self::import) elsewhere. It changes nothing here.
    ///
    /// Entries and redirects that cross the group's edge are left out, and returned as
    /// `(holder, source)` and `(source, receiver)` pairs.
    #[doc(hidden)] // For targeting-hosting.
    pub fn export(&self, group: &BTreeSet<Id>) -> (ThreatSnapshot<Id>, Vec<(Id, Id)>) {
        let mut dropped = Vec::new();
        for &member in group {
            let sources = self.rank(member).into_iter().map(|line| line.source);
            let receivers = self.modifiers.redirects(member).iter().map(|redirect| redirect.to);
            dropped.extend(sources.chain(receivers).map(|other| (member, other)));
            let referrers =
                self.holders_of(member).into_iter().chain(self.modifiers.senders.of(member));
            dropped.extend(referrers.map(|other| (other, member)));
        }
        dropped.retain(|(one, other)| group.contains(one) != group.contains(other));

        let snapshot = self.save(
            group,
            |id| group.contains(&id),
            |holder, table| {
                let mut part =
                    Table { leader: table.leader, target: table.target, ..Table::new(self.now) };
                let inside =
                    table.live(self.now, &self.decay).filter(|entry| group.contains(&entry.source));
                inside.for_each(|entry| part.entries.push(entry));
                part.effects.clone_from(&table.effects);
                part.effects.retain(|running| part.entries.position(running.source).is_some());
                part.summarise();
                part.target = part.choose_unchallenged(part.entries.iter());
                part.leader.map(|_| self.save_table(holder, &part))
            },
        );
        (snapshot, dropped)
    }

    /// Adds an exported group, whose effects keep the time that they had left. Its members must
    /// have no table or modifier here. An error changes nothing.
    #[doc(hidden)] // For targeting-hosting.
    pub fn import(&mut self, snapshot: &ThreatSnapshot<Id>) -> Result<(), ThreatSnapshotError> {
        let saved = &snapshot.0;
        let taken = saved.tables.iter().any(|table| self.table(table.holder).is_some())
            || saved
                .multipliers
                .iter()
                .any(|(source, _)| self.modifiers.multipliers.contains_key(source))
            || saved
                .redirects
                .iter()
                .any(|redirect| self.modifiers.redirects.contains_key(&redirect.source));
        ensure(!taken, "an id is already in use")?;
        Self::empty(self.options.clone()).load(saved)?;
        self.load(saved)?;
        for &SavedTable { holder, target: new, .. } in
            saved.tables.iter().filter(|table| table.target.is_some())
        {
            let reason = ThreatReason::Imported;
            self.indexes.events.push(ThreatEvent::TargetChanged {
                holder,
                previous: None,
                new,
                reason,
            });
        }
        Ok(())
    }

    fn save(
        &self,
        entities: &BTreeSet<Id>,
        may_receive: impl Fn(Id) -> bool,
        save_table: impl Fn(Id, &Table<Id>) -> Option<SavedTable<Id>>,
    ) -> ThreatSnapshot<Id> {
        let ids = entities.iter().copied();
        let redirects = ids.clone().flat_map(|source| {
            let redirects =
                self.modifiers.redirects(source).iter().filter(|redirect| may_receive(redirect.to));
            redirects.map(move |redirect| SavedRedirect {
                source,
                to: redirect.to,
                share: redirect.share.to_bits(),
                remaining: remaining(self.now, redirect.until),
            })
        });
        let tables: Vec<_> = ids.clone().filter_map(|id| save_table(id, self.table(id)?)).collect();
        ThreatSnapshot(Saved {
            unseen: tables.iter().flat_map(|table| self.save_unseen(table)).collect(),
            last_sighted: None,
            clock: self.now as u64,
            since_sweep: self.now.abs_diff(self.last_sweep),
            tables,
            multipliers: ids
                .filter_map(|id| Some((id, self.modifiers.multipliers.get(&id)?.to_bits())))
                .collect(),
            redirects: redirects.collect(),
        })
    }

    fn save_unseen(&self, saved: &SavedTable<Id>) -> impl Iterator<Item = SavedUnseen<Id>> {
        let entries = self.table(saved.holder).into_iter().flat_map(|table| table.entries.iter());
        let is_saved = |source| saved.entries.iter().any(|&(other, _)| other == source);
        entries
            .filter(move |entry| entry.marks.any_of(Marks::UNSEEN) && is_saved(entry.source))
            .map(|entry| SavedUnseen {
                holder: saved.holder,
                source: entry.source,
                hidden: entry.marks.any_of(Marks::HIDDEN),
                fogged: entry.marks.any_of(Marks::FOGGED),
            })
    }

    fn save_table(&self, holder: Id, table: &Table<Id>) -> SavedTable<Id> {
        SavedTable {
            holder,
            age: self.now.abs_diff(table.stamp),
            entries: table
                .entries
                .iter()
                .map(|entry| (entry.source, entry.value.to_bits()))
                .collect(),
            effects: (table.effects.iter())
                .map(|running| {
                    (
                        running.source,
                        SavedEffect::new(running.effect),
                        remaining(self.now, running.until),
                    )
                })
                .collect(),
            leader: table.leader,
            target: table.target,
        }
    }

    /// Stops half-way at a fault, so it runs on scratch tables first.
    fn load(&mut self, saved: &Saved<Id>) -> Result<(), ThreatSnapshotError> {
        let mut unseen = &saved.unseen[..];
        for saved in &saved.tables {
            let count = unseen.iter().take_while(|entry| entry.holder == saved.holder).count();
            let table = self.load_table(saved, unseen.split_off(..count).unwrap_or_default())?;
            ensure(self.table(saved.holder).is_none(), "a holder has two tables")?;
            for entry in table.entries.iter() {
                self.holders.insert(entry.source, NO_SLOT, saved.holder);
            }
            self.tables.get_or_insert_with(saved.holder, NO_SLOT, || table);
            self.reindex(saved.holder);
        }
        ensure(unseen.is_empty(), "an unseen source has no table")?;
        for &(source, bits) in &saved.multipliers {
            let multiplier = f64::from_bits(bits);
            ensure(
                (0.0..=f64::MAX).contains(&multiplier),
                "a multiplier is negative or not finite",
            )?;
            ensure(self.multiplier(source) == 1.0, "a source has two multipliers")?;
            self.modifiers.set_multiplier(source, multiplier);
        }
        for &SavedRedirect { source, to, share, remaining } in &saved.redirects {
            let (share, earlier) = (f64::from_bits(share), self.modifiers.redirects(source));
            let total = earlier.iter().map(|redirect| redirect.share).sum::<f64>() + share;
            ensure(
                (0.0..=1.0).contains(&share) && total <= MAX_TOTAL_SHARE,
                "redirect shares are out of range",
            )?;
            ensure(
                source != to && earlier.iter().all(|redirect| redirect.to != to),
                "a redirect is repeated or leads to its source",
            )?;
            self.modifiers
                .redirect(source, Redirect { to, share, until: deadline(self.now, remaining) });
        }
        Ok(())
    }

    fn load_table(
        &self,
        saved: &SavedTable<Id>,
        unseen: &[SavedUnseen<Id>],
    ) -> Result<Table<Id>, ThreatSnapshotError> {
        let capacity = self.options.max_entries_per_holder() as usize;
        ensure(
            (1..=capacity).contains(&saved.entries.len()),
            "a table is empty or over `max_entries_per_holder`",
        )?;
        let mut table = Table::new(self.now.saturating_sub_unsigned(saved.age));
        for &(source, bits) in &saved.entries {
            let value = f64::from_bits(bits);
            ensure(
                value.is_finite() && value.is_sign_positive(),
                "a threat is negative or not finite",
            )?;
            ensure(
                source != saved.holder && table.entries.position(source).is_none(),
                "a source is repeated or is its own holder",
            )?;
            table.entries.push(Entry::new(source, value));
        }
        for &(source, ref effect, left) in &saved.effects {
            let effect = effect.load();
            let at = table.entries.position(source);
            let at = at.filter(|&at| !table.entries.get(at).marks.any_of(Marks::of(effect)));
            let fault = "an effect is repeated or has no entry";
            table.start(at.ok_or(ThreatSnapshotError { fault })?, effect, deadline(self.now, left));
        }
        for &SavedUnseen { source, hidden, fogged, .. } in unseen {
            let fault = "an unseen source has no entry";
            let at = table.entries.position(source).ok_or(ThreatSnapshotError { fault })?;
            table.entries.change_marks(at, |marks| {
                marks.with(Marks::HIDDEN, hidden).with(Marks::FOGGED, fogged)
            });
        }
        (table.leader, table.target) = (saved.leader, saved.target);
        table.summarise();
        ensure(table.leader == saved.leader, "a leader is not the highest entry")?;
        let target = table.choose_unchallenged(table.entries.iter());
        ensure(target == saved.target, "a target is not one that its table allows")?;
        Ok(table)
    }
}

fn ensure(holds: bool, fault: &'static str) -> Result<(), ThreatSnapshotError> {
    if holds { Ok(()) } else { Err(ThreatSnapshotError { fault }) }
}
