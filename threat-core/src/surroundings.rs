//! The seam through which the tables ask about the world.

use crate::{error::ThreatError, hinted_map::NO_SLOT};

/// What the tables need to know about the world. With `()`, everyone is alive and at range.
///
/// A closure `|holder, source| -> bool` answers [`in_melee`](Self::in_melee).
pub trait Surroundings<Id> {
    /// Whether the source is in melee with the holder. Asked only when it decides a switch.
    fn in_melee(&self, holder: Id, source: Id) -> bool;

    /// Whether the entity may hold or gain threat. Return [`ThreatError::NotAlive`] for the dead, so
    /// that a late hit cannot put them back in a table.
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        let _ = entity;
        Ok(())
    }

    /// The entity's place in a host's world, at which its table is then kept.
    #[doc(hidden)] // For targeting-hosting.
    fn slot_of(&self, entity: Id) -> u32 {
        let _ = entity;
        NO_SLOT
    }
}

impl<Id> Surroundings<Id> for () {
    fn in_melee(&self, _: Id, _: Id) -> bool {
        false
    }
}

impl<Id, F: Fn(Id, Id) -> bool> Surroundings<Id> for F {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self(holder, source)
    }
}
