//! Reading a section of a config file, which may be absent or have no keys.

use std::{any::type_name, cell::Cell, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor, value::MapAccessDeserializer},
};

/// A section with no keys is there, and one that is `null` is not.
///
/// YAML's readers give a bare `threat:` and `threat: null` as the same none, and tell them apart only
/// when asked for a map. RON cannot be asked that, and serde offers no second try, so they go by name.
pub(crate) fn section<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    let is_yaml = ["yaml", "yml", "norway"].iter().any(|name| {
        type_name::<D>().split("::").any(|part| part.contains("serde_") && part.contains(name))
    });
    if !is_yaml {
        return Option::deserialize(from);
    }
    let is_map = Cell::new(false);
    match from.deserialize_map(Keys { is_map: &is_map, section: PhantomData }) {
        Ok(section) => Ok(Some(section)),
        // This is how serde words a null where a map should be.
        Err(error) if !is_map.get() && error.to_string().contains("invalid type: unit value") => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

struct Keys<'a, T> {
    is_map: &'a Cell<bool>,
    section: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Keys<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a section")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<T, A::Error> {
        self.is_map.set(true);
        T::deserialize(MapAccessDeserializer::new(keys))
    }
}
