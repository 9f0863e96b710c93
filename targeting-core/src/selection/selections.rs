//! Every actor's selection, and the changes that need no seam.

use alloc::{collections::VecDeque, vec::Vec};

use hashbrown::HashMap;
use selection_core::{
    EntityId, OptionError,
    internal::{events::Events, links::Links},
};

use super::{
    clients::Clients,
    event::{SelectError, SelectionEvent, SelectionReason},
    options::TargetSelectionOptions,
    reveals::Reveals,
    throttle::Throttle,
};
use crate::message::{ChangeReason, Notice, Update};

#[derive(Clone, Debug)]
pub(crate) struct Selection<Id> {
    pub(crate) target: Id,
    /// The number of its entry in the sweep.
    pub(crate) turn: u64,
    /// The order that cycling follows, while the actor is cycling.
    pub(crate) ring: Vec<Id>,
}

/// Every actor's selected target, and the clients that are told of them.
///
/// Select, serve requests and tick through a [session](Self::session). Report each
/// [death](Self::kill) and [despawn](Self::remove), and send on each [update](Self::poll_update).
///
/// ```
/// use std::collections::BTreeMap;
/// use targeting_core::*;
///
/// let world = BTreeMap::from([(1_u64, EntityState::player([0.0; 3])), (2, EntityState::npc([6.0, 0.0, 0.0]))]);
/// let mut selections = Selections::new(TargetSelectionOptions::default().with_enabled(true))?;
///
/// let mut session = selections.session(&world, SelectionSeams::<_>::new(), &());
/// assert_eq!(session.cycle(1, Direction::Forward, Among::Hostile)?, 2);
/// assert_eq!(session.select(1, 9), Err(SelectError::UnknownTarget(9)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selections<Id> {
    pub(crate) options: TargetSelectionOptions,
    pub(crate) selected: HashMap<Id, Selection<Id>>,
    /// The actors, longest unchecked first. An entry whose number is not its actor's is skipped.
    pub(crate) turns: VecDeque<(u64, Id)>,
    pub(crate) next_turn: u64,
    /// How many more the present tick checks.
    sweep_left: usize,
    /// From each target to the actors that have selected it.
    pub(crate) selectors: Links<Id>,
    /// From each entity to the actors whose ring holds it.
    pub(crate) ringed: Links<Id>,
    pub(crate) clients: Clients<Id>,
    pub(crate) reveals: Reveals<Id>,
    pub(crate) throttle: Throttle<Id>,
    pub(crate) events: Events<SelectionEvent<Id>>,
}

impl<Id: EntityId> Selections<Id> {
    /// No selections. Remember to turn `enabled` on.
    ///
    /// # Errors
    ///
    /// The first option that is out of range.
    pub fn new(options: TargetSelectionOptions) -> Result<Self, OptionError> {
        options.validate()?;
        Ok(Self::empty(options))
    }

    /// The options in force.
    pub fn options(&self) -> &TargetSelectionOptions {
        &self.options
    }

    /// The actor's selection as last checked: the sweep may not have caught up with a target that has
    /// left. To act on it, use [`valid_target_of`](Self::valid_target_of).
    pub fn last_target_of(&self, actor: Id) -> Option<Id> {
        self.selected.get(&actor).map(|selection| selection.target)
    }

    /// How many actors have a selection.
    pub fn count(&self) -> usize {
        self.selected.len()
    }

    /// The oldest unread event.
    #[inline]
    pub fn poll_event(&mut self) -> Option<SelectionEvent<Id>> {
        self.events.poll(|count| SelectionEvent::Lost { count })
    }

    #[doc(hidden)] // For targeting-hosting.
    #[inline]
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// The oldest update that has yet to be sent, with the actor whose client it is for.
    ///
    /// Updates are never discarded, so drain them every tick.
    pub fn poll_update(&mut self) -> Option<(Id, Update<Id>)> {
        self.clients.poll()
    }

    /// Selects nothing, and says whether the actor had a selection.
    pub fn clear(&mut self, actor: Id) -> bool {
        self.set(actor, None, SelectionReason::Cleared)
    }

    /// Stops telling the actor's client anything, and says whether it was connected. The actor keeps
    /// its selection.
    pub fn disconnect(&mut self, actor: Id) -> bool {
        self.throttle.forgive(actor);
        self.clients.mute(actor);
        self.clients.disconnect(actor)
    }

    /// Reports a death, which clears the entity's selection and every selection of it.
    pub fn kill(&mut self, entity: Id) {
        self.withdraw(entity, SelectError::ActorDead(entity), SelectError::TargetDead(entity));
    }

    /// Reports a despawn. It acts as a death does, and the entity's client is reset and disconnected.
    pub fn remove(&mut self, entity: Id) {
        self.withdraw(
            entity,
            SelectError::UnknownActor(entity),
            SelectError::UnknownTarget(entity),
        );
        for actor in self.ringed.take(entity) {
            self.selected
                .entry(actor)
                .and_modify(|selection| selection.ring.retain(|&member| member != entity));
        }
        self.throttle.flush_one(entity, &mut self.clients);
        if self.clients.disconnect(entity) {
            self.clients.send(entity, Notice::Reset { me: entity, target: None });
        }
    }

    /// Reports that `entity` was just hidden from `observer`, so that this need not wait for the sweep.
    pub fn hide(&mut self, entity: Id, observer: Id) {
        if entity != observer && self.last_target_of(observer) == Some(entity) {
            self.invalidate(observer, SelectError::NotVisible(entity));
        }
        if self.options.reveals_anything() && self.clients.is_connected(observer) {
            self.reveals.hidden.insert(entity);
        }
    }

    /// How many actors and clients are waiting for the budget for reveals.
    pub fn reveal_backlog(&self) -> usize {
        self.reveals.changed.len() + self.clients.outdated.len()
    }

    /// How many ticks it takes at most for every selection and reveal to be checked again.
    #[doc(hidden)] // For targeting-hosting.
    pub fn ticks_per_sweep(&self) -> usize {
        let actors = self.count() + self.reveals.stand_in_holders().len();
        let pairs = if self.options.reveals_anything() { actors * self.clients.count() } else { 0 };
        actors / self.options.max_revalidations_per_tick() as usize
            + (pairs / self.options.max_reveal_checks_per_tick() as usize).min(actors)
            + 1
    }

    /// Shows clients a threat target as the selection of a holder that has none.
    #[doc(hidden)] // For targeting-hosting.
    pub fn show_threat_target(&mut self, holder: Id, target: Option<Id>) {
        self.reveals.set_stand_in(holder, target);
    }

    /// The start of a [tick](crate::SelectionSession::tick), which asks no seam. Gives how many
    /// selections it will check.
    #[doc(hidden)] // For targeting-hosting.
    pub fn begin_tick(&mut self) -> usize {
        self.throttle.flush(&mut self.clients);
        let budget = self.options.max_revalidations_per_tick() as usize;
        self.sweep_left = self.count().min(budget);
        self.reveals.checks_left = self.options.max_reveal_checks_per_tick() as usize;
        self.reveals.checks_made = 0;
        if self.clients.count() > 0 {
            self.reveals.sweep_stand_ins(budget);
        }
        self.sweep_left
    }

    /// How many pairs of an actor and a client have been checked since the tick began.
    #[doc(hidden)] // For targeting-hosting.
    pub fn reveal_checks(&self) -> usize {
        self.reveals.checks_made
    }

    pub(crate) fn empty(options: TargetSelectionOptions) -> Self {
        Self {
            options,
            selected: HashMap::new(),
            turns: VecDeque::new(),
            next_turn: 0,
            sweep_left: 0,
            selectors: Links::default(),
            ringed: Links::default(),
            clients: Clients::new(),
            reveals: Reveals::new(),
            throttle: Throttle::new(),
            events: Events::default(),
        }
    }

    pub(crate) fn invalidate(&mut self, actor: Id, broken: SelectError<Id>) {
        self.set(actor, None, SelectionReason::Invalid(broken));
    }

    /// The one path by which a selection changes. Says whether it did.
    pub(crate) fn set(&mut self, actor: Id, new: Option<Id>, reason: SelectionReason<Id>) -> bool {
        let previous = self.last_target_of(actor);
        if previous == new {
            self.confirm(actor);
            return false;
        }
        if reason != SelectionReason::Cycled {
            self.set_ring(actor, Vec::new());
        }
        if let Some(previous) = previous {
            self.selectors.remove(previous, actor);
        }
        match new {
            Some(target) => self.store(actor, target),
            None => _ = self.selected.remove(&actor),
        }
        self.events.push(SelectionEvent::SelectionChanged { actor, previous, new, reason });
        if self.clients.is_connected(actor) {
            self.clients.withheld.remove(&actor);
            let reason = if matches!(reason, SelectionReason::Invalid(_)) {
                ChangeReason::Lost
            } else {
                ChangeReason::Chosen
            };
            self.clients.send(actor, Notice::MyTarget { target: new, reason });
        }
        if self.options.reveal_targets() {
            self.reveals.changed.push(actor);
        }
        true
    }

    /// Tells a client of a selection that was withheld from it, and has just passed the rules.
    pub(crate) fn confirm(&mut self, actor: Id) {
        if self.clients.withheld.remove(&actor) {
            self.clients.send(
                actor,
                Notice::MyTarget {
                    target: self.last_target_of(actor),
                    reason: ChangeReason::Reset,
                },
            );
        }
    }

    /// A new selection joins the end of the sweep, and a changed one keeps its place.
    pub(crate) fn store(&mut self, actor: Id, target: Id) {
        self.selectors.insert(target, actor);
        match self.selected.get_mut(&actor) {
            Some(selection) => selection.target = target,
            None => {
                let turn = self.queue(actor);
                self.selected.insert(actor, Selection { target, turn, ring: Vec::new() });
            }
        }
    }

    /// Takes the actor that has gone longest unchecked, and sends it to the back.
    pub(crate) fn next_to_sweep(&mut self) -> Option<Id> {
        self.sweep_left = self.sweep_left.checked_sub(1)?;
        loop {
            let turn @ (_, actor) = self.turns.pop_front()?;
            if is_current(&self.selected, turn) {
                self.turns.push_back(turn);
                return Some(actor);
            }
        }
    }

    /// The actors that have a selection, in the order of the sweep.
    pub(crate) fn actors(&self) -> impl Iterator<Item = Id> {
        self.turns.iter().filter(|&&turn| is_current(&self.selected, turn)).map(|&(_, actor)| actor)
    }

    pub(crate) fn set_ring(&mut self, actor: Id, ring: Vec<Id>) {
        let Some(selection) = self.selected.get_mut(&actor) else { return };
        // A press mostly leaves the ring as it was, or adds to its end.
        let old = core::mem::replace(&mut selection.ring, ring);
        let same = old.iter().zip(&selection.ring).take_while(|(old, new)| old == new).count();
        old[same..].iter().for_each(|&member| _ = self.ringed.remove(member, actor));
        selection.ring[same..].iter().for_each(|&member| _ = self.ringed.insert(member, actor));
    }

    fn queue(&mut self, actor: Id) -> u64 {
        if self.turns.len() > 2 * self.selected.len() {
            self.turns.retain(|&turn| is_current(&self.selected, turn));
        }
        self.next_turn += 1;
        self.turns.push_back((self.next_turn, actor));
        self.next_turn
    }

    fn withdraw(&mut self, entity: Id, as_actor: SelectError<Id>, as_target: SelectError<Id>) {
        self.invalidate(entity, as_actor);
        for actor in self.selectors.take(entity) {
            self.invalidate(actor, as_target);
        }
    }
}

pub(crate) fn is_current<Id: EntityId>(
    selected: &HashMap<Id, Selection<Id>>,
    (turn, actor): (u64, Id),
) -> bool {
    selected.get(&actor).is_some_and(|selection| selection.turn == turn)
}
