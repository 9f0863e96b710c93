//! Cloning into memory that is already allocated, which keeps checkpoints cheap.

/// Implements `Clone` field by field, since a derived `clone_from` reuses none of the old memory.
///
/// A field that is left off the list does not compile.
#[macro_export]
macro_rules! clone_reusing {
    ($name:ident<$($parameter:ident),+> { $($field:ident),+ $(,)? }) => {
        impl<$($parameter: Clone),+> Clone for $name<$($parameter),+> {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}
