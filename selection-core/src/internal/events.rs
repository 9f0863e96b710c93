//! The queue that holds events until the game polls.

use alloc::collections::VecDeque;

pub const DEFAULT_MAX_UNREAD: u32 = 65_536;

#[derive(Clone, Debug)]
pub struct Events<E> {
    queue: VecDeque<E>,
    /// How many at the front were raised before the last tick boundary.
    stale: usize,
    lost: u64,
}

impl<E> Default for Events<E> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), stale: 0, lost: 0 }
    }
}

impl<E> Events<E> {
    #[inline]
    pub fn push(&mut self, event: E) {
        self.queue.push_back(event);
    }

    /// `lost` makes the event that stands for the discarded ones.
    #[inline]
    pub fn poll(&mut self, lost: impl FnOnce(u64) -> E) -> Option<E> {
        if self.lost > 0 {
            return Some(lost(core::mem::take(&mut self.lost)));
        }
        self.stale = self.stale.saturating_sub(1);
        self.queue.pop_front()
    }

    /// Marks a tick boundary. Of the events from before the last one, the newest `keep` stay.
    pub fn trim(&mut self, keep: u32) {
        self.lost += self.queue.drain(..self.stale.saturating_sub(keep as usize)).len() as u64;
        self.stale = self.queue.len();
    }
}
