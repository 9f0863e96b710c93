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

/// A copy of one host's state, to which it can [rewind](Host::rewind).
///
/// It holds what a [snapshot](Host::snapshot) does and the options, but is never encoded or checked,
/// and so is many times quicker.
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

/// A checkpoint was given to a host other than the one that made it. Nothing changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the checkpoint is another host's: use a snapshot to move state between hosts")]
#[non_exhaustive]
pub struct ForeignCheckpoint;

/// A number that no other host in the process has. It reaches no result.
pub(crate) fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// A copy of the whole state, without connections or unread events.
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

    /// Like [`checkpoint`](Self::checkpoint), in the memory of an old one.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint<Id>) {
        let Checkpoint { serial, config, world, cores, queue } = checkpoint;
        let state = self.state();
        (*serial, *config) = (self.serial, Arc::clone(&self.config));
        world.clone_from(state.world.state());
        copy_cores(cores, &state.cores);
        queue.clone_from(&state.inbox.queue.lock());
    }

    /// Goes back to a checkpoint, or forward to one.
    ///
    /// Unread events are discarded, so ticks that are played again raise theirs once. Clients stay
    /// connected, and are sent their whole state from the next tick on.
    ///
    /// The options go back too, so a [`reconfigure`](Self::reconfigure) is undone like any other call.
    ///
    /// # Errors
    ///
    /// If another host made it.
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

    /// A hash of all that a snapshot holds, quick enough for every frame. Equal states give equal
    /// checksums on every platform, within one release. Ids go in as they do in [`checksum_of`].
    pub fn checksum(&self) -> u64 {
        let (state, mut sum) = (self.state(), Checksum::default());
        state.world.hash_state(&mut sum);
        // A piece that the host lacks may have a clock, which a snapshot does not hold.
        for_each_piece!(|piece| if piece.is_added(state) {
            piece.hash_state(state, &mut sum);
        });
        sum.finish()
    }

    /// Gives back the memory that is left over from busier times, in the world, the index and every
    /// piece. It changes no result, and unread events and unsent updates stay.
    ///
    /// It takes about as long as spawning everyone who is left, so call it after a crowd has gone and
    /// not in every tick.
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

/// A quick hash of the game's own state, for peers to compare beside [`Host::checksum`]. It is not cryptographic.
///
/// Within one release, it is the same on every platform for integers, text, and whatever derives `Hash` from them.
/// `DefaultHasher` is not. Hash a float's `to_bits`. Avoid a slice of `isize`, and a `Hash` that writes raw memory.
///
/// ```
/// use targeting_hosting::checksum_of;
///
/// assert_eq!(checksum_of([1_usize, 2]), checksum_of([1_u32, 2]));
/// ```
pub fn checksum_of(value: impl Hash) -> u64 {
    Checksum::of(value)
}
