//! What an index is asked, and how it answers.

use getset::{CopyGetters, WithSetters};
use targeting_support::plain_values;

use super::{geometry::Point, region::Region};
use crate::id::{Layers, Team, Zone};

/// The data that a spatial index stores for one entity.
///
/// Get one from [`EntityState::placement`](crate::EntityState::placement), which validates its
/// numbers.
#[derive(Clone, Copy, Debug, PartialEq, CopyGetters)]
#[getset(get_copy = "pub")]
pub struct Placement {
    /// The entity's position.
    pub(crate) position: Point,
    /// The radius of the entity's body.
    pub(crate) body_radius: f32,
    /// The entity's zone.
    pub(crate) zone: Zone,
    /// The entity's team, if it has one.
    pub(crate) team: Option<Team>,
    #[getset(skip)]
    pub(crate) player_owned: bool,
    /// The layers that the entity is on.
    pub(crate) layers: Layers,
    /// Whether the entity is alive. It is false for a corpse.
    pub(crate) alive: bool,
}

impl Placement {
    /// The entity's side, to pass to [`SearchVisitor::wants_side`].
    pub fn side(&self) -> Side {
        Side::new(self.team, self.player_owned)
    }
}

/// A filter on the teams that a search finds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Teams {
    /// Everyone, with a team or without.
    #[default]
    Any,
    /// The members of this team.
    Only(Team),
    /// The members of every other team, but not entities with no team.
    RivalsOf(Team),
    /// No one.
    Nobody,
}

/// Whether to find the living or the dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Life {
    /// Only the living.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Alive"))]
    Alive,
    /// Only corpses.
    #[cfg_attr(feature = "serde", serde(alias = "Dead"))]
    Dead,
    /// Both.
    #[cfg_attr(feature = "serde", serde(alias = "Any"))]
    Any,
}

impl Life {
    #[inline]
    pub(crate) fn admits(self, alive: bool) -> bool {
        self == Self::Any || alive == (self == Self::Alive)
    }
}

/// A filter by layer, team and life, which an index can apply to whole groups of entities.
///
/// The default finds every living entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CopyGetters, WithSetters)]
#[getset(get_copy = "pub", set_with = "pub")]
pub struct Filter {
    /// The layers to find.
    layer_mask: Layers,
    /// The teams to find.
    teams: Teams,
    /// Whether to find the living or the dead.
    life: Life,
}

impl Default for Filter {
    fn default() -> Self {
        Self { layer_mask: Layers::ALL, teams: Teams::Any, life: Life::Alive }
    }
}

impl Filter {
    /// Whether an entity with this team, these layers and this life state passes the filter.
    #[inline]
    pub fn admits(&self, team: Option<Team>, layers: Layers, alive: bool) -> bool {
        let right_team = match self.teams {
            Teams::Any => true,
            Teams::Only(only) => team == Some(only),
            Teams::RivalsOf(ours) => team.is_some() & (team != Some(ours)),
            Teams::Nobody => false,
        };
        right_team & self.layer_mask.admits(layers) & self.life.admits(alive)
    }
}

plain_values!(Life = Shape::Words(&["alive", "dead", "any"]));

/// The allegiance that a group of entities in an index has in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Side {
    /// The team of these entities, if they have one.
    pub team: Option<Team>,
    /// Whether these entities are players, or belong to a player.
    pub player_owned: bool,
}

impl Side {
    /// Creates a side, for testing a hint such as `may_be_hostile`.
    pub fn new(team: Option<Team>, player_owned: bool) -> Self {
        Self { team, player_owned }
    }
}

/// A request to a spatial index: find everyone in a zone and a region who passes a filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Search {
    /// The zone to look in.
    pub zone: Zone,
    /// The shape to search.
    pub region: Region,
    /// The filter that entities must pass.
    pub filter: Filter,
}

impl Search {
    /// Creates a search of `region` in `zone`.
    #[inline]
    pub fn new(zone: Zone, region: Region, filter: Filter) -> Self {
        Self { zone, region, filter }
    }

    /// Tests one entity against the zone, the filter and the region. Returns `None` if it does not
    /// match.
    ///
    /// A simple index needs no other test.
    #[inline]
    pub fn test<Id>(&self, id: Id, placement: &Placement) -> Option<Found<Id>> {
        let Placement { position, body_radius, zone, team, layers, alive, .. } = *placement;
        if zone != self.zone || !self.filter.admits(team, layers, alive) {
            return None;
        }
        let measure = self.region.measure(position, body_radius).ok()?;
        Some(Found::new(id, measure.distance, measure.miss_distance))
    }
}

/// An entity that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found<Id> {
    /// The entity's id.
    pub id: Id,
    /// The distance from the region's origin, or along a trace from its start.
    pub distance: f32,
    /// The distance from a trace's centre line. It is 0 for other shapes.
    pub miss_distance: f32,
}

impl<Id> Found<Id> {
    /// Creates a match from the distances that [`Region::measure`] returned.
    #[inline]
    pub fn new(id: Id, distance: f32, miss_distance: f32) -> Self {
        Self { id, distance, miss_distance }
    }
}

impl<Id: Copy + Ord> Found<Id> {
    /// The key that results are sorted by: distance, then miss distance, then id.
    #[inline]
    pub fn order(&self) -> impl Ord + Copy + use<Id> {
        // Distances are never negative, so their bits sort as they do.
        let (distance, miss) = (self.distance.to_bits(), self.miss_distance.to_bits());
        (u64::from(distance) << 32 | u64::from(miss), self.id)
    }
}

/// Receives the matches of a search, once each and in no particular order.
///
/// A closure `|found| {}` implements it, and receives every match.
pub trait SearchVisitor<Id> {
    /// Receives one match, and returns the distance beyond which the visitor needs no more matches.
    ///
    /// An index may use that distance to skip work, or ignore it.
    fn visit(&mut self, found: Found<Id>) -> f32;

    /// Like `visit`, from an index that shares a host's slots.
    #[doc(hidden)] // For the sibling crates.
    #[inline]
    fn visit_in_slot(&mut self, found: Found<Id>, slot: u32) -> f32 {
        let _ = slot;
        self.visit(found)
    }

    /// A match after which, in [order](Found::order), the visitor wants no other.
    #[doc(hidden)] // For the sibling crates.
    fn last_wanted(&self) -> Option<Found<Id>> {
        None
    }

    /// Receives several matches, as if by calling [`visit`](Self::visit) for each. It saves an
    /// index one call per match.
    fn visit_all(&mut self, matches: &[Found<Id>]) -> f32
    where
        Id: Copy,
    {
        matches.iter().fold(f32::INFINITY, |_, &found| self.visit(found))
    }

    /// Whether the visitor may want any entity on this side. The default is `true`.
    ///
    /// If it returns `false`, an index may skip that side, but does not have to.
    fn wants_side(&self, side: Side) -> bool {
        let _ = side;
        true
    }

    /// Whether the visitor wants only the nearest matches, so that an index should try those first.
    /// The default is `false`.
    fn wants_nearest(&self) -> bool {
        false
    }
}

impl<Id, F: FnMut(Found<Id>)> SearchVisitor<Id> for F {
    #[inline]
    fn visit(&mut self, found: Found<Id>) -> f32 {
        self(found);
        f32::INFINITY
    }
}
