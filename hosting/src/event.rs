//! What a host reports.

use selection_core::CastEvent;
use targeting_core::{AttackEvent, EngagementEvent, SelectionEvent};
use threat_core::ThreatEvent;

/// An event from [`Simulation::poll_event`](crate::Simulation::poll_event). A cause comes before the events that follow
/// from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostEvent<Id> {
    /// The entity died, and its corpse stays.
    Died(Id),
    /// The entity is alive again.
    Revived(Id),
    /// The entity left the world.
    Despawned(Id),
    /// An event of the threat tables, such as a change of threat target.
    Threat(ThreatEvent<Id>),
    /// An event of auto-attack, such as an attack or a new target.
    Attack(AttackEvent<Id>),
    /// An event of target selection, such as a change of selected target.
    Selection(SelectionEvent<Id>),
    /// More than `max_unread_events` older events went unread, and some were discarded at this point.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
        count: u64,
    },
    /// An event of engagement, such as a mob that aggroes or leashes, or an entity that enters combat.
    Engagement(EngagementEvent<Id>),
    /// An event of a cast or a channel. Instant abilities emit these only with the option `instant_events`.
    Cast(CastEvent<Id>),
}

targeting_support::event_constructors! {
    HostEvent<Id> { Lost { count: u64 } }
}
