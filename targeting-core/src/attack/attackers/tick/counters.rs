//! The numbers that carry over from one tick to the next, and the random rolls that follow from them.

use targeting_support::Rng;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    pub(crate) ticks: u64,
    /// How many attacks there have ever been. It numbers shots.
    pub(crate) shots: u64,
    /// How many scans since the last shot have used up their rolls, and not fired.
    pub(crate) spent_rolls: u64,
    /// Of the latest tick's first scans, those that fired less those that did not.
    pub(crate) fresh_balance: i64,
}

impl Counters {
    /// The rolls of the next scan, which no earlier scan has had.
    pub(crate) fn sequential_rolls(&self, seed: u64) -> Rng {
        Rng::new(seed, self.shots).branch(self.spent_rolls)
    }

    /// The rolls of a simultaneous scan, which must not depend on what anyone else has chosen. `turns_left`
    /// is how many attackers come after this one in the tick.
    pub(crate) fn simultaneous_rolls(
        &self,
        seed: u64,
        turns_left: usize,
        slot: u16,
        volleys: u32,
    ) -> Rng {
        let scan = u64::from(slot) << 16 | u64::from(volleys);
        Rng::new(seed, self.ticks).branch(((turns_left as u64) << 32 | scan) + 1)
    }
}
