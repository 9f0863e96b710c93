//! The host in the app: where it is kept, how systems reach it, and its tick.

mod access;
mod resource;
mod tick;
mod view;

pub use self::{
    access::CombatMut,
    resource::{BevyGame, Combat},
    tick::CombatReport,
    view::CombatView,
};
pub(super) use self::{
    access::{Storage, insert_host},
    tick::{Clock, tick},
};
