//! What the threat tables learn from a host's world.

use selection_core::{
    EntityId, Game, Metric, Relation, World,
    internal::{
        Placed, Referee,
        slots::{NO_SLOT, Slot},
    },
};
use threat_core::{Surroundings, ThreatError, ThreatOptions};

use crate::world::HostWorld;

/// What the world must know of its host, since it answers while the tables are being changed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Senses {
    melee_range: f32,
    healing_range: Option<f32>,
    pub(crate) has_visibility: bool,
}

impl Senses {
    pub(crate) fn new(threat: &ThreatOptions, has_visibility: bool) -> Self {
        Self {
            melee_range: threat.melee_range(),
            healing_range: threat.healing_range(),
            has_visibility,
        }
    }
}

impl<Id: EntityId> HostWorld<Id> {
    fn both(&self, holder: Id, source: Id) -> Option<(Placed<Id>, Placed<Id>)> {
        Placed::find(self, holder).zip(Placed::find(self, source))
    }

    /// Whether the source is in the holder's zone, and within `range` of its edge.
    fn is_within(&self, range: f32, holder: Id, source: Id) -> bool {
        self.both(holder, source).is_some_and(
            |(Placed { state: holder, .. }, Placed { state: source, .. })| {
                let metric = Metric::of(self).with_count_body_radius(true);
                holder.zone == source.zone
                    && metric.distance(source.position, holder.position, holder.body_radius)
                        <= range
            },
        )
    }
}

/// All that can be said without the game's state.
impl<Id: EntityId> Surroundings<Id> for HostWorld<Id> {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self.is_within(self.senses.melee_range, holder, source)
    }

    #[inline]
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        if self.is_alive(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let is_open = self.returning.is_empty()
            || !(self.returning.contains(&holder) || self.returning.contains(&source));
        is_open && self.zone_of(holder) == self.zone_of(source)
    }

    fn can_see(&self, holder: Id, source: Id) -> bool {
        !self.is_hidden(source, holder)
    }

    fn are_friends(&self, holder: Id, source: Id) -> bool {
        self.both(holder, source).is_some_and(|(one, other)| {
            let master = |entity: &Placed<Id>| entity.state.owner.unwrap_or(entity.id);
            let shares_team = one.state.team.is_some() && one.state.team == other.state.team;
            shares_team
                || master(&one) == master(&other)
                || master(&one) == other.id
                || master(&other) == one.id
        })
    }

    fn notices_healing(&self, holder: Id, healer: Id) -> bool {
        self.senses.healing_range.is_none_or(|range| self.is_within(range, holder, healer))
    }

    fn slot_of(&self, entity: Id) -> Slot {
        self.find_slot(entity).unwrap_or(NO_SLOT)
    }
}

/// The world, with the game's own say on sight and on sides.
pub(crate) struct WithGame<'a, 'w, 's, Id, G: Game> {
    pub(crate) world: &'a HostWorld<Id>,
    /// It has no grudges, or nobody in a table could ever be a friend.
    pub(crate) referee: Referee<'a, Id, G>,
    pub(crate) game: &'a G::State<'w, 's>,
}

/// It serves reviews, which add no threat.
impl<Id: EntityId, G: Game> Surroundings<Id> for WithGame<'_, '_, '_, Id, G> {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self.world.in_melee(holder, source)
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        self.world.can_reach(holder, source)
    }

    fn can_see(&self, holder: Id, source: Id) -> bool {
        self.world.can_see(holder, source)
    }

    fn are_friends(&self, holder: Id, source: Id) -> bool {
        let likes =
            |one, other| self.referee.faction_relation(self.game, one, other) == Relation::Friendly;
        self.world
            .both(holder, source)
            .as_ref()
            .is_some_and(|(one, other)| likes(one, other) || likes(other, one))
    }

    fn is_fogged(&self, holder: Id, source: Id) -> Option<bool> {
        // The seam is promised one zone. Two that are apart will be dropped anyway.
        let (holder, source) = self.world.both(holder, source)?;
        (holder.state.zone == source.state.zone)
            .then(|| self.referee.is_fogged(self.game, &holder, &source))
    }

    fn slot_of(&self, entity: Id) -> Slot {
        self.world.slot_of(entity)
    }
}

/// The surroundings of a host that has no threat, which admit nobody.
pub(crate) struct NoThreat;

impl<Id> Surroundings<Id> for NoThreat {
    fn in_melee(&self, _: Id, _: Id) -> bool {
        false
    }

    fn admit(&self, _: Id) -> Result<(), ThreatError<Id>> {
        Err(ThreatError::Disabled)
    }
}
