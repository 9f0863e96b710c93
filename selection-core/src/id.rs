//! The game's ids, and the small integer handles around them.

use core::{fmt::Debug, hash::Hash, ops::BitOr};

use targeting_support::{Checksum, options::OptionValue, plain_values, storage::StoredAs};

/// Your own entity id type. Every type that meets the bounds implements it, with no conversion.
pub trait EntityId: Copy + Ord + Hash + Debug + Send + Sync + 'static {}

impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> EntityId for T {}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($integer:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub $integer);
    )*};
}

handles! {
    /// A map or an instance. Entities in different zones never find, see or attack each other.
    Zone(u32);
    /// A team or faction, for hostility rules and query filters.
    Team(u32);
    /// Your handle for an engine object, such as a collider, that may represent an entity.
    Actor(u64);
    /// Identifies a world, so that a provider that is bound to one world is not queried on another.
    WorldId(u64);
}

/// A bit set of up to 32 layers, such as ground and air.
///
/// It holds either the layers that an entity is on, or a mask of the layers to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Layers(
    #[cfg_attr(feature = "serde", serde(with = "targeting_support::options::spelling::by_type"))]
    pub u32,
);

plain_values!(Layers = Shape::Count(u32::MAX as u64));

#[doc(hidden)]
impl StoredAs<u32> for Layers {
    fn store(&self) -> u32 {
        self.0
    }

    fn load(bits: &u32) -> Self {
        Self(*bits)
    }
}

#[doc(hidden)]
impl OptionValue for WorldId {
    fn hash_value(&self, sum: &mut Checksum) {
        self.0.hash_value(sum);
    }
}

#[cfg(feature = "serde")]
#[doc(hidden)]
impl targeting_support::options::spelling::Spelling for WorldId {
    const SHAPE: targeting_support::options::spelling::Shape = u64::SHAPE;

    fn read<'de, D: serde::Deserializer<'de>>(
        from: D,
        _: &mut targeting_support::options::Given,
    ) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "expected a whole number")]
        enum Number {
            Bare(#[serde(with = "targeting_support::options::spelling::by_type")] u64),
            /// RON writes a newtype in brackets.
            Bracketed([u64; 1]),
        }
        if !from.is_human_readable() {
            return serde::Deserialize::deserialize(from);
        }
        let (Number::Bare(id) | Number::Bracketed([id])) = serde::Deserialize::deserialize(from)?;
        Ok(Self(id))
    }

    fn write<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        serde::Serialize::serialize(self, to)
    }
}

impl Layers {
    /// The mask that matches every entity, even one that is on no layer.
    pub const ALL: Self = Self(u32::MAX);
    /// The layer that an entity is on by default: `Layers(1)`.
    pub const DEFAULT: Self = Self(1);

    /// Whether this mask matches an entity that is on `layers`.
    #[inline]
    pub fn admits(self, layers: Self) -> bool {
        self == Self::ALL || self.0 & layers.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A reference to an entity, either by its id or by an [`Actor`] that represents it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Subject<Id> {
    /// The entity with this id.
    Entity(Id),
    /// The entity that this actor represents.
    Actor(Actor),
}

impl<Id> Subject<Id> {
    /// Returns the entity id, or `None` for an actor.
    ///
    /// The source of a cast is always an id, unless the cast came from `apply_effect`.
    pub fn entity(self) -> Option<Id> {
        match self {
            Self::Entity(id) => Some(id),
            Self::Actor(_) => None,
        }
    }
}

/// Identifies one of an entity's weapons. You number the slots, and weapons fire in slot order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WeaponSlot(pub u8);

impl WeaponSlot {
    /// The slot of the default weapon.
    pub const PRIMARY: Self = Self(0);
}
