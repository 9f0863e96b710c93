//! Lists, which a layer replaces, and maps by name, which it changes one name at a time.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeSeed, MapAccess, Visitor},
};

use super::{Given, Shape, Spelling, by_type};

impl<T: Spelling> Spelling for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);

    fn read<'de, D: Deserializer<'de>>(from: D, _: &mut Given) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(|Read(value)| value).collect())
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter().map(Write))
    }
}

impl<T: Spelling> Spelling for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Named(&T::SHAPE);

    fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Self, D::Error> {
        from.deserialize_map(Names { given, value: PhantomData })
    }

    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter().map(|(name, value)| (name, Write(value))))
    }

    fn only(&self, given: &Given) -> Self {
        given
            .keys()
            .filter_map(|(name, given)| Some((name.into(), self.get(name)?.only(given))))
            .collect()
    }

    fn lay(&mut self, layer: &Self, given: &Given) {
        for (name, given) in given.keys() {
            match (self.get_mut(name), layer.get(name)) {
                (Some(value), Some(layer)) => value.lay(layer, given),
                (None, Some(layer)) => _ = self.insert(name.into(), layer.clone()),
                (_, None) => _ = self.remove(name),
            }
        }
    }
}

struct Names<'a, T> {
    given: &'a mut Given,
    value: PhantomData<T>,
}

impl<'de, T: Spelling> Visitor<'de> for Names<'_, T> {
    type Value = BTreeMap<String, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut names: A) -> Result<Self::Value, A::Error> {
        let mut values = BTreeMap::new();
        while let Some(name) = names.next_key::<String>()? {
            // Of two entries with one name, the later stands alone.
            let given = self.given.add(&name);
            *given = Given::default();
            match names.next_value_seed(Named { given, value: PhantomData })? {
                Some(value) => values.insert(name, value),
                None => values.remove(&name),
            };
        }
        Ok(values)
    }
}

struct Named<'a, T> {
    given: &'a mut Given,
    value: PhantomData<T>,
}

impl<'de, T: Spelling> DeserializeSeed<'de> for Named<'_, T> {
    type Value = Option<T>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        T::read_named(from, self.given)
    }
}

/// This and [`Write`] carry a value's spelling through serde's own collections.
struct Read<T>(T);

impl<'de, T: Spelling> Deserialize<'de> for Read<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        by_type::deserialize(from).map(Self)
    }
}

pub(super) struct Write<'a, T>(pub(super) &'a T);

impl<T: Spelling> Serialize for Write<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.write(to)
    }
}
