//! Why a recorder refuses.

use thiserror::Error;

/// Why a [`Recorder`](crate::Recorder) kept no frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RecordError {
    /// One frame, with the events, notes and marks since the last call, is larger than the whole cap.
    #[error(
        "one frame and its notes take {bytes} bytes, and the recorder's cap is {max_bytes}: \
         raise the cap, or record a zone or an area"
    )]
    #[non_exhaustive]
    FrameTooLarge {
        /// What it would take.
        bytes: usize,
        /// The cap.
        max_bytes: usize,
    },
}
