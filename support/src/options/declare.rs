//! The macro that declares a set of options.

/// Declares a struct of options, with one entry for each key.
///
/// An entry gives the field, its default, its getter and `with_` setter, its name and PascalCase alias
/// in config files, its check in `check_limits`, and its part in [`OptionValue`](crate::options::OptionValue).
///
/// ```
/// # #![allow(unexpected_cfgs)]
/// use std::time::Duration;
/// use targeting_support::{options, options::Limits};
///
/// options! {
///     /// A bow.
///     pub struct Bow {
///         /// How far it shoots.
///         range: f32 = 30.0, limits(Limits::NOT_NEGATIVE);
///         /// Nothing nearer can be hit.
///         min_range: f32 = 0.0, limits(Limits::new(0.0, *range, "from 0 to `range`"));
///         /// The time between shots.
///         cooldown: Duration = Duration::from_secs(1), key(cooldown_seconds);
///     }
/// }
///
/// let error = Bow::default().with_min_range(40.0).check_limits().unwrap_err();
/// assert_eq!(error.option, "min_range");
/// ```
///
/// These may follow the default, in this order:
///
/// | Clause | Meaning |
/// | --- | --- |
/// | `key(name)` | The name in config files, if it is not the field's. |
/// | `spelling(module)` | A module of `options::spelling` to use in place of the type's own spelling. |
/// | `limits(a, ...)` | Ranges that the value must be in. They can read every other key by its name. |
/// | `accessors(by_hand)` | No getter or setter is made, as for a value that is not `Copy`. |
/// | `extends(default)`, `extends(others)` | It is a map of entries that can extend each other, and `base` or not. |
///
/// A second struct, `pub struct Section: Bow { ... }`, has every key of the first and then its own, and
/// its method `base` gives the first. Methods in `impl both { ... }` are added to the two.
/// `serde(flatten)` would share keys too, but cannot refuse unknown ones.
#[macro_export]
macro_rules! options {
    (
        $(#[$($base_meta:tt)*])* pub struct $base:ident { $($shared:tt)* }
        $(#[$($meta:tt)*])* pub struct $name:ident: $same_base:ident { $($own:tt)* }
        $(impl both { $($methods:tt)* })?
    ) => {
        $crate::options! { $(#[$($base_meta)*])* pub struct $base { $($shared)* } }
        $crate::options! { $(#[$($meta)*])* pub struct $name { $($shared)* $($own)* } }
        $crate::options! { @base $name $same_base $($shared)* }
        $(impl $base { $($methods)* } impl $name { $($methods)* })?
    };

    (
        $(#[$($meta:tt)*])* pub struct $name:ident {$(
            $(#[doc = $doc:literal])*
            $field:ident: $type:ident $(<$($inner:ty),+>)? = $default:expr
            $(, key($key:ident))? $(, spelling($spelling:ident))? $(, limits($($limits:expr),+ $(,)?))?
            $(, accessors($by_hand:ident))? $(, extends($extends:ident))?;
        )*}
    ) => {
        // Each optional clause is followed by its default, and the next rule takes the first of the two.
        $crate::options! { @struct $(#[$($meta)*])* $name {$(
            $(#[doc = $doc])* $field: $type $(<$($inner),+>)? = $default,
            [$($key)? $field] [$($spelling)? by_type]
            [$($($limits),+)?] [$($extends)?]
        )*}}

        impl $name {
            $($crate::options! { @accessors [$($by_hand)?] $(#[doc = $doc])* $field: $type $(<$($inner),+>)? })*
        }
    };

    (
        @struct $(#[$($meta:tt)*])* $name:ident {$(
            $(#[doc = $doc:literal])* $field:ident: $type:ty = $default:expr,
            [$key:ident $($_field:ident)?] [$spelling:ident $($_by_type:ident)?] [$($limits:expr),*] [$($extends:ident)?]
        )*}
    ) => {
        $crate::options::paste! {
            $(#[$($meta)*])*
            #[derive(Clone, Debug, PartialEq)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize))]
            pub struct $name {$(
                $(#[doc = $doc])*
                #[cfg_attr(feature = "serde", serde(rename = "" $key, with = "targeting_support::options::spelling::" $spelling))]
                pub(crate) $field: $type,
            )*}
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            /// Names the first key that is out of its limits.
            #[allow(unused_variables, dead_code, reason = "a key need not have limits")]
            pub(crate) fn check_limits(&self) -> Result<(), $crate::options::InvalidOption> {
                let Self { $($field),* } = self;
                $($($limits.check(stringify!($key), $field)?;)*)*
                Ok(())
            }
        }

        #[doc(hidden)]
        impl $crate::options::OptionValue for $name {
            fn hash_value(&self, sum: &mut $crate::Checksum) {
                $($crate::options::OptionValue::hash_value(&self.$field, sum);)*
            }
        }

        #[cfg(feature = "serde")]
        $crate::spelt_as_table! { $name {$($(#[doc = $doc])* $field: $type, $key $spelling [$($extends)?])*} }
    };

    (@accessors [by_hand] $($entry:tt)*) => {};
    // The setter of an optional key takes the bare value.
    (@accessors [] $(#[$doc:meta])* $field:ident: Option<$type:ty>) => {
        $crate::options! { @accessors $(#[$doc])* $field: Option<$type>, |value: $type| Some(value) }
    };
    (@accessors [] $(#[$doc:meta])* $field:ident: $type:ty) => {
        $crate::options! { @accessors $(#[$doc])* $field: $type, |value: $type| value }
    };
    (@accessors $(#[$doc:meta])* $field:ident: $type:ty, |$value:ident: $given:ty| $new:expr) => {
        $(#[$doc])*
        #[inline]
        pub fn $field(&self) -> $type {
            self.$field
        }

        $crate::options::paste! {
            $(#[$doc])*
            pub fn [<with_ $field>](mut self, $value: $given) -> Self {
                self.$field = $new;
                self
            }
        }
    };

    (@base $name:ident $base:ident $($(#[$doc:meta])* $field:ident: $type:ty = $($clause:expr),+;)*) => {
        impl $name {
            /// The keys that it shares with the smaller struct.
            pub(crate) fn base(&self) -> $base {
                $base { $($field: Clone::clone(&self.$field),)* }
            }
        }
    };
}
