//! One tree for each kind of entity in each zone, so that a search skips whole kinds.

use hashbrown::{HashMap, HashSet, hash_map::Entry};
use selection_core::{Filter, Layers, Placement, Search, Side, Zone};
use smallvec::SmallVec;

use crate::{simd::set_bits, tree::Tree};

/// A zone's further classes share one tree, so that a free-for-all is not a scan of all its teams.
const MAX_GROUPS_PER_ZONE: usize = 16;

/// All that a filter looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class {
    pub(super) side: Side,
    layers: Layers,
    alive: bool,
}

impl Class {
    pub(super) fn of(placement: &Placement) -> Self {
        Self { side: placement.side(), layers: placement.layers(), alive: placement.alive() }
    }

    #[inline]
    pub(super) fn passes(&self, filter: &Filter) -> bool {
        filter.admits(self.side.team, self.layers, self.alive)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GroupKey {
    pub(super) zone: Zone,
    /// `None` for the group of mixed classes.
    pub(super) class: Option<Class>,
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub(super) class: Option<Class>,
    pub(super) tree: Tree,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    zones: HashMap<Zone, SmallVec<[Group; 2]>>,
    /// The zones whose trees may have changed since they were tidied.
    changed: HashSet<Zone>,
}

impl Groups {
    /// The groups in which the search can find anyone.
    #[inline(always)]
    pub(super) fn admitted(&self, search: &Search) -> impl Iterator<Item = &Group> {
        let groups = self.in_zone(search.zone);
        // Which class passes is unpredictable, so the answers are gathered in a mask and not branched on.
        let passes = |group: &Group| group.class.is_none_or(|class| class.passes(&search.filter));
        let mask = groups.iter().rfold(0, |mask, group| mask << 1 | u64::from(passes(group)));
        set_bits(mask).map(|at| &groups[at])
    }

    pub(super) fn key_for(&self, zone: Zone, class: Class) -> GroupKey {
        let has_own = self.in_zone(zone).len() < MAX_GROUPS_PER_ZONE
            || self.tree(GroupKey { zone, class: Some(class) }).is_some();
        GroupKey { zone, class: has_own.then_some(class) }
    }

    pub(super) fn tree(&self, key: GroupKey) -> Option<&Tree> {
        self.in_zone(key.zone)
            .iter()
            .find(|group| group.class == key.class)
            .map(|group| &group.tree)
    }

    /// The group's tree, which is made if need be.
    pub(super) fn tree_mut(&mut self, key: GroupKey) -> &mut Tree {
        self.changed.insert(key.zone);
        let groups = self.zones.entry(key.zone).or_default();
        let at = groups.iter().position(|group| group.class == key.class).unwrap_or_else(|| {
            groups.push(Group { class: key.class, tree: Tree::default() });
            groups.len() - 1
        });
        &mut groups[at].tree
    }

    /// Frees the zone's empty groups, and the zone with its last.
    pub(super) fn prune(&mut self, zone: Zone) {
        if let Entry::Occupied(mut groups) = self.zones.entry(zone) {
            groups.get_mut().retain(|group| group.tree.len() > 0);
            if groups.get().is_empty() {
                groups.remove();
                self.changed.remove(&zone);
            }
        }
    }

    pub(super) fn tidy(&mut self) {
        for zone in self.changed.drain() {
            self.zones.get_mut(&zone).into_iter().flatten().for_each(|group| group.tree.tidy());
        }
    }

    #[inline]
    fn in_zone(&self, zone: Zone) -> &[Group] {
        self.zones.get(&zone).map_or(&[], SmallVec::as_slice)
    }
}
