//! Snapshots of a whole host, and hand-offs of a group.

#[cfg(feature = "serde")]
pub(crate) mod bytes;
pub(crate) mod entities;
pub(crate) mod format;
pub(crate) mod handoff;
pub(crate) mod snapshot;
pub(crate) mod trial;
