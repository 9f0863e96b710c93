//! Messages as postcard bytes.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use serde::{Serialize, de::DeserializeOwned};
use thiserror::Error;

use super::message::{PROTOCOL_VERSION, Request, Update};

/// Why a message could not be encoded or decoded.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum MessageError {
    /// The message has this other protocol version. The sender is probably running a different
    /// release.
    #[error("the message has protocol version {0}, and this release speaks {PROTOCOL_VERSION}")]
    UnsupportedVersion(u16),
    /// This many bytes were left over after a complete message.
    #[error("{0} bytes are left over after the message")]
    TrailingBytes(usize),
    /// The bytes are truncated or are not a message, or your id type's serde code failed.
    #[error("the bytes do not fit the message or the id type: {0}")]
    Malformed(String),
}

macro_rules! message_bytes {
    ($($message:ident)*) => {$(
        impl<Id> $message<Id> {
            /// Encodes the message in the postcard format.
            ///
            /// # Errors
            ///
            /// [`MessageError::Malformed`], only if your id type fails to serialise.
            pub fn to_bytes(&self) -> Result<Vec<u8>, MessageError>
            where
                Id: Serialize,
            {
                postcard::to_allocvec(self).map_err(malformed)
            }

            /// Decodes exactly one message from the postcard format.
            ///
            /// # Errors
            ///
            /// [`MessageError::UnsupportedVersion`] if the message has another protocol version,
            /// even if the rest cannot be decoded. Another error if the bytes are not exactly one
            /// message.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, MessageError>
            where
                Id: DeserializeOwned,
            {
                decode(bytes)
            }
        }
    )*};
}

message_bytes!(Request Update);

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, MessageError> {
    // Every version starts with its number, so that can be read when nothing after it can.
    let (version, _) = postcard::take_from_bytes::<u16>(bytes).map_err(malformed)?;
    if version != PROTOCOL_VERSION {
        return Err(MessageError::UnsupportedVersion(version));
    }
    match postcard::take_from_bytes(bytes).map_err(malformed)? {
        (message, []) => Ok(message),
        (_, rest) => Err(MessageError::TrailingBytes(rest.len())),
    }
}

fn malformed(error: postcard::Error) -> MessageError {
    MessageError::Malformed(error.to_string())
}
