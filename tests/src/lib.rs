//! What the tests, the fuzz targets and the wasm check share.
