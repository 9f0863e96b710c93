#![cfg_attr(feature = "bevy_0_20", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "bevy_0_20"),
    doc = "A Bevy plugin for combat targeting. Turn on the feature for your Bevy: `bevy_0_20`."
)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

// A module for each version of Bevy, so that turning on a second feature changes no name.
#[cfg(feature = "bevy_0_20")]
pub mod bevy_0_20;

pub use targeting_hosting;

/// Compiles the examples of the plugin's page.
#[cfg(all(doctest, feature = "bevy_0_20", feature = "serde"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
