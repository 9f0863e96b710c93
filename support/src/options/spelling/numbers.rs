//! Numbers, counts and times.

use core::{fmt, time::Duration};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, Unexpected, Visitor},
};

use super::{Given, Shape, Spelling};

/// A number as it was written. A seed needs all 64 bits, which a float lacks.
enum Number {
    Whole(u64),
    Other(f64),
}

impl Number {
    fn as_f64(&self) -> f64 {
        match *self {
            Self::Whole(whole) => whole as f64,
            Self::Other(number) => number,
        }
    }
}

/// Takes a number in any form. It holds the words for what is expected.
struct AnyNumber(&'static str);

impl<'de> Visitor<'de> for AnyNumber {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_u64<E>(self, number: u64) -> Result<Number, E> {
        Ok(Number::Whole(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Number, E> {
        Ok(number.try_into().map_or(Number::Other(number as f64), Number::Whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Number, E> {
        Ok(Number::Other(number))
    }

    /// An environment variable is always text.
    fn visit_str<E: Error>(self, text: &str) -> Result<Number, E> {
        let number = text.parse().map(Number::Whole).or_else(|_| text.parse().map(Number::Other));
        number.map_err(|_| E::invalid_type(Unexpected::Str(text), &self))
    }

    /// With its feature `arbitrary_precision`, serde_json gives a fraction as a map that holds its text.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Number, A::Error> {
        use alloc::string::String;
        match map.next_key::<String>()?.as_deref() {
            Some("$serde_json::private::Number") => self.visit_str(&map.next_value::<String>()?),
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }
}

macro_rules! floats {
    ($($type:ident: $deserialize:ident),*) => {$(
        impl Spelling for $type {
            const SHAPE: Shape = Shape::Number;

            fn read<'de, D: Deserializer<'de>>(from: D, _: &mut Given) -> Result<Self, D::Error> {
                Ok(from.$deserialize(AnyNumber("a number"))?.as_f64() as $type)
            }

            fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                self.serialize(to)
            }
        }
    )*};
}
floats!(f32: deserialize_f32, f64: deserialize_f64);

macro_rules! counts {
    ($($type:ident),*) => {$(
        impl Spelling for $type {
            const SHAPE: Shape = Shape::Count($type::MAX as u64);

            fn read<'de, D: Deserializer<'de>>(from: D, _: &mut Given) -> Result<Self, D::Error> {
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
    if !from.is_human_readable() {
        return T::deserialize(from);
    }
    let whole = match from.deserialize_any(AnyNumber("a whole number"))? {
        Number::Whole(whole) => whole,
        Number::Other(number) if number as u64 as f64 == number => number as u64,
        Number::Other(number) => {
            return Err(Error::custom(format_args!("{number} is not a whole number of 0 or more")));
        }
    };
    T::try_from(whole).map_err(|_| Error::custom(format_args!("{whole} is too large")))
}

impl Spelling for Duration {
    const SHAPE: Shape = Shape::Seconds;

    fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Self, D::Error> {
        let seconds = f64::read(from, given)?;
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| Error::custom(format_args!("{seconds} is not a time from 0 to 1e19 s")))
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // `Duration::MAX` rounds up, and would not load again.
        to.serialize_f64(self.as_secs_f64().min(1e19))
    }
}

/// An optional number for which 0 means none.
pub mod zero_is_none {
    use super::*;

    /// Reads a value.
    pub fn read<'de, D, T>(from: D, given: &mut Given) -> Result<Option<T>, D::Error>
    where
        D: Deserializer<'de>,
        T: Spelling + Default + PartialEq,
    {
        Ok(T::read_named(from, given)?.filter(|number| *number != T::default()))
    }

    /// Writes a value.
    pub fn serialize<S: Serializer, T: Spelling + Copy + Default>(
        value: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.unwrap_or_default().write(to)
    }
}

/// A count that asks its format for a float, as threat's keys do. A format that cannot say what comes next,
/// such as XML, can still give that.
pub mod count_as_float {
    pub use super::super::by_type::serialize;
    use super::*;

    /// Reads a value.
    pub fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<u32, D::Error> {
        if !from.is_human_readable() {
            return u32::deserialize(from);
        }
        match f64::read(from, given)? {
            number if f64::from(number as u32) == number => Ok(number as u32),
            number => Err(Error::custom(format_args!("{number} is not a count"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_json<T: Spelling>(text: &str) -> Result<T, serde_json::Error> {
        T::read(&mut serde_json::Deserializer::from_str(text), &mut Given::default())
    }

    /// `.ci/features` runs this under serde_json's `arbitrary_precision` too.
    #[test]
    fn json_numbers_are_read_exactly() {
        assert_eq!(from_json::<Option<f32>>("12.5").unwrap(), Some(12.5));
        assert_eq!(
            from_json::<Option<Duration>>("0.25").unwrap(),
            Some(Duration::from_millis(250))
        );
        assert_eq!(from_json::<u32>("64.0").unwrap(), 64);
        assert_eq!(from_json::<u64>("18446744073709551615").unwrap(), u64::MAX);
        assert!(from_json::<Option<f32>>(r#"{"range": "12.5"}"#).is_err());
    }
}
