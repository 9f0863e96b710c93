//! All of a host's state.

use std::{fmt, sync::Arc};

use hashbrown::HashMap;
use selection_core::{
    Candidates, EntityId, Query, QueryError, QueryService, World, internal::events::Events,
};
use targeting_core::{Selections, Update};
use threat_core::ThreatEvent;

use crate::{
    bridges::reveal_threat_targets, capabilities::Capabilities, deferred::Deferred,
    event::HostEvent, inbox::Inbox, pieces::Pieces, sides::Unsettled, store::TagsAndAttributes,
    world::HostWorld,
};

/// A host's world and services, with every call that needs none of the game's seams.
///
/// A [`Host`](crate::Host) dereferences to it. Attacks and ability effects are handed it, so that a
/// kill or new threat takes effect before the next attacker.
///
/// ```
/// use targeting_hosting::prelude::*;
///
/// // Actions and effects are handed this, and a host dereferences to it.
/// fn polymorph(sim: &mut Simulation<u64>, victim: u64) {
///     sim.targeting_mut().detach(victim);
///     sim.threat_mut().clear(victim);
/// }
///
/// let mut host = Host::<u64>::builder().threat(ThreatOptions::default()).build()?;
/// host.spawn(1, EntityState::npc([0.0; 3]))?;
/// host.spawn(2, EntityState::player([5.0, 0.0, 0.0]))?;
/// host.report_damage(2, 1, 40.0)?;
/// polymorph(&mut host, 1);
/// assert_eq!(host.threat().target(1), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Simulation<Id> {
    pub(crate) world: HostWorld<Id>,
    pub(crate) pieces: Pieces<Id>,
    pub(crate) capabilities: Capabilities,
    pub(crate) store: HashMap<Id, TagsAndAttributes>,
    pub(crate) deferred: Deferred<Id>,
    pub(crate) unsettled: Unsettled<Id>,
    pub(crate) inbox: Arc<Inbox<Id>>,
    pub(crate) events: Events<HostEvent<Id>>,
}

impl<Id: EntityId> Simulation<Id> {
    /// The world, for [running a query](Query::run_into) with a filter or into a reused buffer.
    pub fn world(&self) -> &dyn World<Id> {
        &self.world
    }

    /// The oldest unread event. The last tick's events are always whole; older ones are trimmed.
    #[inline]
    pub fn poll_event(&mut self) -> Option<HostEvent<Id>> {
        // Whatever the pieces still hold is newer than all that has been gathered.
        if self.events.is_empty() {
            self.gather_events();
        }
        self.events.poll(|count| HostEvent::Lost { count })
    }

    /// The selections, to read. Change them through [`Host::selection_mut`](crate::Host::selection_mut).
    pub fn selection(&self) -> &Selections<Id> {
        &self.pieces.selections
    }

    /// The oldest update that has yet to be sent, with the actor whose client it is for.
    ///
    /// Updates are never discarded, so drain them every tick.
    pub fn poll_update(&mut self) -> Option<(Id, Update<Id>)> {
        self.pieces.selections.poll_update()
    }

    /// Stops telling the actor's client anything, and says whether it was connected.
    pub fn disconnect(&mut self, actor: Id) -> bool {
        self.pieces.selections.disconnect(actor)
    }

    /// Moves the services' events to the host's queue. Every change calls this first, so that events
    /// keep their order across services.
    #[inline(always)]
    pub(crate) fn gather_events(&mut self) {
        if self.pieces.threat.has_events() || self.pieces.selections.has_events() {
            self.gather_rare_events();
        }
        let attacks = self.pieces.attackers.events_mut();
        if !attacks.is_empty() {
            attacks.pass_to(&mut self.events, HostEvent::Attack);
        }
    }

    fn gather_rare_events(&mut self) {
        while let Some(event) = self.pieces.threat.poll_event() {
            if let ThreatEvent::TargetChanged { holder, new, .. } = event {
                reveal_threat_targets::on_target(
                    &mut self.pieces.selections,
                    &self.world,
                    holder,
                    new,
                );
            }
            self.events.push(HostEvent::Threat(event));
        }
        while let Some(event) = self.pieces.selections.poll_event() {
            self.events.push(HostEvent::Selection(event));
        }
    }

    pub(crate) fn trim_events(&mut self) {
        self.gather_events();
        self.events.trim(self.capabilities.max_unread_events);
    }

    pub(crate) fn raise(&mut self, event: HostEvent<Id>) {
        self.gather_events();
        self.events.push(event);
    }
}

impl<Id: EntityId> QueryService<Id> for Simulation<Id> {
    fn query(&self, query: &Query<Id>) -> Result<Candidates<Id>, QueryError<Id>> {
        query.run(&self.world)
    }
}

impl<Id: EntityId> fmt::Debug for Simulation<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("entities", &self.world.slots.count())
            .finish_non_exhaustive()
    }
}
