//! Abilities as data: what a config says, and the checked catalogue that is made from it.

mod ability;
mod catalogue;
mod id;
mod options;
mod policy;

pub(crate) use self::catalogue::{AbilityEntry, Catalogue};
pub use self::{
    ability::{Ability, Requirement},
    id::AbilityId,
    options::{AbilityOptionError, AbilityOptions},
    policy::{AbilityPolicy, Affinity},
};
