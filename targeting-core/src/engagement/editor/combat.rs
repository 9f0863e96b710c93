//! Who is in combat.
//!
//! A threat entry keeps both its holder and its source in combat. The exception is an idle watcher
//! in the table of an entity that is not a watcher. Nothing would ever remove that entry, so it
//! lasts only while the watcher lingers in combat.

use selection_core::EntityId;
use targeting_support::time::{self, Time};

use super::EngagementEditor;
use crate::engagement::{
    event::{EngagementCause, EngagementEvent},
    state::{Combat, Phase, Urgency},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Takes an entity out of combat now if it only lingers there, as at the end of a duel.
    pub fn skip_linger(&mut self, entity: Id) {
        if matches!(self.combat_of(entity), Combat::LingersUntil(_)) {
            self.end_linger(entity);
        }
    }

    /// The source is in the holder's table: both are in combat, and a new table has its opener.
    pub(super) fn record_entry(&mut self, holder: Id, source: Id) {
        if !self.record(holder).is_some_and(|record| record.has_table) {
            self.engagement.change(holder, |record| record.has_table = true);
            let opener = self.credited_id(source);
            self.engagement.credit_opener(holder, opener);
        }
        let holds = self.entry_holds(holder, source);
        for entity in [holder, source] {
            if holds {
                self.hold_in_combat(entity)
            } else {
                self.linger_until(entity, self.linger_end())
            }
        }
        self.set_contact(holder, source, self.last_contact(holder, source));
    }

    /// Starts the linger of an entity that no entry holds in combat any more.
    pub(super) fn update_combat(&mut self, entity: Id) {
        let Some(record) = self.record(entity) else { return };
        let (is_held, had_table) = (record.combat.is_held(), record.has_table);
        // A watcher whose table has just emptied may yet rejoin its pack, and is then in the same fight.
        if !(is_held || had_table) || self.fight(entity).is_some() {
            return;
        }
        let has_table = self.threat.has_table(entity);
        if had_table && !has_table {
            self.close_table(entity);
        }
        if !is_held
            || (has_table && self.is_held_as_holder(entity))
            || self.is_held_as_source(entity)
        {
            return;
        }
        match self.linger_end() {
            until if until > self.now() => _ = self.set_combat(entity, Combat::LingersUntil(until)),
            _ => self.end_linger(entity),
        }
    }

    /// Keeps an entity in combat until then at least.
    pub(super) fn linger_until(&mut self, entity: Id, until: Time) {
        match self.combat_of(entity) {
            Combat::In { .. } => return,
            Combat::LingersUntil(later) if later >= until => return,
            Combat::LingersUntil(_) => {}
            Combat::Out => self.engagement.raise(EngagementEvent::EnteredCombat(entity)),
        }
        self.set_combat(entity, Combat::LingersUntil(until));
    }

    /// When a linger that starts now ends.
    pub(super) fn linger_end(&self) -> Time {
        time::after(self.now(), self.options().combat_linger)
    }

    pub(super) fn end_linger(&mut self, entity: Id) {
        self.leave_combat(entity);
        if self.watcher(entity).is_some() {
            self.leave_all_tables(entity);
        }
    }

    pub(super) fn leave_combat(&mut self, entity: Id) {
        self.close_table(entity);
        if self.set_combat(entity, Combat::Out) != Combat::Out {
            self.engagement.raise(EngagementEvent::LeftCombat(entity));
        }
    }

    /// Empties the entity's table, and takes it out of everyone else's.
    pub(super) fn leave_all_tables(&mut self, entity: Id) {
        let (table, holders) = (self.threat.table(entity), self.threat.holders_of(entity));
        self.threat.clear(entity);
        holders.iter().for_each(|&holder| self.drop_entry(holder, entity));
        let sources = table.into_iter().map(|(source, _)| source);
        for other in [entity].into_iter().chain(sources).chain(holders) {
            self.update_combat(other);
        }
    }

    pub(crate) fn report_false_alarms(&mut self, entries: &[(Id, Id)]) {
        // All go first, or a member of a pack would take its false enemy back from a mate.
        entries.iter().for_each(|&(holder, source)| self.drop_entry(holder, source));
        for &(holder, source) in entries {
            let credited = self.credited_id(source);
            // An owner that is a real enemy keeps what it has earned itself.
            if !self.threat.contains(holder, credited) {
                self.engagement.uncredit(holder, credited);
            }
        }
        let just_entered = Combat::In { entered_at: Some(self.now()) };
        for entity in entries.iter().flat_map(|&(holder, source)| [holder, source]) {
            if self.threat.has_table(entity) {
                continue;
            }
            if self.combat_of(entity) != just_entered {
                // It does not try its pack again, which would only give it the same friend.
                self.go_home_alone(entity, EngagementCause::NoEnemies);
                continue;
            }
            if self.fight(entity).is_some() {
                self.set_phase(entity, Phase::Idle, EngagementCause::NoEnemies);
            }
            if !self.is_held_as_source(entity) {
                self.leave_combat(entity);
            }
        }
    }

    pub(super) fn combat_of(&self, entity: Id) -> Combat {
        self.record(entity).map_or(Combat::Out, |record| record.combat)
    }

    fn hold_in_combat(&mut self, entity: Id) {
        let entered_at = match self.combat_of(entity) {
            Combat::In { .. } => return,
            Combat::LingersUntil(_) => None,
            Combat::Out => {
                self.engagement.raise(EngagementEvent::EnteredCombat(entity));
                Some(self.now())
            }
        };
        self.set_combat(entity, Combat::In { entered_at });
        self.engagement.check_by(entity, Urgency::High, self.next_check_time());
    }

    /// The entity's fight is over, so its next one has a new opener and new participants.
    fn close_table(&mut self, entity: Id) {
        self.engagement.change(entity, |record| record.has_table = false);
        self.engagement.end_credit(entity);
    }

    fn entry_holds(&self, holder: Id, source: Id) -> bool {
        self.watcher(source).is_none()
            || self.fight(source).is_some()
            || self.watcher(holder).is_some()
    }

    fn is_held_as_holder(&self, holder: Id) -> bool {
        // The target nearly always settles it, and listing the table costs a sort.
        self.threat.target(holder).is_some_and(|target| self.entry_holds(holder, target))
            || self.threat.table(holder).iter().any(|&(source, _)| self.entry_holds(holder, source))
    }

    fn is_held_as_source(&self, source: Id) -> bool {
        match self.watcher(source) {
            None => self.threat.is_in_a_table(source),
            Some(_) => self
                .threat
                .holders_of(source)
                .iter()
                .any(|&holder| self.entry_holds(holder, source)),
        }
    }

    /// Returns the previous state.
    fn set_combat(&mut self, entity: Id, new: Combat) -> Combat {
        self.engagement.change(entity, |record| core::mem::replace(&mut record.combat, new))
    }
}
