//! How a weapon measures distance. Choosing, the idle test, `approach` and `explain` all go by this.

use selection_core::{EntityId, EntityState, Metric, Region, World};

use super::{muzzle::Muzzle, options::Weapon};

/// One weapon on one body, as it stands now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) muzzle: Muzzle,
    pub(crate) metric: Metric,
    /// How much of the attacker's own body does not count as distance.
    pub(crate) own_radius: f32,
}

impl Reach {
    #[inline(always)]
    pub(crate) fn of<Id: EntityId>(
        weapon: &Weapon,
        body: &EntityState<Id>,
        world: &(impl World<Id> + ?Sized),
    ) -> Self {
        Self {
            muzzle: Muzzle::of(body, weapon, world.up_axis()),
            metric: Metric::of(world).with_count_body_radius(weapon.count_body_radius),
            own_radius: if weapon.count_own_radius { body.body_radius } else { 0.0 },
        }
    }

    /// The weapon's cone out to `range`, without its minimum range. `None` if the game's own world gave
    /// the attacker broken numbers.
    #[inline(always)]
    pub(crate) fn cone(&self, weapon: &Weapon, range: f32) -> Option<Region> {
        let Muzzle { position, rest } = self.muzzle;
        let radius = self.plus_own_radius(range);
        let cone = Region::cone(position, radius, rest, weapon.cone_degrees, self.metric).ok()?;
        if weapon.min_range > 0.0 {
            cone.with_inner_radius(self.plus_own_radius(weapon.min_range)).ok()
        } else {
            Some(cone)
        }
    }

    /// All around the weapon, out to `range`.
    #[inline]
    pub(crate) fn sphere(&self, range: f32) -> Option<Region> {
        Region::sphere(self.muzzle.position, self.plus_own_radius(range), self.metric).ok()
    }

    /// A distance that a region has measured, as the weapon's keys count it.
    #[inline]
    pub(crate) fn minus_own_radius(&self, distance: f32) -> f32 {
        (distance - self.own_radius).max(0.0)
    }

    #[inline(always)]
    fn plus_own_radius(&self, range: f32) -> f32 {
        if self.own_radius == 0.0 { range } else { (range + self.own_radius).clamp(0.0, f32::MAX) }
    }
}
