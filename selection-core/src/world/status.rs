//! Crowd control.

use bitflags::bitflags;

bitflags! {
    /// The crowd control on an entity: stuns, roots, silences, sleep and immunity.
    ///
    /// Your aura system tracks the durations. Set the entity's status to the union of its active
    /// auras.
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
        /// The entity cannot move, so it has no `approach`.
        ///
        /// A weapon that would wait for its named target to come into range attacks another target
        /// in reach instead, if its `sources` allow one.
        const ROOTED = 1;
        /// The entity cannot auto-attack. Its weapons keep their targets, and their cooldowns keep
        /// running.
        const DISARMED = 1 << 1;
        /// The entity's cast fails, and it cannot use abilities. Abilities with `ignores_silence`
        /// are exempt.
        const SILENCED = 1 << 2;
        /// The entity is sapped or asleep.
        ///
        /// It does not aggro or answer calls for help, and joins its pack's fight only once this
        /// flag is cleared.
        const UNAWARE = 1 << 3;
        /// Damage would break the entity's crowd control, so automatic targeting avoids it.
        ///
        /// It is suppressed in every threat table, and no weapon selector or ability pick chooses
        /// it. Orders and aimed casts still reach it.
        const SPARED = 1 << 4;
        /// Enemies cannot aggro on the entity, attack it or cast at it, as with an immunity.
        ///
        /// It is unavailable in their threat tables, and their orders and casts on it end. It can
        /// still be seen and selected.
        const UNTARGETABLE = 1 << 5;

        /// The entity cannot move, attack or cast: `ROOTED`, `DISARMED` and `SILENCED` together.
        const STUNNED = Self::ROOTED.bits() | Self::DISARMED.bits() | Self::SILENCED.bits();
    }
}
