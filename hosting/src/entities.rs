//! The calls that add, change and remove entities.

use selection_core::{Actor, EntityId, EntityState, Point, World, internal::checks};
use spatial_rstar::BlockStore;
use targeting_core::{LossReason, Rejection};

use crate::{deferred::Fate, error::WorldError, lifecycle::Transition, simulation::Simulation};

impl<Id: EntityId> Simulation<Id> {
    /// The entity's state, if it is in the world, dead or alive.
    pub fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.world.entity(id)
    }

    /// Whether the entity is in the world and not a corpse.
    pub fn is_alive(&self, id: Id) -> bool {
        self.world.is_alive(id)
    }

    /// Every entity in the world, in id order.
    pub fn ids(&self) -> Vec<Id> {
        self.world.ids()
    }

    /// Adds an entity under the game's own id.
    ///
    /// # Errors
    ///
    /// If the id is taken, or a number is NaN, infinite or out of range.
    pub fn spawn(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>> {
        if self.entity(id).is_some() {
            return Err(WorldError::AlreadySpawned(id));
        }
        self.settle_engagement();
        self.world.put(id, state)?;
        self.announce(id, Transition::Spawned(&state));
        Ok(())
    }

    /// Removes an entity from the world and every service, and says whether it was there. A later
    /// entity with the same id starts clean.
    ///
    /// From an action under [simultaneous resolution](crate::Resolution) it takes effect after the
    /// tick's last attack, and is true only the first time. So does [`kill`](Self::kill).
    pub fn despawn(&mut self, id: Id) -> bool {
        if self.deferred.is_on {
            return self.entity(id).is_some() && self.deferred.request(id, Fate::Gone);
        }
        self.world.actors.of(id).for_each(|actor| self.inbox.queue.lock().resolve(actor, id));
        self.settle_engagement();
        let was_there = self.world.remove(id);
        if was_there {
            self.announce(id, Transition::Despawned);
        }
        was_there
    }

    /// Turns an entity into a corpse, and says whether it was alive.
    ///
    /// It leaves every threat table, selection, lock and reservation, and is detached. It keeps its
    /// weapons, ability cooldowns, tags and attributes, and queries skip it unless asked.
    pub fn kill(&mut self, id: Id) -> bool {
        self.will_be_alive(id) && self.update(id, |state| state.alive = false).is_ok()
    }

    /// Brings a corpse back, and says whether it was one. It must be attached again, unless
    /// `auto_attach_players` does that.
    pub fn revive(&mut self, id: Id) -> bool {
        let stays = self.deferred.fate_of(id) != Some(Fate::Gone);
        stays && !self.will_be_alive(id) && self.update(id, |state| state.alive = true).is_ok()
    }

    /// Moves an entity.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or a coordinate is NaN or beyond ±1e9.
    pub fn set_position(
        &mut self,
        id: Id,
        position: impl Into<Point>,
    ) -> Result<(), WorldError<Id>> {
        self.settle_engagement();
        let position = position.into();
        let is_news = self.npcs_may_meet() && self.is_elsewhere(id, position);
        self.world.set_position(id, position)?;
        if is_news {
            self.report_moves([id]);
        }
        Ok(())
    }

    /// Moves many entities, or none if any move is bad.
    ///
    /// It is much faster than single moves when the order is steady from one call to the next.
    ///
    /// # Errors
    ///
    /// The first move whose entity is not in the world, or has a coordinate that is NaN or beyond ±1e9.
    pub fn set_positions(
        &mut self,
        moves: impl IntoIterator<Item = (Id, impl Into<Point>)>,
    ) -> Result<(), WorldError<Id>> {
        let moves = moves.into_iter().map(|(id, position)| (id, position.into()));
        self.move_many(moves, BlockStore::move_all)
    }

    /// Turns an entity.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or the facing is not finite.
    pub fn set_facing(&mut self, id: Id, facing: impl Into<Point>) -> Result<(), WorldError<Id>> {
        let facing = facing.into();
        checks::check_facing(facing).map_err(|error| WorldError::Geometry(id, error))?;
        self.world.set_facing(id, facing)
    }

    /// Changes anything about an entity, such as its zone or team. Changing `alive` kills or revives it.
    ///
    /// Threat between it and its new friends, or whoever is now in another zone, is dropped by the next tick.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or a number is NaN, infinite or out of range. Nothing changes
    /// then.
    pub fn update(
        &mut self,
        id: Id,
        change: impl FnOnce(&mut EntityState<Id>),
    ) -> Result<(), WorldError<Id>> {
        let (before, fate) = (self.world.require(id)?, self.deferred.fate_of(id));
        let mut after = before;
        after.alive = self.will_be_alive(id);
        change(&mut after);
        // A death waits for the last attack of a simultaneous tick, and so must whatever follows it.
        let asked = if after.alive { Fate::Alive } else { Fate::Dead };
        let waits = self.deferred.is_on && (fate.is_some() || (before.alive && !after.alive));
        if waits {
            after.alive = before.alive;
        }
        self.settle_engagement();
        self.world.put(id, after)?;
        if waits {
            self.deferred.request(id, asked);
        }
        self.announce(id, Transition::Changed { before: &before, after: &after });
        Ok(())
    }

    /// Hides an entity from one observer, which can then not select it, attack it, or learn of its
    /// selections. It keeps its threat, but counts as unavailable. Says whether it was in view.
    ///
    /// # Errors
    ///
    /// If either is not in the world, or the two are one.
    pub fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>> {
        self.world.require(entity)?;
        self.world.require(observer)?;
        if entity == observer {
            return Err(WorldError::HiddenFromItself(entity));
        }
        self.gather_events();
        self.pieces.selections.hide(entity, observer);
        let was_in_view = self.world.hide(entity, observer);
        self.threat_mut().review_sight(observer);
        if self.targeting().order_of(observer).is_some_and(|order| order.target == entity) {
            self.pieces.attackers.end_order(observer, LossReason::Rejected(Rejection::Hidden));
        }
        Ok(was_in_view)
    }

    /// Undoes [`hide`](Self::hide), and says whether the entity was hidden.
    pub fn unhide(&mut self, entity: Id, observer: Id) -> bool {
        let was_hidden = self.world.unhide(entity, observer);
        self.threat_mut().review_sight(observer);
        was_hidden
    }

    /// Makes an actor represent an entity until it despawns, and says whether it did not already.
    ///
    /// An entity can have several, such as one for each collider. Candidates name the lowest.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or the actor represents another.
    pub fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>> {
        self.world.bind_actor(id, actor)
    }

    /// Undoes [`bind_actor`](Self::bind_actor), and says whether the actor was bound.
    pub fn unbind_actor(&mut self, actor: Actor) -> bool {
        if let Some(entity) = self.world.entity_of(actor) {
            self.inbox.queue.lock().resolve(actor, entity);
        }
        self.world.unbind_actor(actor)
    }

    /// `move_all` is how the built-in index takes a new position for everyone.
    #[inline]
    pub(crate) fn move_many(
        &mut self,
        moves: impl Iterator<Item = (Id, Point)>,
        move_all: impl FnOnce(&mut BlockStore<Id>, &[Point]),
    ) -> Result<(), WorldError<Id>> {
        self.settle_engagement();
        if !self.npcs_may_meet() {
            return self.world.set_positions(moves, move_all);
        }
        // A game may pass every position in every tick, so those that stand still are left out of the report.
        let moves: Vec<_> = moves.collect();
        let movers: Vec<Id> = moves
            .iter()
            .filter(|&&(id, to)| self.is_elsewhere(id, to))
            .map(|&(id, _)| id)
            .collect();
        self.world.set_positions(moves.into_iter(), move_all)?;
        self.report_moves(movers);
        Ok(())
    }

    fn is_elsewhere(&self, id: Id, position: Point) -> bool {
        self.entity(id).is_some_and(|state| state.position != position)
    }

    /// Whether the entity is alive once any deaths that were put off have happened.
    fn will_be_alive(&self, id: Id) -> bool {
        self.deferred.fate_of(id).map_or_else(|| self.is_alive(id), |fate| fate == Fate::Alive)
    }
}
