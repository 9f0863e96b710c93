//! Changes of zone, side and diplomacy, and how the threat tables catch up with them.

use std::collections::BTreeSet;

use selection_core::{
    AllianceError, Alliances, EntityId, Game, Relation, Team,
    internal::{Factions, Referee, slots::NO_SLOT},
};
use threat_core::ThreatEditor;

use crate::{
    capabilities::Piece, host::Host, pieces::Pieces, seams::Seams, simulation::Simulation,
    surroundings::WithGame, tick::Panics,
};

/// What the next tick must settle, since that needs the game's state or must wait for the rest of a move.
#[derive(Clone, Debug)]
pub(crate) struct Unsettled<Id> {
    /// Those that have changed zone.
    pub(crate) moved: BTreeSet<Id>,
    /// Those that have changed team or owner.
    pub(crate) turned: BTreeSet<Id>,
    pub(crate) diplomacy: bool,
    /// Whether tables were loaded from a release in which threat could cross zones.
    pub(crate) everyone: bool,
}

impl<Id: EntityId> Unsettled<Id> {
    pub(crate) fn new() -> Self {
        Self { moved: BTreeSet::new(), turned: BTreeSet::new(), diplomacy: false, everyone: false }
    }

    pub(crate) fn forget(&mut self, id: Id) {
        self.moved.remove(&id);
        self.turned.remove(&id);
    }
}

impl<Id: EntityId> Simulation<Id> {
    /// How the source regards the target, as weapons and abilities see it. An effect can ask this, so that
    /// a blast spares its caster's friends.
    ///
    /// It is `None` if either is not in the world, or if the host has a hostility of your own, which
    /// only you can ask from here.
    pub fn relation(&self, source: Id, target: Id) -> Option<Relation> {
        let Pieces { alliances, threat, engagement, attackers, .. } = &self.pieces;
        let referee = Referee::<Id, ()> {
            factions: Factions::stock(alliances.as_ref(), threat.grudges()),
            watchers: Some(engagement),
            visibility: None,
            excludes_non_combatants: attackers.options().exclude_non_combatants(),
        };
        let (source, target) =
            (self.world.find(source, NO_SLOT)?, self.world.find(target, NO_SLOT)?);
        (!self.capabilities.own_hostility).then(|| referee.relation(&(), &source, &target))
    }

    /// The relations between teams, if the host's hostility is [`Alliances`] or
    /// [`TeamHostility`](crate::TeamHostility).
    pub fn alliances(&self) -> Option<&Alliances> {
        self.pieces.alliances.as_ref()
    }

    /// Sets how two teams regard each other, and says whether that changed. If they become friends,
    /// the next tick drops the threat between friends.
    ///
    /// # Errors
    ///
    /// If they are one team, or the host's hostility does not go by teams.
    pub fn set_relation(
        &mut self,
        one: Team,
        other: Team,
        relation: Relation,
    ) -> Result<bool, AllianceError> {
        let changed = self
            .pieces
            .alliances
            .as_mut()
            .ok_or(AllianceError::Disabled)?
            .set(one, other, relation)?;
        if changed && relation == Relation::Friendly {
            self.unsettled.diplomacy = self.capabilities.has(Piece::Threat);
        } else if changed && relation == Relation::Hostile {
            self.alert_watchers();
        }
        Ok(changed)
    }

    /// Reports that your own hostility has made new friends or enemies. The next tick asks it about every
    /// threat entry, and drops those between friends. Every watcher looks around again.
    pub fn report_diplomacy(&mut self) {
        self.alert_watchers();
        self.unsettled.diplomacy = self.capabilities.has(Piece::Threat);
    }

    /// Lends an editor that can ask the game's seams about sight and sides.
    pub(crate) fn review_threat<G: Game>(
        &mut self,
        seams: &Seams<Id, G>,
        game: &G::State<'_, '_>,
        review: impl FnOnce(&mut ThreatEditor<'_, Id>),
    ) {
        self.gather_events();
        let Pieces { threat, alliances, .. } = &mut self.pieces;
        let surroundings =
            WithGame { world: &self.world, referee: seams.referee(alliances, None), game };
        review(&mut threat.edit_with(&surroundings));
    }
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Drops the threat between those who are now apart or friends, and sweeps the tables' sight.
    pub(crate) fn settle_sides(&mut self, game: &G::State<'_, '_>, panics: &mut Panics) {
        let Self { sim, seams, .. } = self;
        if std::mem::take(&mut sim.unsettled.everyone) {
            let holders = sim.threat().all_holders();
            sim.unsettled.moved.extend(holders);
        }
        while let Some(id) = sim.unsettled.moved.pop_first() {
            panics.catch(|| sim.review_threat(seams, game, |threat| threat.review(id)));
        }
        while let Some(id) = sim.unsettled.turned.pop_first() {
            panics.catch(|| sim.review_threat(seams, game, |threat| threat.drop_friends(id)));
        }
        if std::mem::take(&mut sim.unsettled.diplomacy) {
            for holder in sim.threat().all_holders() {
                panics.catch(|| {
                    sim.review_threat(seams, game, |threat| threat.drop_friends_from(holder))
                });
            }
        }
        if seams.visibility.is_some() {
            panics.catch(|| sim.review_threat(seams, game, |threat| threat.sweep_sight()));
        }
    }
}
