//! Checking stored state in full before any of it touches a host.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use selection_core::{
    Actor, EntityId, Game, ability_parts::AbilityRegistry, internal::checks::ensure,
};
use targeting_core::TargetingService;

use super::format::{Saved, SavedEntity};
use crate::{
    capabilities::Piece,
    error::{RestoreError, WorldError},
    host::Host,
    pieces::Pieces,
};

/// Whether each stored entity is alive.
pub(crate) type AliveById<Id> = HashMap<Id, bool>;

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Loads the services into blank ones, and checks them against the entities.
    pub(crate) fn try_out(
        &self,
        saved: &Saved<Id>,
    ) -> Result<(Pieces<Id>, AliveById<Id>), RestoreError<Id>> {
        let alive = count(&saved.entities)?;
        let (mut pieces, capabilities) = (self.blank.clone(), &self.sim.capabilities);
        let (mut referred, mut living) = (Vec::new(), Vec::new());
        if let Some(threat) = &saved.threat {
            capabilities.require(Piece::Threat)?;
            pieces.threat.restore(threat)?;
            threat.clone().map_ids(|id| living.push(id));
        }
        if let Some(attackers) = &saved.attackers {
            capabilities.require(Piece::Targeting)?;
            pieces.attackers.restore(attackers)?;
            attackers.clone().map_ids(|id| referred.push(id));
            living.extend(referred.iter().filter(|&&id| pieces.attackers.is_attached(id)));
            // The least by message, as the weapons come in no fixed order.
            let faults = pieces
                .attackers
                .all_weapons()
                .filter_map(|weapon| capabilities.support(weapon).err());
            faults
                .min_by_key(ToString::to_string)
                .map_or(Ok(()), |fault| Err(RestoreError::Weapon(fault)))?;
        }
        if let Some(selections) = &saved.selections {
            capabilities.require(Piece::Selection)?;
            pieces.selections.restore(selections)?;
            selections.clone().map_ids(|id| referred.push(id));
            living.extend(
                referred.iter().filter(|&&id| pieces.selections.last_target_of(id).is_some()),
            );
        }
        if let Some(engagement) = &saved.engagement {
            capabilities.require(Piece::Engagement)?;
            pieces.engagement.restore(engagement)?;
            engagement.clone().map_ids(|id| referred.push(id));
            living.extend(pieces.engagement.active().collect::<BTreeSet<_>>());
        }
        referred
            .extend(saved.unsettled.entries.iter().flat_map(|&(holder, source)| [holder, source]));
        referred.extend(saved.unsettled.moved.iter().chain(&saved.unsettled.turned));
        let hidden_from = saved.entities.iter().flat_map(|entity| &entity.hidden_from);
        all_present(&alive, referred.iter().chain(&living).chain(hidden_from).copied())?;
        ensure(
            living.iter().all(|id| alive[id]),
            "a corpse has threat, a fight, a selection or a running weapon",
        )?;
        Ok((pieces, alive))
    }
}

/// Checks loaded cooldowns and casts against the entities.
pub(crate) fn check_abilities<Id: EntityId>(
    alive: &AliveById<Id>,
    abilities: &AbilityRegistry<Id>,
) -> Result<(), RestoreError<Id>> {
    all_present(alive, abilities.entities())?;
    Ok(ensure(abilities.casters().all(|id| alive[&id]), "a corpse is casting")?)
}

fn all_present<Id: EntityId>(
    alive: &AliveById<Id>,
    ids: impl IntoIterator<Item = Id>,
) -> Result<(), WorldError<Id>> {
    ids.into_iter()
        .find(|id| !alive.contains_key(id))
        .map_or(Ok(()), |id| Err(WorldError::UnknownEntity(id)))
}

fn count<Id: EntityId>(entities: &[SavedEntity<Id>]) -> Result<AliveById<Id>, WorldError<Id>> {
    let (mut alive, mut actors) = (AliveById::new(), HashMap::new());
    for entity @ SavedEntity { id, state, .. } in entities {
        entity.load().placement().map_err(|error| WorldError::Geometry(*id, error))?;
        if alive.insert(*id, state.alive).is_some() {
            return Err(WorldError::AlreadySpawned(*id));
        }
        if entity.hidden_from.contains(id) {
            return Err(WorldError::HiddenFromItself(*id));
        }
        if let Some((actor, other)) =
            entity.actors.iter().find_map(|&actor| Some((actor, actors.insert(actor, *id)?)))
        {
            return Err(WorldError::ActorTaken(Actor(actor), other));
        }
        if let Some(value) = state
            .attributes
            .iter()
            .map(|&(_, bits)| f64::from_bits(bits))
            .find(|value| !value.is_finite())
        {
            return Err(WorldError::NotFinite(value));
        }
    }
    Ok(alive)
}
