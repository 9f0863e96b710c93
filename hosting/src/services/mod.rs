//! Traits for a host's everyday calls. Game code that is written against them runs in a system, in an effect and on a
//! mock.
//!
//! | For | Traits | Needs the game's state |
//! | --- | --- | --- |
//! | Spawning, moving, killing, hiding, tags | [`EntityService`] | no |
//! | Damage, healing, diplomacy, events | [`CombatService`] | no |
//! | Threat | [`ThreatService`], [`ThreatControl`] | no |
//! | Weapons, orders, stances | [`TargetingService`], [`WeaponControl`] | no |
//! | Aggro, packs, combat state | [`EngagementService`] | no |
//! | Cooldowns, casts, interrupts | [`CastControl`] | no |
//! | Area queries | [`QueryService`] | no |
//! | Using abilities | [`AbilityService`] | yes |
//! | The selected target | [`TargetSelectionService`] | yes |
//! | Chasing, providers, explanations, clients | [`TacticsService`] | yes |
//!
//! [`Services`] implements them all, and so does `mock::MockServices`. The [`Simulation`](crate::Simulation) that your
//! attack action or ability effect receives implements those that need no game state.
//!
//! Two traits have a method `clear`, and two have `count`. Where both traits are in scope, name the one that you mean:
//! `ThreatService::clear(&mut services, boss)`.
//!
//! ```
//! use std::time::Duration;
//! use targeting_hosting::{ThreatError, prelude::*, services::*};
//!
//! fn shield_bash(
//!     fight: &mut (impl CombatService<u64> + CastControl<u64> + ThreatService<u64>),
//!     tank: u64,
//!     boss: u64,
//! ) -> Result<(), ThreatError<u64>> {
//!     fight.report_damage(tank, boss, 30.0)?;
//!     fight.interrupt(boss);
//!     fight.taunt(boss, tank, Duration::from_secs(3))
//! }
//!
//! let mut host = Host::<u64>::builder().threat(ThreatOptions::default()).build()?;
//! host.spawn(1, EntityState::player([0.0; 3]))?;
//! host.spawn(2, EntityState::npc([2.0, 0.0, 0.0]))?;
//! shield_bash(&mut host.services(&mut ()), 1, 2)?;
//! assert_eq!(host.threat().target(2), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod handle;
mod stateless;
mod traits;

pub use selection_core::services::{AbilityService, CastControl, QueryService};
pub use targeting_core::services::{
    EngagementService, TargetSelectionService, TargetingService, WeaponControl,
};
pub use threat_core::services::{ThreatControl, ThreatService};

pub use self::{
    handle::Services,
    traits::{CombatService, EntityService, TacticsService},
};
