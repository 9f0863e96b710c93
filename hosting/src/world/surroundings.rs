//! What the threat tables learn from the world, without the game's state.

use selection_core::{EntityId, Metric, World};
use targeting_support::collections::{NO_SLOT, Slot};
use threat_core::{Surroundings, ThreatError, for_hosts::HostSurroundings};

use super::HostWorld;
use crate::config::HostConfig;

/// Threat's two ranges. The world keeps a copy, since it answers while the tables are being changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct ThreatRanges {
    melee: f32,
    healing: Option<f32>,
}

impl ThreatRanges {
    pub(super) fn of(config: &HostConfig) -> Self {
        let threat = config.threat.clone().unwrap_or_default();
        Self { melee: threat.melee_range(), healing: threat.healing_range() }
    }
}

impl<Id: EntityId> HostWorld<Id> {
    /// Whether the source is in the holder's zone, and within `range` of its edge.
    fn is_within(&self, range: f32, holder: Id, source: Id) -> bool {
        self.entity(holder).zip(self.entity(source)).is_some_and(|(holder, source)| {
            let metric = Metric::of(self).with_count_body_radius(true);
            holder.zone == source.zone
                && metric.distance(source.position, holder.position, holder.body_radius) <= range
        })
    }
}

impl<Id: EntityId> Surroundings<Id> for HostWorld<Id> {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self.is_within(self.threat_ranges.melee, holder, source)
    }

    #[inline]
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        if self.is_alive(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let zone_of = |id| self.find_body(id).map(|body| body.zone);
        zone_of(holder) == zone_of(source)
    }

    fn can_see(&self, holder: Id, source: Id) -> bool {
        !self.is_hidden(source, holder)
    }

    /// Only what is certain under any hostility: a shared team or owner. The next tick asks the hostility.
    fn are_friends(&self, holder: Id, source: Id) -> bool {
        self.entity(holder).zip(self.entity(source)).is_some_and(|(one, other)| {
            let one_master = one.owner.unwrap_or(holder);
            let other_master = other.owner.unwrap_or(source);
            (one.team.is_some() && one.team == other.team)
                || one_master == other_master
                || one_master == source
                || other_master == holder
        })
    }

    fn notices_healing(&self, holder: Id, healer: Id) -> bool {
        self.threat_ranges.healing.is_none_or(|range| self.is_within(range, holder, healer))
    }
}

impl<Id: EntityId> HostSurroundings<Id> for HostWorld<Id> {
    fn slot_of(&self, entity: Id) -> Slot {
        self.find_slot(entity).unwrap_or(NO_SLOT)
    }
}
