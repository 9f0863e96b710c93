//! A fast hash of state that is the same on every platform, for detecting desyncs.

use core::hash::{Hash, Hasher};

/// A hasher whose result depends on values alone, and not on byte order or the size of `usize`. It is not cryptographic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checksum {
    state: u64,
    last_length: Option<Length>,
    last_slice: Option<Slice>,
}

/// A `usize` that may be the length of a slice that comes next.
#[derive(Clone, Copy, Debug)]
struct Length {
    items: usize,
    /// While the state is still this, nothing else has been written.
    state_after: u64,
}

/// Bytes that were read as integers, and may yet turn out to be text.
#[derive(Clone, Copy, Debug)]
struct Slice {
    state_after: u64,
    /// A state that is the same everywhere, whichever of the two they were.
    state_if_either: u64,
}

/// What `Hash` writes after the bytes of a `str`. A `u8` that follows a slice may be this too.
const END_OF_TEXT: u8 = 0xff;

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

    /// `Hash` gives a slice of integers as its length and then its raw memory. The two sizes tell the width of an
    /// item, so each is hashed as the number that it is.
    fn write_memory(&mut self, bytes: &[u8], is_big_endian: bool) {
        let length = self.last_length.filter(|length| length.state_after == self.state);
        let width = length.and_then(|Length { items, .. }| {
            [2, 4, 8, 16].into_iter().find(|&width| items.checked_mul(width) == Some(bytes.len()))
        });
        let Some(width) = width else {
            self.state =
                bytes.chunks(8).map(|chunk| big_endian(chunk.iter()) as u64).fold(self.state, mix);
            return;
        };
        let state_if_either = bytes.chunks(width).map(in_either_order).fold(self.state, mix);
        for item in bytes.chunks(width) {
            let number =
                if is_big_endian { big_endian(item.iter()) } else { big_endian(item.iter().rev()) };
            self.write_u128(number);
        }
        self.last_slice = Some(Slice { state_after: self.state, state_if_either });
    }
}

fn big_endian<'a>(bytes: impl Iterator<Item = &'a u8>) -> u128 {
    bytes.fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// A hash of an item's bytes that ignores their direction, and the zeros that a wider `usize` adds.
fn in_either_order(item: &[u8]) -> u64 {
    let bytes = item.iter().filter(|&&byte| byte != 0);
    let least = big_endian(bytes.clone()).min(big_endian(bytes.rev()));
    mix(least as u64, (least >> 64) as u64)
}

/// Each step is reversible, so two states that differ in one number never collide.
#[inline]
fn mix(state: u64, number: u64) -> u64 {
    (state.rotate_left(27) ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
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
        self.state = mix(self.state, number);
    }

    widened!(write_u16: u16, write_u32: u32, write_i64: i64, write_isize: isize);

    #[inline]
    fn write_u8(&mut self, number: u8) {
        if number == END_OF_TEXT
            && let Some(slice) = self.last_slice.filter(|slice| slice.state_after == self.state)
        {
            self.state = slice.state_if_either;
        }
        self.write_u64(number.into());
    }

    #[inline]
    fn write_u128(&mut self, number: u128) {
        self.write_u64(number as u64);
        self.write_u64((number >> 64) as u64);
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
        self.last_length = Some(Length { items: number, state_after: self.state });
    }

    fn write(&mut self, bytes: &[u8]) {
        self.write_memory(bytes, cfg!(target_endian = "big"));
    }

    #[inline]
    fn finish(&self) -> u64 {
        let folded = (self.state ^ self.state >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        folded ^ folded >> 32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes what `Hash` writes here, and passes on what it would write where the bytes are in the other order.
    struct Spy {
        sum: Checksum,
        /// The bytes in each item of a slice, here and there.
        widths: (usize, usize),
    }

    impl Hasher for Spy {
        fn write(&mut self, bytes: &[u8]) {
            let (here, there) = self.widths;
            let is_big_endian = cfg!(target_endian = "big");
            let kept = if is_big_endian { here - there..here } else { 0..there };
            let items = bytes.chunks(here).flat_map(|item| item[kept.clone()].iter().rev());
            self.sum.write_memory(&items.copied().collect::<alloc::vec::Vec<_>>(), !is_big_endian);
        }

        fn write_u8(&mut self, number: u8) {
            self.sum.write_u8(number);
        }

        fn write_usize(&mut self, number: usize) {
            self.sum.write_usize(number);
        }

        fn finish(&self) -> u64 {
            self.sum.finish()
        }
    }

    #[track_caller]
    fn assert_same_elsewhere(value: impl Hash, widths: (usize, usize)) {
        let mut spy = Spy { sum: Checksum::default(), widths };
        value.hash(&mut spy);
        assert_eq!(spy.finish(), Checksum::of(value));
    }

    #[test]
    fn byte_order_and_the_size_of_usize_do_not_count() {
        assert_same_elsewhere([1_u16, 700], (2, 2));
        assert_same_elsewhere([1_u32, 2, 70_000], (4, 4));
        assert_same_elsewhere([[-1_i64, 5], [3, 4]], (8, 8));
        assert_same_elsewhere([1_u128 << 100 | 3], (16, 16));
        assert_same_elsewhere([1_usize, 70_000], (size_of::<usize>(), 4));
        assert_same_elsewhere([1_u8, 2, 3, 4], (1, 1));
        // Its first word follows the length 2, as two 16-bit numbers would.
        assert_same_elsewhere(["wolf", "bear"], (1, 1));
        // And these end as text does.
        assert_same_elsewhere(([1_usize, 70_000], u8::MAX), (size_of::<usize>(), 4));
        assert_ne!(Checksum::of(["wolf", "bear"]), Checksum::of(["wolv", "bear"]));
    }

    #[test]
    fn a_wide_integer_is_hashed_as_its_halves() {
        assert_eq!(Checksum::of(7_u128 << 64 | 9), Checksum::of((9_u64, 7_u64)));
        assert_eq!(Checksum::of(-1_i128), Checksum::of((u64::MAX, u64::MAX)));
    }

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
