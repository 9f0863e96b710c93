//! Reading attackers: their weapons, whom they would attack, and why. Nothing here changes them.

use alloc::string::String;
use core::time::Duration;

use selection_core::{EntityId, Game, WeaponSlot, World};
use targeting_support::{
    Rng,
    collections::NO_SLOT,
    time::{self, Time},
};

use super::{Attackers, State, tick::Counters};
use crate::attack::{
    choice::{Approach, AttackContext, AttackWorld, StandaloneWorld, TargetSearch, Volley},
    error::TargetingError,
    explanation::{Explanation, Readiness, WeaponExplanation},
    loadout::{HoldReason, Loadout, Mount},
    seams::AttackSeams,
    weapon::{Resolution, Sources, Weapon},
};

impl<Id: EntityId> Attackers<Id> {
    /// Returns the weapon in a slot, or `None` if the slot is empty.
    pub fn weapon(&self, entity: Id, slot: WeaponSlot) -> Option<&Weapon> {
        self.mount(entity, slot)?.weapon()
    }

    /// Returns the name of the weapon in a slot, or `None` if the slot is empty or the weapon has
    /// no name.
    ///
    /// A weapon gets its name from [`equip_named`](Self::equip_named) or [`refit`](Self::refit).
    pub fn weapon_name(&self, entity: Id, slot: WeaponSlot) -> Option<&str> {
        self.mount(entity, slot)?.weapon_name()
    }

    /// The entity's weapons, in slot order.
    pub fn weapons_of(&self, entity: Id) -> impl Iterator<Item = (WeaponSlot, &Weapon)> {
        let mounts =
            self.state.loadouts.get(entity).into_iter().flat_map(|loadout| &loadout.mounts);
        mounts.filter_map(|mount| Some((mount.slot, mount.weapon()?)))
    }

    /// Returns a weapon's current targets.
    ///
    /// For a weapon that tracks, these are the targets that it is tracking. For any other weapon,
    /// they are the targets of its last volley that it has not yet lost.
    pub fn targets(&self, entity: Id, slot: WeaponSlot) -> &[Id] {
        self.mount(entity, slot).map_or(&[], |mount| &mount.targets)
    }

    /// Returns the time left on a weapon's cooldown. It is zero if the weapon is ready or the slot
    /// is empty.
    pub fn cooldown_left(&self, entity: Id, slot: WeaponSlot) -> Duration {
        self.mount(entity, slot)
            .map_or(Duration::ZERO, |mount| time::until(self.now(), mount.ready_at))
    }

    /// Returns the total damage that shots in flight have reserved on the target, for overkill
    /// prevention.
    pub fn reserved(&self, target: Id) -> f64 {
        self.state.reservations.against(target)
    }

    /// Returns whether a weapon can fire, and if not why, as of its last scan. `None` if the slot
    /// is empty.
    pub fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness> {
        self.mount(entity, slot).map(|mount| readiness(mount, self.now()))
    }

    /// Returns a turret's angle from its body's facing, from -180 to 180 degrees.
    ///
    /// Positive angles are anticlockwise about the up axis. Returns `None` if the slot holds no
    /// turret.
    pub fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32> {
        self.mount(entity, slot)?.turret_degrees(self.now())
    }

    /// Explains which targets the attacker's weapons would choose now, and why they reject the
    /// others.
    ///
    /// It runs the same code as a tick, and changes nothing. Each weapon is explained as if it were
    /// the next to fire. In a real tick, an earlier shot can change the choice of a weapon that
    /// picks at random or prevents overkill.
    ///
    /// # Errors
    ///
    /// [`TargetingError::NotAlive`] if the attacker is dead or not in the world, or
    /// [`TargetingError::NotAttached`] if it is not attached.
    pub fn explain<G: Game>(
        &self,
        attacker: Id,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        self.explain_in(attacker, &StandaloneWorld::context(self.options(), world, seams, game))
    }

    /// Returns the target that the attacker should chase, and how close it must get to attack.
    ///
    /// This is the best target, at any distance, that comes from a taunt, an order, the selected
    /// target or threat, and that one of its weapons is allowed to hit. Failing that, it is a
    /// target that a weapon is tracking. If several weapons qualify, the distances are those of the
    /// lowest slot.
    ///
    /// Returns `None` if there is no such target, or if the attacker is rooted.
    pub fn approach<G: Game>(
        &self,
        attacker: Id,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Option<Approach<Id>> {
        self.approach_in(attacker, &StandaloneWorld::context(self.options(), world, seams, game))
    }

    /// Checks that `seams` has a selector for every weapon that is equipped or defined in the
    /// options.
    ///
    /// Call it after loading a config. A weapon with a misspelt `selector` never picks a target by
    /// itself: it attacks only targets from taunts, orders, the selected target or threat.
    ///
    /// # Errors
    ///
    /// [`TargetingError::UnknownSelector`] with the missing key. If several are missing, it is the
    /// first in alphabetical order.
    pub fn check_selectors<G: Game>(
        &self,
        seams: &AttackSeams<'_, Id, G>,
    ) -> Result<(), TargetingError<Id>> {
        let lacking = self.all_weapons().filter(|weapon| seams.selector_of(weapon).is_none());
        let first = lacking.filter_map(Weapon::selector).min();
        first.map_or(Ok(()), |key| Err(TargetingError::UnknownSelector(key.into())))
    }

    pub(crate) fn approach_in<G: Game>(
        &self,
        attacker: Id,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    ) -> Option<Approach<Id>> {
        let loadout = self.state.loadouts.get(attacker)?;
        let entity = context.world.find(attacker, loadout.world_hint)?;
        let search =
            |mount| TargetSearch::new(context, &entity, loadout, mount, &self.state.reservations);
        let approaches = loadout.active().filter_map(|mount| search(mount)?.approach());
        // The sources' bits are in order of precedence.
        approaches.min_by_key(|approach| Sources::from(approach.rule).bits())
    }

    pub(crate) fn can_hit_in<G: Game>(
        &self,
        attacker: Id,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    ) -> bool {
        let Some(loadout) = self.state.loadouts.get(attacker) else { return false };
        let Some(entity) = context.world.find(attacker, NO_SLOT) else { return false };
        let search =
            |mount| TargetSearch::new(context, &entity, loadout, mount, &self.state.reservations);
        loadout.active().filter_map(search).any(|search| {
            let volley =
                preview(&search, || self.state.counters.sequential_rolls(self.options().seed));
            volley.next().is_some() && !volley.is_tracking
        })
    }

    pub(crate) fn explain_in<G: Game>(
        &self,
        attacker: Id,
        context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let entity = context.world.find(attacker, NO_SLOT).filter(|entity| entity.state.alive);
        let entity = entity.ok_or(TargetingError::NotAlive(attacker))?;
        let loadout = self.state.loadouts.get(attacker).filter(|loadout| loadout.attached);
        let loadout = loadout.ok_or(TargetingError::NotAttached(attacker))?;
        let weapons = loadout.mounts.iter().filter_map(|mount| {
            let search =
                TargetSearch::new(context, &entity, loadout, mount, &self.state.reservations)?;
            let volley = preview(&search, || self.next_rolls(attacker, mount.slot));
            Some(WeaponExplanation {
                slot: mount.slot,
                name: mount.weapon_name().map(String::from),
                readiness: readiness(mount, self.now()),
                turret_degrees: mount.turret_degrees(self.now()),
                chosen: volley.choices.iter().map(|choice| (choice.target, choice.rule)).collect(),
                rejected: search.rejected(&volley),
            })
        });
        Ok(Explanation {
            weapons: weapons.collect(),
            status: entity.state.status,
            ..self.explain_unarmed(attacker)
        })
    }

    pub(crate) fn explain_unarmed(&self, attacker: Id) -> Explanation<Id> {
        let (stance, order) = (self.stance_of(attacker), self.order_of(attacker));
        Explanation { stance, order, ..Explanation::new(attacker) }
    }

    pub(crate) fn with_a_target(&self, or_attached: bool) -> impl Iterator<Item = Id> {
        let has_target = move |(_, loadout): &(Id, &Loadout<Id>)| {
            loadout.attached
                && (or_attached
                    || loadout.order.is_some()
                    || loadout.mounts.iter().any(|mount| !mount.targets.is_empty()))
        };
        self.state.loadouts.iter().filter(has_target).map(|(id, _)| id)
    }

    pub(crate) fn all_weapons(&self) -> impl Iterator<Item = &Weapon> {
        let in_options =
            [&*self.config.default_weapon].into_iter().chain(self.options().weapons.values());
        in_options.chain(self.held_weapons())
    }

    pub(crate) fn held_weapons(&self) -> impl Iterator<Item = &Weapon> {
        self.state
            .loadouts
            .iter()
            .flat_map(|(_, loadout)| &loadout.mounts)
            .filter_map(Mount::weapon)
    }

    pub(super) fn mount(&self, entity: Id, slot: WeaponSlot) -> Option<&Mount<Id>> {
        let loadout = self.state.loadouts.get(entity)?;
        Some(&loadout.mounts[loadout.position_of(slot)?])
    }

    /// The rolls of a weapon's scan in the next tick. Under simultaneous resolution they depend on how many
    /// attackers come after it, so that tick is taken to be as long as the last.
    fn next_rolls(&self, attacker: Id, slot: WeaponSlot) -> Rng {
        let (State { counters, loadouts, clock, .. }, options) = (&self.state, self.options());
        if options.resolution == Resolution::Sequential {
            return counters.sequential_rolls(options.seed);
        }
        let next_tick = clock.now.saturating_add(clock.now.saturating_sub(clock.start));
        let later = loadouts.iter().filter(|&(id, loadout)| {
            id > attacker && loadout.next_scan().is_some_and(|due| due <= next_tick)
        });
        let next = Counters { ticks: counters.ticks.wrapping_add(1), ..*counters };
        next.simultaneous_rolls(options.seed, later.count(), slot.0.into(), 0)
    }
}

/// The volley that a weapon would choose now.
fn preview<Id: EntityId, G: Game>(
    search: &TargetSearch<'_, '_, '_, Id, G, impl AttackWorld<Id>>,
    rolls: impl Fn() -> Rng,
) -> Volley<Id> {
    let mut volley = Volley::default();
    search.choose(&mut volley, rolls);
    volley
}

fn readiness<Id>(mount: &Mount<Id>, now: Time) -> Readiness {
    match mount.hold {
        _ if mount.holding_fire => Readiness::HoldingFire,
        Some(HoldReason::WindingUp) => Readiness::WindingUp(time::until(now, mount.scans_at)),
        _ if mount.ready_at > now => Readiness::Cooling(time::until(now, mount.ready_at)),
        Some(HoldReason::OutOfReach) => Readiness::OutOfReach,
        Some(HoldReason::Turning) => {
            Readiness::Turning(time::until(now, mount.turned_at().unwrap_or(now)))
        }
        Some(HoldReason::Gated) => Readiness::Gated,
        None if mount.scans_at > now => Readiness::Rescanning(time::until(now, mount.scans_at)),
        None => Readiness::Ready,
    }
}
