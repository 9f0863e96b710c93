//! Every actor's selection, and the changes that need no hook.

mod format;
mod persist;
mod session;

use alloc::vec::Vec;
use core::mem;

use derive_where::derive_where;
use selection_core::{EntityId, OptionError};
use targeting_support::EventQueue;

use super::{
    clients::{Clients, Reveals, Throttle},
    event::{SelectError, SelectionEvent, SelectionReason},
    options::TargetSelectionOptions,
    targets::Targets,
};
use crate::protocol::{ChangeReason, Notice, Update};

pub use self::{
    format::SelectionSnapshot,
    session::{SelectionSession, TargetSelectionService},
};

/// The server's side of tab targeting: every actor's selected target, and the connected clients.
///
/// An *actor* is an entity that selects. Use a [`session`](Self::session) to select targets, serve
/// clients' requests and tick. Report each death with [`kill`](Self::kill), and each despawn with
/// [`remove`](Self::remove). Send each update from [`poll_update`](Self::poll_update) to its
/// client.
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
    options: TargetSelectionOptions,
    state: State<Id>,
    /// This and `reveals` are about connections, which are never saved.
    clients: Clients<Id>,
    reveals: Reveals<Id>,
    events: EventQueue<SelectionEvent<Id>>,
    /// Scratch: how many more selections the present tick checks.
    sweep_left: usize,
}

/// All that a snapshot, a checkpoint and the checksum cover.
#[derive(Clone, Debug)]
#[derive_where(Default)]
struct State<Id> {
    targets: Targets<Id>,
    /// Only its counts of served requests are saved, since those can decide a selection.
    throttle: Throttle<Id>,
}

impl<Id: EntityId> Selections<Id> {
    /// Creates target selection with nothing selected. The option `enabled` is off by default, so
    /// turn it on.
    ///
    /// # Errors
    ///
    /// An error that names the first option that is out of range.
    pub fn new(options: TargetSelectionOptions) -> Result<Self, OptionError> {
        options.check_limits()?;
        Ok(Self::empty(options))
    }

    /// Returns the current options.
    pub fn options(&self) -> &TargetSelectionOptions {
        &self.options
    }

    /// Returns the actor's selected target without validating it again.
    ///
    /// Each tick validates only some selections, so this target may since have gone out of range or
    /// out of view. Use [`valid_target_of`](Self::valid_target_of) before you act on it.
    pub fn last_target_of(&self, actor: Id) -> Option<Id> {
        self.state.targets.of(actor)
    }

    pub(crate) fn actors(&self) -> impl Iterator<Item = Id> {
        self.state.targets.iter().map(|(actor, ..)| actor)
    }

    /// Returns how many actors have a selected target.
    pub fn count(&self) -> usize {
        self.state.targets.count()
    }

    /// Removes and returns the oldest unread event.
    #[inline]
    pub fn poll_event(&mut self) -> Option<SelectionEvent<Id>> {
        self.events.poll(|count| SelectionEvent::Lost { count })
    }

    /// Removes and returns the oldest unsent update, with the actor whose client you must send it
    /// to.
    ///
    /// Updates are never discarded, so drain them in every tick.
    pub fn poll_update(&mut self) -> Option<(Id, Update<Id>)> {
        self.clients.poll()
    }

    /// Clears the actor's selection. Returns whether it had one.
    pub fn clear(&mut self, actor: Id) -> bool {
        self.set(actor, None, SelectionReason::Cleared)
    }

    /// Stops sending updates to the actor's client, and drops its unsent ones. Returns whether it
    /// was connected.
    ///
    /// The actor keeps its selection.
    pub fn disconnect(&mut self, actor: Id) -> bool {
        self.state.throttle.cancel_answers(actor);
        self.clients.mute(actor);
        self.clients.disconnect(actor)
    }

    /// Reports that an entity has died. This clears its own selection, and that of every actor that
    /// has selected it.
    pub fn kill(&mut self, entity: Id) {
        self.withdraw(entity, SelectError::ActorDead(entity), SelectError::TargetDead(entity));
    }

    /// Reports that an entity has despawned.
    ///
    /// This clears the same selections as [`kill`](Self::kill). The entity's client is also sent a
    /// reset, and is disconnected.
    pub fn remove(&mut self, entity: Id) {
        let (as_actor, as_target) = (SelectError::UnknownActor, SelectError::UnknownTarget);
        self.withdraw(entity, as_actor(entity), as_target(entity));
        self.state.targets.remove_from_rings(entity);
        self.state.throttle.flush_one(entity, &mut self.clients);
        if self.clients.disconnect(entity) {
            self.clients.send(entity, Notice::Reset { me: entity, target: None });
        }
    }

    /// Reports that `entity` has just been hidden from `observer`, as by stealth.
    ///
    /// If the observer has selected the entity, the selection is cleared at once instead of at its
    /// next validation.
    pub fn hide(&mut self, entity: Id, observer: Id) {
        if entity != observer && self.last_target_of(observer) == Some(entity) {
            self.invalidate(observer, SelectError::NotVisible(entity));
        }
        if self.options.reveals_anything() && self.clients.is_connected(observer) {
            self.reveals.hidden.insert(entity);
        }
    }

    /// Returns how many changed targets are waiting to be revealed, plus how many clients are
    /// waiting for their whole state.
    ///
    /// They wait when a tick has used up `max_reveal_checks_per_tick`.
    pub fn reveal_backlog(&self) -> usize {
        self.reveals.changed.len() + self.clients.outdated.len()
    }

    /// Replaces the options while the game is running.
    ///
    /// A selection that the new options do not allow is cleared when a tick next validates it.
    /// Turning `enabled` off clears every selection at once.
    ///
    /// # Errors
    ///
    /// An error that names the first option that is out of range. Nothing changes on an error.
    pub fn reconfigure(&mut self, options: TargetSelectionOptions) -> Result<(), OptionError> {
        self.take_options(&Self::new(options)?);
        if !self.options.enabled {
            let actors: Vec<Id> = self.state.targets.iter().map(|(actor, ..)| actor).collect();
            actors.into_iter().for_each(|actor| self.invalidate(actor, SelectError::Disabled));
        }
        Ok(())
    }

    pub(crate) fn events_mut(&mut self) -> &mut EventQueue<SelectionEvent<Id>> {
        &mut self.events
    }

    pub(crate) fn ticks_per_sweep(&self) -> usize {
        let actors = self.count() + self.reveals.threat_holders().len();
        let pairs = if self.options.reveals_anything() { actors * self.clients.count() } else { 0 };
        actors / self.options.max_revalidations_per_tick() as usize
            + (pairs / self.options.max_reveal_checks_per_tick() as usize).min(actors)
            + 1
    }

    pub(crate) fn show_threat_target(&mut self, holder: Id, target: Option<Id>) {
        self.reveals.set_threat_target(holder, target);
    }

    pub(crate) fn begin_tick(&mut self) -> usize {
        self.state.throttle.flush(&mut self.clients);
        let budget = self.options.max_revalidations_per_tick() as usize;
        self.sweep_left = self.count().min(budget);
        self.reveals.checks_left = self.options.max_reveal_checks_per_tick() as usize;
        self.reveals.checks_made = 0;
        if self.clients.count() > 0 {
            self.reveals.sweep_threat_targets(budget);
        }
        self.sweep_left
    }

    pub(crate) fn reveal_checks(&self) -> usize {
        self.reveals.checks_made
    }

    pub(crate) fn take_options(&mut self, blank: &Self) -> bool {
        let (old, new) = (mem::replace(&mut self.options, blank.options.clone()), &blank.options);
        let changes_reveals = old.reveal_targets != new.reveal_targets
            || old.reveal_threat_targets != new.reveal_threat_targets;
        if changes_reveals {
            self.resend_everything();
        }
        changes_reveals
    }

    fn empty(options: TargetSelectionOptions) -> Self {
        Self {
            options,
            state: State::default(),
            clients: Clients::default(),
            reveals: Reveals::default(),
            events: EventQueue::default(),
            sweep_left: 0,
        }
    }

    /// A client's whole state replaces all that it knew, so nothing has to be taken back.
    fn resend_everything(&mut self) {
        self.reveals = Reveals::default();
        self.clients.outdate_all();
    }

    fn invalidate(&mut self, actor: Id, broken: SelectError<Id>) {
        self.set(actor, None, SelectionReason::Invalid(broken));
    }

    /// The only place where a selection changes. Returns whether it did.
    fn set(&mut self, actor: Id, new: Option<Id>, reason: SelectionReason<Id>) -> bool {
        let previous = self.last_target_of(actor);
        if previous == new {
            self.confirm(actor);
            return false;
        }
        if reason != SelectionReason::Cycled {
            self.state.targets.set_ring(actor, Vec::new());
        }
        match new {
            Some(target) => self.state.targets.set(actor, target),
            None => self.state.targets.clear(actor),
        }
        self.events.push(SelectionEvent::SelectionChanged { actor, previous, new, reason });
        if self.clients.is_connected(actor) {
            self.clients.withheld.remove(&actor);
            let is_lost = matches!(reason, SelectionReason::Invalid(_));
            let reason = if is_lost { ChangeReason::Lost } else { ChangeReason::Chosen };
            self.clients.send(actor, Notice::MyTarget { target: new, reason });
        }
        if self.options.reveal_targets() {
            self.reveals.changed.push(actor);
        }
        true
    }

    /// Tells a client of a selection that was withheld from it, and has just passed the rules.
    fn confirm(&mut self, actor: Id) {
        if self.clients.withheld.remove(&actor) {
            let target = self.last_target_of(actor);
            self.clients.send(actor, Notice::MyTarget { target, reason: ChangeReason::Reset });
        }
    }

    fn withdraw(&mut self, entity: Id, as_actor: SelectError<Id>, as_target: SelectError<Id>) {
        self.invalidate(entity, as_actor);
        for actor in Vec::from_iter(self.state.targets.selected_by(entity)) {
            self.invalidate(actor, as_target);
        }
    }
}
