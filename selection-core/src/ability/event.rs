//! What abilities report.

use core::time::Duration;

use super::{definition::AbilityId, exact_point::ExactPoint, refusal::AbilityRefusal};

/// A step in a cast. Each `Started` is followed by exactly one `Finished` or `Failed`.
///
/// An instant ability raises none, unless `instant_events` is on.
///
/// ```
/// use std::{collections::BTreeMap, time::Duration};
/// use selection_core::*;
///
/// let pray = Ability::new().with_cast_time(Duration::from_secs(2));
/// let mut abilities = Abilities::new(AbilityOptions::default().with_ability("pray", pray))?;
/// let mut world = BTreeMap::from([(1_u64, EntityState::player([0.0; 3]))]);
/// let activation = Activation::new("pray", 1);
/// abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut ()).activate(&activation)?;
/// abilities.interrupt(1);
///
/// assert!(matches!(abilities.poll_event(), Some(CastEvent::Started { source: 1, .. })));
/// let ending = abilities.poll_event();
/// assert!(matches!(ending, Some(CastEvent::Failed { reason: AbilityRefusal::Interrupted, .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CastEvent<Id> {
    /// It passed the rules, and its shared cooldowns have started.
    #[non_exhaustive]
    Started {
        /// Who casts.
        source: Id,
        /// What.
        ability: AbilityId,
        /// On whom.
        target: Option<Id>,
        /// The activation's number.
        payload: u64,
        /// Whether it began on another host, and came here in a hand-off.
        resumed: bool,
        /// How long its cast time runs from now, or its channel if it starts with that.
        duration: Duration,
        /// The point that it is aimed at.
        point: Option<ExactPoint>,
    },
    /// It is paid for, and its effect is applied next. For a channel, that is its last tick.
    #[non_exhaustive]
    Finished {
        /// Who cast.
        source: Id,
        /// What.
        ability: AbilityId,
        /// On whom.
        target: Option<Id>,
        /// The activation's number.
        payload: u64,
    },
    /// It ended early. Unless it was channelling, it had no effect and no cooldown of its own, and it paid only under
    /// `pay_at = "start"`.
    #[non_exhaustive]
    Failed {
        /// Who cast.
        source: Id,
        /// What.
        ability: AbilityId,
        /// On whom.
        target: Option<Id>,
        /// The activation's number.
        payload: u64,
        /// Why.
        reason: AbilityRefusal,
    },
    /// Events went unread for too long, and were discarded here. A host has its own event for that.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
    /// Its channel has begun, so it is paid for and its cooldown runs.
    #[non_exhaustive]
    Channelling {
        /// Who channels.
        source: Id,
        /// What.
        ability: AbilityId,
        /// How long the channel runs from now.
        duration: Duration,
    },
    /// The game has moved its end, as for pushback.
    #[non_exhaustive]
    Moved {
        /// Who casts.
        source: Id,
        /// What.
        ability: AbilityId,
        /// How long it runs from now.
        duration: Duration,
    },
}

targeting_support::event_constructors! {
    CastEvent<Id> {
        Started { source: Id, ability: AbilityId, target: Option<Id>, payload: u64, resumed: bool, duration: Duration, point: Option<ExactPoint> },
        Channelling { source: Id, ability: AbilityId, duration: Duration },
        Moved { source: Id, ability: AbilityId, duration: Duration },
        Finished { source: Id, ability: AbilityId, target: Option<Id>, payload: u64 },
        Failed { source: Id, ability: AbilityId, target: Option<Id>, payload: u64, reason: AbilityRefusal },
        Lost { count: u64 },
    }
}
