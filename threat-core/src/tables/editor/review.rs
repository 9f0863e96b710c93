//! Bringing the tables up to date after entities have changed zone, side or visibility.

use alloc::{collections::BTreeSet, vec::Vec};

use super::ThreatEditor;
use crate::{
    event::ThreatReason,
    id::EntityId,
    surroundings::Surroundings,
    table::{Entry, EntryFlags},
    tables::sight_sweep::SightSweep,
};

impl<Id: EntityId> ThreatEditor<'_, Id> {
    /// Updates an entity's entries from the surroundings, both in its own table and in other
    /// tables.
    ///
    /// Entries that are [out of reach](Surroundings::can_reach) are dropped. For the rest,
    /// [sight](Surroundings::can_see) and [status](Surroundings::restriction) are checked again.
    ///
    /// Call it after an entity changes zone or status, or enters or leaves stealth.
    pub fn review(&mut self, entity: Id) {
        let env = self.env;
        self.drop_both_ways(entity, |holder, entry| !env.can_reach(holder, entry.source));
        self.review_sight(entity);
        for holder in self.state.holders.sorted(entity) {
            self.review_sight(holder);
        }
    }

    /// Drops the threat between an entity and its [friends](Surroundings::are_friends), in both
    /// directions.
    ///
    /// An entry that you made [unavailable](Self::make_unavailable) stays, as for a tank under mind
    /// control.
    ///
    /// Call it after an entity changes side.
    pub fn drop_friends(&mut self, entity: Id) {
        let surroundings = self.env.surroundings;
        self.drop_both_ways(entity, |holder, entry| {
            is_droppable_friend(surroundings, holder, entry)
        });
    }

    /// Checks [sight](Surroundings::can_see) again in the tables that have gone longest without a
    /// check.
    ///
    /// It stops after the table in which it reaches `max_sight_checks_per_tick` entries. Call it
    /// once a tick if visibility changes without notice, as in fog of war.
    pub fn sweep_sight(&mut self) {
        let mut checks_left = self.options.max_sight_checks_per_tick() as usize;
        self.tables.scratch.work.sight_checks = 0;
        for tables_left in (0..self.state.tables.len()).rev() {
            if !self.state.sight_sweep.has_started() {
                self.tables.state.sight_sweep = SightSweep::after(None, self.all_holders());
            }
            let Some(holder) = self.tables.state.sight_sweep.next() else { return };
            let checks = self.table(holder).map_or(0, |table| table.entries().len());
            checks_left = checks_left.saturating_sub(checks);
            self.tables.scratch.work.sight_checks += checks;
            self.tables.scratch.work.sight_backlog = tables_left;
            self.review_sight(holder);
            if checks_left == 0 {
                return;
            }
        }
    }

    pub(crate) fn review_source(&mut self, source: Id) {
        for holder in self.state.holders.sorted(source) {
            self.review_entry(holder, source);
        }
    }

    pub(crate) fn review_entry(&mut self, holder: Id, source: Id) {
        let change = self.entry(holder, source).and_then(|entry| self.new_flags(holder, entry));
        self.set_flags(holder, change.as_slice());
    }

    pub(crate) fn review_sight(&mut self, holder: Id) {
        let changes = self.entries(holder).filter_map(|entry| self.new_flags(holder, entry));
        self.set_flags(holder, &changes.collect::<Vec<_>>());
    }

    /// The entry's source and flags, if those have changed. The surroundings may panic, so they are asked
    /// before the table is opened.
    fn new_flags(&self, holder: Id, entry: Entry<Id>) -> Option<(Id, EntryFlags)> {
        let flags = entry.reviewed_flags(holder, &self.env);
        (flags != entry.flags).then_some((entry.source, flags))
    }

    fn set_flags(&mut self, holder: Id, changes: &[(Id, EntryFlags)]) {
        if changes.is_empty() {
            return;
        }
        let restricts = changes.iter().any(|(_, flags)| flags.intersects(EntryFlags::FROM_WORLD));
        let reason = if restricts { ThreatReason::Restricted } else { ThreatReason::EffectEnded };
        self.write(holder, reason, |open| {
            changes.iter().for_each(|&(source, flags)| open.set_flags(source, flags))
        });
    }

    pub(crate) fn drop_friends_from(&mut self, holder: Id) {
        let surroundings = self.env.surroundings;
        self.drop_matching(holder, |entry| is_droppable_friend(surroundings, holder, entry));
    }

    fn drop_both_ways(&mut self, entity: Id, should_drop: impl Fn(Id, Entry<Id>) -> bool) {
        self.drop_matching(entity, |entry| should_drop(entity, entry));
        for holder in self.state.holders.sorted(entity) {
            if self.entry(holder, entity).is_some_and(|entry| should_drop(holder, entry)) {
                self.drop_entry(holder, entity, ThreatReason::Dropped);
            }
        }
    }

    /// Unlike `drop_where`, it does not open the table if nothing matches.
    fn drop_matching(&mut self, holder: Id, should_drop: impl Fn(Entry<Id>) -> bool) {
        let dropped = self.entries(holder).filter(|&entry| should_drop(entry));
        let sources: BTreeSet<Id> = dropped.map(|entry| entry.source).collect();
        if !sources.is_empty() {
            self.drop_where(holder, ThreatReason::Dropped, |source| sources.contains(&source));
        }
    }
}

fn is_droppable_friend<Id>(
    surroundings: &dyn Surroundings<Id>,
    holder: Id,
    entry: Entry<Id>,
) -> bool {
    !entry.flags.contains(EntryFlags::UNAVAILABLE) && surroundings.are_friends(holder, entry.source)
}
