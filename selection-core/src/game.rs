//! How seams name the game state that they borrow.

use core::marker::PhantomData;

/// Names the state that seams borrow for the length of a call.
///
/// Use `()` for none and [`Plain`] for an ordinary type. Implement it on a marker of your own when
/// the state has lifetimes, as a Bevy `SystemParam` does.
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
    message = "`{Self}` is not a `Game`, which is a marker that names the state that seams borrow",
    label = "write `Plain<{Self}>` here",
    note = "for state with lifetimes, implement `Game` on a marker type of your own"
)]
pub trait Game: 'static {
    /// What the game passes to a call, and seams receive by reference.
    type State<'w, 's>: ?Sized;
}

impl Game for () {
    type State<'w, 's> = ();
}

/// The [`Game`] whose state is a `T`.
#[derive(Debug)]
pub struct Plain<T: ?Sized>(PhantomData<fn(&T)>);

impl<T: ?Sized + 'static> Game for Plain<T> {
    type State<'w, 's> = T;
}
