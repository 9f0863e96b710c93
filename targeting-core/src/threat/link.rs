//! The threat tables as engagement uses them.

use alloc::vec::Vec;

use delegate::delegate;
use selection_core::EntityId;
use threat_core::{
    ThreatEditor, ThreatEffect, ThreatService, ThreatTables,
    for_hosts::{Environment, HostedTables, edit_threat},
};

use crate::engagement::ThreatLink;

/// Engagement's link to the tables. Engagement itself keeps threat from watchers that are returning.
#[expect(missing_debug_implementations, reason = "it holds seams")]
pub struct TableLink<'a, Id> {
    /// The tables.
    pub tables: &'a mut ThreatTables<Id>,
    /// What a change to them may ask.
    pub env: Environment<'a, Id>,
    /// Whether a watcher's weapons could hit anyone, or `None` if it is not attached.
    pub can_hit: &'a dyn Fn(&ThreatTables<Id>, Id) -> Option<bool>,
}

impl<Id: EntityId> TableLink<'_, Id> {
    fn edit(&mut self) -> ThreatEditor<'_, Id> {
        edit_threat(self.tables, self.env)
    }
}

impl<Id: EntityId> ThreatLink<Id> for TableLink<'_, Id> {
    fn engage(&mut self, holder: Id, source: Id) -> bool {
        let mut tables = self.edit();
        tables.has_effect(holder, source, ThreatEffect::Engaged)
            || (tables.engage(holder, source).is_ok()
                && tables.has_effect(holder, source, ThreatEffect::Engaged))
    }

    fn drop_source(&mut self, holder: Id, source: Id) {
        self.edit().drop_source(holder, source);
    }

    fn clear(&mut self, holder: Id) {
        self.edit().clear(holder);
    }

    fn table(&self, holder: Id) -> Vec<(Id, f64)> {
        self.tables.ranked(holder).iter().map(|line| (line.source, line.threat)).collect()
    }

    fn has_table(&self, holder: Id) -> bool {
        self.tables.highest(holder).is_some()
    }

    /// A watcher with no auto-attack is taken to fight in melee.
    fn can_attack(&self, watcher: Id) -> bool {
        (self.can_hit)(self.tables, watcher).unwrap_or_else(|| {
            let in_melee = |target| self.env.surroundings.in_melee(watcher, target);
            self.tables.target(watcher).is_some_and(in_melee)
        })
    }

    delegate! {
        to self.tables {
            fn holders_of(&self, source: Id) -> Vec<Id>;
            fn target(&self, holder: Id) -> Option<Id>;
            fn contains(&self, holder: Id, source: Id) -> bool;
            fn is_in_a_table(&self, source: Id) -> bool;
        }
    }
}
