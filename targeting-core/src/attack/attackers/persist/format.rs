//! The stored form of the attackers. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times as nanoseconds from the moment of saving.

use alloc::{string::String, vec::Vec};

use targeting_support::{mirrored, storage::map_all, stored, versioned};

use crate::attack::{
    event::Rule,
    loadout::{HoldReason, Priority, Stance},
    weapon::SavedWeapon,
};

/// A saved copy of the state of [`Attackers`](crate::Attackers), taken between ticks. It leaves out
/// the options and unread events.
#[derive(Clone, Debug, PartialEq)]
pub struct AttackSnapshot<Id>(pub(crate) Saved<Id>);

versioned!(AttackSnapshot: V1(super::v1::Saved<Id>) => V2(super::v2::Saved<Id>) => V3(Saved<Id>));

stored! {
    pub(crate) struct Saved<Id> {
        pub(crate) driver: SavedDriver,
        pub(crate) attackers: Vec<SavedAttacker<Id>>,
        pub(crate) reservations: Vec<SavedReservation<Id>>,
        /// What a simultaneous tick had yet to hand out when an action panicked.
        pub(crate) undelivered: Vec<SavedAttack<Id>>,
        /// How long the last tick was.
        pub(crate) last_tick: u64,
    }

    #[derive(Default, Hash)]
    pub(crate) struct SavedDriver {
        pub(crate) clock: u64,
        pub(crate) ticks: u64,
        pub(crate) shots: u64,
        pub(crate) spent_rolls: u64,
        pub(crate) fresh_are_idle: bool,
    }

    pub(crate) struct SavedAttacker<Id> {
        pub(crate) id: Id,
        pub(crate) attached: bool,
        pub(crate) stance: SavedStance,
        pub(crate) order: Option<SavedOrder<Id>>,
        pub(crate) mounts: Vec<SavedMount<Id>>,
    }

    pub(crate) enum SavedStance {
        FireAtWill,
        ReturnFire,
        HoldFire,
        Defend,
    }

    pub(crate) struct SavedOrder<Id> {
        pub(crate) target: Id,
        pub(crate) forced: bool,
        pub(crate) check_in: i64,
    }

    pub(crate) struct SavedMount<Id> {
        pub(crate) state: SavedMountState,
        pub(crate) targets: Vec<Id>,
    }

    pub(crate) struct SavedMountState {
        pub(crate) slot: u8,
        pub(crate) armament: SavedArmament,
        pub(crate) holding_fire: bool,
        pub(crate) lane: SavedLane,
        pub(crate) ready_in: u64,
        /// Below 0 for a weapon that is waiting for its turn.
        pub(crate) looks_in: i64,
        pub(crate) looks_early: bool,
        pub(crate) hold: Option<SavedHold>,
        pub(crate) turret: Option<SavedTurret>,
    }

    pub(crate) enum SavedHold {
        OutOfReach,
        Turning,
        Gated,
        WindingUp,
    }

    pub(crate) struct SavedTurret {
        pub(crate) angle: u64,
        /// How long ago it had that angle.
        pub(crate) age: u64,
        pub(crate) goal: u64,
    }

    pub(crate) enum SavedLane {
        Reloaded,
        Fresh,
        Searching,
    }

    pub(crate) enum SavedArmament {
        Default,
        Own(SavedWeapon),
        Empty,
        /// The weapon is there for a host whose options lack the name.
        Named { name: String, weapon: SavedWeapon },
        /// It keeps its numbers, whatever the options say of the name.
        Edited { name: String, weapon: SavedWeapon },
    }



    /// The first version has this too.
    pub(crate) struct SavedReservation<Id> {
        pub(crate) shot: u64,
        pub(crate) attacker: Id,
        pub(crate) target: Id,
        pub(crate) damage: u64,
        pub(crate) remaining: u64,
    }

    #[derive(Hash)]
    pub(crate) struct SavedAttack<Id> {
        pub(crate) attacker: Id,
        pub(crate) weapon: u8,
        pub(crate) target: Id,
        pub(crate) rule: SavedRule,
        pub(crate) shot: u64,
    }

    #[derive(Hash)]
    pub(crate) enum SavedRule {
        Forced,
        Selection,
        Threat,
        Order,
        Sticky,
        Selector,
    }
}

mirrored!(SavedStance = Stance { FireAtWill, ReturnFire, HoldFire, Defend });
mirrored!(SavedHold = HoldReason { OutOfReach, Turning, Gated, WindingUp });
mirrored!(SavedLane = Priority { Reloaded, Fresh, Searching });
mirrored!(SavedRule = Rule { Forced, Selection, Threat, Order, Sticky, Selector });

impl<Id> AttackSnapshot<Id> {
    /// Converts every entity id in the snapshot with `rename`, which may be called more than once
    /// for an id.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> AttackSnapshot<New> {
        let Saved { driver, attackers, reservations, undelivered, last_tick } = self.0;
        let attackers = map_all(attackers, |attacker| {
            let SavedAttacker { id, attached, stance, order, mounts } = attacker;
            let mounts = map_all(mounts, |SavedMount { state, targets }| SavedMount {
                state,
                targets: map_all(targets, &mut rename),
            });
            let order = order.map(|SavedOrder { target, forced, check_in }| SavedOrder {
                target: rename(target),
                forced,
                check_in,
            });
            SavedAttacker { id: rename(id), attached, stance, order, mounts }
        });
        let reservations = map_all(reservations, |saved| SavedReservation {
            shot: saved.shot,
            attacker: rename(saved.attacker),
            target: rename(saved.target),
            damage: saved.damage,
            remaining: saved.remaining,
        });
        let undelivered = map_all(undelivered, |attack| {
            let SavedAttack { attacker, weapon, target, rule, shot } = attack;
            SavedAttack { attacker: rename(attacker), weapon, target: rename(target), rule, shot }
        });
        AttackSnapshot(Saved { driver, attackers, reservations, undelivered, last_tick })
    }
}
