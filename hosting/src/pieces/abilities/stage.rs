//! A host as what activations work on.

use selection_core::{
    AbilityStore, Cast, Caster, Charge, EntityId, Game,
    for_hosts::{AbilityRegistry, ActivationQueue, Judge, Stage},
};

use super::cooldowns::registry_if_added;
use crate::{
    bridges::HostPickSources,
    pieces::sides::review_sides,
    seams::{Seams, StatLookup},
    simulation::{Actions, EffectScope, Simulation},
};

/// The handle that [`Host::abilities_mut`](crate::Host::abilities_mut) returns. See [`Caster`] for its calls.
pub type HostCaster<'a, 'w, 's, Id, G = ()> = Caster<Id, HostStage<'a, 'w, 's, Id, G>>;

/// A host's parts and the game's state, as activations work on them.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct HostStage<'a, 'w, 's, Id, G: Game> {
    pub(crate) sim: &'a mut Simulation<Id>,
    pub(crate) seams: &'a Seams<Id, G>,
    pub(crate) actions: &'a mut Actions<Id, G>,
    pub(crate) game: &'a mut G::State<'w, 's>,
}

/// Lends the rules that an activation must pass.
pub(crate) fn with_judge<Id: EntityId, G: Game, R>(
    sim: &Simulation<Id>,
    seams: &Seams<Id, G>,
    actions: &Actions<Id, G>,
    game: &G::State<'_, '_>,
    ask: impl FnOnce(&Judge<'_, '_, '_, Id, G>) -> R,
) -> R {
    ask(&Judge {
        registry: registry_if_added(sim.state()),
        view: sim.state().view(seams, game),
        line_of_sight: seams.line_of_sight.as_deref().unwrap_or(&()),
        check: seams.check.as_deref().unwrap_or(&()),
        store: actions.store.as_deref().unwrap_or(sim),
        tuning: seams.tuning.as_deref().map(|seam| seam as _),
        pick_sources: &HostPickSources { state: sim.state(), seams },
        providers: Some(&seams.providers),
        stats: Some(&|game, entity, stat| {
            seams.stats.as_ref()?.stat(game, &StatLookup::new(entity, stat))
        }),
    })
}

impl<Id: EntityId, G: Game> Stage<Id> for HostStage<'_, '_, '_, Id, G> {
    type Game = G;

    fn with_judge<R>(&self, ask: impl FnOnce(&Judge<'_, '_, '_, Id, G>) -> R) -> R {
        with_judge(self.sim, self.seams, self.actions, self.game, ask)
    }

    fn with_registry<R>(&mut self, work: impl FnOnce(&mut AbilityRegistry<Id>) -> R) -> R {
        self.sim.lend_without_journal().edit_abilities(work)
    }

    fn with_queue<R>(&mut self, work: impl FnOnce(&mut ActivationQueue<Id>) -> R) -> R {
        work(&mut self.sim.state().inbox.queue.lock())
    }

    fn pay(&mut self, charge: &Charge<'_, Id>) {
        match &mut self.actions.store {
            Some(store) => store.pay(self.game, charge),
            None => AbilityStore::<Id, G>::pay(self.sim, self.game, charge),
        }
    }

    fn apply(&mut self, cast: &Cast<'_, Id>) {
        // Casting counts as attacking, so that a caster does not give up.
        if let Some(source) = cast.source.entity() {
            self.sim.lend_without_journal().cores.engagement.report_attack(source);
        }
        self.sim.before_review(|sim| {
            self.actions.effect.apply(self.game, EffectScope { sim, seams: self.seams }, cast)
        });
        review_sides(self.sim, self.seams, self.game);
    }
}
