//! The word with which stored data says what it is, so that one kind is never read as the other.

macro_rules! tags {
    ($($name:ident = $word:literal;)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct $name;

        #[cfg(feature = "serde")]
        impl $name {
            pub(crate) const WORD: &str = $word;
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(Self::WORD)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let found = String::deserialize(from)?;
                expect_tag(&found, Self::WORD).map(|()| Self).map_err(serde::de::Error::custom)
            }
        }
    )*};
}

tags! {
    SnapshotTag = "snapshot";
    HandoffTag = "hand-off";
}

#[cfg(feature = "serde")]
pub(crate) fn expect_tag(found: &str, wanted: &str) -> Result<(), String> {
    if found == wanted { Ok(()) } else { Err(format!("it is a {found:?}, not a {wanted:?}")) }
}
