//! What the stored formats share: derives, versions, and the checks made while loading.

use alloc::{string::String, vec::Vec};
use core::time::Duration;

/// What is wrong with stored data, in words. Each core converts it to its own public error.
#[derive(Clone, Copy, Debug)]
pub struct BadSnapshot(pub &'static str);

/// Refuses stored data unless the condition holds.
pub fn ensure(holds: bool, fault: &'static str) -> Result<(), BadSnapshot> {
    if holds { Ok(()) } else { Err(BadSnapshot(fault)) }
}

/// A list with each item changed, as in an upgrade or a renaming.
pub fn map_all<Old, New>(items: Vec<Old>, change: impl FnMut(Old) -> New) -> Vec<New> {
    items.into_iter().map(change).collect()
}

/// A type that a snapshot holds as an `S`. Floats are stored as bits, which every format keeps exactly.
pub trait StoredAs<S> {
    /// Converts to the stored form.
    fn store(&self) -> S;

    /// Converts from the stored form.
    fn load(stored: &S) -> Self;
}

macro_rules! stored_as_bits {
    ($($float:ty: $bits:ty),*) => {$(
        impl StoredAs<$bits> for $float {
            fn store(&self) -> $bits {
                self.to_bits()
            }

            fn load(bits: &$bits) -> Self {
                Self::from_bits(*bits)
            }
        }
    )*};
}

stored_as_bits!(f32: u32, f64: u64);

macro_rules! stored_as_is {
    ($($type:ty),*) => {$(
        impl StoredAs<Self> for $type {
            fn store(&self) -> Self {
                self.clone()
            }

            fn load(stored: &Self) -> Self {
                stored.clone()
            }
        }
    )*};
}

stored_as_is!(bool, u32, Duration, String);

impl<S, T: StoredAs<S>> StoredAs<Option<S>> for Option<T> {
    fn store(&self) -> Option<S> {
        self.as_ref().map(T::store)
    }

    fn load(stored: &Option<S>) -> Self {
        stored.as_ref().map(T::load)
    }
}

impl<S, T: StoredAs<S>> StoredAs<[S; 3]> for [T; 3] {
    fn store(&self) -> [S; 3] {
        self.each_ref().map(T::store)
    }

    fn load(stored: &[S; 3]) -> Self {
        stored.each_ref().map(T::load)
    }
}

/// Gives each item of a stored format the derives that it needs.
#[macro_export]
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
        $item
    )*};
}

/// Makes a snapshot type write its newest format version, and read every version.
///
/// `versioned!(Snapshot: V1(First<Id>) => V2(Second<Id>) => V3(Saved<Id>))` lists them from the oldest.
/// `Snapshot<Id>` wraps the newest. Each older one has a method `upgrade` that gives the next, and is
/// upgraded as it is read, so no other code meets it.
#[macro_export]
macro_rules! versioned {
    ($wrapper:ident: $($version:ident($type:ty))=>+) => {
        #[cfg(feature = "serde")]
        impl<Id> serde::Serialize for $wrapper<Id>
        where
            Id: serde::Serialize,
        {
            fn serialize<__S>(&self, to: __S) -> Result<__S::Ok, __S::Error>
            where
                __S: serde::Serializer,
            {
                let names = [$(stringify!($version)),+];
                let newest = names.len() - 1;
                to.serialize_newtype_variant("Version", newest as u32, names[newest], &self.0)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de, Id> serde::Deserialize<'de> for $wrapper<Id>
        where
            Id: serde::Deserialize<'de>,
        {
            fn deserialize<__D>(from: __D) -> Result<Self, __D::Error>
            where
                __D: serde::Deserializer<'de>,
            {
                #[derive(serde::Deserialize)]
                enum Version<Id> {
                    $($version($type),)+
                }
                let read = Version::deserialize(from)?;
                Ok(Self($crate::versioned!(@upgrade read [] $($version)+)))
            }
        }
    };
    // Each step upgrades the arms so far by one version, and adds the next version's own.
    (@upgrade $read:ident [$($old:ident[$($step:ident)*])*] $next:ident $($rest:ident)*) => {
        $crate::versioned!(@upgrade $read [$($old[$($step)* upgrade])* $next[]] $($rest)*)
    };
    (@upgrade $read:ident [$($version:ident[$($step:ident)*])*]) => {
        match $read {
            $(Version::$version(saved) => saved$(.$step())*,)*
        }
    };
}

/// Converts between a plain enum and its stored twin. A variant that either lacks does not compile.
#[macro_export]
macro_rules! mirrored {
    ($stored:ident = $live:ident { $($variant:ident),+ $(,)? }) => {
        impl $stored {
            /// The stored form.
            pub fn new(live: $live) -> Self {
                match live {
                    $($live::$variant => Self::$variant,)+
                }
            }

            /// The value that was stored.
            pub fn load(&self) -> $live {
                match self {
                    $(Self::$variant => $live::$variant,)+
                }
            }
        }
    };
}

#[cfg(all(test, feature = "serde"))]
mod tests {
    use serde::Deserialize;

    #[derive(Deserialize)]
    struct First<Id>(Id);
    #[derive(Deserialize)]
    struct Second<Id>(Id, u8);
    struct Snapshot<Id>((Id, u8, u8));

    impl<Id> First<Id> {
        fn upgrade(self) -> Second<Id> {
            Second(self.0, 2)
        }
    }

    impl<Id> Second<Id> {
        fn upgrade(self) -> (Id, u8, u8) {
            (self.0, self.1, 3)
        }
    }

    versioned!(Snapshot: V1(First<Id>) => V2(Second<Id>) => V3((Id, u8, u8)));

    #[test]
    fn every_version_is_read_and_the_newest_is_written() {
        for old in [r#"{"V1":7}"#, r#"{"V2":[7,2]}"#, r#"{"V3":[7,2,3]}"#] {
            let read: Snapshot<u64> = serde_json::from_str(old).unwrap();
            assert_eq!(serde_json::to_string(&read).unwrap(), r#"{"V3":[7,2,3]}"#);
        }
    }
}
