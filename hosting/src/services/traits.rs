//! The service traits for what only a host has.

use selection_core::{
    AbilityRefusal, Activation, ActivationError, Actor, AllianceError, Candidates, EntityState,
    PickExplanation, Point, ProviderQuery, QueryError, Relation, Status, Team, Ticket, Zone,
};
use targeting_core::{Among, Approach, Explanation, Request, SelectError, TargetingError, Update};
use threat_core::{ThreatError, ThreatOutcome};

#[cfg(doc)]
use crate::{Host, SelectionSession, Simulation, services::Services};
use crate::{error::WorldError, event::HostEvent};

/// Spawning, moving, killing and hiding, with tags and attributes. [`Simulation`] has each one's rules.
pub trait EntityService<Id> {
    /// Adds an entity to the world.
    ///
    /// # Errors
    ///
    /// As [`Simulation::spawn`].
    fn spawn(&mut self, id: Id, state: EntityState<Id>) -> Result<(), WorldError<Id>>;

    /// Removes an entity, and says whether it was there.
    fn despawn(&mut self, id: Id) -> bool;

    /// Removes everyone in a zone, and lists them.
    fn despawn_zone(&mut self, zone: Zone) -> Vec<Id>;

    /// Makes the entity a corpse, and says whether it was alive.
    fn kill(&mut self, id: Id) -> bool;

    /// Brings a corpse back to life, and says whether it was dead.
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

    /// Moves many entities, or none if any move is bad.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_positions`].
    fn set_positions(&mut self, moves: &[(Id, Point)]) -> Result<(), WorldError<Id>>;

    /// Turns an entity.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_facing`].
    fn set_facing(&mut self, id: Id, facing: Point) -> Result<(), WorldError<Id>>;

    /// Hides an entity from an observer, and says whether it was in view.
    ///
    /// # Errors
    ///
    /// As [`Simulation::hide`].
    fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>>;

    /// Shows it again, and says whether it was hidden.
    fn unhide(&mut self, entity: Id, observer: Id) -> bool;

    /// Gives an entity a tag, and says whether that is new.
    ///
    /// # Errors
    ///
    /// As [`Simulation::add_tag`].
    fn add_tag(&mut self, id: Id, tag: &str) -> Result<bool, WorldError<Id>>;

    /// Takes a tag away, and says whether the entity had it.
    fn remove_tag(&mut self, id: Id, tag: &str) -> bool;

    /// Sets an attribute, such as mana.
    ///
    /// # Errors
    ///
    /// As [`Simulation::set_attribute`].
    fn set_attribute(&mut self, id: Id, name: &str, value: f64) -> Result<(), WorldError<Id>>;

    /// Makes an actor, such as a collider, represent the entity.
    ///
    /// # Errors
    ///
    /// As [`Simulation::bind_actor`].
    fn bind_actor(&mut self, id: Id, actor: Actor) -> Result<bool, WorldError<Id>>;

    /// Parts an actor from its entity, and says whether it had one.
    fn unbind_actor(&mut self, actor: Actor) -> bool;

    /// The entity's state, dead or alive.
    fn entity(&self, id: Id) -> Option<EntityState<Id>>;

    /// Whether the entity is in the world and alive.
    fn is_alive(&self, id: Id) -> bool;

    /// Every entity, in id order.
    fn ids(&self) -> Vec<Id>;

    /// Whether the entity has a tag.
    fn has_tag(&self, id: Id, tag: &str) -> bool;

    /// The value of an attribute.
    fn attribute(&self, id: Id, name: &str) -> Option<f64>;
}

/// What the game reports of a fight, and the events that it gets back. [`Simulation`] has each one's rules.
pub trait CombatService<Id> {
    /// Reports each hit of an attacker, a victim and its damage in turn, and gives each one's result.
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

    /// Reports a heal, and counts the enemies that its threat was split over.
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

    /// Sets how two teams regard each other, and says whether that changed.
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

    /// Gives two entities a relation of their own, as for a duel, and says whether that changed it.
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

    /// Takes the entity out of every threat table and empties its own, as for a vanish or a feign death.
    fn leave_fight(&mut self, entity: Id);

    /// Reports that the game's own hostility has changed its answers.
    fn report_diplomacy(&mut self);

    /// The oldest unread event.
    fn poll_event(&mut self) -> Option<HostEvent<Id>>;

    /// The oldest update that has yet to be sent, with the actor whose client it is for.
    fn poll_update(&mut self) -> Option<(Id, Update<Id>)>;

    /// Stops sending updates to the actor's client, and says whether it was connected.
    fn disconnect(&mut self, actor: Id) -> bool;

    /// How the source regards the target. Only [`Services`] can ask the game's own hostility.
    fn relation(&self, source: Id, target: Id) -> Option<Relation>;
}

/// The calls that ask the game's seams: where to move, whom a provider lists, why, and what a client may do.
/// [`Host`] has each one's rules.
pub trait TacticsService<Id> {
    /// Whom the entity should move towards, and how near.
    fn approach(&self, entity: Id) -> Option<Approach<Id>>;

    /// Everyone who has an approach, in id order.
    fn approaches(&self) -> Vec<(Id, Approach<Id>)>;

    /// Asks the provider that the query names.
    ///
    /// # Errors
    ///
    /// As [`Host::query_provider`].
    fn query_provider(&self, query: &ProviderQuery<Id>) -> Result<Candidates<Id>, QueryError<Id>>;

    /// What the attacker would do, and why.
    ///
    /// # Errors
    ///
    /// As [`Host::explain`].
    fn explain(&self, attacker: Id) -> Result<Explanation<Id>, TargetingError<Id>>;

    /// The form of an activation's error that is safe to send to its client.
    fn refusal_for_client(
        &self,
        activation: &Activation<Id>,
        error: &ActivationError<Id>,
    ) -> AbilityRefusal;

    /// Whom an ability would pick. It changes nothing.
    ///
    /// # Errors
    ///
    /// As [`Host::pick`].
    fn pick(&self, activation: &Activation<Id>) -> Result<Id, ActivationError<Id>>;

    /// Whom an ability would pick, and why not the others.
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

    /// Serves a client's request, and queues its answer.
    ///
    /// # Errors
    ///
    /// As [`SelectionSession::handle_request`].
    fn handle_request(&mut self, actor: Id, request: Request<Id>) -> Result<(), SelectError<Id>>;
}
