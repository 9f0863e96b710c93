//! Entities, and the trait through which the cores read them.

mod body;
mod entity;
mod owners;
mod saved;
mod status;

use alloc::collections::BTreeMap;

use crate::{
    id::{Actor, EntityId, Subject, WorldId},
    sides::Relation,
    space::{Axis, Metric, Point, Search, SearchVisitor},
};

pub use self::{
    body::Body,
    entity::{EntityRef, EntityState, Kind, Pair},
    saved::{SavedState, hash_entity},
    status::Status,
};

/// The game's entities. Implement the first two methods over your own storage, and others as needed.
///
/// A `BTreeMap` from id to [`EntityState`] is a world.
///
/// ```
/// use selection_core::{EntityState, EntityVisitor, Point, Query, World};
///
/// struct Herd(Vec<Point>);
///
/// impl World<usize> for Herd {
///     fn entity(&self, id: usize) -> Option<EntityState<usize>> {
///         self.0.get(id).copied().map(EntityState::npc)
///     }
///
///     fn for_each(&self, visitor: &mut dyn EntityVisitor<usize>) {
///         for (id, &position) in self.0.iter().enumerate() {
///             visitor.visit(id, &EntityState::npc(position));
///         }
///     }
/// }
///
/// let herd = Herd(vec![[0.0; 3], [3.0, 0.0, 0.0], [50.0, 0.0, 0.0]]);
/// let near = Query::radius(0, [0.0; 3], 10.0).run(&herd)?;
/// assert_eq!(near.ids().collect::<Vec<_>>(), [0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait World<Id: EntityId> {
    /// The entity's state, if it is in the world, dead or alive.
    fn entity(&self, id: Id) -> Option<EntityState<Id>>;

    /// Shows the visitor every entity, in any order.
    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>);

    /// Runs a search by scanning every entity. Forward it to a
    /// [`SpatialIndex`](crate::SpatialIndex) if you keep one.
    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        self.for_each(&mut |id, state: &EntityState<Id>| {
            if let Some(found) =
                state.placement().ok().and_then(|placement| search.test(id, &placement))
            {
                visitor.visit(found);
            }
        });
    }

    /// Which world this is.
    fn id(&self) -> WorldId {
        WorldId::default()
    }

    /// The axis that planar measures ignore.
    fn up_axis(&self) -> Axis {
        Axis::default()
    }

    /// Whether weapons, selections and ability ranges ignore the up axis.
    fn is_planar(&self) -> bool {
        false
    }

    /// Whether queries ignore the up axis too, if the world [is planar](Self::is_planar).
    fn has_planar_queries(&self) -> bool {
        false
    }

    /// Whether `observer` can neither select nor attack `entity`, wherever it is.
    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        let _ = (entity, observer);
        false
    }

    /// How the source regards the target, for a query that is [`with_relation`](crate::Query::with_relation). `None`
    /// if this world does not know of sides.
    fn relation_of(&self, source: Id, target: Id) -> Option<Relation> {
        let _ = (source, target);
        None
    }

    /// False for a host's world if its visibility seam, which needs the game's state, hides more.
    #[doc(hidden)] // For targeting-hosting.
    fn knows_all_hiding(&self) -> bool {
        true
    }

    /// Whether the entity's owner was on an NPC's side when it left the world. The entity then stays there.
    #[doc(hidden)] // For targeting-hosting.
    fn is_orphan(&self, id: Id) -> bool {
        let _ = id;
        false
    }

    /// Whether the entity exists though it has no state, like a party member that is not placed yet.
    /// Providers may list such an entity, and nothing else finds it.
    fn is_unplaced(&self, id: Id) -> bool {
        let _ = id;
        false
    }

    /// The actor that represents the entity.
    fn actor_of(&self, id: Id) -> Option<Actor> {
        let _ = id;
        None
    }

    /// The entity that the actor represents.
    fn entity_of(&self, actor: Actor) -> Option<Id> {
        let _ = actor;
        None
    }

    /// Where the actor is. It stands in for the position of an unplaced entity.
    fn actor_location(&self, actor: Actor) -> Option<Point> {
        let _ = actor;
        None
    }
}

/// Receives entities from [`World::for_each`]. A closure is one.
pub trait EntityVisitor<Id> {
    /// Takes one entity.
    fn visit(&mut self, id: Id, state: &EntityState<Id>);
}

impl<Id, F: FnMut(Id, &EntityState<Id>)> EntityVisitor<Id> for F {
    fn visit(&mut self, id: Id, state: &EntityState<Id>) {
        self(id, state);
    }
}

impl<Id: EntityId> World<Id> for BTreeMap<Id, EntityState<Id>> {
    fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.get(&id).copied()
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.iter().for_each(|(&id, state)| visitor.visit(id, state));
    }
}

impl<Id: EntityId> EntityRef<Id> {
    /// Looks an entity up.
    pub fn find(world: &(impl World<Id> + ?Sized), id: Id) -> Option<Self> {
        world.entity(id).map(|state| Self::new(id, state))
    }
}

impl Metric {
    /// How weapons, selections and abilities measure in this world, from centre to centre.
    pub fn of<Id: EntityId>(world: &(impl World<Id> + ?Sized)) -> Self {
        Self::default().with_ignored_axis(world.is_planar().then(|| world.up_axis()))
    }
}

impl<Id: EntityId> Subject<Id> {
    /// The entity's id, or the actor that represents nothing in the world.
    pub(crate) fn resolve(self, world: &dyn World<Id>) -> Result<Id, Actor> {
        match self {
            Self::Entity(id) => Ok(id),
            Self::Actor(actor) => {
                world.entity_of(actor).filter(|&id| world.entity(id).is_some()).ok_or(actor)
            }
        }
    }
}
