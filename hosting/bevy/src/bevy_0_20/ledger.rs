//! What the plugin remembers between systems.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::{
    change_detection::Tick,
    entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use targeting_hosting::WeaponSlot;

/// Work that is still owed to the host or to the game. It holds no copy of the host's state, so restoring a
/// snapshot cannot put the two out of step.
#[derive(Resource, Default)]
pub(super) struct Ledger {
    /// Removals that the host has yet to hear of, oldest first.
    pub(super) removals: Vec<Removal>,
    /// What corpses have lost. The host changes no weapon or stance of the dead.
    pub(super) awaiting_revival: EntityHashMap<Vec<Part>>,
    /// Those whose components are due although none has changed: they were enabled, or were there before a load.
    pub(super) to_read: BTreeSet<Entity>,
    /// Those that have lost their parent. The same `Transform` now means another place, and a weapon has no body.
    pub(super) orphans: Vec<Entity>,
    /// Those that were loaded, and that the game had taken out of the host.
    pub(super) staying_out: EntityHashSet,
    /// When combatants were last read.
    pub(super) last_read: Tick,
    /// Those whose profile, weapons, stance and order are due, whether or not their components changed.
    pub(super) to_arm: BTreeMap<Entity, Occasion>,
    /// Those whose bad transform has been reported.
    pub(super) misplaced: EntityHashSet,
    /// Those that a bad transform has kept from joining.
    pub(super) to_join: EntityHashSet,
    /// Those whose `OrderedOn` the host has yet to be given.
    pub(super) orders_due: BTreeSet<Entity>,
    /// Those whose `OrderedOn` is to be removed.
    pub(super) orders_ended: BTreeSet<Entity>,
    /// Those whose output components may be out of date.
    pub(super) stale: EntityHashSet,
}

impl Ledger {
    /// Forgets an entity that has left combat.
    pub(super) fn forget(&mut self, entity: Entity) {
        self.awaiting_revival.remove(&entity);
        self.to_arm.remove(&entity);
        self.misplaced.remove(&entity);
        self.to_join.remove(&entity);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Removal {
    pub(super) entity: Entity,
    pub(super) part: Part,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    /// The entity leaves combat.
    Whole,
    Weapons,
    /// The entity was a weapon of another.
    MountedWeapon,
    /// The weapon entity in this slot of the entity has gone.
    Slot(WeaponSlot),
    Watcher,
    Stance,
    Status,
    /// Its order on this target.
    Order(Entity),
}

/// Why an entity is armed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occasion {
    /// It has just entered the host's world, and so has no old weapons.
    Joined,
    /// The host had it before these components, as after a load. It goes on as it was, or starts if it had no weapon.
    Adopted,
    /// It is not attacking, and should start: it was revived, gained `Weapons` or lost its `Watcher`.
    Resumed,
    /// Its weapons changed. If the game has detached it, it stays so.
    Refitted,
}
