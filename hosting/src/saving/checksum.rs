//! Quick hashes of a host's state and of its options, for peers to compare.

use std::hash::{Hash, Hasher};

use selection_core::{EntityId, Game, internal::Checksum};

use crate::{
    capabilities::Piece, config::HostConfig, host::Host, pieces::Pieces, sides::Unsettled,
    world::HostWorld,
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// A hash of all that a snapshot holds, quick enough for every frame. Equal states give equal
    /// checksums on every platform, within one release, if the id's `Hash` is the same everywhere.
    pub fn checksum(&self) -> u64 {
        let Pieces { threat, alliances, attackers, selections, abilities, engagement } =
            &self.sim.pieces;
        let Unsettled { moved, turned, diplomacy, everyone } = &self.sim.unsettled;
        let stored = self
            .sim
            .store
            .iter()
            .filter(|(_, stored)| !stored.tags.is_empty() || !stored.attributes.is_empty());
        let store = Checksum::of_any_order(stored, |(id, stored), sum| {
            (id, &stored.tags).hash(sum);
            stored.attributes.iter().for_each(|(name, value)| (name, value.to_bits()).hash(sum));
        });
        let mut sum = Checksum::default();
        self.sim.world.hash_state(&mut sum);
        (store, alliances, moved, turned, diplomacy, everyone).hash(&mut sum);
        // A piece that the host lacks has a clock that a snapshot does not hold.
        let has = |piece| self.sim.capabilities.has(piece);
        has(Piece::Threat).then(|| threat.checksum::<Checksum>()).hash(&mut sum);
        has(Piece::Targeting).then(|| attackers.checksum()).hash(&mut sum);
        has(Piece::Engagement).then(|| engagement.checksum()).hash(&mut sum);
        selections.checksum().hash(&mut sum);
        if has(Piece::Abilities) {
            abilities.hash_state(&mut sum);
            self.sim.inbox.queue.lock().hash_state(&mut sum);
        }
        sum.finish()
    }

    /// A hash of the options and the first alliances, for peers to compare on joining. A key that is
    /// left out counts as its default. It says nothing of seams.
    pub fn options_hash(&self) -> u64 {
        let mut config = HostConfig {
            max_unread_events: Some(self.config.event_cap()),
            ..self.config().clone()
        };
        config.world.get_or_insert_default();
        config.target_selection.take_if(|section| !section.enabled());
        // Debug text names every key, and gives each float exactly.
        Checksum::of((format!("{config:?}"), &self.blank.alliances))
    }
}

impl<Id: EntityId> HostWorld<Id> {
    fn hash_state(&self, sum: &mut Checksum) {
        let entities = self.slots.iter().filter_map(|(slot, id)| self.find(id, slot));
        let entities = Checksum::of_any_order(entities, |entity, sum| {
            let state = entity.state;
            (entity.id, state.zone, state.kind, state.owner, state.team, state.layers, state.alive)
                .hash(sum);
            let numbers = state.position.into_iter().chain(state.facing).chain([state.body_radius]);
            numbers.for_each(|number| sum.write_u32(number.to_bits()));
        });
        entities.hash(sum);
        self.hidden_from.iter().for_each(|pair| pair.hash(sum));
        self.actors.iter().for_each(|pair| pair.hash(sum));
    }
}
