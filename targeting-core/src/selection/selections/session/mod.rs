//! The selections joined to the world and the hooks: selecting, cycling, serving requests and revealing.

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

/// The everyday calls of target selection on the server: select, tab, assist and clear.
///
/// An *actor* is an entity that selects.
pub trait TargetSelectionService<Id> {
    /// Validates a target and selects it. Returns whether the selection changed.
    ///
    /// Hostility is not checked, so an actor can select a friend to heal it.
    ///
    /// # Errors
    ///
    /// The first rule that the actor or the target fails. The selection does not change.
    fn select(&mut self, actor: Id, target: Id) -> Result<bool, SelectError<Id>>;

    /// Selects the next or previous target, as the Tab key does, and returns it. It never selects
    /// the actor itself.
    ///
    /// A new cycle puts the targets within `cycle_cone_degrees` first, and otherwise sorts them by
    /// distance. It keeps that order as entities move, so it visits each target once before it
    /// repeats. New candidates join at the end. Any other change of selection starts a new cycle.
    ///
    /// # Errors
    ///
    /// [`SelectError::NoTarget`] if there is no candidate, or another error if selection is off or
    /// the actor is dead or not in the world.
    fn cycle(
        &mut self,
        actor: Id,
        direction: Direction,
        among: Among,
    ) -> Result<Id, SelectError<Id>>;

    /// Selects the target of `other`, and returns it. The actor must be able to see both `other`
    /// and that target.
    ///
    /// # Errors
    ///
    /// [`SelectError::NoTarget`] if `other` has no target that the actor can see. Another error if
    /// the actor cannot see `other`, or if the actor or the target fails a rule of
    /// [`select`](Self::select).
    fn assist(&mut self, actor: Id, other: Id) -> Result<Id, SelectError<Id>>;

    /// Clears the actor's selection. Returns whether it had one.
    fn clear(&mut self, actor: Id) -> bool;

    /// Returns the actor's selected target, validated now. `None` if there is none, or if it is no
    /// longer valid.
    fn target_of(&self, actor: Id) -> Option<Id>;

    /// Returns how many actors have a selected target.
    fn count(&self) -> usize;
}

/// The handle through which you select targets, serve clients and tick [`Selections`].
///
/// Get one from [`Selections::session`]. It borrows your world, hooks and game state, and
/// implements [`TargetSelectionService`].
pub struct SelectionSession<'a, 'w, 's, Id: EntityId, G: Game = ()> {
    selections: &'a mut Selections<Id>,
    rules: Rules<'a, 'w, 's, Id, G>,
}

impl<Id: EntityId> Selections<Id> {
    /// Returns a session that borrows your world, hooks and game state, which it needs to validate
    /// targets.
    pub fn session<'a, 'w, 's, G: Game>(
        &'a mut self,
        world: &'a dyn World<Id>,
        seams: SelectionSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        SelectionSession { selections: self, rules: Rules::new(world, seams, game) }
    }

    /// Returns the actor's selected target, validated now. `None` if there is none, or if it is no
    /// longer valid.
    ///
    /// Call this when you act on the target, for example to cast at it.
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
