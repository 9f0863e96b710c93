//! The rules that pick a table's leader and its target.

use crate::{
    id::EntityId,
    options::ThreatOptions,
    table::{Entry, Table, ThreatEffect},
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
        let newest = |effect| {
            let mut running = self.effects.iter().rev();
            running
                .find(|it| it.effect == effect && !self.has(it.source, ThreatEffect::Unavailable))
        };
        newest(ThreatEffect::Fixate)
            .or_else(|| newest(ThreatEffect::Taunt))
            .map(|running| running.source)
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
        let favoured = [self.target, self.leader_id()];
        let available = entries.filter(|entry| !self.has(entry.source, ThreatEffect::Unavailable));
        let eligible =
            available.clone().filter(|it| !self.has(it.source, ThreatEffect::Suppressed));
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

    /// Whether a challenger could take over just by moving into or out of melee.
    pub(crate) fn is_contested(&self, options: &ThreatOptions) -> bool {
        let lower = options.melee_margin().min(options.ranged_margin());
        let entries = self.entries.iter().copied();
        self.choose(entries, |entry, held| entry.value > held * lower) != self.target
    }
}

pub(crate) fn passes_margin(
    options: &ThreatOptions,
    challenger: f64,
    target: f64,
    in_melee: impl FnOnce() -> bool,
) -> bool {
    let as_melee = challenger > target * options.melee_margin();
    let as_ranged = challenger > target * options.ranged_margin();
    if as_melee != as_ranged && in_melee() { as_melee } else { as_ranged }
}
