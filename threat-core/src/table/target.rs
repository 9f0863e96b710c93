//! The rules that pick a table's leader and its target.

use core::cmp::Ordering;

use targeting_support::time::Time;

use super::{
    Table,
    decay::Decay,
    entries::{Entry, EntryFlags},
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
        let available = entries.filter(|entry| !entry.flags.intersects(EntryFlags::RULED_OUT));
        let eligible =
            available.clone().filter(|entry| !entry.flags.intersects(EntryFlags::LAST_RESORT));
        let chosen = match eligible.clone().find(|entry| Some(entry.source) == self.target) {
            Some(target) => {
                let challengers = eligible.filter(|&entry| takes_over(entry, target.value));
                highest(challengers, &favoured).or(Some(target))
            }
            None => highest(eligible, &favoured).or_else(|| highest(available, &favoured)),
        };
        chosen.map(|entry| entry.source)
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
        let lower = options.melee_margin().min(options.ranged_margin());
        options.melee_margin() != options.ranged_margin()
            && self.choose(self.entries.iter(), |entry, held| entry.value > held * lower)
                != self.target
    }

    /// The target once each challenger has met the margin for where it stands.
    pub(crate) fn choose_challenged(
        &self,
        options: &ThreatOptions,
        in_melee: impl Fn(Id) -> bool,
    ) -> Option<Id> {
        // Nobody can challenge a leader that is already the target.
        if self.leader == self.target && !self.flags.intersects(EntryFlags::OVERRULING) {
            return self.target;
        }
        self.choose(self.entries.iter(), |entry, held| {
            passes_margin(options, entry.value, held, || in_melee(entry.source))
        })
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

fn passes_margin(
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
