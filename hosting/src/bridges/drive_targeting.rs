//! Lets threat choose an attacker's target. It only reads the tables.

use selection_core::{EntityId, internal::Placed};
use targeting_core::Standing;
use threat_core::{Preference, TableView, ThreatTables};

/// The attacker's table, if it has one that drives its weapons.
#[inline]
pub(crate) fn table<'a, Id: EntityId>(
    threat: &'a ThreatTables<Id>,
    attacker: &Placed<Id>,
) -> Option<TableView<'a, Id>> {
    if threat.options().drive_targeting() { threat.view(attacker.id, attacker.slot) } else { None }
}

#[inline]
pub(crate) fn standing<Id: EntityId>(
    threat: &ThreatTables<Id>,
    attacker: &Placed<Id>,
    target: Id,
) -> Standing {
    match table(threat, attacker).map(|table| table.preference(target)) {
        None | Some(Preference::Normal) => Standing::Normal,
        Some(Preference::LastResort) => Standing::LastResort,
        Some(Preference::Never) => Standing::Unavailable,
    }
}
