//! Keys that can be unset.

use core::{fmt, marker::PhantomData};

use serde::{
    Deserializer, Serialize, Serializer,
    de::{Error, IntoDeserializer, MapAccess, Unexpected, Visitor, value::MapAccessDeserializer},
};

use super::{Given, Shape, Spelling, collections::Write};

/// Every format's own "none" is accepted, and so is `false`, since TOML has no other way to unset a key that
/// is inherited. A value may be bare, or wrapped in `Some` as RON writes it.
impl<T: Spelling> Spelling for Option<T> {
    const SHAPE: Shape = Shape::Optional(&T::SHAPE);

    fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Self, D::Error> {
        let visitor = Optional { given, value: PhantomData };
        if from.is_human_readable() {
            from.deserialize_any(visitor)
        } else {
            from.deserialize_option(visitor)
        }
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Write).serialize(to)
    }

    fn only(&self, given: &Given) -> Self {
        self.as_ref().map(|value| value.only(given))
    }

    fn lay(&mut self, layer: &Self, given: &Given) {
        match (self, layer) {
            (Some(value), Some(layer)) => value.lay(layer, given),
            (value, layer) => value.clone_from(layer),
        }
    }
}

struct Optional<'a, T> {
    given: &'a mut Given,
    value: PhantomData<T>,
}

impl<'de, T: Spelling> Visitor<'de> for Optional<'_, T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value, or `false` for none")
    }

    fn visit_none<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_bool<E: Error>(self, is_on: bool) -> Result<Option<T>, E> {
        if is_on { Err(E::invalid_value(Unexpected::Bool(true), &self)) } else { Ok(None) }
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        T::read(from, self.given).map(Some)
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
