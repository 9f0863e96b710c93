//! How one weapon chooses. It changes nothing, so that the driver and `explain` can share it.

use alloc::vec::Vec;
use core::{cmp::Reverse, ops::ControlFlow};

use selection_core::{
    EntityId, EntityState, Filter, Found, Game, Metric, Miss, Pair, Region, Relation, Search,
    World,
    internal::{Best, random::Random},
};
use smallvec::SmallVec;

use super::{
    attacker::{Choice, Mount, Plan},
    attackers::Attackers,
    event::{Rejection, Rule},
    options::Weapon,
    orders::Standing,
    seams::AttackSeams,
    selector::{Prospect, Rank},
};

/// What the game lends for one call.
pub(crate) struct Context<'a, 'w, 's, Id: EntityId, G: Game> {
    pub(crate) world: &'a dyn World<Id>,
    pub(crate) seams: &'a AttackSeams<'a, Id, G>,
    pub(crate) game: &'a G::State<'w, 's>,
}

pub(crate) struct Decision<'a, 'w, 's, Id: EntityId, G: Game> {
    context: &'a Context<'a, 'w, 's, Id, G>,
    attackers: &'a Attackers<Id>,
    attacker: (Id, EntityState<Id>),
    mount: &'a Mount<Id>,
    pub(crate) weapon: &'a Weapon,
}

/// An entity that has passed every rule but the line of sight.
struct Vetted<Id> {
    pair: Pair<Id>,
    distance: f32,
}

impl<'a, 'w, 's, Id: EntityId, G: Game> Decision<'a, 'w, 's, Id, G> {
    /// `None` for an empty slot.
    pub(crate) fn new(
        context: &'a Context<'a, 'w, 's, Id, G>,
        attackers: &'a Attackers<Id>,
        attacker: (Id, EntityState<Id>),
        mount: &'a Mount<Id>,
    ) -> Option<Self> {
        Some(Self {
            context,
            attackers,
            attacker,
            mount,
            weapon: mount.weapon(&attackers.default_weapon)?,
        })
    }

    /// Fills the plan up to a whole volley: orders first, and then the selector's choice.
    pub(crate) fn complete(&self, plan: &mut Plan<Id>) {
        let Context { seams, game, .. } = *self.context;
        let Some(reach) = self.region(self.weapon.range) else { return };
        // Remembered, so that the line of sight is asked about nobody twice.
        let mut blocked = SmallVec::<[Id; 4]>::new();
        if self.room(plan) > 0 {
            seams.orders.offer(game, self.attacker.0, &mut |target, rule| {
                if self.room(plan) > 0 && is_new(plan, target) && !blocked.contains(&target) {
                    match self.vet(&reach, target).and_then(|it| self.see(&it.pair)) {
                        Ok(()) => plan.push((target, rule)),
                        Err(Rejection::NoLineOfSight) => blocked.push(target),
                        Err(_) => {}
                    }
                }
                if self.room(plan) > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        if self.room(plan) > 0 && !self.take_nearest(&reach, plan) {
            self.take_ranked(&reach, plan, &blocked);
        }
    }

    /// Brings a volley up to date after `fired` shots, which may have changed anything, and returns
    /// the targets that the weapon has to let go of.
    pub(crate) fn revise(
        &self,
        plan: &mut Plan<Id>,
        fired: usize,
    ) -> SmallVec<[(Id, Rejection); 2]> {
        // A death or despawn has taken its lock away already, wherever it is in the volley.
        let all_held = plan.iter().skip(fired).all(|it| self.mount.targets.contains(&it.0));
        let Context { seams, game, .. } = *self.context;
        let still_valid = |target| {
            let vetted = self.region(self.weapon.range).and_then(|it| self.vet(&it, target).ok());
            vetted.is_some_and(|Vetted { pair, .. }| {
                seams.orders.standing(game, &pair) != Standing::Unavailable
                    && self.see(&pair).is_ok()
            })
        };
        if !all_held || !plan.get(fired).is_some_and(|next| still_valid(next.0)) {
            plan.truncate(fired);
            self.complete(plan);
        }
        let dropped = self.mount.targets.iter().filter(|&&held| is_new(plan, held));
        dropped.map(|&held| (held, self.why_not(held))).collect()
    }

    /// The first rule against an entity that is not in the plan.
    pub(crate) fn why_not(&self, target: Id) -> Rejection {
        let check = || {
            let reach =
                self.region(self.weapon.range).ok_or(Rejection::OutOfReach(Miss::TooFar))?;
            let vetted = self.vet(&reach, target)?;
            self.rank(&vetted, 0.0)?;
            self.see(&vetted.pair)
        };
        check().err().unwrap_or(Rejection::Outranked)
    }

    pub(crate) fn metric(&self) -> Metric {
        Metric::of(self.context.world).with_count_body_radius(self.weapon.count_body_radius)
    }

    /// The quick way, for one target that is simply the nearest. Says whether it settled the matter.
    fn take_nearest(&self, reach: &Region, plan: &mut Plan<Id>) -> bool {
        let Context { world, seams, .. } = *self.context;
        let nearest_first = seams.selector_of(self.weapon).is_some_and(|it| it.is_nearest_first());
        let needs_sight = self.weapon.line_of_sight && seams.line_of_sight.is_some();
        if !nearest_first || needs_sight || self.weapon.targets_per_volley > 1 {
            return false;
        }
        let mut saw_last_resort = false;
        let mut accepts = |target| {
            let standing =
                self.vet(reach, target).and_then(|it| self.rank(&it, 0.0)).map(|it| it.0);
            saw_last_resort |= standing == Ok(Standing::LastResort);
            standing == Ok(Standing::Normal)
        };
        match *self.kept() {
            [target] if accepts(target) => plan.push((target, Rule::Sticky)),
            [] | [_] => {
                let mut best = Best::new(accepts);
                world.search(&self.search(reach), &mut best);
                plan.extend(best.found.map(|found| (found.id, Rule::Selector)));
            }
            _ => return false,
        }
        !plan.is_empty() || !saw_last_resort
    }

    fn take_ranked(&self, reach: &Region, plan: &mut Plan<Id>, blocked: &[Id]) {
        let mut ids: Vec<Id> = self.kept().to_vec();
        self.context.world.search(&self.search(reach), &mut |found: Found<Id>| ids.push(found.id));
        // Rolls are dealt in id order, so that the shape of the index cannot change them.
        ids.sort_unstable();
        ids.dedup();
        let mut random = Random::new(self.attackers.options.seed, self.attackers.shots);
        let mut ranked: Vec<_> = (ids.into_iter())
            .filter(|id| is_new(plan, *id) && !blocked.contains(id))
            .filter_map(|id| {
                let vetted = self.vet(reach, id).ok()?;
                let (standing, rank) = self.rank(&vetted, random.fraction()).ok()?;
                let class = (standing, Reverse(rank.tier), !self.kept().contains(&id));
                Some((class, rank.cost, vetted.distance, id))
            })
            .collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.total_cmp(&b.2)));

        let in_sight = ranked
            .into_iter()
            .map(|it| it.3)
            .filter(|&id| self.pair(id).and_then(|it| self.see(&it)).is_ok());
        let choose =
            |id| (id, if self.kept().contains(&id) { Rule::Sticky } else { Rule::Selector });
        let room = self.room(plan);
        plan.extend(in_sight.take(room).map(choose));
    }

    #[inline]
    fn vet(&self, reach: &Region, target: Id) -> Result<Vetted<Id>, Rejection> {
        let Context { world, seams, game } = *self.context;
        let pair = self.pair(target)?;
        let state = &pair.target_state;
        refuse_if(target == pair.source, Rejection::Oneself)?;
        refuse_if(!state.alive, Rejection::Dead)?;
        refuse_if(state.zone != pair.source_state.zone, Rejection::OtherZone)?;
        match seams.hostility.relation(game, &pair) {
            Relation::Hostile => {}
            other => return Err(Rejection::NotHostile(other)),
        }
        refuse_if(!self.weapon.layer_mask.admits(state.layers), Rejection::WrongLayer)?;
        let hold = self
            .weapon
            .lose_range
            .filter(|_| self.kept().contains(&target))
            .and_then(|it| self.region(it));
        let measure = hold
            .as_ref()
            .unwrap_or(reach)
            .measure(state.position, state.body_radius)
            .map_err(Rejection::OutOfReach)?;
        refuse_if(world.is_hidden(target, pair.source), Rejection::Hidden)?;
        if let Some(health) = seams.health.filter(|_| self.weapon.expected_damage > 0.0) {
            let reserved = self.attackers.reserved(target);
            refuse_if(
                reserved > 0.0 && reserved >= health.health(game, &pair),
                Rejection::Reserved,
            )?;
        }
        Ok(Vetted { pair, distance: measure.distance })
    }

    fn rank(&self, vetted: &Vetted<Id>, roll: f64) -> Result<(Standing, Rank), Rejection> {
        let Context { seams, game, .. } = *self.context;
        let standing = seams.orders.standing(game, &vetted.pair);
        refuse_if(standing == Standing::Unavailable, Rejection::Unavailable)?;
        let prospect = Prospect {
            weapon: self.mount.slot,
            roll,
            ..Prospect::new(&vetted.pair, vetted.distance)
        };
        let rank =
            seams.selector_of(self.weapon).and_then(|selector| selector.rank(game, &prospect));
        Ok((standing, rank.filter(|rank| !rank.cost.is_nan()).ok_or(Rejection::Declined)?))
    }

    fn see(&self, pair: &Pair<Id>) -> Result<(), Rejection> {
        let sight = self.context.seams.line_of_sight.filter(|_| self.weapon.line_of_sight);
        refuse_if(
            sight.is_some_and(|it| !it.is_clear(self.context.game, pair)),
            Rejection::NoLineOfSight,
        )
    }

    #[inline]
    fn pair(&self, target: Id) -> Result<Pair<Id>, Rejection> {
        Ok(Pair::new(
            self.attacker,
            (target, self.context.world.entity(target).ok_or(Rejection::Gone)?),
        ))
    }

    /// `None` if the game's own world gave the attacker broken numbers.
    fn region(&self, range: f32) -> Option<Region> {
        let EntityState { position, facing, .. } = self.attacker.1;
        let region = Region::cone(position, range, facing, self.weapon.cone_degrees, self.metric());
        region.and_then(|it| it.with_inner_radius(self.weapon.min_range)).ok()
    }

    fn search(&self, reach: &Region) -> Search {
        let teams = self.context.seams.hostility.enemy_teams(&self.attacker.1);
        let filter = Filter::default().with_layer_mask(self.weapon.layer_mask).with_teams(teams);
        Search::new(self.attacker.1.zone, *reach, filter)
    }

    /// The targets that a sticky weapon holds on to.
    fn kept(&self) -> &[Id] {
        if self.weapon.sticky { &self.mount.targets } else { &[] }
    }

    fn room(&self, plan: &Plan<Id>) -> usize {
        (self.weapon.targets_per_volley as usize).saturating_sub(plan.len())
    }
}

pub(crate) fn is_new<Id: EntityId>(plan: &[Choice<Id>], target: Id) -> bool {
    plan.iter().all(|choice| choice.0 != target)
}

fn refuse_if(broken: bool, rule: Rejection) -> Result<(), Rejection> {
    if broken { Err(rule) } else { Ok(()) }
}
