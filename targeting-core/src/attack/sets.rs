//! The sets in a weapon's keys, as bits. In a config file each is a list of words.

use core::fmt;

use selection_core::Relation;

use super::event::Rule;

macro_rules! sets {
    ($($(#[$doc:meta])* $name:ident of $member:ident { $($variant:ident = $word:literal,)+ })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) struct $name(pub(crate) u8);

        impl $name {
            /// A member's bit is its place here, and snapshots hold the bits, so add only at the end.
            const MEMBERS: &[($member, &str)] = &[$(($member::$variant, $word)),+];
            pub(crate) const ALL: Self = Self((1 << Self::MEMBERS.len()) - 1);

            pub(crate) fn iter(self) -> impl Iterator<Item = $member> {
                Self::MEMBERS.iter().map(|&(member, _)| member).filter(move |&member| self.has(member))
            }

            #[inline]
            pub(crate) fn has(self, member: $member) -> bool {
                self.0 & Self::bit(member) != 0
            }
        }

        impl FromIterator<$member> for $name {
            fn from_iter<I: IntoIterator<Item = $member>>(members: I) -> Self {
                Self(members.into_iter().fold(0, |bits, member| bits | Self::bit(member)))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_set().entries(self.iter()).finish()
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let members = Self::MEMBERS.iter().filter(|&&(member, _)| self.has(member));
                to.collect_seq(members.map(|&(_, word)| word).collect::<alloc::vec::Vec<_>>())
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let member = |given: &alloc::string::String| {
                    let found = Self::MEMBERS.iter().find(|(_, word)| word.eq_ignore_ascii_case(given));
                    found.map(|&(member, _)| member).ok_or_else(|| serde::de::Error::unknown_variant(given, &[$($word),+]))
                };
                alloc::vec::Vec::deserialize(from)?.iter().map(member).collect()
            }
        }
    )*};
}

sets! {
    /// What may name a weapon's target.
    Sources of Rule {
        Forced = "forced",
        Order = "order",
        Selection = "selection",
        Threat = "threat",
        Selector = "selector",
    }

    /// Whom a weapon hits.
    Relations of Relation {
        Friendly = "friendly",
        Neutral = "neutral",
        Hostile = "hostile",
    }
}

impl Sources {
    /// A kept target is one that the selector chose.
    #[inline]
    pub(crate) const fn bit(rule: Rule) -> u8 {
        match rule {
            Rule::Forced => 1,
            Rule::Order => 1 << 1,
            Rule::Selection => 1 << 2,
            Rule::Threat => 1 << 3,
            Rule::Selector | Rule::Sticky => 1 << 4,
        }
    }
}

impl Relations {
    pub(crate) const HOSTILE: Self = Self(Self::bit(Relation::Hostile));

    #[inline]
    const fn bit(relation: Relation) -> u8 {
        match relation {
            Relation::Friendly => 1,
            Relation::Neutral => 1 << 1,
            Relation::Hostile => 1 << 2,
        }
    }
}
