//! kiddo: its immutable tree, rebuilt each tick, and its mutable one.

use kiddo::{Eytzinger, KdTree, MutableKdTree, SquaredEuclidean, VecOfArenas};
use targeting_hosting::Point;

use super::{
    Configuration,
    peer::{Method, Peer, project, with_methods},
};
use crate::crowd::{Crowd, Workload};

const METHODS: &[Method] = &[Method::Native, Method::Scan, Method::Widening];

type Immutable<const K: usize, const BUCKET: usize> =
    KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, K, BUCKET>, K, BUCKET>;

/// A tree for each team.
pub struct Trees<T, const K: usize> {
    teams: Vec<T>,
    entries: Vec<Vec<(u32, [f32; K])>>,
}

pub type Rebuilt<const K: usize, const BUCKET: usize> = Trees<Immutable<K, BUCKET>, K>;
type Edited<const K: usize> = Trees<MutableKdTree<f32, K>, K>;

pub(super) fn configurations(workload: &Workload) -> Vec<Configuration> {
    let mut all = Vec::new();
    macro_rules! rebuilt {
        ($(($k:literal, $bucket:literal))*) => {$(
            let name = format!("{}D, buckets of {}, rebuild", $k, $bucket);
            all.extend(with_methods(workload, &name, METHODS, |_| Rebuilt::<$k, $bucket>::default()));
        )*};
    }
    rebuilt!((2, 32)(3, 32)(2, 128)(3, 128));
    if workload.movers > 1 {
        all.extend(with_methods(workload, "2D, mutable", METHODS, |_| Edited::<2>::default()));
        all.extend(with_methods(workload, "3D, mutable", METHODS, |_| Edited::<3>::default()));
    }
    all
}

impl<T, const K: usize> Default for Trees<T, K> {
    fn default() -> Self {
        Self { teams: Vec::new(), entries: Vec::new() }
    }
}

impl<T, const K: usize> Trees<T, K> {
    fn rebuild(&mut self, crowd: &Crowd, build: impl Fn(&[(u32, [f32; K])]) -> T) {
        self.entries.resize(crowd.workload.teams, Vec::new());
        self.entries.iter_mut().for_each(Vec::clear);
        for (slot, unit) in (0..).zip(crowd.units()) {
            self.entries[unit.team].push((slot, project(unit.position)));
        }
        self.teams = self.entries.iter().map(|entries| build(entries)).collect();
    }
}

/// The two kinds of tree share these calls, but no trait that is short to name.
macro_rules! queries {
    () => {
        const IS_3D: bool = K == 3;

        fn within(
            &self,
            crowd: &Crowd,
            team: usize,
            origin: Point,
            radius: f32,
            mut visit: impl FnMut(usize, Point),
        ) {
            let origin = project(origin);
            let query =
                self.teams[team].query(&origin).within::<SquaredEuclidean<f32>>(radius * radius);
            query
                .unsorted()
                .visit(|it| visit(it.item as usize, crowd.units()[it.item as usize].position));
        }

        fn nearest(&self, team: usize, origin: Point) -> Option<usize> {
            let origin = project(origin);
            Some(
                self.teams[team]
                    .query(&origin)
                    .nearest_one::<SquaredEuclidean<f32>>()
                    .execute()
                    .item as usize,
            )
        }
    };
}

impl<const K: usize, const BUCKET: usize> Peer for Rebuilt<K, BUCKET> {
    fn update(&mut self, crowd: &Crowd) {
        self.rebuild(crowd, |entries| {
            KdTree::new_from_entries(entries).expect("the points are finite")
        });
    }

    queries!();
}

impl<const K: usize> Peer for Edited<K> {
    fn update(&mut self, crowd: &Crowd) {
        if self.teams.is_empty() {
            return self.rebuild(crowd, |entries| {
                let mut tree = MutableKdTree::default();
                entries
                    .iter()
                    .for_each(|(slot, point)| tree.add(point, *slot).expect("the points differ"));
                tree
            });
        }
        for (&(slot, from), &(_, to)) in crowd.moved.iter().zip(&crowd.moves) {
            let tree = &mut self.teams[crowd.units()[slot].team];
            tree.remove(&project(from), slot as u32);
            tree.add(&project(to), slot as u32).expect("the points differ");
        }
    }

    queries!();
}
