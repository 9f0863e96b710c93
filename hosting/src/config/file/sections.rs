//! Reading a section of a config file, which may be absent or have no keys.

use std::{any::type_name, cell::Cell, fmt, marker::PhantomData};

use serde::{
    Deserializer,
    de::{Error, MapAccess, Visitor, value::MapAccessDeserializer},
};
use targeting_support::options::{Given, spelling::Spelling};

/// A section with no keys is there, and one that is `null` is not. `threat: {}` says so in any YAML reader.
///
/// Released files may have a bare `threat:` instead. serde_yaml and its forks tell that from `null` only when
/// asked for a map. RON cannot be asked that, and serde offers no second try, so those readers go by name.
pub(super) fn section<'de, D, T>(from: D, given: &mut Given) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Spelling,
{
    let is_serde_yaml = ["yaml", "yml", "norway"].iter().any(|name| {
        type_name::<D>().split("::").any(|part| part.contains("serde_") && part.contains(name))
    });
    let is_map = Cell::new(false);
    let visitor = Section { given, is_map: &is_map, section: PhantomData };
    if !is_serde_yaml {
        return from.deserialize_option(visitor);
    }
    match from.deserialize_map(visitor) {
        // This is how serde words a null where a map should be.
        Err(error) if !is_map.get() && error.to_string().contains("invalid type: unit value") => {
            Ok(None)
        }
        section => section,
    }
}

struct Section<'a, T> {
    given: &'a mut Given,
    is_map: &'a Cell<bool>,
    section: PhantomData<T>,
}

impl<'de, T: Spelling> Visitor<'de> for Section<'_, T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a section")
    }

    fn visit_none<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        T::read(from, self.given).map(Some)
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Option<T>, A::Error> {
        self.is_map.set(true);
        self.visit_some(MapAccessDeserializer::new(keys))
    }
}
