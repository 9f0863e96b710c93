//! What a host reports.

use selection_core::CastEvent;
use targeting_core::{AttackEvent, EngagementEvent, SelectionEvent};
use threat_core::ThreatEvent;

/// Something that happened in a host. A cause comes before the events that follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostEvent<Id> {
    /// The entity died, and its corpse stays.
    Died(Id),
    /// The entity is alive again.
    Revived(Id),
    /// The entity left the world.
    Despawned(Id),
    /// From the threat tables.
    Threat(ThreatEvent<Id>),
    /// From auto-attack.
    Attack(AttackEvent<Id>),
    /// From the selected target.
    Selection(SelectionEvent<Id>),
    /// Events went unread for too long, and were discarded here.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
    /// From engagement.
    Engagement(EngagementEvent<Id>),
    /// From abilities that have a cast time, and from all under `instant_events`.
    Cast(CastEvent<Id>),
}

targeting_support::event_constructors! {
    HostEvent<Id> { Lost { count: u64 } }
}
