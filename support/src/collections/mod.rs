//! Maps, indexes and queues that are keyed by entity.

mod dense_map;
mod hinted_map;
mod links;
mod referrers;
mod slots;
mod time_buckets;

use core::hash::Hash;

pub use self::{
    dense_map::DenseMap,
    hinted_map::HintedMap,
    links::Links,
    referrers::Referrers,
    slots::{NO_SLOT, Slot, Slots, put_at_slot},
    time_buckets::TimeBuckets,
};

/// What these collections need of a key. Every entity id is one.
pub trait Key: Copy + Eq + Hash {}

impl<T: Copy + Eq + Hash> Key for T {}
