//! A quick hash of state that is the same on every platform.

use core::hash::{Hash, Hasher};

/// It takes every number as 64 bits, so neither the width of `usize` nor the order of bytes has a say.
/// It is for noticing a desync, and is no defence against anyone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checksum(u64);

impl Checksum {
    pub fn of(value: impl Hash) -> u64 {
        let mut checksum = Self::default();
        value.hash(&mut checksum);
        checksum.finish()
    }

    /// For records that come in no fixed order, so that they need no sorting.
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
        // Each step can be undone, so two states that differ in one number never collide.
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
