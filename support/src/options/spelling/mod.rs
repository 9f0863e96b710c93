//! How config files spell values, and how a file's keys are laid over other values.
//!
//! Every file is read as a layer: values, with a [`Given`] that says which keys it had. A key's type decides
//! its spelling, unless the key names one of the modules here.

mod collections;
mod inheritance;
mod numbers;
mod optional;
mod shape;
mod table;

use alloc::string::String;

use serde::{Deserializer, Serializer};

pub use self::{
    inheritance::{BadParent, Pass, visit_heirs},
    numbers::{count_as_float, zero_is_none},
    shape::{Key, Shape},
    table::{EXTENDS, Table, read_table},
};
use super::Given;

/// How a config file spells a value of this type.
pub trait Spelling: Clone {
    /// What it looks like, for a schema.
    const SHAPE: Shape;

    /// Reads a value, and notes which keys it had, if it has keys.
    fn read<'de, D: Deserializer<'de>>(from: D, given: &mut Given) -> Result<Self, D::Error>;

    /// Writes a whole value, in a way that [`read`](Self::read) accepts.
    fn write<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error>;

    /// Reads it as the value of a name in a map. `None` takes that name out of the map below.
    fn read_named<'de, D: Deserializer<'de>>(
        from: D,
        given: &mut Given,
    ) -> Result<Option<Self>, D::Error> {
        if from.is_human_readable() {
            Option::read(from, given)
        } else {
            Self::read(from, given).map(Some)
        }
    }

    /// Takes the given keys from `layer`. A value that has no keys, such as a list, is replaced.
    fn lay(&mut self, layer: &Self, _given: &Given) {
        self.clone_from(layer);
    }

    /// The value with these keys alone, and defaults for the rest.
    fn only(&self, _given: &Given) -> Self {
        self.clone()
    }

    /// Runs a pass over the named entries in it that can extend each other.
    fn inherit(&mut self, _given: &mut Given, _pass: Pass) -> Result<(), BadParent> {
        Ok(())
    }
}

/// The usual spelling.
pub mod by_type {
    use super::*;

    /// Reads a value of a layer.
    pub fn read<'de, D: Deserializer<'de>, T: Spelling>(
        from: D,
        given: &mut Given,
    ) -> Result<T, D::Error> {
        T::read(from, given)
    }

    /// Reads a whole value, with what its entries inherit, for `#[serde(with = ...)]`.
    pub fn deserialize<'de, D: Deserializer<'de>, T: Spelling>(from: D) -> Result<T, D::Error> {
        let mut given = Given::default();
        let mut value = T::read(from, &mut given)?;
        value.inherit(&mut given, Pass::Inherit).map_err(serde::de::Error::custom)?;
        Ok(value)
    }

    /// Writes a value.
    pub fn serialize<S: Serializer>(value: &impl Spelling, to: S) -> Result<S::Ok, S::Error> {
        value.write(to)
    }
}

crate::plain_spelling!(bool = Shape::Switch, String = Shape::Text, [f32; 3] = Shape::Point);
