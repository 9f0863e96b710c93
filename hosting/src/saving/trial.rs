//! Checking stored state in full before any of it touches a host.

use hashbrown::HashMap;
use selection_core::{Actor, EntityId, Game, internal::checks::ensure};
use targeting_core::TargetingService;

use super::format::{Saved, SavedEntity};
use crate::{
    error::{RestoreError, WorldError},
    host::Host,
    pieces::Pieces,
};

/// Whether each stored entity is alive.
pub(crate) type Census<Id> = HashMap<Id, bool>;

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Loads the services into blank ones, and checks them against the entities.
    pub(crate) fn try_out(
        &self,
        saved: &Saved<Id>,
    ) -> Result<(Pieces<Id>, Census<Id>), RestoreError<Id>> {
        let census = count(&saved.entities)?;
        let mut pieces = self.blank.clone();
        let (mut referred, mut living) = (Vec::new(), Vec::new());
        if let Some(threat) = &saved.threat {
            require(self.sim.world.has_threat(), "threat")?;
            pieces.threat.restore(threat)?;
            threat.clone().map_ids(|id| living.push(id));
        }
        if let Some(attackers) = &saved.attackers {
            require(self.sim.fittings.targeting, "targeting")?;
            pieces.attackers.restore(attackers)?;
            attackers.clone().map_ids(|id| referred.push(id));
            living.extend(referred.iter().filter(|&&id| pieces.attackers.is_attached(id)));
            // The least by message, as the weapons come in no fixed order.
            let faults =
                pieces.attackers.all_weapons().filter_map(|it| self.sim.fittings.support(it).err());
            faults
                .min_by_key(ToString::to_string)
                .map_or(Ok(()), |it| Err(RestoreError::Weapon(it)))?;
        }
        if let Some(selections) = &saved.selections {
            require(pieces.selections.options().enabled(), "target_selection")?;
            pieces.selections.restore(selections)?;
            selections.clone().map_ids(|id| referred.push(id));
            living.extend(
                referred.iter().filter(|&&id| pieces.selections.last_target_of(id).is_some()),
            );
        }
        let hidden_from = saved.entities.iter().flat_map(|it| &it.hidden_from);
        all_present(&census, referred.iter().chain(&living).chain(hidden_from).copied())?;
        ensure(
            living.iter().all(|id| census[id]),
            "a corpse has threat, a selection or a running weapon",
        )?;
        Ok((pieces, census))
    }
}

pub(crate) fn require<Id>(present: bool, piece: &'static str) -> Result<(), RestoreError<Id>> {
    if present { Ok(()) } else { Err(RestoreError::MissingPiece(piece)) }
}

pub(crate) fn all_present<Id: EntityId>(
    census: &Census<Id>,
    ids: impl IntoIterator<Item = Id>,
) -> Result<(), WorldError<Id>> {
    ids.into_iter()
        .find(|id| !census.contains_key(id))
        .map_or(Ok(()), |id| Err(WorldError::UnknownEntity(id)))
}

fn count<Id: EntityId>(entities: &[SavedEntity<Id>]) -> Result<Census<Id>, WorldError<Id>> {
    let (mut census, mut actors) = (Census::new(), HashMap::new());
    for entity @ SavedEntity { id, state, .. } in entities {
        entity.load().placement().map_err(|error| WorldError::Geometry(*id, error))?;
        if census.insert(*id, state.alive).is_some() {
            return Err(WorldError::AlreadySpawned(*id));
        }
        if entity.hidden_from.contains(id) {
            return Err(WorldError::HiddenFromItself(*id));
        }
        if let Some((actor, other)) =
            entity.actors.iter().find_map(|&it| Some((it, actors.insert(it, *id)?)))
        {
            return Err(WorldError::ActorTaken(Actor(actor), other));
        }
        if let Some(value) =
            state.attributes.iter().map(|it| f64::from_bits(it.1)).find(|it| !it.is_finite())
        {
            return Err(WorldError::NotFinite(value));
        }
    }
    Ok(census)
}
