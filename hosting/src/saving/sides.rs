//! Alliances and unsettled changes, to and from their stored forms.

use std::collections::BTreeSet;

use selection_core::{
    Alliances, EntityId, SnapshotError, Team,
    internal::{checks::ensure, slots::NO_SLOT},
};

use targeting_core::WatcherState;
use threat_core::ThreatService;

use super::format::{Saved, SavedAlliances, SavedRelation, SavedUnsettled};
use crate::{
    bridges::reveal_threat_targets, capabilities::Piece, pieces::Pieces, sides::Unsettled,
    simulation::Simulation,
};

impl SavedAlliances {
    pub(crate) fn new(alliances: &Alliances) -> Self {
        let (otherwise, pairs) = alliances.parts();
        let pairs = pairs
            .iter()
            .map(|((one, other), &relation)| (one.0, other.0, SavedRelation::new(relation)));
        Self { otherwise: SavedRelation::new(otherwise), pairs: pairs.collect() }
    }

    pub(crate) fn load(&self) -> Result<Alliances, SnapshotError> {
        let mut alliances = Alliances::new(self.otherwise.load());
        for (one, other, relation) in &self.pairs {
            let is_set = alliances.set(Team(*one), Team(*other), relation.load()).is_ok();
            ensure(is_set, "a team has a relation with itself")?;
        }
        Ok(alliances)
    }
}

impl<Id: EntityId> Unsettled<Id> {
    pub(crate) fn save(
        &self,
        entries: &[(Id, Id)],
        is_saved: impl Fn(&Id) -> bool,
    ) -> SavedUnsettled<Id> {
        let save = |ids: &BTreeSet<Id>| ids.iter().copied().filter(&is_saved).collect();
        SavedUnsettled {
            moved: save(&self.moved),
            turned: save(&self.turned),
            entries: entries
                .iter()
                .copied()
                .filter(|(holder, source)| is_saved(holder) && is_saved(source))
                .collect(),
            diplomacy: self.diplomacy,
            everyone: self.everyone,
        }
    }
}

impl<Id: EntityId> Simulation<Id> {
    /// Works out what is not stored, once entities and their tables have been loaded.
    pub(crate) fn take_up(&mut self, saved: &Saved<Id>) {
        let SavedUnsettled { moved, turned, diplomacy, everyone, .. } = &saved.unsettled;
        self.unsettled.moved.extend(moved);
        self.unsettled.turned.extend(turned);
        self.unsettled.diplomacy |= diplomacy;
        self.unsettled.everyone |= everyone;
        for holder in saved.entities.iter().map(|entity| entity.id) {
            self.pieces.threat.adopt_slots(holder, &self.world);
            let Some(table) = self.pieces.threat.view(holder, NO_SLOT) else { continue };
            // With no seam there is no sweep, which would lift the fog of the host that saved it.
            if table.has_fog() && !self.world.senses.has_visibility {
                self.unsettled.moved.insert(holder);
            }
            self.show_threat_target(holder);
        }
        if self.capabilities.has(Piece::Engagement) {
            self.take_up_engagement(saved);
        }
    }

    fn take_up_engagement(&mut self, saved: &Saved<Id>) {
        let (ids, mut journal) =
            (saved.entities.iter().map(|entity| entity.id), self.pieces.threat.take_journal());
        self.follow_engagement();
        if saved.engagement.is_some() {
            let Pieces { engagement, .. } = &self.pieces;
            self.world
                .returning
                .extend(ids.filter(|&id| engagement.state_of(id) == Some(WatcherState::Returning)));
            journal.extend(&saved.unsettled.entries);
        } else {
            // They come from a host with no engagement, so they and their fights are new to it.
            for holder in ids {
                self.engage_arrival(holder);
                journal
                    .extend(self.threat().ranked(holder).iter().map(|line| (holder, line.source)));
            }
        }
        self.pieces.threat.keep_journal(journal);
    }

    /// Shows every table's target, for reveals that have started afresh.
    pub(crate) fn show_threat_targets(&mut self) {
        if self.selection().options().reveal_threat_targets() {
            for holder in self.threat().all_holders() {
                self.show_threat_target(holder);
            }
        }
    }

    /// Clients' views are not part of the state, so they are worked out from the tables.
    pub(crate) fn show_threat_target(&mut self, holder: Id) {
        let target = self.pieces.threat.view(holder, NO_SLOT).and_then(|table| table.announced());
        reveal_threat_targets::on_target(&mut self.pieces.selections, &self.world, holder, target);
    }
}
