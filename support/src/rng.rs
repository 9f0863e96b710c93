//! Random numbers that depend on nothing but a seed and a counter.

/// SplitMix64. It is written out here because replays depend on its output never changing.
#[derive(Clone, Copy, Debug)]
pub struct Rng(u64);

impl Rng {
    /// A stream of its own for each seed and counter.
    pub fn new(seed: u64, counter: u64) -> Self {
        Self(Self(Self(seed).bits() ^ counter).bits())
    }

    /// Another stream for each branch. Branch 0 is this one.
    pub fn branch(self, branch: u64) -> Self {
        if branch == 0 { self } else { Self::new(self.0, branch) }
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}
