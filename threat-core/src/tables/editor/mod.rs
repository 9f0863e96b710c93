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

/// The tables joined to their [`Surroundings`], ready for any change.
///
/// It is a [`ThreatService`](crate::ThreatService) too, and reads like the tables themselves.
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
    /// An editor to which everyone is alive and at range.
    pub fn edit(&mut self) -> ThreatEditor<'_, Id> {
        self.edit_with(&())
    }

    /// An editor that asks `surroundings` who is alive and who is in melee.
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
    /// Drops `source` from every table, as when it vanishes, in time proportional to their number.
    pub fn drop_everywhere(&mut self, source: Id) {
        self.drop_from_all(source, ThreatReason::Dropped);
    }

    /// Forgets an entity that died or despawned: its table, its entries, its multiplier, and
    /// redirects from and to it.
    pub fn remove(&mut self, entity: Id) {
        self.drop_where(entity, ThreatReason::Removed, |_| true);
        self.drop_from_all(entity, ThreatReason::Removed);
        self.tables.state.modifiers.remove(entity);
    }

    /// [`ThreatTables::reconfigure`], with these surroundings to say who is in melee under new margins.
    ///
    /// # Errors
    ///
    /// The first option that is out of range. Nothing changes then.
    pub fn reconfigure(&mut self, options: ThreatOptions) -> Result<(), ThreatOptionError> {
        self.tables.take_options(&ThreatTables::new(options)?, self.env);
        Ok(())
    }

    /// Refuses one entity on both sides, or one that the surroundings do not admit.
    #[inline]
    fn check_pair(&self, one: Id, other: Id) -> Result<(), ThreatError<Id>> {
        self.env.surroundings.admit(one)?;
        self.env.surroundings.admit(other)?;
        if one == other { Err(ThreatError::SameEntity(one)) } else { Ok(()) }
    }

    /// Checks the pair, and says whether threat can pass between them.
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
