//! What the plugin remembers between systems.

use std::collections::BTreeMap;

use bevy_ecs::{entity::EntityHashSet, prelude::*};

/// Work that is still owed to the host. It holds no copy of the host's state, so restoring a
/// snapshot cannot put the two out of step.
#[derive(Resource, Default)]
pub(super) struct Ledger {
    /// Removals that the host has yet to hear of, oldest first.
    pub(super) removals: Vec<Removal>,
    /// Those whose profile and weapons are due, whether or not their components changed.
    pub(super) to_arm: BTreeMap<Entity, Occasion>,
    /// Corpses that lost their `Weapons`. The host changes no weapon of the dead.
    pub(super) to_disarm: EntityHashSet,
    /// Those whose bad transform has been reported.
    pub(super) misplaced: EntityHashSet,
    /// Those that a bad transform has kept from joining.
    pub(super) to_join: EntityHashSet,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Removal {
    pub(super) entity: Entity,
    pub(super) part: Part,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// The entity leaves combat.
    Whole,
    Weapons,
    Watcher,
}

/// Why an entity is armed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occasion {
    /// It has just entered the host's world, and so has no old weapons.
    Joined,
    /// It is not attacking, and should start: it was revived, gained `Weapons` or lost its `Watcher`.
    Resumed,
    /// Its `Weapons` changed. If the game has detached it, it stays so.
    Refitted,
}
