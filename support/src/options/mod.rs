//! Option keys, each declared once. Start at [`options!`](crate::options!).

mod declare;
mod limits;
#[cfg(feature = "serde")]
pub mod spelling;
mod value;
mod words;

pub use pastey::paste;

pub use self::{
    limits::{InvalidOption, Limits, Numbers},
    value::OptionValue,
};
