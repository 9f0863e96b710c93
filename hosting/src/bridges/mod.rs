//! What one core is told about another. Each bridge borrows cores, and implements a core's trait over them.

mod engagement;
mod reveal;
mod sides;
mod threat;
mod weapons;

pub(crate) use self::{
    engagement::HostThreatLink,
    reveal::reveal_threat_target,
    sides::SideInputs,
    threat::{HostThreat, PendingReviews, ReviewSurroundings},
    weapons::{WeaponInputs, standing_in},
};
