//! What has happened in the tables, for engagement to start and end fights by.

use alloc::vec::Vec;
use core::mem;

use derive_where::derive_where;

/// One change to the source's entry in the holder's table.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Note<Id> {
    /// Whose table it is.
    pub holder: Id,
    /// Whose entry.
    pub source: Id,
    /// What happened to it.
    pub kind: NoteKind,
}

/// What has happened to an entry.
#[derive(Clone, Copy, Debug, Hash)]
pub enum NoteKind {
    /// It has entered the table.
    Entry,
    /// It has left it.
    Exit,
    /// It has gained threat.
    Gain,
}

/// How much the journal records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Nothing, as nobody reads it.
    #[default]
    Nothing,
    /// Who enters or leaves a table.
    Entries,
    /// Each gain too, which costs a note for every hit.
    Gains,
}

/// The notes that have yet to be passed on, oldest first.
#[derive(Clone, Debug)]
#[derive_where(Default)]
pub struct Journal<Id> {
    /// It follows from engagement's options.
    pub detail: Detail,
    notes: Vec<Note<Id>>,
}

impl<Id> Journal<Id> {
    /// The notes, oldest first.
    #[inline]
    pub fn notes(&self) -> &[Note<Id>] {
        &self.notes
    }

    /// Empties it, and returns what it held.
    pub fn take(&mut self) -> Vec<Note<Id>> {
        mem::take(&mut self.notes)
    }

    /// Takes back the newest note if it is of this entry, for a reader that has just made the entry itself.
    pub fn retract(&mut self, holder: Id, source: Id)
    where
        Id: Eq,
    {
        self.notes.pop_if(|note| note.holder == holder && note.source == source);
    }

    /// Notes that the source has entered.
    pub fn note_entry(&mut self, holder: Id, source: Id) {
        if self.detail != Detail::Nothing {
            self.notes.push(Note { holder, source, kind: NoteKind::Entry });
        }
    }

    /// Notes that the source has left.
    pub fn note_exit(&mut self, holder: Id, source: Id) {
        if self.detail != Detail::Nothing {
            self.notes.push(Note { holder, source, kind: NoteKind::Exit });
        }
    }

    /// Notes that the source has gained threat.
    #[inline]
    pub fn note_gain(&mut self, holder: Id, source: Id) {
        if self.detail == Detail::Gains {
            self.notes.push(Note { holder, source, kind: NoteKind::Gain });
        }
    }

    pub(crate) fn emptied(&self) -> Self {
        Self { detail: self.detail, notes: Vec::new() }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.notes.shrink_to_fit();
    }
}
