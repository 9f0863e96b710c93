//! Why each weapon would attack what it would.

use alloc::{collections::BTreeSet, vec::Vec};
use core::{fmt, ops::ControlFlow, time::Duration};

use selection_core::{
    EntityId, EntityState, Filter, Found, Game, Life, Region, Search, World, internal::time,
};

use super::{
    attacker::{Mount, Plan},
    attackers::Attackers,
    decision::{Context, Decision, is_new},
    error::TargetingError,
    event::{Rejection, Rule, WeaponSlot},
    seams::AttackSeams,
};

/// How many times its range a weapon's explanation looks, to show near misses.
const NEARBY: f32 = 2.0;

/// What an attacker would do, and why. Print it for readable text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<Id> {
    /// Who would attack.
    pub attacker: Id,
    /// Its weapons, in slot order.
    pub weapons: Vec<WeaponExplanation<Id>>,
}

/// What one weapon would do if it fired now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeaponExplanation<Id> {
    /// Which weapon.
    pub slot: WeaponSlot,
    /// Whether it can fire.
    pub readiness: Readiness,
    /// Its targets in firing order, each with the rule that chose it.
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
}

impl<Id: EntityId> Attackers<Id> {
    /// Runs the real decision for each of the attacker's weapons, and changes nothing.
    ///
    /// Each weapon is explained as if it fired next, so one that rolls or reserves may choose
    /// otherwise after an earlier weapon's shot.
    pub fn explain<G: Game>(
        &self,
        attacker: Id,
        world: &dyn World<Id>,
        seams: &AttackSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let state = world
            .entity(attacker)
            .filter(|it| it.alive)
            .ok_or(TargetingError::NotAlive(attacker))?;
        let mounts = &self
            .attackers
            .get(&attacker)
            .filter(|it| it.attached)
            .ok_or(TargetingError::NotAttached(attacker))?
            .mounts;
        let context = Context { world, seams, game };
        let weapons = mounts
            .iter()
            .filter_map(|mount| self.explain_weapon(&context, (attacker, state), mount));
        Ok(Explanation { attacker, weapons: weapons.collect() })
    }

    fn explain_weapon<G: Game>(
        &self,
        context: &Context<'_, '_, '_, Id, G>,
        (attacker, state): (Id, EntityState<Id>),
        mount: &Mount<Id>,
    ) -> Option<WeaponExplanation<Id>> {
        let decision = Decision::new(context, self, (attacker, state), mount)?;
        let mut plan = Plan::new();
        decision.complete(&mut plan);

        let mut others: BTreeSet<Id> = mount.targets.iter().copied().collect();
        let radius =
            (decision.weapon.lose_range.unwrap_or(decision.weapon.range) * NEARBY).min(f32::MAX);
        if let Ok(region) = Region::sphere(state.position, radius, decision.metric()) {
            let search = Search::new(state.zone, region, Filter::default().with_life(Life::Any));
            context.world.search(&search, &mut |found: Found<Id>| _ = others.insert(found.id));
        }
        context.seams.orders.offer(context.game, attacker, &mut |target, _| {
            others.insert(target);
            ControlFlow::Continue(())
        });

        let consider = |id| {
            let measure = |it: EntityState<Id>| {
                decision.metric().distance(state.position, it.position, it.body_radius)
            };
            Considered {
                id,
                distance: context.world.entity(id).map_or(f32::INFINITY, measure),
                reason: decision.why_not(id),
            }
        };
        let mut rejected: Vec<_> = others
            .into_iter()
            .filter(|&id| id != attacker && is_new(&plan, id))
            .map(consider)
            .collect();
        rejected.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Some(WeaponExplanation {
            slot: mount.slot,
            readiness: self.readiness(mount),
            chosen: plan.into_vec(),
            rejected,
        })
    }

    fn readiness(&self, mount: &Mount<Id>) -> Readiness {
        let left = |deadline| Duration::from_nanos(time::left(self.now, deadline));
        if mount.holding_fire {
            Readiness::HoldingFire
        } else if mount.ready_at > self.now {
            Readiness::Cooling(left(mount.ready_at))
        } else if mount.looks_at > self.now {
            Readiness::Rescanning(left(mount.looks_at))
        } else {
            Readiness::Ready
        }
    }
}

impl<Id: fmt::Debug> fmt::Display for Explanation<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.attacker)?;
        if self.weapons.is_empty() {
            return write!(f, " has no weapons");
        }
        for weapon in &self.weapons {
            write!(f, "\n  weapon {}, {}", weapon.slot.0, weapon.readiness)?;
            if weapon.chosen.is_empty() {
                write!(f, "\n    has no target")?;
            }
            for (target, rule) in &weapon.chosen {
                write!(f, "\n    would attack {target:?}: {rule}")?;
            }
            for Considered { id, distance, reason } in &weapon.rejected {
                write!(f, "\n    not {id:?} at {distance:.1}: {reason}")?;
            }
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
            Self::HoldingFire => write!(f, "holding fire"),
        }
    }
}
