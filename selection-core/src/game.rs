//! How hooks name the game state that they borrow.

use core::marker::PhantomData;

/// A marker type that names the game state that your hooks borrow during a call.
///
/// Use `()` for no state, and [`Plain`] for an ordinary type. If your state has lifetimes, as a
/// Bevy `SystemParam` does, implement this trait on a marker type of your own.
///
/// ```
/// use selection_core::Game;
///
/// struct Frame<'w> {
///     health: &'w mut [f64],
/// }
///
/// struct Borrowing;
///
/// impl Game for Borrowing {
///     type State<'w, 's> = Frame<'w>;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Game`, which is a marker that names the state that hooks borrow",
    label = "write `Plain<{Self}>` here",
    note = "for state with lifetimes, implement `Game` on a marker type of your own"
)]
pub trait Game: 'static {
    /// The state that you pass to a call, and that your hooks receive by reference.
    type State<'w, 's>: ?Sized;
}

impl Game for () {
    type State<'w, 's> = ();
}

/// The [`Game`] marker for an ordinary state type: with `Plain<T>`, your hooks receive a `T`.
#[derive(Debug)]
pub struct Plain<T: ?Sized>(PhantomData<fn(&T)>);

impl<T: ?Sized + 'static> Game for Plain<T> {
    type State<'w, 's> = T;
}
