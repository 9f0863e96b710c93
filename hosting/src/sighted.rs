//! A host's world joined to its visibility seam, for queries.

use selection_core::{
    Actor, Axis, EntityId, EntityState, EntityVisitor, Game, Search, SearchVisitor, World, WorldId,
    internal::{Barrier, Placed, Referee},
};

use crate::{host::Host, world::HostWorld};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The world, in which whatever the visibility seam rules out is hidden too. Run a query that is
    /// [`without_hidden`](crate::Query::without_hidden) on this: `query.run(&host.world_with(&game))`.
    pub fn world_with<'a, 'w, 's>(
        &'a self,
        game: &'a G::State<'w, 's>,
    ) -> impl World<Id> + use<'a, 'w, 's, Id, G> {
        Sighted { world: &self.sim.world, referee: self.referee(), game }
    }
}

struct Sighted<'a, 'w, 's, Id, G: Game> {
    world: &'a HostWorld<Id>,
    referee: Referee<'a, Id, G>,
    game: &'a G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> World<Id> for Sighted<'_, '_, '_, Id, G> {
    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        let both = Placed::find(self.world, observer).zip(Placed::find(self.world, entity));
        both.is_some_and(|(observer, entity)| {
            match self.referee.meets(self.world, self.game, &observer, &entity) {
                Err(Barrier::OtherZone) => self.world.is_hidden(entity.id, observer.id),
                meeting => meeting.is_err(),
            }
        })
    }

    fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.world.entity(id)
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.world.for_each(visitor);
    }

    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        self.world.search(search, visitor);
    }

    fn id(&self) -> WorldId {
        self.world.id()
    }

    fn up_axis(&self) -> Axis {
        self.world.up_axis()
    }

    fn is_planar(&self) -> bool {
        self.world.is_planar()
    }

    fn has_planar_queries(&self) -> bool {
        self.world.has_planar_queries()
    }

    fn actor_of(&self, id: Id) -> Option<Actor> {
        self.world.actor_of(id)
    }

    fn entity_of(&self, actor: Actor) -> Option<Id> {
        self.world.entity_of(actor)
    }
}
