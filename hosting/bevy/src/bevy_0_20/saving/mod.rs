//! Saving a battle, and the components in Bevy's type registry.

mod battle;
mod capture;
mod format;
#[cfg(feature = "reflect")]
mod reflect;

pub(super) use self::battle::HostSaver;
pub use self::battle::SavedBattle;
#[cfg(feature = "reflect")]
pub(super) use self::reflect::register_types;
