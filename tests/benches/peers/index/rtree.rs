//! rstar, with one leaf per entity.

use rstar::{RStarInsertionStrategy, RTree, RTreeParams, primitives::GeomWithData};
use targeting_hosting::Point;

use super::{
    Configuration,
    peer::{Method, Peer, project, with_methods},
};
use crate::crowd::{Crowd, Question, Workload};

struct Width<const N: usize>;

impl<const N: usize> RTreeParams for Width<N> {
    const MIN_SIZE: usize = N / 2;
    const MAX_SIZE: usize = N;
    const REINSERTION_COUNT: usize = N / 3;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

type Leaf<const K: usize> = GeomWithData<[f32; K], u32>;

struct Trees<const K: usize, const N: usize> {
    teams: Vec<RTree<Leaf<K>, Width<N>>>,
    reinserts: bool,
}

pub(super) fn configurations(workload: &Workload) -> Vec<Configuration> {
    fn of<const K: usize, const N: usize>(
        workload: &Workload,
        reinserts: bool,
    ) -> Vec<Configuration> {
        let name = format!("{K}D, width {N}, {}", if reinserts { "reinsert" } else { "rebuild" });
        let methods: &[_] = match workload.question {
            Question::Area => &[Method::Scan],
            _ => &[Method::Native, Method::Widening],
        };
        with_methods(workload, &name, methods, move |crowd| Trees::<K, N> {
            teams: load(crowd),
            reinserts,
        })
    }
    let mut all = Vec::new();
    // Reinserting everyone takes several times as long as a rebuild, so it is tried only where that is quick.
    let quick = workload.units.len() / workload.movers <= 10_000;
    for reinserts in [false, true].into_iter().filter(|&it| quick || !it) {
        all.extend(
            [of::<2, 6>, of::<3, 6>, of::<2, 24>, of::<3, 24>]
                .into_iter()
                .flat_map(|of| of(workload, reinserts)),
        );
    }
    all
}

fn load<const K: usize, const N: usize>(crowd: &Crowd) -> Vec<RTree<Leaf<K>, Width<N>>> {
    let mut teams = vec![Vec::new(); crowd.workload.teams];
    for (slot, unit) in crowd.units().iter().enumerate() {
        teams[unit.team].push(leaf(unit.position, slot));
    }
    teams.into_iter().map(RTree::bulk_load_with_params).collect()
}

fn leaf<const K: usize>(position: Point, slot: usize) -> Leaf<K> {
    Leaf::new(project(position), slot as u32)
}

impl<const K: usize, const N: usize> Peer for Trees<K, N> {
    const IS_3D: bool = K == 3;

    fn update(&mut self, crowd: &Crowd) {
        if !self.reinserts {
            self.teams = load(crowd);
            return;
        }
        let replaced =
            crowd.replaced.iter().map(|(slot, old, new)| (*slot, old.position, new.position));
        let moved =
            crowd.moved.iter().zip(&crowd.moves).map(|(&(slot, from), &(_, to))| (slot, from, to));
        for (slot, from, to) in replaced.chain(moved) {
            let tree = &mut self.teams[crowd.units()[slot].team];
            tree.remove(&leaf(from, slot));
            tree.insert(leaf(to, slot));
        }
    }

    fn within(
        &self,
        crowd: &Crowd,
        team: usize,
        origin: Point,
        radius: f32,
        mut visit: impl FnMut(usize, Point),
    ) {
        for leaf in self.teams[team].locate_within_distance(project(origin), radius * radius) {
            let slot = leaf.data as usize;
            visit(
                slot,
                leaf.geom()[..].try_into().unwrap_or_else(|_| crowd.units()[slot].position),
            );
        }
    }

    fn nearest(&self, team: usize, origin: Point) -> Option<usize> {
        self.teams[team].nearest_neighbor(project(origin)).map(|leaf| leaf.data as usize)
    }
}
