//! The queue that holds events until the game polls.

use alloc::vec::Vec;

pub const DEFAULT_MAX_UNREAD: u32 = 65_536;

#[derive(Clone, Debug)]
pub struct Events<E> {
    /// It is emptied whenever the last one is read.
    raised: Vec<E>,
    /// How many at the front have been read.
    read: usize,
    /// How many at the front were raised before the last tick boundary.
    stale: usize,
    lost: u64,
}

impl<E> Default for Events<E> {
    fn default() -> Self {
        Self { raised: Vec::new(), read: 0, stale: 0, lost: 0 }
    }
}

impl<E: Clone> Events<E> {
    #[inline]
    pub fn push(&mut self, event: E) {
        self.raised.push(event);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.raised.is_empty()
    }

    /// `lost` makes the event that stands for the discarded ones.
    #[inline]
    pub fn poll(&mut self, lost: impl FnOnce(u64) -> E) -> Option<E> {
        if self.lost > 0 {
            return Some(lost(core::mem::take(&mut self.lost)));
        }
        let event = self.raised.get(self.read)?.clone();
        self.read += 1;
        if self.read == self.raised.len() {
            self.raised.clear();
            (self.read, self.stale) = (0, 0);
        }
        Some(event)
    }

    /// Moves every event to a host's queue. A host never lets one here grow stale.
    #[inline]
    pub fn pass_to<Other>(&mut self, other: &mut Events<Other>, wrap: impl Fn(E) -> Other) {
        debug_assert_eq!((self.read, self.lost), (0, 0));
        other.raised.extend(self.raised.iter().cloned().map(wrap));
        self.raised.clear();
        self.stale = 0;
    }

    pub fn clear(&mut self) {
        self.raised.clear();
        (self.read, self.stale, self.lost) = (0, 0, 0);
    }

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
