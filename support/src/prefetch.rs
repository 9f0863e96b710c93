//! Loading memory into the cache before it is read. It changes speed, and never a result.

const CACHE_LINE: usize = 64;

/// Starts to bring a value into the cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let start = core::ptr::from_ref(value).cast::<u8>();
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(line * CACHE_LINE));
    }
    // An unaligned value may straddle one more cache line.
    if align_of::<T>() < CACHE_LINE {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(size_of::<T>().saturating_sub(1)));
    }
}
