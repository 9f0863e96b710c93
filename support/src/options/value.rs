//! The types that a key can have.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{hash::Hash, time::Duration};

use crate::checksum::Checksum;

/// The value of a key, or a whole set of options. Floats have no `Hash`, so this stands in for it.
pub trait OptionValue {
    /// Feeds the value to a checksum. Equal values feed the same.
    fn hash_value(&self, sum: &mut Checksum);
}

/// Lets types that have `Hash`, and serde's traits under the feature `serde`, be the values of keys. Each is
/// followed by its `Shape`, as in `Axis = Shape::Words(&["x", "y", "z"])`.
#[macro_export]
macro_rules! plain_values {
    ($($type:ty = $shape:expr),*) => {$(
        #[doc(hidden)]
        impl $crate::options::OptionValue for $type {
            fn hash_value(&self, sum: &mut $crate::Checksum) {
                core::hash::Hash::hash(self, sum);
            }
        }

        $crate::plain_spelling!($type = $shape);
    )*};
}

/// Lets config files spell types as their serde traits do.
#[macro_export]
macro_rules! plain_spelling {
    ($($type:ty = $shape:expr),*) => {$(
        #[cfg(feature = "serde")]
        #[doc(hidden)]
        impl $crate::options::spelling::Spelling for $type {
            const SHAPE: $crate::options::spelling::Shape = {
                #[allow(unused_imports, reason = "most shapes need no key")]
                use $crate::options::spelling::{Key, Shape};
                $shape
            };

            fn read<'de, D: serde::Deserializer<'de>>(from: D, _: &mut $crate::options::Given) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(from)
            }

            fn write<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(self, to)
            }
        }
    )*};
}

macro_rules! hashed {
    ($($type:ty),*) => {$(
        impl OptionValue for $type {
            fn hash_value(&self, sum: &mut Checksum) {
                self.hash(sum);
            }
        }
    )*};
}

hashed!(bool, u16, u32, u64, Duration, String);

impl OptionValue for f64 {
    fn hash_value(&self, sum: &mut Checksum) {
        // Adding 0 turns -0 into 0, which it equals.
        (self + 0.0).to_bits().hash(sum);
    }
}

impl OptionValue for f32 {
    fn hash_value(&self, sum: &mut Checksum) {
        f64::from(*self).hash_value(sum);
    }
}

impl<T: OptionValue> OptionValue for Option<T> {
    fn hash_value(&self, sum: &mut Checksum) {
        hash_list(self.as_slice(), sum);
    }
}

impl<T: OptionValue> OptionValue for [T; 3] {
    fn hash_value(&self, sum: &mut Checksum) {
        hash_list(self, sum);
    }
}

impl<T: OptionValue> OptionValue for Vec<T> {
    fn hash_value(&self, sum: &mut Checksum) {
        hash_list(self, sum);
    }
}

impl<T: OptionValue> OptionValue for BTreeMap<String, T> {
    fn hash_value(&self, sum: &mut Checksum) {
        self.len().hash(sum);
        for (name, value) in self {
            name.hash(sum);
            value.hash_value(sum);
        }
    }
}

fn hash_list(values: &[impl OptionValue], sum: &mut Checksum) {
    values.len().hash(sum);
    values.iter().for_each(|value| value.hash_value(sum));
}
