//! What the tables report.

/// An event from the threat tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreatEvent<Id> {
    /// A holder's target changed, as when a player pulls aggro.
    #[non_exhaustive]
    TargetChanged {
        /// The owner of the threat table, such as a mob.
        holder: Id,
        /// The previous target, or `None` if the holder had no target.
        previous: Option<Id>,
        /// The new target, or `None` if the table is empty or nobody in it is available.
        new: Option<Id>,
        /// What caused the change.
        reason: ThreatReason,
    },
    /// Events went unread for too long, and were discarded at this point in the queue.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
        count: u64,
    },
}

targeting_support::event_constructors! {
    ThreatEvent<Id> {
        TargetChanged { holder: Id, previous: Option<Id>, new: Option<Id>, reason: ThreatReason },
        Lost { count: u64 },
    }
}

/// What caused a change of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ThreatReason {
    /// A source's threat changed.
    Threat,
    /// A source moved into or out of melee range, and passed the margin that applies there.
    Melee,
    /// A source taunted the holder, or the holder fixated on a source.
    Forced,
    /// A source was suppressed, became unavailable or went out of sight.
    Restricted,
    /// An effect ran out or was released, or a source's status or visibility stopped restricting
    /// it.
    EffectEnded,
    /// The target's threat decayed until its entry was removed.
    Expired,
    /// The target was dropped from the table, or the table was cleared.
    Dropped,
    /// The holder or its target died or despawned.
    Removed,
    /// The table arrived from another host in a hand-off.
    Imported,
}
