//! Config files. Each is read as a layer, and a whole config is a layer over nothing.

mod keys;
mod layer;
#[cfg(feature = "schemars")]
mod schema;
mod sections;

pub use self::layer::{ConfigLayer, ExtendsError};
