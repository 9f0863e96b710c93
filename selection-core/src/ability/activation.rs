//! A request to use an ability, and the result of a queued request.

use alloc::string::String;

use super::{error::ActivationError, exact_point::ExactPoint};
use crate::{
    id::{Actor, Subject},
    space::Point,
};

/// A request to use an ability: who casts it, and at which target or point.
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
    /// The caster.
    pub source: Subject<Id>,
    /// The target entity, or `None` if the request names no entity.
    pub target: Option<Subject<Id>>,
    /// A number of your own, such as a spell rank or an item id. It is 0 unless you set it.
    pub payload: u64,
    pub(crate) point: Option<ExactPoint>,
}

impl<Id> Activation<Id> {
    /// Creates a request for the entity `source` to use an ability, with no target yet.
    pub fn new(ability: impl Into<String>, source: Id) -> Self {
        Self::by(ability.into(), Subject::Entity(source))
    }

    /// Creates a request whose caster is the entity that an [`Actor`] represents, with no target
    /// yet.
    pub fn by_actor(ability: impl Into<String>, source: Actor) -> Self {
        Self::by(ability.into(), Subject::Actor(source))
    }

    /// Aims the ability at an entity.
    pub fn on(self, target: Id) -> Self {
        Self { target: Some(Subject::Entity(target)), ..self }
    }

    /// Aims the ability at the entity that an [`Actor`] represents.
    pub fn on_actor(self, target: Actor) -> Self {
        Self { target: Some(Subject::Actor(target)), ..self }
    }

    /// Aims the ability at a point in the caster's zone, for ground targeting.
    ///
    /// Use it for an ability whose policy has `needs_point`.
    pub fn at(self, point: impl Into<Point>) -> Self {
        Self { point: Some(ExactPoint::new(point)), ..self }
    }

    /// Attaches a number of your own, which is passed to your checks, your effect and the cast
    /// events.
    pub fn with_payload(self, payload: u64) -> Self {
        Self { payload, ..self }
    }

    /// The point that the ability is aimed at, or `None` if no point was given.
    pub fn point(&self) -> Option<Point> {
        self.point.map(ExactPoint::get)
    }

    fn by(ability: String, source: Subject<Id>) -> Self {
        Self { ability, source, target: None, payload: 0, point: None }
    }
}

/// How often [`activate_each`](crate::AbilityService::activate_each) pays an ability's costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Payment {
    /// Pay once, for the first target that passes the checks.
    Once,
    /// Pay for every target that passes the checks.
    PerTarget,
}

/// Identifies a queued activation, so that you can match its result to your request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// The result of a queued activation, from [`poll_result`](crate::AbilityService::poll_result).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActivationResult<Id> {
    /// The ticket that `queue_activation` returned.
    pub ticket: Ticket,
    /// The request that was queued.
    pub activation: Activation<Id>,
    /// `Ok` if the ability was used or its cast started, or else the rule that failed.
    pub outcome: Result<(), ActivationError<Id>>,
}

impl<Id> ActivationResult<Id> {
    /// Creates a result, for a mock to return.
    pub fn new(
        ticket: Ticket,
        activation: Activation<Id>,
        outcome: Result<(), ActivationError<Id>>,
    ) -> Self {
        Self { ticket, activation, outcome }
    }
}
