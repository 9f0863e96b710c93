//! What engagement reports.

use alloc::vec::Vec;

/// What a watcher is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WatcherState {
    /// It looks out for enemies and answers calls, unless it is dead.
    Idle,
    /// Its table has entries.
    Fighting,
    /// It is on its way home. It takes no threat, notices nobody and answers no call.
    Returning,
}

/// Why a watcher's state changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngagementCause<Id> {
    /// It noticed this enemy.
    Noticed(Id),
    /// This enemy hit it, or entered its table in another way.
    Provoked(Id),
    /// It answered this watcher's call for help.
    Called(Id),
    /// It followed this member of its pack.
    Pack(Id),
    /// The game said so.
    Told,
    /// It went past its leash.
    Leashed,
    /// It could attack nobody, and was not hit, for too long.
    GaveUp,
    /// Its table is empty.
    NoEnemies,
    /// It has come home.
    ArrivedHome,
    /// It died.
    Died,
    /// It left the world, is a watcher no longer, or was taken over by a player.
    Removed,
}

/// A fight has started or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngagementEvent<Id> {
    /// A watcher is in another state.
    #[non_exhaustive]
    StateChanged {
        /// Which watcher.
        watcher: Id,
        /// Its state before.
        previous: WatcherState,
        /// Its state now.
        new: WatcherState,
        /// Why.
        cause: EngagementCause<Id>,
    },
    /// The entity is in combat.
    EnteredCombat(Id),
    /// The entity's linger has ended, or it has died or left the world.
    LeftCombat(Id),
    /// Events went unread for too long, and were discarded here.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
}

targeting_support::event_constructors! {
    EngagementEvent<Id> {
        StateChanged { watcher: Id, previous: WatcherState, new: WatcherState, cause: EngagementCause<Id> },
        Lost { count: u64 },
    }
}

/// Who fought an entity that has died. Whoever has left the world since is no longer in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KillCredit<Id> {
    /// The first to enter its table, or that one's owner. Being noticed is enough for that.
    pub opener: Option<Id>,
    /// The first whose hit on it was reported, or that one's owner. If that one leaves the world
    /// during the fight, it is the next.
    pub first_hitter: Option<Id>,
    /// Its table as it died, highest first.
    pub table: Vec<(Id, f64)>,
    /// Everyone whose hit on it was reported in its last fight, most damage first. They include whoever
    /// died, vanished or did not fit in its table, and a pet counts as its owner.
    pub participants: Vec<Participant<Id>>,
    /// The last of those to hit it.
    pub killer: Option<Id>,
    /// The first of those that is a player, who has the tag. If that one leaves the world during the
    /// fight, it is the next.
    pub first_player: Option<Id>,
}

impl<Id: Copy> KillCredit<Id> {
    /// A credit for a mock to return, in which the opener has hit first. A test can fill in the other fields.
    pub fn new(opener: Option<Id>, table: Vec<(Id, f64)>) -> Self {
        let (participants, killer, first_player) = (Vec::new(), None, None);
        Self { opener, first_hitter: opener, table, participants, killer, first_player }
    }
}

/// One who has hit an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Participant<Id> {
    /// Who.
    pub entity: Id,
    /// The sum of its reported damage and its pets', before any threat factor.
    pub damage: f64,
}

impl<Id> Participant<Id> {
    /// A participant for a mock to return.
    pub fn new(entity: Id, damage: f64) -> Self {
        Self { entity, damage }
    }
}

/// How much engagement did in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngagementReport {
    /// How many entities were checked.
    pub checks: usize,
    /// How many more were due than `max_checks_per_tick`. Their notices, leashes and drops are late.
    pub backlog: usize,
}
