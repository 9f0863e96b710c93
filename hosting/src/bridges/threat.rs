//! What the threat tables ask once the game's state is at hand, and the changes that wait for that.

use std::collections::BTreeSet;

use derive_where::derive_where;
use selection_core::{EntityId, Game, Relation, for_hosts::FightView};
use targeting_support::collections::Slot;
use threat_core::{Surroundings, for_hosts::HostSurroundings};

use crate::world::HostWorld;

/// What the next tick must review. It needs the game's state, and waiting also lets a game move a whole
/// fight to another zone one entity at a time.
#[derive(Clone, Debug, Hash)]
#[derive_where(Default)]
pub(crate) struct PendingReviews<Id> {
    /// Those that have changed zone.
    pub(crate) moved: BTreeSet<Id>,
    /// Those that have changed team or owner.
    pub(crate) changed_side: BTreeSet<Id>,
    /// Whether any two sides may have become friends.
    pub(crate) diplomacy: bool,
    /// Whether tables were loaded from a release in which threat could cross zones.
    pub(crate) everyone: bool,
}

/// The view of the fight as the tables' surroundings, for reviews. Those add no threat.
pub(crate) struct ReviewSurroundings<'a, 'w, 's, Id, G: Game>(
    pub(crate) FightView<'a, 'w, 's, Id, G, HostWorld<Id>>,
);

impl<Id: EntityId, G: Game> Surroundings<Id> for ReviewSurroundings<'_, '_, '_, Id, G> {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self.0.world.in_melee(holder, source)
    }

    fn can_reach(&self, holder: Id, source: Id) -> bool {
        self.0.world.can_reach(holder, source)
    }

    fn can_see(&self, holder: Id, source: Id) -> bool {
        self.0.world.can_see(holder, source)
    }

    fn are_friends(&self, holder: Id, source: Id) -> bool {
        let Some((holder, source)) = self.0.find(holder).zip(self.0.find(source)) else {
            return false;
        };
        let likes = |one, other| self.0.side_relation(one, other) == Relation::Friendly;
        likes(&holder, &source) || likes(&source, &holder)
    }
}

impl<Id: EntityId, G: Game> HostSurroundings<Id> for ReviewSurroundings<'_, '_, '_, Id, G> {
    fn slot_of(&self, entity: Id) -> Slot {
        self.0.world.slot_of(entity)
    }

    fn is_fogged(&self, holder: Id, source: Id) -> Option<bool> {
        // The seam is never asked about two zones. Two that are apart will be dropped anyway.
        let (holder, source) = self.0.find(holder).zip(self.0.find(source))?;
        (holder.state.zone == source.state.zone).then(|| self.0.is_fogged(&holder, &source))
    }
}
