//! Reading a table with fixed keys, such as a section or a weapon.

use alloc::{format, string::String, vec::Vec};
use core::{fmt, marker::PhantomData};

use serde::{
    Deserializer,
    de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor},
};

use super::{Given, Key, Shape, Spelling};
use crate::options::{Parent, nearest};

/// A struct of options. [`options!`](crate::options!) implements it.
pub trait Table: Default {
    /// The struct's name, which RON may spell out.
    const NAME: &str;
    /// Its keys, in the order in which they are written.
    const KEYS: &[Key];
    /// Every name and alias, for `serde(flatten)`, which hands over only the keys that it is told of.
    const SPELLINGS: &[&str];

    /// Reads the value of the key with this name, which is one of [`KEYS`](Self::KEYS).
    fn read_key<'de, D: Deserializer<'de>>(
        &mut self,
        name: &str,
        from: D,
        given: &mut Given,
    ) -> Result<(), D::Error>;
}

/// The key with which a named entry says whose keys it starts from.
pub const EXTENDS: Key = Key {
    name: "extends",
    alias: "Extends",
    doc: "The entry that it takes every other key from. For a weapon or a profile, that can be `default`.",
    shape: <Option<String>>::SHAPE,
};

/// Reads a table, in which a missing key takes its default. `parent_key` is one more key that it may have,
/// which names what it starts from.
pub fn read_table<'de, D: Deserializer<'de>, T: Table>(
    from: D,
    given: &mut Given,
    parent_key: Option<&'static Key>,
) -> Result<T, D::Error> {
    let keys = Keys { own: T::KEYS, parent_key };
    from.deserialize_struct(T::NAME, T::SPELLINGS, TableVisitor { keys, given, table: PhantomData })
}

struct TableVisitor<'a, T> {
    keys: Keys,
    given: &'a mut Given,
    table: PhantomData<T>,
}

impl<'de, T: Table> Visitor<'de> for TableVisitor<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<T, A::Error> {
        let mut table = T::default();
        while let Some(key) = entries.next_key_seed(self.keys)? {
            let is_parent = self.keys.parent_key.is_some_and(|parent| parent.name == key.name);
            let is_repeated = if is_parent {
                self.given.parent != Parent::Unsaid
            } else {
                self.given.get(key.name).is_some()
            };
            if is_repeated {
                return Err(Error::duplicate_field(key.name));
            }
            if is_parent {
                self.given.parent = entries.next_value_seed(ParentName(key.shape))?;
            } else {
                entries.next_value_seed(Value { table: &mut table, key, given: self.given })?;
            }
        }
        Ok(table)
    }

    /// A binary format has the values in order, with no names.
    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<T, A::Error> {
        let mut table = T::default();
        for key in T::KEYS {
            if values
                .next_element_seed(Value { table: &mut table, key, given: self.given })?
                .is_none()
            {
                break;
            }
        }
        Ok(table)
    }
}

/// Reads one value into its table.
struct Value<'a, T> {
    table: &'a mut T,
    key: &'static Key,
    given: &'a mut Given,
}

impl<'de, T: Table> DeserializeSeed<'de> for Value<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.table.read_key(self.key.name, from, self.given.add(self.key.name))
    }
}

/// Reads the name of a parent. If only certain words will do, it is checked here, where the format knows the line.
struct ParentName(Shape);

impl<'de> DeserializeSeed<'de> for ParentName {
    type Value = Parent;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Parent, D::Error> {
        let Some(name) = Option::<String>::read(from, &mut Given::default())? else {
            return Ok(Parent::Nobody);
        };
        let Shape::Optional(Shape::Words(words)) = self.0 else { return Ok(Parent::Named(name)) };
        match words.iter().find(|word| word.eq_ignore_ascii_case(&name)) {
            Some(&word) => Ok(Parent::Named(word.into())),
            None => Err(Error::unknown_variant(&name, words)),
        }
    }
}

/// Reads the name of a key, and finds it among these.
#[derive(Clone, Copy)]
struct Keys {
    own: &'static [Key],
    parent_key: Option<&'static Key>,
}

impl<'de> DeserializeSeed<'de> for Keys {
    type Value = &'static Key;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<&'static Key, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Keys {
    type Value = &'static Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a key")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<&'static Key, E> {
        let keys = || self.parent_key.into_iter().chain(self.own);
        keys().find(|key| key.name == name || key.alias == name).ok_or_else(|| {
            let hint = nearest(name, keys().map(|key| key.name))
                .map_or(String::new(), |key| format!(" Did you mean `{key}`?"));
            let all = Vec::from_iter(keys().map(|key| key.name)).join("`, `");
            E::custom(format_args!("unknown field `{name}`.{hint} The keys here are `{all}`"))
        })
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<&'static Key, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    /// Packed CBOR numbers the keys.
    fn visit_u64<E: Error>(self, index: u64) -> Result<&'static Key, E> {
        let key = usize::try_from(index).ok().and_then(|index| self.own.get(index));
        key.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(index), &self))
    }
}

/// The part of [`options!`](crate::options!) that reads a struct, and lays one over another.
#[macro_export]
macro_rules! spelt_as_table {
    ($name:ident {$(
        $(#[doc = $doc:literal])* $field:ident: $type:ty, $key:ident $spelling:ident [$($extends:ident)?]
    )*}) => { $crate::options::paste! { const _: () = {
        use serde::{Deserializer, Serializer};
        use $crate::options::{Given, spelling::{self, BadParent, Key, Pass, Shape, Spelling, Table}};

        #[doc(hidden)]
        impl Table for $name {
            const NAME: &str = stringify!($name);
            const KEYS: &[Key] = &[$(Key {
                name: stringify!($key),
                alias: stringify!([<$key:camel>]),
                doc: concat!($($doc),*),
                shape: <$type as Spelling>::SHAPE,
            }),*];
            const SPELLINGS: &[&str] = &[$(stringify!($key), stringify!([<$key:camel>])),*];

            fn read_key<'de, D: Deserializer<'de>>(&mut self, name: &str, from: D, given: &mut Given) -> Result<(), D::Error> {
                match name {
                    $(stringify!($key) => self.$field = spelling::$spelling::read(from, given)?,)*
                    _ => {}
                }
                Ok(())
            }
        }

        #[doc(hidden)]
        impl Spelling for $name {
            const SHAPE: Shape = Shape::Table { name: Self::NAME, keys: Self::KEYS, needs_all: false };

            fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Self, D::Error> {
                spelling::read_table(from, given, None)
            }

            fn read_named<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Option<Self>, D::Error> {
                spelling::read_table(from, given, Some(&spelling::EXTENDS)).map(Some)
            }

            fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(self, to)
            }

            fn only(&self, given: &Given) -> Self {
                let mut own = Self::default();
                $(if let Some(given) = given.get(stringify!($key)) {
                    own.$field = self.$field.only(given);
                })*
                own
            }

            fn lay(&mut self, layer: &Self, given: &Given) {
                $(if let Some(given) = given.get(stringify!($key)) {
                    self.$field.lay(&layer.$field, given);
                })*
            }

            #[allow(unused_variables, reason = "a table need not have named entries")]
            fn inherit(&mut self, given: &mut Given, pass: Pass) -> Result<(), BadParent> {
                $($(
                    let default = $crate::spelt_as_table!(@parent $extends self);
                    spelling::visit_heirs(given, stringify!($key), &mut self.$field, default, pass)?;
                )?)*
                Ok(())
            }
        }

        // It is spelt as serde's derive spells it, which is how the released API lists it.
        impl<'de> serde::Deserialize<'de> for $name where $name: Default {
            fn deserialize<__D>(from: __D) -> Result<Self, __D::Error> where __D: Deserializer<'de> {
                spelling::by_type::deserialize(from)
            }
        }
    };}};
    (@parent default $section:ident) => { Some($section.base()) };
    (@parent others $section:ident) => { None };
}
