//! A server and its clients in memory, for tests.

use std::{
    collections::{BTreeMap, VecDeque},
    fmt,
    time::Duration,
};

use selection_core::{EntityId, Game};
use targeting_core::{Request, SelectError, SelectionMirror, Update, for_hosts::HostedSelections};

use crate::host::Host;

/// Joins a host to any number of clients over reliable, ordered links, in virtual time.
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
    /// A server with no clients yet.
    pub fn new(host: Host<Id, G>) -> Self {
        Self { host, now: Duration::ZERO, links: BTreeMap::new() }
    }

    /// The server, to read.
    pub fn host(&self) -> &Host<Id, G> {
        &self.host
    }

    /// The server, to change.
    pub fn host_mut(&mut self) -> &mut Host<Id, G> {
        &mut self.host
    }

    /// The actor's client, to read.
    pub fn client(&self, actor: Id) -> Option<&SelectionMirror<Id>> {
        self.links.get(&actor).map(|link| &link.mirror)
    }

    /// The actor's client, to make requests and poll events.
    pub fn client_mut(&mut self, actor: Id) -> Option<&mut SelectionMirror<Id>> {
        self.links.get_mut(&actor).map(|link| &mut link.mirror)
    }

    /// Connects a new client for the actor, in place of any that it had. `latency` is one way.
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

    /// Drops the actor's client with whatever is in flight, and says whether it had one.
    pub fn leave(&mut self, actor: Id) -> bool {
        self.host.disconnect(actor);
        self.links.remove(&actor).is_some()
    }

    /// Lets `dt` pass: requests arrive, the host ticks, and updates arrive. Returns the updates that
    /// the server sent, each with its receiver.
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

    /// Steps until a whole sweep has passed with nothing sent or in flight, and says whether that
    /// happened within 100,000 steps.
    pub fn settle(&mut self, dt: Duration, game: &mut G::State<'_, '_>) -> bool {
        let mut quiet = 0;
        (0..100_000).any(|_| {
            let silent = self.step(dt, game).is_empty();
            let idle = self.links.values().all(|link| link.up.is_empty() && link.down.is_empty());
            quiet = if silent && idle { quiet + 1 } else { 0 };
            quiet > self.host.selection().ticks_per_sweep()
        })
    }

    /// Puts what both ends have queued on the links, with no time passing, and returns the server's
    /// part. A step does this by itself.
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
