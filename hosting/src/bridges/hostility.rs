//! The hostility that a host goes by, and how threat adds to it.

use std::ops::{Deref, DerefMut};

use selection_core::{
    EntityId, EntityState, Game, Pair, Relation, Side, TargetHostility, Teams,
    internal::{Grudges, slots::NO_SLOT},
};
use threat_core::ThreatTables;

pub(crate) type BoxedHostility<Id, G> = Box<dyn TargetHostility<Id, G> + Send + Sync>;

pub(crate) type Hint<Id, G> =
    Box<dyn Fn(&<G as Game>::State<'_, '_>, &EntityState<Id>, Side) -> bool + Send + Sync>;

/// A game's hostility, with a hint that was given apart.
pub(crate) struct Hinted<Id, G: Game> {
    pub(crate) hostility: BoxedHostility<Id, G>,
    pub(crate) hint: Hint<Id, G>,
}

impl<Id, G: Game> TargetHostility<Id, G> for Hinted<Id, G> {
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        self.hostility.relation(game, pair)
    }

    fn enemy_teams(&self, source: &EntityState<Id>) -> Teams {
        self.hostility.enemy_teams(source)
    }

    fn may_be_hostile(
        &self,
        game: &G::State<'_, '_>,
        source: &EntityState<Id>,
        side: Side,
    ) -> bool {
        (self.hint)(game, source, side)
    }
}

/// The threat tables under a name of this crate's, so that they can answer for their grudges.
#[derive(Clone, Debug)]
pub(crate) struct Threat<Id>(pub(crate) ThreatTables<Id>);

impl<Id: EntityId> Threat<Id> {
    /// Grudges count only where threat drives weapons: by option, or through engagement, which keeps the journal.
    #[inline]
    pub(crate) fn grudges(&self) -> Option<&dyn Grudges<Id>> {
        if self.options().drive_targeting() || self.keeps_journal() { Some(self) } else { None }
    }
}

impl<Id: EntityId> Grudges<Id> for Threat<Id> {
    fn has_any(&self, holder: Id) -> bool {
        self.view(holder, NO_SLOT).is_some()
    }

    fn has(&self, holder: Id, source: Id) -> bool {
        self.contains(holder, source)
    }
}

impl<Id> Deref for Threat<Id> {
    type Target = ThreatTables<Id>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Id> DerefMut for Threat<Id> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
