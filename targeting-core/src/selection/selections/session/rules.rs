//! What an actor may see, and what it may select.

use selection_core::{
    EntityId, EntityState, Filter, Found, Game, Life, Metric, Region, Search, World,
    for_hosts::{Barrier, EntityRef, FightView},
};

use crate::selection::{
    event::SelectError,
    options::TargetSelectionOptions,
    seams::{Interest, SelectionSeams, TargetPolicy},
};

pub(super) struct Rules<'a, 'w, 's, Id: EntityId, G: Game> {
    pub(super) view: FightView<'a, 'w, 's, Id, G>,
    pub(super) interest: &'a dyn Interest<Id, G>,
    policy: &'a dyn TargetPolicy<Id, G>,
}

impl<'a, 'w, 's, Id: EntityId, G: Game> Rules<'a, 'w, 's, Id, G> {
    pub(super) fn new(
        world: &'a dyn World<Id>,
        seams: SelectionSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> Self {
        let SelectionSeams { interest, policy, rules } = seams;
        Self { view: FightView { world, rules, game }, interest, policy }
    }

    /// Looks an actor up, if it may select at all.
    pub(super) fn actor(
        &self,
        options: &TargetSelectionOptions,
        actor: Id,
    ) -> Result<EntityRef<Id>, SelectError<Id>> {
        match self.view.find(actor) {
            _ if !options.enabled() => Err(SelectError::Disabled),
            None => Err(SelectError::UnknownActor(actor)),
            Some(body) if !body.state.alive => Err(SelectError::ActorDead(actor)),
            Some(body) => Ok(body),
        }
    }

    pub(super) fn check(
        &self,
        options: &TargetSelectionOptions,
        actor: Id,
        target: Id,
    ) -> Result<(), SelectError<Id>> {
        self.allows(options, &self.actor(options, actor)?, target).map(drop)
    }

    /// Sight goes first, so that no other refusal can tell of an entity that is out of view.
    pub(super) fn allows(
        &self,
        options: &TargetSelectionOptions,
        actor: &EntityRef<Id>,
        id: Id,
    ) -> Result<EntityRef<Id>, SelectError<Id>> {
        let target = self.find_in_view(actor, id)?;
        let distance = || {
            Metric::of(self.view.world).distance(actor.state.position, target.state.position, 0.0)
        };
        if !target.state.alive && !options.allow_corpses() {
            Err(SelectError::TargetDead(id))
        } else if actor.id == id && !options.allow_self_target() {
            Err(SelectError::Oneself(id))
        } else if !options.max_range().is_none_or(|range| distance() <= range) {
            Err(SelectError::OutOfRange(id))
        } else if !self.policy.allows(self.view.game, &actor.pair(&target)) {
            Err(SelectError::Denied(id))
        } else {
            Ok(target)
        }
    }

    pub(super) fn find_in_view(
        &self,
        observer: &EntityRef<Id>,
        id: Id,
    ) -> Result<EntityRef<Id>, SelectError<Id>> {
        let entity = self.view.find(id).ok_or(SelectError::UnknownTarget(id))?;
        match self.barrier(observer, &entity) {
            Ok(()) => Ok(entity),
            Err(Barrier::OtherZone) => Err(SelectError::OtherZone(id)),
            Err(Barrier::Unseen) => Err(SelectError::NotVisible(id)),
        }
    }

    pub(super) fn sees(&self, observer: &EntityRef<Id>, entity: &EntityRef<Id>) -> bool {
        self.barrier(observer, entity).is_ok()
    }

    /// The rule that every piece shares, and then the interest.
    #[inline]
    fn barrier(&self, observer: &EntityRef<Id>, entity: &EntityRef<Id>) -> Result<(), Barrier> {
        self.view.check_visible(observer, entity)?;
        let is_of_interest = entity.id == observer.id
            || self.interest.can_see(self.view.game, &observer.pair(entity));
        if is_of_interest { Ok(()) } else { Err(Barrier::Unseen) }
    }

    /// Visits everyone within `radius`, dead or alive.
    pub(super) fn around(
        &self,
        centre: &EntityState<Id>,
        radius: f32,
        mut visit: impl FnMut(Found<Id>),
    ) {
        let radius = if radius.is_nan() { f32::MAX } else { radius.clamp(0.0, f32::MAX) };
        if let Ok(region) = Region::sphere(centre.position, radius, Metric::of(self.view.world)) {
            let search = Search::new(centre.zone, region, Filter::default().with_life(Life::Any));
            self.view.world.search(&search, &mut visit);
        }
    }
}
