//! The selections joined to the world and the seams: selecting, cycling, serving requests and revealing.

mod cycle;
mod lock_on;
mod requests;
mod reveal;
mod rules;

use core::fmt;

use selection_core::{EntityId, Game, World};

use self::rules::Rules;
use super::Selections;
use crate::{
    protocol::{Among, Direction},
    selection::{
        event::{SelectError, SelectionReason},
        seams::SelectionSeams,
    },
};

/// The everyday operations on the server's selections.
pub trait TargetSelectionService<Id> {
    /// Selects a target that passes every rule, and says whether the selection changed.
    ///
    /// Hostility is never asked: one selects a friend to heal it.
    ///
    /// # Errors
    ///
    /// The first rule that the actor or the target fails. The selection stays as it was.
    fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>>;

    /// Selects the next or previous eligible entity other than the actor, and returns it.
    ///
    /// A cycle starts in order of distance, those in `cycle_cone_degrees` first, and keeps that order, so it visits each one once before it
    /// repeats. Newcomers join at the end. Any other change of selection starts a new cycle.
    ///
    /// # Errors
    ///
    /// If the actor may not select, or there is nobody to select.
    fn cycle(
        &mut self,
        actor: Id,
        direction: Direction,
        among: Among,
    ) -> Result<Id, SelectError<Id>>;

    /// Selects whatever `other` has selected, and returns it. The actor must see both of them.
    ///
    /// # Errors
    ///
    /// If the actor cannot see `other`, that one has no selection, or its target fails a rule.
    fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>>;

    /// Selects nothing, and says whether the actor had a selection.
    fn clear(&mut self, actor: Id) -> bool;

    /// The actor's selection, if it still passes every rule.
    fn target_of(&self, actor: Id) -> Option<Id>;

    /// How many actors have a selection.
    fn count(&self) -> usize;
}

/// [`Selections`] joined to a world, their seams and the game's state: the [`TargetSelectionService`].
pub struct SelectionSession<'a, 'w, 's, Id: EntityId, G: Game = ()> {
    selections: &'a mut Selections<Id>,
    rules: Rules<'a, 'w, 's, Id, G>,
}

impl<Id: EntityId> Selections<Id> {
    /// Joins the selections to what their rules need.
    pub fn session<'a, 'w, 's, G: Game>(
        &'a mut self,
        world: &'a dyn World<Id>,
        seams: SelectionSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        SelectionSession { selections: self, rules: Rules::new(world, seams, game) }
    }

    /// The actor's selection, if it still passes every rule. Use this at the moment of use.
    pub fn valid_target_of<G: Game>(
        &self,
        actor: Id,
        world: &dyn World<Id>,
        seams: SelectionSeams<'_, Id, G>,
        game: &G::State<'_, '_>,
    ) -> Option<Id> {
        self.checked(&Rules::new(world, seams, game), actor)
    }

    fn checked<G: Game>(&self, rules: &Rules<'_, '_, '_, Id, G>, actor: Id) -> Option<Id> {
        self.last_target_of(actor)
            .filter(|&target| rules.check(&self.options, actor, target).is_ok())
    }
}

impl<Id: EntityId, G: Game> SelectionSession<'_, '_, '_, Id, G> {
    /// Clears the actor's selection if it breaks a rule.
    fn revalidate(&mut self, actor: Id) {
        if let Some(target) = self.selections.last_target_of(actor)
            && let Err(broken) = self.rules.check(&self.selections.options, actor, target)
        {
            self.selections.invalidate(actor, broken);
        }
    }

    /// `by_selection` is false for a client that may know only of threat targets.
    fn assist_by(
        &mut self,
        actor: Id,
        other: Id,
        by_selection: bool,
    ) -> Result<Id, SelectError<Id>> {
        let body = self.rules.actor(&self.selections.options, actor)?;
        self.rules.find_in_view(&body, other)?;
        let selected = if by_selection { self.target_of(other) } else { None };
        let shown = selected.or_else(|| self.selections.reveals.threat_target(other));
        // A target out of the actor's view must look like no target at all.
        let target = shown.filter(|&target| self.rules.find_in_view(&body, target).is_ok());
        let target = target.ok_or(SelectError::NoTarget)?;
        self.choose(actor, target, SelectionReason::Assisted).map(|_| target)
    }

    fn choose(
        &mut self,
        actor: Id,
        target: Id,
        reason: SelectionReason<Id>,
    ) -> Result<bool, SelectError<Id>> {
        self.rules.check(&self.selections.options, actor, target)?;
        Ok(self.selections.set(actor, Some(target), reason))
    }
}

impl<Id: EntityId, G: Game> TargetSelectionService<Id> for SelectionSession<'_, '_, '_, Id, G> {
    fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>> {
        self.choose(actor, target, SelectionReason::Selected)
    }

    fn cycle(
        &mut self,
        actor: Id,
        direction: Direction,
        among: Among,
    ) -> Result<Id, SelectError<Id>> {
        self.selections.cycle(&self.rules, actor, direction, among)
    }

    fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>> {
        self.assist_by(actor, other, true)
    }

    fn clear(&mut self, actor: Id) -> bool {
        self.selections.clear(actor)
    }

    fn target_of(&self, actor: Id) -> Option<Id> {
        self.selections.checked(&self.rules, actor)
    }

    fn count(&self) -> usize {
        self.selections.count()
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for SelectionSession<'_, '_, '_, Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SelectionSession").field(&self.selections).finish()
    }
}
