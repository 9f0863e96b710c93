//! The one path by which a table changes, which keeps its target and the indexes right.

use crate::{
    entries::Marks,
    event::{ThreatEvent, ThreatReason},
    id::EntityId,
    open_table::{OpenTable, ThreatOutcome},
    surroundings::Surroundings,
    table::Table,
    tables::{Indexes, ThreatTables},
    time::{NEVER, Time},
};

/// One table and all that a change to it touches, so that its holder is looked up once.
struct Writer<'a, Id: EntityId> {
    open: OpenTable<'a, Id>,
    now: Time,
    indexes: &'a mut Indexes<Id>,
    /// The reason for the change that is under way.
    changing: Option<ThreatReason>,
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Announces what has expired in the holder's table, then applies `change` and announces that.
    pub(crate) fn write<R>(
        &mut self,
        holder: Id,
        surroundings: &dyn Surroundings<Id>,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        self.with_writer(holder, surroundings, |writer| {
            writer.expire();
            writer.apply(reason, change)
        })
    }

    /// Adds a gain or a loss, with the source's modifiers.
    #[inline]
    pub(crate) fn gain(
        &mut self,
        holder: Id,
        source: Id,
        amount: f64,
        surroundings: &dyn Surroundings<Id>,
    ) -> ThreatOutcome<Id> {
        self.with_writer(holder, surroundings, |writer| {
            if writer.gain_quietly(source, amount) {
                return ThreatOutcome::Updated;
            }
            writer.expire();
            writer.apply(ThreatReason::Threat, |open| open.gain(source, amount))
        })
    }

    /// Announces what has expired, and ends the effects whose time has come.
    pub(crate) fn end_due_effects(&mut self, holder: Id, surroundings: &dyn Surroundings<Id>) {
        self.with_writer(holder, surroundings, |writer| {
            writer.expire();
            // The effect may have gone with its entry, and must then be blamed for no switch.
            let now = writer.now;
            if writer.open.table.next_effect_end() <= now {
                writer.apply(ThreatReason::EffectEnded, |open| {
                    open.table.stop_where(|running| running.until <= now);
                });
            }
        });
    }

    /// Announces what has expired, and puts the table on the schedules that it belongs on.
    pub(crate) fn refresh(&mut self, holder: Id, surroundings: &dyn Surroundings<Id>) {
        self.with_writer(holder, surroundings, |writer| {
            writer.expire();
            writer.reindex();
        });
    }

    /// Puts a table that was loaded on the schedules, and changes nothing in it.
    pub(crate) fn reindex(&mut self, holder: Id) {
        self.with_writer(holder, &(), |writer| writer.reindex());
    }

    #[inline]
    fn with_writer<R>(
        &mut self,
        holder: Id,
        surroundings: &dyn Surroundings<Id>,
        work: impl FnOnce(&mut Writer<'_, Id>) -> R,
    ) -> R {
        let Self { now, options, decay, holders, modifiers, indexes, tables, sight_sweep, .. } =
            self;
        let table =
            tables.get_or_insert_with(holder, surroundings.slot_of(holder), || Table::new(*now));
        let open = OpenTable { holder, table, holders, options, decay, modifiers, surroundings };
        let mut writer = Writer { open, now: *now, indexes, changing: None };
        let result = work(&mut writer);
        let is_empty = writer.open.table.entries.is_empty();
        drop(writer);
        if is_empty {
            tables.remove(holder);
        }
        sight_sweep.note(holder, !is_empty);
        indexes.expiries.make_room(tables);
        result
    }
}

impl<Id: EntityId> Writer<'_, Id> {
    /// Touches the table only if something has expired, so that a needless look leaves no trace.
    fn expire(&mut self) {
        if self.open.table.has_expired(self.now, self.open.decay) {
            self.apply(ThreatReason::Expired, |_| ());
        }
    }

    /// Applies a gain that can change nothing but one value, and says whether it was such a gain.
    #[inline]
    fn gain_quietly(&mut self, source: Id, amount: f64) -> bool {
        let OpenTable { table, modifiers, decay, .. } = &mut self.open;
        let is_plain = table.leader == table.target && !table.marks.any_of(Marks::OVERRULING);
        let is_gain = amount >= 0.0 && modifiers.redirects(source).is_empty();
        if !is_plain || !is_gain || table.safe_until <= self.now {
            return false;
        }
        // Any other way of adding starts with the same restamp.
        table.restamp(self.now, decay);
        let Some(at) = table.entries.position(source) else { return false };
        let (values, leader_at) = (&mut *table.entries.values, table.leader_at as usize);
        let value = (values[at] + amount * modifiers.multiplier(source)).min(f64::MAX);
        if at != leader_at && value > values[leader_at] {
            return false;
        }
        values[at] = value;
        true
    }

    fn apply<R>(
        &mut self,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        let OpenTable { holder, decay, .. } = self.open;
        self.open.table.restamp(self.now, decay);
        let effect_end = self.open.table.next_effect_end();
        if effect_end != NEVER {
            self.indexes.effect_ends.remove(&(effect_end, holder));
        }
        self.changing = Some(reason);
        let result = change(&mut self.open);
        self.changing = None;
        // An expiry moves nobody past a margin. A switch that melee causes gets its own event.
        self.settle(reason, reason != ThreatReason::Expired);
        result
    }

    fn settle(&mut self, reason: ThreatReason, open_to_challenge: bool) {
        let OpenTable { holder, options, decay, surroundings, .. } = self.open;
        self.open.remove_where(|entry| !decay.spares(entry));
        self.open.table.summarise();
        // The surroundings may panic, so the schedules come first. They are asked only while the
        // old target is still a valid one, so nothing else is left undone.
        self.reindex();
        let table = &mut *self.open.table;
        let new = if open_to_challenge {
            table.choose_challenged(options, |source| surroundings.in_melee(holder, source))
        } else {
            table.choose_unchallenged(table.entries.iter())
        };
        let previous = core::mem::replace(&mut table.target, new);
        if new != previous {
            self.indexes.events.push(ThreatEvent::TargetChanged { holder, previous, new, reason });
            self.note_contest();
        }
    }

    fn reindex(&mut self) {
        self.note_contest();
        let OpenTable { holder, table, decay, .. } = &mut self.open;
        let effect_end = table.next_effect_end();
        if effect_end != NEVER {
            self.indexes.effect_ends.insert((effect_end, *holder));
        }
        // A later expiry can wait until the table is looked at anyway.
        let safe_until = table.earliest_expiry(decay);
        if safe_until < table.safe_until || table.safe_until <= self.now {
            table.safe_until = safe_until;
            self.indexes.expiries.push(safe_until, *holder);
        }
    }

    fn note_contest(&mut self) {
        let OpenTable { holder, table, options, .. } = &mut self.open;
        let contested = table.is_contested(options);
        match (core::mem::replace(&mut table.contested, contested), contested) {
            (false, true) => _ = self.indexes.contested.insert(*holder),
            (true, false) => _ = self.indexes.contested.remove(holder),
            _ => {}
        }
    }
}

/// If the surroundings panic in the middle of a change, the table is left whole with what was done.
impl<Id: EntityId> Drop for Writer<'_, Id> {
    #[inline]
    fn drop(&mut self) {
        if let Some(reason) = self.changing {
            self.settle(reason, false);
        }
    }
}
