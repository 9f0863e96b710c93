//! The threat tables as engagement uses them.

use alloc::vec::Vec;

use delegate::delegate;
use selection_core::EntityId;
use targeting_support::lookups::{OneWatcher, WatcherLookup};
use threat_core::{
    ThreatEditor, ThreatEffect, ThreatService, ThreatTables,
    for_hosts::{Detail, Environment, HostedEditor, HostedTables, Note, NoteKind, edit_threat},
};

use crate::engagement::{Engagement, EngagementEditor, ThreatLink};

/// Returns whether a watcher's weapons could hit anyone, or `None` if the watcher is not attached.
pub type CanHit<'a, Id> =
    dyn Fn(&ThreatTables<Id>, &dyn WatcherLookup<Id>, Id) -> Option<bool> + 'a;

/// Returns how much detail the threat tables must record in their journal for this engagement.
pub fn journal_detail<Id: EntityId>(engagement: &Engagement<Id>) -> Detail {
    if engagement.needs_gains() { Detail::Gains } else { Detail::Entries }
}

/// Passes the notes from the threat tables' journal to engagement.
pub fn pass_notes<Id: EntityId>(editor: &mut EngagementEditor<'_, Id>, notes: Vec<Note<Id>>) {
    for Note { holder, source, kind } in notes {
        match kind {
            NoteKind::Entry => editor.report_threat(holder, source),
            NoteKind::Exit => editor.report_exit(holder, source),
            NoteKind::Gain => editor.report_gain(holder, source),
        }
    }
}

/// The [`ThreatLink`] to threat-core's tables. It does not block threat on returning watchers,
/// because engagement does that.
#[expect(missing_debug_implementations, reason = "it holds seams")]
pub struct TableLink<'a, Id> {
    /// The threat tables.
    pub tables: &'a mut ThreatTables<Id>,
    /// The world queries that a change to the tables may make.
    pub env: Environment<'a, Id>,
    /// Called before a watcher gives up.
    pub can_hit: &'a CanHit<'a, Id>,
}

impl<Id: EntityId> TableLink<'_, Id> {
    fn edit(&mut self) -> ThreatEditor<'_, Id> {
        edit_threat(self.tables, self.env)
    }

    /// Makes an entry engaged, by a change that says whether it is in the table now.
    fn engage_by(
        &mut self,
        holder: Id,
        source: Id,
        engage: impl FnOnce(&mut ThreatEditor<'_, Id>) -> bool,
    ) -> bool {
        if self.tables.has_effect(holder, source, ThreatEffect::Engaged) {
            return true;
        }
        let (is_new, watcher) = (!self.tables.contains(holder, source), OneWatcher(holder));
        let is_engaged = engage(&mut edit_threat(self.tables, self.env.among(&watcher)));
        // Engagement knows of its own entries. Hearing of each would cost a pack's size for every member.
        if is_engaged && is_new {
            self.tables.journal_mut().retract(holder, source);
        }
        is_engaged
    }
}

impl<Id: EntityId> ThreatLink<Id> for TableLink<'_, Id> {
    fn engage(&mut self, holder: Id, source: Id) -> bool {
        self.engage_by(holder, source, |tables| {
            tables.engage(holder, source).is_ok()
                && tables.has_effect(holder, source, ThreatEffect::Engaged)
        })
    }

    fn engage_enemy(&mut self, watcher: Id, source: Id) -> bool {
        self.engage_by(watcher, source, |tables| tables.engage_enemy(watcher, source))
    }

    fn drop_source(&mut self, holder: Id, source: Id) {
        self.edit().drop_source(holder, source);
    }

    fn restore_threat(&mut self, holder: Id, source: Id, threat: f64) {
        // The entry exists and the amount came from a table, so nothing is refused.
        let _ = self.edit().set(holder, source, threat);
    }

    fn clear(&mut self, holder: Id) {
        self.edit().clear(holder);
    }

    fn table(&self, holder: Id) -> Vec<(Id, f64)> {
        self.tables.ranked(holder).iter().map(|line| (line.source, line.threat)).collect()
    }

    fn has_table(&self, holder: Id) -> bool {
        self.tables.highest(holder).is_some()
    }

    /// A watcher with no auto-attack is taken to fight in melee.
    fn can_attack_among(&self, watcher: Id, watchers: &dyn WatcherLookup<Id>) -> bool {
        (self.can_hit)(self.tables, watchers, watcher).unwrap_or_else(|| {
            let in_melee = |target| self.env.surroundings.in_melee(watcher, target);
            self.tables.target(watcher).is_some_and(in_melee)
        })
    }

    delegate! {
        to self.tables {
            fn holders_of(&self, source: Id) -> Vec<Id>;
            fn target(&self, holder: Id) -> Option<Id>;
            #[call(threat)]
            fn threat_of(&self, holder: Id, source: Id) -> f64;
            fn contains(&self, holder: Id, source: Id) -> bool;
            fn is_in_a_table(&self, source: Id) -> bool;
        }
    }
}
