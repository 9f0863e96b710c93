//! Lanes of points and distances, and choosing among them four at a time.

use core::iter;

use wide::f32x4;

/// How many entities a block holds. A `u64` has a bit for each.
pub(crate) const CAPACITY: usize = 64;

/// Where unused lanes lie: beyond any search, yet with a finite square.
pub(crate) const NOWHERE: f32 = 1e18;

/// Four points, by axis.
pub(crate) type Quad = [[f32; 4]; 3];

/// The low bits of a square that are given up to hold a lane, so that one minimum finds both.
/// Clearing them rounds down, and `square_bound` has the slack for setting them.
const LANE_BITS: u32 = CAPACITY as u32 - 1;

/// Keeps keys from being subnormal, which some engines tell the processor to treat as 0.
const LEAST_KEY: f32 = 1e-36;

/// Each lane's number, as the bits of a float.
const NUMBERS: [[f32; 4]; CAPACITY / 4] = {
    let mut numbers = [[0.0; 4]; CAPACITY / 4];
    let mut lane = 0;
    while lane < CAPACITY {
        numbers[lane / 4][lane % 4] = f32::from_bits(lane as u32);
        lane += 1;
    }
    numbers
};

/// A number for each lane, four at a time.
pub(crate) trait Lanes: DoubleEndedIterator<Item = f32x4> + ExactSizeIterator {}

impl<T: DoubleEndedIterator<Item = f32x4> + ExactSizeIterator> Lanes for T {}

/// Squared distances, each marked with its lane so that no two are equal.
#[inline(always)]
pub(crate) fn sort_keys(squares: impl Lanes) -> impl Lanes {
    let kept = f32x4::splat(f32::from_bits(!LANE_BITS));
    squares.zip(&NUMBERS).map(move |(squares, &numbers)| {
        squares.fast_max(f32x4::splat(LEAST_KEY)) & kept | f32x4::from_array(numbers)
    })
}

#[inline(always)]
pub(crate) fn lane_of(key: f32) -> usize {
    (key.to_bits() & LANE_BITS) as usize
}

/// The greatest key that has the same square.
#[inline(always)]
pub(crate) fn last_tie(key: f32) -> f32 {
    f32::from_bits(key.to_bits() | LANE_BITS)
}

/// The least key and the next, or `f32::MAX` for lack of one.
#[inline(always)]
pub(crate) fn least_two(keys: impl Iterator<Item = f32x4>) -> (f32, f32) {
    let [mut first, mut second] = [f32x4::splat(f32::MAX); 2];
    for keys in keys {
        (first, second) = (first.fast_min(keys), second.fast_min(first.fast_max(keys)));
    }
    let least = least_of(first);
    (least, least_of(second.fast_min(above(first, least))))
}

/// The least key above `floor`, or `f32::MAX`.
#[inline(always)]
pub(crate) fn least_above(keys: impl Iterator<Item = f32x4>, floor: f32) -> f32 {
    least_of(keys.fold(f32x4::splat(f32::MAX), |least, keys| least.fast_min(above(keys, floor))))
}

/// The lanes whose squares are at most `bound`.
#[inline(always)]
pub(crate) fn lanes_within(
    squares: impl DoubleEndedIterator<Item = f32x4>,
    bound: f32,
) -> impl Iterator<Item = usize> {
    set_bits(lane_mask(squares, bound))
}

/// A bit for each of those lanes.
#[inline(always)]
pub(crate) fn lane_mask(squares: impl DoubleEndedIterator<Item = f32x4>, bound: f32) -> u64 {
    let near = |squares: f32x4| u64::from(squares.simd_le(f32x4::splat(bound)).to_bitmask());
    squares.rfold(0, |bits, squares| bits << 4 | near(squares))
}

#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
fn above(keys: f32x4, floor: f32) -> f32x4 {
    keys.fast_max(keys.simd_le(f32x4::splat(floor)) & f32x4::splat(f32::MAX))
}

#[inline(always)]
fn least_of(four: f32x4) -> f32 {
    let ([a, b, c, d], lesser) = (four.to_array(), |a: f32, b: f32| if a < b { a } else { b });
    lesser(lesser(a, c), lesser(b, d))
}
