//! A checked binary encoding of snapshots and hand-offs.
//!
//! The bytes are postcard, followed by their XXH64 as 8 little-endian bytes.

use serde::{Serialize, de::DeserializeOwned};
use thiserror::Error;
use xxhash_rust::xxh64::xxh64;

use super::{
    Handoff, HostSnapshot,
    tag::{HandoffTag, SnapshotTag, expect_tag},
};

/// Why a snapshot or a hand-off could not be encoded as bytes, or decoded from them.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum BytesError {
    /// The data is cut short or damaged: its checksum does not match.
    #[error("the data is cut short or damaged")]
    Damaged,
    /// The data is intact, but a later release wrote it. This holds its format version.
    #[error("the data has format version {0}, which this release cannot read")]
    Newer(u32),
    /// The data is intact but is not of the expected type, or your id type's serde code failed.
    #[error("the data does not fit the format or the id type: {0}")]
    Malformed(String),
}

impl<Id: Serialize> HostSnapshot<Id> {
    pub(crate) fn digest(&self) -> Result<u64, BytesError> {
        Ok(checksum(&postcard::to_allocvec(self).map_err(malformed)?))
    }
}

macro_rules! checked_bytes {
    ($($stored:ident: $tag:ident),*) => {$(
        impl<Id> $stored<Id> {
            /// Encodes it as compact bytes, with a checksum that detects damage.
            ///
            /// You can also serialise it to JSON or postcard through serde, but those have no checksum.
            ///
            /// # Errors
            ///
            /// If the id type fails to serialise.
            pub fn to_bytes(&self) -> Result<Vec<u8>, BytesError>
            where
                Id: Serialize,
            {
                let mut bytes = postcard::to_allocvec(self).map_err(malformed)?;
                bytes.extend(checksum(&bytes).to_le_bytes());
                Ok(bytes)
            }

            /// Decodes what [`to_bytes`](Self::to_bytes) made.
            ///
            /// # Errors
            ///
            /// If the data is damaged, is from a later release, or is not of this type.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, BytesError>
            where
                Id: DeserializeOwned,
            {
                decode(bytes, $tag::WORD)
            }
        }
    )*};
}

checked_bytes!(HostSnapshot: SnapshotTag, Handoff: HandoffTag);

fn decode<T: DeserializeOwned>(bytes: &[u8], wanted: &str) -> Result<T, BytesError> {
    let whole =
        bytes.split_last_chunk().filter(|&(body, sum)| checksum(body) == u64::from_le_bytes(*sum));
    let (body, _) = whole.ok_or(BytesError::Damaged)?;
    // The body starts with the version's place in its enum.
    match postcard::take_from_bytes::<u32>(body).map_err(malformed)? {
        (0, _) => {}
        (1 | 2, rest) => {
            // postcard drops the text of an error, so the tag is read here too.
            let (found, _) = postcard::take_from_bytes(rest).map_err(malformed)?;
            expect_tag(found, wanted).map_err(BytesError::Malformed)?;
        }
        (place, _) => return Err(BytesError::Newer(place.saturating_add(1))),
    }
    match postcard::take_from_bytes(body).map_err(malformed)? {
        (value, []) => Ok(value),
        _ => Err(BytesError::Malformed("bytes are left over".into())),
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    xxh64(bytes, 0)
}

fn malformed(error: postcard::Error) -> BytesError {
    BytesError::Malformed(error.to_string())
}
