//! The server's clients: their connections, their limit on requests, and what they have been told.

mod connections;
mod reveals;
mod throttle;

pub(crate) use self::{
    connections::{Clients, Connection},
    reveals::{Reveals, Told},
    throttle::{RequestKind, Throttle},
};
