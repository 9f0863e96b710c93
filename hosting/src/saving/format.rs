//! The stored forms. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits.

use selection_core::{AbilitySnapshot, ability_parts::SavedCooldown, internal::SavedKind};
use targeting_core::{AttackSnapshot, SelectionSnapshot};
use threat_core::ThreatSnapshot;

use super::tag::{HandoffTag, SnapshotTag};

/// A host's whole state, without its options, seams, connections, or unread events and updates.
#[derive(Clone, Debug, PartialEq)]
pub struct HostSnapshot<Id>(pub(crate) SavedHost<Id>);

/// A group of entities on its way to another host, from [`Host::export`](crate::Host::export).
#[derive(Clone, Debug, PartialEq)]
pub struct Handoff<Id>(pub(crate) SavedGroup<Id>);

selection_core::versioned!(HostSnapshot: V1(super::format_v1::SavedHost<Id>), V2(SavedHost<Id>));
selection_core::versioned!(Handoff: V1(super::format_v1::SavedGroup<Id>), V2(SavedGroup<Id>));

selection_core::stored! {
    pub(crate) struct SavedHost<Id> {
        pub(crate) tag: SnapshotTag,
        pub(crate) world: Saved<Id>,
        pub(crate) abilities: Option<AbilitySnapshot<Id>>,
    }

    pub(crate) struct SavedGroup<Id> {
        pub(crate) tag: HandoffTag,
        pub(crate) group: Saved<Id>,
        pub(crate) cooldowns: Vec<SavedCooldown<Id>>,
    }

    /// A piece is `None` if the host did not have it.
    pub(crate) struct Saved<Id> {
        pub(crate) entities: Vec<SavedEntity<Id>>,
        pub(crate) threat: Option<ThreatSnapshot<Id>>,
        pub(crate) attackers: Option<AttackSnapshot<Id>>,
        pub(crate) selections: Option<SelectionSnapshot<Id>>,
    }

    /// The first version has this too, with all that is in it.
    pub(crate) struct SavedEntity<Id> {
        pub(crate) id: Id,
        pub(crate) owner: Option<Id>,
        pub(crate) hidden_from: Vec<Id>,
        pub(crate) actors: Vec<u64>,
        pub(crate) state: SavedState,
    }

    pub(crate) struct SavedState {
        pub(crate) position: [u32; 3],
        pub(crate) facing: [u32; 3],
        pub(crate) zone: u32,
        pub(crate) kind: SavedKind,
        pub(crate) team: Option<u32>,
        pub(crate) layers: u32,
        pub(crate) body_radius: u32,
        pub(crate) alive: bool,
        pub(crate) tags: Vec<String>,
        pub(crate) attributes: Vec<(String, u64)>,
    }
}

impl<Id> Saved<Id> {
    pub(crate) fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> Saved<New> {
        let entities = self.entities.into_iter().map(|entity| SavedEntity {
            id: rename(entity.id),
            owner: entity.owner.map(&mut rename),
            hidden_from: entity.hidden_from.into_iter().map(&mut rename).collect(),
            actors: entity.actors,
            state: entity.state,
        });
        Saved {
            entities: entities.collect(),
            threat: self.threat.map(|piece| piece.map_ids(&mut rename)),
            attackers: self.attackers.map(|piece| piece.map_ids(&mut rename)),
            selections: self.selections.map(|piece| piece.map_ids(&mut rename)),
        }
    }
}
