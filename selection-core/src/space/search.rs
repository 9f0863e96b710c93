//! What an index is asked, and how it answers.

use getset::{CopyGetters, WithSetters};
use targeting_support::plain_values;

use super::{geometry::Point, region::Region};
use crate::id::{Layers, Team, Zone};

/// What an index keeps of an entity, from [`EntityState::placement`](crate::EntityState::placement).
/// Its numbers are valid.
#[derive(Clone, Copy, Debug, PartialEq, CopyGetters)]
#[getset(get_copy = "pub")]
pub struct Placement {
    /// Where the entity is.
    pub(crate) position: Point,
    /// Its size.
    pub(crate) body_radius: f32,
    /// Its zone.
    pub(crate) zone: Zone,
    /// Its team.
    pub(crate) team: Option<Team>,
    #[getset(skip)]
    pub(crate) player_owned: bool,
    /// Its layers.
    pub(crate) layers: Layers,
    /// False for a corpse.
    pub(crate) alive: bool,
}

impl Placement {
    /// Its allegiance, for [`SearchVisitor::wants_side`].
    pub fn side(&self) -> Side {
        Side::new(self.team, self.player_owned)
    }
}

/// Which teams to find.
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

/// The tests that an index can apply to whole groups of entities. The default finds all the living.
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
    /// Whether an entity with these traits passes.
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

/// What an index knows of the allegiance of a whole group of entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Side {
    /// Their team.
    pub team: Option<Team>,
    /// Whether they are players, or belong to one.
    pub player_owned: bool,
}

impl Side {
    /// A side, for testing a hint.
    pub fn new(team: Option<Team>, player_owned: bool) -> Self {
        Self { team, player_owned }
    }
}

/// A request to an index: everyone in a zone and a region who passes a filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Search {
    /// The zone to look in.
    pub zone: Zone,
    /// Where to look.
    pub region: Region,
    /// Whom to find.
    pub filter: Filter,
}

impl Search {
    /// A search of `region` in `zone`.
    #[inline]
    pub fn new(zone: Zone, region: Region, filter: Filter) -> Self {
        Self { zone, region, filter }
    }

    /// The whole test of one entity, which is all that a simple index needs.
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
    /// Which entity.
    pub id: Id,
    /// From the origin, or along a trace from its start.
    pub distance: f32,
    /// From a trace's centre line. 0 for other shapes.
    pub miss_distance: f32,
}

impl<Id> Found<Id> {
    /// An entity with the distances that [`Region::measure`] gave.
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

/// Receives what a search finds, once each and in no particular order.
///
/// A closure `|found| {}` is one that wants everything.
pub trait SearchVisitor<Id> {
    /// Takes one match, and returns the distance beyond which it wants no more. An index may use
    /// that to skip work, or ignore it.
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

    /// Takes several matches, as [`visit`](Self::visit) would in turn. It saves an index a call for each.
    fn visit_all(&mut self, matches: &[Found<Id>]) -> f32
    where
        Id: Copy,
    {
        matches.iter().fold(f32::INFINITY, |_, &found| self.visit(found))
    }

    /// False if the visitor would turn down everyone on this side. An index may skip them, or ignore this.
    fn wants_side(&self, side: Side) -> bool {
        let _ = side;
        true
    }

    /// Whether the visitor is after the nearest, so that it pays to try those first.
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
