//! What a player or an AI tells an attacker: an order, and a stance.

use targeting_support::time::Time;

use crate::attack::weapon::Sources;

/// An order to attack one entity, as from a right-click in an RTS.
///
/// The order applies to each weapon that can hit the target's relation and layer. Those weapons
/// hold their fire until they can hit the target, unless they have `fire_meanwhile`. The attacker's
/// other weapons carry on as before.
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
    /// The entity to attack.
    pub target: Id,
    /// Whether to attack the target whatever its relation to the attacker. See
    /// [`forced`](Self::forced()).
    pub forced: bool,
}

impl<Id> AttackOrder<Id> {
    /// Creates an order to attack an entity, or to heal it with a weapon that targets friends.
    pub fn on(target: Id) -> Self {
        Self { target, forced: false }
    }

    /// Creates a force-fire order, which ignores the target's relation, for example to destroy your
    /// own wall.
    ///
    /// If the attacker has a weapon that targets enemies, its healing weapons are not forced.
    pub fn forced(target: Id) -> Self {
        Self { target, forced: true }
    }
}

/// An entity's rules of engagement, which limit what its weapons may fire at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Stance {
    /// Each weapon uses all of its `sources`, so it may pick targets by itself. This is the
    /// default.
    #[default]
    FireAtWill,
    /// Weapons use all of their `sources` except the selector, so they pick no targets by
    /// themselves. To fight back, the entity needs a threat table that drives its weapons.
    ReturnFire,
    /// Weapons fire only on orders.
    HoldFire,
    /// `ReturnFire` for a pet that defends its owner. On a host, anyone who hits the owner, or is
    /// hit by the owner, also enters the pet's threat table. That table drives the pet's weapons
    /// even without `drive_targeting`.
    Defend,
}

impl Stance {
    /// Whether the attacker's threat table drives its weapons, whatever the options say.
    #[inline]
    pub(crate) fn needs_threat(self) -> bool {
        self == Self::Defend
    }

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
