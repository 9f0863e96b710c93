//! Loading memory into the cache before it is read. It changes speed, and never a result.

const CACHE_LINE: usize = 64;

/// Starts to bring a value into the cache, and does not wait for it. Without the feature `std` it does nothing.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let start = core::ptr::from_ref(value).addr();
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        prefetch_line(start.wrapping_add(line * CACHE_LINE));
    }
    // An unaligned value may straddle one more cache line.
    if align_of::<T>() < CACHE_LINE {
        prefetch_line(start.wrapping_add(size_of::<T>().saturating_sub(1)));
    }
}

#[cfg(feature = "std")]
#[inline(always)]
fn prefetch_line(address: usize) {
    // The crate takes a slice and an unchecked index, so the address goes in as an offset from an empty slice.
    let origin: &[u8] = &[];
    prefetch_index::prefetch_index(origin, address.wrapping_sub(origin.as_ptr().addr()));
}

#[cfg(not(feature = "std"))]
fn prefetch_line(_address: usize) {}
