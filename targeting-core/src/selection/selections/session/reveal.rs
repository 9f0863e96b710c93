//! Telling clients of other actors' targets, as far as they can see.

use alloc::vec::Vec;
use core::{cmp::Ordering, mem};

use selection_core::{Axis, EntityId, Game, Zone, for_hosts::EntityRef};

use super::SelectionSession;
use crate::{
    protocol::Notice,
    selection::{
        clients::{Connection, Told},
        selections::Selections,
    },
};

/// With more actors than this, the index finds those in a newcomer's view sooner than a scan does.
const FEW_ACTORS: usize = 256;

/// Every client for one tick, in order along one axis. Searching the world for them would visit
/// every mob in view too.
struct Audience<Id> {
    observers: Vec<(EntityRef<Id>, Connection)>,
    axis: usize,
    /// By connection's slot, what each believes of the actor in hand. It is empty between actors.
    beliefs: Vec<Option<Id>>,
}

impl<Id: EntityId> Audience<Id> {
    /// Those who are within `radius` of the actor along the axis.
    fn near(&self, actor: &EntityRef<Id>, radius: Option<f32>) -> core::ops::Range<usize> {
        // The margin covers rounding, and a radius that is not a number promises nothing.
        let radius = radius
            .filter(|radius| !radius.is_nan())
            .map_or(f64::INFINITY, |radius| f64::from(radius.max(0.0)) * 1.001);
        let (zone, centre) = place(actor, self.axis);
        let count = |edge, before: fn(Ordering) -> bool| {
            self.observers.partition_point(|(observer, _)| {
                before(compare(place(observer, self.axis), (zone, edge)))
            })
        };
        let start = count(centre - radius, Ordering::is_lt);
        start..count(centre + radius, Ordering::is_le).max(start)
    }
}

fn place<Id>(entity: &EntityRef<Id>, axis: usize) -> (Zone, f64) {
    // Adding 0 turns -0 into 0, so that the two tie.
    (entity.state.zone, f64::from(entity.state.position[axis]) + 0.0)
}

fn compare((zone, along): (Zone, f64), (other_zone, other_along): (Zone, f64)) -> Ordering {
    zone.cmp(&other_zone).then(along.total_cmp(&other_along))
}

impl<Id: EntityId> Selections<Id> {
    /// What observers are shown as the actor's target.
    fn shown_target(&self, actor: Id) -> Option<Id> {
        let selected =
            if self.options.reveal_targets() { self.last_target_of(actor) } else { None };
        selected.or_else(|| self.reveals.threat_target(actor))
    }
}

impl<Id: EntityId, G: Game> SelectionSession<'_, '_, '_, Id, G> {
    /// Tells of changes first and then of the sweep, until the budget is spent.
    pub(super) fn reveal_waiting(&mut self) {
        let Selections { reveals, state, .. } = &mut *self.selections;
        reveals.follow_hiding(&state.targets);
        reveals.changed.sort_newcomers();
        if reveals.changed.len() + reveals.swept.len() == 0 {
            return;
        }
        let mut audience = self.gather_audience();
        while self.selections.reveals.checks_left > 0
            && let Some(actor) = self.selections.reveals.changed.pop()
        {
            self.reveal_to_all(actor, &mut audience);
        }
        // The sweep always has one turn, so that a stream of changes cannot stop it.
        while let Some(actor) = self.selections.reveals.swept.pop() {
            self.reveal_to_all(actor, &mut audience);
            if self.selections.reveals.checks_left == 0 {
                break;
            }
        }
    }

    /// Tells a client that knows nothing yet of every target in its view.
    pub(super) fn reveal_all_to(&mut self, observer: &EntityRef<Id>, client: Connection) {
        let (selections, mut actors) = (&*self.selections, Vec::new());
        let count = selections.count() + selections.reveals.threat_holders().len();
        match self.rules.interest.radius() {
            Some(radius) if count > FEW_ACTORS => {
                self.rules.around(&observer.state, radius, |found| actors.push(found.id))
            }
            _ => {
                actors.extend(selections.state.targets.iter().map(|(actor, ..)| actor));
                actors.extend(selections.reveals.threat_holders());
            }
        }
        self.spend(actors.len());
        actors
            .retain(|&actor| actor != observer.id && self.selections.shown_target(actor).is_some());
        actors.sort_unstable();
        actors.dedup();
        for actor in actors {
            if let Some(target) = self.selections.shown_target(actor)
                && self.rules.find_in_view(observer, actor).is_ok()
                && self.rules.find_in_view(observer, target).is_ok()
            {
                let Selections { reveals, clients, .. } = &mut *self.selections;
                reveals.told.entry(actor).or_default().push(Told { client, target });
                clients.send(observer.id, Notice::Revealed { actor, target: Some(target) });
            }
        }
    }

    fn gather_audience(&self) -> Audience<Id> {
        let (world, clients) = (self.rules.view.world, &self.selections.clients);
        let axis = if world.up_axis() == Axis::X { Axis::Y } else { Axis::X } as usize;
        let found = clients
            .iter()
            .filter_map(|(id, connection)| Some((EntityRef::find(world, id)?, connection)));
        let mut observers: Vec<_> = found.collect();
        observers.sort_unstable_by(|(one, _), (other, _)| {
            compare(place(one, axis), place(other, axis)).then(one.id.cmp(&other.id))
        });
        Audience { observers, axis, beliefs: alloc::vec![None; clients.slots_end()] }
    }

    /// Brings everyone who can see the actor, or once could, up to date.
    fn reveal_to_all(&mut self, id: Id, audience: &mut Audience<Id>) {
        let find = |id| EntityRef::find(self.rules.view.world, id);
        let (actor, target) = (find(id), self.selections.shown_target(id).and_then(find));
        if target.is_none() && !self.selections.reveals.told.contains_key(&id) {
            return;
        }
        // Hooks may panic, so they are all called before anything is sent.
        let mut views = Vec::new();
        if let Some(actor) = &actor {
            let near = &audience.observers[audience.near(actor, self.rules.interest.radius())];
            self.spend(near.len());
            views.reserve(near.len());
            for (observer, client) in near {
                if observer.id != id && self.rules.sees(observer, actor) {
                    let seen = target.as_ref().filter(|target| self.rules.sees(observer, target));
                    views.push((observer.id, *client, seen.map(|target| target.id)));
                }
            }
        }

        let Selections { reveals, clients, .. } = &mut *self.selections;
        let mut earlier = reveals.told.remove(&id).unwrap_or_default();
        earlier.retain(|told| clients.client_of(told.client).is_some());
        earlier
            .iter()
            .for_each(|told| audience.beliefs[told.client.slot as usize] = Some(told.target));
        let mut told = Vec::with_capacity(views.len());
        for (observer, client, target) in views {
            if mem::take(&mut audience.beliefs[client.slot as usize]) != target {
                clients.send(observer, Notice::Revealed { actor: id, target });
            }
            told.extend(target.map(|target| Told { client, target }));
        }
        // Whoever still has a belief no longer sees the actor.
        for Told { client, .. } in earlier {
            if audience.beliefs[client.slot as usize].take().is_some()
                && let Some(observer) = clients.client_of(client)
            {
                clients.send(observer, Notice::Forget { actor: id });
            }
        }
        if !told.is_empty() {
            reveals.told.insert(id, told);
        }
    }

    fn spend(&mut self, checks: usize) {
        let reveals = &mut self.selections.reveals;
        reveals.checks_left = reveals.checks_left.saturating_sub(checks.max(1));
        reveals.checks_made = reveals.checks_made.saturating_add(checks);
    }
}
