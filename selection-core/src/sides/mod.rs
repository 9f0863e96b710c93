//! Who may fight whom. The game's part is in `hostility` and `sight`, and every piece asks `view`.

mod alliances;
mod hostility;
mod rules;
mod sight;
mod view;

pub use self::{
    alliances::{AllianceError, Alliances, SavedAlliances},
    hostility::{PlayerHostility, Relation, TargetHostility, TeamHostility},
    rules::{Hostility, SideRules, ThreatLookup, WatcherLookup},
    sight::{LineOfSight, Visibility},
    view::{Barrier, FightView},
};
