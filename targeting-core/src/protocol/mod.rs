//! The selected target between server and client: the messages, and the client's mirror.

#[cfg(feature = "postcard")]
mod bytes;
mod message;
mod mirror;

#[cfg(feature = "postcard")]
pub use self::bytes::MessageError;
pub use self::{
    message::{
        Among, ChangeReason, Command, Direction, Notice, PROTOCOL_VERSION, Refusal, Request, Update,
    },
    mirror::{MirrorEvent, SelectionMirror, TargetSelectionClient, UnsupportedVersion},
};
