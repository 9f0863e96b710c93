//! Taunts and the other effects on a table's entries.

use core::time::Duration;

use targeting_support::time::{NEVER, Time};

use super::{
    Table,
    entries::{Entry, EntryFlags},
};
use crate::id::EntityId;

/// The duration to pass for an effect or a redirect that lasts until you release it.
pub const UNTIL_RELEASED: Duration = Duration::MAX;

/// An effect on a source's entry in a threat table, which applies whatever its threat is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ThreatEffect {
    /// The holder targets the source, unless a newer taunt or a fixate is active.
    Taunt,
    /// The holder targets the source, whoever taunts.
    Fixate,
    /// The holder targets the source only as a last resort.
    Suppressed,
    /// The holder never targets the source, even with a taunt or a fixate.
    Unavailable,
    /// The source stays in the table even with no threat.
    Engaged,
}

impl From<ThreatEffect> for EntryFlags {
    fn from(effect: ThreatEffect) -> Self {
        match effect {
            ThreatEffect::Taunt => Self::TAUNT,
            ThreatEffect::Fixate => Self::FIXATE,
            ThreatEffect::Suppressed => Self::SUPPRESSED,
            ThreatEffect::Unavailable => Self::UNAVAILABLE,
            ThreatEffect::Engaged => Self::ENGAGED,
        }
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct ActiveEffect<Id> {
    pub(super) source: Id,
    pub(super) effect: ThreatEffect,
    pub(super) until: Time,
}

impl<Id: EntityId> Table<Id> {
    /// The source that a fixation or a taunt makes the target.
    pub(crate) fn forced(&self) -> Option<Id> {
        if !self.has_any(EntryFlags::FORCED) {
            return None;
        }
        let is_ruled_out = |source| {
            let has_flag = |entry: Entry<Id>| entry.flags.intersects(EntryFlags::RULED_OUT);
            self.has_any(EntryFlags::RULED_OUT) && self.entries.find(source).is_some_and(has_flag)
        };
        let newest = |effect| {
            let running = self.effects.iter().rev().filter(|active| active.effect == effect);
            running.map(|active| active.source).find(|&source| !is_ruled_out(source))
        };
        newest(ThreatEffect::Fixate).or_else(|| newest(ThreatEffect::Taunt))
    }

    /// Starts an effect on the entry at an index, or starts it again as the newest.
    pub(super) fn start_effect(&mut self, at: usize, effect: ThreatEffect, until: Time) {
        let Entry { source, flags, .. } = self.entries.get(at);
        if flags.contains(effect.into()) {
            self.end_effect(at, effect);
        }
        self.entries.change_flags(at, |flags| flags | effect.into());
        if effect != ThreatEffect::Engaged {
            self.effects.push(ActiveEffect { source, effect, until });
        }
    }

    pub(super) fn end_effect(&mut self, at: usize, effect: ThreatEffect) {
        let source = self.entries.get(at).source;
        self.effects.retain(|active| (active.source, active.effect) != (source, effect));
        self.entries.change_flags(at, |flags| flags - effect.into());
    }

    pub(super) fn end_due_effects(&mut self, now: Time) {
        for ended in self.effects.extract_if(.., |active| active.until <= now) {
            let at = self.entries.position(ended.source);
            debug_assert!(at.is_some(), "an effect ends with its entry");
            if let Some(at) = at {
                self.entries.change_flags(at, |flags| flags - ended.effect.into());
            }
        }
    }

    pub(super) fn next_effect_end(&self) -> Time {
        self.effects.iter().map(|active| active.until).min().unwrap_or(NEVER)
    }
}
