//! What each piece is given to write its part of stored data, and to check it before it is loaded.

use std::{cell::RefCell, collections::BTreeSet};

use hashbrown::HashMap;
use selection_core::{AbilitySnapshot, EntityId, for_hosts::ActivationQueue};
use targeting_support::storage::{BadSnapshot, ensure};

use super::{Piece, for_each_piece};
use crate::{
    error::{RestoreError, WorldError},
    format::{DroppedReference, ReferenceKind, Saved},
    seams::Capabilities,
    simulation::{Cores, State},
    world::{check_entities, check_extras},
};

/// The outcome of loading a piece's part.
pub(crate) type Loaded<Id> = Result<(), RestoreError<Id>>;

/// A snapshot or a hand-off that is being written. The formats keep abilities beside the other pieces.
pub(crate) struct Draft<Id> {
    pub(crate) saved: Saved<Id>,
    pub(crate) abilities: Option<AbilitySnapshot<Id>>,
}

/// A snapshot or a hand-off that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a, Id> {
    pub(crate) saved: &'a Saved<Id>,
    pub(crate) abilities: Option<&'a AbilitySnapshot<Id>>,
    pub(crate) is_handoff: bool,
}

/// The entities that are being exported, and the references found so far that cross their edge.
pub(crate) struct Group<Id> {
    pub(crate) members: BTreeSet<Id>,
    dropped: RefCell<BTreeSet<DroppedReference<Id>>>,
}

impl<Id: EntityId> Group<Id> {
    pub(crate) fn new(members: BTreeSet<Id>) -> Self {
        Self { members, dropped: RefCell::default() }
    }

    /// A callback for references of one kind. It keeps those with only one end in the group.
    pub(crate) fn reference(&self, kind: ReferenceKind) -> impl FnMut(Id, Id) {
        move |from, to| {
            if self.members.contains(&from) != self.members.contains(&to) {
                self.dropped.borrow_mut().insert(DroppedReference { kind, from, to });
            }
        }
    }

    pub(crate) fn into_dropped(self) -> Vec<DroppedReference<Id>> {
        self.dropped.into_inner().into_iter().collect()
    }
}

/// Stored data is loaded into blank cores first, so that a fault in it never touches the host.
pub(crate) struct Trial<'a, Id> {
    pub(crate) cores: Cores<Id>,
    pub(crate) queue: ActivationQueue<Id>,
    pub(super) capabilities: &'a Capabilities,
    /// Whether each stored entity is alive.
    is_alive: HashMap<Id, bool>,
}

impl<'a, Id: EntityId> Trial<'a, Id> {
    /// Checks all of the stored data for a host with this state, and gives the cores that hold it.
    pub(crate) fn run(
        stored: Stored<'_, Id>,
        state: &'a State<Id>,
        blank: &Cores<Id>,
    ) -> Result<Self, RestoreError<Id>> {
        let is_alive = check_entities(&stored.saved.entities)?;
        let queue = state.inbox.queue.lock().emptied();
        let mut trial =
            Self { cores: blank.clone(), queue, capabilities: &state.capabilities, is_alive };
        for_each_piece!(|piece| piece.try_load(stored, &mut trial)?);
        trial.require_present(
            stored.saved.entities.iter().flat_map(|entity| entity.hidden_from.iter().copied()),
        )?;
        check_extras(&stored.saved.extras)?;
        let mut named = Vec::new();
        stored.saved.extras.iter().for_each(|extra| _ = extra.clone().map_ids(|id| named.push(id)));
        trial.require_present(named)?;
        Ok(trial)
    }

    /// Refuses a reference to an entity that is not stored.
    pub(super) fn require_present(
        &self,
        ids: impl IntoIterator<Item = Id>,
    ) -> Result<(), WorldError<Id>> {
        let missing = ids.into_iter().find(|id| !self.is_alive.contains_key(id));
        missing.map_or(Ok(()), |id| Err(WorldError::UnknownEntity(id)))
    }

    /// Refuses a corpse where only the living can be. All must be present.
    pub(super) fn require_alive(
        &self,
        ids: impl IntoIterator<Item = Id>,
        fault: &'static str,
    ) -> Result<(), BadSnapshot> {
        ensure(ids.into_iter().all(|id| self.is_alive.get(&id) == Some(&true)), fault)
    }
}

/// The fault of a corpse that takes part in a fight.
pub(super) const CORPSE_FIGHTS: &str =
    "a corpse has threat, a fight, a selection or a running weapon";
