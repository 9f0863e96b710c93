//! What an actor may see, and what it may select.

use selection_core::{
    EntityId, EntityState, Filter, Found, Game, Life, Metric, Pair, Region, Search, World,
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
    ) -> Result<EntityState<Id>, SelectError<Id>> {
        match self.world.entity(actor) {
            _ if !options.enabled() => Err(SelectError::Disabled),
            None => Err(SelectError::UnknownActor(actor)),
            Some(state) if !state.alive => Err(SelectError::ActorDead(actor)),
            Some(state) => Ok(state),
        }
    }

    /// Sight goes first, so that no other refusal can tell of an entity that is out of view.
    pub(crate) fn check(
        &self,
        options: &TargetSelectionOptions,
        actor: Id,
        target: Id,
    ) -> Result<Pair<Id>, SelectError<Id>> {
        let pair = self.view((actor, self.actor(options, actor)?), target)?;
        let distance = || {
            Metric::of(self.world).distance(
                pair.source_state.position,
                pair.target_state.position,
                0.0,
            )
        };
        if !pair.target_state.alive && !options.allow_corpses() {
            Err(SelectError::TargetDead(target))
        } else if actor == target && !options.allow_self_target() {
            Err(SelectError::Oneself(actor))
        } else if !options.max_range().is_none_or(|range| distance() <= range) {
            Err(SelectError::OutOfRange(target))
        } else if !self.seams.policy.allows(self.game, &pair) {
            Err(SelectError::Denied(target))
        } else {
            Ok(pair)
        }
    }

    pub(crate) fn sees(&self, observer: Id, entity: Id) -> bool {
        self.world
            .entity(observer)
            .is_some_and(|state| self.view((observer, state), entity).is_ok())
    }

    pub(crate) fn view(
        &self,
        observer: (Id, EntityState<Id>),
        entity: Id,
    ) -> Result<Pair<Id>, SelectError<Id>> {
        let pair = Pair::new(
            observer,
            (entity, self.world.entity(entity).ok_or(SelectError::UnknownTarget(entity))?),
        );
        if pair.source_state.zone != pair.target_state.zone {
            return Err(SelectError::OtherZone(entity));
        }
        let in_view = || {
            !self.world.is_hidden(entity, pair.source)
                && self.seams.interest.can_see(self.game, &pair)
        };
        if entity == pair.source || in_view() {
            Ok(pair)
        } else {
            Err(SelectError::NotVisible(entity))
        }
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
