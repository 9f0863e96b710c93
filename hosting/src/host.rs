//! The simulation joined to the game's seams.

use std::{
    fmt,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use selection_core::{EntityId, Game, internal::Referee};
use targeting_core::{
    Approach, AttackSeams, Explanation, Rule, SelectionSession, TargetingError, TargetingService,
    for_hosts::Context,
};
use threat_core::ThreatService;

use crate::{
    bridges::weapons::WeaponBridges,
    config::HostConfig,
    pieces::Pieces,
    seams::{BoxedAction, Seams},
    simulation::Simulation,
};

/// A game's combat targeting: a [`Simulation`], to which it dereferences, and the game's seams.
///
/// `G` names the state that the seams borrow: see [`Game`]. Calls that ask a seam take that state.
///
/// ```
/// use std::time::Duration;
/// use targeting_hosting::prelude::*;
///
/// let mut host = Host::<u64>::builder().targeting(TargetingOptions::default()).build()?;
/// host.spawn(1, EntityState::player([0.0, 0.0, 0.0]))?;
/// host.spawn(2, EntityState::npc([1.0, 0.0, 0.0]))?;
/// host.targeting_mut().attach(1)?;
///
/// host.tick(Duration::from_millis(33), &mut ());
/// while let Some(event) = host.poll_event() {
///     println!("{event:?}");
/// }
/// assert_eq!(host.targeting().targets(1, WeaponSlot::PRIMARY), [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Host<Id, G: Game = ()> {
    pub(crate) sim: Simulation<Id>,
    pub(crate) seams: Seams<Id, G>,
    /// Apart from the other seams, which stay lent while it runs.
    pub(crate) action: BoxedAction<Id, G>,
    /// Empty services with the options in force, for snapshots to be tried on.
    pub(crate) blank: Pieces<Id>,
    /// Its options, as they were given. Its checkpoints share them.
    pub(crate) config: Arc<HostConfig>,
    /// Whether the builder turned target selection on, so that a config's `enabled` has no say.
    pub(crate) keeps_selection: bool,
    /// Tells its checkpoints from another host's.
    pub(crate) serial: u64,
}

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The selections, to change and to serve to clients.
    pub fn selection_mut<'a, 'w, 's>(
        &'a mut self,
        game: &'a G::State<'w, 's>,
    ) -> SelectionSession<'a, 'w, 's, Id, G> {
        self.sim.gather_events();
        let Pieces { threat, alliances, selections, engagement, .. } = &mut self.sim.pieces;
        let referee = self.seams.combat_referee(alliances, threat, engagement);
        selections.session(&self.sim.world, self.seams.for_selection(referee), game)
    }

    /// The actor's selection, if it still passes every rule. Use this at the moment of use.
    pub fn valid_target_of(&self, actor: Id, game: &G::State<'_, '_>) -> Option<Id> {
        self.selection().valid_target_of(
            actor,
            &self.sim.world,
            self.seams.for_selection(self.referee()),
            game,
        )
    }

    /// Says what each of the attacker's weapons would attack, which rule chose it, and why each
    /// nearby entity lost. It runs the real decision, and changes nothing.
    ///
    /// It also gives the threat values and margins behind the choice, and a watcher's state.
    ///
    /// # Errors
    ///
    /// If the entity is dead or not in the world, or is neither attached nor a watcher.
    pub fn explain(
        &self,
        attacker: Id,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let (attackers, seams) = (self.targeting(), self.seams.for_weapons());
        let mut explanation = match attackers.explain_in(attacker, &self.context(&seams, game)) {
            // A watcher is detached outside a fight, which is just what needs explaining.
            Err(TargetingError::NotAttached(_))
                if self.engagement().state_of(attacker).is_some() =>
            {
                attackers.explain_unarmed(attacker)
            }
            outcome => outcome?,
        };
        self.sim.explain_engagement(&mut explanation);
        self.sim.explain_threat(&mut explanation);
        self.sim.explain_selection(&mut explanation);
        Ok(explanation)
    }

    /// Whom the entity should move towards and how near it must get, from its order, its threat target
    /// or a target that it tracks. With no weapon that threat drives, that is `melee_range` from its edge.
    pub fn approach(&self, entity: Id, game: &G::State<'_, '_>) -> Option<Approach<Id>> {
        let (attackers, threat) = (self.targeting(), self.threat());
        let by_weapon =
            attackers.approach_in(entity, &self.context(&self.seams.for_weapons(), game));
        let is_named = by_weapon.is_some_and(|approach| approach.rule != Rule::Selector);
        let is_driven =
            threat.options().drive_targeting() || self.engagement().state_of(entity).is_some();
        if is_named || (is_driven && attackers.is_attached(entity)) {
            return by_weapon;
        }
        let by_threat = threat.target(entity).zip(self.entity(entity)).map(|(target, state)| {
            Approach::new(target, Rule::Threat, threat.options().melee_range() + state.body_radius)
        });
        by_threat.or(by_weapon)
    }

    fn context<'a, 'w, 's>(
        &'a self,
        seams: &'a AttackSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> Context<'a, 'w, 's, Id, G, WeaponBridges<'a, 'w, 's, Id, G>> {
        let (
            Simulation { world, pieces: Pieces { threat, selections, engagement, .. }, .. },
            referee,
        ) = (&self.sim, self.referee());
        let field = WeaponBridges {
            world,
            threat,
            selections,
            watchers: Some(engagement),
            seams: &self.seams,
            referee,
            game,
        };
        Context { field, referee, seams, game }
    }

    pub(crate) fn referee(&self) -> Referee<'_, Id, G> {
        let Pieces { alliances, threat, engagement, .. } = &self.sim.pieces;
        self.seams.combat_referee(alliances, threat, engagement)
    }
}

impl<Id, G: Game> Deref for Host<Id, G> {
    type Target = Simulation<Id>;

    fn deref(&self) -> &Self::Target {
        &self.sim
    }
}

impl<Id, G: Game> DerefMut for Host<Id, G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.sim
    }
}

impl<Id: EntityId, G: Game> fmt::Debug for Host<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Host").field(&self.sim).finish()
    }
}
