//! The rules that pick a table's leader and its target.

use crate::{
    entries::{Entry, Marks},
    id::EntityId,
    options::ThreatOptions,
    table::{Table, ThreatEffect},
};

/// The highest entry. In a tie that is the first of `favoured`, or else the oldest.
pub(crate) fn highest<Id: EntityId>(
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
    /// The source that a fixation or a taunt makes the target.
    pub(crate) fn forced(&self) -> Option<Id> {
        if !self.marks.any_of(Marks::FORCED) {
            return None;
        }
        let newest = |effect| {
            let mut candidates =
                self.effects.iter().rev().filter(|running| running.effect == effect);
            candidates.find(|running| !self.has(running.source, Marks::RULED_OUT))
        };
        let forcing = newest(ThreatEffect::Fixate).or_else(|| newest(ThreatEffect::Taunt));
        forcing.map(|running| running.source)
    }

    /// The target among `entries`. `takes_over(challenger, target's threat)` applies the margins.
    pub(crate) fn choose(
        &self,
        entries: impl Iterator<Item = Entry<Id>> + Clone,
        takes_over: impl Fn(Entry<Id>, f64) -> bool,
    ) -> Option<Id> {
        if let Some(forced) = self.forced() {
            return Some(forced);
        }
        let favoured = [self.target, self.leader];
        let available = entries.filter(|entry| !entry.marks.any_of(Marks::RULED_OUT));
        let eligible = available.clone().filter(|entry| !entry.marks.any_of(Marks::SUPPRESSED));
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
    pub(crate) fn choose_unchallenged(
        &self,
        entries: impl Iterator<Item = Entry<Id>> + Clone,
    ) -> Option<Id> {
        self.choose(entries, |_, _| false)
    }

    /// Whether who is in melee can decide the target, now or once someone moves.
    pub(crate) fn is_contested(&self, options: &ThreatOptions) -> bool {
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
        if self.leader == self.target && !self.marks.any_of(Marks::OVERRULING) {
            return self.target;
        }
        self.choose(self.entries.iter(), |entry, held| {
            passes_margin(options, entry.value, held, || in_melee(entry.source))
        })
    }
}

fn passes_margin(
    options: &ThreatOptions,
    challenger: f64,
    target: f64,
    in_melee: impl FnOnce() -> bool,
) -> bool {
    let as_melee = challenger > target * options.melee_margin();
    let as_ranged = challenger > target * options.ranged_margin();
    if as_melee != as_ranged && in_melee() { as_melee } else { as_ranged }
}
