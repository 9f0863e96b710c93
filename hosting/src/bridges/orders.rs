//! The order in which the bridges have their say: forced target, selection, threat, and then the
//! weapon's own choice.

use std::ops::ControlFlow;

use selection_core::{EntityId, Game, Pair, World};
use targeting_core::{OrderVisitor, Rule, SelectionSeams, Selections, Standing, TargetOrders};
use threat_core::ThreatTables;

use super::{drive_auto_attack, drive_targeting};

pub(crate) struct Orders<'a, Id: EntityId, G: Game> {
    pub(crate) world: &'a dyn World<Id>,
    /// Each is here only if its bridge is on.
    pub(crate) threat: Option<&'a ThreatTables<Id>>,
    pub(crate) selections: Option<&'a Selections<Id>>,
    pub(crate) selection_seams: SelectionSeams<'a, Id, G>,
    /// The game's own orders, which yield only to a forced target.
    pub(crate) own: &'a dyn TargetOrders<Id, G>,
}

impl<Id: EntityId, G: Game> Orders<'_, Id, G> {
    fn offer_all(
        &self,
        game: &G::State<'_, '_>,
        attacker: Id,
        visitor: &mut dyn OrderVisitor<Id>,
    ) -> ControlFlow<()> {
        if let Some(forced) = self.threat.and_then(|threat| threat.forced_target(attacker)) {
            visitor.visit(forced, Rule::Forced)?;
        }
        let mut flow = ControlFlow::Continue(());
        self.own.offer(game, attacker, &mut |target, rule| {
            flow = visitor.visit(target, rule);
            flow
        });
        flow?;
        if let Some(selections) = self.selections {
            drive_auto_attack::offer(
                selections,
                self.world,
                self.selection_seams,
                game,
                attacker,
                visitor,
            )?;
        }
        self.threat.map_or(flow, |threat| drive_targeting::offer(threat, attacker, visitor))
    }
}

impl<Id: EntityId, G: Game> TargetOrders<Id, G> for Orders<'_, Id, G> {
    fn offer(&self, game: &G::State<'_, '_>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>) {
        let _ = self.offer_all(game, attacker, visitor);
    }

    fn standing(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Standing {
        let by_threat =
            self.threat.map(|threat| drive_targeting::standing(threat, pair.source, pair.target));
        self.own.standing(game, pair).max(by_threat.unwrap_or(Standing::Normal))
    }
}
