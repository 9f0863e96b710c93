//! A weapon as data: its keys, its reach, a turret's turning, and its stored form.

mod muzzle;
mod options;
mod reach;
mod saved;
mod sets;
mod turret;

pub use self::options::{Resolution, TargetingOptions, Weapon};
#[cfg(feature = "serde")]
pub(crate) use self::saved::{SavedBasics, SavedTactics};
pub(crate) use self::{
    muzzle::wrapped,
    reach::Reach,
    saved::SavedWeapon,
    sets::{Relations, Sources},
    turret::{Traverse, Turret},
};
