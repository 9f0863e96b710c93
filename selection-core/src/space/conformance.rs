//! A seeded test of any index against the linear scan.

use alloc::{format, string::String, vec::Vec};
use core::fmt::Debug;

use targeting_support::Rng;
use thiserror::Error;

use super::{
    geometry::{Axis, GeometryError, MAX_COORDINATE, Metric, Point},
    index::SpatialIndex,
    region::Region,
    scan::LinearScan,
    search::{Filter, Found, Life, Placement, Search, Teams},
};
use crate::id::{EntityId, Layers, Team, Zone};

const STEPS: u32 = 4000;

/// The first difference that [`check_conformance`] found between your index and [`LinearScan`].
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("seed {seed}, step {step}: {difference}")]
#[non_exhaustive]
pub struct Nonconformance {
    /// The seed that you passed.
    pub seed: u64,
    /// How many operations had run before the difference.
    pub step: u32,
    /// A description of the call, and of both results.
    pub difference: String,
}

/// Tests your own [`SpatialIndex`] against [`LinearScan`], which defines the correct results.
///
/// Pass an empty index. Both go through the same random spawns, moves, teleports, despawns and
/// searches of every shape, and all their results are compared.
///
/// `ids` are the entity ids to use, and about a thousand is plenty. Try a few dozen seeds, because
/// each seed picks its own scale, location and number of teams.
///
/// # Errors
///
/// The first result in which your index differs from the scan.
pub fn check_conformance<Id: EntityId>(
    index: &mut dyn SpatialIndex<Id>,
    ids: &[Id],
    seed: u64,
) -> Result<(), Nonconformance> {
    let mut trial =
        Trial { index, scan: LinearScan::new(), present: Vec::new(), dice: Dice::new(seed) };
    if ids.is_empty() {
        return Ok(());
    }
    (0..STEPS).try_for_each(|step| {
        // The population grows, shrinks to almost nothing, and grows again.
        let growing = step * 4 / STEPS != 2;
        trial.step(ids, growing).map_err(|difference| Nonconformance { seed, step, difference })
    })
}

struct Trial<'a, Id: EntityId> {
    index: &'a mut dyn SpatialIndex<Id>,
    scan: LinearScan<Id>,
    present: Vec<(Id, Point)>,
    dice: Dice,
}

impl<Id: EntityId> Trial<'_, Id> {
    fn step(&mut self, ids: &[Id], growing: bool) -> Result<(), String> {
        let id = self.dice.pick(ids);
        match self.dice.below(100) {
            0..45 if growing => {
                let placement = self.dice.placement();
                self.present.retain(|&(other, _)| other != id);
                self.present.push((id, placement.position));
                self.index.insert(id, placement);
                self.scan.insert(id, placement);
                Ok(())
            }
            0..45 => (0..2).try_for_each(|_| {
                self.present.last().copied().map_or(Ok(()), |(last, _)| self.remove(last))
            }),
            45..50 => self.remove(id),
            50..60 => self.teleport(id),
            60..63 => self.move_crowd(),
            63..66 => {
                self.index.tidy();
                same("contains", self.index.contains(id), self.scan.contains(id))
            }
            _ => self.compare_search(),
        }
    }

    fn remove(&mut self, id: Id) -> Result<(), String> {
        self.present.retain(|&(other, _)| other != id);
        same("remove", self.index.remove(id), self.scan.remove(id))
    }

    fn teleport(&mut self, id: Id) -> Result<(), String> {
        let to = if self.dice.one_in(20) { [0.0, f32::NAN, 0.0] } else { self.dice.point() };
        let expected = self.scan.set_position(id, to).is_ok();
        if expected
            && let Some((_, position)) = self.present.iter_mut().find(|(other, _)| *other == id)
        {
            *position = to;
        }
        same("set_position succeeds", self.index.set_position(id, to).is_ok(), expected)
    }

    fn move_crowd(&mut self) -> Result<(), String> {
        let drift = self.dice.offset(1.0);
        let mut moves = self.present.clone();
        for (_, position) in &mut moves {
            *position = add(add(*position, drift), self.dice.offset(2.0));
        }
        if let Some(last) = moves.last_mut()
            && self.dice.one_in(10)
        {
            last.1[0] = f32::INFINITY;
        }
        let actual = self.index.set_positions(&moves);
        let expected = self.scan.set_positions(&moves);
        if expected.is_ok() {
            self.present = moves;
        }
        same("set_positions succeeds", actual.is_ok(), expected.is_ok())
    }

    fn compare_search(&mut self) -> Result<(), String> {
        let on_someone = !self.present.is_empty() && self.dice.one_in(2);
        let origin = if on_someone { self.dice.pick(&self.present).1 } else { self.dice.point() };
        let search = self.dice.search(origin).map_err(|error| format!("{error}"))?;
        let answers = |index: &dyn SpatialIndex<Id>| {
            let mut all = Vec::new();
            index.search(&search, &mut |found| all.push(found));
            all.sort_unstable_by_key(Found::order);
            (index.nearest(&search), all)
        };
        same(search, answers(self.index), answers(&self.scan))
    }
}

fn same<T: PartialEq + Debug>(call: impl Debug, index: T, scan: T) -> Result<(), String> {
    if index == scan {
        Ok(())
    } else {
        Err(format!("{call:?}: the index gave {index:?}, the scan {scan:?}"))
    }
}

fn add(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| (a[axis] + b[axis]).clamp(-MAX_COORDINATE, MAX_COORDINATE))
}

/// Random inputs for one kind of world.
struct Dice {
    random: Rng,
    centre: Point,
    unit: f32,
    height: f32,
    /// Whole numbers give exact ties, and targets exactly on an edge.
    whole_numbers: bool,
    teams: usize,
}

impl Dice {
    fn new(seed: u64) -> Self {
        let random = Rng::new(seed, 0);
        let mut dice = Self {
            random,
            centre: [0.0; 3],
            unit: 1.0,
            height: 1.0,
            whole_numbers: false,
            teams: 1,
        };
        (dice.centre, dice.unit) = dice.pick(&[
            ([0.0; 3], 1.0),
            ([0.0; 3], 1.0),
            ([0.0; 3], 1e-3),
            ([0.0; 3], 1e-24),
            ([0.0; 3], 2e7),
            ([-12_000.0, 8_000.0, 100.0], 1.0),
            ([MAX_COORDINATE, -MAX_COORDINATE, 0.0], 50.0),
        ]);
        dice.height = dice.pick(&[0.0, 0.05, 1.0]);
        dice.whole_numbers = dice.one_in(2);
        dice.teams = dice.pick(&[1, 2, 3, 40]);
        dice
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.random.fraction() * bound as f64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn length(&mut self, most: f32) -> f32 {
        let length = self.random.fraction() as f32 * most;
        self.unit * if self.whole_numbers { libm::roundf(length) } else { length }
    }

    fn offset(&mut self, most: f32) -> Point {
        [most, most, most * self.height].map(|most| self.length(most) - self.length(most))
    }

    fn point(&mut self) -> Point {
        let spread = self.pick(&[0.0, 5.0, 50.0, 50.0, 50.0, 50.0, 50.0, 50.0, 50.0, 2000.0]);
        add(self.centre, self.offset(spread))
    }

    fn team(&mut self) -> Team {
        Team(self.below(self.teams) as u32)
    }

    fn placement(&mut self) -> Placement {
        let size = self.pick(&[0.0, 0.0, 0.0, 2.0, 2.0, 30.0]);
        Placement {
            position: self.point(),
            body_radius: if self.one_in(500) { f32::MAX } else { self.length(size) },
            zone: Zone(self.one_in(10).into()),
            team: (!self.one_in(20)).then(|| self.team()),
            player_owned: false,
            layers: if self.one_in(8) { Layers(self.below(4) as u32) } else { Layers::DEFAULT },
            alive: !self.one_in(12),
        }
    }

    fn oriented_box(
        &mut self,
        centre: Point,
        reach: f32,
        metric: Metric,
    ) -> Result<Region, GeometryError> {
        let half_extents = [reach, self.length(10.0), self.length(30.0)];
        let up = self.pick(&[Axis::X, Axis::Y, Axis::Z]);
        Region::oriented_box(centre, self.offset(2.0), half_extents, up, metric)
            // This facing has a direction, whichever axis is ignored.
            .or_else(|_| Region::oriented_box(centre, [1.0; 3], half_extents, up, metric))
    }

    fn search(&mut self, origin: Point) -> Result<Search, GeometryError> {
        let ignored = self.pick(&[None, None, None, Some(Axis::X), Some(Axis::Y), Some(Axis::Z)]);
        let metric =
            Metric::default().with_ignored_axis(ignored).with_count_body_radius(self.one_in(3));
        let radius = if self.one_in(50) { f32::MAX } else { self.length(30.0) };
        let region = match self.below(6) {
            0 | 1 => Region::sphere(origin, radius, metric)?,
            2 => Region::sphere(origin, radius, metric)?.with_inner_radius(radius / 2.0)?,
            3 => Region::trace(origin, self.point(), radius / 8.0, metric)?,
            4 => self.oriented_box(origin, radius, metric)?,
            _ => {
                let degrees = self.pick(&[0.0, 30.0, 90.0, 90.0, 180.0, 270.0, 359.0, 360.0]);
                Region::cone(origin, radius, self.offset(2.0), degrees, metric)?
            }
        };
        let team = self.team();
        let layers = self.pick(&[Layers::ALL, Layers::ALL, Layers(1), Layers(2)]);
        let teams = self.pick(&[Teams::Any, Teams::Any, Teams::Only(team), Teams::RivalsOf(team)]);
        let life = self.pick(&[Life::Alive, Life::Alive, Life::Any, Life::Dead]);
        let filter = Filter::default().with_layer_mask(layers).with_teams(teams).with_life(life);
        Ok(Search::new(Zone(self.one_in(10).into()), region, filter))
    }
}
