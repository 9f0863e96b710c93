//! What only `targeting-hosting` uses. It is not public API, and changes without notice.
//!
//! A host has slots for its entities already, so it uses the index without the index's own id look-up.

pub use crate::store::BlockStore;
