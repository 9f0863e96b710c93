//! Why each weapon would attack what it would.

use alloc::{collections::BTreeSet, string::String, vec::Vec};
use core::{fmt, ops::ControlFlow, time::Duration};

use selection_core::{
    EntityId, Filter, Found, Game, Life, Point, Region, Search, World,
    internal::{Placed, slots::NO_SLOT, time},
};

use super::{
    aim::{Aim, Context},
    attackers::Attackers,
    battlefield::{Battlefield, Lent},
    commands::{AttackOrder, Stance},
    error::TargetingError,
    event::{Rejection, Rule, WeaponSlot},
    explained_threat::ExplainedThreat,
    loadout::{Hold, Mount},
    mounting::wrapped,
    plan::Plan,
    seams::AttackSeams,
    turret::Traverse,
};
use crate::engagement::event::WatcherState;

/// How many times its range a weapon's explanation looks, to show near misses.
const NEARBY: f32 = 2.0;

/// What an attacker would do, and why. Print it for readable text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<Id> {
    /// Who would attack.
    pub attacker: Id,
    /// Its stance.
    pub stance: Stance,
    /// Its order.
    pub order: Option<AttackOrder<Id>>,
    /// Its weapons, in slot order. There are none for a watcher that is not attached.
    pub weapons: Vec<WeaponExplanation<Id>>,
    /// From a host: its threat table, highest first, if that drives its weapons.
    pub threat: Vec<ExplainedThreat<Id>>,
    /// From a host: what it is doing, if it is a watcher.
    pub watcher: Option<WatcherState>,
    /// From a host: the name of its profile, unless that is the default.
    pub profile: Option<String>,
    /// From a host: where it returns to.
    pub home: Option<Point>,
    /// From a host: where its leash is tied, while it fights.
    pub anchor: Option<Point>,
    /// From a host: every member of its pack, in id order.
    pub pack: Vec<Id>,
    /// From a host with engagement: whether it is in combat.
    pub in_combat: bool,
}

/// What one weapon would do if it fired now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeaponExplanation<Id> {
    /// Which weapon.
    pub slot: WeaponSlot,
    /// Its name in the options, if it was equipped by that.
    pub name: Option<String>,
    /// Whether it can fire.
    pub readiness: Readiness,
    /// Where it points, if it is a turret: see [`Attackers::turret_degrees`].
    pub turret_degrees: Option<f32>,
    /// Its targets in firing order, or those that it would track, each with the rule that chose it.
    pub chosen: Vec<(Id, Rule)>,
    /// Everyone else within twice its range, or named by its orders: nearest first.
    pub rejected: Vec<Considered<Id>>,
}

/// Whether a weapon can fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readiness {
    /// It looks for a target in the next tick.
    Ready,
    /// It is cooling down for this much longer.
    Cooling(Duration),
    /// It found nothing, and looks again after this long.
    Rescanning(Duration),
    /// It was told to hold fire.
    HoldingFire,
    /// It tracks or waits for a target that it cannot hit yet.
    OutOfReach,
    /// It is a turret, and points at its target in this long.
    Turning(Duration),
    /// The game's `may_fire` said no.
    Gated,
}

/// An entity that a weapon would not attack.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Considered<Id> {
    /// Which entity.
    pub id: Id,
    /// How far away, as the weapon measures. Infinite if it is not in the world.
    pub distance: f32,
    /// The first rule against it.
    pub reason: Rejection,
    /// The config key behind that rule, such as `min_range` or `ranged_margin`, if there is one.
    pub option: Option<&'static str>,
}

impl<Id: EntityId> Attackers<Id> {
    /// Runs the real decision for each of the attacker's weapons, and changes nothing.
    ///
    /// Each weapon is explained as if it fired next, so one that rolls or reserves may choose
    /// otherwise after an earlier weapon's shot.
    ///
    /// # Errors
    ///
    /// If the attacker is dead, not in the world or not attached.
    pub fn explain<G: Game>(
        &self,
        attacker: Id,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        self.explain_in(
            attacker,
            &Context { field: Lent { world, seams, game }, referee: seams.referee, seams, game },
        )
    }

    #[doc(hidden)] // For targeting-hosting.
    pub fn explain_in<G: Game>(
        &self,
        attacker: Id,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let placed = context.field.find(attacker, NO_SLOT).filter(|placed| placed.state.alive);
        let placed = placed.ok_or(TargetingError::NotAlive(attacker))?;
        let loadout = self.loadouts.get(attacker).filter(|loadout| loadout.attached);
        let loadout = loadout.ok_or(TargetingError::NotAttached(attacker))?;
        let aims = loadout
            .mounts
            .iter()
            .filter_map(|mount| Aim::new(context, &placed, loadout, mount, &self.reservations));
        let weapons = aims.map(|aim| self.explain_weapon(&aim)).collect();
        Ok(Explanation { weapons, ..self.explain_unarmed(attacker) })
    }

    /// All that can be said of an entity, attached or not, but for its weapons.
    #[doc(hidden)] // For targeting-hosting.
    pub fn explain_unarmed(&self, attacker: Id) -> Explanation<Id> {
        Explanation {
            attacker,
            stance: self.stance_of(attacker),
            order: self.order_of(attacker),
            weapons: Vec::new(),
            threat: Vec::new(),
            watcher: None,
            profile: None,
            home: None,
            anchor: None,
            pack: Vec::new(),
            in_combat: false,
        }
    }

    /// Whether a weapon can fire, and if not why, as of its last look.
    pub fn readiness(&self, entity: Id, slot: WeaponSlot) -> Option<Readiness> {
        self.mount(entity, slot).map(|mount| self.readiness_of(mount))
    }

    /// Where a turret points, anticlockwise about the up axis from its body's facing, from -180 to 180
    /// degrees. `None` for a weapon that is no turret.
    pub fn turret_degrees(&self, entity: Id, slot: WeaponSlot) -> Option<f32> {
        let mount = self.mount(entity, slot)?;
        let (weapon, now) = (mount.weapon()?, self.clock.now);
        let traverse = Traverse::of(weapon)?;
        let angle = mount.turret.as_ref().map_or(0.0, |turret| turret.angle_at(now, traverse));
        Some(wrapped(f64::from(weapon.mount_degrees) + angle) as f32)
    }

    fn explain_weapon<G: Game>(
        &self,
        aim: &Aim<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    ) -> WeaponExplanation<Id> {
        let (field, Placed { id: attacker, state, .. }) = (&aim.context.field, *aim.attacker);
        let mut plan = Plan::new();
        aim.choose(&mut plan, || self.counters.next_rolls(self.options.seed));

        let mut others: BTreeSet<Id> = aim.mount.targets.iter().copied().collect();
        let farthest = aim
            .weapon
            .lose_range
            .into_iter()
            .chain(aim.weapon.acquire_range)
            .fold(aim.weapon.range, f32::max);
        let (origin, radius) =
            (aim.muzzle().position, (farthest * NEARBY + aim.own_radius()).min(f32::MAX));
        if let Ok(region) = Region::sphere(origin, radius, aim.metric) {
            let search = Search::new(state.zone, region, Filter::default().with_life(Life::Any));
            field.world().search(&search, &mut |found: Found<Id>| _ = others.insert(found.id));
        }
        others.extend(self.order_of(attacker).map(|order| order.target));
        field.offer(aim.attacker, aim.mount.slot, |offer| {
            others.insert(offer.target);
            ControlFlow::Continue(())
        });

        let measure = |Placed { state: other, .. }| {
            (aim.metric.distance(origin, other.position, other.body_radius) - aim.own_radius())
                .max(0.0)
        };
        let consider = |id| {
            let (distance, reason) = (aim.find(id).map_or(f32::INFINITY, measure), aim.why_not(id));
            Considered {
                id,
                distance,
                reason,
                option: aim.ruling_option(id, distance, reason, &plan),
            }
        };
        others.retain(|&id| id != attacker && !plan.contains(id));
        let mut rejected: Vec<_> = others.into_iter().map(consider).collect();
        rejected.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        WeaponExplanation {
            slot: aim.mount.slot,
            name: aim.mount.weapon_name().map(String::from),
            readiness: self.readiness_of(aim.mount),
            turret_degrees: self.turret_degrees(attacker, aim.mount.slot),
            chosen: plan.choices.iter().map(|choice| (choice.target, choice.rule)).collect(),
            rejected,
        }
    }

    fn readiness_of(&self, mount: &Mount<Id>) -> Readiness {
        let left = |deadline| Duration::from_nanos(time::left(self.clock.now, deadline));
        if mount.holding_fire {
            Readiness::HoldingFire
        } else if mount.ready_at > self.clock.now {
            Readiness::Cooling(left(mount.ready_at))
        } else if let Some(hold) = mount.hold {
            let turning = mount.turret.as_ref().zip(mount.weapon().and_then(Traverse::of));
            match hold {
                Hold::OutOfReach => Readiness::OutOfReach,
                Hold::Turning => {
                    Readiness::Turning(turning.map_or(Duration::ZERO, |(turret, traverse)| {
                        left(turret.arrival(traverse))
                    }))
                }
                Hold::Gated => Readiness::Gated,
            }
        } else if mount.looks_at > self.clock.now {
            Readiness::Rescanning(left(mount.looks_at))
        } else {
            Readiness::Ready
        }
    }
}

impl<Id: fmt::Debug> fmt::Display for Explanation<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.attacker)?;
        match self.stance {
            Stance::FireAtWill => {}
            Stance::ReturnFire => write!(f, " (returns fire)")?,
            Stance::HoldFire => write!(f, " (holds fire)")?,
        }
        if let Some(AttackOrder { target, forced }) = &self.order {
            write!(f, " ({} to attack {target:?})", if *forced { "forced" } else { "ordered" })?;
        }
        if self.weapons.is_empty() && self.watcher.is_none() {
            write!(f, " has no weapons")?;
        }
        self.write_engagement(f)?;
        self.threat.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
        for weapon in &self.weapons {
            write!(f, "\n  weapon {}", weapon.slot.0)?;
            weapon.name.iter().try_for_each(|name| write!(f, " `{name}`"))?;
            write!(f, ", {}", weapon.readiness)?;
            if let Some(degrees) = weapon.turret_degrees {
                write!(f, ", pointing at {degrees:.0}°")?;
            }
            if weapon.chosen.is_empty() {
                write!(f, "\n    has no target")?;
            }
            for (target, rule) in &weapon.chosen {
                write!(f, "\n    would attack {target:?}: {rule}")?;
            }
            for Considered { id, distance, reason, option } in &weapon.rejected {
                write!(f, "\n    not {id:?} at {distance:.1}: {reason}")?;
                option.iter().try_for_each(|option| write!(f, " (`{option}`)"))?;
            }
        }
        Ok(())
    }
}

impl<Id: fmt::Debug> Explanation<Id> {
    fn write_engagement(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(state) = self.watcher else {
            return if self.in_combat { write!(f, "\n  in combat") } else { Ok(()) };
        };
        f.write_str(match state {
            WatcherState::Idle => "\n  idle",
            WatcherState::Fighting => "\n  fighting",
            WatcherState::Returning => "\n  returning",
        })?;
        self.profile.iter().try_for_each(|name| write!(f, " as `{name}`"))?;
        if self.in_combat {
            write!(f, ", in combat")?;
        }
        self.home.iter().try_for_each(|home| write!(f, ", home at {home:.1?}"))?;
        if let Some(anchor) = self.anchor.filter(|&anchor| Some(anchor) != self.home) {
            write!(f, ", anchored at {anchor:.1?}")?;
        }
        if !self.pack.is_empty() {
            write!(f, ", in the pack {:?}", self.pack)?;
        }
        Ok(())
    }
}

impl fmt::Display for Readiness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ready => write!(f, "ready"),
            Self::Cooling(left) => write!(f, "ready in {:.2} s", left.as_secs_f64()),
            Self::Rescanning(left) => write!(f, "looks again in {:.2} s", left.as_secs_f64()),
            Self::OutOfReach => write!(f, "waiting for its target to come in reach"),
            Self::Turning(left) => write!(f, "turning for {:.2} s", left.as_secs_f64()),
            Self::Gated => write!(f, "kept from firing by the game"),
            Self::HoldingFire => write!(f, "holding fire"),
        }
    }
}
