//! Lets threat choose an attacker's target. It only reads the tables.

use selection_core::EntityId;
use targeting_core::Standing;
use threat_core::{Preference, TableView};

#[inline]
pub(crate) fn standing<Id: EntityId>(table: Option<TableView<'_, Id>>, target: Id) -> Standing {
    match table.map(|table| table.preference(target)) {
        None | Some(Preference::Normal) => Standing::Normal,
        Some(Preference::LastResort) => Standing::LastResort,
        Some(Preference::Never) => Standing::Unavailable,
    }
}
