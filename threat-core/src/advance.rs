//! The passing of time.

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
        self.work.updates = 0;
        // Each effect ends at its own moment, so that the tick rate cannot change who is the target.
        while let Some(&(at, holder)) = self.indexes.effect_ends.first()
            && at <= end
        {
            self.now = at;
            self.work.updates += 1;
            self.end_due_effects(holder, surroundings);
        }
        self.now = end;
        self.modifiers.end_due(end);
        if end >= after(self.last_sweep, self.options.decay_interval()) {
            self.sweep(surroundings);
        }
        self.settle_contests(surroundings);
        self.indexes.events.end_tick(self.options.max_unread_events());
    }

    fn sweep(&mut self, surroundings: &dyn Surroundings<Id>) {
        self.last_sweep = self.now;
        let mut due = core::mem::take(&mut self.scratch);
        self.indexes.expiries.take_due(self.now, &self.tables, &mut due);
        for holder in due.drain(..) {
            // The schedule errs early, and by how much is not saved.
            let has_expired =
                self.table(holder).is_some_and(|table| table.has_expired(self.now, &self.decay));
            self.work.updates += usize::from(has_expired);
            self.refresh(holder, surroundings);
        }
        self.scratch = due;
    }

    /// Lets challengers that have moved take over. A table in which none has is only read.
    fn settle_contests(&mut self, surroundings: &dyn Surroundings<Id>) {
        let mut changing = core::mem::take(&mut self.scratch);
        self.work.updates += self.indexes.contested.len();
        changing.extend(self.indexes.contested.iter().filter(|&&holder| {
            // The surroundings will look the holder up anyway, which saves a look-up of our own.
            let Some(table) = self.tables.get(holder, surroundings.slot_of(holder)) else {
                return false;
            };
            let in_melee = |source| surroundings.in_melee(holder, source);
            // Decay scales every entry alike, so it decides nothing until one expires.
            table.has_expired(self.now, &self.decay)
                || table.choose_challenged(&self.options, in_melee) != table.target
        }));
        for holder in changing.drain(..) {
            self.write(holder, surroundings, ThreatReason::Melee, |_| ());
        }
        self.scratch = changing;
    }
}
