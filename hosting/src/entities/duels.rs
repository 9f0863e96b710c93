//! Duels: hostile pair relations between two entities and all their pets.

use selection_core::{EntityId, Relation};
use threat_core::ThreatService;

use crate::{error::WorldError, simulation::Simulation};

impl<Id: EntityId> Simulation<Id> {
    /// Starts a duel: the two entities and the pets that they have now become each other's enemies, whatever their
    /// sides.
    ///
    /// This sets [pair relations](Self::set_pair_relation). Call it again after either summons a pet.
    ///
    /// # Errors
    ///
    /// If either entity is not in the world, or both are the same entity.
    pub fn start_duel(&mut self, one: Id, other: Id) -> Result<(), WorldError<Id>> {
        // The two themselves come first, and only they can be refused.
        self.opponents(one, other).into_iter().try_for_each(|(ours, theirs)| {
            self.set_pair_relation(ours, theirs, Some(Relation::Hostile)).map(drop)
        })
    }

    /// Ends a duel. Returns `false` if there was none.
    ///
    /// The two entities and their pets lose their pair relations and their threat on each other. Unless another fight
    /// holds them in combat, they leave it at once, without the usual linger.
    pub fn end_duel(&mut self, one: Id, other: Id) -> bool {
        let mut pairs = self.opponents(one, other);
        pairs.retain(|&(ours, theirs)| self.set_pair_relation(ours, theirs, None) == Ok(true));
        self.edit(|state| {
            for &(ours, theirs) in &pairs {
                state.edit_threat().drop_source(ours, theirs);
                state.edit_threat().drop_source(theirs, ours);
            }
            let fighters = pairs.iter().flat_map(|&(ours, theirs)| [ours, theirs]);
            state.edit_engagement(|editor| fighters.for_each(|id| editor.skip_linger(id)));
        });
        !pairs.is_empty()
    }

    /// The two themselves, and then every other pair across their sides.
    fn opponents(&self, one: Id, other: Id) -> Vec<(Id, Id)> {
        let side = |id| [vec![id], self.state().world.dependants_of(id)].concat();
        let (ours, theirs) = (side(one), side(other));
        let all = ours.iter().flat_map(|&ours| theirs.iter().map(move |&theirs| (ours, theirs)));
        // One may own the other, and its pets are then on both sides.
        let with_pets = all.skip(1).filter(|(ours, theirs)| ours != theirs);
        [(one, other)].into_iter().chain(with_pets).collect()
    }
}
