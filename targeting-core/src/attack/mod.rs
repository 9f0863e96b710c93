//! Auto-attack.
//!
//! An entity's `loadout` holds its `weapon`s. The `schedule` says who is due. A due weapon *scans*: it
//! makes a `choice` of targets, which only reads. `attackers` owns the state, and commits that choice.

mod attackers;
mod choice;
mod error;
mod event;
mod explanation;
mod loadout;
mod locks;
mod report;
mod reservations;
mod schedule;
mod seams;
mod weapon;

#[cfg(feature = "threat")]
pub(crate) use self::choice::StandaloneWorld;
pub use self::{
    attackers::{AttackSnapshot, Attackers, PrecomputedChoices, Step, TargetingService},
    choice::{Approach, AttackContext, AttackWorld, Choice, offer_orders},
    error::TargetingError,
    event::{Attack, AttackEvent, LossReason, Rejection, Rule, Shot},
    explanation::{Considered, ExplainedThreat, Explanation, Readiness, WeaponExplanation},
    loadout::{AttackOrder, Stance},
    report::TickReport,
    seams::{
        AttackAction, AttackCadence, AttackSeams, Farthest, FireGate, Highest, Lowest, Nearest,
        OrderVisitor, Prospect, Random, Rank, Reload, Selectors, Standing, TargetHealth,
        TargetOrders, TargetSelector, Tiered,
    },
    weapon::{Resolution, TargetingOptions, Weapon},
};
