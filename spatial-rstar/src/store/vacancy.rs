//! A quick test of whether anyone is near, for the many idle attackers that find nobody.

use selection_core::{EntityId, Search, Side};
use targeting_support::collections::Slot;

use super::{
    BlockStore,
    block::{Block, Blocks},
};
use crate::{
    simd::{Bodies, Probe, Sphere, lanes_within, square_bound},
    tree::BlockVisitor,
};

impl<Id: EntityId> BlockStore<Id> {
    /// True only if the search would find nobody on a wanted side, other than the entity in the
    /// slot `except`.
    ///
    /// It measures roughly and to the region's bounding sphere, so false proves nothing.
    #[inline]
    pub fn is_vacant(&self, search: &Search, except: Slot, wants: impl Fn(Side) -> bool) -> bool {
        let Some((origin, radius)) = search.region.as_sphere() else { return false };
        let metric = search.region.metric();
        let sphere = Sphere::new(origin, metric.ignored_axis());
        let bound = square_bound(radius);
        if metric.count_body_radius() {
            self.has_nobody_within(&Bodies(sphere), bound, search, except, wants)
        } else {
            self.has_nobody_within(&sphere, bound, search, except, wants)
        }
    }

    #[inline]
    fn has_nobody_within(
        &self,
        probe: &impl Probe,
        bound: f32,
        search: &Search,
        except: Slot,
        wants: impl Fn(Side) -> bool,
    ) -> bool {
        let can_skip = |block: &Block<Id>| self.is_unwanted_camp(block, &search.filter, &wants);
        let mut check =
            VacancyCheck { blocks: &self.blocks, probe, can_skip, bound, except, has_found: false };
        for group in self.groups.admitted(search) {
            if group.class.is_none_or(|class| wants(class.side)) {
                group.tree.walk(probe, &mut check);
            }
            if check.has_found {
                return false;
            }
        }
        true
    }
}

struct VacancyCheck<'a, Id, P, F> {
    blocks: &'a Blocks<Id>,
    probe: &'a P,
    can_skip: F,
    bound: f32,
    except: Slot,
    has_found: bool,
}

impl<Id: EntityId, P: Probe, F: Fn(&Block<Id>) -> bool> BlockVisitor
    for VacancyCheck<'_, Id, P, F>
{
    #[inline]
    fn bound(&self) -> f32 {
        if self.has_found { -1.0 } else { self.bound }
    }

    #[inline]
    fn visit(&mut self, block: usize) {
        let block = &self.blocks[block];
        if (self.can_skip)(block) {
            return;
        }
        let squares =
            block.quads().iter().map(|quad| self.probe.to_entities(quad, block.max_body_radius));
        let mut near = lanes_within(squares, self.bound());
        self.has_found |= near.any(|lane| block.member(lane).slot != self.except);
    }
}
