//! The rules by which one weapon may attack one entity.

use core::cell::Cell;

use selection_core::{
    EntityId, EntityState, Filter, Game, Metric, Miss, Region, Relation, Search, SearchVisitor,
    World,
    internal::{
        OnSides, Placed, Referee,
        slots::{NO_SLOT, Slot},
    },
};

use super::{
    battlefield::Battlefield,
    event::Rejection,
    loadout::Mount,
    options::Weapon,
    orders::Standing,
    plan::Choice,
    rank::{Prospect, Rank},
    reservations::Reservations,
    seams::AttackSeams,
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

/// One weapon about to choose. It changes nothing, so the driver and `explain` share it.
pub(crate) struct Aim<'a, 'w, 's, Id, G: Game, F> {
    pub(crate) context: &'a Context<'a, 'w, 's, Id, G, F>,
    pub(crate) attacker: &'a Placed<Id>,
    pub(crate) mount: &'a Mount<Id>,
    pub(crate) weapon: &'a Weapon,
    reservations: &'a Reservations<Id>,
    pub(crate) metric: Metric,
    /// `None` if the game's own world gave the attacker broken numbers.
    reach: Option<Region>,
    /// The slot of the entity that was looked up last, which is often asked for again.
    last_found: Cell<Slot>,
}

impl<'a, 'w, 's, Id: EntityId, G: Game, F: Battlefield<Id>> Aim<'a, 'w, 's, Id, G, F> {
    #[inline(always)]
    pub(crate) fn new(
        context: &'a Context<'a, 'w, 's, Id, G, F>,
        attacker: &'a Placed<Id>,
        mount: &'a Mount<Id>,
        weapon: &'a Weapon,
        reservations: &'a Reservations<Id>,
    ) -> Self {
        let metric =
            Metric::of(context.field.world()).with_count_body_radius(weapon.count_body_radius);
        let reach = region(&attacker.state, weapon, weapon.range, metric);
        let last_found = Cell::new(mount.target_hint);
        Self { context, attacker, mount, weapon, reservations, metric, reach, last_found }
    }

    /// The targets that a sticky weapon holds on to.
    #[inline]
    pub(crate) fn kept(&self) -> &'a [Id] {
        if self.weapon.sticky { &self.mount.targets } else { &[] }
    }

    /// The search that finds everyone whom the weapon could take anew.
    pub(crate) fn search(&self) -> Option<Search> {
        let teams = self.context.referee.enemy_teams(self.attacker);
        let filter = Filter::default().with_layer_mask(self.weapon.layer_mask).with_teams(teams);
        Some(Search::new(self.attacker.state.zone, self.reach?, filter))
    }

    /// Runs the search, and lets the index skip the sides that hold no enemy.
    #[inline]
    pub(crate) fn look(&self, search: &Search, visitor: impl SearchVisitor<Id>) {
        let Context { field, referee, game, .. } = self.context;
        let wants = |side| referee.may_be_hostile(game, self.attacker, side);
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

    /// Every rule but the orders', the selector's and the line of sight. It gives the distance.
    #[inline(always)]
    pub(crate) fn vet(&self, target: &Placed<Id>) -> Result<f32, Rejection> {
        let (Context { field, referee, seams, game }, attacker) = (self.context, self.attacker);
        refuse_if(target.id == attacker.id, Rejection::Oneself)?;
        refuse_if(!target.state.alive, Rejection::Dead)?;
        refuse_if(target.state.zone != attacker.state.zone, Rejection::OtherZone)?;
        let relation = referee.relation(game, attacker, target);
        refuse_if(relation != Relation::Hostile, Rejection::NotHostile(relation))?;
        refuse_if(!self.weapon.layer_mask.admits(target.state.layers), Rejection::WrongLayer)?;
        let distance = self.measure(target).map_err(Rejection::OutOfReach)?;
        refuse_if(
            referee.meets(field.world(), game, attacker, target).is_err(),
            Rejection::Hidden,
        )?;
        if let Some(health) = seams.health
            && self.weapon.expected_damage > 0.0
        {
            let reserved = self.reservations.against(target.id);
            let is_doomed =
                reserved > 0.0 && reserved >= health.health(game, &attacker.pair(target));
            refuse_if(is_doomed, Rejection::Reserved)?;
        }
        Ok(distance)
    }

    /// How the attacker's orders regard an entity, unless they rule it out.
    #[inline]
    pub(crate) fn standing(&self, target: &Placed<Id>) -> Result<Standing, Rejection> {
        let standing = self.context.field.standing(self.attacker, target);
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
            || seams
                .line_of_sight
                .is_none_or(|sight| sight.is_clear(game, &self.attacker.pair(target)))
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
            self.rank(&target, distance, 0.0)?;
            refuse_if(!self.is_clear_to(&target), Rejection::NoLineOfSight)
        };
        check().err().unwrap_or(Rejection::Outranked)
    }

    #[inline(always)]
    fn measure(&self, target: &Placed<Id>) -> Result<f32, Miss> {
        let held;
        let reach = match self.weapon.lose_range {
            Some(range) if self.kept().contains(&target.id) => {
                held = region(&self.attacker.state, self.weapon, range, self.metric);
                &held
            }
            _ => &self.reach,
        };
        let EntityState { position, body_radius, .. } = target.state;
        Ok(reach.as_ref().ok_or(Miss::TooFar)?.measure(position, body_radius)?.distance)
    }
}

#[inline(always)]
fn region<Id>(
    from: &EntityState<Id>,
    weapon: &Weapon,
    range: f32,
    metric: Metric,
) -> Option<Region> {
    let cone = Region::cone(from.position, range, from.facing, weapon.cone_degrees, metric).ok()?;
    cone.with_inner_radius(weapon.min_range).ok()
}

#[inline]
fn refuse_if(broken: bool, rule: Rejection) -> Result<(), Rejection> {
    if broken { Err(rule) } else { Ok(()) }
}
