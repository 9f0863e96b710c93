//! Constructors for events, which are `non_exhaustive` and so cannot be written out by a game's tests.

/// Gives an event type a constructor for each listed variant, named as the variant is in snake case.
#[macro_export]
macro_rules! event_constructors {
    ($event:ident<$id:ident> { $($variant:ident { $($field:ident: $type:ty),* $(,)? }),* $(,)? }) => {
        $crate::options::paste! {
            impl<$id> $event<$id> {$(
                #[doc = "Makes a [`" $variant "`](Self::" $variant "), for testing the code that handles it."]
                pub fn [<$variant:snake>]($($field: $type),*) -> Self {
                    Self::$variant { $($field),* }
                }
            )*}
        }
    };
}
