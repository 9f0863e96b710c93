//! How one weapon chooses its targets. Nothing here changes any state but the [`Volley`] that it fills.
//!
//! A [`TargetSearch`] has the rules for one target. It fills the volley from `named_targets` first and
//! then from `selector_targets`, and `decision` says whether the weapon fires.

mod approach;
mod decision;
mod idle;
mod named_targets;
mod rejections;
mod search;
mod selector_targets;
mod top_up;
mod volley;
mod windup;
mod world;

pub use self::{
    approach::Approach,
    volley::Choice,
    world::{AttackContext, AttackWorld, offer_orders},
};
pub(crate) use self::{
    decision::{Decision, Verdict},
    idle::slot_if_idle,
    search::TargetSearch,
    volley::{Loss, Volley},
    world::StandaloneWorld,
};
