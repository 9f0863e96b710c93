//! What a player or an AI tells an attacker: an order, and a stance.

use targeting_support::time::Time;

use crate::attack::weapon::Sources;

/// An order to attack one entity.
///
/// It drives the weapons that could hit that entity's relation and layer, and they wait for it. The
/// others go on as before.
///
/// ```
/// use targeting_core::{AttackOrder, Attackers, TargetingService};
///
/// let mut attackers = Attackers::<u64>::default();
/// attackers.attach(1)?;
/// attackers.give_order(1, AttackOrder::on(2))?;
/// assert_eq!(attackers.order_of(1).map(|order| order.target), Some(2));
/// # Ok::<(), targeting_core::TargetingError<u64>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AttackOrder<Id> {
    /// Whom to attack.
    pub target: Id,
    /// Whether the relation is ignored.
    pub forced: bool,
}

impl<Id> AttackOrder<Id> {
    /// An order to attack an entity, or to heal it.
    pub fn on(target: Id) -> Self {
        Self { target, forced: false }
    }

    /// An order that ignores the relation, as for firing on one's own wall. If the attacker has a weapon
    /// for enemies, its healing weapons are not forced.
    pub fn forced(target: Id) -> Self {
        Self { target, forced: true }
    }
}

/// What an entity's weapons may fire at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Stance {
    /// Whatever each weapon's sources name.
    #[default]
    FireAtWill,
    /// The same, except for the selector's choice. Threat is how it knows who has hit it.
    ReturnFire,
    /// Only what it is ordered to.
    HoldFire,
    /// `ReturnFire` for a pet. On a host, whoever hits its owner or is hit by its owner enters its threat table too.
    Defend,
}

impl Stance {
    /// The sources that may name a target under this stance.
    #[inline]
    pub(super) fn allowed_sources(self) -> Sources {
        match self {
            Self::FireAtWill => Sources::all(),
            Self::ReturnFire | Self::Defend => Sources::all() - Sources::SELECTOR,
            Self::HoldFire => Sources::ORDER,
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct ActiveOrder<Id> {
    pub(crate) order: AttackOrder<Id>,
    /// When it is next checked that the target is still in sight, whether or not a weapon is due.
    pub(crate) check_at: Time,
}
