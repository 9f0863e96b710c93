//! Bringing the tables up to date with who is where, who is seen, and who is on whose side.

use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::Bound;

use crate::{
    editor::ThreatEditor,
    entries::{Entry, Marks},
    event::ThreatReason,
    id::EntityId,
    surroundings::Surroundings,
    table::ThreatEffect,
    tables::ThreatTables,
};

/// Where the sweep over sight has got to.
#[derive(Clone, Debug)]
pub(crate) struct SightSweep<Id> {
    /// Every holder, in order. It is kept only from the first sweep on.
    pub(crate) holders: Option<BTreeSet<Id>>,
    pub(crate) last: Option<Id>,
}

impl<Id: EntityId> SightSweep<Id> {
    /// Keeps up with whether a holder has a table.
    #[inline]
    pub(crate) fn note(&mut self, holder: Id, has_table: bool) {
        let Some(holders) = &mut self.holders else { return };
        if has_table {
            holders.insert(holder);
        } else if holders.remove(&holder) && self.last == Some(holder) {
            // A snapshot must name nobody who has left, and the holder before marks the same place.
            self.last = holders.range(..holder).next_back().copied();
        }
    }
}

impl<Id: EntityId> ThreatEditor<'_, Id> {
    /// Asks the surroundings again about the entity's entries, both in its table and in others'.
    /// Those [out of reach](Surroundings::can_reach) are dropped, and [sight](Surroundings::can_see) is updated.
    ///
    /// Call it once an entity has changed zone or hidden.
    pub fn review(&mut self, entity: Id) {
        let surroundings = self.surroundings;
        self.drop_both_ways(entity, |holder, entry| !surroundings.can_reach(holder, entry.source));
        self.review_sight(entity);
        for holder in self.holders.of(entity) {
            self.review_sight(holder);
        }
    }

    /// Drops the entries between an entity and its [friends](Surroundings::are_friends), both ways.
    /// One that is [unavailable](Self::make_unavailable) stays, as for a tank under mind control.
    ///
    /// Call it once an entity has changed side.
    pub fn drop_friends(&mut self, entity: Id) {
        let surroundings = self.surroundings;
        self.drop_both_ways(entity, |holder, entry| {
            is_droppable_friend(surroundings, holder, entry)
        });
    }

    /// Updates [sight](Surroundings::can_see) in the tables that have gone longest without, up to
    /// `max_sight_checks_per_tick` entries. Call it once a tick if sight changes by itself, as in fog.
    pub fn sweep_sight(&mut self) {
        let mut checks_left = self.options.max_sight_checks_per_tick() as usize;
        self.tables.work.sight_checks = 0;
        for tables_left in (0..self.tables.tables.len()).rev() {
            let Some(holder) = self.tables.next_to_sweep() else { return };
            let checks = self.table(holder).map_or(0, |table| table.entries.len());
            checks_left = checks_left.saturating_sub(checks);
            self.tables.work.sight_checks += checks;
            self.tables.work.sight_backlog = tables_left;
            self.review_sight(holder);
            if checks_left == 0 {
                return;
            }
        }
    }

    /// Updates sight in one table. If nothing has changed, that leaves no trace.
    #[doc(hidden)] // For targeting-hosting.
    pub fn review_sight(&mut self, holder: Id) {
        let Some(table) = self.table(holder) else { return };
        // The surroundings may panic, so they are asked before the table is opened.
        let changed = |entry: Entry<Id>| {
            let marks = sighted(self.surroundings, holder, entry);
            (marks != entry.marks).then_some(Entry { marks, ..entry })
        };
        let changes: Vec<_> = table.live(self.now, &self.decay).filter_map(changed).collect();
        if changes.is_empty() {
            return;
        }
        let hides = changes.iter().any(|entry| entry.marks.any_of(Marks::UNSEEN));
        self.write(
            holder,
            if hides { ThreatReason::Restricted } else { ThreatReason::EffectEnded },
            |open| {
                for change in changes {
                    if let Some(at) = open.table.entries.position(change.source) {
                        open.table.entries.change_marks(at, |_| change.marks);
                    }
                }
            },
        );
    }

    /// Like [`drop_friends`](Self::drop_friends), in one table.
    #[doc(hidden)] // For targeting-hosting.
    pub fn drop_friends_from(&mut self, holder: Id) {
        let surroundings = self.surroundings;
        self.drop_matching(holder, |entry| is_droppable_friend(surroundings, holder, entry));
    }

    fn drop_both_ways(&mut self, entity: Id, doomed: impl Fn(Id, Entry<Id>) -> bool) {
        self.drop_matching(entity, |entry| doomed(entity, entry));
        for holder in self.holders.of(entity) {
            self.drop_matching(holder, |entry| entry.source == entity && doomed(holder, entry));
        }
    }

    /// Unlike `drop_where`, it leaves no trace if nothing matches.
    fn drop_matching(&mut self, holder: Id, doomed: impl Fn(Entry<Id>) -> bool) {
        let entries =
            self.table(holder).into_iter().flat_map(|table| table.live(self.now, &self.decay));
        let sources: BTreeSet<Id> =
            entries.filter(|&entry| doomed(entry)).map(|entry| entry.source).collect();
        if !sources.is_empty() {
            self.drop_where(holder, ThreatReason::Dropped, |source| sources.contains(&source));
        }
    }
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Everyone who has a table, in id order.
    #[doc(hidden)] // For targeting-hosting.
    pub fn all_holders(&self) -> BTreeSet<Id> {
        self.tables.iter().map(|(holder, _)| holder).collect()
    }

    fn next_to_sweep(&mut self) -> Option<Id> {
        if self.sight_sweep.holders.is_none() {
            self.sight_sweep.holders = Some(self.all_holders());
        }
        let SightSweep { holders, last } = &mut self.sight_sweep;
        let (holders, after) = (holders.as_ref()?, last.map_or(Bound::Unbounded, Bound::Excluded));
        *last = holders.range((after, Bound::Unbounded)).next().or(holders.first()).copied();
        *last
    }
}

/// The entry's marks, with its sight as the surroundings have it now.
pub(crate) fn sighted<Id: EntityId>(
    surroundings: &dyn Surroundings<Id>,
    holder: Id,
    entry: Entry<Id>,
) -> Marks {
    let marks = entry.marks.with(Marks::HIDDEN, !surroundings.can_see(holder, entry.source));
    surroundings
        .is_fogged(holder, entry.source)
        .map_or(marks, |is_fogged| marks.with(Marks::FOGGED, is_fogged))
}

fn is_droppable_friend<Id>(
    surroundings: &dyn Surroundings<Id>,
    holder: Id,
    entry: Entry<Id>,
) -> bool {
    !entry.marks.any_of(Marks::of(ThreatEffect::Unavailable))
        && surroundings.are_friends(holder, entry.source)
}
