//! The sets in a weapon's keys. In a config file each is a list of words.

use bitflags::bitflags;
use selection_core::Relation;
use targeting_support::{
    options::{Limits, Numbers},
    plain_values,
    storage::StoredAs,
};

use crate::attack::event::Rule;

/// Declares a set as `bitflags`, with a word and a public enum variant for each member. Snapshots hold
/// the bits, so a released member keeps its own.
macro_rules! sets {
    ($($(#[$doc:meta])* $name:ident of $member:ident {
        $($flag:ident = $bit:literal: $word:literal, $variant:ident $(| $also:ident)?;)+
    })*) => {$(
        bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub(crate) struct $name: u8 {
                $(const $flag = $bit;)+
            }
        }

        impl From<$member> for $name {
            #[inline]
            fn from(member: $member) -> Self {
                match member {
                    $($member::$variant $(| $member::$also)? => Self::$flag,)+
                }
            }
        }

        impl $name {
            #[inline]
            pub(crate) fn has(self, member: $member) -> bool {
                self.contains(member.into())
            }

            pub(super) fn members(self) -> impl Iterator<Item = $member> {
                [$($member::$variant),+].into_iter().filter(move |&member| self.has(member))
            }

            pub(super) fn not_empty() -> Limits {
                Limits::new(1, Self::all().bits(), "a list whose length is 1 or more")
            }
        }

        impl Numbers for $name {
            fn numbers(&self) -> impl Iterator<Item = f64> {
                core::iter::once(self.bits().into())
            }
        }

        impl StoredAs<u8> for $name {
            fn store(&self) -> u8 {
                self.bits()
            }

            fn load(bits: &u8) -> Self {
                Self::from_bits_retain(*bits)
            }
        }

        plain_values!($name = Shape::List(&Shape::Words(&[$($word),+])));

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let words = [$(self.contains(Self::$flag).then_some($word)),+].into_iter().flatten();
                to.collect_seq(alloc::vec::Vec::from_iter(words))
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let member = |given: &alloc::string::String| match given.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$flag),)+
                    _ => Err(serde::de::Error::unknown_variant(given, &[$($word),+])),
                };
                alloc::vec::Vec::deserialize(from)?.iter().map(member).collect()
            }
        }
    )*};
}

sets! {
    /// Where a weapon's targets may come from. A lower bit has priority.
    Sources of Rule {
        FORCED = 1: "forced", Forced;
        ORDER = 2: "order", Order;
        SELECTION = 4: "selection", Selection;
        THREAT = 8: "threat", Threat;
        SELECTOR = 16: "selector", Selector | Sticky;
    }

    /// Whom a weapon hits.
    Relations of Relation {
        FRIENDLY = 1: "friendly", Friendly;
        NEUTRAL = 2: "neutral", Neutral;
        HOSTILE = 4: "hostile", Hostile;
    }
}
