//! Copies of a host's state in memory, for rollback.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use hashbrown::HashMap;
use selection_core::{
    Actor, EntityId, Game, Point,
    ability_parts::ActivationQueue,
    internal::{
        links::Links,
        slots::{Slot, Slots},
    },
};
use thiserror::Error;

use crate::{
    body::Body, config::HostConfig, host::Host, index::WorldIndex, pieces::Pieces,
    sides::Unsettled, store::TagsAndAttributes, validation::validate, world::HostWorld,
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
    world: WorldCopy<Id>,
    pieces: Pieces<Id>,
    queue: ActivationQueue<Id>,
    store: HashMap<Id, TagsAndAttributes>,
    unsettled: Unsettled<Id>,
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
            world: WorldCopy::empty(),
            pieces: self.blank.clone(),
            queue: self.sim.inbox.queue.lock().emptied(),
            store: HashMap::new(),
            unsettled: Unsettled::new(),
        };
        self.checkpoint_into(&mut checkpoint);
        checkpoint
    }

    /// Like [`checkpoint`](Self::checkpoint), in the memory of an old one.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint<Id>) {
        // No two hosts share a config, so this notices another host's checkpoint too.
        if !Arc::ptr_eq(&checkpoint.config, &self.config) {
            (checkpoint.serial, checkpoint.pieces) = (self.serial, self.blank.clone());
            checkpoint.config = Arc::clone(&self.config);
        }
        checkpoint.world.save(&self.sim.world);
        checkpoint.pieces.copy_state_from(&self.sim.pieces);
        checkpoint.queue.clone_from(&self.sim.inbox.queue.lock());
        checkpoint.store.clone_from(&self.sim.store);
        checkpoint.unsettled.clone_from(&self.sim.unsettled);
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
        if checkpoint.serial != self.serial {
            return Err(ForeignCheckpoint);
        }
        if !Arc::ptr_eq(&checkpoint.config, &self.config) {
            // This host has run under these options, so they pass.
            let (blank, _) =
                validate(&checkpoint.config, self.blank.alliances.clone(), &self.seams)
                    .map_err(|_| ForeignCheckpoint)?;
            self.sim.pieces.clear_for(&blank);
            self.install(Arc::clone(&checkpoint.config), blank);
        }
        let sim = &mut self.sim;
        checkpoint.world.load_into(&mut sim.world);
        sim.pieces.copy_state_from(&checkpoint.pieces);
        sim.inbox.queue.lock().clone_from(&checkpoint.queue);
        sim.store.clone_from(&checkpoint.store);
        sim.unsettled.clone_from(&checkpoint.unsettled);
        sim.events.clear();
        sim.world.returning.clear();
        sim.world.returning.extend(sim.pieces.engagement.returning());
        sim.show_threat_targets();
        Ok(())
    }
}

impl<Id: EntityId> Pieces<Id> {
    /// Takes other options in the pieces whose state is copied without them. Clients stay connected.
    fn clear_for(&mut self, blank: &Self) {
        (self.threat, self.attackers) = (blank.threat.clone(), blank.attackers.clone());
        self.selections.reconfigure(&blank.selections);
    }

    fn copy_state_from(&mut self, source: &Self) {
        let Self { threat, alliances, attackers, selections, abilities, engagement } = self;
        engagement.clone_from(&source.engagement);
        threat.copy_state_from(&source.threat);
        alliances.clone_from(&source.alliances);
        attackers.copy_state_from(&source.attackers);
        selections.copy_state_from(&source.selections);
        abilities.clone_from(&source.abilities);
        abilities.discard_events();
    }
}

/// The world without its index, whose shape reaches no result and which may be the game's own.
#[derive(Clone)]
struct WorldCopy<Id> {
    slots: Slots<Id>,
    bodies: Vec<Body<Id>>,
    positions: Vec<Point>,
    hidden_from: Links<Id>,
    blind_to: Links<Id>,
    pets: Links<Id>,
    actors: Links<Id, Actor>,
    represented: HashMap<Actor, Id>,
}

/// Copies every field that a [`WorldCopy`] and a [`HostWorld`] share.
macro_rules! copy_fields {
    ($to:expr, $from:expr) => {
        copy_fields!($to, $from, slots bodies positions hidden_from blind_to pets actors represented)
    };
    ($to:expr, $from:expr, $($field:ident)+) => {{
        $($to.$field.clone_from(&$from.$field);)+
    }};
}

impl<Id: EntityId> WorldCopy<Id> {
    fn empty() -> Self {
        Self {
            slots: Slots::default(),
            bodies: Vec::new(),
            positions: Vec::new(),
            hidden_from: Links::default(),
            blind_to: Links::default(),
            pets: Links::default(),
            actors: Links::default(),
            represented: HashMap::new(),
        }
    }

    fn save(&mut self, world: &HostWorld<Id>) {
        copy_fields!(self, world);
    }

    /// The index is told only of what differs, which between nearby frames is mostly positions.
    fn load_into(&self, world: &mut HostWorld<Id>) {
        let differs = |slot: usize| {
            !world
                .bodies
                .get(slot)
                .zip(self.bodies.get(slot))
                .is_some_and(|(now, then)| now.is_filed_like(then))
        };
        let changed: Vec<_> =
            (0..world.bodies.len().max(self.bodies.len())).filter(|&slot| differs(slot)).collect();
        for &slot in &changed {
            if let Some(body) = world.bodies.get(slot).filter(|body| body.present) {
                world.index.remove(body.id, slot as Slot);
            }
        }
        for &slot in &changed {
            if let Some(body) = self.bodies.get(slot).filter(|body| body.present)
                && let Ok(placement) = body.at(self.positions[slot]).placement()
            {
                world.index.insert(body.id, slot as Slot, placement);
            }
        }
        match &mut world.index {
            WorldIndex::BuiltIn(blocks) => blocks.move_all(&self.positions),
            WorldIndex::Own(index) => {
                let moves: Vec<_> = self
                    .slots
                    .iter()
                    .map(|(slot, id)| (id, self.positions[slot as usize]))
                    .collect();
                // It took each of these positions once, and holds each of these entities.
                let _ = index.set_positions(&moves);
            }
        }
        copy_fields!(world, self);
    }
}

impl<Id: EntityId> fmt::Debug for Checkpoint<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("entities", &self.world.slots.count())
            .finish_non_exhaustive()
    }
}
