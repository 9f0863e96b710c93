//! Messages as postcard bytes.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use serde::{Serialize, de::DeserializeOwned};
use thiserror::Error;

use super::message::{PROTOCOL_VERSION, Request, Update};

/// Why a message could not be turned into bytes, or read from them.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum MessageError {
    /// It is in this protocol version. Its sender is not broken, but of another release.
    #[error("the message has protocol version {0}, and this release speaks {PROTOCOL_VERSION}")]
    UnsupportedVersion(u16),
    /// This many bytes follow a whole message.
    #[error("{0} bytes are left over after the message")]
    TrailingBytes(usize),
    /// It is cut short or something else, or the id type's own serde code failed.
    #[error("the bytes do not fit the message or the id type: {0}")]
    Malformed(String),
}

macro_rules! message_bytes {
    ($($message:ident)*) => {$(
        impl<Id> $message<Id> {
            /// Encodes it as postcard.
            ///
            /// # Errors
            ///
            /// Only if the id type fails to serialise.
            pub fn to_bytes(&self) -> Result<Vec<u8>, MessageError>
            where
                Id: Serialize,
            {
                postcard::to_allocvec(self).map_err(malformed)
            }

            /// Decodes exactly one message.
            ///
            /// # Errors
            ///
            /// If it is of another version, whether or not the rest would decode, or is not one whole message.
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
