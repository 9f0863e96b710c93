//! The plugin in a headless `App`, with a fixed step of 250 ms under frames of 16 ms.

mod bad_input;
mod components;
mod game;
mod mounted;
mod orders;
mod outputs;
mod removals;
#[cfg(feature = "serde")]
mod saving;
mod seams;
mod setup;
mod transforms;
