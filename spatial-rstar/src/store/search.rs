//! One search's way through the trees and their blocks.

use hashbrown::HashMap;
use selection_core::{EntityId, Found, Region, Search, SearchVisitor, for_hosts::as_plain_sphere};
use targeting_support::prefetch;

use super::{
    BlockStore,
    block::{Block, Member},
    group::Class,
};
use crate::{
    simd::{
        Bodies, Cone, Exact, OrientedBox, Probe, Sphere, lane_mask, lane_of, last_tie, least_above,
        least_two, set_bits, sort_keys, square_bound,
    },
    tree::BlockVisitor,
};

/// How many matches a visitor is handed at once.
const BATCH: usize = 24;

/// A tree of so few blocks stays in the cache, where asking for one ahead would only cost time.
const CACHED_BLOCKS: usize = 256;

pub(super) struct Walk<'a, Id, V: ?Sized> {
    store: &'a BlockStore<Id>,
    search: &'a Search,
    visitor: &'a mut V,
    /// Each entity's class, while in a group of mixed classes.
    classes: Option<&'a HashMap<Id, Class>>,
    is_in_large_tree: bool,
    /// Nothing with a greater squared distance is wanted.
    bound: f32,
}

impl<'a, Id: EntityId, V: SearchVisitor<Id> + ?Sized> Walk<'a, Id, V> {
    #[inline]
    pub(super) fn run(store: &'a BlockStore<Id>, search: &'a Search, visitor: &'a mut V) {
        let (region, nearest_first) = (&search.region, visitor.wants_nearest());
        let mut walk = Self {
            store,
            search,
            visitor,
            classes: None,
            is_in_large_tree: false,
            bound: square_bound(f32::MAX),
        };
        let Some((origin, radius)) = region.as_sphere() else {
            return walk.groups(&Exact(region), false);
        };
        walk.bound = square_bound(radius);
        let sphere = Sphere::new(origin, region.metric().ignored_axis());
        match region.as_cone() {
            _ if region.metric().count_body_radius() => walk.groups(&Bodies(sphere), nearest_first),
            Some(cone) => walk.groups(&Cone::new(sphere, cone), nearest_first),
            None => match region.as_box() {
                Some(axes) => walk.groups(&OrientedBox::new(sphere, axes, radius), nearest_first),
                None => walk.groups(&sphere, nearest_first),
            },
        }
    }

    #[inline]
    fn groups(&mut self, probe: &impl Probe, nearest_first: bool) {
        for group in self.store.groups.admitted(self.search) {
            if group.class.is_some_and(|class| !self.visitor.wants_side(class.side)) {
                continue;
            }
            self.classes = group.class.is_none().then_some(&self.store.classes);
            self.is_in_large_tree = group.tree.len() > CACHED_BLOCKS;
            if nearest_first {
                group.tree.walk_nearest(probe, &mut Scan::<_, _, true> { walk: self, probe });
            } else {
                group.tree.walk(probe, &mut Scan::<_, _, false> { walk: self, probe });
            }
        }
    }

    /// Applies the exact tests to one entity.
    #[inline(always)]
    fn test(&self, block: &Block<Id>, lane: usize) -> Option<Found<Id>> {
        let (id, Search { region, filter, .. }) = (block.member(lane).id, self.search);
        if self.classes.is_some_and(|classes| !classes[&id].passes(filter)) {
            return None;
        }
        self.measure(region, block, lane)
    }

    #[inline(always)]
    fn measure(&self, region: &Region, block: &Block<Id>, lane: usize) -> Option<Found<Id>> {
        let Member { id, slot, position } = block.member(lane);
        // Not reading the radius saves a cache line.
        let body_radius = if region.metric().count_body_radius() {
            self.store.locations[slot as usize].body_radius
        } else {
            0.0
        };
        let measure = region.measure(position, body_radius).ok()?;
        Some(Found::new(id, measure.distance, measure.miss_distance))
    }

    /// Hands the visitor those of the lanes that pass the test, in batches.
    #[inline(always)]
    fn visit_all(
        &mut self,
        block: &Block<Id>,
        lanes: u64,
        test: impl Fn(&Self, usize) -> Option<Found<Id>>,
    ) {
        let (mut matches, mut count) = ([Found::new(block.member(0).id, 0.0, 0.0); BATCH], 0);
        for lane in set_bits(lanes) {
            if count == BATCH {
                self.visitor.visit_all(&matches);
                count = 0;
            }
            if let Some(found) = test(self, lane) {
                matches[count] = found;
                count += 1;
            }
        }
        let wanted = self.visitor.visit_all(&matches[..count]);
        self.narrow(wanted);
    }

    /// Whether the visitor is content with matches at no distance, and lower ids than any in the block.
    #[cold]
    fn is_beaten_on_id(&self, block: &Block<Id>) -> bool {
        self.visitor
            .last_wanted()
            .is_some_and(|last| last.distance == 0.0 && block.ids().iter().all(|&id| id > last.id))
    }

    /// Visits lanes that are about equally far. Thousands can stand on one point, where no distance
    /// tells them apart, so those whose ids are too high are passed over unmeasured.
    #[cold]
    fn visit_tied(&mut self, block: &Block<Id>, tied: u64) {
        let mut last = self.visitor.last_wanted();
        // A point that is known to be no nearer than `last`.
        let mut no_nearer = None;
        for lane in set_bits(tied) {
            let Member { id, slot, position } = block.member(lane);
            let loses = |last: Found<Id>| {
                id > last.id && (last.distance == 0.0 || no_nearer == Some(position))
            };
            if !last.is_some_and(loses)
                && let Some(found) = self.test(block, lane)
            {
                let wanted = self.visitor.visit_in_slot(found, slot);
                self.narrow(wanted);
                last = self.visitor.last_wanted();
                let has_size =
                    self.search.region.metric().count_body_radius() && block.max_body_radius > 0.0;
                if !has_size && last.is_some_and(|last| found.distance >= last.distance) {
                    no_nearer = Some(position);
                }
            }
        }
    }

    #[inline(always)]
    fn narrow(&mut self, wanted: f32) {
        let bound = square_bound(wanted);
        self.bound = if bound < self.bound { bound } else { self.bound };
    }
}

struct Scan<'a, W, P, const NEAREST_FIRST: bool> {
    walk: &'a mut W,
    probe: &'a P,
}

impl<Id: EntityId, V: SearchVisitor<Id> + ?Sized, P: Probe, const NEAREST_FIRST: bool> BlockVisitor
    for Scan<'_, Walk<'_, Id, V>, P, NEAREST_FIRST>
{
    #[inline]
    fn bound(&self) -> f32 {
        self.walk.bound
    }

    #[inline(never)]
    fn visit(&mut self, block: usize) {
        let Self { walk, probe } = self;
        let block = &walk.store.blocks[block];
        if walk.is_in_large_tree {
            // The length, the positions and an id are read in turn. This makes three waits one.
            prefetch::<Block<Id>>(block);
        }
        let wants = |side| walk.visitor.wants_side(side);
        if walk.store.is_unwanted_camp(block, &walk.search.filter, wants) {
            return;
        }
        let squares =
            || block.quads().iter().map(|quad| probe.to_entities(quad, block.max_body_radius));
        if !NEAREST_FIRST {
            let near = lane_mask(squares(), walk.bound);
            return match as_plain_sphere(&walk.search.region).filter(|_| walk.classes.is_none()) {
                Some(sphere) => {
                    walk.visit_all(block, near, |walk, lane| walk.measure(&sphere, block, lane))
                }
                None => walk.visit_all(block, near, |walk, lane| walk.test(block, lane)),
            };
        }
        if walk.bound <= square_bound(0.0) && walk.is_beaten_on_id(block) {
            return;
        }
        // The nearest usually settles it, so the squares are worked out again for a third.
        let (mut key, mut next) = least_two(sort_keys(squares()));
        while key <= walk.bound {
            let last_tie = last_tie(key);
            if next <= last_tie {
                let keys = || sort_keys(squares());
                let tied = lane_mask(keys(), last_tie) & !lane_mask(keys(), key.next_down());
                walk.visit_tied(block, tied);
                key = least_above(keys(), last_tie);
                next = if key <= walk.bound { least_above(keys(), key) } else { key };
                continue;
            }
            if let Some(found) = walk.test(block, lane_of(key)) {
                let wanted = walk.visitor.visit_in_slot(found, block.member(lane_of(key)).slot);
                walk.narrow(wanted);
            }
            if next > walk.bound {
                return;
            }
            (key, next) = (next, least_above(sort_keys(squares()), next));
        }
    }
}
