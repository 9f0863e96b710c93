//! Finding who is near, at a cost that does not grow with a crowd that is of no interest.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use derive_where::derive_where;
use selection_core::{
    EntityId, Filter, Found, Metric, Region, Search, SearchVisitor, Side, Zone,
    for_hosts::{EntityRef, OnSides},
};

use super::EngagementEditor;

/// A search that finds this many who are not idle watchers is in a crowd.
const CROWD: usize = 16;
/// Listing a cell's idle watchers costs about this many searches, so that waits until as many have been made.
const SEARCHES_FOR_A_LIST: u32 = 4;

/// A cube whose side is half a search's radius. Twice that radius around any point in it covers every search from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    zone: Zone,
    radius_bits: u32,
    corner: [i64; 3],
}

impl Cell {
    fn around<Id>(centre: &EntityRef<Id>, radius: f32) -> Self {
        let index = |at: f32| libm::floor(f64::from(at) * 2.0 / f64::from(radius)) as i64;
        let corner = centre.state.position.map(index);
        Self { zone: centre.state.zone, radius_bits: radius.to_bits(), corner }
    }
}

enum CrowdedCell<Id> {
    Searched { times: u32 },
    Listed { idle: BTreeSet<Id> },
}

/// The idle watchers around each crowded place, for the length of a tick. In a melee there are none, and thousands ask.
#[derive_where(Default)]
pub(super) struct Crowds<Id> {
    cells: BTreeMap<Cell, CrowdedCell<Id>>,
}

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The idle watchers within a radius, nearest first. `wants` is a hint, so some may be on other sides.
    pub(super) fn idle_near(
        &mut self,
        centre: &EntityRef<Id>,
        radius: f32,
        wants: impl Fn(Side) -> bool,
    ) -> Vec<Found<Id>> {
        let Some(search) = self.search_around(centre, radius) else { return Vec::new() };
        let mut found = Vec::new();
        if !self.crowds.cells.is_empty()
            && let Some(CrowdedCell::Listed { idle }) =
                self.crowds.cells.get_mut(&Cell::around(centre, radius))
        {
            idle.retain(|&id| self.engagement.idle_profile(id).is_some());
            let placed =
                idle.iter().filter_map(|&id| Some((id, self.world.entity(id)?.placement().ok()?)));
            found.extend(placed.filter_map(|(id, placement)| search.test(id, &placement)));
        } else {
            self.world.search(&search, &mut OnSides { visitor: |other| found.push(other), wants });
            let everyone = found.len();
            found.retain(|other: &Found<Id>| self.idle_profile(other.id).is_some());
            if everyone - found.len() >= CROWD {
                self.note_crowd(centre, radius);
            }
        }
        in_order_without(centre.id, found)
    }

    /// Adds a watcher that has come home in this tick to the lists that it may belong on.
    pub(super) fn note_idle(&mut self, watcher: &EntityRef<Id>) {
        for (cell, crowd) in &mut self.crowds.cells {
            if let CrowdedCell::Listed { idle } = crowd
                && cell.zone == watcher.state.zone
            {
                idle.insert(watcher.id);
            }
        }
    }

    /// The nearest living others within a radius, in order and up to a number.
    pub(super) fn nearest(
        &self,
        centre: &EntityRef<Id>,
        radius: f32,
        most: Option<usize>,
        wants: impl Fn(Side) -> bool,
    ) -> Vec<Found<Id>> {
        let Some(search) = self.search_around(centre, radius) else { return Vec::new() };
        let mut visitor =
            OnSides { visitor: Nearest { but: centre.id, most, found: Vec::new() }, wants };
        self.world.search(&search, &mut visitor);
        in_order_without(centre.id, visitor.visitor.found)
    }

    fn note_crowd(&mut self, centre: &EntityRef<Id>, radius: f32) {
        let cell = Cell::around(centre, radius);
        let CrowdedCell::Searched { times } =
            self.crowds.cells.entry(cell).or_insert(CrowdedCell::Searched { times: 0 })
        else {
            return;
        };
        *times += 1;
        // A radius so small that its cells cannot be numbered has none.
        let has_cells = cell.corner.iter().all(|index| index.unsigned_abs() < 1 << 50);
        if *times >= SEARCHES_FOR_A_LIST
            && has_cells
            && let Some(search) = self.search_around(centre, 2.0 * radius)
        {
            let mut idle = BTreeSet::new();
            self.world.search(&search, &mut |other: Found<Id>| {
                idle.extend(self.idle_profile(other.id).map(|_| other.id))
            });
            self.crowds.cells.insert(cell, CrowdedCell::Listed { idle });
        }
    }

    /// There is nobody within 0.
    fn search_around(&self, centre: &EntityRef<Id>, radius: f32) -> Option<Search> {
        let region = (radius > 0.0)
            .then(|| Region::sphere(centre.state.position, radius, Metric::of(self.world)))?
            .ok()?;
        Some(Search::new(centre.state.zone, region, Filter::default()))
    }
}

fn in_order_without<Id: EntityId>(centre: Id, mut found: Vec<Found<Id>>) -> Vec<Found<Id>> {
    found.retain(|other| other.id != centre);
    found.sort_unstable_by_key(Found::order);
    found
}

/// Keeps every match, or only the first few in order, and then lets the index skip whoever is further off.
struct Nearest<Id> {
    but: Id,
    most: Option<usize>,
    found: Vec<Found<Id>>,
}

impl<Id: EntityId> SearchVisitor<Id> for Nearest<Id> {
    fn visit(&mut self, other: Found<Id>) -> f32 {
        let Some(most) = self.most else {
            self.found.push(other);
            return f32::INFINITY;
        };
        if other.id != self.but {
            self.found
                .insert(self.found.partition_point(|kept| kept.order() < other.order()), other);
            self.found.truncate(most);
        }
        self.found.get(most - 1).map_or(f32::INFINITY, |last| last.distance)
    }

    fn wants_nearest(&self) -> bool {
        self.most.is_some()
    }
}
