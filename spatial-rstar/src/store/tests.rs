//! The shape of the index. Results are right whatever it is, so only these show that searches stay quick.

use targeting_support::Rng;

use super::Block;
use crate::{
    bounds::Bounds,
    simd::{Exact, square_bound},
    *,
};

const COUNT: u64 = 5000;

/// Everyone somewhere in a flat square whose corner is far from the origin.
fn scattered(seed: u64, side: f32) -> Vec<(u64, Point)> {
    let mut random = Rng::new(seed, 0);
    let mut anywhere = || random.fraction() as f32 * side - 9000.0;
    (0..COUNT).map(|id| (id, [anywhere(), anywhere(), 0.0])).collect()
}

fn crowd(side: f32) -> RstarIndex<u64> {
    let mut index = RstarIndex::new();
    for (id, position) in scattered(0, side) {
        index.insert(id, EntityState::<u64>::npc(position).placement().unwrap());
    }
    index
}

/// How many fences cover an average point of the square.
fn overlap(index: &RstarIndex<u64>, side: f32) -> f32 {
    let area = |it: Bounds| (it.upper[0] - it.lower[0]) * (it.upper[1] - it.lower[1]);
    index.store.blocks.iter().map(|(_, block)| area(block.fence)).sum::<f32>() / (side * side)
}

#[test]
fn fences_hardly_overlap_even_after_everyone_teleports() {
    for side in [5.0, 500.0] {
        let mut index = crowd(side);
        assert!((1.0..1.3).contains(&overlap(&index, side)), "{}", overlap(&index, side));
        (1..10).for_each(|seed| index.set_positions(&scattered(seed, side)).unwrap());
        assert!(overlap(&index, side) < 1.6, "{}", overlap(&index, side));
    }
}

#[test]
fn small_steps_seldom_change_the_tree() {
    let fences = |index: &RstarIndex<u64>| -> Vec<_> {
        index.store.blocks.iter().map(|(_, block)| block.fence).collect()
    };
    let (mut index, mut moves) = (crowd(500.0), scattered(0, 500.0));
    let before = fences(&index);
    moves.iter_mut().for_each(|(id, position)| position[*id as usize % 2] += 0.15);
    index.set_positions(&moves).unwrap();
    (0..100).for_each(|_| index.tidy());
    let changed = fences(&index).iter().filter(|fence| !before.contains(fence)).count();
    assert!(changed <= before.len() / 10, "{changed} of {}", before.len());
}

#[test]
fn upkeep_tightens_the_fences_of_members_who_huddle() {
    let mut index = crowd(500.0);
    let huddle = |block: &Block<u64>| -> Vec<_> {
        let towards =
            |at: Point| [0, 1, 2].map(|axis| at[axis] * 0.1 + block.member(0).position[axis] * 0.9);
        block.members().map(|member| (member.id, towards(member.position))).collect()
    };
    let moves: Vec<_> = index.store.blocks.iter().flat_map(|(_, block)| huddle(block)).collect();
    index.set_positions(&moves).unwrap();
    (0..50).for_each(|_| index.tidy());
    assert!(overlap(&index, 500.0) < 0.02, "{}", overlap(&index, 500.0));
}

#[test]
fn thin_blocks_dissolve_and_empty_groups_are_freed() {
    let mut index = crowd(500.0);
    (200..COUNT).for_each(|id| assert!(index.remove(id)));
    assert!(index.store.blocks.len() <= 20, "{}", index.store.blocks.len());
    (0..200).for_each(|id| assert!(index.remove(id)));
    let region = Region::sphere([0.0; 3], 1.0, Metric::default()).unwrap();
    let search = Search::new(Zone(0), region, Filter::default());
    assert_eq!((index.store.blocks.len(), index.store.groups.admitted(&search).count()), (0, 0));
}

#[test]
fn a_long_diagonal_trace_reaches_few_blocks() {
    struct Count(usize);
    impl tree::BlockVisitor for Count {
        fn bound(&self) -> f32 {
            square_bound(f32::MAX)
        }
        fn visit(&mut self, _: usize) {
            self.0 += 1;
        }
    }
    let (index, mut reached) = (crowd(500.0), Count(0));
    let (start, end) = ([-9000.0, -9000.0, 0.0], [-8500.0, -8500.0, 0.0]);
    let region = Region::trace(start, end, 1.0, Metric::default()).unwrap();
    for group in index.store.groups.admitted(&Search::new(Zone(0), region, Filter::default())) {
        group.tree.walk(&Exact(&region), &mut reached);
    }
    assert!((1..index.store.blocks.len() / 3).contains(&reached.0), "{}", reached.0);
}
