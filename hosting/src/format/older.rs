//! The first two stored forms, and their upgrades. They are released, so never edit their types.

use selection_core::{
    AbilitySnapshot,
    for_hosts::{SavedAlliances, SavedCooldown, snapshot_of_cooldowns},
};
use targeting_core::{AttackSnapshot, EngagementSnapshot, SelectionSnapshot};
use targeting_support::stored;
use threat_core::ThreatSnapshot;

use super::{
    Saved, SavedGroup, SavedHost,
    tag::{HandoffTag, SnapshotTag},
    waiting::Waiting,
};
use crate::world::SavedEntity;

// Each piece has versions of its own, and upgrades itself.
stored! {
    #[serde(rename = "SavedHost")]
    pub(crate) struct HostV1<Id> {
        world: SavedV1<Id>,
        abilities: Option<AbilitySnapshot<Id>>,
    }

    #[serde(rename = "SavedGroup")]
    pub(crate) struct GroupV1<Id> {
        group: SavedV1<Id>,
        cooldowns: Vec<SavedCooldown<Id>>,
    }

    #[serde(rename = "Saved")]
    struct SavedV1<Id> {
        entities: Vec<SavedEntity<Id>>,
        threat: Option<ThreatSnapshot<Id>>,
        attackers: Option<AttackSnapshot<Id>>,
        selections: Option<SelectionSnapshot<Id>>,
    }

    #[serde(rename = "SavedHost")]
    pub(crate) struct HostV2<Id> {
        tag: SnapshotTag,
        world: SavedV2<Id>,
        abilities: Option<AbilitySnapshot<Id>>,
        alliances: Option<SavedAlliances>,
    }

    #[serde(rename = "SavedGroup")]
    pub(crate) struct GroupV2<Id> {
        tag: HandoffTag,
        group: SavedV2<Id>,
        abilities: Option<AbilitySnapshot<Id>>,
    }

    #[serde(rename = "Saved")]
    struct SavedV2<Id> {
        entities: Vec<SavedEntity<Id>>,
        threat: Option<ThreatSnapshot<Id>>,
        attackers: Option<AttackSnapshot<Id>>,
        selections: Option<SelectionSnapshot<Id>>,
        engagement: Option<EngagementSnapshot<Id>>,
        unsettled: SavedUnsettled<Id>,
    }

    struct SavedUnsettled<Id> {
        moved: Vec<Id>,
        turned: Vec<Id>,
        entries: Vec<(Id, Id)>,
        diplomacy: bool,
        everyone: bool,
    }
}

impl<Id> HostV1<Id> {
    pub(crate) fn upgrade(self) -> HostV2<Id> {
        let Self { world, abilities } = self;
        HostV2 { tag: SnapshotTag, world: world.upgrade(), abilities, alliances: None }
    }
}

impl<Id> GroupV1<Id> {
    pub(crate) fn upgrade(self) -> GroupV2<Id> {
        let abilities = snapshot_of_cooldowns(self.cooldowns);
        GroupV2 { tag: HandoffTag, group: self.group.upgrade(), abilities }
    }
}

impl<Id> SavedV1<Id> {
    fn upgrade(self) -> SavedV2<Id> {
        let Self { entities, threat, attackers, selections } = self;
        let (moved, turned, entries) = Default::default();
        let unsettled =
            SavedUnsettled { moved, turned, entries, diplomacy: false, everyone: threat.is_some() };
        SavedV2 { entities, threat, attackers, selections, engagement: None, unsettled }
    }
}

impl<Id> HostV2<Id> {
    pub(crate) fn upgrade(self) -> SavedHost<Id> {
        let Self { tag, world, abilities, alliances } = self;
        SavedHost { tag, world: world.upgrade(), abilities, alliances }
    }
}

impl<Id> GroupV2<Id> {
    pub(crate) fn upgrade(self) -> SavedGroup<Id> {
        let Self { tag, group, abilities } = self;
        SavedGroup { tag, group: group.upgrade(), abilities }
    }
}

impl<Id> SavedV2<Id> {
    fn upgrade(self) -> Saved<Id> {
        let Self { entities, threat, attackers, selections, engagement, unsettled } = self;
        let SavedUnsettled { moved, turned, entries, diplomacy, everyone } = unsettled;
        let waiting = (moved.into_iter().map(Waiting::Moved))
            .chain(turned.into_iter().map(Waiting::ChangedSide))
            .chain(diplomacy.then_some(Waiting::Diplomacy))
            .chain(everyone.then_some(Waiting::Everyone))
            .chain(entries.into_iter().map(|(holder, source)| Waiting::Entry { holder, source }))
            .collect();
        Saved { entities, extras: Vec::new(), threat, attackers, selections, engagement, waiting }
    }
}
