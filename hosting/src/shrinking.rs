//! Giving unused memory back.

use selection_core::{EntityId, Game};
use threat_core::Surroundings;

use crate::{deferred::Deferred, host::Host, pieces::Pieces, simulation::Simulation};

impl<Id: EntityId, G: Game> Host<Id, G> {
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
        let Simulation { world, pieces, store, deferred, inbox, events, .. } = &mut self.sim;
        let Pieces { threat, engagement, attackers, selections, abilities, .. } = pieces;
        // First, since threat and locks lie at the world's slots.
        world.shrink_to_fit();
        threat.shrink_to_fit(world);
        attackers.shrink_to_fit(|id| world.slot_of(id));
        engagement.shrink_to_fit();
        selections.shrink_to_fit();
        abilities.shrink_to_fit();
        inbox.queue.lock().shrink_to_fit();
        store.retain(|_, stored| !stored.tags.is_empty() || !stored.attributes.is_empty());
        store.shrink_to_fit();
        events.shrink_to_fit();
        // It holds nothing between ticks.
        *deferred = Deferred::new();
    }
}
