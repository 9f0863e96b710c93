//! What the threat tables learn from a world.

use core::fmt;

use derive_where::derive_where;
use selection_core::{EntityId, Metric, Status, World, for_hosts::EntityRef};
use threat_core::{Surroundings, ThreatEffect, ThreatError, ThreatOptions};

/// An adapter that lets threat tables query your [`World`].
///
/// It tells them who is alive, in the same zone, in melee range, hidden or under crowd control.
/// With it, the tables apply `melee_range`, `healing_range` and `healing_skips_players` as they do
/// on a host.
///
/// ```
/// use std::collections::BTreeMap;
/// use targeting_core::{EntityState, WorldSurroundings};
/// use threat_core::{ThreatError, ThreatService, ThreatTables};
///
/// let world = BTreeMap::from([(1_u64, EntityState::npc([0.0; 3]))]);
/// let mut threat = ThreatTables::default();
/// let surroundings = WorldSurroundings::new(&world, threat.options());
/// assert_eq!(threat.edit_with(&surroundings).add(1, 2, 10.0), Err(ThreatError::NotAlive(2)));
/// ```
#[derive_where(Clone, Copy)]
pub struct WorldSurroundings<'a, W: ?Sized> {
    world: &'a W,
    melee_range: f32,
    healing_range: Option<f32>,
    healing_skips_players: bool,
}

impl<'a, W: ?Sized> WorldSurroundings<'a, W> {
    /// Wraps a world. Pass the options of your threat tables, from which it copies the melee and
    /// healing settings.
    #[inline]
    pub fn new(world: &'a W, options: &ThreatOptions) -> Self {
        Self {
            world,
            melee_range: options.melee_range(),
            healing_range: options.healing_range(),
            healing_skips_players: options.healing_skips_players(),
        }
    }

    /// Whether the source is in the holder's zone, and within `range` of its edge.
    fn is_within<Id: EntityId>(&self, range: f32, holder: Id, source: Id) -> bool
    where
        W: World<Id>,
    {
        self.world.entity(holder).zip(self.world.entity(source)).is_some_and(|(holder, source)| {
            let metric = Metric::of(self.world).with_count_body_radius(true);
            holder.zone == source.zone
                && metric.distance(source.position, holder.position, holder.body_radius) <= range
        })
    }
}

impl<Id: EntityId, W: World<Id> + ?Sized> Surroundings<Id> for WorldSurroundings<'_, W> {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self.is_within(self.melee_range, holder, source)
    }

    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        let is_alive = self.world.entity(entity).is_some_and(|state| state.alive);
        if is_alive { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let zone_of = |id| self.world.entity(id).map(|state| state.zone);
        zone_of(holder) == zone_of(source)
    }

    fn can_see(&self, holder: Id, source: Id) -> bool {
        !self.world.is_hidden(source, holder)
    }

    fn restriction(&self, source: Id) -> Option<ThreatEffect> {
        restriction_of(self.world.entity(source)?.status)
    }

    /// Only what is certain under any hostility: a shared team or owner.
    fn are_friends(&self, holder: Id, source: Id) -> bool {
        self.world.entity(holder).zip(self.world.entity(source)).is_some_and(|(one, other)| {
            let one_master = one.owner.unwrap_or(holder);
            let other_master = other.owner.unwrap_or(source);
            (one.team.is_some() && one.team == other.team)
                || one_master == other_master
                || one_master == source
                || other_master == holder
        })
    }

    fn notices_healing(&self, holder: Id, healer: Id) -> bool {
        let is_players = |holder: EntityRef<Id>| holder.is_on_players_side(self.world);
        let is_skipped = self.healing_skips_players
            && EntityRef::find(self.world, holder).is_some_and(is_players);
        !is_skipped && self.healing_range.is_none_or(|range| self.is_within(range, holder, healer))
    }
}

/// Returns the effect that a status has on an entity in every threat table, if it has one.
#[inline]
pub fn restriction_of(status: Status) -> Option<ThreatEffect> {
    if status.contains(Status::UNTARGETABLE) {
        Some(ThreatEffect::Unavailable)
    } else {
        status.contains(Status::SPARED).then_some(ThreatEffect::Suppressed)
    }
}

impl<W: ?Sized> fmt::Debug for WorldSurroundings<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldSurroundings").finish_non_exhaustive()
    }
}
