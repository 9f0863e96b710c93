//! What the tables report.

/// Something that happened in the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreatEvent<Id> {
    /// A holder has another target.
    #[non_exhaustive]
    TargetChanged {
        /// Whose table it is.
        holder: Id,
        /// The target before.
        previous: Option<Id>,
        /// The target now: `None` if the table is empty or nobody in it is available.
        new: Option<Id>,
        /// What caused the change.
        reason: ThreatReason,
    },
    /// Events went unread for too long, and were discarded here.
    #[non_exhaustive]
    Lost {
        /// How many.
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
    /// A score changed.
    Threat,
    /// A challenger came into melee or left it, and so passed its margin.
    Melee,
    /// A source taunted or was fixated on.
    Forced,
    /// A source was suppressed or made unavailable.
    Restricted,
    /// An effect ran out or was released.
    EffectEnded,
    /// The target decayed away.
    Expired,
    /// The target was dropped, or the table was cleared.
    Dropped,
    /// The holder or its target died or despawned.
    Removed,
    /// The table arrived from another host.
    Imported,
}
