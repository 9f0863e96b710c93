//! The pieces as a host runs them: one file each, with its public calls and its [`Piece`] contract.

mod abilities;
mod attack;
mod engagement;
mod selection;
mod sides;
mod stored;
mod threat;
mod tick;

use selection_core::{EntityId, EntityState, Game, Status};
use targeting_support::Checksum;

use crate::{
    config::PieceKind,
    format::Saved,
    simulation::{Cores, State},
};

#[cfg(feature = "rayon")]
pub(crate) use self::attack::choose_on_pool;
pub(crate) use self::{
    abilities::{AbilityPiece, with_judge},
    attack::AttackPiece,
    engagement::{EngagementPiece, npcs_may_meet, report_moves},
    selection::{SelectionPiece, reveal_threat_targets, selection_session},
    sides::{SidesPiece, leave_hits_to_owner, part_if_friends, report_hits_on, review_sides},
    stored::{Draft, Group, Loaded, Stored, Trial},
    threat::ThreatPiece,
    threat::report_in_chunks,
    tick::{Panics, Precompute, Tick},
};
pub use self::{
    abilities::{HostCaster, HostStage},
    attack::TargetingEditor,
    engagement::HostEngagement,
};

/// All that a host asks of a piece. A hook that a piece does not need does nothing.
///
/// A piece that was not added has an empty core. It is not saved or hashed, and gets the other hooks.
pub(crate) trait Piece<Id: EntityId> {
    /// `None` for a piece that every host has.
    const KIND: Option<PieceKind>;

    /// Whether the host has this piece.
    fn is_added(&self, state: &State<Id>) -> bool {
        Self::KIND.is_none_or(|kind| state.has(kind))
    }

    // The life of an entity. The world shows each change already.

    /// It has spawned or revived.
    fn on_arrival(&self, _state: &mut State<Id>, _id: Id, _entity: &EntityState<Id>) {}

    /// Its side has changed in the world, and no piece has acted on that yet.
    fn before_side_change(&self, _state: &mut State<Id>, _change: SideChange<Id>) {}

    /// Its team or its owner has changed, or its owner's side has. It may be a corpse.
    fn on_side_change(&self, _state: &mut State<Id>, _change: SideChange<Id>) {}

    /// Something about a living entity may differ, such as its status or its zone.
    fn on_change(&self, _state: &mut State<Id>, _change: Change<'_, Id>) {}

    /// It has died or despawned, and no piece has forgotten it yet.
    fn before_exit(&self, _state: &mut State<Id>, _id: Id, _exit: Exit) {}

    /// It has died or despawned.
    fn on_exit(&self, _state: &mut State<Id>, _id: Id, _exit: Exit) {}

    /// The piece's stage of a tick.
    fn tick<G: Game>(&self, tick: &mut Tick<'_, '_, '_, Id, G>);

    // Rollback.

    fn hash_state(&self, state: &State<Id>, sum: &mut Checksum);

    /// Copies its options and its state, to a checkpoint or from one.
    fn copy_state(&self, to: &mut Cores<Id>, from: &Cores<Id>);

    // Snapshots and hand-offs.

    /// Writes its part of a snapshot.
    fn save(&self, state: &State<Id>, draft: &mut Draft<Id>);

    /// Writes its part of a hand-off.
    fn export(&self, state: &State<Id>, group: &Group<Id>, draft: &mut Draft<Id>);

    /// Loads its part of stored data into the trial's blank core, and checks it against the entities.
    fn try_load(&self, stored: Stored<'_, Id>, trial: &mut Trial<'_, Id>) -> Loaded<Id>;

    /// Adds its part of a hand-off that has passed its trial.
    fn import(&self, _state: &mut State<Id>, _stored: Stored<'_, Id>) -> Loaded<Id> {
        Ok(())
    }

    /// Works out what is not stored, once every piece has been restored or imported.
    fn after_load(&self, _state: &mut State<Id>, _saved: &Saved<Id>) {}

    // A new config. `blank` has empty cores with the new options.

    /// The config path of something that is in use and that `blank` lacks, with its lowest user.
    fn in_use(&self, _cores: &Cores<Id>, _blank: &Cores<Id>) -> Option<(String, Id)> {
        None
    }

    /// Takes the new options. `metric_changed` says whether the world now measures distance differently.
    fn reconfigure(&self, _state: &mut State<Id>, _blank: &Cores<Id>, _metric_changed: bool) {}

    /// Frees unused memory. The world has just changed its slots.
    fn shrink_to_fit(&self, state: &mut State<Id>);
}

/// A change to a living entity.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a, Id> {
    pub(crate) id: Id,
    pub(crate) before: &'a EntityState<Id>,
    pub(crate) after: &'a EntityState<Id>,
}

impl<Id> Change<'_, Id> {
    /// Whether it has just come under any of this crowd control.
    pub(crate) fn gains(&self, status: Status) -> bool {
        (self.after.status - self.before.status).intersects(status)
    }
}

/// A change of an entity's side.
#[derive(Clone, Copy)]
pub(crate) struct SideChange<Id> {
    pub(crate) id: Id,
    /// Whether it was a player, or belonged to one.
    pub(crate) was_players: bool,
}

/// How an entity leaves the fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Its corpse stays.
    Death,
    Despawn,
}

/// Runs the body once for each piece: `for_each_piece!(|piece| piece.on_exit(state, id, exit))`.
///
/// It is a macro because the pieces have different types, and so that each call is direct.
macro_rules! for_each_piece {
    (|$piece:ident| $body:expr) => {
        for_each_piece!($piece $body; ThreatPiece, AttackPiece, SelectionPiece, EngagementPiece, AbilityPiece, SidesPiece)
    };
    ($piece:ident $body:expr; $($name:ident),*) => {{$(
        let $piece = $crate::pieces::$name;
        $body;
    )*}};
}

pub(crate) use for_each_piece;
