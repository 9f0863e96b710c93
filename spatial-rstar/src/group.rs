//! One tree for each kind of entity in each zone, so that a search skips whole kinds.

use hashbrown::{HashMap, hash_map::Entry};
use rstar::{AABB, PointDistance, RStarInsertionStrategy, RTree, RTreeObject, RTreeParams};
use selection_core::{Filter, Layers, Placement, Point, Team, Zone};
use smallvec::SmallVec;

use crate::bounds::Bounds;

/// A zone's further classes share one tree, so that a free-for-all is not a scan of all its teams.
const MAX_GROUPS_PER_ZONE: usize = 16;

pub(crate) const MAX_CHILDREN: usize = 8;

/// All that a filter looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    team: Option<Team>,
    layers: Layers,
    alive: bool,
}

impl Class {
    pub(crate) fn of(placement: &Placement) -> Self {
        Self { team: placement.team(), layers: placement.layers(), alive: placement.alive() }
    }

    #[inline]
    pub(crate) fn passes(&self, filter: &Filter) -> bool {
        filter.admits(self.team, self.layers, self.alive)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GroupKey {
    pub(crate) zone: Zone,
    /// `None` for the group of mixed classes.
    pub(crate) class: Option<Class>,
}

/// A block, as the tree knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub(crate) cover: Bounds,
    pub(crate) block: u32,
}

impl RTreeObject for Leaf {
    type Envelope = AABB<Point>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_bounds(self.cover.lower, self.cover.upper)
    }
}

impl PointDistance for Leaf {
    fn distance_2(&self, point: &Point) -> f32 {
        self.envelope().distance_2(point)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fanout;

impl RTreeParams for Fanout {
    const MIN_SIZE: usize = 3;
    const MAX_SIZE: usize = MAX_CHILDREN;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// Built only by insertion: a bulk load would slice a flat world along its up axis.
pub(crate) type Tree = RTree<Leaf, Fanout>;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) class: Option<Class>,
    pub(crate) tree: Tree,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups(HashMap<Zone, SmallVec<[Group; 2]>>);

impl Groups {
    #[inline]
    pub(crate) fn in_zone(&self, zone: Zone) -> &[Group] {
        self.0.get(&zone).map_or(&[], SmallVec::as_slice)
    }

    pub(crate) fn key_for(&self, zone: Zone, class: Class) -> GroupKey {
        let groups = self.in_zone(zone);
        let has_own =
            groups.len() < MAX_GROUPS_PER_ZONE || groups.iter().any(|it| it.class == Some(class));
        GroupKey { zone, class: has_own.then_some(class) }
    }

    /// The group's tree, which is made if need be.
    pub(crate) fn tree(&mut self, key: GroupKey) -> &mut Tree {
        let groups = self.0.entry(key.zone).or_default();
        let at = groups.iter().position(|group| group.class == key.class).unwrap_or_else(|| {
            groups.push(Group { class: key.class, tree: Tree::new_with_params() });
            groups.len() - 1
        });
        &mut groups[at].tree
    }

    /// Frees the zone's empty groups, and the zone with its last.
    pub(crate) fn prune(&mut self, zone: Zone) {
        if let Entry::Occupied(mut groups) = self.0.entry(zone) {
            groups.get_mut().retain(|group| group.tree.size() > 0);
            if groups.get().is_empty() {
                groups.remove();
            }
        }
    }
}
