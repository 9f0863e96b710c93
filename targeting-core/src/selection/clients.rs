//! Who is connected, what each has been told, and what is waiting to be sent.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};

use selection_core::{EntityId, internal::links::Links};

use crate::message::{Notice, Update};

#[derive(Clone, Debug)]
pub(crate) struct Clients<Id> {
    /// For each client, the other actors' selections that it knows.
    pub(crate) known: BTreeMap<Id, BTreeMap<Id, Id>>,
    /// From each actor to the clients that know its selection.
    pub(crate) watchers: Links<Id>,
    /// The actors whose observers must be brought up to date in the next tick.
    pub(crate) changed: BTreeSet<Id>,
    /// The clients that must be sent their whole state in the next tick.
    pub(crate) outdated: BTreeSet<Id>,
    /// The clients that have not been told of their own selection.
    pub(crate) withheld: BTreeSet<Id>,
    pub(crate) outbox: VecDeque<(Id, Update<Id>)>,
}

impl<Id: EntityId> Clients<Id> {
    pub(crate) fn new() -> Self {
        Self {
            known: BTreeMap::new(),
            watchers: Links::default(),
            changed: BTreeSet::new(),
            outdated: BTreeSet::new(),
            withheld: BTreeSet::new(),
            outbox: VecDeque::new(),
        }
    }

    pub(crate) fn is_connected(&self, client: Id) -> bool {
        self.known.contains_key(&client)
    }

    pub(crate) fn send(&mut self, client: Id, notice: Notice<Id>) {
        self.outbox.push_back((client, Update::new(notice)));
    }

    pub(crate) fn connect(&mut self, me: Id, target: Option<Id>) {
        self.disconnect(me);
        self.known.insert(me, BTreeMap::new());
        self.send(me, Notice::Reset { me, target });
    }

    pub(crate) fn disconnect(&mut self, client: Id) -> bool {
        let Some(known) = self.known.remove(&client) else { return false };
        self.outdated.remove(&client);
        self.withheld.remove(&client);
        for actor in known.into_keys() {
            self.watchers.remove(actor, client);
        }
        true
    }

    /// Tells a client of an actor's selection, unless that is what it already knows.
    pub(crate) fn tell(&mut self, client: Id, actor: Id, sees_actor: bool, target: Option<Id>) {
        let Some(known) =
            self.known.get_mut(&client).filter(|known| known.get(&actor).copied() != target)
        else {
            return;
        };
        if let Some(target) = target {
            known.insert(actor, target);
            self.watchers.insert(actor, client);
        } else {
            known.remove(&actor);
            self.watchers.remove(actor, client);
        }
        self.send(
            client,
            if sees_actor { Notice::Revealed { actor, target } } else { Notice::Forget { actor } },
        );
    }
}
