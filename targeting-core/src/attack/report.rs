//! The counts of one tick.

/// How much work one tick did, and how much it left for later ticks.
///
/// The first six fields are about weapons. Only a host fills in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickReport {
    /// How many attackers scanned for a target.
    pub evaluated: usize,
    /// How many attacks were made.
    pub attacks: usize,
    /// How many attackers were due but did not fit in `max_updates_per_tick`. It is the sum of
    /// `fighter_backlog` and `search_backlog`.
    pub backlog: usize,
    /// How many attackers in the backlog have finished a cooldown, or have not yet made their first
    /// scan. While this is above 0, shots are late.
    pub fighter_backlog: usize,
    /// How many attackers in the backlog found no target in their last scan. While this is above 0,
    /// idle weapons find enemies late.
    pub search_backlog: usize,
    /// How many scans were made by a weapon whose selector does not exist.
    ///
    /// A host rejects such weapons. Without a host,
    /// [`Attackers::check_selectors`](crate::Attackers::check_selectors) names the missing
    /// selector.
    pub unknown_selectors: usize,
    /// How many times a threat table was updated. This work has no budget.
    ///
    /// A table is updated when an effect ends or an entry expires. It is also updated when a source
    /// may pull aggro depending on whether it stands in melee range.
    pub threat_updates: usize,
    /// How many threat entries were checked with the `visibility` hook.
    pub sight_checks: usize,
    /// How many threat tables were left for later ticks by those visibility checks.
    pub sight_backlog: usize,
    /// How many entities were checked for aggro, leashing and leaving combat.
    pub engagement_checks: usize,
    /// How many engagement checks were due but did not fit in `max_checks_per_tick`. While this is
    /// above 0, mobs aggro, leash and drop threat late.
    pub engagement_backlog: usize,
    /// How many selected targets were validated again.
    pub selection_checks: usize,
    /// How many selected targets were left for later ticks to validate.
    pub selection_backlog: usize,
    /// How many actor and client pairs were checked, to decide which targets to reveal to whom.
    pub reveal_checks: usize,
    /// How many changed targets are waiting to be revealed, plus how many clients are waiting for
    /// their whole state.
    pub reveal_backlog: usize,
    /// How many casts reached the end of their cast time.
    pub casts_due: usize,
    /// How many queued ability activations ran.
    pub activations: usize,
    /// How many activations were queued during the tick, and wait for the next tick.
    pub activation_backlog: usize,
}
