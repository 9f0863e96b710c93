//! The tables' part in a host's checkpoints and checksums.

use core::hash::{Hash, Hasher};

use crate::{entries::Marks, event::Events, id::EntityId, tables::ThreatTables};

/// Implements `Clone` field by field, since a derived `clone_from` reuses none of the old memory.
macro_rules! clone_reusing {
    ($name:ident<$($parameter:ident),+> { $($field:ident),+ $(,)? }) => {
        impl<$($parameter: Clone),+> Clone for $name<$($parameter),+> {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}

pub(crate) use clone_reusing;

impl<Id: EntityId> ThreatTables<Id> {
    /// Takes the state of tables that have the same options, without their events.
    #[doc(hidden)] // For targeting-hosting.
    pub fn copy_state_from(&mut self, source: &Self) {
        (self.now, self.last_sweep) = (source.now, source.last_sweep);
        self.tables.clone_from(&source.tables);
        self.holders.clone_from(&source.holders);
        self.modifiers.clone_from(&source.modifiers);
        self.sight_sweep.clone_from(&source.sight_sweep);
        self.indexes.expiries.clone_from(&source.indexes.expiries);
        self.indexes.effect_ends.clone_from(&source.indexes.effect_ends);
        self.indexes.contested.clone_from(&source.indexes.contested);
        self.indexes.events = Events::new();
    }

    /// A hash of all that a snapshot holds. Records are summed, since they come in no fixed order.
    #[doc(hidden)] // For targeting-hosting.
    pub fn checksum<H: Hasher + Default>(&self) -> u64 {
        let mut total = 0_u64;
        let mut record = |feed: &dyn Fn(&mut H)| {
            let mut hasher = H::default();
            feed(&mut hasher);
            total = total.wrapping_add(hasher.finish());
        };
        record(&|sum| (self.now, self.last_sweep, self.sight_sweep.last, self.journal()).hash(sum));
        for (holder, table) in self.tables.iter() {
            record(&|sum| {
                (holder, table.stamp, table.leader, table.target).hash(sum);
                for entry in table.entries.iter() {
                    let sight =
                        (entry.marks.any_of(Marks::HIDDEN), entry.marks.any_of(Marks::FOGGED));
                    (entry.source, entry.value.to_bits(), sight).hash(sum);
                }
                table
                    .effects
                    .iter()
                    .for_each(|running| (running.source, running.effect, running.until).hash(sum));
            });
        }
        for (source, multiplier) in &self.modifiers.multipliers {
            record(&|sum| (source, multiplier.to_bits()).hash(sum));
        }
        for (source, redirects) in &self.modifiers.redirects {
            record(&|sum| {
                redirects.iter().for_each(|redirect| {
                    (source, redirect.to, redirect.share.to_bits(), redirect.until).hash(sum)
                })
            });
        }
        total
    }
}
