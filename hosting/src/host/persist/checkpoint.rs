//! A host's state in memory: copies for rollback, the checksum that peers compare, and freeing what is unused.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use selection_core::{EntityId, Game, for_hosts::ActivationQueue};
use targeting_support::Checksum;
use thiserror::Error;
use threat_core::{ThreatTables, for_hosts::HostedTables};

use crate::{
    config::HostConfig,
    host::Host,
    pieces::{Piece, for_each_piece, reveal_threat_targets},
    simulation::{Cores, Deferred},
    world::WorldState,
};

/// An in-memory copy of a host's state, for rollback. Make one with [`Host::checkpoint`], and load it with
/// [`Host::rewind`].
///
/// It holds everything that a [snapshot](Host::snapshot) does, and the options too. It is never encoded or validated,
/// so it is many times faster, but only the host that made it can load it.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// let mut host = Host::<u64>::builder().build()?;
/// host.spawn(1, EntityState::npc([0.0, 0.0, 0.0]))?;
/// let (checkpoint, checksum) = (host.checkpoint(), host.checksum());
/// host.despawn(1);
/// host.rewind(&checkpoint)?;
/// assert!(host.is_alive(1) && host.checksum() == checksum);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint<Id> {
    serial: u64,
    config: Arc<HostConfig>,
    world: WorldState<Id>,
    cores: Cores<Id>,
    queue: ActivationQueue<Id>,
}

/// The error of [`Host::rewind`] when another host made the checkpoint. The host is left unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the checkpoint is another host's: use a snapshot to move state between hosts")]
#[non_exhaustive]
pub struct ForeignCheckpoint;

/// A number that no other host in the process has. It affects no result.
pub(crate) fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Copies the whole state, so that you can [`rewind`](Self::rewind) to it. Client connections and unread events are
    /// left out.
    pub fn checkpoint(&self) -> Checkpoint<Id> {
        let mut checkpoint = Checkpoint {
            serial: self.serial,
            config: Arc::clone(&self.config),
            world: WorldState::default(),
            cores: self.blank.clone(),
            queue: self.state().inbox.queue.lock().emptied(),
        };
        self.checkpoint_into(&mut checkpoint);
        checkpoint
    }

    /// Like [`checkpoint`](Self::checkpoint), but overwrites an old checkpoint and reuses its memory.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint<Id>) {
        let Checkpoint { serial, config, world, cores, queue } = checkpoint;
        let state = self.state();
        (*serial, *config) = (self.serial, Arc::clone(&self.config));
        world.clone_from(state.world.state());
        copy_cores(cores, &state.cores);
        queue.clone_from(&state.inbox.queue.lock());
    }

    /// Puts the host in the state of a checkpoint, which may be earlier or later than the present one.
    ///
    /// Unread events are discarded, so you do not get the events of a replayed tick twice. Clients stay connected, and
    /// are sent their whole state from the next tick on.
    ///
    /// The options are restored too, so this also undoes a [`reconfigure`](Self::reconfigure).
    ///
    /// # Errors
    ///
    /// If another host made the checkpoint.
    pub fn rewind(&mut self, checkpoint: &Checkpoint<Id>) -> Result<(), ForeignCheckpoint> {
        let Checkpoint { serial, config, world, cores, queue } = checkpoint;
        if *serial != self.serial {
            return Err(ForeignCheckpoint);
        }
        if !Arc::ptr_eq(config, &self.config) {
            // This host has run under these options, so they are valid.
            let blank = Cores::new(config).map_err(|_| ForeignCheckpoint)?;
            self.install(Arc::clone(config), blank);
        }
        let state = self.sim.lend_without_journal();
        state.world.rewind_to(world);
        copy_cores(&mut state.cores, cores);
        state.inbox.queue.lock().clone_from(queue);
        state.events_mut().clear();
        reveal_threat_targets(state, ThreatTables::all_holders);
        Ok(())
    }

    /// Returns a hash of the whole state, for detecting desyncs. It is fast enough to call in every frame.
    ///
    /// It covers everything that a snapshot holds. Within one release, equal states have equal checksums on every
    /// platform. Ids are hashed in the same way as by [`checksum_of`].
    pub fn checksum(&self) -> u64 {
        let (state, mut sum) = (self.state(), Checksum::default());
        state.world.hash_state(&mut sum);
        // A piece that the host lacks may have a clock, which a snapshot does not hold.
        for_each_piece!(|piece| if piece.is_added(state) {
            piece.hash_state(state, &mut sum);
        });
        sum.finish()
    }

    /// Frees the memory that the world, the spatial index and the pieces have kept from busier times.
    ///
    /// It changes no result, and keeps unread events and unsent updates. It takes about as long as spawning every
    /// remaining entity, so call it after a crowd has gone, and not in every tick.
    ///
    /// ```
    /// use targeting_hosting::prelude::*;
    ///
    /// let mut host = Host::<u64>::builder().build()?;
    /// for id in 0..1000 {
    ///     host.spawn(id, EntityState::npc([id as f32, 0.0, 0.0]).with_zone(Zone(7)))?;
    /// }
    /// host.despawn_zone(Zone(7));
    /// while host.poll_event().is_some() {}
    /// host.shrink_to_fit();
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shrink_to_fit(&mut self) {
        let state = self.sim.lend_without_journal();
        // The world goes first, since threat tables and locks are kept at its slots.
        state.world.shrink_to_fit();
        for_each_piece!(|piece| piece.shrink_to_fit(state));
        state.events_mut().shrink_to_fit();
        // It holds nothing between ticks.
        self.sim.deferred = Deferred::default();
    }
}

fn copy_cores<Id: EntityId>(to: &mut Cores<Id>, from: &Cores<Id>) {
    for_each_piece!(|piece| piece.copy_state(to, from));
}

impl<Id: EntityId> fmt::Debug for Checkpoint<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("entities", &self.world.count()).finish_non_exhaustive()
    }
}

/// Hashes a value of your own, so that peers can compare it along with [`Host::checksum`]. It is fast, and not
/// cryptographic.
///
/// Within one release, the result is the same on every platform for integers, text, and types that derive `Hash` from
/// them. `DefaultHasher` makes no such promise. For a float, hash its `to_bits`. Avoid slices of `isize`, and any
/// `Hash` implementation that writes raw memory.
///
/// ```
/// use targeting_hosting::checksum_of;
///
/// assert_eq!(checksum_of([1_usize, 2]), checksum_of([1_u32, 2]));
/// ```
pub fn checksum_of(value: impl Hash) -> u64 {
    Checksum::of(value)
}
