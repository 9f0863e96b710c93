//! What one core is told about another. Each bridge borrows cores, and implements a core's trait over them.

mod pending;
mod pending_hits;
mod picks;
mod reveal;
mod sides;
mod threat;
mod weapons;

#[cfg(feature = "rayon")]
pub(crate) use self::sides::threat_may_drive;
pub(crate) use self::{
    pending::PendingReviews,
    pending_hits::PendingHit,
    picks::HostPickSources,
    reveal::reveal_threat_target,
    sides::{fights_of, side_rules},
    threat::GameSurroundings,
    weapons::WeaponInputs,
};
