//! The rules that pick a table's leader and its target.

use alloc::vec::Vec;
use core::cmp::Ordering;

use targeting_support::time::Time;

use super::{
    Table,
    decay::Decay,
    entries::{Entry, EntryFlags, Order, Preference},
};
use crate::{id::EntityId, options::ThreatOptions};

/// The highest entry. In a tie that is the first of `favoured`, or else the oldest.
fn highest<Id: EntityId>(
    entries: impl Iterator<Item = Entry<Id>>,
    favoured: &[Option<Id>],
) -> Option<Entry<Id>> {
    let place = |entry: Entry<Id>| {
        favoured.iter().position(|&id| id == Some(entry.source)).unwrap_or(usize::MAX)
    };
    entries.reduce(|best, entry| {
        let wins_tie = entry.value == best.value && place(entry) < place(best);
        if entry.value > best.value || wins_tie { entry } else { best }
    })
}

impl<Id: EntityId> Table<Id> {
    /// The source with the most threat at `now`.
    pub(crate) fn leader(&self, now: Time, decay: &Decay) -> Option<Id> {
        if self.is_fresh(now) {
            return self.leader;
        }
        highest(self.live(now, decay), &[self.leader]).map(|entry| entry.source)
    }

    /// The target at `now`, by when the last reported one may have decayed away.
    #[inline]
    pub(crate) fn target(&self, now: Time, decay: &Decay) -> Option<Id> {
        if self.is_fresh(now) {
            self.target
        } else {
            self.choose_unchallenged(self.live(now, decay))
        }
    }

    /// The target as of the last `TargetChanged` event.
    pub(crate) fn reported_target(&self) -> Option<Id> {
        self.target
    }

    /// The order of a threat meter: the highest first, and of equals the leader.
    pub(crate) fn rank_order(&self, one: &Entry<Id>, other: &Entry<Id>) -> Ordering {
        let trails = |entry: &Entry<Id>| Some(entry.source) != self.leader;
        other.value.total_cmp(&one.value).then(trails(one).cmp(&trails(other)))
    }

    /// The target among `entries`. `takes_over(challenger, target's threat)` applies the margins.
    fn choose(
        &self,
        entries: impl Iterator<Item = Entry<Id>> + Clone,
        takes_over: impl Fn(Entry<Id>, f64) -> bool,
    ) -> Option<Id> {
        if let Some(forced) = self.forced() {
            return Some(forced);
        }
        let favoured = [self.target, self.leader];
        let available = entries.filter(|entry| entry.preference() != Preference::Never);
        let eligible = available.clone().filter(|entry| entry.preference() == Preference::Normal);
        let chosen = match eligible.clone().find(|entry| Some(entry.source) == self.target) {
            Some(target) => {
                let challengers = eligible.filter(|&entry| takes_over(entry, target.value));
                highest(challengers, &favoured).or(Some(target))
            }
            None => highest(eligible, &favoured).or_else(|| highest(available, &favoured)),
        };
        chosen.map(|entry| entry.source)
    }

    /// The same among the table's own entries.
    fn choose_stored(
        &self,
        options: &ThreatOptions,
        takes_over: impl Fn(Entry<Id>, f64) -> bool,
    ) -> Option<Id> {
        match self.entries.is_large() {
            true => self.choose(self.shortlist(options).into_iter(), takes_over),
            false => self.choose(self.entries.iter(), takes_over),
        }
    }

    /// The few entries of a large table that can become its target, oldest first.
    fn shortlist(&self, options: &ThreatOptions) -> Vec<Entry<Id>> {
        let entries = &self.entries;
        let normal = entries.oldest_with(|run| run.highest_normal);
        let last_resort = entries.oldest_with(|run| run.highest_last_resort);
        let [target, leader] = [self.target, self.leader].map(|id| entries.position(id?));
        let mut positions: Vec<_> =
            [normal, last_resort, target, leader].into_iter().flatten().collect();
        // If the highest passes only one margin, it may stand in the wrong place, and a lower one in the right.
        if let [Some(highest), Some(held)] = [normal, target].map(|at| Some(entries.get(at?).value))
        {
            let passes = |in_melee| passes_margin(options, highest, held, || in_melee);
            if passes(true) != passes(false) {
                let floor = held * lower_margin(options);
                positions
                    .extend(entries.matching(Order::OldestFirst, |run| run.highest_normal > floor));
            }
        }
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|at| entries.get(at)).collect()
    }

    /// The target among `entries` if no challenger passes a margin.
    pub(super) fn choose_unchallenged(
        &self,
        entries: impl Iterator<Item = Entry<Id>> + Clone,
    ) -> Option<Id> {
        self.choose(entries, |_, _| false)
    }

    /// Whether who is in melee can decide the target, now or once someone moves.
    pub(super) fn is_contested(&self, options: &ThreatOptions) -> bool {
        options.melee_margin() != options.ranged_margin()
            && !self.is_settled()
            && self.choose_stored(options, |entry, held| entry.value > held * lower_margin(options))
                != self.target
    }

    /// The target once each challenger has met the margin for where it stands.
    pub(crate) fn choose_challenged(
        &self,
        options: &ThreatOptions,
        in_melee: impl Fn(Id) -> bool,
    ) -> Option<Id> {
        if self.is_settled() {
            return self.target;
        }
        self.choose_stored(options, |entry, held| {
            passes_margin(options, entry.value, held, || in_melee(entry.source))
        })
    }

    /// Whether the scores alone decide, and the leader is already the target, so that nobody challenges it.
    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        self.leader == self.target && !self.has_any(EntryFlags::OVERRULING)
    }
}

/// The key and the value of the margin that a challenger must pass.
pub fn margin_for(options: &ThreatOptions, in_melee: bool) -> (&'static str, f64) {
    if in_melee {
        ("melee_margin", options.melee_margin())
    } else {
        ("ranged_margin", options.ranged_margin())
    }
}

fn lower_margin(options: &ThreatOptions) -> f64 {
    options.melee_margin().min(options.ranged_margin())
}

/// Whether a challenger takes over from the target.
#[inline]
pub(super) fn passes_margin(
    options: &ThreatOptions,
    challenger: f64,
    target: f64,
    in_melee: impl FnOnce() -> bool,
) -> bool {
    let passes = |in_melee| challenger > target * margin_for(options, in_melee).1;
    let (as_melee, as_ranged) = (passes(true), passes(false));
    // The world is asked only if its answer matters.
    if as_melee != as_ranged && in_melee() { as_melee } else { as_ranged }
}
