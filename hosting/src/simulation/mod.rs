//! All of a host's state, and the guard through which it is changed.

mod cores;
mod deferred;
mod guard;
mod inbox;
mod off_limits;
mod providers;
mod scope;

use std::{fmt, sync::Arc};

use selection_core::{
    AbilityStore, Candidates, EntityId, Game, Query, QueryError, QueryService, World,
    for_hosts::{ActivationQueue, FightView, HostedSpatialQuery},
};
use targeting_core::{AttackAction, Attackers, for_hosts::HostedEngagement};
use targeting_support::EventQueue;
use threat_core::{
    ThreatEditor, ThreatTables,
    for_hosts::{Environment, edit_threat},
};

use crate::{
    bridges::{WeaponInputs, fights_of},
    config::PieceKind,
    event::HostEvent,
    seams::{Capabilities, Seams},
    world::HostWorld,
};

pub(crate) use self::{
    cores::{Cores, watchers_of},
    deferred::{Deferred, Fate},
    inbox::Inbox,
    providers::query_provider,
    scope::Effect,
};
pub use self::{providers::THREAT_PROVIDER, scope::EffectScope};

/// All of a host's state, with every call that needs none of your hooks.
///
/// A [`Host`](crate::Host) dereferences to it, so you can make these calls on the host itself. Your attack action and
/// your ability effects receive it too. They can report damage, kill and spawn in the middle of a tick, and the next
/// attacker sees the result.
///
/// ```
/// use targeting_hosting::{Status, prelude::*};
///
/// // Actions and effects receive a simulation, and a host dereferences to one.
/// fn polymorph(sim: &mut Simulation<u64>, victim: u64) {
///     sim.set_status(victim, Status::STUNNED | Status::SPARED).expect("the victim is in the world");
/// }
///
/// let mut host = Host::<u64>::builder().threat(ThreatOptions::default()).build()?;
/// host.spawn(1, EntityState::npc([0.0; 3]))?;
/// host.spawn(2, EntityState::player([5.0, 0.0, 0.0]))?;
/// host.report_damage(2, 1, 40.0)?;
/// polymorph(&mut host, 1);
/// assert_eq!(host.approach(1, &()), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Simulation<Id> {
    /// It is private, so that other folders can change it only through `guard`.
    state: State<Id>,
    pub(crate) deferred: Deferred<Id>,
}

/// The world and the cores.
pub(crate) struct State<Id> {
    pub(crate) world: HostWorld<Id>,
    pub(crate) cores: Cores<Id>,
    pub(crate) capabilities: Capabilities,
    pub(crate) inbox: Arc<Inbox<Id>>,
    events: EventQueue<HostEvent<Id>>,
    /// True while the game's code runs with a review of sides to follow at once, as in an action.
    review_follows: bool,
    /// The weapons' stage sets it before an action, and any change but a [quiet](Simulation::quietly) one clears it.
    pub(crate) is_quiet: bool,
}

/// The game's seams that change things. They are apart from [`Seams`], which stay lent while these run.
pub(crate) struct Actions<Id, G: Game> {
    pub(crate) attack: Box<dyn AttackAction<Id, G, Simulation<Id>> + Send + Sync>,
    pub(crate) effect: Effect<Id, G>,
    /// `None` for the built-in store.
    pub(crate) store: Option<Box<dyn AbilityStore<Id, G> + Send + Sync>>,
}

impl<Id: EntityId> Simulation<Id> {
    pub(crate) fn new(
        world: HostWorld<Id>,
        cores: Cores<Id>,
        capabilities: Capabilities,
        queue: ActivationQueue<Id>,
    ) -> Self {
        let inbox = Arc::new(Inbox::new(queue, capabilities.has(PieceKind::Abilities)));
        Self {
            state: State {
                world,
                cores,
                capabilities,
                inbox,
                events: EventQueue::default(),
                review_follows: false,
                is_quiet: false,
            },
            deferred: Deferred::default(),
        }
    }

    pub(crate) fn state(&self) -> &State<Id> {
        &self.state
    }

    /// Returns the world, for [running a query](Query::run_into) with your own filter or into a reused buffer.
    pub fn world(&self) -> &dyn World<Id> {
        &self.state.world
    }

    /// Removes and returns the oldest unread event, or `None` if there is none. Call it in a loop after each tick.
    ///
    /// You never lose an event of the last tick. Older unread events are trimmed to `max_unread_events`, and a
    /// [`HostEvent::Lost`] takes their place.
    #[inline]
    pub fn poll_event(&mut self) -> Option<HostEvent<Id>> {
        // Whatever the cores still hold is newer than all that has been collected.
        let state = if self.state.events.is_empty() {
            self.lend_without_journal()
        } else {
            &mut self.state
        };
        state.events.poll(|count| HostEvent::Lost { count })
    }
}

impl<Id: EntityId> State<Id> {
    /// Whether the host has the piece.
    #[inline]
    pub(crate) fn has(&self, piece: PieceKind) -> bool {
        self.capabilities.has(piece)
    }

    /// The host's own queue of events. The guard has collected all earlier ones from the cores.
    pub(crate) fn events_mut(&mut self) -> &mut EventQueue<HostEvent<Id>> {
        &mut self.events
    }

    /// An editor of the threat tables, which keeps threat from watchers that are returning.
    #[inline]
    pub(crate) fn edit_threat(&mut self) -> ThreatEditor<'_, Id> {
        let (threat, env) = self.split_for_threat();
        edit_threat(threat, env)
    }

    /// The tables to change, beside all that they may ask.
    #[inline]
    pub(crate) fn split_for_threat(&mut self) -> (&mut ThreatTables<Id>, Environment<'_, Id>) {
        let Cores { threat, engagement, .. } = &mut self.cores;
        (
            threat,
            Environment::on_host(&self.world).closed_to(engagement.returning()).among(engagement),
        )
    }

    pub(crate) fn weapon_inputs(&self) -> WeaponInputs<'_, Id> {
        let Cores { threat, selections, engagement, abilities, .. } = &self.cores;
        WeaponInputs {
            abilities,
            world: &self.world,
            threat,
            selections,
            watchers: watchers_of(threat, engagement),
        }
    }

    /// The attackers to change, beside all that they read.
    #[inline]
    pub(crate) fn split_for_weapons(&mut self) -> (&mut Attackers<Id>, WeaponInputs<'_, Id>) {
        let Cores { attackers, threat, selections, engagement, abilities, .. } = &mut self.cores;
        let watchers = watchers_of(threat, engagement);
        (attackers, WeaponInputs { world: &self.world, threat, selections, abilities, watchers })
    }

    /// The view of the fight, with every core's say in it.
    pub(crate) fn view<'a, 'w, 's, G: Game>(
        &'a self,
        seams: &'a Seams<Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> FightView<'a, 'w, 's, Id, G> {
        FightView { world: &self.world, rules: self.weapon_inputs().rules(seams), game }
    }
}

impl<Id: EntityId> QueryService<Id> for Simulation<Id> {
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        let State { world, cores: Cores { threat, engagement, attackers, .. }, .. } = &self.state;
        if !query.needs_sides() || world.has_own_hostility() {
            return query.run(world);
        }
        let fights = fights_of(threat, watchers_of(threat, engagement));
        let rules = world.stock_rules::<()>(fights, attackers.options().exclude_non_combatants());
        query.run(&FightView { world, rules, game: &() })
    }
}

impl<Id: EntityId> fmt::Debug for Simulation<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("entities", &self.state.world.state().count())
            .finish_non_exhaustive()
    }
}
