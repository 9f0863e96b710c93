//! A server and its clients in memory, for tests.

use std::{
    collections::{BTreeMap, VecDeque},
    fmt,
    time::Duration,
};

use selection_core::{EntityId, Game};
use targeting_core::{Request, SelectError, SelectionMirror, Update, for_hosts::HostedSelections};

use crate::host::Host;

/// A simulated network for testing target selection: one host, and any number of clients.
///
/// Each client has a reliable, ordered link with a latency. Time passes only when you call [`step`](Self::step) or
/// [`settle`](Self::settle).
///
/// ```
/// use std::time::Duration;
/// use targeting_hosting::{Harness, prelude::*};
///
/// let mut host = Host::<u64>::builder().target_selection(Default::default()).build()?;
/// host.spawn(1, EntityState::player([0.0, 0.0, 0.0]))?;
/// host.spawn(2, EntityState::npc([5.0, 0.0, 0.0]))?;
///
/// let mut net = Harness::new(host);
/// net.join(1, Duration::from_millis(80), &())?.select(2);
/// net.settle(Duration::from_millis(33), &mut ());
/// assert_eq!(net.client(1).and_then(|client| client.my_target()), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Harness<Id, G: Game = ()> {
    host: Host<Id, G>,
    now: Duration,
    links: BTreeMap<Id, Link<Id>>,
}

struct Link<Id> {
    mirror: SelectionMirror<Id>,
    latency: Duration,
    /// Each message with the time at which it arrives.
    up: VecDeque<(Duration, Request<Id>)>,
    down: VecDeque<(Duration, Update<Id>)>,
}

impl<Id: EntityId, G: Game> Harness<Id, G> {
    /// Creates a network with this host as its server, and no clients yet.
    pub fn new(host: Host<Id, G>) -> Self {
        Self { host, now: Duration::ZERO, links: BTreeMap::new() }
    }

    /// Returns the server's host.
    pub fn host(&self) -> &Host<Id, G> {
        &self.host
    }

    /// Returns the server's host, so that you can change it.
    pub fn host_mut(&mut self) -> &mut Host<Id, G> {
        &mut self.host
    }

    /// Returns the client of `actor`, or `None` if it has not joined.
    pub fn client(&self, actor: Id) -> Option<&SelectionMirror<Id>> {
        self.links.get(&actor).map(|link| &link.mirror)
    }

    /// Returns the client of `actor`, so that you can make requests and poll its events, or `None` if it has not
    /// joined.
    pub fn client_mut(&mut self, actor: Id) -> Option<&mut SelectionMirror<Id>> {
        self.links.get_mut(&actor).map(|link| &mut link.mirror)
    }

    /// Connects a new client for `actor`, and returns it. It replaces any earlier client. `latency` is the one-way
    /// delay.
    ///
    /// # Errors
    ///
    /// If selection is off, or the actor is not in the world.
    pub fn join(
        &mut self,
        actor: Id,
        latency: Duration,
        game: &G::State<'_, '_>,
    ) -> Result<&mut SelectionMirror<Id>, SelectError<Id>> {
        if self.host.entity(actor).is_some() {
            self.leave(actor);
        }
        self.host.selection_mut(game).connect(actor)?;
        let link = Link {
            mirror: SelectionMirror::new(),
            latency,
            up: VecDeque::new(),
            down: VecDeque::new(),
        };
        Ok(&mut self.links.entry(actor).or_insert(link).mirror)
    }

    /// Disconnects the client of `actor`, and drops its messages in flight. Returns `true` if there was a client.
    pub fn leave(&mut self, actor: Id) -> bool {
        self.host.disconnect(actor);
        self.links.remove(&actor).is_some()
    }

    /// Advances time by `dt`: requests reach the server, the host ticks, and updates reach the clients.
    ///
    /// Returns the updates that the server sent, each with its receiver.
    pub fn step(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> Vec<(Id, Update<Id>)> {
        let mut sent = self.flush();
        self.now = self.now.saturating_add(dt);
        for (&actor, link) in &mut self.links {
            while let Some((_, request)) = link.up.pop_front_if(|next| next.0 <= self.now) {
                // A client has joined, so selection is on and there is no error.
                let _ = self.host.selection_mut(game).handle_request(actor, request);
            }
        }
        self.host.tick(dt, game);
        sent.extend(self.flush());
        for link in self.links.values_mut() {
            while let Some((_, update)) = link.down.pop_front_if(|next| next.0 <= self.now) {
                // Both ends are this crate, so the versions match.
                let _ = link.mirror.apply(update);
            }
        }
        sent
    }

    /// Steps by `dt` until the network is quiet. Returns `false` if that has not happened after 100,000 steps.
    ///
    /// Quiet means that nothing was sent or in flight for as long as the host takes to check every selection again.
    pub fn settle(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> bool {
        let mut quiet = 0;
        (0..100_000).any(|_| {
            let silent = self.step(dt, game).is_empty();
            let idle = self.links.values().all(|link| link.up.is_empty() && link.down.is_empty());
            quiet = if silent && idle { quiet + 1 } else { 0 };
            quiet > self.host.selection().ticks_per_sweep()
        })
    }

    /// Sends the messages that the server and the clients have queued, with no time passing. [`step`](Self::step) does
    /// this by itself.
    ///
    /// Returns the updates that the server sent, each with its receiver.
    pub fn flush(&mut self) -> Vec<(Id, Update<Id>)> {
        let sent: Vec<_> = std::iter::from_fn(|| self.host.poll_update()).collect();
        for &(actor, update) in &sent {
            if let Some(link) = self.links.get_mut(&actor) {
                link.down.push_back((self.now.saturating_add(link.latency), update));
            }
        }
        for link in self.links.values_mut() {
            let arrival = self.now.saturating_add(link.latency);
            link.up.extend(
                std::iter::from_fn(|| link.mirror.poll_request()).map(|request| (arrival, request)),
            );
        }
        sent
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for Harness<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness")
            .field("now", &self.now)
            .field("clients", &self.links.keys())
            .finish_non_exhaustive()
    }
}
