//! What the stored formats share.

use alloc::vec::Vec;

/// Gives each item of a stored format the derives that it needs.
#[doc(hidden)]
#[macro_export]
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
        $item
    )*};
}

/// Makes a wrapper of the second version of a format write that version, and read both.
///
/// The first version is upgraded as it is read, so nothing else meets it.
#[doc(hidden)]
#[macro_export]
macro_rules! versioned {
    ($wrapper:ident: V1($first:ty), V2($second:ty)) => {
        #[cfg(feature = "serde")]
        impl<Id> serde::Serialize for $wrapper<Id>
        where
            Id: serde::Serialize,
        {
            fn serialize<__S>(&self, to: __S) -> Result<__S::Ok, __S::Error>
            where
                __S: serde::Serializer,
            {
                to.serialize_newtype_variant("Version", 1, "V2", &self.0)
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
                    V1($first),
                    V2($second),
                }

                Ok(Self(match Version::deserialize(from)? {
                    Version::V1(first) => first.upgrade(),
                    Version::V2(second) => second,
                }))
            }
        }
    };
}

/// Converts between a plain enum and its stored twin. A variant that either lacks does not compile.
#[doc(hidden)]
#[macro_export]
macro_rules! mirrored {
    ($stored:ident = $live:ident { $($variant:ident),+ $(,)? }) => {
        impl $stored {
            pub(crate) fn new(live: $live) -> Self {
                match live {
                    $($live::$variant => Self::$variant,)+
                }
            }

            pub(crate) fn load(&self) -> $live {
                match self {
                    $(Self::$variant => $live::$variant,)+
                }
            }
        }
    };
}

/// A list with each item changed, as in an upgrade or a renaming.
pub fn map_all<Old, New>(items: Vec<Old>, change: impl FnMut(Old) -> New) -> Vec<New> {
    items.into_iter().map(change).collect()
}
