//! The service traits and the everyday types. None of the names clashes with Bevy's or hecs's.

pub use crate::{
    Ability, AbilityOptions, AbilityPolicy, AbilityService, Activation, Among, Attack, AttackEvent,
    AttackOrder, CastEvent, Direction, EngagementCause, EngagementEvent, EngagementOptions,
    EngagementService, EntityState, Host, HostConfig, HostEvent, Kind, Layers, Pair, Plain,
    QueryService, Relation, SelectionEvent, Simulation, Stance, TargetSelectionClient,
    TargetSelectionOptions, TargetSelectionService, TargetingOptions, TargetingService, Team,
    TeamHostility, ThreatEvent, ThreatOptions, ThreatService, WatcherState, Weapon, WeaponSlot,
    WorldOptions, Zone,
};
