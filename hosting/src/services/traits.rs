//! The service traits for what only a host has.

use selection_core::{
    AbilityRefusal, Activation, ActivationError, Actor, AllianceError, Candidates, EntityState,
    PickExplanation, Point, ProviderQuery, QueryError, Relation, Status, Team, Ticket, Zone,
};
use targeting_core::{Among, Approach, Explanation, Request, SelectError, TargetingError, Update};
use threat_core::{ThreatError, ThreatOutcome};

#[cfg(doc)]
use crate::{Host, SelectionSession, Simulation, services::Services};
use crate::{error::WorldError, event::HostEvent, host::Destination};

/// The calls that spawn, move, kill and hide entities, and set their tags and attributes.
///
/// Each is described in full on [`Simulation`].
pub trait EntityService<Id> {
    /// Adds an entity to the world.
    ///
    /// # Errors
    ///
    /// As [`Simulation::spawn`].
    fn spawn(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>>;

    /// Removes an entity from the world. Returns `false` if it was not there.
    fn despawn(&mut self, id: Id) -> bool;

    /// Despawns every entity in a zone, and returns their ids.
    fn despawn_zone(&mut self, zone: Zone) -> Vec<Id>;

    /// Kills an entity, and leaves its corpse in the world. Returns `true` if it was alive.
    fn kill(&mut self, id: Id) -> bool;

    /// Brings a corpse back to life. Returns `false` if the entity was not a corpse.
    fn revive(&mut self, id: Id) -> bool;

    /// Replaces all of an entity's state, as for a change of team or zone.
    ///
    /// # Errors
    ///
    /// As [`Simulation::update`].
    fn set_state(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>>;

    /// Replaces the crowd control on an entity.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_status`].
    fn set_status(&mut self, id: Id, status: Status) -> Result<(), WorldError<Id>>;

    /// Moves an entity.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_position`].
    fn set_position(&mut self, id: Id, position: Point) -> Result<(), WorldError<Id>>;

    /// Moves many entities. If any move is invalid, nobody moves.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_positions`].
    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), WorldError<Id>>;

    /// Sets the direction that an entity faces.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_facing`].
    fn set_facing(&mut self, id: Id, facing: Point) -> Result<(), WorldError<Id>>;

    /// Hides an entity from one observer. Returns `false` if it was already hidden.
    ///
    /// # Errors
    ///
    /// As [`Simulation::hide`].
    fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>>;

    /// Undoes [`hide`](Self::hide). Returns `true` if the entity was hidden from that observer.
    fn unhide(&mut self, entity: Id, observer: Id) -> bool;

    /// Gives an entity a tag. Returns `false` if it already had the tag.
    ///
    /// # Errors
    ///
    /// As [`Simulation::add_tag`].
    fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>>;

    /// Removes a tag. Returns `true` if the entity had it.
    fn remove_tag(&mut self, id: Id, tag: &str) -> bool;

    /// Sets an attribute, such as mana.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_attribute`].
    fn set_attribute(&mut self, id: Id, name: &str, value: f64) -> Result<(), WorldError<Id>>;

    /// Binds an actor, such as a collider's handle, to the entity. Returns `false` if the two were already bound.
    ///
    /// # Errors
    ///
    /// As [`Simulation::bind_actor`].
    fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>>;

    /// Undoes [`bind_actor`](Self::bind_actor). Returns `true` if the actor was bound.
    fn unbind_actor(&mut self, actor: Actor) -> bool;

    /// Returns the entity's state, dead or alive, or `None` if it is not in the world.
    fn entity(&self, id: Id) -> Option<EntityState<Id>>;

    /// Whether the entity is in the world and alive.
    fn is_alive(&self, id: Id) -> bool;

    /// Returns the id of every entity, dead or alive, in id order.
    fn ids(&self) -> Vec<Id>;

    /// Whether the entity has a tag.
    fn has_tag(&self, id: Id, tag: &str) -> bool;

    /// Returns the entity's attribute, or `None` if it has none with that name.
    fn attribute(&self, id: Id, name: &str) -> Option<f64>;
}

/// The calls that report damage, healing and diplomacy, and read the resulting events.
///
/// Each is described in full on [`Simulation`].
pub trait CombatService<Id> {
    /// Reports many hits, each as `(attacker, victim, damage)`, and returns their results in the same order.
    #[must_use = "a refused hit is reported only here"]
    fn report_hits(
        &mut self,
        hits: &[(Id, Id, f64)],
    ) -> Vec<Result<ThreatOutcome<Id>, ThreatError<Id>>>;

    /// Reports a hit, which adds threat and starts a fight.
    ///
    /// # Errors
    ///
    /// As [`Simulation::report_damage`].
    fn report_damage(
        &mut self,
        attacker: Id,
        victim: Id,
        damage: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>>;

    /// Reports a heal. Returns how many enemies its threat was split among.
    ///
    /// # Errors
    ///
    /// As [`Simulation::report_healing`].
    fn report_healing(
        &mut self,
        healer: Id,
        healed: Id,
        healing: f64,
    ) -> Result<usize, ThreatError<Id>>;

    /// Queues an activation for the next tick, which is how an effect triggers an ability.
    ///
    /// # Errors
    ///
    /// As [`Simulation::queue_activation`].
    fn enqueue(&mut self, activation: &Activation<Id>) -> Result<Ticket, ActivationError<Id>>;

    /// Makes two teams friendly, neutral or hostile to each other. Returns `true` if their relation changed.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_relation`].
    fn set_relation(
        &mut self,
        one: Team,
        other: Team,
        relation: Relation,
    ) -> Result<bool, AllianceError>;

    /// Overrides the relation between two entities, as for a duel. `None` removes the override. Returns `true` if it
    /// changed.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_pair_relation`].
    fn set_pair_relation(
        &mut self,
        one: Id,
        other: Id,
        relation: Option<Relation>,
    ) -> Result<bool, WorldError<Id>>;

    /// Makes two entities and their pets each other's enemies.
    ///
    /// # Errors
    ///
    /// As [`Simulation::start_duel`].
    fn start_duel(&mut self, one: Id, other: Id) -> Result<(), WorldError<Id>>;

    /// Ends a duel, and the combat that it caused. Returns `false` if there was none.
    fn end_duel(&mut self, one: Id, other: Id) -> bool;

    /// Takes the entity out of every threat table and empties its own, as for a vanish or a feign death.
    fn leave_fight(&mut self, entity: Id);

    /// Tells the host that your hostility hook has made new friends or enemies.
    fn report_diplomacy(&mut self);

    /// Removes and returns the oldest unread event.
    fn poll_event(&mut self) -> Option<HostEvent<Id>>;

    /// Removes and returns the oldest unsent target selection message, with the id of the entity whose client must
    /// receive it.
    fn poll_update(&mut self) -> Option<(Id, Update<Id>)>;

    /// Stops sending updates to the client of `actor`. Returns `true` if it was connected.
    fn disconnect(&mut self, actor: Id) -> bool;

    /// Returns whether `source` regards `target` as friendly, neutral or hostile, or `None` if either is not in the
    /// world.
    ///
    /// Only [`Services`] can call your own hostility hook. A [`Simulation`] returns `None` where it would need that
    /// hook.
    fn relation(&self, source: Id, target: Id) -> Option<Relation>;
}

/// The calls that run your hooks: chasing, provider queries, ability picks, explanations and serving clients.
///
/// Each is described in full on [`Host`] or [`SelectionSession`].
pub trait TacticsService<Id> {
    /// Returns the target that the entity should chase and how near it must get, or `None` if it has nobody to chase.
    fn approach(&self, entity: Id) -> Option<Approach<Id>>;

    /// Returns every entity that has a target to chase, with its [`approach`](Self::approach), in id order.
    fn approaches(&self) -> Vec<(Id, Approach<Id>)>;

    /// Returns where the entity should walk, or `None` if it has nowhere to go or must stand still.
    fn destination(&self, entity: Id) -> Option<Destination>;

    /// Returns the candidates that the query's provider lists.
    ///
    /// # Errors
    ///
    /// As [`Host::query_provider`].
    fn query_provider(&self, query: &ProviderQuery<Id>) -> Result<Candidates<Id>, QueryError<Id>>;

    /// Explains what each of the attacker's weapons would attack, and why.
    ///
    /// # Errors
    ///
    /// As [`Host::explain`].
    fn explain(&self, attacker: Id) -> Result<Explanation<Id>, TargetingError<Id>>;

    /// Turns an activation's error into a refusal that is safe to send to the caster's client.
    fn refusal_for_client(
        &self,
        activation: &Activation<Id>,
        error: &ActivationError<Id>,
    ) -> AbilityRefusal;

    /// Returns the target that an ability's `pick` would choose. It changes nothing.
    ///
    /// # Errors
    ///
    /// As [`Host::pick`].
    fn pick(&self, activation: &Activation<Id>) -> Result<Id, ActivationError<Id>>;

    /// Explains which target an ability would pick, and why each other candidate was rejected.
    ///
    /// # Errors
    ///
    /// As [`Host::explain_pick`].
    fn explain_pick(
        &self,
        activation: &Activation<Id>,
    ) -> Result<PickExplanation<Id>, ActivationError<Id>>;

    /// Moves the selection to the next entity in a direction, as a lock-on's stick does.
    ///
    /// # Errors
    ///
    /// As [`SelectionSession::select_towards`].
    fn select_towards(
        &mut self,
        actor: Id,
        direction: Point,
        among: Among,
    ) -> Result<Id, SelectError<Id>>;

    /// Starts sending updates to the actor's client.
    ///
    /// # Errors
    ///
    /// As [`SelectionSession::connect`].
    fn connect(&mut self, actor: Id) -> Result<(), SelectError<Id>>;

    /// Handles a target selection request from the client of `actor`, and queues the answer.
    ///
    /// # Errors
    ///
    /// As [`SelectionSession::handle_request`].
    fn handle_request(&mut self, actor: Id, request: Request<Id>) -> Result<(), SelectError<Id>>;
}
