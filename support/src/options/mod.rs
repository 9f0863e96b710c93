//! Option keys, each declared once. Start at [`options!`](crate::options!).

mod declare;
mod given;
mod limits;
mod nearest;
#[cfg(feature = "serde")]
pub mod spelling;
mod value;
mod words;

pub use pastey::paste;

pub use self::{
    given::{Given, Parent},
    limits::{InvalidOption, Limits, Numbers},
    nearest::nearest,
    value::OptionValue,
};
