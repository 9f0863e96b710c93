//! Offering crate-private methods to the host, through a trait that games have no reason to import.

/// Declares a trait whose methods call the crate-private methods of the same names on one type.
///
/// Rust has no visibility for "this crate and that one". With this, a core lists what the host may
/// call in its `for_hosts` module, and a game that does not import the trait never sees those methods.
#[macro_export]
macro_rules! host_only {
    (
        $(#[$doc:meta])*
        pub trait $name:ident<$id:ident: $bound:ident> for $type:ty {$(
            $(#[$method_doc:meta])*
            fn $method:ident $(<$generic:ident: $generic_bound:ident>)?
                (&$($receiver:ident)+ $(, $argument:ident: $argument_type:ty)* $(,)?) $(-> $result:ty)?;
        )*}
    ) => {
        $(#[$doc])*
        pub trait $name<$id: $bound> {$(
            $(#[$method_doc])*
            fn $method $(<$generic: $generic_bound>)? (&$($receiver)+ $(, $argument: $argument_type)*) $(-> $result)?;
        )*}

        impl<$id: $bound> $name<$id> for $type {$(
            #[inline]
            fn $method $(<$generic: $generic_bound>)? (&$($receiver)+ $(, $argument: $argument_type)*) $(-> $result)? {
                // An inherent method takes precedence over this one, so this does not recurse.
                Self::$method($crate::host_only!(@self $($receiver)+) $(, $argument)*)
            }
        )*}
    };
    (@self mut $receiver:ident) => { $receiver };
    (@self $receiver:ident) => { $receiver };
}
