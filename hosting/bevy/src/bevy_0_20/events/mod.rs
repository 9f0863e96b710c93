//! The host's events, as messages and as entity events.

mod messages;
mod observed;

pub(super) use self::{
    messages::publish,
    observed::{Untriggered, has_news, notify},
};
pub use self::{
    messages::{AttackMessage, CombatMessage},
    observed::{CombatantDied, TargetAcquired, TargetLost, WeaponFired},
};
