//! The queue that holds events until the game polls.

use alloc::vec::Vec;

use derive_where::derive_where;

/// The default of every `max_unread_events` key.
pub const DEFAULT_MAX_UNREAD: u32 = 65_536;

/// Events in the order in which they were raised. Old unread ones are [trimmed](Self::trim), so a game
/// that never polls does not run out of memory.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub struct EventQueue<E> {
    /// A plain list with a cursor is faster than a deque. It is emptied whenever the last one is read.
    raised: Vec<E>,
    /// How many at the front have been read.
    read: usize,
    /// How many at the front were raised before the last tick boundary.
    stale: usize,
    /// How many were trimmed since the game was last told.
    lost: u64,
}

// The derived `clone` of a generic enum copies it variant by variant, which is several times as slow.
impl<E: Copy> EventQueue<E> {
    /// Adds an event at the back.
    #[inline]
    pub fn push(&mut self, event: E) {
        self.raised.push(event);
    }

    /// Whether there is no unread event.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.raised.is_empty()
    }

    /// Takes the oldest event. `lost` makes the event that stands for the trimmed ones.
    #[inline]
    pub fn poll(&mut self, lost: impl FnOnce(u64) -> E) -> Option<E> {
        if self.lost > 0 {
            return Some(lost(core::mem::take(&mut self.lost)));
        }
        let event = *self.raised.get(self.read)?;
        self.read += 1;
        if self.read == self.raised.len() {
            self.raised.clear();
            (self.read, self.stale) = (0, 0);
        }
        Some(event)
    }

    /// Moves every event to a host's queue. A host does so before any can be trimmed here.
    #[inline]
    pub fn pass_to<Other>(&mut self, other: &mut EventQueue<Other>, wrap: impl FnMut(E) -> Other) {
        debug_assert_eq!((self.read, self.lost), (0, 0));
        other.raised.extend(self.raised.iter().copied().map(wrap));
        self.raised.clear();
        self.stale = 0;
    }

    /// Discards every event.
    pub fn clear(&mut self) {
        self.raised.clear();
        (self.read, self.stale, self.lost) = (0, 0, 0);
    }

    /// Frees unused memory.
    pub fn shrink_to_fit(&mut self) {
        self.stale = self.stale.saturating_sub(self.read);
        self.raised.drain(..core::mem::take(&mut self.read));
        self.raised.shrink_to_fit();
    }

    /// Marks a tick boundary. Of the events from before the last one, the newest `keep` stay.
    pub fn trim(&mut self, keep: u32) {
        let excess = self.stale.saturating_sub(self.read).saturating_sub(keep as usize);
        (self.lost, self.read) = (self.lost + excess as u64, self.read + excess);
        // Closing the gap only once it is half of the list keeps the cost per event constant.
        if self.read * 2 >= self.raised.len() {
            self.raised.drain(..core::mem::take(&mut self.read));
        }
        self.stale = self.raised.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_spares_the_last_tick_and_reports_the_loss() {
        let mut queue = EventQueue::default();
        (1..=3).for_each(|event| queue.push(event));
        queue.trim(1);
        (4..=5).for_each(|event| queue.push(event));
        queue.trim(1);
        let polled: Vec<i64> = core::iter::from_fn(|| queue.poll(|lost| -(lost as i64))).collect();
        assert_eq!(polled, [-2, 3, 4, 5]);
    }
}
