//! The joins between pieces, each turned on by an option that its core only holds.

pub(crate) mod auto_attach_players;
pub(crate) mod cooldown_stat;
pub(crate) mod engagement;
pub(crate) mod hostility;
pub(crate) mod reveal_threat_targets;
pub(crate) mod weapons;
