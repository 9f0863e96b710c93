//! Abilities as data: what a config says, and the checked catalogue that is made from it.

mod ability;
mod catalogue;
mod id;
mod options;
mod pick;
mod policy;

pub(crate) use self::{
    ability::MAX_CHANNEL_TICKS,
    catalogue::{AbilityEntry, Catalogue},
};
pub use self::{
    ability::{Ability, PayAt, Requirement},
    id::AbilityId,
    options::{AbilityOptionError, AbilityOptions},
    pick::{Pick, PickBy, PickFrom},
    policy::{AbilityPolicy, Affinity},
};
