//! Engagement to and from its stored form.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};
use core::hash::Hash;

use selection_core::{
    EntityId, Metric, Region, SnapshotError, Team, Zone,
    internal::{
        Checksum,
        checks::ensure,
        time::{self, Time},
    },
};

use super::{
    event::EngagementEvent,
    record::{Combat, Fight, Phase, Place, Record, Urgency, Watcher},
    snapshot::{
        EngagementSnapshot, Saved, SavedCheck, SavedCombat, SavedPhase, SavedPlace, SavedRecord,
        SavedState, SavedWatcher, Version,
    },
    state::Engagement,
};

impl<Id: EntityId> Engagement<Id> {
    /// The whole state. Equal states give equal snapshots.
    pub fn snapshot(&self) -> EngagementSnapshot<Id> {
        let mut ids: Vec<Id> = self.records.keys().copied().collect();
        ids.sort_unstable();
        self.save(ids, |_| true)
    }

    /// Replaces the whole state, and discards unread events.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or does not fit the options. Nothing changes then.
    pub fn restore(&mut self, snapshot: &EngagementSnapshot<Id>) -> Result<(), SnapshotError> {
        let Version::V1(saved) = &snapshot.0;
        let mut restored = Self::empty(Arc::clone(&self.rules));
        restored.now = time::load_clock(saved.now)?;
        restored.load(saved)?;
        *self = restored;
        Ok(())
    }

    /// A group's state, and the references across its edge: those of packs, and those of kill credit.
    #[doc(hidden)] // For targeting-hosting.
    pub fn export(&self, group: &BTreeSet<Id>) -> (EngagementSnapshot<Id>, [Vec<(Id, Id)>; 2]) {
        let (mut packs, mut credits) = (Vec::new(), Vec::new());
        for &member in group {
            packs.extend(
                self.pack_of(member).iter().flat_map(|&mate| [(member, mate), (mate, member)]),
            );
            credits.extend(
                self.records
                    .get(&member)
                    .into_iter()
                    .flat_map(Record::credited)
                    .map(|named| (member, named)),
            );
            credits.extend(self.credits.of(member).map(|fallen| (fallen, member)));
        }
        (self.save(group.iter().copied(), |id| group.contains(id)), [packs, credits])
    }

    /// Adds a group that [`restore`](Self::restore) has accepted, and whose ids are new.
    #[doc(hidden)] // For targeting-hosting.
    pub fn import(&mut self, snapshot: &EngagementSnapshot<Id>) -> Result<(), SnapshotError> {
        let Version::V1(saved) = &snapshot.0;
        self.load(saved)?;
        for &SavedRecord { id, .. } in &saved.records {
            // They will leave combat here, so they enter it here.
            if self.is_in_combat(id) {
                self.events.push(EngagementEvent::EnteredCombat(id));
                self.check_by(id, Urgency::High, self.now);
            }
        }
        Ok(())
    }

    /// Those that only the living can be: in combat, or due a check.
    #[doc(hidden)] // For targeting-hosting.
    pub fn active(&self) -> impl Iterator<Item = Id> {
        let is_active =
            |record: &Record<Id>| record.combat != Combat::Out || record.next_check.is_some();
        self.records.iter().filter(move |(_, record)| is_active(record)).map(|(&id, _)| id)
    }

    /// A hash of all that a snapshot holds.
    #[doc(hidden)] // For targeting-hosting.
    pub fn checksum(&self) -> u64 {
        let records = Checksum::of_any_order(self.records.iter(), |record, sum| record.hash(sum));
        Checksum::of((self.now, &self.npc_teams, records))
    }

    fn save(
        &self,
        ids: impl IntoIterator<Item = Id>,
        is_saved: impl Fn(&Id) -> bool,
    ) -> EngagementSnapshot<Id> {
        let (mut records, mut packs) = (Vec::new(), Vec::new());
        for (id, record) in ids.into_iter().filter_map(|id| Some((id, self.records.get(&id)?))) {
            let mut pack = self.pack_of(id).iter().copied().filter(&is_saved).peekable();
            if pack.peek() == Some(&id) {
                packs.push(pack.collect());
            }
            let saved_lines = |table: &[(Id, u64)]| {
                table.iter().copied().filter(|(source, _)| is_saved(source)).collect()
            };
            records.push(SavedRecord {
                id,
                opener: record.opener.filter(&is_saved),
                first_hitter: record.first_hitter.filter(&is_saved),
                last_table: record.last_table.as_deref().map(saved_lines),
                state: self.save_state(record),
            });
        }
        let npc_teams = self.npc_teams.iter().map(|team| team.0).collect();
        EngagementSnapshot(Version::V1(Saved { now: self.now as u64, records, packs, npc_teams }))
    }

    fn save_state(&self, record: &Record<Id>) -> SavedState {
        let place = |place: Place| SavedPlace { zone: place.zone.0, position: place.bits };
        let watcher = record.watcher.as_ref().map(|watcher| SavedWatcher {
            profile: self.rules.profiles[watcher.profile].0.clone(),
            phase: match watcher.phase {
                Phase::Idle => SavedPhase::Idle,
                Phase::Fighting(Fight { home, anchor, active_at, calls_at }) => {
                    SavedPhase::Fighting {
                        home: place(home),
                        anchor: place(anchor),
                        active_at,
                        calls_at,
                    }
                }
                Phase::Returning { home } => SavedPhase::Returning { home: place(home) },
            },
            post: watcher.post.map(place),
        });
        SavedState {
            watcher,
            combat: match record.combat {
                Combat::Out => SavedCombat::Out,
                Combat::In => SavedCombat::In,
                Combat::LingersUntil(at) => SavedCombat::LingersUntil(at),
            },
            next_check: record
                .next_check
                .map(|(urgency, at)| SavedCheck { urgent: urgency == Urgency::High, at }),
            has_table: record.has_table,
        }
    }

    /// Whatever was timed keeps the time that it had left.
    fn load(&mut self, saved: &Saved<Id>) -> Result<(), SnapshotError> {
        let shift = self.now - time::load_clock(saved.now)?;
        for record in &saved.records {
            ensure(!self.records.contains_key(&record.id), "an entity is there twice")?;
            let loaded = self.load_record(record, |at| at.saturating_add(shift))?;
            self.change_credit(record.id, |record| *record = loaded);
        }
        for pack in &saved.packs {
            let members: Vec<Id> = BTreeSet::from_iter(pack).into_iter().copied().collect();
            let is_free =
                |&member: &Id| self.watcher(member).is_some_and(|watcher| watcher.pack.is_none());
            ensure(
                members.iter().all(is_free),
                "a member of a pack is no watcher, or is in two packs",
            )?;
            self.form_pack(&members);
        }
        self.npc_teams.extend(saved.npc_teams.iter().copied().map(Team));
        Ok(())
    }

    fn load_record(
        &self,
        saved: &SavedRecord<Id>,
        shift: impl Fn(Time) -> Time,
    ) -> Result<Record<Id>, SnapshotError> {
        let SavedState { watcher, combat, next_check, has_table } = &saved.state;
        let watcher =
            watcher.as_ref().map(|watcher| self.load_watcher(watcher, &shift)).transpose()?;
        let combat = match *combat {
            SavedCombat::Out => Combat::Out,
            SavedCombat::In => Combat::In,
            SavedCombat::LingersUntil(at) => Combat::LingersUntil(shift(at)),
        };
        let is_busy = watcher.as_ref().is_some_and(|watcher| !matches!(watcher.phase, Phase::Idle));
        ensure(
            next_check.is_some() || !(is_busy || combat == Combat::In),
            "a fight would never be checked",
        )?;
        let mut threats = saved.last_table.iter().flatten().map(|&(_, bits)| f64::from_bits(bits));
        ensure(
            threats.all(|threat| (0.0..=f64::MAX).contains(&threat)),
            "a kill credit has bad threat",
        )?;
        let check = |check: &SavedCheck| {
            (if check.urgent { Urgency::High } else { Urgency::Low }, shift(check.at))
        };
        Ok(Record {
            watcher,
            combat,
            next_check: next_check.as_ref().map(check),
            has_table: *has_table,
            opener: saved.opener,
            first_hitter: saved.first_hitter,
            last_table: saved.last_table.as_deref().map(Into::into),
        })
    }

    fn load_watcher(
        &self,
        saved: &SavedWatcher,
        shift: impl Fn(Time) -> Time,
    ) -> Result<Watcher<Id>, SnapshotError> {
        let profile = self.rules.find(saved.profile.as_deref());
        ensure(profile.is_some(), "a watcher has a profile that the options lack")?;
        let phase = match &saved.phase {
            SavedPhase::Idle => Phase::Idle,
            SavedPhase::Fighting { home, anchor, active_at, calls_at } => Phase::Fighting(Fight {
                home: load_place(home)?,
                anchor: load_place(anchor)?,
                active_at: shift(*active_at),
                calls_at: calls_at.map(&shift),
            }),
            SavedPhase::Returning { home } => Phase::Returning { home: load_place(home)? },
        };
        let post = saved.post.as_ref().map(load_place).transpose()?;
        Ok(Watcher { profile: profile.unwrap_or_default(), phase, post, pack: None })
    }
}

fn load_place(saved: &SavedPlace) -> Result<Place, SnapshotError> {
    let place = Place { zone: Zone(saved.zone), bits: saved.position };
    ensure(Region::sphere(place.point(), 0.0, Metric::default()).is_ok(), "a home is out of range")
        .map(|()| place)
}
