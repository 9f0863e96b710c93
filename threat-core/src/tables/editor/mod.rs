//! The handle through which the tables are changed. It checks each call, and then opens the table.

mod batch;
mod effects;
mod review;
mod scores;
mod service;

use core::{fmt, ops::Deref};

use targeting_support::collections::Slot;

use super::ThreatTables;
use crate::{
    error::{ThreatError, ThreatOptionError},
    event::ThreatReason,
    id::EntityId,
    options::ThreatOptions,
    surroundings::{Environment, Surroundings},
    table::{OpenTable, ThreatOutcome},
};

pub use self::{batch::CHUNK, service::ThreatService};

/// The handle for changing threat tables. It borrows the tables and your [`Surroundings`].
///
/// It implements [`ThreatService`](crate::ThreatService), and dereferences to [`ThreatTables`] for
/// reading. The *holder* owns a table, and a *source* has an entry in it. A call fails if
/// [`Surroundings::admit`] rejects an entity that gains or holds the threat, such as a dead one.
///
/// ```
/// use threat_core::{ThreatService, ThreatTables, UNTIL_RELEASED};
///
/// let (boss, tank, hunter) = (1_u64, 2, 3);
/// let mut threat = ThreatTables::default();
/// let mut editor = threat.edit();
/// editor.redirect(hunter, tank, 1.0, UNTIL_RELEASED)?;
/// editor.add(boss, hunter, 500.0)?;
/// assert_eq!(editor.target(boss), Some(tank));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ThreatEditor<'a, Id> {
    tables: &'a mut ThreatTables<Id>,
    env: Environment<'a, Id>,
}

impl<Id: EntityId> ThreatTables<Id> {
    /// Returns an editor that treats everyone as alive and outside melee range.
    pub fn edit(&mut self) -> ThreatEditor<'_, Id> {
        self.edit_with(&())
    }

    /// Returns an editor that calls `surroundings` to learn who is alive and who is in melee range.
    pub fn edit_with<'a>(
        &'a mut self,
        surroundings: &'a dyn Surroundings<Id>,
    ) -> ThreatEditor<'a, Id> {
        ThreatEditor::new(self, Environment::new(surroundings))
    }
}

impl<'a, Id> ThreatEditor<'a, Id> {
    pub(crate) fn new(tables: &'a mut ThreatTables<Id>, env: Environment<'a, Id>) -> Self {
        Self { tables, env }
    }
}

impl<Id: EntityId> fmt::Debug for ThreatEditor<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ThreatEditor").field(self.tables).finish()
    }
}

impl<Id> Deref for ThreatEditor<'_, Id> {
    type Target = ThreatTables<Id>;

    fn deref(&self) -> &Self::Target {
        self.tables
    }
}

impl<Id: EntityId> ThreatEditor<'_, Id> {
    /// Removes `source` from every threat table, as for a vanish.
    ///
    /// The cost is proportional to the number of tables that have the source.
    pub fn drop_everywhere(&mut self, source: Id) {
        self.drop_from_all(source, ThreatReason::Dropped);
    }

    /// Removes an entity that died or despawned.
    ///
    /// This clears its own table, its entries in other tables, its multiplier, and the redirects
    /// from it and to it.
    pub fn remove(&mut self, entity: Id) {
        self.drop_where(entity, ThreatReason::Removed, |_| true);
        self.drop_from_all(entity, ThreatReason::Removed);
        self.tables.state.modifiers.remove(entity);
    }

    /// Like [`ThreatTables::reconfigure`], but applies new margins with this editor's surroundings,
    /// which know who is in melee range.
    ///
    /// # Errors
    ///
    /// The first option that is out of range. Nothing changes then.
    pub fn reconfigure(&mut self, options: ThreatOptions) -> Result<(), ThreatOptionError> {
        self.tables.take_options(&ThreatTables::new(options)?, self.env);
        Ok(())
    }

    /// Fails if both are the same entity, or the surroundings do not admit one of them.
    #[inline]
    fn check_pair(&self, one: Id, other: Id) -> Result<(), ThreatError<Id>> {
        self.env.surroundings.admit(one)?;
        self.env.surroundings.admit(other)?;
        if one == other { Err(ThreatError::SameEntity(one)) } else { Ok(()) }
    }

    /// Checks the pair, and returns whether threat can pass between them.
    #[inline]
    fn can_fight(&self, holder: Id, source: Id) -> Result<bool, ThreatError<Id>> {
        self.check_pair(holder, source)?;
        Ok(self.env.can_reach(holder, source))
    }

    fn entry_value(&self, holder: Id, source: Id) -> Result<f64, ThreatError<Id>> {
        self.check_pair(holder, source)?;
        self.entry(holder, source).map(|entry| entry.value).ok_or(ThreatError::NotInTable(source))
    }

    fn write<R>(
        &mut self,
        holder: Id,
        reason: ThreatReason,
        change: impl FnOnce(&mut OpenTable<'_, Id>) -> R,
    ) -> R {
        self.tables.with_writer(holder, &self.env, |writer| writer.write(reason, change))
    }

    #[inline]
    fn gain(&mut self, holder: Id, slot: Slot, source: Id, amount: f64) -> ThreatOutcome<Id> {
        self.tables.with_writer_at(holder, slot, &self.env, |writer| writer.gain(source, amount))
    }

    fn drop_where(&mut self, holder: Id, reason: ThreatReason, should_drop: impl Fn(Id) -> bool) {
        if self.table(holder).is_some() {
            self.write(holder, reason, |open| open.remove_where(should_drop));
        }
    }

    fn drop_entry(&mut self, holder: Id, source: Id, reason: ThreatReason) {
        if self.table(holder).is_some() {
            self.write(holder, reason, |open| open.remove(source));
        }
    }

    fn drop_from_all(&mut self, source: Id, reason: ThreatReason) {
        let mut holders = core::mem::take(&mut self.tables.scratch.holders);
        holders.extend(self.state.holders.iter(source));
        holders.sort_unstable();
        for holder in holders.drain(..) {
            self.drop_entry(holder, source, reason);
        }
        self.tables.scratch.holders = holders;
    }
}
