//! The stored form of the attackers. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits, and times as nanoseconds from the moment of saving.

use alloc::{string::String, vec::Vec};
use core::time::Duration;

use selection_core::{Layers, internal::map_all};

use super::{
    commands::Stance,
    event::Rule,
    loadout::{Hold, Lane},
    options::Weapon,
    sets::{Relations, Sources},
};

/// The state of [`Attackers`](crate::Attackers) between ticks, without their options or unread events.
#[derive(Clone, Debug, PartialEq)]
pub struct AttackSnapshot<Id>(pub(crate) Saved<Id>);

selection_core::versioned!(AttackSnapshot: V1(super::snapshot_v1::Saved<Id>), V2(Saved<Id>));

selection_core::stored! {
    pub(crate) struct Saved<Id> {
        pub(crate) driver: SavedDriver,
        pub(crate) attackers: Vec<SavedAttacker<Id>>,
        pub(crate) reservations: Vec<SavedReservation<Id>>,
        /// What a simultaneous tick had yet to hand out when an action panicked.
        pub(crate) undelivered: Vec<SavedAttack<Id>>,
    }

    #[derive(Default)]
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
    }

    #[derive(Hash)]
    pub(crate) struct SavedWeapon {
        basics: SavedBasics,
        sources: u8,
        wait_for_target: bool,
        targets: u8,
        non_combatants: bool,
        count_own_radius: bool,
        acquire_range: Option<u32>,
        offset: [u32; 3],
        mount_degrees: u32,
        turn_degrees_per_second: Option<u32>,
    }

    /// The whole of a weapon in the first version.
    #[cfg_attr(feature = "serde", serde(rename = "SavedWeapon"))]
    #[derive(Hash)]
    pub(crate) struct SavedBasics {
        range: u32,
        min_range: u32,
        cone_degrees: u32,
        layer_mask: u32,
        cooldown: Duration,
        count_body_radius: bool,
        selector: Option<String>,
        targets_per_volley: u32,
        sticky: bool,
        lose_range: Option<u32>,
        line_of_sight: bool,
        expected_damage: u64,
        reservation: Duration,
    }

    /// The first version has this too.
    pub(crate) struct SavedReservation<Id> {
        pub(crate) shot: u64,
        pub(crate) attacker: Id,
        pub(crate) target: Id,
        pub(crate) damage: u64,
        pub(crate) remaining: u64,
    }

    pub(crate) struct SavedAttack<Id> {
        pub(crate) attacker: Id,
        pub(crate) weapon: u8,
        pub(crate) target: Id,
        pub(crate) rule: SavedRule,
        pub(crate) shot: u64,
    }

    pub(crate) enum SavedRule {
        Forced,
        Selection,
        Threat,
        Order,
        Sticky,
        Selector,
    }
}

selection_core::mirrored!(SavedStance = Stance { FireAtWill, ReturnFire, HoldFire });
selection_core::mirrored!(SavedHold = Hold { OutOfReach, Turning, Gated });
selection_core::mirrored!(SavedLane = Lane { Reloaded, Fresh, Searching });
selection_core::mirrored!(SavedRule = Rule { Forced, Selection, Threat, Order, Sticky, Selector });

impl<Id> AttackSnapshot<Id> {
    /// The same state under other ids. `rename` sees every id that it holds, some more than once.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> AttackSnapshot<New> {
        let Saved { driver, attackers, reservations, undelivered } = self.0;
        let attackers =
            map_all(attackers, |SavedAttacker { id, attached, stance, order, mounts }| {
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
        let undelivered =
            map_all(undelivered, |SavedAttack { attacker, weapon, target, rule, shot }| {
                SavedAttack {
                    attacker: rename(attacker),
                    weapon,
                    target: rename(target),
                    rule,
                    shot,
                }
            });
        AttackSnapshot(Saved { driver, attackers, reservations, undelivered })
    }
}

impl SavedWeapon {
    pub(crate) fn new(weapon: &Weapon) -> Self {
        Self {
            basics: SavedBasics::new(weapon),
            sources: weapon.sources.0,
            wait_for_target: weapon.wait_for_target,
            targets: weapon.targets.0,
            non_combatants: weapon.non_combatants,
            count_own_radius: weapon.count_own_radius,
            acquire_range: weapon.acquire_range.map(f32::to_bits),
            offset: weapon.offset.map(f32::to_bits),
            mount_degrees: weapon.mount_degrees.to_bits(),
            turn_degrees_per_second: weapon.turn_degrees_per_second.map(f32::to_bits),
        }
    }

    pub(crate) fn load(&self) -> Weapon {
        Weapon {
            sources: Sources(self.sources),
            wait_for_target: self.wait_for_target,
            targets: Relations(self.targets),
            non_combatants: self.non_combatants,
            count_own_radius: self.count_own_radius,
            acquire_range: self.acquire_range.map(f32::from_bits),
            offset: self.offset.map(f32::from_bits),
            mount_degrees: f32::from_bits(self.mount_degrees),
            turn_degrees_per_second: self.turn_degrees_per_second.map(f32::from_bits),
            ..self.basics.load()
        }
    }
}

impl SavedBasics {
    fn new(weapon: &Weapon) -> Self {
        Self {
            range: weapon.range.to_bits(),
            min_range: weapon.min_range.to_bits(),
            cone_degrees: weapon.cone_degrees.to_bits(),
            layer_mask: weapon.layer_mask.0,
            cooldown: weapon.cooldown,
            count_body_radius: weapon.count_body_radius,
            selector: weapon.selector.clone(),
            targets_per_volley: weapon.targets_per_volley,
            sticky: weapon.sticky,
            lose_range: weapon.lose_range.map(f32::to_bits),
            line_of_sight: weapon.line_of_sight,
            expected_damage: weapon.expected_damage.to_bits(),
            reservation: weapon.reservation,
        }
    }

    pub(crate) fn load(&self) -> Weapon {
        Weapon {
            range: f32::from_bits(self.range),
            min_range: f32::from_bits(self.min_range),
            cone_degrees: f32::from_bits(self.cone_degrees),
            layer_mask: Layers(self.layer_mask),
            cooldown: self.cooldown,
            count_body_radius: self.count_body_radius,
            selector: self.selector.clone(),
            targets_per_volley: self.targets_per_volley,
            sticky: self.sticky,
            lose_range: self.lose_range.map(f32::from_bits),
            line_of_sight: self.line_of_sight,
            expected_damage: f64::from_bits(self.expected_damage),
            reservation: self.reservation,
            ..Weapon::default()
        }
    }
}
