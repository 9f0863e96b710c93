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

/// Read access to your entities, for using the core crates without a host.
///
/// Implement `entity` and `for_each` over your own storage, and the other methods as you need them.
/// A `BTreeMap` from id to [`EntityState`] already implements this trait.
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
    /// Returns the entity's state, dead or alive, or `None` if it is not in the world.
    fn entity(&self, id: Id) -> Option<EntityState<Id>>;

    /// Calls the visitor for every entity, in any order.
    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>);

    /// Runs a spatial search. The default scans every entity.
    ///
    /// If you keep a [`SpatialIndex`](crate::SpatialIndex), forward this call to it.
    fn search(&self, search: &Search, visitor: &mut dyn SearchVisitor<Id>) {
        self.for_each(&mut |id, state: &EntityState<Id>| {
            if let Some(found) =
                state.placement().ok().and_then(|placement| search.test(id, &placement))
            {
                visitor.visit(found);
            }
        });
    }

    /// This world's id, for providers that are bound to one world. The default is `WorldId(0)`.
    fn id(&self) -> WorldId {
        WorldId::default()
    }

    /// The up axis, which planar (2D) distances ignore. The default is z.
    fn up_axis(&self) -> Axis {
        Axis::default()
    }

    /// Whether weapons, selections and ability ranges ignore the up axis. The default is `false`.
    fn is_planar(&self) -> bool {
        false
    }

    /// Whether queries also ignore the up axis when the world [is planar](Self::is_planar). The
    /// default is `false`.
    fn has_planar_queries(&self) -> bool {
        false
    }

    /// Whether `entity` is hidden from `observer`, as by stealth. The default is `false`.
    ///
    /// An observer can neither select nor attack a hidden entity, wherever it is.
    fn is_hidden(&self, entity: Id, observer: Id) -> bool {
        let _ = (entity, observer);
        false
    }

    /// Returns how the source regards the target, for queries that use
    /// [`with_relation`](crate::Query::with_relation).
    ///
    /// The default, `None`, means that this world does not know who is hostile to whom.
    fn relation_of(&self, source: Id, target: Id) -> Option<Relation> {
        let _ = (source, target);
        None
    }

    /// False for a host's world that has a visibility hook, which needs the game's state and may
    /// hide more.
    #[doc(hidden)] // For targeting-hosting.
    fn knows_all_hiding(&self) -> bool {
        true
    }

    /// Whether the entity's owner was on an NPC's side when the owner left the world. The entity
    /// then stays on that side.
    #[doc(hidden)] // For targeting-hosting.
    fn is_orphan(&self, id: Id) -> bool {
        let _ = id;
        false
    }

    /// Whether the entity exists but has no state yet, like a party member who is not placed in the
    /// world.
    ///
    /// Providers may list such an entity, and nothing else finds it. The default is `false`.
    fn is_unplaced(&self, id: Id) -> bool {
        let _ = id;
        false
    }

    /// Returns the actor that represents the entity. The default is `None`.
    fn actor_of(&self, id: Id) -> Option<Actor> {
        let _ = id;
        None
    }

    /// Returns the entity that the actor represents. The default is `None`.
    fn entity_of(&self, actor: Actor) -> Option<Id> {
        let _ = actor;
        None
    }

    /// Returns the actor's position, which stands in for that of an [unplaced](Self::is_unplaced)
    /// entity. The default is `None`.
    fn actor_location(&self, actor: Actor) -> Option<Point> {
        let _ = actor;
        None
    }
}

/// Receives entities from [`World::for_each`]. A closure `|id, state| {}` implements it.
pub trait EntityVisitor<Id> {
    /// Receives one entity.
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
    /// Returns the metric that weapons, selections and abilities use in this world, from centre to
    /// centre.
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
