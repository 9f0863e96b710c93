//! How config files spell values. A key's type decides, unless it names one of the modules here.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{fmt, marker::PhantomData, time::Duration};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, IntoDeserializer, MapAccess, Visitor, value::MapAccessDeserializer},
};

/// How a config file spells a value of this type.
pub trait Spelling: Sized {
    /// Reads a value.
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;

    /// Writes a value, in a way that [`read`](Self::read) accepts.
    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error>;
}

/// The usual spelling, for `#[serde(with = ...)]`.
pub mod by_type {
    use super::*;

    /// Reads a value.
    pub fn deserialize<'de, D: Deserializer<'de>, T: Spelling>(from: D) -> Result<T, D::Error> {
        T::read(from)
    }

    /// Writes a value.
    pub fn serialize<S: Serializer>(value: &impl Spelling, to: S) -> Result<S::Ok, S::Error> {
        value.write(to)
    }
}

/// An optional number for which 0 means none.
pub mod zero_is_none {
    use super::*;

    /// Reads a value.
    pub fn deserialize<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
    where
        D: Deserializer<'de>,
        T: Spelling + Default + PartialEq,
    {
        let number =
            if from.is_human_readable() { Option::read(from)? } else { Some(T::read(from)?) };
        Ok(number.filter(|number| *number != T::default()))
    }

    /// Writes a value.
    pub fn serialize<S: Serializer, T: Spelling + Copy + Default>(
        value: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.unwrap_or_default().write(to)
    }
}

/// A count that is read as a float, as threat's keys are. Unlike the usual spelling, that lets a format
/// convert text such as an environment variable, and does not accept hexadecimal.
pub mod count_as_float {
    pub use super::by_type::serialize;
    use super::*;

    /// Reads a value.
    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
        if !from.is_human_readable() {
            return u32::deserialize(from);
        }
        match f64::deserialize(from)? {
            number if f64::from(number as u32) == number => Ok(number as u32),
            number => Err(Error::custom(format_args!("{number} is not a count"))),
        }
    }
}

crate::plain_spelling!(bool, f32, f64, String, [f32; 3]);

/// A number of seconds.
impl Spelling for Duration {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let seconds = f64::deserialize(from)?;
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| Error::custom(format_args!("{seconds} is not a time from 0 to 1e19 s")))
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // `Duration::MAX` rounds up, and would not load again.
        to.serialize_f64(self.as_secs_f64().min(1e19))
    }
}

macro_rules! counts {
    ($($type:ty),*) => {$(
        impl Spelling for $type {
            fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                count(from)
            }

            fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                self.serialize(to)
            }
        }
    )*};
}

counts!(u16, u32, u64);

/// Reads a whole number, whether it is written `64` or `64.0`.
fn count<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + TryFrom<u64>,
{
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number")]
    enum Number {
        Whole(u64),
        Other(f64),
    }

    if !from.is_human_readable() {
        return T::deserialize(from);
    }
    let whole = match Number::deserialize(from)? {
        Number::Whole(whole) => whole,
        Number::Other(number) if number as u64 as f64 == number => number as u64,
        Number::Other(number) => {
            return Err(Error::custom(format_args!("{number} is not a whole number of 0 or more")));
        }
    };
    T::try_from(whole).map_err(|_| Error::custom(format_args!("{whole} is too large")))
}

/// Every format's own "none" is accepted. A value may be bare, or wrapped in `Some` as RON writes it.
impl<T: Spelling> Spelling for Option<T> {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return from.deserialize_any(Optional(PhantomData));
        }
        Ok(Option::deserialize(from)?.map(|Read(value)| value))
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Write).serialize(to)
    }
}

impl<T: Spelling> Spelling for Vec<T> {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(|Read(value)| value).collect())
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter().map(Write))
    }
}

impl<T: Spelling> Spelling for BTreeMap<String, T> {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::deserialize(from)?
            .into_iter()
            .map(|(name, Read(value))| (name, value))
            .collect())
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter().map(|(name, value)| (name, Write(value))))
    }
}

/// This and [`Write`] carry a value's spelling through serde's own collections.
struct Read<T>(T);

impl<'de, T: Spelling> Deserialize<'de> for Read<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::read(from).map(Self)
    }
}

struct Write<'a, T>(&'a T);

impl<T: Spelling> Serialize for Write<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.write(to)
    }
}

struct Optional<T>(PhantomData<T>);

impl<'de, T: Spelling> Visitor<'de> for Optional<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value, or none")
    }

    fn visit_none<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        T::read(from).map(Some)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Option<T>, A::Error> {
        self.visit_some(MapAccessDeserializer::new(table))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Option<T>, E> {
        self.visit_some(number.into_deserializer())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Option<T>, E> {
        self.visit_some(number.into_deserializer())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Option<T>, E> {
        self.visit_some(number.into_deserializer())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Option<T>, E> {
        self.visit_some(text.into_deserializer())
    }
}
