//! What an ability's pick reads of the other cores.

use selection_core::{EntityId, Game, PickSources};
use targeting_support::collections::NO_SLOT;
use threat_core::{ThreatService, for_hosts::HostedTables};

use super::weapons::WeaponInputs;
use crate::{seams::Seams, simulation::State};

pub(crate) struct HostPickSources<'a, Id, G: Game> {
    pub(crate) state: &'a State<Id>,
    pub(crate) seams: &'a Seams<Id, G>,
}

impl<Id: EntityId, G: Game> PickSources<Id, G> for HostPickSources<'_, Id, G> {
    /// As for weapons, a taunt comes first, and then an order, the selection and threat.
    fn target_of(&self, game: &G::State<'_, '_>, source: Id) -> Option<Id> {
        let inputs @ WeaponInputs { world, threat, selections, .. } = self.state.weapon_inputs();
        let selected = || {
            let seams = self.seams.for_selection(inputs.rules(self.seams));
            selections.valid_target_of(source, world, seams, game)
        };
        (threat.forced_target(source))
            .or_else(|| Some(self.state.cores.attackers.order_of(source)?.target))
            .or_else(selected)
            .or_else(|| threat.target(source))
    }

    fn for_each_enemy(&self, _: &G::State<'_, '_>, source: Id, visit: &mut dyn FnMut(Id, f64)) {
        if let Some(table) = self.state.cores.threat.view(source, NO_SLOT) {
            table.available().for_each(|(enemy, threat)| visit(enemy, threat));
        }
    }
}
