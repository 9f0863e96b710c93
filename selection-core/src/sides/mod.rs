//! Who may fight whom. The game's part is in `hostility` and `sight`, and every piece asks `view`.

mod alliances;
mod default_sides;
mod hostility;
mod pairs;
mod rules;
mod sight;
mod view;

pub use self::{
    alliances::{AllianceError, Alliances, SavedAlliances, SavedRelation},
    default_sides::{DefaultSides, PlayerHostility},
    hostility::{Relation, TargetHostility, TeamHostility},
    pairs::PairRelations,
    rules::{Hostility, SideRules},
    sight::{LineOfSight, Visibility},
    view::{Barrier, FightView},
};
