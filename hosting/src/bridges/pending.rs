//! The changes that wait until the game's state is at hand, since only its seams can judge them.

use std::collections::BTreeSet;

use derive_where::derive_where;

use super::pending_hits::PendingHits;

/// The next tick reviews all of it. What concerns sides is also reviewed after each action and effect.
#[derive(Clone, Debug, Hash)]
#[derive_where(Default)]
pub(crate) struct PendingReviews<Id> {
    /// Those that have changed zone. Waiting lets a game move a whole fight one entity at a time.
    pub(crate) moved: BTreeSet<Id>,
    /// Those that have changed side, and may have friends in their tables.
    pub(crate) changed_side: BTreeSet<Id>,
    /// Those on whom orders and casts may have to end, as they are new friends or untargetable.
    pub(crate) off_limits: BTreeSet<Id>,
    /// The hits that engagement hears of unless they were between friends, oldest first.
    pub(crate) hits: PendingHits<Id>,
    /// Whether any two sides may have become friends.
    pub(crate) diplomacy: bool,
    /// Whether tables were loaded from a release in which threat could cross zones.
    pub(crate) everyone: bool,
}
