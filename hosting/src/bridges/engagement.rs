//! The threat tables as engagement uses them.

use delegate::delegate;
use selection_core::EntityId;
use targeting_core::ThreatLink;
use threat_core::{
    ThreatEditor, ThreatEffect, ThreatService,
    for_hosts::{Environment, HostedTables, edit_threat},
};

use super::threat::HostThreat;
use crate::world::HostWorld;

pub(crate) struct HostThreatLink<'a, Id> {
    pub(crate) threat: &'a mut HostThreat<Id>,
    pub(crate) world: &'a HostWorld<Id>,
    /// Whether a watcher could attack from where it stands. Only a tick asks, as that needs the game's seams.
    pub(crate) can_attack: &'a dyn Fn(&HostThreat<Id>, Id) -> bool,
}

impl<Id: EntityId> HostThreatLink<'_, Id> {
    /// No table is closed, since engagement itself keeps threat from those that are returning.
    fn edit(&mut self) -> ThreatEditor<'_, Id> {
        edit_threat(&mut self.threat.tables, Environment::on_host(self.world, None))
    }
}

impl<Id: EntityId> ThreatLink<Id> for HostThreatLink<'_, Id> {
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
        self.threat.tables.ranked(holder).iter().map(|line| (line.source, line.threat)).collect()
    }

    fn has_table(&self, holder: Id) -> bool {
        self.threat.tables.highest(holder).is_some()
    }

    fn can_attack(&self, watcher: Id) -> bool {
        (self.can_attack)(self.threat, watcher)
    }

    delegate! {
        to self.threat.tables {
            fn holders_of(&self, source: Id) -> Vec<Id>;
            fn target(&self, holder: Id) -> Option<Id>;
            fn contains(&self, holder: Id, source: Id) -> bool;
            fn is_in_a_table(&self, source: Id) -> bool;
        }
    }
}
