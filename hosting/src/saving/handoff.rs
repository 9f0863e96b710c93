//! Moving a group of entities to another host.

use std::collections::{BTreeMap, BTreeSet};

use selection_core::{AbilitySnapshot, EntityId, Game, internal::checks::ensure};

use super::{
    format::{Handoff, Saved, SavedEntity, SavedGroup},
    tag::HandoffTag,
    trial::check_abilities,
};
use crate::{
    bridges::auto_attach_players,
    capabilities::Piece,
    error::{RestoreError, WorldError},
    host::Host,
    pieces::Pieces,
};

/// A group that was exported.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Export<Id> {
    /// What the other host [imports](Host::import).
    pub handoff: Handoff<Id>,
    /// The references that were left out of it, in order.
    pub dropped: Vec<DroppedReference<Id>>,
}

/// A reference between a member of an exported group and an entity that stays behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct DroppedReference<Id> {
    /// What sort of reference it is.
    pub kind: ReferenceKind,
    /// Who had it.
    pub from: Id,
    /// To whom.
    pub to: Id,
}

/// How one entity refers to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// It has the other in its threat table, or redirects threat to it.
    Threat,
    /// One of its weapons has the other as a target.
    Lock,
    /// It has the other selected.
    Selection,
    /// It is hidden from the other.
    Hidden,
    /// It is owned by the other.
    Owner,
    /// It has an order to attack the other.
    Order,
    /// It is in a pack with the other.
    Pack,
    /// Its kill credit names the other.
    Credit,
    /// It is casting on the other. The cast stays behind, and fails when either despawns.
    Cast,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Copies a group with its threat, timed effects, weapons, orders, cooldowns, casts, fights, selections, tags and
    /// attributes, and lists the references that cross its edge and are left out.
    ///
    /// It changes nothing: despawn the group once the other host has taken it. Actors, reservations
    /// and queued activations stay behind.
    ///
    /// # Errors
    ///
    /// If a member is not in the world.
    pub fn export(
        &self,
        group: impl IntoIterator<Item = Id>,
    ) -> Result<Export<Id>, WorldError<Id>> {
        let (sim, group) = (&self.sim, BTreeSet::from_iter(group));
        let Pieces { threat, attackers, selections, abilities, engagement, .. } = &sim.pieces;
        let mut dropped = BTreeSet::new();
        let mut report = |kind, pairs: Vec<(Id, Id)>| {
            let crossing =
                pairs.into_iter().filter(|(from, to)| group.contains(from) != group.contains(to));
            dropped.extend(crossing.map(|(from, to)| DroppedReference { kind, from, to }));
        };

        let mut entities = Vec::new();
        for &id in &group {
            let mut entity =
                SavedEntity { actors: Vec::new(), ..sim.save_entity(id, &sim.world.require(id)?) };
            report(
                ReferenceKind::Hidden,
                entity.hidden_from.iter().map(|&observer| (id, observer)).collect(),
            );
            report(
                ReferenceKind::Hidden,
                sim.world.blind_to.of(id).map(|hidden| (hidden, id)).collect(),
            );
            let pets = sim.world.pets.of(id).map(|pet| (pet, id));
            report(
                ReferenceKind::Owner,
                pets.chain(entity.owner.map(|owner| (id, owner))).collect(),
            );
            entity.hidden_from.retain(|observer| group.contains(observer));
            entity.owner.take_if(|owner| !group.contains(owner));
            entities.push(entity);
        }
        let (threat, attackers, selected) =
            (threat.export(&group), attackers.export(&group), selections.export(&group));
        report(ReferenceKind::Threat, threat.1);
        let [locks, orders] = attackers.1;
        report(ReferenceKind::Lock, locks);
        report(ReferenceKind::Order, orders);
        report(ReferenceKind::Selection, selected.1);
        let (watchers, [packs, credits]) = engagement.export(&group);
        report(ReferenceKind::Pack, packs);
        report(ReferenceKind::Credit, credits);
        let (abilities, casts) = abilities.export(&group);
        report(ReferenceKind::Cast, casts);

        let saved = Saved {
            entities,
            threat: sim.capabilities.has(Piece::Threat).then_some(threat.0),
            attackers: sim.capabilities.has(Piece::Targeting).then_some(attackers.0),
            selections: sim.capabilities.has(Piece::Selection).then_some(selected.0),
            engagement: sim.capabilities.has(Piece::Engagement).then_some(watchers),
            unsettled: sim.unsettled.save(sim.threat().journal(), |id| group.contains(id)),
        };
        let handoff = Handoff(SavedGroup { tag: HandoffTag, group: saved, abilities });
        Ok(Export { handoff, dropped: dropped.into_iter().collect() })
    }

    /// Adds an exported group. Whatever was timed keeps the time that it had left. An error changes nothing.
    ///
    /// `rename` gives each member's id here, and is called once for each, in id order: `|id| id` keeps them.
    ///
    /// # Errors
    ///
    /// If an id or an actor is taken here, or the hand-off is damaged or needs a piece or a seam that
    /// this host lacks.
    pub fn import<Old: EntityId>(
        &mut self,
        handoff: &Handoff<Old>,
        mut rename: impl FnMut(Old) -> Id,
    ) -> Result<(), RestoreError<Id>> {
        let SavedGroup { group, abilities, .. } = &handoff.0;
        let names: BTreeMap<Old, Id> =
            group.entities.iter().map(|entity| (entity.id, rename(entity.id))).collect();
        let mut closed = true;
        abilities.clone().map(|saved| saved.map_ids(|id| closed &= names.contains_key(&id)));
        group.clone().map_ids(|id| closed &= names.contains_key(&id));
        ensure(closed, "it refers to an entity that it does not hold")?;
        let group = group.clone().map_ids(|id| names[&id]);
        let abilities = abilities.clone().map(|saved| saved.map_ids(|id| names[&id]));

        let (mut pieces, alive) = self.try_out(&group)?;
        if let Some(saved) = &abilities {
            self.sim.capabilities.require(Piece::Abilities)?;
            pieces.abilities.import(saved)?;
            check_abilities(&alive, &pieces.abilities)?;
        }
        ensure(
            group.entities.iter().all(|entity| entity.actors.is_empty()),
            "a hand-off cannot bind actors",
        )?;
        if let Some(taken) =
            group.entities.iter().find(|entity| self.sim.entity(entity.id).is_some())
        {
            return Err(WorldError::AlreadySpawned(taken.id).into());
        }
        self.admit(&group, abilities.as_ref())
    }

    /// Adds a group that a trial has accepted, and so meets no error.
    fn admit(
        &mut self,
        group: &Saved<Id>,
        abilities: Option<&AbilitySnapshot<Id>>,
    ) -> Result<(), RestoreError<Id>> {
        self.sim.settle_engagement();
        self.sim.gather_events();
        self.sim.load_entities(&group.entities)?;
        let Pieces { threat, attackers, selections, engagement, .. } = &mut self.sim.pieces;
        group.engagement.iter().try_for_each(|saved| engagement.import(saved))?;
        group.threat.iter().try_for_each(|saved| threat.import(saved))?;
        group.selections.iter().for_each(|saved| selections.import(saved));
        match &group.attackers {
            Some(saved) => attackers.import(saved)?,
            None => group.entities.iter().for_each(|entity| {
                auto_attach_players::on_arrival(attackers, entity.id, &entity.load())
            }),
        }
        if let Some(saved) = abilities {
            self.sim.change_abilities(|registry| registry.import(saved))?;
        }
        self.sim.take_up(group);
        // Whoever stands here already has not seen them yet.
        self.sim.report_moves(group.entities.iter().map(|entity| entity.id));
        Ok(())
    }
}
