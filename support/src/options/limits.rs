//! The range that a key's value must be in.

/// A key whose value is out of range. Each core converts it to its own public error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InvalidOption {
    /// The key, as a config file spells it.
    pub option: &'static str,
    /// The number that is out of range.
    pub value: f64,
    /// What is allowed, in words.
    pub expected: &'static str,
}

/// An inclusive range, with the words that an error uses for it. NaN is in no range.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    min: f64,
    max: f64,
    expected: &'static str,
}

impl Limits {
    /// For a distance or an amount.
    pub const NOT_NEGATIVE: Self =
        Self { min: 0.0, max: f64::MAX, expected: "finite and 0 or more" };
    /// For a count that cannot be 0.
    pub const AT_LEAST_ONE: Self = Self { min: 1.0, max: f64::MAX, expected: "1 or more" };
    /// For the full angle of a cone, in degrees.
    pub const ANGLE: Self = Self { min: 0.0, max: 360.0, expected: "from 0 to 360" };

    /// From `min` to `max`. `expected` ends the sentence "The key must be …".
    pub fn new(min: impl Into<f64>, max: impl Into<f64>, expected: &'static str) -> Self {
        Self { min: min.into(), max: max.into(), expected }
    }

    /// Checks every number in a key's value.
    pub fn check(self, option: &'static str, value: &impl Numbers) -> Result<(), InvalidOption> {
        match value.numbers().find(|number| !(self.min..=self.max).contains(number)) {
            Some(value) => Err(InvalidOption { option, value, expected: self.expected }),
            None => Ok(()),
        }
    }
}

/// A value that can be checked against [`Limits`].
pub trait Numbers {
    /// The numbers in it. A key that is left out has none, and so always passes.
    fn numbers(&self) -> impl Iterator<Item = f64>;
}

macro_rules! single_numbers {
    ($($type:ty),*) => {$(
        impl Numbers for $type {
            fn numbers(&self) -> impl Iterator<Item = f64> {
                core::iter::once((*self).into())
            }
        }
    )*};
}

single_numbers!(u32, f32, f64);

impl<T: Numbers> Numbers for Option<T> {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.iter().flat_map(T::numbers)
    }
}

impl<T: Numbers> Numbers for [T; 3] {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.iter().flat_map(T::numbers)
    }
}
