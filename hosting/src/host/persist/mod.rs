//! A whole host's state in other forms: snapshots, hand-offs and checkpoints. Each goes over the pieces.

mod checkpoint;
mod handoff;
mod snapshot;

pub(crate) use self::checkpoint::next_serial;
pub use self::checkpoint::{Checkpoint, ForeignCheckpoint, checksum_of};
