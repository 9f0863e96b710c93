//! Spawning, changing, killing and despawning: the one place that tells every piece what became of an entity.

use selection_core::{EntityId, EntityState, World, Zone};

use super::zones::{everyone_in, ids_found_by, whole_world};
use crate::{
    error::WorldError,
    event::HostEvent,
    pieces::{Change, Exit, Piece, for_each_piece},
    simulation::{Fate, Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// The entity's state, if it is in the world, dead or alive.
    pub fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.state().world.entity(id)
    }

    /// Whether the entity is in the world and not a corpse.
    pub fn is_alive(&self, id: Id) -> bool {
        self.state().world.is_alive(id)
    }

    /// Every entity in the world, in id order.
    pub fn ids(&self) -> Vec<Id> {
        self.state().world.ids()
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
        let entity = state;
        self.edit(|state| {
            state.world.put(id, entity)?;
            for_each_piece!(|piece| piece.on_arrival(state, id, &entity));
            Ok(())
        })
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
        self.edit(|state| {
            // A queued activation that names one of its actors is then refused, like one that names it.
            state.world.actors_of(id).for_each(|actor| state.inbox.queue.lock().resolve(actor, id));
            let was_there = state.world.remove(id);
            if was_there {
                notify_exit(state, id, Exit::Despawn);
            }
            was_there
        })
    }

    /// [Despawns](Self::despawn) everyone in a zone, dead or alive, in id order, and gives their ids.
    ///
    /// The index finds them, so the time follows the size of the zone and not that of the world.
    ///
    /// ```
    /// use targeting_hosting::prelude::*;
    ///
    /// let mut host = Host::<u64>::builder().build()?;
    /// host.spawn(1, EntityState::player([0.0, 0.0, 0.0]))?;
    /// host.spawn(2, EntityState::npc([0.0, 0.0, 0.0]).with_zone(Zone(7)))?;
    /// assert_eq!(host.despawn_zone(Zone(7)), [2]);
    /// assert_eq!(host.ids(), [1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn despawn_zone(&mut self, zone: Zone) -> Vec<Id> {
        let mut members = ids_found_by(self.world(), &everyone_in(zone, whole_world()));
        members.retain(|&id| self.despawn(id));
        members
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
        let before = self.state().world.require(id)?;
        let mut after = before;
        after.alive = self.will_be_alive(id);
        change(&mut after);
        // A death waits for the last attack of a simultaneous tick, and so must whatever follows it.
        let fate = if after.alive { Fate::Alive } else { Fate::Dead };
        let is_deferred = self.deferred.is_on
            && (self.deferred.fate_of(id).is_some() || (before.alive && !after.alive));
        if is_deferred {
            after.alive = before.alive;
        }
        let change = Change { id, before: &before, after: &after };
        self.edit(|state| state.world.put(id, after).map(|()| notify_change(state, change)))?;
        if is_deferred {
            self.deferred.request(id, fate);
        }
        Ok(())
    }

    /// Carries out the kills and despawns that were put off, in the order in which they were asked for.
    pub(crate) fn apply_deferred(&mut self) {
        while let Some((id, fate)) = self.deferred.take_next() {
            match fate {
                Fate::Alive => self.revive(id),
                Fate::Dead => self.kill(id),
                Fate::Gone => self.despawn(id),
            };
        }
    }

    /// Whether the entity is alive once any deaths that were put off have happened.
    fn will_be_alive(&self, id: Id) -> bool {
        self.deferred.fate_of(id).map_or_else(|| self.is_alive(id), |fate| fate == Fate::Alive)
    }
}

fn notify_change<Id: EntityId>(state: &mut State<Id>, change: Change<'_, Id>) {
    let Change { id, before, after } = change;
    match (before.alive, after.alive) {
        (true, true) => for_each_piece!(|piece| piece.on_change(state, change)),
        (true, false) => notify_exit(state, id, Exit::Death),
        (false, true) => {
            state.events_mut().push(HostEvent::Revived(id));
            for_each_piece!(|piece| piece.on_arrival(state, id, after));
        }
        (false, false) => {}
    }
}

/// The host's own event comes first, and then those that follow from it.
fn notify_exit<Id: EntityId>(state: &mut State<Id>, id: Id, exit: Exit) {
    state.events_mut().push(match exit {
        Exit::Death => HostEvent::Died(id),
        Exit::Despawn => HostEvent::Despawned(id),
    });
    for_each_piece!(|piece| piece.before_exit(state, id, exit));
    for_each_piece!(|piece| piece.on_exit(state, id, exit));
}
