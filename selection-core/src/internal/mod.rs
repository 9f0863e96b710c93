//! Plumbing that the sibling crates share. Not public API: it changes without notice.

pub mod batch;
pub mod checks;
#[cfg(feature = "serde")]
pub mod config;
pub mod dense_map;
pub mod events;
pub mod links;
pub mod random;
pub mod time;

pub use crate::space::shortlist::Best;

/// Gives each item of a stored format the derives that it needs.
#[doc(hidden)]
#[macro_export]
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
        $item
    )*};
}
