//! Small games that every later release must run unedited.
//!
//! They use only documented items. If a change to the library breaks one, fix the library.

mod crypt;
mod dungeon;
mod mmo_zone;
mod rts;
mod survivors;
mod threat_only;
