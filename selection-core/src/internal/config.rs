//! How config files and snapshots spell numbers.

use serde::{Deserialize, Deserializer, Serializer, de::Error};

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
    T: serde::Serialize + Copy + Default + PartialEq,
{
    if *value == Some(T::default()) {
        return Err(serde::ser::Error::custom("0 cannot be written, as it would load as none"));
    }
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
