//! Who is in combat, and who opened each fight.

use selection_core::EntityId;
use targeting_support::time;

use super::EngagementEditor;
use crate::engagement::{
    event::EngagementEvent,
    state::{Combat, Record, Urgency},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// The source is in the holder's table: both are in combat, and a new table has its opener.
    pub(super) fn record_entry(&mut self, holder: Id, source: Id) {
        if !self.record(holder).is_some_and(|record| record.has_table) {
            let opener = self.credited_for(source);
            self.engagement.change_credit(holder, |record| {
                (record.has_table, record.opener) = (true, Some(opener))
            });
        }
        for entity in [holder, source] {
            match self.set_combat(entity, Combat::In) {
                Combat::In => continue,
                Combat::Out => self.engagement.raise(EngagementEvent::EnteredCombat(entity)),
                Combat::LingersUntil(_) => {}
            }
            self.engagement.check_by(entity, Urgency::High, self.next_check_time());
        }
    }

    /// Records the first hit of the holder's fight.
    pub(super) fn record_hit(&mut self, holder: Id, source: Id) {
        let is_first = |record: &Record<Id>| record.has_table && record.first_hitter.is_none();
        if self.record(holder).is_some_and(is_first) && self.threat.contains(holder, source) {
            let hitter = self.credited_for(source);
            self.engagement.change_credit(holder, |record| record.first_hitter = Some(hitter));
        }
    }

    /// A pet's deeds are its owner's, if that one is in the world.
    fn credited_for(&self, source: Id) -> Id {
        let owner = self.world.entity(source).and_then(|state| state.owner);
        owner.filter(|&owner| self.world.entity(owner).is_some()).unwrap_or(source)
    }

    /// Starts the linger of an entity that has no table and is in none.
    pub(super) fn update_combat(&mut self, entity: Id) {
        let Some(record) = self.record(entity).filter(|record| record.combat == Combat::In) else {
            return;
        };
        // A watcher whose table has just emptied may yet rejoin its pack, and is then in the same fight.
        if self.threat.has_table(entity) || self.fight(entity).is_some() {
            return;
        }
        if record.has_table {
            self.engagement.change_credit(entity, |record| {
                (record.has_table, record.opener, record.first_hitter) = (false, None, None)
            });
        }
        if self.threat.is_in_a_table(entity) {
            return;
        }
        match time::after(self.now(), self.options().combat_linger) {
            until if until > self.now() => _ = self.set_combat(entity, Combat::LingersUntil(until)),
            _ => self.leave_combat(entity),
        }
    }

    pub(super) fn leave_combat(&mut self, entity: Id) {
        if self.set_combat(entity, Combat::Out) != Combat::Out {
            self.engagement.raise(EngagementEvent::LeftCombat(entity));
        }
    }

    /// Gives the state that it had before.
    fn set_combat(&mut self, entity: Id, new: Combat) -> Combat {
        self.engagement.change(entity, |record| core::mem::replace(&mut record.combat, new))
    }
}
