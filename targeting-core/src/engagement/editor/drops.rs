//! Sources that leave a table by themselves: by distance, by a watcher's `drop_after`, or by a truce.

use alloc::collections::BTreeMap;
use core::time::Duration;

use selection_core::{EntityId, for_hosts::EntityRef};
use targeting_support::time::{self, Time};

use super::EngagementEditor;
use crate::engagement::state::Urgency;

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Reports that `source` has gained threat in the table of `holder`.
    ///
    /// This restarts the timers of `drop_after_seconds` and `truce_seconds`, so you need it only
    /// with those options. You need not call it for a hit that you report.
    pub fn report_gain(&mut self, holder: Id, source: Id) {
        self.note_contact(holder, source);
        // A truce is between the two, so it parts both tables at once.
        if self.config().has_time_limits
            && self.watcher(holder).is_none()
            && self.watcher(source).is_none()
        {
            self.note_contact(source, holder);
        }
    }

    /// Restarts the timer after which the source leaves the holder's table.
    pub(super) fn note_contact(&mut self, holder: Id, source: Id) {
        self.set_contact(holder, source, self.now());
    }

    pub(super) fn set_contact(&mut self, holder: Id, source: Id, at: Time) {
        if let Some(limit) = self.time_limit(holder, source)
            && self.threat.contains(holder, source)
        {
            self.engagement.change(holder, |record| record.contacts.insert(source, at));
            self.engagement.check_by(holder, Urgency::High, time::after(at, limit));
        }
        self.note_enemy_of(holder, source);
    }

    pub(super) fn forget_contact(&mut self, holder: Id, source: Id) {
        if self.record(holder).is_some_and(|record| record.contacts.contains_key(&source)) {
            self.engagement.change(holder, |record| record.contacts.remove(&source));
        }
    }

    /// When the holder last dealt with the source. One with no such record counts from now.
    pub(super) fn last_contact(&self, holder: Id, source: Id) -> Time {
        self.record(holder)
            .and_then(|record| record.contacts.get(&source).copied())
            .unwrap_or(self.now())
    }

    /// Whether the source's time limit has run out since `last_contact`.
    pub(super) fn is_overdue(&self, holder: Id, source: Id, last_contact: Time) -> bool {
        self.time_limit(holder, source)
            .is_some_and(|limit| time::after(last_contact, limit) <= self.now())
    }

    /// Drops the sources whose time limit has run out from the holder's table.
    pub(super) fn drop_overdue_sources(&mut self, holder: Id) {
        let has_contacts = || self.record(holder).is_some_and(|record| !record.contacts.is_empty());
        if !self.config().has_time_limits && !has_contacts() {
            return;
        }
        // Those that are still there are listed anew, which also follows a new config or a new profile.
        let contacts =
            self.engagement.change(holder, |record| core::mem::take(&mut record.contacts));
        if self.config().has_time_limits {
            self.drop_overdue_among(holder, &contacts);
        }
    }

    /// Drops the threat both ways between a watcher and anyone beyond its drop radius. Another
    /// watcher's table follows that watcher's own radius.
    pub(super) fn drop_distant_sources(&mut self, body: &EntityRef<Id>) {
        let watcher = body.id;
        let radius = self.fight(watcher).and_then(|_| self.drop_radius(watcher));
        let Some(radius) = radius else { return };
        for (source, _) in self.threat.table(watcher) {
            if self.is_beyond(body, radius, source) {
                self.drop_entry(watcher, source);
                self.update_combat(source);
            }
        }
        for holder in self.threat.holders_of(watcher) {
            if self.is_beyond(body, radius, holder) && self.watcher(holder).is_none() {
                self.drop_entry(holder, watcher);
                self.update_combat(holder);
            }
        }
    }

    pub(super) fn is_beyond_drop(&self, watcher: Id, other: Id) -> bool {
        self.drop_radius(watcher).is_some_and(|radius| {
            self.living(watcher).is_none_or(|body| self.is_beyond(&body, radius, other))
        })
    }

    fn drop_radius(&self, watcher: Id) -> Option<f32> {
        self.profile_of(watcher)?.drop_radius
    }

    /// The dead, and those in other zones, are beyond any radius.
    fn is_beyond(&self, centre: &EntityRef<Id>, radius: f32, other: Id) -> bool {
        self.living(other).is_none_or(|EntityRef { state, .. }| {
            state.zone != centre.state.zone
                || self.distance(centre.state.position, state.position) > radius
        })
    }

    fn drop_overdue_among(&mut self, holder: Id, contacts: &BTreeMap<Id, Time>) {
        for (source, _) in self.threat.table(holder) {
            let last_contact = contacts.get(&source).copied().unwrap_or(self.now());
            if !self.is_overdue(holder, source, last_contact) {
                self.set_contact(holder, source, last_contact);
                continue;
            }
            self.drop_entry(holder, source);
            // Its own entry would keep it in combat. Another watcher goes by its own limit.
            if self.watcher(source).is_none() {
                self.drop_entry(source, holder);
            }
            self.update_combat(source);
        }
    }

    /// How long the source stays in the holder's table with no dealings between them.
    #[inline]
    fn time_limit(&self, holder: Id, source: Id) -> Option<Duration> {
        if !self.config().has_time_limits {
            return None;
        }
        match self.profile_of(holder) {
            Some(profile) => profile.drop_after,
            None => self.options().truce.filter(|_| self.watcher(source).is_none()),
        }
    }
}
