//! The stored forms. A released version is never edited: a change adds the next one.
//!
//! Floats are kept as bits.

#[cfg(feature = "serde")]
mod bytes;
mod export;
#[cfg(feature = "serde")]
mod older;
mod tag;
mod waiting;

use selection_core::{AbilitySnapshot, for_hosts::SavedAlliances};
use targeting_core::{AttackSnapshot, EngagementSnapshot, SelectionSnapshot};
use targeting_support::{storage::map_all, stored, versioned};
use threat_core::ThreatSnapshot;

use crate::world::{SavedEntity, WorldExtra};

#[cfg(feature = "serde")]
pub use self::bytes::BytesError;
pub use self::export::{DroppedReference, Export, ReferenceKind};
pub(crate) use self::{
    tag::{HandoffTag, SnapshotTag},
    waiting::Waiting,
};

/// A host's whole state, from [`Host::snapshot`](crate::Host::snapshot), for saving and restoring.
///
/// It holds no options, hooks, client connections, unread events or unsent updates.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// let mut host = Host::<u64>::builder().build()?;
/// host.spawn(1, EntityState::npc([0.0; 3]))?;
/// let saved = host.snapshot();
///
/// host.despawn(1);
/// host.restore(&saved)?;
/// assert!(host.is_alive(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct HostSnapshot<Id>(pub(crate) SavedHost<Id>);

/// A group of entities on its way to another host, from [`Host::export`](crate::Host::export).
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// let (mut east, mut west) = (Host::<u64>::builder().build()?, Host::<u64>::builder().build()?);
/// east.spawn(1, EntityState::player([0.0; 3]))?;
///
/// let handoff = east.export([1])?.handoff;
/// west.import(&handoff, |id| id + 100)?;
/// east.despawn(1);
/// assert!(west.is_alive(101));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Handoff<Id>(pub(crate) SavedGroup<Id>);

versioned!(HostSnapshot: V1(older::HostV1<Id>) => V2(older::HostV2<Id>) => V3(SavedHost<Id>));
versioned!(Handoff: V1(older::GroupV1<Id>) => V2(older::GroupV2<Id>) => V3(SavedGroup<Id>));

stored! {
    pub(crate) struct SavedHost<Id> {
        pub(crate) tag: SnapshotTag,
        pub(crate) world: Saved<Id>,
        pub(crate) abilities: Option<AbilitySnapshot<Id>>,
        /// `None` while they are as the host was built.
        pub(crate) alliances: Option<SavedAlliances>,
    }

    pub(crate) struct SavedGroup<Id> {
        pub(crate) tag: HandoffTag,
        pub(crate) group: Saved<Id>,
        /// `None` if the group has no cooldown or cast.
        pub(crate) abilities: Option<AbilitySnapshot<Id>>,
    }

    /// A piece is `None` if the host did not have it.
    pub(crate) struct Saved<Id> {
        pub(crate) entities: Vec<SavedEntity<Id>>,
        pub(crate) extras: Vec<WorldExtra<Id>>,
        pub(crate) threat: Option<ThreatSnapshot<Id>>,
        pub(crate) attackers: Option<AttackSnapshot<Id>>,
        pub(crate) selections: Option<SelectionSnapshot<Id>>,
        pub(crate) engagement: Option<EngagementSnapshot<Id>>,
        pub(crate) waiting: Vec<Waiting<Id>>,
    }
}

impl<Id> HostSnapshot<Id> {
    /// Replaces every entity id in the snapshot, for loading it in a process where the saved ids mean nothing.
    ///
    /// `rename` is called for every id, and for some more than once. It must map each old id to one new id, which no
    /// other shares. Ties are broken by id, so a fight continues the same way only if the new ids sort in the same
    /// order as the old.
    pub fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> HostSnapshot<New> {
        let SavedHost { tag, world, abilities, alliances } = self.0;
        let world = world.map_ids(&mut rename);
        let abilities = abilities.map(|abilities| abilities.map_ids(rename));
        HostSnapshot(SavedHost { tag, world, abilities, alliances })
    }
}

impl<Id> Saved<Id> {
    /// The entities, with no piece yet.
    pub(crate) fn new(entities: Vec<SavedEntity<Id>>, extras: Vec<WorldExtra<Id>>) -> Self {
        let (threat, attackers, selections, engagement, waiting) = Default::default();
        Self { entities, extras, threat, attackers, selections, engagement, waiting }
    }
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
            extras: map_all(self.extras, |extra| extra.map_ids(&mut rename)),
            threat: self.threat.map(|piece| piece.map_ids(&mut rename)),
            attackers: self.attackers.map(|piece| piece.map_ids(&mut rename)),
            selections: self.selections.map(|piece| piece.map_ids(&mut rename)),
            engagement: self.engagement.map(|piece| piece.map_ids(&mut rename)),
            waiting: map_all(self.waiting, |news| news.map_ids(&mut rename)),
        }
    }
}
