//! A host that several threads use.

use std::{convert::Infallible, fmt, sync::Arc, time::Duration};

use parking_lot::{Mutex, RwLock};
use selection_core::{
    AbilityService, Activation, ActivationError, ActivationResult, Candidates, EntityId, Game,
    ProviderQuery, Query, QueryError, QueryService, Ticket,
};
use targeting_core::TickReport;
use thiserror::Error;

use crate::{
    config::HostConfig, error::ReconfigureError, host::Host, simulation::Inbox, threads::Inside,
};

/// How often a call that is waiting for the lock checks whether a tick has begun.
const POLL_INTERVAL: Duration = Duration::from_micros(50);

/// Why a call on a [`SharedHost`] failed.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SharedError<E = Infallible> {
    /// A tick is running. Try again after it, or queue the activation.
    #[error("the host is in a tick")]
    Busy,
    /// The call was made from a hook or a closure that the same shared host is running, and could have deadlocked.
    #[error("the handle was called from inside itself")]
    Reentrant,
    /// The host itself returned this error.
    #[error(transparent)]
    Refused(E),
}

/// A cloneable handle that lets several threads use one host.
///
/// Many threads can query at once. A query never waits for a tick, and returns [`SharedError::Busy`] instead.
///
/// You can queue activations and poll their results at any time, even from a hook. Any other call from inside a hook or
/// a closure that the handle is running returns [`SharedError::Reentrant`], and does not deadlock. That holds for calls
/// on the same thread, and for every hook in a tick.
///
/// Inside the handle, do not wait for your own rayon jobs if other jobs of that pool use the handle. A waiting rayon
/// worker runs other jobs, and one of those could need the lock that the worker holds.
///
/// ```
/// use std::thread;
/// use targeting_hosting::{Query, SharedHost, prelude::*};
///
/// let shared = SharedHost::new(Host::<u64>::builder().build()?);
/// shared.write(|host| host.spawn(1, EntityState::npc([0.0; 3])))??;
///
/// let handle = shared.clone();
/// let worker = thread::spawn(move || handle.query(&Query::radius(1, [0.0; 3], 5.0)));
/// assert_eq!(worker.join().unwrap()?.ids().count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SharedHost<Id, G: Game = ()> {
    host: Arc<RwLock<Host<Id, G>>>,
    inbox: Arc<Inbox<Id>>,
    /// Every writer takes this first. Whoever holds it knows that only readers are in its way.
    writing: Arc<Mutex<()>>,
}

impl<Id: EntityId, G: Game> SharedHost<Id, G> {
    /// Wraps a host. Clone the result for each thread.
    pub fn new(host: Host<Id, G>) -> Self {
        let inbox = Arc::clone(&host.state().inbox);
        inbox.mark_shared();
        Self { host: Arc::new(RwLock::new(host)), inbox, writing: Arc::default() }
    }

    /// Runs a [tick](Host::tick), once the calls that are under way have ended.
    ///
    /// # Errors
    ///
    /// `Reentrant` if it is called from a hook or a closure that this shared host is running.
    pub fn tick(
        &self,
        dt: Duration,
        game: &mut G::State<'_, '_>,
    ) -> Result<TickReport, SharedError> {
        self.write(|host| host.tick(dt, game))
    }

    /// Runs `work` with exclusive access to the host, after waiting for any tick.
    ///
    /// Do not replace the host with another, because the handle stays tied to this host's activation queue. To load
    /// another state, use [`Host::restore`].
    ///
    /// # Errors
    ///
    /// `Reentrant` if it is called from a hook or a closure that this shared host is running.
    pub fn write<R>(&self, work: impl FnOnce(&mut Host<Id, G>) -> R) -> Result<R, SharedError> {
        let _inside = self.enter()?;
        let _writing = self.writing.lock();
        Ok(work(&mut self.host.write()))
    }

    /// [Changes the config](Host::reconfigure), after waiting for any tick. No reader sees it partly applied.
    ///
    /// # Errors
    ///
    /// `Refused` if the host rejects the config, and `Reentrant` from inside the handle.
    pub fn reconfigure(&self, config: HostConfig) -> Result<(), SharedError<ReconfigureError<Id>>> {
        let _inside = self.enter()?;
        let _writing = self.writing.lock();
        self.host.write().reconfigure(config).map_err(SharedError::Refused)
    }

    /// Runs `work` with read access to the host. Other threads can read at the same time.
    ///
    /// # Errors
    ///
    /// `Busy` during a tick, `Reentrant` from inside the handle.
    pub fn read<R>(&self, work: impl FnOnce(&Host<Id, G>) -> R) -> Result<R, SharedError> {
        self.try_read(|host| Ok(work(host)))
    }

    /// Runs a query, such as for the entities within a radius.
    ///
    /// # Errors
    ///
    /// `Busy` during a tick, `Reentrant` from inside the handle, and `Refused` for a bad query.
    pub fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, SharedError<QueryError<Id>>> {
        self.try_read(|host| host.query(query))
    }

    /// Returns the candidates that a provider lists, like [`Host::query_provider`].
    ///
    /// # Errors
    ///
    /// `Busy` during a tick, `Reentrant` from inside the handle, and `Refused` for a bad query.
    pub fn query_provider(
        &self,
        query: &ProviderQuery<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<Candidates<Id>, SharedError<QueryError<Id>>> {
        self.try_read(|host| host.query_provider(query, game))
    }

    /// Checks whether an ability could be activated now, like [`Host::can_activate`].
    ///
    /// # Errors
    ///
    /// `Busy` during a tick, `Reentrant` from inside the handle, and `Refused` with the first rule that
    /// fails.
    pub fn can_activate(
        &self,
        activation: &Activation<Id>,
        game: &G::State<'_, '_>,
    ) -> Result<(), SharedError<ActivationError<Id>>> {
        self.try_read(|host| host.can_activate(activation, game))
    }

    /// Activates an ability. It waits for the reads that are under way, and goes ahead of later ones.
    ///
    /// # Errors
    ///
    /// `Busy` during a tick, `Reentrant` from inside the handle, and `Refused` with the first rule that
    /// fails.
    pub fn activate(
        &self,
        activation: &Activation<Id>,
        game: &mut G::State<'_, '_>,
    ) -> Result<(), SharedError<ActivationError<Id>>> {
        let _inside = self.enter()?;
        let _writing = self.unless_ticking(|| self.writing.try_lock_for(POLL_INTERVAL))?;
        // No tick can begin now, so this can wait without a timeout, which would let new readers pass.
        let mut host = self.host.write();
        host.abilities_mut(game).activate(activation).map_err(SharedError::Refused)
    }

    /// Queues an ability to be activated in a tick. It does not lock the host, so it works during a tick too.
    ///
    /// All of the activation's checks, and the look-up of any `Actor`, happen when it runs.
    ///
    /// # Errors
    ///
    /// If the host has no abilities, or the queue is full.
    pub fn queue_activation(
        &self,
        activation: &Activation<Id>,
    ) -> Result<Ticket, ActivationError<Id>> {
        if !self.inbox.open {
            return Err(ActivationError::Disabled);
        }
        self.inbox.queue.lock().push(activation.clone())
    }

    /// Removes and returns the oldest unread result of a queued activation, whichever thread queued it.
    pub fn poll_result(&self) -> Option<ActivationResult<Id>> {
        self.inbox.queue.lock().poll()
    }

    fn try_read<R, E>(
        &self,
        work: impl FnOnce(&Host<Id, G>) -> Result<R, E>,
    ) -> Result<R, SharedError<E>> {
        let _inside = self.enter()?;
        work(&*self.unless_ticking(|| self.host.try_read_for(POLL_INTERVAL))?)
            .map_err(SharedError::Refused)
    }

    /// Waits out other calls, which are short, but not a tick.
    fn unless_ticking<L, E>(&self, try_lock: impl Fn() -> Option<L>) -> Result<L, SharedError<E>> {
        while !self.inbox.is_ticking() {
            if let Some(lock) = try_lock() {
                return Ok(lock);
            }
        }
        Err(SharedError::Busy)
    }

    fn enter<E>(&self) -> Result<Inside, SharedError<E>> {
        self.inbox.enter().ok_or(SharedError::Reentrant)
    }
}

impl<Id, G: Game> Clone for SharedHost<Id, G> {
    fn clone(&self) -> Self {
        Self {
            host: Arc::clone(&self.host),
            inbox: Arc::clone(&self.inbox),
            writing: Arc::clone(&self.writing),
        }
    }
}

impl<Id, G: Game> fmt::Debug for SharedHost<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedHost").finish_non_exhaustive()
    }
}
