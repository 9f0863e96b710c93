//! A timer queue whose inserts take constant time.

use alloc::{collections::VecDeque, vec::Vec};

use derive_where::derive_where;

use crate::time::Time;

/// A bucket spans 2^24 ns, which is about a tick at 60 Hz.
const BUCKET_BITS: u32 = 24;

/// Chunks have one size, so that any can be reused for any bucket and memory follows the count.
const CHUNK: usize = 128;

#[derive(Clone, Debug)]
struct Chunk<T> {
    bucket: i64,
    items: Vec<(Time, T)>,
}

/// Items with a due time, grouped in buckets of time and not sorted within one.
#[derive(Debug)]
#[derive_where(Default)]
pub struct TimeBuckets<T> {
    /// In order of bucket. A bucket has as many as it needs.
    chunks: VecDeque<Chunk<T>>,
    spare: Vec<Vec<(Time, T)>>,
    count: usize,
    /// The chunk that was added to last. Neighbours in a tick mostly come due together.
    last_used: usize,
}

impl<T: Clone> Clone for TimeBuckets<T> {
    fn clone(&self) -> Self {
        Self { chunks: self.chunks.clone(), count: self.count, ..Self::default() }
    }

    /// The spare chunks hold nothing, so each keeps its own.
    fn clone_from(&mut self, source: &Self) {
        self.chunks.clone_from(&source.chunks);
        self.count = source.count;
    }
}

impl<T: Copy> TimeBuckets<T> {
    /// How many items it holds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds an item that comes due at a time.
    #[inline]
    pub fn push(&mut self, due: Time, item: T) {
        let bucket = due >> BUCKET_BITS;
        if !self.has_room(self.last_used, bucket) {
            self.last_used = self.chunk_with_room(bucket);
        }
        self.chunks[self.last_used].items.push((due, item));
        self.count += 1;
    }

    /// Moves whatever is due by `now` to `due`, in no fixed order.
    pub fn drain_due(&mut self, now: Time, due: &mut Vec<(Time, T)>) {
        let (before, present) = (due.len(), now >> BUCKET_BITS);
        while self.chunks.front().is_some_and(|chunk| chunk.bucket < present) {
            let Some(mut chunk) = self.chunks.pop_front() else { break };
            due.append(&mut chunk.items);
            self.spare.push(chunk.items);
        }
        // Only part of the present bucket has come.
        for chunk in self.chunks.iter_mut().take_while(|chunk| chunk.bucket == present) {
            due.extend(chunk.items.extract_if(.., |&mut (time, _)| time <= now));
        }
        self.count -= due.len() - before;
    }

    /// Drops the items that `keep` rejects.
    pub fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        // Packing afresh frees the chunks that would be left nearly empty.
        for chunk in core::mem::take(self).chunks {
            for (due, item) in chunk.items.into_iter().filter(|&(_, item)| keep(item)) {
                self.push(due, item);
            }
        }
    }

    #[inline]
    fn has_room(&self, at: usize, bucket: i64) -> bool {
        self.chunks.get(at).is_some_and(|chunk| chunk.bucket == bucket && chunk.items.len() < CHUNK)
    }

    fn chunk_with_room(&mut self, bucket: i64) -> usize {
        let end = self.chunks.partition_point(|chunk| chunk.bucket <= bucket);
        if end > 0 && self.has_room(end - 1, bucket) {
            return end - 1;
        }
        self.chunks.insert(end, Chunk { bucket, items: self.spare.pop().unwrap_or_default() });
        end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_due_leaves_a_bucket() {
        let (mut buckets, mut due) = (TimeBuckets::default(), Vec::new());
        let second_bucket = 1 << BUCKET_BITS;
        for time in [second_bucket + 2, 5, second_bucket + 1, second_bucket * 9] {
            buckets.push(time, ());
        }
        buckets.drain_due(second_bucket + 1, &mut due);
        assert_eq!(due, [(5, ()), (second_bucket + 1, ())]);
        assert_eq!(buckets.count(), 2);
    }
}
