//! A short cut for the attacker that found nothing last time, and is sure to find nothing now.
//!
//! In a large world most looks are of this kind. It ends just as the whole turn would.

use selection_core::{
    EntityId, Game, Region, World,
    internal::{
        Placed,
        slots::Slot,
        time::{self, Time},
    },
};

use super::{
    aim::Context,
    attackers::Attackers,
    battlefield::Battlefield,
    event::Rule,
    loadout::{Lane, Loadout, Mount},
    mounting::Muzzle,
    options::Weapon,
    sets::Relations,
};

impl<Id: EntityId> Attackers<Id> {
    /// Lets the attacker's due weapons wait another rescan if they can find nothing, and says so.
    #[inline]
    pub(crate) fn idle_on<G: Game>(
        &mut self,
        context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
        record: Slot,
    ) -> bool {
        let (loadout, now) = (&mut self.loadouts[record], self.clock.now);
        let Some(slot) = slot_if_idle(context, loadout, now) else { return false };
        loadout.world_hint = slot;
        for mount in loadout.mounts.iter_mut().filter(|mount| mount.is_due(now)) {
            mount.rest_until(time::after(now, self.options.rescan));
            mount.stand_down(now);
        }
        self.schedule.book(&mut self.loadouts, record);
        true
    }
}

/// Where in the world the attacker is, if none of its due weapons can find anything.
#[inline]
pub(crate) fn slot_if_idle<Id: EntityId, G: Game>(
    context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    loadout: &Loadout<Id>,
    now: Time,
) -> Option<Slot> {
    let due = || loadout.mounts.iter().filter(|mount| mount.is_due(now));
    let was_idle = |mount: &Mount<Id>| {
        mount.lane == Lane::Searching && mount.targets.is_empty() && mount.ready_at <= now
    };
    if loadout.order.is_some() || !due().all(was_idle) {
        return None;
    }
    let attacker = context.field.find(loadout.id, loadout.world_hint)?;
    let finds_nothing = |weapon: &Weapon| {
        !loadout.sources_for(weapon).has(Rule::Selector)
            || has_no_enemy_near(context, &attacker, weapon)
    };
    let is_idle = attacker.state.alive
        && context.field.names_nobody(&attacker)
        && due().filter_map(Mount::weapon).all(finds_nothing);
    is_idle.then_some(attacker.slot)
}

/// It goes by a sphere that holds all that the weapon could hit or track.
#[inline]
fn has_no_enemy_near<Id: EntityId, G: Game>(
    context: &Context<'_, '_, '_, Id, G, impl Battlefield<Id>>,
    attacker: &Placed<Id>,
    weapon: &Weapon,
) -> bool {
    let Context { field, referee, game, .. } = context;
    let (world, state) = (field.world(), &attacker.state);
    let range = weapon.acquire_range.map_or(weapon.range, |wider| wider.max(weapon.range));
    let origin = Muzzle::of(state, weapon, world.up_axis()).position;
    let sphere = Region::sphere(origin, range + weapon.own_radius(state), weapon.metric_in(world));
    weapon.targets == Relations::HOSTILE
        && sphere.is_ok_and(|sphere| {
            field.is_vacant(&weapon.search(sphere, attacker, referee), attacker.slot, |side| {
                referee.may_be_hostile(game, attacker, side)
            })
        })
}
