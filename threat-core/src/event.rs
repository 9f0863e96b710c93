//! What the tables announce, and the queue that holds it until the game polls.

use alloc::collections::VecDeque;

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

#[derive(Clone, Debug)]
pub(crate) struct Events<Id> {
    unread: VecDeque<ThreatEvent<Id>>,
    /// How many at the front are from earlier ticks.
    earlier: usize,
    discarded: u64,
}

impl<Id> Events<Id> {
    pub(crate) fn new() -> Self {
        Self { unread: VecDeque::new(), earlier: 0, discarded: 0 }
    }

    pub(crate) fn push(&mut self, event: ThreatEvent<Id>) {
        self.unread.push_back(event);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.unread.is_empty()
    }

    #[inline]
    pub(crate) fn poll(&mut self) -> Option<ThreatEvent<Id>> {
        if self.discarded > 0 {
            return Some(ThreatEvent::Lost { count: core::mem::take(&mut self.discarded) });
        }
        let event = self.unread.pop_front()?;
        self.earlier = self.earlier.saturating_sub(1);
        Some(event)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.unread.shrink_to_fit();
    }

    pub(crate) fn end_tick(&mut self, keep: u32) {
        let excess = self.earlier.saturating_sub(keep as usize);
        self.discarded += self.unread.drain(..excess).len() as u64;
        self.earlier = self.unread.len();
    }
}
