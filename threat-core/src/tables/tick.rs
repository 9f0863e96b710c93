//! The passing of time, and a change of the options that govern it.

use alloc::collections::BTreeSet;
use core::{mem, time::Duration};

use targeting_support::{collections::NO_SLOT, time};

use super::{State, ThreatTables};
use crate::{
    error::ThreatOptionError,
    event::ThreatReason,
    id::EntityId,
    options::ThreatOptions,
    surroundings::{Environment, Surroundings},
};

/// How much the tables did in a tick. It counts only what follows from saved state, so that a restored
/// host reports the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreatWork {
    /// How often a table was visited for an effect that ended, an expiry or a challenger.
    pub updates: usize,
    /// How many entries the sweep over sight checked.
    pub sight_checks: usize,
    /// How many tables it left for later.
    pub sight_backlog: usize,
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Advances time by `dt`: threat decays, and timed effects and redirects end.
    ///
    /// Call it once a tick. It also removes the entries that have decayed away, once every
    /// `decay_interval`, and trims unread events. Idle tables cost nothing.
    pub fn advance(&mut self, dt: Duration) {
        self.advance_with(dt, &());
    }

    /// Like [`advance`](Self::advance), but uses your surroundings, so that a source that has moved
    /// into melee range can pull aggro.
    pub fn advance_with(&mut self, dt: Duration, surroundings: &dyn Surroundings<Id>) {
        self.advance_on_host(dt, Environment::new(surroundings));
    }

    pub(crate) fn advance_on_host(&mut self, dt: Duration, env: Environment<'_, Id>) -> ThreatWork {
        let end = time::advanced(self.state.now, dt);
        // Each effect ends at its own moment, so that the tick rate cannot change who is the target.
        while let Some((at, holder)) = self.state.schedules.next_effect_end()
            && at <= end
        {
            self.state.now = at;
            self.scratch.work.updates += 1;
            self.with_writer(holder, &env, |writer| writer.end_due_effects());
        }
        self.state.now = end;
        self.state.modifiers.end_due(end);
        if end >= time::after(self.state.last_sweep, self.options.decay_interval()) {
            self.sweep_expired(&env);
        }
        self.apply_melee_margins(&env);
        self.events.trim(self.options.max_unread_events());
        mem::take(&mut self.scratch.work)
    }

    /// Replaces the options while the game runs.
    ///
    /// Threat keeps its value, and decays at the new rate from now on. A table that is over a
    /// lowered `max_entries_per_holder` loses its weakest entries.
    ///
    /// This call treats everyone as outside melee range. To use your surroundings, call
    /// [`reconfigure` on an editor](crate::ThreatEditor::reconfigure).
    ///
    /// # Errors
    ///
    /// The first option that is out of range. Nothing changes then.
    pub fn reconfigure(&mut self, options: ThreatOptions) -> Result<(), ThreatOptionError> {
        self.edit().reconfigure(options)
    }

    pub(crate) fn take_options(&mut self, blank: &Self, env: Environment<'_, Id>) {
        // Opening a table rounds its values, so that is done only if it must be.
        let must_open = affects_tables(&self.options, &blank.options);
        let holders = if must_open { self.all_holders() } else { BTreeSet::new() };
        for &holder in &holders {
            // What has expired must go first, or a lower `forget_below` would bring it back.
            self.remove_expired(holder, &env);
            if let Some(table) = self.state.tables.get_mut(holder, NO_SLOT) {
                table.end_decay_rate(self.state.now, &self.decay);
            }
        }
        (self.options, self.decay) = (blank.options.clone(), blank.decay);
        for holder in holders {
            self.with_writer(holder, &env, |writer| {
                writer.write(ThreatReason::Threat, |open| open.evict_excess())
            });
        }
    }

    fn sweep_expired(&mut self, env: &Environment<'_, Id>) {
        let (now, mut due) = (self.state.now, mem::take(&mut self.scratch.holders));
        self.state.last_sweep = now;
        self.state.schedules.take_due(now, &self.state.tables, &mut due);
        for holder in due.drain(..) {
            // The schedule errs early by an amount that is not saved, so only real expiries are counted.
            let has_expired =
                self.table(holder).is_some_and(|table| table.has_expired(now, &self.decay));
            self.scratch.work.updates += usize::from(has_expired);
            self.remove_expired(holder, env);
        }
        self.scratch.holders = due;
    }

    fn remove_expired(&mut self, holder: Id, env: &Environment<'_, Id>) {
        self.with_writer(holder, env, |writer| {
            writer.remove_expired();
            writer.reschedule();
        });
    }

    /// Lets challengers that have moved into or out of melee take over. Other tables are only read.
    fn apply_melee_margins(&mut self, env: &Environment<'_, Id>) {
        let mut changing = mem::take(&mut self.scratch.holders);
        let State { now, tables, schedules, .. } = &self.state;
        self.scratch.work.updates += schedules.contested().len();
        changing.extend(schedules.contested().iter().filter(|&&holder| {
            // The world will look the holder up anyway, so asking for its slot saves a hash here.
            let Some(table) = tables.get(holder, env.slot_of(holder)) else { return false };
            let in_melee = |source| env.surroundings.in_melee(holder, source);
            // Decay scales every entry alike, so it decides nothing until one expires.
            table.has_expired(*now, &self.decay)
                || table.choose_challenged(&self.options, in_melee) != table.reported_target()
        }));
        for holder in changing.drain(..) {
            self.with_writer(holder, env, |writer| writer.write(ThreatReason::Melee, |_| ()));
        }
        self.scratch.holders = changing;
    }
}

/// Whether the two differ in a key that a table's values, entries or target follow from.
fn affects_tables(old: &ThreatOptions, new: &ThreatOptions) -> bool {
    old.decay_per_second() != new.decay_per_second()
        || old.forget_below() != new.forget_below()
        || old.melee_margin() != new.melee_margin()
        || old.ranged_margin() != new.ranged_margin()
        || old.max_entries_per_holder() > new.max_entries_per_holder()
}
