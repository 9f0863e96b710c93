//! The first stored forms, and their upgrades. They are released, so never edit their types.

use selection_core::{
    AbilitySnapshot,
    for_hosts::{SavedCooldown, snapshot_of_cooldowns},
};
use targeting_core::{AttackSnapshot, SelectionSnapshot};
use targeting_support::stored;
use threat_core::ThreatSnapshot;

use super::tag::{HandoffTag, SnapshotTag};
use crate::format as v2;
use crate::world::SavedEntity;

stored! {
    pub(crate) struct SavedHost<Id> {
        world: Saved<Id>,
        abilities: Option<AbilitySnapshot<Id>>,
    }

    pub(crate) struct SavedGroup<Id> {
        group: Saved<Id>,
        cooldowns: Vec<SavedCooldown<Id>>,
    }

    /// Each piece has a version of its own, and upgrades itself.
    struct Saved<Id> {
        entities: Vec<SavedEntity<Id>>,
        threat: Option<ThreatSnapshot<Id>>,
        attackers: Option<AttackSnapshot<Id>>,
        selections: Option<SelectionSnapshot<Id>>,
    }
}

impl<Id> SavedHost<Id> {
    pub(crate) fn upgrade(self) -> v2::SavedHost<Id> {
        let Self { world, abilities } = self;
        v2::SavedHost { tag: SnapshotTag, world: world.upgrade(), abilities, alliances: None }
    }
}

impl<Id> SavedGroup<Id> {
    pub(crate) fn upgrade(self) -> v2::SavedGroup<Id> {
        let abilities = snapshot_of_cooldowns(self.cooldowns);
        v2::SavedGroup { tag: HandoffTag, group: self.group.upgrade(), abilities }
    }
}

impl<Id> Saved<Id> {
    fn upgrade(self) -> v2::Saved<Id> {
        let Self { entities, threat, attackers, selections } = self;
        let unsettled =
            v2::SavedUnsettled { everyone: threat.is_some(), ..v2::SavedUnsettled::NOTHING };
        v2::Saved { entities, threat, attackers, selections, engagement: None, unsettled }
    }
}
