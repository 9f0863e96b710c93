//! Moving a group of entities to another host.

use std::collections::{BTreeMap, BTreeSet};

use selection_core::{EntityId, Game};
use targeting_support::storage::{BadSnapshot, ensure};

use crate::{
    error::{RestoreError, WorldError},
    format::{Export, Handoff, HandoffTag, ReferenceKind, Saved, SavedGroup},
    host::Host,
    pieces::{Draft, Group, Piece, Stored, Trial, for_each_piece, report_moves},
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Copies a group of entities, so that another host can [`import`](Self::import) them, as when players change
    /// server.
    ///
    /// The copy has the group's threat, timed effects, weapons, orders, cooldowns, casts, fights, selections, tags and
    /// attributes. References between a member and an entity outside the group are left out, and listed in
    /// [`Export::dropped`]. Bound `Actor` handles, damage reservations and queued activations are not copied.
    ///
    /// This host does not change, so despawn the group once the other host has imported it.
    ///
    /// # Errors
    ///
    /// If a member is not in the world.
    pub fn export(
        &self,
        group: impl IntoIterator<Item = Id>,
    ) -> Result<Export<Id>, WorldError<Id>> {
        let (state, group) = (self.state(), Group::new(BTreeSet::from_iter(group)));
        let entities = group.members.iter().map(|&id| {
            let hidden = group.reference(ReferenceKind::Hidden);
            let owned = group.reference(ReferenceKind::Owner);
            state.world.export_entity(id, &group.members, hidden, owned)
        });
        let entities: Vec<_> = entities.collect::<Result<_, _>>()?;
        let extras = state.world.save_extras(&entities, |id| group.members.contains(id));
        let mut draft = Draft { saved: Saved::new(entities, extras), abilities: None };
        for_each_piece!(|piece| if piece.is_added(state) {
            piece.export(state, &group, &mut draft);
        });
        let handoff =
            Handoff(SavedGroup { tag: HandoffTag, group: draft.saved, abilities: draft.abilities });
        Ok(Export { handoff, dropped: group.into_dropped() })
    }

    /// Adds a group of entities that another host has [exported](Self::export). Every timer keeps the time that it had
    /// left.
    ///
    /// `rename` returns each member's id on this host. It is called once for each member, in id order. Pass `|id| id`
    /// to keep the ids.
    ///
    /// # Errors
    ///
    /// If an id or an actor is already in use here, or the hand-off is damaged or needs a piece or a hook that this
    /// host lacks. The host is then unchanged.
    pub fn import<Old: EntityId>(
        &mut self,
        handoff: &Handoff<Old>,
        rename: impl FnMut(Old) -> Id,
    ) -> Result<(), RestoreError<Id>> {
        let Draft { saved, abilities } = renamed(&handoff.0, rename)?;
        let stored = Stored { saved: &saved, abilities: abilities.as_ref(), is_handoff: true };
        Trial::run(stored, self.state(), &self.blank)?;
        let has_no_actors = saved.entities.iter().all(|entity| entity.actors.is_empty());
        ensure(has_no_actors, "a hand-off cannot bind actors")?;
        let ids = saved.entities.iter().map(|entity| entity.id);
        if let Some(taken) = ids.clone().find(|&id| self.entity(id).is_some()) {
            return Err(WorldError::AlreadySpawned(taken).into());
        }

        // It has passed every check, so nothing below fails.
        self.sim.edit(|state| {
            state.world.load_entities(&saved.entities)?;
            state.world.load_extras(&saved.extras);
            for_each_piece!(|piece| piece.import(state, stored)?);
            for_each_piece!(|piece| piece.after_load(state, &saved));
            // Whoever stands here already has not seen them yet.
            report_moves(state, ids);
            Ok(())
        })
    }
}

/// The group under its new ids. `rename` is called once for each member.
fn renamed<Old: EntityId, Id: EntityId>(
    handoff: &SavedGroup<Old>,
    mut rename: impl FnMut(Old) -> Id,
) -> Result<Draft<Id>, BadSnapshot> {
    let SavedGroup { tag: _, group, abilities } = handoff;
    let names: BTreeMap<Old, Id> =
        group.entities.iter().map(|entity| (entity.id, rename(entity.id))).collect();
    let mut has_only_members = true;
    abilities.clone().map(|saved| saved.map_ids(|id| has_only_members &= names.contains_key(&id)));
    group.clone().map_ids(|id| has_only_members &= names.contains_key(&id));
    ensure(has_only_members, "it refers to an entity that it does not hold")?;
    Ok(Draft {
        saved: group.clone().map_ids(|id| names[&id]),
        abilities: abilities.clone().map(|saved| saved.map_ids(|id| names[&id])),
    })
}
