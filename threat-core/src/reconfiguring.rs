//! Taking new options while the tables are in use.

use alloc::{collections::BTreeSet, vec::Vec};

use crate::{
    decay::Decay,
    entries::{Entry, Marks},
    event::ThreatReason,
    hinted_map::NO_SLOT,
    id::EntityId,
    open_table::OpenTable,
    options::ThreatOptions,
    surroundings::Surroundings,
    tables::ThreatTables,
};

impl<Id: EntityId> ThreatTables<Id> {
    /// Takes the options of other tables. Threat keeps its value, and decays at the new rate from now on.
    #[doc(hidden)] // For targeting-hosting.
    pub fn reconfigure(&mut self, model: &Self, surroundings: &dyn Surroundings<Id>) {
        // Opening a table rounds its values, so that is done only if it must be.
        let is_reviewed = shapes_tables_otherwise(&self.options, &model.options);
        let holders = if is_reviewed { self.all_holders() } else { BTreeSet::new() };
        for &holder in &holders {
            // What has expired must go first, or a lower `forget_below` would bring it back.
            self.refresh(holder, surroundings);
            if let Some(table) = self.tables.get_mut(holder, NO_SLOT) {
                table.restamp(self.now, &self.decay);
                // Its next expiry was worked out from the old rate.
                table.safe_until = self.now;
            }
        }
        (self.options, self.decay) = (model.options.clone(), Decay::new(&model.options));
        for holder in holders {
            self.write(holder, surroundings, ThreatReason::Threat, evict_excess);
        }
    }
}

/// Whether the two differ in a key that a table's values, entries or target follow from.
fn shapes_tables_otherwise(old: &ThreatOptions, new: &ThreatOptions) -> bool {
    old.decay_per_second() != new.decay_per_second()
        || old.forget_below() != new.forget_below()
        || old.melee_margin() != new.melee_margin()
        || old.ranged_margin() != new.ranged_margin()
        || old.max_entries_per_holder() > new.max_entries_per_holder()
}

/// Keeps the target, then whoever taunts or is fixated on, and then the highest.
fn evict_excess<Id: EntityId>(open: &mut OpenTable<'_, Id>) {
    let capacity = open.options.max_entries_per_holder() as usize;
    if open.table.entries.len() <= capacity {
        return;
    }
    let claim = |entry: &Entry<Id>| {
        (Some(entry.source) == open.table.target, entry.marks.any_of(Marks::FORCED))
    };
    let mut entries: Vec<_> = open.table.entries.iter().collect();
    // Stable, so the oldest of equals stays.
    entries.sort_by(|one, other| {
        claim(other).cmp(&claim(one)).then(other.value.total_cmp(&one.value))
    });
    let evicted: BTreeSet<Id> = entries[capacity..].iter().map(|entry| entry.source).collect();
    open.remove_where(|entry| evicted.contains(&entry.source));
}
