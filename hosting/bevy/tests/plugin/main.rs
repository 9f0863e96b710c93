//! The plugin in a headless `App`, with a fixed step of 250 ms under frames of 16 ms.

mod bad_input;
mod components;
mod game;
mod removals;
mod seams;
mod transforms;
