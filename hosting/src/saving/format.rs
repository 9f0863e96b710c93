//! The stored forms. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits.

use selection_core::{AbilitySnapshot, ability_parts::SavedCooldown};
use targeting_core::{AttackSnapshot, SelectionSnapshot};
use threat_core::ThreatSnapshot;

/// A host's whole state, without its options, seams, connections, or unread events and updates.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct HostSnapshot<Id>(pub(crate) SnapshotVersion<Id>);

/// A group of entities on its way to another host, from [`Host::export`](crate::Host::export).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Handoff<Id>(pub(crate) HandoffVersion<Id>);

selection_core::stored! {
    pub(crate) enum SnapshotVersion<Id> {
        V1 { world: Saved<Id>, abilities: Option<AbilitySnapshot<Id>> },
    }

    pub(crate) enum HandoffVersion<Id> {
        V1 { group: Saved<Id>, cooldowns: Vec<SavedCooldown<Id>> },
    }

    /// A piece is `None` if the host did not have it.
    pub(crate) struct Saved<Id> {
        pub(crate) entities: Vec<SavedEntity<Id>>,
        pub(crate) threat: Option<ThreatSnapshot<Id>>,
        pub(crate) attackers: Option<AttackSnapshot<Id>>,
        pub(crate) selections: Option<SelectionSnapshot<Id>>,
    }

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

    pub(crate) enum SavedKind {
        Player,
        Npc,
        Projectile,
        Loot,
        Custom(u16),
    }
}

impl<Id> Saved<Id> {
    pub(crate) fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> Saved<New> {
        let entities = self.entities.into_iter().map(|it| SavedEntity {
            id: rename(it.id),
            owner: it.owner.map(&mut rename),
            hidden_from: it.hidden_from.into_iter().map(&mut rename).collect(),
            actors: it.actors,
            state: it.state,
        });
        Saved {
            entities: entities.collect(),
            threat: self.threat.map(|it| it.map_ids(&mut rename)),
            attackers: self.attackers.map(|it| it.map_ids(&mut rename)),
            selections: self.selections.map(|it| it.map_ids(&mut rename)),
        }
    }
}
