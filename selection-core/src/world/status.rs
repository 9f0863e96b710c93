//! Crowd control.

use bitflags::bitflags;

bitflags! {
    /// The crowd control on an entity: stuns, roots, silences, sleep and immunity.
    ///
    /// Your aura system keeps the durations, and sets the union of an entity's auras here.
    ///
    /// ```
    /// use selection_core::{EntityState, Status};
    ///
    /// let sheep = EntityState::<u64>::npc([0.0; 3]).with_status(Status::STUNNED | Status::SPARED);
    /// assert!(sheep.status.contains(Status::SILENCED));
    /// ```
    // Snapshots hold the bits, so a released flag keeps its own.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Status: u16 {
        /// It cannot move. It has no `approach`, and a weapon that would wait for its named target takes
        /// whoever else its sources allow in reach.
        const ROOTED = 1;
        /// It fires no weapon. It keeps its targets, and its cooldowns run on.
        const DISARMED = 1 << 1;
        /// It loses its cast and can use no ability, except one with `ignores_silence`.
        const SILENCED = 1 << 2;
        /// It is sapped or asleep. It notices nobody, answers no call for help, and joins its pack's fight
        /// only once this is cleared.
        const UNAWARE = 1 << 3;
        /// Damage would wake it. It is suppressed in every threat table, and no selector takes it. Orders and
        /// aimed casts still reach it.
        const SPARED = 1 << 4;
        /// No enemy notices it, attacks it or casts at it, and it is unavailable in their tables. Their
        /// orders and casts on it end. It is still seen and selected.
        const UNTARGETABLE = 1 << 5;

        /// It cannot move, attack or cast.
        const STUNNED = Self::ROOTED.bits() | Self::DISARMED.bits() | Self::SILENCED.bits();
    }
}
