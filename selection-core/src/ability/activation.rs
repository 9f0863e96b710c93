//! A request to use an ability, and what comes of a queued one.

use alloc::string::String;

use super::{error::ActivationError, exact_point::ExactPoint};
use crate::{
    id::{Actor, Subject},
    space::Point,
};

/// A request to use an ability.
///
/// ```
/// use selection_core::Activation;
///
/// let (mage, wolf, rank) = (1_u64, 2, 4);
/// let fireball = Activation::new("fireball", mage).on(wolf).with_payload(rank);
/// let blizzard = Activation::new("blizzard", mage).at([20.0, 5.0, 0.0]);
/// assert_eq!((fireball.point(), blizzard.point()), (None, Some([20.0, 5.0, 0.0])));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Activation<Id> {
    /// The ability's name.
    pub ability: String,
    /// Who uses it.
    pub source: Subject<Id>,
    /// On whom.
    pub target: Option<Subject<Id>>,
    /// A number of the game's own, such as a rank or an item. It is 0 unless set.
    pub payload: u64,
    pub(crate) point: Option<ExactPoint>,
}

impl<Id> Activation<Id> {
    /// An activation by an entity, with no target yet.
    pub fn new(ability: impl Into<String>, source: Id) -> Self {
        Self::by(ability.into(), Subject::Entity(source))
    }

    /// An activation by the live entity that an actor represents, with no target yet.
    pub fn by_actor(ability: impl Into<String>, source: Actor) -> Self {
        Self::by(ability.into(), Subject::Actor(source))
    }

    /// Aims it at an entity.
    pub fn on(self, target: Id) -> Self {
        Self { target: Some(Subject::Entity(target)), ..self }
    }

    /// Aims it at the entity that an actor represents.
    pub fn on_actor(self, target: Actor) -> Self {
        Self { target: Some(Subject::Actor(target)), ..self }
    }

    /// Aims it at a point in the source's zone, for a policy with `needs_point`.
    pub fn at(self, point: impl Into<Point>) -> Self {
        Self { point: Some(ExactPoint::new(point)), ..self }
    }

    /// Gives it a number of the game's own, which reaches the checks, the effect and the events.
    pub fn with_payload(self, payload: u64) -> Self {
        Self { payload, ..self }
    }

    /// The point that it is aimed at.
    pub fn point(&self) -> Option<Point> {
        self.point.map(ExactPoint::get)
    }

    fn by(ability: String, source: Subject<Id>) -> Self {
        Self { ability, source, target: None, payload: 0, point: None }
    }
}

/// How an activation on several targets is paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Payment {
    /// Once, at the first success.
    Once,
    /// At every success.
    PerTarget,
}

/// Names a queued activation, so that its result can be matched to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// What came of a queued activation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActivationResult<Id> {
    /// What queueing it returned.
    pub ticket: Ticket,
    /// The request.
    pub activation: Activation<Id>,
    /// Success, or the rule that failed.
    pub outcome: Result<(), ActivationError<Id>>,
}

impl<Id> ActivationResult<Id> {
    /// A result for a mock to return.
    pub fn new(
        ticket: Ticket,
        activation: Activation<Id>,
        outcome: Result<(), ActivationError<Id>>,
    ) -> Self {
        Self { ticket, activation, outcome }
    }
}
