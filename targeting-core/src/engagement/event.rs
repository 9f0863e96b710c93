//! What engagement reports.

use alloc::vec::Vec;

/// What a watcher (a mob with an aggro profile) is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WatcherState {
    /// The mob is not fighting. Unless it is dead, it can aggro and answer calls for help.
    Idle,
    /// The mob has enemies in its threat table.
    Fighting,
    /// The mob has reset, and your game should move it home. It ignores threat, does not aggro and
    /// answers no call for help.
    Returning,
}

/// Why a mob's [`WatcherState`] changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngagementCause<Id> {
    /// The mob aggroed on this enemy, which was within its aggro radius.
    Noticed(Id),
    /// This enemy hit the mob, or entered its threat table in another way.
    Provoked(Id),
    /// The mob answered this mob's call for help (social aggro).
    Called(Id),
    /// The mob followed this member of its pack.
    Pack(Id),
    /// Your game made a call such as `engage`, `send_home` or `report_home`.
    Told,
    /// The mob went beyond its `leash_radius`.
    Leashed,
    /// For `give_up_seconds`, the mob could not attack anyone and was not hit.
    GaveUp,
    /// The mob's threat table is empty.
    NoEnemies,
    /// The mob came within `home_radius` of its home.
    ArrivedHome,
    /// The mob died.
    Died,
    /// The mob despawned, lost its aggro profile, or was taken over by a player.
    Removed,
}

/// An event from engagement: a mob has changed state, or an entity has entered or left combat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngagementEvent<Id> {
    /// A mob has started to fight, started to return home or become idle.
    #[non_exhaustive]
    StateChanged {
        /// The mob.
        watcher: Id,
        /// The mob's previous state.
        previous: WatcherState,
        /// The mob's new state.
        new: WatcherState,
        /// Why the state changed.
        cause: EngagementCause<Id>,
    },
    /// The entity has entered combat.
    EnteredCombat(Id),
    /// The entity has left combat: `combat_linger_seconds` have passed since its fight, or it has
    /// died or despawned.
    LeftCombat(Id),
    /// Old events were discarded at this point, because more than `max_unread_events` went unread.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
        count: u64,
    },
}

targeting_support::event_constructors! {
    EngagementEvent<Id> {
        StateChanged { watcher: Id, previous: WatcherState, new: WatcherState, cause: EngagementCause<Id> },
        Lost { count: u64 },
    }
}

/// Who fought an entity that has died, for tagging, loot and experience.
///
/// A pet counts as its owner in every field but `table`. An entity that despawns is removed from
/// every credit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KillCredit<Id> {
    /// The first entity to enter the victim's threat table. It may only have walked into the aggro
    /// radius.
    pub opener: Option<Id>,
    /// The first entity with a reported hit on the victim. If it despawns during the fight, the
    /// next to hit replaces it.
    pub first_hitter: Option<Id>,
    /// The victim's threat table when it died, highest threat first.
    pub table: Vec<(Id, f64)>,
    /// Everyone with a reported hit on the victim in its last fight, most damage first.
    ///
    /// This includes those who died, vanished or did not fit in the threat table.
    pub participants: Vec<Participant<Id>>,
    /// The participant that hit the victim last.
    pub killer: Option<Id>,
    /// The first player to hit the victim, who has the tag. If that player despawns during the
    /// fight, the next player to hit replaces them.
    pub first_player: Option<Id>,
}

impl<Id: Copy> KillCredit<Id> {
    /// Creates a credit in which the opener is also the first hitter, for a mock to return. Fill in
    /// any other fields that your test needs.
    pub fn new(opener: Option<Id>, table: Vec<(Id, f64)>) -> Self {
        let (participants, killer, first_player) = (Vec::new(), None, None);
        Self { opener, first_hitter: opener, table, participants, killer, first_player }
    }
}

/// An entity that hit the victim of a fight, and the damage that it did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Participant<Id> {
    /// The entity that dealt the hits, or its owner if it is a pet.
    pub entity: Id,
    /// The total damage reported for the entity and its pets, before any threat factor is applied.
    pub damage: f64,
}

impl<Id> Participant<Id> {
    /// Creates a participant, for a mock to return.
    pub fn new(entity: Id, damage: f64) -> Self {
        Self { entity, damage }
    }
}

/// How much work engagement did in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngagementReport {
    /// How many entities were checked for aggro, leashing and leaving combat.
    pub checks: usize,
    /// How many checks were due but did not fit in `max_checks_per_tick`. While this is above 0,
    /// mobs aggro, leash and drop threat late.
    pub backlog: usize,
}
