//! A fast hash of state that is the same on every platform, for detecting desyncs.

use core::hash::{Hash, Hasher};

/// A hasher that widens every integer to 64 bits, so that the size of `usize` does not matter. It is
/// not cryptographic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checksum(u64);

impl Checksum {
    /// The checksum of one value.
    pub fn of(value: impl Hash) -> u64 {
        let mut checksum = Self::default();
        value.hash(&mut checksum);
        checksum.finish()
    }

    /// The checksum of records whose order is arbitrary, such as a hash map's. It needs no sorting.
    pub fn of_any_order<T>(records: impl Iterator<Item = T>, feed: impl Fn(T, &mut Self)) -> u64 {
        records.fold(0, |sum: u64, record| {
            let mut checksum = Self::default();
            feed(record, &mut checksum);
            sum.wrapping_add(checksum.finish())
        })
    }
}

macro_rules! widened {
    ($($write:ident: $integer:ty),*) => {$(
        #[inline]
        fn $write(&mut self, number: $integer) {
            self.write_u64(number as u64);
        }
    )*};
}

impl Hasher for Checksum {
    #[inline]
    fn write_u64(&mut self, number: u64) {
        // Each step is reversible, so two states that differ in one number never collide.
        self.0 =
            (self.0.rotate_left(27) ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    widened!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize, write_i64: i64, write_isize: isize);

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        let folded = (self.0 ^ self.0 >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        folded ^ folded >> 32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unordered_checksum_ignores_order() {
        let unordered = |records: [u32; 2]| {
            Checksum::of_any_order(records.into_iter(), |record, sum| record.hash(sum))
        };
        assert_eq!(unordered([1, 2]), unordered([2, 1]));
        assert_ne!(unordered([1, 2]), unordered([1, 3]));
        assert_ne!(Checksum::of((1, 2)), Checksum::of((2, 1)));
    }
}
