//! An activation whose ability and entities have been looked up.

use super::{
    activation::Activation,
    definition::Catalogue,
    error::{ActivationError, Judgement},
    exact_point::ExactPoint,
    seams::Cast,
};
use crate::{
    id::{EntityId, Subject},
    space::{Point, is_in_bounds},
    world::{EntityRef, World},
};

/// Who uses which ability on what. It is all that a running cast needs to keep.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Intent<Id> {
    /// Its number in the catalogue.
    pub(crate) ability: usize,
    pub(crate) source: Id,
    pub(crate) target: Option<Id>,
    pub(crate) point: Option<ExactPoint>,
    pub(crate) payload: u64,
}

impl<Id: EntityId> Intent<Id> {
    pub(crate) fn to_cast(self, catalogue: &Catalogue, channel_tick: u32) -> Cast<'_, Id> {
        let Self { ability, source, target, point, payload } = self;
        let ability = &catalogue.abilities[ability].name;
        Cast { ability, source: Subject::Entity(source), target, payload, point, channel_tick }
    }

    /// The activation, with ids in place of any actors.
    pub(crate) fn to_activation(self, catalogue: &Catalogue) -> Activation<Id> {
        let Cast { ability, source, target, payload, point, .. } = self.to_cast(catalogue, 0);
        let target = target.map(Subject::Entity);
        Activation { ability: ability.into(), source, target, payload, point }
    }
}

/// An intent, with its entities as they are now.
pub(crate) struct Attempt<Id> {
    pub(crate) intent: Intent<Id>,
    pub(crate) source: EntityRef<Id>,
    pub(crate) target: Option<EntityRef<Id>>,
}

impl<Id: EntityId> Attempt<Id> {
    /// Looks up the entities of an intent.
    pub(crate) fn of(world: &dyn World<Id>, intent: Intent<Id>) -> Judgement<Id, Self> {
        let source = find_source(world, Subject::Entity(intent.source))?;
        let find_target =
            |id| find_entity(world, Subject::Entity(id), ActivationError::UnknownTarget);
        Ok(Self { intent, source, target: intent.target.map(find_target).transpose()? })
    }

    /// Looks up the ability and the entities, and checks the point's numbers.
    pub(crate) fn new(
        catalogue: &Catalogue,
        world: &dyn World<Id>,
        activation: &Activation<Id>,
    ) -> Judgement<Id, Self> {
        let ability = find_ability(catalogue, &activation.ability)?;
        let source = find_source(world, activation.source)?;
        let target = (activation.target)
            .map(|target| find_entity(world, target, ActivationError::UnknownTarget))
            .transpose()?;
        activation.point().map_or(Ok(()), check_point)?;
        let intent = Intent {
            ability,
            source: source.id,
            target: target.map(|target| target.id),
            point: activation.point,
            payload: activation.payload,
        };
        Ok(Self { intent, source, target })
    }
}

/// The ability's number in the catalogue.
pub(crate) fn find_ability<Id>(catalogue: &Catalogue, name: &str) -> Judgement<Id, usize> {
    catalogue.find(name).ok_or_else(|| ActivationError::UnknownAbility(name.into()))
}

pub(crate) fn find_entity<Id: EntityId>(
    world: &dyn World<Id>,
    subject: Subject<Id>,
    unknown: fn(Id) -> ActivationError<Id>,
) -> Judgement<Id, EntityRef<Id>> {
    let id = subject.resolve(world).map_err(ActivationError::UnresolvedActor)?;
    EntityRef::find(world, id).ok_or_else(|| unknown(id))
}

pub(crate) fn find_source<Id: EntityId>(
    world: &dyn World<Id>,
    source: Subject<Id>,
) -> Judgement<Id, EntityRef<Id>> {
    let source = find_entity(world, source, ActivationError::UnknownSource)?;
    if source.state.alive { Ok(source) } else { Err(ActivationError::SourceDead(source.id)) }
}

fn check_point<Id>(point: Point) -> Judgement<Id> {
    let broken = point.into_iter().find(|&coordinate| !is_in_bounds([coordinate; 3]));
    broken.map_or(Ok(()), |coordinate| Err(ActivationError::InvalidPoint(coordinate.into())))
}
