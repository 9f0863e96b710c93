//! The rules by which one weapon may attack one entity.

use core::cell::Cell;

use selection_core::{
    EntityId, EntityState, Game, Miss, Pair, Region, Relation, Status,
    for_hosts::{EntityRef, rounding_slack},
};
use targeting_support::{
    Rng,
    collections::{NO_SLOT, Slot},
};

use super::{
    volley::{Choice, Loss, Volley},
    world::{AttackContext, AttackWorld},
};
use crate::attack::{
    event::{Rejection, Rule},
    loadout::{ActiveOrder, Loadout, Mount},
    reservations::Reservations,
    seams::{Prospect, Rank, Standing},
    weapon::{Reach, Weapon},
};

/// One weapon about to choose. It changes nothing, so a tick, `explain` and `approach` all share it.
pub(crate) struct TargetSearch<'a, 'w, 's, Id: EntityId, G: Game, W: AttackWorld<Id>> {
    pub(super) context: &'a AttackContext<'a, 'w, 's, Id, G, W>,
    pub(super) attacker: &'a EntityRef<Id>,
    pub(super) loadout: &'a Loadout<Id>,
    pub(super) mount: &'a Mount<Id>,
    pub(super) weapon: &'a Weapon,
    reservations: &'a Reservations<Id>,
    pub(super) reach: Reach,
    /// The weapon's range, or its acquire range while it scans for a target to track.
    range: f32,
    /// Its cone out to that range.
    pub(super) region: Option<Region>,
    /// The slot of the entity that was looked up last, which is often asked for again.
    last_found: Cell<Slot>,
}

impl<'a, 'w, 's, Id: EntityId, G: Game, W: AttackWorld<Id>> TargetSearch<'a, 'w, 's, Id, G, W> {
    /// `None` for an empty slot.
    #[inline(always)]
    pub(crate) fn new(
        context: &'a AttackContext<'a, 'w, 's, Id, G, W>,
        attacker: &'a EntityRef<Id>,
        loadout: &'a Loadout<Id>,
        mount: &'a Mount<Id>,
        reservations: &'a Reservations<Id>,
    ) -> Option<Self> {
        let weapon = mount.weapon()?;
        let (reach, range) = (Reach::of(weapon, &attacker.state, context.view.world), weapon.range);
        let (region, last_found) = (reach.cone(weapon, range), Cell::new(mount.target_hint));
        Some(Self {
            context,
            attacker,
            loadout,
            mount,
            weapon,
            reservations,
            reach,
            range,
            region,
            last_found,
        })
    }

    /// Chooses the volley's unfired shots afresh, and lists the targets to let go of.
    #[inline]
    pub(crate) fn choose(&self, volley: &mut Volley<Id>, rolls: impl Fn() -> Rng) {
        volley.begin_choosing();
        volley.can_top_up = self.weapon.targets_per_volley > 1 && self.takes_only_nearest();
        if self.mount.is_winding_up() || (volley.fired > 0 && !self.weapon.windup.is_zero()) {
            self.take_wound_up_targets(volley);
            return self.list_losses(volley);
        }
        self.fill(volley, &rolls);
        match self.weapon.acquire_range {
            Some(range) => self.choose_tracked(volley, range, &rolls),
            None => self.list_losses(volley),
        }
    }

    /// Goes on to those beyond its range that the weapon can track.
    #[inline(never)] // Most weapons cannot, and an attack already fills the instruction cache.
    fn choose_tracked(&self, volley: &mut Volley<Id>, range: f32, rolls: impl Fn() -> Rng) {
        let region = self.reach.cone(self.weapon, range);
        let wider = Self { range, region, last_found: self.last_found.clone(), ..*self };
        match volley.choices.first() {
            // Whatever can be hit comes before anything that can only be tracked.
            None => wider.fill(volley, &rolls),
            Some(first)
                if volley.fired == 0
                    && !self.weapon.prefer_in_range
                    && matches!(first.rule, Rule::Selector | Rule::Sticky) =>
            {
                volley.retain(|_| false);
                wider.take_selector_targets(volley, &rolls);
                if volley.next().is_some_and(|best| self.reaches(best.target)) {
                    volley.retain(|target| self.reaches(target));
                    self.take_selector_targets(volley, &rolls);
                    return self.list_losses(volley);
                }
            }
            Some(_) => return self.list_losses(volley),
        }
        volley.is_tracking = !volley.choices.is_empty();
        wider.list_losses(volley);
    }

    /// Whether a target that was chosen earlier in the volley can still be attacked.
    pub(crate) fn is_still_valid(&self, choice: Choice<Id>) -> bool {
        self.find(choice.target, choice.slot).is_ok_and(|target| {
            self.check_target(&target).is_ok()
                && self.standing(&target).is_ok()
                && (!matches!(choice.rule, Rule::Selector | Rule::Sticky)
                    || check_awake(&target).is_ok())
                && self.has_line_of_sight(&target)
        })
    }

    #[inline]
    fn fill(&self, volley: &mut Volley<Id>, rolls: impl Fn() -> Rng) {
        volley.is_waiting = false;
        self.take_named_targets(volley);
        if self.room(volley) > 0 && self.uses_selector() {
            self.take_selector_targets(volley, rolls);
        }
    }

    #[inline]
    fn list_losses(&self, volley: &mut Volley<Id>) {
        for &target in &self.mount.targets {
            if !volley.contains(target) {
                volley.losses.push(Loss { target, why: self.rejection_of(target) });
            }
        }
    }

    /// How many more targets the volley takes.
    #[inline]
    pub(super) fn room(&self, volley: &Volley<Id>) -> usize {
        let size = if volley.is_waiting { 0 } else { self.weapon.targets_per_volley as usize };
        size.saturating_sub(volley.choices.len())
    }

    /// The targets that it holds on to, as a sticky or a tracking weapon does.
    #[inline]
    pub(super) fn kept(&self) -> &'a [Id] {
        if self.weapon.sticky || self.weapon.tracks() { &self.mount.targets } else { &[] }
    }

    /// Looks an entity up. `hint` is its probable world slot, or `NO_SLOT`.
    #[inline(always)]
    pub(super) fn find(&self, target: Id, hint: Slot) -> Result<EntityRef<Id>, Rejection> {
        let hint = if hint == NO_SLOT { self.last_found.get() } else { hint };
        let found = self.context.world.find(target, hint).ok_or(Rejection::Gone)?;
        self.last_found.set(found.slot);
        Ok(found)
    }

    #[inline]
    pub(super) fn pair(&self, target: &EntityRef<Id>) -> Pair<Id> {
        self.attacker.pair(target).with_weapon(self.mount.slot)
    }

    /// Checks every rule but the standing, the selector's and the line of sight, and gives the distance.
    #[inline(never)] // One copy, so that a whole attack more nearly fits the instruction cache.
    pub(super) fn check_target(&self, target: &EntityRef<Id>) -> Result<f32, Rejection> {
        reject_if(target.id == self.attacker.id, Rejection::Oneself)?;
        reject_if(!target.state.alive, Rejection::Dead)?;
        reject_if(target.state.zone != self.attacker.state.zone, Rejection::OtherZone)?;
        self.check_eligible(target)?;
        let distance = self.measure(target).map_err(Rejection::OutOfReach)?;
        self.context.view.check_visible(self.attacker, target).map_err(|_| Rejection::Hidden)?;
        let is_doomed = self.context.seams.health.is_some() && self.is_overkill(target);
        reject_if(is_doomed, Rejection::Reserved)?;
        Ok(distance)
    }

    /// Whether the entity is another, alive, targetable and in sight, wherever it stands.
    pub(super) fn is_present(&self, target: &EntityRef<Id>) -> bool {
        target.id != self.attacker.id
            && target.state.alive
            && !self.context.view.is_untargetable(self.attacker, target)
            && self.context.view.check_visible(self.attacker, target).is_ok()
    }

    /// The rules that no change of distance or sight can satisfy. Orders and `approach` go by them too.
    #[inline(always)]
    pub(super) fn check_eligible(&self, target: &EntityRef<Id>) -> Result<(), Rejection> {
        if !self.is_forced_on(target.id) {
            reject_if(self.is_excluded(target), Rejection::NotHostile(Relation::Neutral))?;
            let relation = self.context.view.side_relation(self.attacker, target);
            reject_if(!self.weapon.targets.has(relation), Rejection::NotHostile(relation))?;
        }
        reject_if(!self.weapon.layer_mask.admits(target.state.layers), Rejection::WrongLayer)?;
        reject_if(self.context.view.is_untargetable(self.attacker, target), Rejection::Untargetable)
    }

    /// Whether it is a projectile or loot that this weapon leaves alone.
    #[inline(always)]
    pub(super) fn is_excluded(&self, target: &EntityRef<Id>) -> bool {
        self.context.view.excludes(target) && !self.weapon.non_combatants
    }

    /// How threat and the game's orders regard an entity, unless they rule it out.
    #[inline(always)]
    pub(super) fn standing(&self, target: &EntityRef<Id>) -> Result<Standing, Rejection> {
        reject_if(self.context.view.is_bystander(self.attacker, target), Rejection::Unavailable)?;
        let (weapon, stance) = (self.mount.slot, self.loadout.stance);
        let standing = self.context.world.standing(self.attacker, weapon, stance, target);
        reject_if(standing == Standing::Unavailable, Rejection::Unavailable).map(|()| standing)
    }

    /// Calls the weapon's selector.
    #[inline]
    pub(super) fn rank(
        &self,
        target: &EntityRef<Id>,
        distance: f32,
        roll: f64,
        is_current: bool,
    ) -> Result<Rank, Rejection> {
        check_awake(target)?;
        if self.context.seams.selector.is_none() && self.weapon.selector().is_none() {
            return Ok(Rank::default());
        }
        let prospect = Prospect {
            attacker: self.attacker.id,
            weapon: self.mount.slot,
            target: target.id,
            target_state: target.state,
            distance: self.reach.minus_own_radius(distance),
            is_current,
            roll,
        };
        let selector = self.context.seams.selector_of(self.weapon);
        let rank = selector.and_then(|selector| selector.rank(self.context.view.game, &prospect));
        rank.filter(|rank| !rank.cost.is_nan()).ok_or(Rejection::Declined)
    }

    /// This is usually the most expensive rule, so callers check it last.
    #[inline(always)]
    pub(super) fn has_line_of_sight(&self, target: &EntityRef<Id>) -> bool {
        let AttackContext { seams, view, .. } = self.context;
        match seams.line_of_sight {
            Some(sight) if self.weapon.line_of_sight => {
                sight.is_clear(view.game, &self.pair(target))
            }
            _ => true,
        }
    }

    /// What a shot at the entity reserves.
    pub(super) fn expected_damage(&self, target: &EntityRef<Id>) -> f64 {
        let AttackContext { seams, view, .. } = self.context;
        let nominal = self.weapon.expected_damage;
        let damage = seams.health.map_or(nominal, |health| {
            health.expected_damage(view.game, &self.pair(target), nominal)
        });
        if damage > 0.0 { damage.min(f64::MAX) } else { 0.0 }
    }

    /// The first rule against an entity that was not chosen.
    pub(super) fn rejection_of(&self, id: Id) -> Rejection {
        let check = || {
            reject_if(self.region.is_none(), Rejection::OutOfReach(Miss::TooFar))?;
            let target = self.find(id, self.mount.target_hint)?;
            let distance = self.check_target(&target)?;
            self.standing(&target)?;
            if self.uses_selector() {
                self.rank(&target, distance, 0.0, self.mount.targets.contains(&id))?;
            } else {
                reject_if(!self.is_named(id), Rejection::NotNamed)?;
            }
            reject_if(!self.has_line_of_sight(&target), Rejection::NoLineOfSight)
        };
        check().err().unwrap_or(Rejection::Outranked)
    }

    /// Whether the attacker has any of this crowd control on it.
    #[inline]
    pub(super) fn suffers(&self, status: Status) -> bool {
        self.attacker.state.status.intersects(status)
    }

    /// Whether a forced order makes this weapon ignore its relation to the target.
    #[inline(always)]
    fn is_forced_on(&self, target: Id) -> bool {
        self.loadout.order.as_deref().is_some_and(|ActiveOrder { order, .. }| {
            // Forcing a tank's fire on an enemy must not turn its repair beam on that enemy too.
            let harms = |weapon: &Weapon| weapon.targets.has(Relation::Hostile);
            let mut weapons = self.loadout.mounts.iter().filter_map(Mount::weapon);
            order.forced
                && order.target == target
                && self.weapon.sources.has(Rule::Order)
                && (harms(self.weapon) || !weapons.any(harms))
        })
    }

    /// Whether shots in flight will already kill it. A weapon that reserves nothing does not care.
    fn is_overkill(&self, target: &EntityRef<Id>) -> bool {
        let AttackContext { seams, view, .. } = self.context;
        let Some(incoming) = self.reservations.incoming(target.id) else { return false };
        self.expected_damage(target) > 0.0
            && seams.health.is_some_and(|health| {
                incoming.reaches(health.health(view.game, &self.pair(target)))
            })
    }

    /// The distance to an entity in reach. A kept target has until `lose_range`.
    #[inline(always)]
    fn measure(&self, target: &EntityRef<Id>) -> Result<f32, Miss> {
        let wider;
        let region = match self.weapon.lose_range {
            Some(range) if self.kept().contains(&target.id) => {
                wider = self.reach.cone(self.weapon, range.max(self.range));
                &wider
            }
            _ => &self.region,
        };
        let EntityState { position, body_radius, .. } = target.state;
        match region.as_ref().ok_or(Miss::TooFar)?.measure(position, body_radius) {
            Ok(measure) => Ok(measure.distance),
            Err(miss) => self.measure_on_edge(target, miss),
        }
    }

    /// A game stops at `approach`'s range by its own arithmetic, which may round the other way. So a target that
    /// `approach` can name is in reach if only rounding says that it is not.
    #[inline(never)]
    fn measure_on_edge(&self, target: &EntityRef<Id>, miss: Miss) -> Result<f32, Miss> {
        let (Reach { metric, muzzle, .. }, EntityState { position, body_radius, .. }) =
            (self.reach, target.state);
        let distance = metric.distance(muzzle.position, position, body_radius);
        let edge = if miss == Miss::TooClose { self.weapon.min_range } else { self.range };
        let is_on_edge = (self.reach.minus_own_radius(distance) - edge).abs()
            <= rounding_slack(position, distance + body_radius);
        let is_approached = || {
            (self.weapon.tracks() && self.mount.targets.contains(&target.id))
                || self.is_named(target.id)
        };
        let is_in_cone = || {
            let cone = Region::cone(
                muzzle.position,
                f32::MAX,
                muzzle.rest,
                self.weapon.cone_degrees,
                metric,
            );
            cone.is_ok_and(|cone| cone.measure(position, body_radius).is_ok())
        };
        if is_on_edge && is_in_cone() && is_approached() { Ok(distance) } else { Err(miss) }
    }

    fn reaches(&self, target: Id) -> bool {
        self.find(target, NO_SLOT).is_ok_and(|target| self.measure(&target).is_ok())
    }
}

/// Selectors skip an entity whose crowd control would break on damage.
#[inline]
fn check_awake<Id>(target: &EntityRef<Id>) -> Result<(), Rejection> {
    reject_if(target.state.status.contains(Status::SPARED), Rejection::Spared)
}

#[inline]
fn reject_if(broken: bool, rule: Rejection) -> Result<(), Rejection> {
    if broken { Err(rule) } else { Ok(()) }
}
