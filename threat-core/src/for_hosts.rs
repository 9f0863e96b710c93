//! What only the host and targeting-core's adapters use. It is not public API, and changes without notice.

use alloc::collections::BTreeSet;
use core::time::Duration;

use targeting_support::{EventQueue, collections::Slot, host_only};

use crate::{
    error::ThreatSnapshotError,
    event::ThreatEvent,
    id::EntityId,
    tables::{ThreatEditor, ThreatSnapshot, ThreatTables},
};

pub use crate::{
    error::to_threat,
    journal::{Detail, Journal, Note, NoteKind},
    surroundings::{Environment, HostSurroundings},
    table::{Preference, margin_for},
    tables::{CHUNK, TableView, ThreatWork},
};

host_only! {
    /// The host's calls on the tables.
    pub trait HostedTables<Id: EntityId> for ThreatTables<Id> {
        /// One holder's table, as a weapon reads it. `hint` is the holder's world slot.
        fn view(&self, holder: Id, hint: Slot) -> Option<TableView<'_, Id>>;
        /// Prefetches the table of the entity in a slot, and the list of the holders that have
        /// threat on it.
        fn prefetch(&self, slot: Slot);
        /// Starts to load the tables of up to a [`CHUNK`] of holders, each with its world slot, and then their entries.
        fn prefetch_tables(&self, holders: impl Iterator<Item = (Id, Slot)>);
        /// Everyone who has a table.
        fn all_holders(&self) -> BTreeSet<Id>;
        /// Whether any table has the source.
        fn is_in_a_table(&self, source: Id) -> bool;
        /// The unread events.
        fn events_mut(&mut self) -> &mut EventQueue<ThreatEvent<Id>>;

        /// The changes that engagement has not yet read.
        fn journal(&self) -> &Journal<Id>;
        /// The journal, to take its notes or to set its detail.
        fn journal_mut(&mut self) -> &mut Journal<Id>;
        /// The pairs of holder and source whose entry was added before the hostility hook could say
        /// whether they are friends.
        fn unconfirmed(&self) -> &BTreeSet<(Id, Id)>;
        /// The unconfirmed pairs, to take them or to load them.
        fn unconfirmed_mut(&mut self) -> &mut BTreeSet<(Id, Id)>;

        /// [`ThreatTables::advance`] in a host's world. Returns the work since the last call.
        fn advance_on_host(&mut self, dt: Duration, env: Environment<'_, Id>) -> ThreatWork;
        /// Takes the options of `blank`. Threat keeps its value, and decays at the new rate from now on.
        fn take_options(&mut self, blank: &Self, env: Environment<'_, Id>);
        /// Frees unused memory, and follows a world whose slots have changed.
        fn shrink_to_slots(&mut self, slot_of: &dyn Fn(Id) -> Slot);
        /// Saves the threat within a group. `reference` is called for each entry and redirect that
        /// involves a member.
        fn export(&self, group: &BTreeSet<Id>, reference: &mut dyn FnMut(Id, Id)) -> ThreatSnapshot<Id>;
        /// Adds an exported group, whose ids must be new here. An error changes nothing.
        fn import(&mut self, snapshot: &ThreatSnapshot<Id>) -> Result<(), ThreatSnapshotError>;
        /// Moves a table that was loaded to its holder's slot, and gives its entries their hints.
        fn move_to_slot(&mut self, holder: Id, slot_of: &dyn Fn(Id) -> Slot);
    }
}

host_only! {
    /// The host's calls on an editor. Each leaves no trace if it finds nothing to change.
    pub trait HostedEditor<Id: EntityId> for ThreatEditor<'_, Id> {
        /// Checks again which sources of one table are in sight.
        fn review_sight(&mut self, holder: Id);
        /// Checks one source's sight and status again, in one table.
        fn review_entry(&mut self, holder: Id, source: Id);
        /// Checks the source's sight and status again, in every table that has it.
        fn review_source(&mut self, source: Id);
        /// [`ThreatEditor::engage`], unless the source is a friend that is not in the table.
        fn engage_enemy(&mut self, holder: Id, source: Id) -> bool;
        /// [`ThreatEditor::drop_friends`] in one table.
        fn drop_friends_from(&mut self, holder: Id);
    }
}

/// An editor over a host's world.
#[inline]
pub fn edit_threat<'a, Id>(
    tables: &'a mut ThreatTables<Id>,
    env: Environment<'a, Id>,
) -> ThreatEditor<'a, Id> {
    ThreatEditor::new(tables, env)
}
