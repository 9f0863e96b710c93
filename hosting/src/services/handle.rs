//! The one handle that has every service, and those of them that need the game's state.

use std::fmt;

use delegate::delegate;
use selection_core::{
    AbilityRefusal, Activation, ActivationError, ActivationResult, Candidates, EntityId, Game,
    Payment, PickExplanation, Point, ProviderQuery, Query, QueryError, Relation, Ticket,
};
use targeting_core::{
    Among, Approach, Direction, Explanation, Request, SelectError, TargetingError,
};

use super::{AbilityService, QueryService, TacticsService, TargetSelectionService};
use crate::{
    host::{Destination, Host},
    simulation::Simulation,
};

/// One handle that implements [every service trait](super), from [`Host::services`]. It borrows the host and your
/// game's state.
pub struct Services<'a, 'w, 's, Id, G: Game = ()> {
    host: &'a mut Host<Id, G>,
    game: &'a mut G::State<'w, 's>,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Returns one handle that implements [every service trait](super), for game code that is generic over those
    /// traits.
    pub fn services<'a, 'w, 's>(
        &'a mut self,
        game: &'a mut G::State<'w, 's>,
    ) -> Services<'a, 'w, 's, Id, G> {
        Services { host: self, game }
    }
}

impl<Id: EntityId, G: Game> Services<'_, '_, '_, Id, G> {
    pub(super) fn sim(&self) -> &Simulation<Id> {
        self.host
    }

    pub(super) fn sim_mut(&mut self) -> &mut Simulation<Id> {
        self.host
    }

    /// The game's own hostility is asked right away, since its state is at hand.
    pub(super) fn with_review<R>(&mut self, call: impl FnOnce(&mut Simulation<Id>) -> R) -> R {
        self.host.with_review(self.game, call)
    }

    pub(super) fn find_relation(&self, source: Id, target: Id) -> Option<Relation> {
        self.host.relation_with(source, target, self.game)
    }
}

impl<Id: EntityId, G: Game> AbilityService<Id> for Services<'_, '_, '_, Id, G> {
    fn can_activate(&self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>> {
        self.host.can_activate(activation, self.game)
    }

    delegate! {
        to self.host.abilities_mut(self.game) {
            fn activate(&mut self, activation: &Activation<Id>) -> Result<(), ActivationError<Id>>;
            fn activate_each(&mut self, activation: &Activation<Id>, targets: &[Id], payment: Payment) -> Vec<Result<(), ActivationError<Id>>>;
            fn queue_activation(&mut self, activation: &Activation<Id>) -> Result<Ticket, ActivationError<Id>>;
            fn poll_result(&mut self) -> Option<ActivationResult<Id>>;
        }
    }
}

impl<Id: EntityId, G: Game> TargetSelectionService<Id> for Services<'_, '_, '_, Id, G> {
    fn target_of(&self, actor: Id) -> Option<Id> {
        self.host.valid_target_of(actor, self.game)
    }

    delegate! {
        to self.host.selection_mut(self.game) {
            fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>>;
            fn cycle(&mut self, actor: Id, direction: Direction, among: Among) -> Result<Id, SelectError<Id>>;
            fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>>;
            fn clear(&mut self, actor: Id) -> bool;
        }
        to self.host.selection() {
            fn count(&self) -> usize;
        }
    }
}

impl<Id: EntityId, G: Game> TacticsService<Id> for Services<'_, '_, '_, Id, G> {
    delegate! {
        to self.host.selection_mut(self.game) {
            fn connect(&mut self, actor: Id) -> Result<(), SelectError<Id>>;
            fn select_towards(&mut self, actor: Id, direction: Point, among: Among) -> Result<Id, SelectError<Id>>;
            fn handle_request(&mut self, actor: Id, request: Request<Id>) -> Result<(), SelectError<Id>>;
        }
        to self.host {
            fn approach(&self, entity: Id, [self.game]) -> Option<Approach<Id>>;
            fn approaches(&self, [self.game]) -> Vec<(Id, Approach<Id>)>;
            fn destination(&self, entity: Id, [self.game]) -> Option<Destination>;
            fn query_provider(&self, query: &ProviderQuery<Id>, [self.game]) -> Result<Candidates<Id>, QueryError<Id>>;
            fn pick(&self, activation: &Activation<Id>, [self.game]) -> Result<Id, ActivationError<Id>>;
            fn explain_pick(&self, activation: &Activation<Id>, [self.game]) -> Result<PickExplanation<Id>, ActivationError<Id>>;
            fn explain(&self, attacker: Id, [self.game]) -> Result<Explanation<Id>, TargetingError<Id>>;
            fn refusal_for_client(&self, activation: &Activation<Id>, error: &ActivationError<Id>, [self.game]) -> AbilityRefusal;
        }
    }
}

impl<Id: EntityId, G: Game> QueryService<Id> for Services<'_, '_, '_, Id, G> {
    /// Unlike the simulation's `query`, this one applies your visibility and hostility hooks.
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        query.run(&self.host.world_with(self.game))
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for Services<'_, '_, '_, Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Services").field(self.host).finish()
    }
}
