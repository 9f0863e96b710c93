//! Snapshots of a whole host, and hand-offs of a group.

#[cfg(feature = "serde")]
pub(crate) mod bytes;
pub(crate) mod checkpoint;
mod checksum;
pub(crate) mod entities;
pub(crate) mod format;
#[cfg(feature = "serde")]
mod format_v1;
pub(crate) mod handoff;
mod sides;
pub(crate) mod snapshot;
mod tag;
pub(crate) mod trial;
