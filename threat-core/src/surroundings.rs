//! The seam through which the tables ask about the world.

use crate::{error::ThreatError, hinted_map::NO_SLOT};

/// What the tables need to know about the world. With `()`, everyone is alive and at range.
///
/// A closure `|holder, source| -> bool` answers [`in_melee`](Self::in_melee).
///
/// ```
/// use threat_core::{ThreatOptions, ThreatService, ThreatTables};
///
/// let (boss, tank, rogue) = (1_u64, 2, 3);
/// let mut threat = ThreatTables::new(ThreatOptions::default().with_classic_margins())?;
/// threat.add(boss, tank, 100.0)?;
///
/// // In melee 110% is enough to take over, where at range it takes 130%.
/// let in_melee = |_holder, source| source == rogue;
/// threat.edit_with(&in_melee).add(boss, rogue, 120.0)?;
/// assert_eq!(threat.target(boss), Some(rogue));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Surroundings<Id> {
    /// Whether the source is in melee with the holder. Asked only when it decides a switch.
    fn in_melee(&self, holder: Id, source: Id) -> bool;

    /// Whether the entity may hold or gain threat. Return [`ThreatError::NotAlive`] for the dead, so
    /// that a late hit cannot put them back in a table.
    ///
    /// # Errors
    ///
    /// Whatever the change that named the entity is to be refused with.
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        let _ = entity;
        Ok(())
    }

    /// Whether the two are where they can fight, such as in one zone. A gain between two that are
    /// not is ignored, and a [review](crate::ThreatEditor::review) drops their entries.
    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        true
    }

    /// Whether the holder sees the source. One that it does not keeps its threat, and counts as
    /// unavailable. It is asked on entering, in a [review](crate::ThreatEditor::review) and in a
    /// [sweep](crate::ThreatEditor::sweep_sight).
    fn can_see(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        true
    }

    /// Whether the two are on one side. Only [`drop_friends`](crate::ThreatEditor::drop_friends) asks.
    fn are_friends(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        false
    }

    /// Whether the holder is near enough to the healer for a share of [healing](crate::ThreatEditor::assist).
    fn notices_healing(&self, holder: Id, healer: Id) -> bool {
        let _ = (holder, healer);
        true
    }

    /// The part of sight that a host can ask only when it has the game's state. `None` keeps the last answer.
    #[doc(hidden)] // For targeting-hosting.
    fn is_fogged(&self, holder: Id, source: Id) -> Option<bool> {
        let _ = (holder, source);
        None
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
