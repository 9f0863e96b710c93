//! What one core is told about another. Each bridge borrows cores, and implements a core's trait over them.

mod reveal;
mod sides;
mod threat;
mod weapons;

#[cfg(feature = "rayon")]
pub(crate) use self::sides::threat_may_drive;
pub(crate) use self::{
    reveal::reveal_threat_target,
    sides::SideInputs,
    threat::{PendingReviews, ReviewSurroundings},
    weapons::WeaponInputs,
};
