//! Lets threat choose an attacker's target. It only reads the tables.

use std::ops::ControlFlow;

use selection_core::{EntityId, Game, Pair, PlayerHostility, Relation, TargetHostility};
use targeting_core::{OrderVisitor, Rule, Standing};
use threat_core::{ThreatEffect, ThreatService, ThreatTables};

/// Offers the threat target, and then the rest of the table from the top.
pub(crate) fn offer<Id: EntityId>(
    threat: &ThreatTables<Id>,
    attacker: Id,
    visitor: &mut dyn OrderVisitor<Id>,
) -> ControlFlow<()> {
    let Some(target) = threat.target(attacker) else { return ControlFlow::Continue(()) };
    visitor.visit(target, Rule::Threat)?;
    let table = threat.ranked(attacker);
    [Standing::Normal, Standing::LastResort].into_iter().try_for_each(|wanted| {
        let others = table.iter().map(|line| line.source).filter(|&source| source != target);
        others
            .filter(|&source| standing(threat, attacker, source) == wanted)
            .try_for_each(|it| visitor.visit(it, Rule::Threat))
    })
}

pub(crate) fn standing<Id: EntityId>(
    threat: &ThreatTables<Id>,
    attacker: Id,
    source: Id,
) -> Standing {
    if threat.has_effect(attacker, source, ThreatEffect::Unavailable) {
        Standing::Unavailable
    } else if threat.has_effect(attacker, source, ThreatEffect::Suppressed) {
        Standing::LastResort
    } else {
        Standing::Normal
    }
}

/// The default hostility, with whoever is in the source's table added, so that a mob fights back.
pub(crate) struct Grudges<'a, Id>(pub(crate) &'a ThreatTables<Id>);

impl<Id: EntityId, G: Game> TargetHostility<Id, G> for Grudges<'_, Id> {
    fn relation(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Relation {
        match TargetHostility::<Id, G>::relation(&PlayerHostility, game, pair) {
            Relation::Friendly | Relation::Neutral if self.0.contains(pair.source, pair.target) => {
                Relation::Hostile
            }
            relation => relation,
        }
    }
}
