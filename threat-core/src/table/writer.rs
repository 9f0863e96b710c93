//! The one path by which a table changes. It keeps the target, the events and the schedules right.

use core::mem;

use targeting_support::{
    EventQueue,
    time::{NEVER, Time},
};

use super::{
    entries::Summary,
    open_table::{OpenTable, Rules, ThreatOutcome},
    schedules::Schedules,
    target::passes_margin,
};
use crate::{
    event::{ThreatEvent, ThreatReason},
    id::EntityId,
};

/// One table and all that a change to it touches, so that its holder is looked up once.
pub(crate) struct Writer<'a, Id: EntityId> {
    open: OpenTable<'a, Id>,
    now: Time,
    schedules: &'a mut Schedules<Id>,
    events: &'a mut EventQueue<ThreatEvent<Id>>,
    /// The reason for the change that is under way.
    changing: Option<ThreatReason>,
}

impl<'a, Id: EntityId> Writer<'a, Id> {
    #[inline]
    pub(crate) fn new(
        open: OpenTable<'a, Id>,
        now: Time,
        schedules: &'a mut Schedules<Id>,
        events: &'a mut EventQueue<ThreatEvent<Id>>,
    ) -> Self {
        Self { open, now, schedules, events, changing: None }
    }

    /// Removes what has expired and then applies `change`. Each of the two gets its own event.
    pub(crate) fn write<R>(
        &mut self,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        self.remove_expired();
        self.apply(reason, change)
    }

    /// Adds a gain or a loss, with the source's modifiers.
    #[inline]
    pub(crate) fn gain(&mut self, source: Id, amount: f64) -> ThreatOutcome<Id> {
        if self.try_fast_gain(source, amount) {
            return ThreatOutcome::Updated;
        }
        self.write(ThreatReason::Threat, |open| open.gain(source, amount))
    }

    pub(crate) fn end_due_effects(&mut self) {
        self.remove_expired();
        // The effect may have gone with its entry, and is then not the reason for any switch.
        let now = self.now;
        if self.open.table.next_effect_end() <= now {
            self.apply(ThreatReason::EffectEnded, |open| open.table.end_due_effects(now));
        }
    }

    /// Touches the table only if something has expired. Applying decay rounds the values, so a needless
    /// visit would otherwise change results.
    pub(crate) fn remove_expired(&mut self) {
        if self.open.table.has_expired(self.now, self.open.rules.decay) {
            self.apply(ThreatReason::Expired, |_| ());
        }
    }

    /// Puts the table on the schedules that it belongs on, and changes no entry.
    pub(crate) fn reschedule(&mut self) {
        self.reschedule_by(self.open.table.entries.summary());
    }

    fn reschedule_by(&mut self, summary: Summary) {
        self.update_contested();
        let OpenTable { holder, table, rules, .. } = &mut self.open;
        let effect_end = table.next_effect_end();
        if effect_end != NEVER {
            self.schedules.effect_ends.insert((effect_end, *holder));
        }
        // An expiry that has moved later can wait until the old time comes up.
        let safe_until = rules.decay.lasts_until(summary.lowest_expiring, table.stamp);
        if safe_until < table.safe_until || !table.is_fresh(self.now) {
            table.safe_until = safe_until;
            self.schedules.push_expiry(safe_until, *holder);
        }
    }

    /// The common case: a gain that changes one value, and either leaves the leader or plainly makes its source the target.
    /// Says whether it was such a gain.
    #[inline]
    fn try_fast_gain(&mut self, source: Id, amount: f64) -> bool {
        let (table, Rules { modifiers, decay, options, .. }) =
            (&mut *self.open.table, self.open.rules);
        let is_plain_gain = amount >= 0.0 && modifiers.redirects(source).is_empty();
        if !table.is_settled() || !is_plain_gain || !table.is_fresh(self.now) {
            return false;
        }
        // The slow path starts with the same step, so it does no harm if this one gives up.
        table.apply_decay(self.now, decay);
        let Some(at) = table.entries.position(source) else { return false };
        let value = table.entries.get(at).value + amount * modifiers.multiplier(source);
        let (value, leader_at) = (value.min(f64::MAX), table.leader_at as usize);
        let held = table.entries.get(leader_at).value;
        let overtakes = at != leader_at && value > held;
        // It must pass the margin wherever it stands, since the world is not asked here.
        let passes = |in_melee| passes_margin(options, value, held, || in_melee);
        if overtakes && !(passes(true) && passes(false)) {
            return false;
        }
        table.entries.set_value(at, value);
        if overtakes {
            let (holder, previous, new) = (self.open.holder, table.target, Some(source));
            (table.leader, table.leader_at, table.target) = (new, at as u32, new);
            self.events.push(ThreatEvent::TargetChanged {
                holder,
                previous,
                new,
                reason: ThreatReason::Threat,
            });
        }
        if amount > 0.0 {
            self.open.note_gain(source);
        }
        true
    }

    fn apply<R>(
        &mut self,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        self.open.table.apply_decay(self.now, self.open.rules.decay);
        let effect_end = self.open.table.next_effect_end();
        if effect_end != NEVER {
            self.schedules.effect_ends.remove(&(effect_end, self.open.holder));
        }
        self.changing = Some(reason);
        let result = change(&mut self.open);
        self.changing = None;
        // An expiry moves nobody past a margin. A switch that melee causes gets its own event.
        self.finish(reason, reason != ThreatReason::Expired);
        result
    }

    /// Chooses the target after a change, and reports a switch.
    fn finish(&mut self, reason: ThreatReason, apply_margins: bool) {
        let (holder, Rules { options, env, .. }) = (self.open.holder, self.open.rules);
        let summary = self.open.remove_forgotten();
        self.open.table.take_summary(summary);
        // The surroundings may panic, so the schedules come first. They are asked only while the
        // old target is still a valid one, so nothing else is left undone.
        self.reschedule_by(summary);
        let table = &mut *self.open.table;
        let new = if apply_margins {
            table.choose_challenged(options, |source| env.surroundings.in_melee(holder, source))
        } else {
            table.choose_unchallenged(table.entries.iter())
        };
        let previous = mem::replace(&mut table.target, new);
        if new != previous {
            self.events.push(ThreatEvent::TargetChanged { holder, previous, new, reason });
            self.update_contested();
        }
    }

    fn update_contested(&mut self) {
        let OpenTable { holder, table, rules, .. } = &mut self.open;
        let contested = table.is_contested(rules.options);
        match (mem::replace(&mut table.contested, contested), contested) {
            (false, true) => _ = self.schedules.contested.insert(*holder),
            (true, false) => _ = self.schedules.contested.remove(holder),
            _ => {}
        }
    }
}

/// If the surroundings panic in the middle of a change, the table is left consistent with what was done.
impl<Id: EntityId> Drop for Writer<'_, Id> {
    #[inline]
    fn drop(&mut self) {
        if let Some(reason) = self.changing {
            self.finish(reason, false);
        }
    }
}
