//! The passing of time.

use alloc::vec::Vec;
use core::time::Duration;

use crate::{
    event::ThreatReason,
    id::EntityId,
    surroundings::Surroundings,
    tables::ThreatTables,
    time::{END, after},
};

impl<Id: EntityId> ThreatTables<Id> {
    /// Lets `dt` pass: threat decays, effects and redirects end, and a sweep runs if one is due.
    ///
    /// Call it once a tick, as it also trims unread events. Idle tables cost nothing.
    pub fn advance(&mut self, dt: Duration) {
        self.advance_with(dt, &());
    }

    /// Like [`advance`](Self::advance), and lets a challenger that has come into melee take over.
    pub fn advance_with(&mut self, dt: Duration, surroundings: &dyn Surroundings<Id>) {
        let end = after(self.now, dt).min(END);
        // Each effect ends at its own moment, so that the tick rate cannot change who is the target.
        while let Some(&(at, holder)) = self.effect_ends.first().filter(|first| first.0 <= end) {
            self.now = at;
            self.write(holder, surroundings, ThreatReason::EffectEnded, |open| {
                open.table.effects.retain(|running| running.until > at);
            });
        }
        self.now = end;
        self.modifiers.end_due(end);
        if end >= after(self.last_sweep, self.options.decay_interval()) {
            self.sweep(surroundings);
        }
        for holder in self.contested.iter().copied().collect::<Vec<_>>() {
            self.write(holder, surroundings, ThreatReason::Melee, |_| ());
        }
        self.events.end_tick(self.options.max_unread_events());
    }

    fn sweep(&mut self, surroundings: &dyn Surroundings<Id>) {
        self.last_sweep = self.now;
        for holder in self.expiries.take_due(self.now, &self.tables) {
            self.expire(holder, surroundings);
            self.reindex(holder);
        }
    }
}
