//! What the tests, the benchmarks, the fuzz targets and the wasm check share.

pub mod dice;
pub mod fight;
pub mod hostile_input;
