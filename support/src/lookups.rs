//! What one core reads of another that it does not depend on.

/// Who has whom in its threat table. `ThreatTables` is one.
pub trait ThreatLookup<Id> {
    /// Whether the holder has a table.
    fn has_table(&self, holder: Id) -> bool;
    /// Whether the source is in the holder's table.
    fn has_entry(&self, holder: Id, source: Id) -> bool;
}

/// Who has an engagement profile. `Engagement` is one.
pub trait WatcherLookup<Id>: Sync {
    /// Whether the entity has a profile.
    fn is_watcher(&self, entity: Id) -> bool;

    /// Whether it is on its way home, and untargetable until it gets there.
    fn is_evading(&self, entity: Id) -> bool;
}

/// Stands in for engagement while that is being changed, and asks about this one watcher.
#[derive(Debug)]
pub struct OneWatcher<Id>(pub Id);

impl<Id: Eq + Sync> WatcherLookup<Id> for OneWatcher<Id> {
    fn is_watcher(&self, entity: Id) -> bool {
        entity == self.0
    }

    fn is_evading(&self, _: Id) -> bool {
        false
    }
}
