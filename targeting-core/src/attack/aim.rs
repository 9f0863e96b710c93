//! The rules by which one weapon may attack one entity.

use core::cell::Cell;

use selection_core::{
    EntityId, EntityState, Filter, Game, Metric, Miss, Pair, Region, Relation, Search,
    SearchVisitor, Side, Teams, World,
    internal::{
        OnSides, Placed, Referee,
        slots::{NO_SLOT, Slot},
    },
};

use super::{
    battlefield::Battlefield,
    event::{Rejection, Rule},
    loadout::{Loadout, Mount},
    mounting::Muzzle,
    options::Weapon,
    orders::Standing,
    plan::Choice,
    rank::{Prospect, Rank},
    reservations::Reservations,
    seams::AttackSeams,
    sets::Relations,
};

/// What the game lends for one call.
#[expect(missing_debug_implementations, missing_docs, reason = "it holds only seams")]
pub struct Context<'a, 'w, 's, Id, G: Game, F> {
    pub field: F,
    pub referee: Referee<'a, Id, G>,
    /// Its referee and its orders are not asked, since a host has its own for each call.
    pub seams: &'a AttackSeams<'a, Id, G>,
    pub game: &'a G::State<'w, 's>,
}

/// How a weapon measures and searches. The short cut for idle attackers goes by these too.
impl Weapon {
    #[inline(always)]
    pub(crate) fn metric_in<Id: EntityId>(&self, world: &(impl World<Id> + ?Sized)) -> Metric {
        Metric::of(world).with_count_body_radius(self.count_body_radius)
    }

    /// How much of the attacker's own body does not count as distance.
    #[inline(always)]
    pub(crate) fn own_radius<Id>(&self, attacker: &EntityState<Id>) -> f32 {
        if self.count_own_radius { attacker.body_radius } else { 0.0 }
    }

    /// The search of a region for those on the weapon's layers and on teams that it may hit.
    #[inline(always)]
    pub(crate) fn search<Id: EntityId, G: Game>(
        &self,
        region: Region,
        attacker: &Placed<Id>,
        referee: &Referee<'_, Id, G>,
    ) -> Search {
        let hits_only_enemies = self.targets == Relations::HOSTILE;
        let teams = if hits_only_enemies { referee.enemy_teams(attacker) } else { Teams::Any };
        let filter = Filter::default().with_layer_mask(self.layer_mask).with_teams(teams);
        Search::new(attacker.state.zone, region, filter)
    }
}

/// One weapon about to choose. It changes nothing, so the driver and `explain` share it.
pub(crate) struct Aim<'a, 'w, 's, Id, G: Game, F> {
    pub(crate) context: &'a Context<'a, 'w, 's, Id, G, F>,
    pub(crate) attacker: &'a Placed<Id>,
    pub(crate) loadout: &'a Loadout<Id>,
    pub(crate) mount: &'a Mount<Id>,
    pub(crate) weapon: &'a Weapon,
    reservations: &'a Reservations<Id>,
    pub(crate) metric: Metric,
    /// How far it reaches: its range, or its acquire range while it looks for a target to track.
    range: f32,
    /// `None` if the game's own world gave the attacker broken numbers.
    reach: Option<Region>,
    /// The slot of the entity that was looked up last, which is often asked for again.
    last_found: Cell<Slot>,
}

impl<'a, 'w, 's, Id: EntityId, G: Game, F: Battlefield<Id>> Aim<'a, 'w, 's, Id, G, F> {
    /// `None` for an empty slot.
    #[inline(always)]
    pub(crate) fn new(
        context: &'a Context<'a, 'w, 's, Id, G, F>,
        attacker: &'a Placed<Id>,
        loadout: &'a Loadout<Id>,
        mount: &'a Mount<Id>,
        reservations: &'a Reservations<Id>,
    ) -> Option<Self> {
        let weapon = mount.weapon()?;
        let metric = weapon.metric_in(context.field.world());
        let (range, last_found) = (weapon.range, Cell::new(mount.target_hint));
        let mut aim = Self {
            context,
            attacker,
            loadout,
            mount,
            weapon,
            reservations,
            metric,
            range,
            reach: None,
            last_found,
        };
        aim.reach = aim.region(range);
        Some(aim)
    }

    /// The same weapon as it looks for a target that it cannot hit yet, if it does.
    pub(crate) fn for_tracking(&self) -> Option<Self> {
        let range = self.weapon.acquire_range?;
        Some(Self {
            range,
            reach: self.region(range),
            last_found: self.last_found.clone(),
            ..*self
        })
    }

    #[inline(always)]
    pub(crate) fn muzzle(&self) -> Muzzle {
        Muzzle::of(&self.attacker.state, self.weapon, self.context.field.world().up_axis())
    }

    #[inline(always)]
    pub(crate) fn own_radius(&self) -> f32 {
        self.weapon.own_radius(&self.attacker.state)
    }

    /// The targets that it holds on to, as a sticky or a tracking weapon does.
    #[inline]
    pub(crate) fn kept(&self) -> &'a [Id] {
        if self.weapon.sticky || self.weapon.tracks() { &self.mount.targets } else { &[] }
    }

    /// The search that finds everyone whom the weapon could take anew.
    pub(crate) fn search(&self) -> Option<Search> {
        Some(self.weapon.search(self.reach?, self.attacker, &self.context.referee))
    }

    /// Runs the search, and lets the index skip the sides that the weapon does not hit, or that
    /// `may_take` turns down.
    #[inline]
    pub(crate) fn look(
        &self,
        search: &Search,
        may_take: impl Fn(Side) -> bool,
        visitor: impl SearchVisitor<Id>,
    ) {
        let (Context { field, referee, game, .. }, targets) = (self.context, self.weapon.targets);
        let hits = |side| match targets {
            Relations::HOSTILE => referee.may_be_hostile(game, self.attacker, side),
            _ => referee
                .relation_to_side(self.attacker, side)
                .is_none_or(|relation| targets.has(relation)),
        };
        let wants = |side| hits(side) && may_take(side);
        field.world().search(search, &mut OnSides { visitor, wants });
    }

    #[inline(always)]
    pub(crate) fn find(&self, target: Id) -> Result<Placed<Id>, Rejection> {
        self.find_at(target, NO_SLOT)
    }

    #[inline(always)]
    pub(crate) fn find_at(&self, target: Id, hint: Slot) -> Result<Placed<Id>, Rejection> {
        let hint = if hint == NO_SLOT { self.last_found.get() } else { hint };
        let found = self.context.field.find(target, hint).ok_or(Rejection::Gone)?;
        self.last_found.set(found.slot);
        Ok(found)
    }

    #[inline]
    pub(crate) fn pair(&self, target: &Placed<Id>) -> Pair<Id> {
        self.attacker.pair(target).with_weapon(self.mount.slot)
    }

    /// Every rule but the orders', the selector's and the line of sight. It gives the distance.
    #[inline(never)] // One copy, so that a whole attack more nearly fits the instruction cache.
    pub(crate) fn vet(&self, target: &Placed<Id>) -> Result<f32, Rejection> {
        refuse_if(target.id == self.attacker.id, Rejection::Oneself)?;
        refuse_if(!target.state.alive, Rejection::Dead)?;
        refuse_if(target.state.zone != self.attacker.state.zone, Rejection::OtherZone)?;
        self.suits(target)?;
        let distance = self.measure(target).map_err(Rejection::OutOfReach)?;
        refuse_if(!self.sees(target), Rejection::Hidden)?;
        refuse_if(
            self.context.seams.health.is_some() && self.is_doomed(target),
            Rejection::Reserved,
        )?;
        Ok(distance)
    }

    /// Whether the entity is another, alive and in sight, wherever it stands.
    pub(crate) fn is_there(&self, target: &Placed<Id>) -> bool {
        target.id != self.attacker.id && target.state.alive && self.sees(target)
    }

    /// Whether the weapon hits the entity's relation and layer.
    #[inline(always)]
    pub(crate) fn suits(&self, target: &Placed<Id>) -> Result<(), Rejection> {
        let Context { referee, game, .. } = self.context;
        if !self.is_forced_on(target.id) {
            let is_excluded = referee.excludes(target) && !self.weapon.non_combatants;
            refuse_if(is_excluded, Rejection::NotHostile(Relation::Neutral))?;
            let relation = referee.faction_relation(game, self.attacker, target);
            refuse_if(!self.weapon.targets.has(relation), Rejection::NotHostile(relation))?;
        }
        refuse_if(!self.weapon.layer_mask.admits(target.state.layers), Rejection::WrongLayer)
    }

    /// What a shot at the entity reserves.
    pub(crate) fn expected_damage(&self, target: &Placed<Id>) -> f64 {
        let (Context { seams, game, .. }, nominal) = (self.context, self.weapon.expected_damage);
        let damage = seams
            .health
            .map_or(nominal, |health| health.expected_damage(game, &self.pair(target), nominal));
        if damage > 0.0 { damage.min(f64::MAX) } else { 0.0 }
    }

    /// How the attacker's orders regard an entity, unless they rule it out.
    #[inline]
    pub(crate) fn standing(&self, target: &Placed<Id>) -> Result<Standing, Rejection> {
        let standing = self.context.field.standing(self.attacker, self.mount.slot, target);
        refuse_if(standing == Standing::Unavailable, Rejection::Unavailable).map(|()| standing)
    }

    #[inline]
    pub(crate) fn rank(
        &self,
        target: &Placed<Id>,
        distance: f32,
        roll: f64,
    ) -> Result<Rank, Rejection> {
        let Placed { id: target, state: target_state, .. } = *target;
        let (attacker, weapon) = (self.attacker.id, self.mount.slot);
        let distance = (distance - self.own_radius()).max(0.0);
        let prospect = Prospect { attacker, weapon, target, target_state, distance, roll };
        let selector = self.context.seams.selector_of(self.weapon);
        let rank = selector.and_then(|selector| selector.rank(self.context.game, &prospect));
        rank.filter(|rank| !rank.cost.is_nan()).ok_or(Rejection::Declined)
    }

    /// The line of sight, which is usually the dearest rule and so comes last.
    #[inline]
    pub(crate) fn is_clear_to(&self, target: &Placed<Id>) -> bool {
        let Context { seams, game, .. } = self.context;
        !self.weapon.line_of_sight
            || seams.line_of_sight.is_none_or(|sight| sight.is_clear(game, &self.pair(target)))
    }

    /// Whether a target that was chosen earlier in the volley can still be attacked.
    pub(crate) fn still_stands(&self, choice: Choice<Id>) -> bool {
        self.find_at(choice.target, choice.slot).is_ok_and(|target| {
            self.vet(&target).is_ok() && self.standing(&target).is_ok() && self.is_clear_to(&target)
        })
    }

    /// The first rule against an entity that was not chosen.
    pub(crate) fn why_not(&self, id: Id) -> Rejection {
        let check = || {
            refuse_if(self.reach.is_none(), Rejection::OutOfReach(Miss::TooFar))?;
            let target = self.find_at(id, self.mount.target_hint)?;
            let distance = self.vet(&target)?;
            self.standing(&target)?;
            if self.uses_selector() {
                self.rank(&target, distance, 0.0)?;
            } else {
                refuse_if(!self.is_named(id), Rejection::NotNamed)?;
            }
            refuse_if(!self.is_clear_to(&target), Rejection::NoLineOfSight)
        };
        check().err().unwrap_or(Rejection::Outranked)
    }

    #[inline(always)]
    fn sees(&self, target: &Placed<Id>) -> bool {
        let Context { field, referee, game, .. } = self.context;
        referee.meets(field.world(), game, self.attacker, target).is_ok()
    }

    #[inline(always)]
    fn is_forced_on(&self, target: Id) -> bool {
        self.loadout.order.as_ref().is_some_and(|standing| {
            // Forcing a tank's fire on an enemy must not turn its repair beam on that enemy too.
            let harms = |weapon: &Weapon| weapon.targets.has(Relation::Hostile);
            let mut weapons = self.loadout.mounts.iter().filter_map(Mount::weapon);
            standing.order.forced
                && standing.order.target == target
                && self.weapon.sources.has(Rule::Order)
                && (harms(self.weapon) || !weapons.any(harms))
        })
    }

    /// Whether shots in flight will kill it, for a weapon that minds.
    fn is_doomed(&self, target: &Placed<Id>) -> bool {
        let Context { seams, game, .. } = self.context;
        let Some(incoming) = self.reservations.incoming(target.id) else { return false };
        self.expected_damage(target) > 0.0
            && seams
                .health
                .is_some_and(|health| incoming.reaches(health.health(game, &self.pair(target))))
    }

    #[inline(always)]
    fn measure(&self, target: &Placed<Id>) -> Result<f32, Miss> {
        let held;
        let reach = match self.weapon.lose_range {
            Some(range) if self.kept().contains(&target.id) => {
                held = self.region(range.max(self.range));
                &held
            }
            _ => &self.reach,
        };
        let EntityState { position, body_radius, .. } = target.state;
        Ok(reach.as_ref().ok_or(Miss::TooFar)?.measure(position, body_radius)?.distance)
    }

    #[inline(always)]
    fn region(&self, range: f32) -> Option<Region> {
        let (Muzzle { position, rest }, own) = (self.muzzle(), self.own_radius());
        let from_edge = |distance: f32| {
            if own == 0.0 { distance } else { (distance + own).clamp(0.0, f32::MAX) }
        };
        let cone =
            Region::cone(position, from_edge(range), rest, self.weapon.cone_degrees, self.metric)
                .ok()?;
        if self.weapon.min_range > 0.0 {
            cone.with_inner_radius(from_edge(self.weapon.min_range)).ok()
        } else {
            Some(cone)
        }
    }
}

#[inline]
fn refuse_if(broken: bool, rule: Rejection) -> Result<(), Rejection> {
    if broken { Err(rule) } else { Ok(()) }
}
