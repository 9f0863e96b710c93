//! A table as a weapon reads it: whom to try, and in what order.

use core::{cmp::Ordering, ops::ControlFlow};

use smallvec::SmallVec;

use crate::{
    entries::{Entry, Marks},
    hinted_map::{NO_SLOT, Slot},
    id::EntityId,
    surroundings::Surroundings,
    table::Table,
    tables::ThreatTables,
};

/// How willing a holder is to attack a source, most willing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preference {
    /// It goes by its threat, or is not in the table.
    Normal,
    /// It is suppressed.
    LastResort,
    /// It is unavailable, or out of sight.
    Never,
}

/// One holder's table, looked up once.
#[derive(Clone, Copy, Debug)]
pub struct TableView<'a, Id> {
    tables: &'a ThreatTables<Id>,
    table: &'a Table<Id>,
}

impl<Id: EntityId> ThreatTables<Id> {
    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn view(&self, holder: Id, hint: Slot) -> Option<TableView<'_, Id>> {
        self.tables.get(holder, hint).map(|table| TableView { tables: self, table })
    }

    /// Where the table of the entity in a slot lies, and the list of those that hate it.
    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn memory_at(&self, hint: Slot) -> (Option<&impl Sized>, Option<&impl Sized>) {
        (self.tables.memory_at(hint), self.holders.memory_at(hint))
    }

    /// Moves a table that was loaded to its holder's slot, and gives its entries their hints.
    #[doc(hidden)] // For targeting-hosting.
    pub fn adopt_slots(&mut self, holder: Id, surroundings: &dyn Surroundings<Id>) {
        if let Some(mut table) = self.tables.remove(holder) {
            table.entries.renew_hints(|source| surroundings.slot_of(source));
            self.tables.get_or_insert_with(holder, surroundings.slot_of(holder), || table);
        }
    }
}

impl<Id: EntityId> TableView<'_, Id> {
    /// As [`ThreatTables::forced_target`].
    #[inline]
    pub fn forced(&self) -> Option<Id> {
        self.table.forced()
    }

    /// The target as the events have told it.
    pub fn announced(&self) -> Option<Id> {
        self.table.target
    }

    /// Whether it has a source that was in fog when last checked.
    pub fn has_fog(&self) -> bool {
        self.table.marks.any_of(Marks::FOGGED)
    }

    /// Where in the world its sources probably are.
    #[inline]
    pub fn hints(&self) -> impl Iterator<Item = Slot> {
        self.table.entries.hints()
    }

    /// Its sources, each with its hint. Some may have decayed away.
    pub fn sources(&self) -> impl Iterator<Item = (Id, Slot)> {
        self.table.entries.iter().map(|entry| (entry.source, entry.hint))
    }

    /// How the holder regards one source.
    #[inline]
    pub fn preference(&self, source: Id) -> Preference {
        if !self.table.marks.any_of(Marks::OVERRULING) {
            return Preference::Normal;
        }
        self.tables.live_entry(self.table, source).map_or(Preference::Normal, preference)
    }

    /// Shows `visit` the target, and then the rest that can be chosen, best first and each with
    /// its hint, until it breaks.
    #[inline]
    pub fn offer(&self, mut visit: impl FnMut(Id, Slot) -> ControlFlow<()>) -> ControlFlow<()> {
        let Self { tables, table } = *self;
        let Some(target) = tables.target_of(table) else { return ControlFlow::Continue(()) };
        visit(target, table.entries.find(target).map_or(NO_SLOT, |entry| entry.hint))?;
        // The target usually settles it, so the rest are ranked only now.
        let mut others: SmallVec<[(usize, Entry<Id>); 64]> = SmallVec::new();
        for (age, entry) in table.live(tables.now, &tables.decay).enumerate() {
            if entry.source != target && preference(entry) != Preference::Never {
                others.push((age, entry));
            }
        }
        others.sort_unstable_by(|(age, entry), (other_age, other)| {
            let by_threat = table.rank_order(entry, other).then(age.cmp(other_age));
            preference(*entry).cmp(&preference(*other)).then(by_threat)
        });
        others.iter().try_for_each(|(_, entry)| visit(entry.source, entry.hint))
    }
}

impl<Id: EntityId> Table<Id> {
    /// The highest first, and of equals the leader.
    pub(crate) fn rank_order(&self, one: &Entry<Id>, other: &Entry<Id>) -> Ordering {
        let trails = |entry: &Entry<Id>| Some(entry.source) != self.leader;
        other.value.total_cmp(&one.value).then(trails(one).cmp(&trails(other)))
    }
}

fn preference<Id>(entry: Entry<Id>) -> Preference {
    if entry.marks.any_of(Marks::RULED_OUT) {
        Preference::Never
    } else if entry.marks.any_of(Marks::SUPPRESSED) {
        Preference::LastResort
    } else {
        Preference::Normal
    }
}
