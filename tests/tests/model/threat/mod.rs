//! Threat: its model, its random operations, and the test of the tables alone.

mod alone;
pub mod compare;
pub mod draw;
pub mod model;
pub mod operation;
pub mod scores;
pub mod table;
