//! How config files and snapshots spell numbers.

use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serializer,
    de::{Error, IntoDeserializer, Visitor},
};

/// A `Duration` as seconds.
pub mod seconds {
    use super::*;
    use core::time::Duration;

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        // `Duration::MAX` rounds up, and would not load again.
        to.serialize_f64(time.as_secs_f64().min(1e19))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        let seconds = f64::deserialize(from)?;
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| Error::custom(format_args!("{seconds} is not a time from 0 to 1e19 s")))
    }
}

/// An `f64` as its bits, which every format keeps exactly.
pub mod bits {
    use super::*;

    pub fn serialize<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(number.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        u64::deserialize(from).map(f64::from_bits)
    }
}

/// Writes `None` as 0, which is how config files say "none".
pub fn none_as_zero<S, T>(value: &Option<T>, to: S) -> Result<S::Ok, S::Error>
where
    S: Serializer,
    T: serde::Serialize + Copy + Default,
{
    value.unwrap_or_default().serialize(to)
}

/// Reads a whole number, whether it is written `64` or `64.0`.
pub fn count<'de, D, T>(from: D) -> Result<T, D::Error>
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

/// Reads an optional key. Every format's own "none" is one, and so is leaving the key out. A value
/// may be bare, or wrapped as RON wraps it.
pub fn optional<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    if from.is_human_readable() {
        from.deserialize_any(Optional(PhantomData))
    } else {
        Option::deserialize(from)
    }
}

struct Optional<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Optional<T> {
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
        T::deserialize(from).map(Some)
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

/// Reads an optional whole number.
pub fn optional_count<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + TryFrom<u64>,
{
    #[derive(Deserialize)]
    #[serde(transparent, bound = "T: Deserialize<'de> + TryFrom<u64>")]
    struct Count<T>(#[serde(deserialize_with = "count")] T);

    optional(from).map(|count: Option<Count<T>>| count.map(|count| count.0))
}

/// Reads an optional number of which 0 is none too, with `read` for a self-describing format.
pub fn zero_as_none<'de, D, T>(
    from: D,
    read: fn(D) -> Result<Option<T>, D::Error>,
) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default + PartialEq,
{
    let number = if from.is_human_readable() { read(from)? } else { Some(T::deserialize(from)?) };
    Ok(number.filter(|number| *number != T::default()))
}
