//! What an actor may see, and what it may select.

use selection_core::{
    EntityId, EntityState, Filter, Found, Game, Life, Metric, Region, Search, World,
    internal::{Barrier, Placed},
};

use super::{event::SelectError, options::TargetSelectionOptions, seams::SelectionSeams};

pub(crate) struct Rules<'a, 'w, 's, Id: EntityId, G: Game> {
    pub(crate) world: &'a dyn World<Id>,
    pub(crate) seams: SelectionSeams<'a, Id, G>,
    pub(crate) game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> Rules<'_, '_, '_, Id, G> {
    pub(crate) fn actor(
        &self,
        options: &TargetSelectionOptions,
        actor: Id,
    ) -> Result<Placed<Id>, SelectError<Id>> {
        match Placed::find(self.world, actor) {
            _ if !options.enabled() => Err(SelectError::Disabled),
            None => Err(SelectError::UnknownActor(actor)),
            Some(placed) if !placed.state.alive => Err(SelectError::ActorDead(actor)),
            Some(placed) => Ok(placed),
        }
    }

    pub(crate) fn check(
        &self,
        options: &TargetSelectionOptions,
        actor: Id,
        target: Id,
    ) -> Result<(), SelectError<Id>> {
        self.allows(options, &self.actor(options, actor)?, target).map(drop)
    }

    /// Sight goes first, so that no other refusal can tell of an entity that is out of view.
    pub(crate) fn allows(
        &self,
        options: &TargetSelectionOptions,
        actor: &Placed<Id>,
        id: Id,
    ) -> Result<Placed<Id>, SelectError<Id>> {
        let target = self.view(actor, id)?;
        let distance =
            || Metric::of(self.world).distance(actor.state.position, target.state.position, 0.0);
        if !target.state.alive && !options.allow_corpses() {
            Err(SelectError::TargetDead(id))
        } else if actor.id == id && !options.allow_self_target() {
            Err(SelectError::Oneself(id))
        } else if !options.max_range().is_none_or(|range| distance() <= range) {
            Err(SelectError::OutOfRange(id))
        } else if !self.seams.policy.allows(self.game, &actor.pair(&target)) {
            Err(SelectError::Denied(id))
        } else {
            Ok(target)
        }
    }

    pub(crate) fn view(
        &self,
        observer: &Placed<Id>,
        id: Id,
    ) -> Result<Placed<Id>, SelectError<Id>> {
        let entity = Placed::find(self.world, id).ok_or(SelectError::UnknownTarget(id))?;
        match self.barrier(observer, &entity) {
            Ok(()) => Ok(entity),
            Err(Barrier::OtherZone) => Err(SelectError::OtherZone(id)),
            Err(Barrier::Unseen) => Err(SelectError::NotVisible(id)),
        }
    }

    pub(crate) fn sees(&self, observer: &Placed<Id>, entity: &Placed<Id>) -> bool {
        self.barrier(observer, entity).is_ok()
    }

    /// The rule that every piece shares, and then the interest.
    #[inline]
    fn barrier(&self, observer: &Placed<Id>, entity: &Placed<Id>) -> Result<(), Barrier> {
        self.seams.referee.meets(self.world, self.game, observer, entity)?;
        let is_of_interest = entity.id == observer.id
            || self.seams.interest.can_see(self.game, &observer.pair(entity));
        if is_of_interest { Ok(()) } else { Err(Barrier::Unseen) }
    }

    /// Visits everyone within `radius`, dead or alive.
    pub(crate) fn around(
        &self,
        centre: &EntityState<Id>,
        radius: f32,
        mut visit: impl FnMut(Found<Id>),
    ) {
        let radius = if radius.is_nan() { f32::MAX } else { radius.clamp(0.0, f32::MAX) };
        if let Ok(region) = Region::sphere(centre.position, radius, Metric::of(self.world)) {
            self.world.search(
                &Search::new(centre.zone, region, Filter::default().with_life(Life::Any)),
                &mut visit,
            );
        }
    }
}
