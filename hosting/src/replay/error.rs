//! Why a recorder refuses.

use thiserror::Error;

/// Why a [`Recorder`](crate::Recorder) could not record a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RecordError {
    /// One frame, with the events, notes and marks since the last call, is larger than the recorder's memory limit.
    #[error(
        "one frame and its notes take {bytes} bytes, and the recorder's cap is {max_bytes}: \
         raise the cap, or record a zone or an area"
    )]
    #[non_exhaustive]
    FrameTooLarge {
        /// The memory that the frame needs, in bytes.
        bytes: usize,
        /// The recorder's limit, in bytes.
        max_bytes: usize,
    },
}
