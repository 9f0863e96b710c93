//! The counts of one tick.

/// How much was done in one tick, and how much was left for later.
///
/// The first six fields are about weapons. Only a host fills in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickReport {
    /// How many attackers looked for a target.
    pub evaluated: usize,
    /// How many attacks they made.
    pub attacks: usize,
    /// How many were due but over the budget: the sum of the next two.
    pub backlog: usize,
    /// How many of those had just reloaded, or not yet looked. While it is above 0, shots are late.
    pub fighter_backlog: usize,
    /// How many of those found nothing last time. While it is above 0, enemies are noticed late.
    pub search_backlog: usize,
    /// How many scans were by a weapon whose selector does not exist. A host refuses such a weapon, and
    /// without one [`Attackers::check_selectors`](crate::Attackers::check_selectors) names it.
    pub unknown_selectors: usize,
    /// How often a threat table was visited for an effect that ended, an expiry, or a challenger
    /// whose margin hangs on where it stands. This work has no budget.
    pub threat_updates: usize,
    /// How many threat entries the sweep asked the visibility seam about.
    pub sight_checks: usize,
    /// How many threat tables that sweep left for later ticks.
    pub sight_backlog: usize,
    /// How many entities engagement checked.
    pub engagement_checks: usize,
    /// How many more were due. While it is above 0, notices, leashes and drops are late.
    pub engagement_backlog: usize,
    /// How many selections were checked again.
    pub selection_checks: usize,
    /// How many selections were left for later ticks.
    pub selection_backlog: usize,
    /// How many pairs of an actor and a client were checked for reveals.
    pub reveal_checks: usize,
    /// How many changed actors and outdated clients are still waiting to be revealed or told.
    pub reveal_backlog: usize,
    /// How many casts came to the end of their time.
    pub casts_due: usize,
    /// How many queued activations ran.
    pub activations: usize,
    /// How many were queued during the tick, and wait for the next.
    pub activation_backlog: usize,
}
