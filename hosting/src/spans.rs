//! Spans for the feature `tracing`. Without it they compile to nothing.

/// Runs the work in a span with this name, and gives its value.
macro_rules! in_span {
    ($name:literal, $work:expr) => {{
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!(target: "targeting_hosting", $name).entered();
        $work
    }};
}

pub(crate) use in_span;
