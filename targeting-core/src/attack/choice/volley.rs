//! What a weapon has chosen, and the lists that choosing fills. They are reused, so a scan allocates nothing.

use alloc::vec::Vec;
use core::cmp::Ordering;

use derive_where::derive_where;
use selection_core::{EntityId, Found};
use targeting_support::collections::{NO_SLOT, Slot};

use crate::attack::{
    event::{Rejection, Rule},
    seams::{Rank, Standing},
};

/// A target, and the rule that chose it.
#[derive(Clone, Copy, Debug)]
pub struct Choice<Id> {
    /// The chosen entity.
    pub target: Id,
    /// The target's world slot. In an offer it is only a hint, and in a volley it is exact.
    pub slot: Slot,
    /// The rule that chose the target.
    pub rule: Rule,
}

impl<Id> Choice<Id> {
    /// Creates a choice with no hint for the world slot.
    pub fn new(target: Id, rule: Rule) -> Self {
        Self { target, slot: NO_SLOT, rule }
    }
}

/// A target that the weapon has to let go of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loss<Id> {
    pub(crate) target: Id,
    pub(crate) why: Rejection,
}

/// An entity that the selector has ranked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contender<Id> {
    pub(crate) id: Id,
    pub(crate) standing: Standing,
    pub(crate) rank: Rank,
    /// Whether a sticky weapon holds it.
    pub(crate) kept: bool,
    pub(crate) distance: f32,
}

impl<Id: EntityId> Contender<Id> {
    /// The one that the weapon prefers comes first.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        (self.standing.cmp(&other.standing))
            .then(other.rank.tier.cmp(&self.rank.tier))
            .then(other.kept.cmp(&self.kept))
            .then(self.rank.cost.total_cmp(&other.rank.cost))
            .then(self.distance.total_cmp(&other.distance))
            .then(self.id.cmp(&other.id))
    }
}

/// The targets that one weapon attacks for one cooldown.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Volley<Id> {
    /// In firing order.
    pub(crate) choices: Vec<Choice<Id>>,
    /// While choosing, their targets in id order. A wide volley asks about each candidate.
    chosen: Vec<Id>,
    /// How many of the choices have been attacked.
    pub(crate) fired: usize,
    /// Where the choices that were just made start, while the weapon's locks have yet to be updated.
    pub(crate) first_new: Option<usize>,
    /// Whether it was chosen by distance alone, and only deaths and hits have happened since.
    pub(crate) can_top_up: bool,
    /// The next nearest, last first, to replace targets that die.
    pub(super) spares: Vec<Found<Id>>,
    /// Whether a search would find no more of those.
    pub(super) has_last_spares: bool,
    pub(crate) losses: Vec<Loss<Id>>,
    /// Whether it holds its fire for a named target that it cannot hit yet.
    pub(super) is_waiting: bool,
    /// Whether the choices are only to be tracked, since none is in range.
    pub(crate) is_tracking: bool,
    /// Whether the selector was given a random number.
    pub(crate) rolled: bool,
    /// Those behind cover, so that the line of sight is asked about nobody twice.
    pub(super) blocked: Vec<Id>,
    /// This and the next are working space for the selector.
    pub(super) found: Vec<Found<Id>>,
    pub(super) contenders: Vec<Contender<Id>>,
}

impl<Id: EntityId> Volley<Id> {
    pub(crate) fn clear(&mut self) {
        self.choices.clear();
        self.fired = 0;
    }

    /// The target of the volley's next shot.
    #[inline]
    pub(crate) fn next(&self) -> Option<Choice<Id>> {
        self.choices.get(self.fired).copied()
    }

    /// Starts choosing, or starts again for the rest of a volley. Only the shots already fired stay.
    #[inline]
    pub(super) fn begin_choosing(&mut self) {
        self.blocked.clear();
        self.losses.clear();
        self.spares.clear();
        (self.first_new, self.is_tracking, self.rolled) = (Some(self.fired), false, false);
        self.has_last_spares = false;
        self.choices.truncate(self.fired);
        self.chosen.clear();
        if self.fired > 0 {
            self.chosen.extend(self.choices.iter().map(|choice| choice.target));
            self.chosen.sort_unstable();
        }
    }

    /// Makes room for replacements, by letting go of the unfired choices that `keep` refuses.
    pub(super) fn begin_top_up(&mut self, mut keep: impl FnMut(Choice<Id>) -> bool) {
        self.losses.clear();
        self.choices.extract_if(self.fired.., |choice| !keep(*choice)).for_each(drop);
        self.first_new = Some(self.choices.len());
    }

    #[inline]
    pub(crate) fn push(&mut self, choice: Choice<Id>) {
        self.choices.push(choice);
        self.chosen.insert(self.chosen.partition_point(|&id| id < choice.target), choice.target);
    }

    #[inline]
    pub(crate) fn contains(&self, target: Id) -> bool {
        self.chosen.binary_search(&target).is_ok()
    }

    /// Lets go of the choices that `keep` refuses.
    pub(super) fn retain(&mut self, keep: impl Fn(Id) -> bool) {
        self.choices.retain(|choice| keep(choice.target));
        self.chosen.retain(|&target| keep(target));
    }

    pub(crate) fn awaits_shot(&self, target: Id) -> bool {
        self.choices[self.fired..].iter().any(|choice| choice.target == target)
    }

    /// Whether this scan has neither chosen the entity nor found it behind cover.
    #[inline]
    pub(crate) fn is_untried(&self, target: Id) -> bool {
        !self.contains(target) && !self.blocked.contains(&target)
    }
}
