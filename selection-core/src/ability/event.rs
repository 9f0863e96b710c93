//! What abilities report.

use core::time::Duration;

use super::{definition::AbilityId, exact_point::ExactPoint, refusal::AbilityRefusal};

/// An event in the life of a cast, as for a cast bar.
///
/// Each `Started` is followed by exactly one `Finished` or `Failed`.
///
/// An instant ability emits no events, unless `instant_events` is on.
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
    /// A cast passed the rules and began. Its shared cooldowns have started.
    #[non_exhaustive]
    Started {
        /// The caster.
        source: Id,
        /// The ability that is being cast.
        ability: AbilityId,
        /// The target entity, if the cast has one.
        target: Option<Id>,
        /// Your number from the activation.
        payload: u64,
        /// Whether the cast began on another host, and arrived here in a hand-off.
        resumed: bool,
        /// The cast time that is left. For a cast that starts with its channel, the channel time
        /// that is left.
        duration: Duration,
        /// The point that the cast is aimed at, if it has one.
        point: Option<ExactPoint>,
    },
    /// A cast finished. Its costs are paid, and its effect is applied next.
    ///
    /// A channel finishes with its last tick.
    #[non_exhaustive]
    Finished {
        /// The caster.
        source: Id,
        /// The ability that was cast.
        ability: AbilityId,
        /// The target entity, if the cast had one.
        target: Option<Id>,
        /// Your number from the activation.
        payload: u64,
    },
    /// A cast or a channel ended early.
    ///
    /// A cast that had not begun to channel had no effect, and did not start the ability's own
    /// cooldown. It paid its costs only if `pay_at` is `"start"`.
    #[non_exhaustive]
    Failed {
        /// The caster.
        source: Id,
        /// The ability that was being cast.
        ability: AbilityId,
        /// The target entity, if the cast had one.
        target: Option<Id>,
        /// Your number from the activation.
        payload: u64,
        /// Why the cast failed.
        reason: AbilityRefusal,
    },
    /// Events went unread for too long, and were discarded at this point in the queue. A host emits
    /// its own event for this.
    #[non_exhaustive]
    Lost {
        /// How many events were discarded.
        count: u64,
    },
    /// A channel began. Its costs are paid, and its cooldown has started.
    #[non_exhaustive]
    Channelling {
        /// The caster.
        source: Id,
        /// The ability that is being channelled.
        ability: AbilityId,
        /// The channel time that is left.
        duration: Duration,
    },
    /// You changed the time left on a cast or channel with `set_cast_time_left`, as for pushback.
    #[non_exhaustive]
    Moved {
        /// The caster.
        source: Id,
        /// The ability that is being cast.
        ability: AbilityId,
        /// The time that is now left.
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
