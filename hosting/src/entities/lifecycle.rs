//! Spawning, changing, killing and despawning: the one place that tells every piece what became of an entity.

use selection_core::{EntityId, EntityState, Status, World, Zone};
use targeting_core::for_hosts::HostedEngagement;

use super::zones::{everyone_in, ids_found_by, whole_world};
use crate::{
    error::WorldError,
    event::HostEvent,
    pieces::{
        Change, Exit, Piece, SideChange, for_each_piece, leave_hits_to_owner, report_hits_on,
    },
    simulation::{Fate, Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// Returns the entity's position, team and other state, dead or alive, or `None` if it is not in the world.
    pub fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.state().world.entity(id)
    }

    /// Whether the entity is in the world and not a corpse.
    pub fn is_alive(&self, id: Id) -> bool {
        self.state().world.is_alive(id)
    }

    /// Returns the id of every entity in the world, dead or alive, in id order.
    pub fn ids(&self) -> Vec<Id> {
        self.state().world.ids()
    }

    /// Adds an entity to the world, with an id that you choose.
    ///
    /// Make `state` with [`EntityState::player`] or [`EntityState::npc`]. The entity does not auto-attack until you
    /// call `targeting_mut().attach(id)`. The options `auto_attach_players` and `auto_attach_pets` do that for you,
    /// and a mob with an aggro profile is attached when its fight starts.
    ///
    /// # Errors
    ///
    /// If the id is already in use, or a number in `state` is NaN, infinite or out of range.
    pub fn spawn(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>> {
        if self.entity(id).is_some() {
            return Err(WorldError::AlreadySpawned(id));
        }
        let entity = state;
        self.edit(|state| {
            // Its pets may have come before it.
            let dependants = sides_of_dependants(state, id);
            state.world.put(id, entity)?;
            notify_dependants(state, dependants);
            for_each_piece!(|piece| piece.on_arrival(state, id, &entity));
            Ok(())
        })
    }

    /// Removes an entity from the world and from every piece. Returns `false` if it was not in the world.
    ///
    /// It emits [`HostEvent::Despawned`]. A later entity with the same id starts clean. To leave a corpse, use
    /// [`kill`](Self::kill).
    ///
    /// If an attack action calls this with [simultaneous resolution](crate::Resolution), it takes effect after the
    /// tick's last attack, and only the first call returns `true`.
    pub fn despawn(&mut self, id: Id) -> bool {
        if self.deferred.is_on {
            return self.entity(id).is_some() && self.deferred.request(id, Fate::Gone);
        }
        let has_pets = self.state().world.is_owner(id);
        let remove = |sim: &mut Self| sim.edit(|state| remove_entity(state, id));
        // Pets may have other enemies without their owner.
        if has_pets { remove(self) } else { self.quietly(remove) }
    }

    /// [Despawns](Self::despawn) every entity in a zone, dead or alive, in id order, and returns their ids.
    ///
    /// The spatial index finds them, so the time depends on the size of the zone and not on that of the world.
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

    /// Kills an entity, and leaves its corpse in the world. Returns `false` if it was already dead or is not in the
    /// world.
    ///
    /// The host tracks no health, so call this when an entity's health reaches zero. It emits [`HostEvent::Died`]. The
    /// entity leaves every threat table, and is detached from auto-attack. Selections, weapon locks and damage
    /// reservations by it and on it are cleared. It keeps its weapons, ability cooldowns, tags and attributes. Queries
    /// skip a corpse unless you ask for the dead.
    ///
    /// If an attack action calls this with [simultaneous resolution](crate::Resolution), it takes effect after the
    /// tick's last attack, and only the first call returns `true`.
    pub fn kill(&mut self, id: Id) -> bool {
        self.will_be_alive(id)
            && self.quietly(|sim| sim.update(id, |state| state.alive = false).is_ok())
    }

    /// Brings a corpse back to life, and emits [`HostEvent::Revived`]. Returns `false` if the entity was not a corpse.
    ///
    /// Death detached the entity from auto-attack, so call `targeting_mut().attach(id)` again. The options
    /// `auto_attach_players` and `auto_attach_pets` do that for you, and a mob with an aggro profile is attached when
    /// its next fight starts.
    pub fn revive(&mut self, id: Id) -> bool {
        let stays = self.deferred.fate_of(id) != Some(Fate::Gone);
        stays && !self.will_be_alive(id) && self.update(id, |state| state.alive = true).is_ok()
    }

    /// Sets the crowd control on an entity, such as a stun, a root or a silence. It takes effect at once.
    ///
    /// `status` replaces all earlier flags, and the host keeps no durations. Whenever one of your auras starts or ends,
    /// pass the union of the flags of those that remain, or `Status::empty()` if none does.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world.
    #[doc(alias("stun", "root", "silence", "crowd_control"))]
    pub fn set_status(&mut self, id: Id, status: Status) -> Result<(), WorldError<Id>> {
        self.update(id, |state| state.status = status)
    }

    /// Changes any part of an entity's state, such as its zone or team:
    /// `host.update(id, |state| state.zone = Zone(2))`.
    ///
    /// - Changing `alive` kills or revives the entity.
    /// - By the next tick, threat is dropped between the entity and its new friends, and anyone who is now in another
    ///   zone.
    /// - A new team or owner ends the entity's order and its cast, and its new friends' attacks on it.
    /// - A mob with an aggro profile that gets a player as its owner, as in a charm, acts as a pet until it is
    ///   released.
    ///
    /// # Errors
    ///
    /// If the entity is not in the world, or a number is NaN, infinite or out of range. The entity is then unchanged.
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
        let dies = before.alive && !after.alive;
        if is_deferred {
            after.alive = before.alive;
        }
        self.edit(|state| {
            if dies {
                report_hits_on(state, id);
            }
            apply_change(state, Change { id, before: &before, after: &after })
        })?;
        if is_deferred && self.deferred.request(id, fate) && dies {
            let killer = self.engagement().last_hitter_of(id);
            self.deferred.killers.extend(killer.map(|killer| (id, killer)));
        }
        Ok(())
    }

    /// Carries out the kills and despawns that were put off, in the order in which they were asked for.
    pub(crate) fn apply_deferred(&mut self) {
        while let Some((id, fate)) = self.deferred.take_next() {
            if let Some(killer) = self.deferred.killers.remove(&id) {
                self.lend_without_journal().cores.engagement.set_last_hitter(id, killer);
            }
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

/// Returns whether it was in the world.
fn remove_entity<Id: EntityId>(state: &mut State<Id>, id: Id) -> bool {
    // A queued activation that names one of its actors is then refused, like one that names it.
    state.world.actors_of(id).for_each(|actor| state.inbox.queue.lock().resolve(actor, id));
    leave_hits_to_owner(state, id);
    let was_there = state.world.remove(id);
    if was_there {
        notify_exit(state, id, Exit::Despawn);
    }
    was_there
}

#[inline]
fn apply_change<Id: EntityId>(
    state: &mut State<Id>,
    change: Change<'_, Id>,
) -> Result<(), WorldError<Id>> {
    let Change { id, before, after } = change;
    if (before.team, before.owner, before.kind) == (after.team, after.owner, after.kind) {
        state.world.put(id, *after)?;
    } else {
        change_side(state, change)?;
    }
    notify_change(state, change);
    Ok(())
}

/// The world is changed here, since the sides must be read both before and after.
fn change_side<Id: EntityId>(
    state: &mut State<Id>,
    Change { id, before, after }: Change<'_, Id>,
) -> Result<(), WorldError<Id>> {
    let (own, dependants) = (side_of(state, id), sides_of_dependants(state, id));
    state.world.put(id, *after)?;
    // A death ends all that a change of side would, and its kill credit needs the threat as it is.
    let dies = before.alive && !after.alive;
    if !dies && (before.team, before.owner) != (after.team, after.owner) {
        notify_side_change(state, own);
    }
    notify_dependants(state, dependants);
    Ok(())
}

fn side_of<Id: EntityId>(state: &State<Id>, id: Id) -> SideChange<Id> {
    SideChange { id, was_players: state.world.is_on_players_side(id) }
}

fn sides_of_dependants<Id: EntityId>(state: &State<Id>, owner: Id) -> Vec<SideChange<Id>> {
    state.world.dependants_of(owner).into_iter().map(|id| side_of(state, id)).collect()
}

/// Tells the pieces of the pets that have gone over to the other side with their owner.
fn notify_dependants<Id: EntityId>(state: &mut State<Id>, dependants: Vec<SideChange<Id>>) {
    for change in dependants {
        if state.world.is_on_players_side(change.id) != change.was_players {
            notify_side_change(state, change);
        }
    }
}

fn notify_side_change<Id: EntityId>(state: &mut State<Id>, change: SideChange<Id>) {
    for_each_piece!(|piece| piece.before_side_change(state, change));
    for_each_piece!(|piece| piece.on_side_change(state, change));
}

#[inline]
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
