//! Serving clients: their connections, their requests, and the tick.

use selection_core::{EntityId, Game, for_hosts::EntityRef};

use super::{SelectionSession, TargetSelectionService};
use crate::{
    protocol::{Command, Notice, PROTOCOL_VERSION, Refusal, Request},
    selection::{clients::RequestKind, event::SelectError},
};

impl<Id: EntityId, G: Game> SelectionSession<'_, '_, '_, Id, G> {
    /// Connects the actor's client: queues its whole current state, and from then on an update for
    /// each change.
    ///
    /// Call it when a client joins, and again when it reconnects.
    ///
    /// # Errors
    ///
    /// [`SelectError::Disabled`] if selection is off, or [`SelectError::UnknownActor`] if the actor
    /// is not in the world.
    pub fn connect(&mut self, actor: Id) -> Result<(), SelectError<Id>> {
        match self.rules.actor(&self.selections.options, actor) {
            Ok(_) | Err(SelectError::ActorDead(_)) => {}
            Err(error) => return Err(error),
        }
        self.send_whole_state(actor);
        Ok(())
    }

    /// Serves a client's request, and queues the answer as an update.
    ///
    /// Take `actor` from the connection that the request arrived on. The actor is
    /// [connected](Self::connect) if it was not already. A refused request is not an error here:
    /// the refusal is sent to the client in the answer.
    ///
    /// # Errors
    ///
    /// [`SelectError::Disabled`] if selection is off.
    pub fn handle_request(
        &mut self,
        actor: Id,
        request: Request<Id>,
    ) -> Result<(), SelectError<Id>> {
        let is_known = self.selections.clients.is_connected(actor)
            && self.rules.view.world.entity(actor).is_some();
        let connection = if is_known { Ok(()) } else { self.connect(actor) };
        let Request { version, sequence, command } = request;
        let kind = match connection {
            Err(SelectError::Disabled) => return connection,
            Err(_) => RequestKind::Stranger,
            Ok(()) if version == PROTOCOL_VERSION && command == Command::Clear => {
                RequestKind::Clear
            }
            Ok(()) => RequestKind::Select,
        };
        let limit = self.selections.options.max_requests_per_tick();
        if self.selections.state.throttle.admit(actor, kind, sequence, limit) {
            let mut answer =
                Answer { session: self, actor, sequence, refusal: Some(Refusal::Denied) };
            answer.refusal = answer.session.run_command(actor, request).err();
        } else if kind == RequestKind::Clear {
            self.clear(actor);
        }
        Ok(())
    }

    /// Runs one tick: validates selections again, and queues updates for the clients that can see
    /// changes.
    ///
    /// It validates up to `max_revalidations_per_tick` selections, starting with those that have
    /// waited longest. Call it once in each tick. A host does this for you.
    pub fn tick(&mut self) {
        self.selections.begin_tick();
        self.finish_tick();
    }

    /// Does the rest of a tick. Each piece of work is taken off its list before a hook is called,
    /// so after a panic this continues with the next.
    pub(crate) fn finish_tick(&mut self) {
        while self.selections.sweep_left > 0
            && let Some(actor) = self.selections.state.targets.next_to_sweep()
        {
            self.selections.sweep_left -= 1;
            self.revalidate(actor);
            self.selections.confirm(actor);
            if self.selections.options.reveal_targets() && self.selections.clients.count() > 0 {
                self.selections.reveals.swept.push(actor);
            }
        }
        while self.selections.reveals.checks_left > 0
            && let Some(client) = self.selections.clients.outdated.pop_first()
        {
            self.send_whole_state(client);
        }
        self.reveal_waiting();
        self.selections.events.trim(self.selections.options.max_unread_events());
    }

    /// It clears no selection, as who is connected must not change what a replay does. One that
    /// breaks a rule is withheld, until the sweep clears it or it is valid again.
    fn send_whole_state(&mut self, client: Id) {
        let target = self.target_of(client);
        let connection = self.selections.clients.connect(client, target);
        if target != self.selections.last_target_of(client) {
            self.selections.clients.withheld.insert(client);
        }
        match EntityRef::find(self.rules.view.world, client) {
            None => _ = self.selections.clients.disconnect(client),
            Some(observer) if self.selections.options.reveals_anything() => {
                self.reveal_all_to(&observer, connection)
            }
            Some(_) => {}
        }
    }

    fn run_command(&mut self, actor: Id, request: Request<Id>) -> Result<(), Refusal> {
        match request.command {
            _ if request.version != PROTOCOL_VERSION => return Err(Refusal::UnsupportedVersion),
            Command::Select(target) => _ = self.select(actor, target)?,
            Command::Clear => _ = self.clear(actor),
            Command::Cycle(direction, among) => _ = self.cycle(actor, direction, among)?,
            Command::Assist(_) if !self.selections.options.reveals_anything() => {
                return Err(Refusal::NotRevealed);
            }
            Command::Assist(other) => {
                _ = self.assist_by(actor, other, self.selections.options.reveal_targets())?
            }
        }
        Ok(())
    }
}

/// Sends a request's answer on being dropped, so that one whose hook panics is refused and not lost.
struct Answer<'r, 'a, 'w, 's, Id: EntityId, G: Game> {
    session: &'r mut SelectionSession<'a, 'w, 's, Id, G>,
    actor: Id,
    sequence: u32,
    refusal: Option<Refusal>,
}

impl<Id: EntityId, G: Game> Drop for Answer<'_, '_, '_, '_, Id, G> {
    fn drop(&mut self) {
        let Self { actor, sequence, refusal, .. } = *self;
        let answer = Notice::Answer { sequence, requests: 1, refusal };
        self.session.selections.clients.send(actor, answer);
    }
}
