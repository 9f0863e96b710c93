//! How config files spell options. This crate depends on no sibling, so it has its own adapters.

use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub(crate) mod seconds {
    use super::*;
    use core::time::Duration;

    pub(crate) fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(time.as_secs_f64().min(1e19))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        let seconds = f64::deserialize(from)?;
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| Error::custom(format_args!("{seconds} is not a time from 0 to 1e19 s")))
    }
}

/// Reads a count, whether it is written `64` or `64.0`.
pub(crate) fn count<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    if !from.is_human_readable() {
        return u32::deserialize(from);
    }
    match f64::deserialize(from)? {
        number if f64::from(number as u32) == number => Ok(number as u32),
        number => Err(Error::custom(format_args!("{number} is not a count"))),
    }
}

/// Reads an optional distance: any format's own "none", or a number that is bare or wrapped as RON wraps it.
pub(crate) fn optional<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number, or none")]
    enum Optional {
        Either(Option<f32>),
    }

    if !from.is_human_readable() {
        return Option::deserialize(from);
    }
    // An untagged enum reads whatever is there first, and so takes every spelling.
    Optional::deserialize(from).map(|Optional::Either(distance)| distance)
}
