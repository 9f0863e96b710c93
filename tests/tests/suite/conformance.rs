//! The conformance check must catch the faults that a game's own index is likely to have.

use std::collections::BTreeMap;

use Fault::*;

use crate::support::*;

/// Declares the faults and their list at once, so that none can go untried.
macro_rules! faults {
    ($($fault:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        enum Fault { $($fault,)* }

        const FAULTS: &[Fault] = &[$($fault,)*];
    };
}

faults! {
    KeepsTheRemoved,
    KeepsAReplacedPlacement,
    IgnoresSingleMoves,
    IgnoresBulkMoves,
    HalfAppliesABadBatch,
    TakesANan,
    LosesSomeoneInUpkeep,
    BreaksOnceEmptied,
    IgnoresZones,
    IgnoresTeams,
    IgnoresLayers,
    IgnoresLife,
    IgnoresCones,
    MissesTraces,
    MissesPlanarSearches,
    MissesBodies,
    MissesTheEdge,
    MissesFarCoordinates,
    BreaksTiesByHighestId,
}

struct Faulty {
    fault: Fault,
    scan: LinearScan<u64>,
    placed: BTreeMap<u64, Placement>,
    peak: usize,
}

impl SpatialIndex<u64> for Faulty {
    fn insert(&mut self, id: u64, placement: Placement) {
        if self.placed.insert(id, placement).is_none() || self.fault != KeepsAReplacedPlacement {
            self.scan.insert(id, placement);
        }
        self.peak = self.peak.max(self.placed.len());
    }

    fn remove(&mut self, id: u64) -> bool {
        self.placed.remove(&id);
        let broken = self.fault == BreaksOnceEmptied && self.peak > 80 && self.placed.is_empty();
        if self.fault == KeepsTheRemoved || broken {
            self.contains(id)
        } else {
            self.scan.remove(id)
        }
    }

    fn contains(&self, id: u64) -> bool {
        self.scan.contains(id)
    }

    fn set_position(&mut self, id: u64, position: Point) -> Result<(), IndexError<u64>> {
        match self.fault {
            IgnoresSingleMoves => self.scan.clone().set_position(id, position),
            TakesANan if position[1].is_nan() => Ok(()),
            _ => self.scan.set_position(id, position),
        }
    }

    fn set_positions(&mut self, moves: &[(u64, Point)]) -> Result<(), IndexError<u64>> {
        match self.fault {
            IgnoresBulkMoves => self.scan.clone().set_positions(moves),
            HalfAppliesABadBatch => {
                moves.iter().try_for_each(|it| self.scan.set_position(it.0, it.1))
            }
            _ => self.scan.set_positions(moves),
        }
    }

    fn tidy(&mut self) {
        if let Some((&id, _)) =
            self.placed.first_key_value().filter(|_| self.fault == LosesSomeoneInUpkeep)
        {
            self.scan.remove(id);
        }
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<u64>) {
        let Search { mut zone, mut region, mut filter, .. } = *search;
        let (sphere, metric) = (region.as_sphere(), region.metric());
        match (self.fault, sphere) {
            (IgnoresZones, _) => zone = Zone(0),
            (IgnoresTeams, _) => filter = filter.with_teams(Teams::Any),
            (IgnoresLayers, _) => filter = filter.with_layer_mask(Layers::ALL),
            (IgnoresLife, _) => filter = filter.with_life(Life::Alive),
            (IgnoresCones, Some((origin, radius))) if region.as_cone().is_some() => {
                region = Region::sphere(origin, radius, metric).unwrap();
            }
            (MissesTraces, None) => return,
            (MissesPlanarSearches, _) if metric.ignored_axis().is_some() => return,
            (MissesFarCoordinates, Some((origin, _))) if origin[0].abs() > 1e6 => return,
            _ => {}
        }
        self.scan.search(&Search::new(zone, region, filter), &mut |found: Found<u64>| {
            let on_edge = found.distance > 0.0 && sphere.is_some_and(|it| it.1 == found.distance);
            let by_body =
                || metric.count_body_radius() && self.placed[&found.id].body_radius() > 0.0;
            if !(self.fault == MissesTheEdge && on_edge || self.fault == MissesBodies && by_body())
            {
                visitor.visit(found);
            }
        });
    }

    fn nearest(&self, search: &Search) -> Option<Found<u64>> {
        let mut all = Vec::new();
        self.search(search, &mut |found| all.push(found));
        let id = |it: &Found<u64>| if self.fault == BreaksTiesByHighestId { !it.id } else { it.id };
        all.into_iter().min_by_key(|it| (it.distance.to_bits(), it.miss_distance.to_bits(), id(it)))
    }
}

#[test]
fn each_likely_fault_is_caught() {
    let ids: Vec<u64> = (0..100).collect();
    for &fault in FAULTS {
        let faulty = || Faulty { fault, scan: LinearScan::new(), placed: BTreeMap::new(), peak: 0 };
        let verdict = (0..12).try_for_each(|seed| check_conformance(&mut faulty(), &ids, seed));
        assert!(verdict.is_err_and(|it| it.difference.contains("the index gave")), "{fault:?}");
    }
}
