//! Who is connected, and what is waiting to be sent.

use alloc::collections::{BTreeSet, VecDeque};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::EntityId;
use targeting_support::collections::{DenseMap, Slot};

use crate::protocol::{Notice, Update};

/// One client, from one `Reset` to the next. What was told to an earlier connection is void, so
/// disconnecting has nothing to search for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Connection {
    pub(crate) slot: Slot,
    number: u32,
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Clients<Id> {
    /// Each with the number of its connection.
    numbers: DenseMap<Id, u32>,
    last_number: u32,
    /// The clients that must be sent their whole state.
    pub(crate) outdated: BTreeSet<Id>,
    /// The clients that have not been told of their own selection.
    pub(crate) withheld: BTreeSet<Id>,
    outbox: VecDeque<(Id, Update<Id>)>,
    /// How many updates have left the outbox.
    polled: u64,
    /// For a client that has left, the count of updates up to which its own are dropped.
    muted: HashMap<Id, u64>,
}

impl<Id: EntityId> Clients<Id> {
    pub(crate) fn count(&self) -> usize {
        self.numbers.slots().count()
    }

    /// Every connection's slot is below this.
    pub(crate) fn slots_end(&self) -> usize {
        self.numbers.slots().end()
    }

    /// In no fixed order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, Connection)> {
        let slots = self.numbers.slots().iter();
        slots.map(|(slot, id)| (id, Connection { slot, number: self.numbers[slot] }))
    }

    pub(crate) fn is_connected(&self, client: Id) -> bool {
        self.numbers.get(client).is_some()
    }

    /// The connection's client, unless it has ended.
    pub(crate) fn client_of(&self, connection: Connection) -> Option<Id> {
        let is_open = self.numbers.at(connection.slot) == Some(&connection.number);
        is_open.then(|| self.numbers.slots().id(connection.slot))
    }

    pub(crate) fn send(&mut self, client: Id, notice: Notice<Id>) {
        self.outbox.push_back((client, Update::new(notice)));
    }

    pub(crate) fn poll(&mut self) -> Option<(Id, Update<Id>)> {
        while let Some((client, update)) = self.outbox.pop_front() {
            self.polled += 1;
            if self.muted.get(&client).is_none_or(|&until| self.polled > until) {
                return Some((client, update));
            }
        }
        self.muted.clear();
        None
    }

    /// Drops what is waiting to be sent to the client.
    pub(crate) fn mute(&mut self, client: Id) {
        if !self.outbox.is_empty() {
            self.muted.insert(client, self.polled + self.outbox.len() as u64);
        }
    }

    /// Makes every client due to be sent its whole state.
    pub(crate) fn outdate_all(&mut self) {
        self.outdated = self.iter().map(|(client, _)| client).collect();
    }

    /// Starts a new connection, in place of any that the client had.
    pub(crate) fn connect(&mut self, me: Id, target: Option<Id>) -> Connection {
        self.disconnect(me);
        self.send(me, Notice::Reset { me, target });
        self.last_number = self.last_number.wrapping_add(1);
        let number = self.last_number;
        Connection { slot: self.numbers.slot_or_insert_with(me, || number), number }
    }

    /// Gives unused memory back. The slots change, so it gives each open connection's new form.
    pub(crate) fn pack(&mut self) -> impl Fn(Connection) -> Option<Connection> + use<Id> {
        let moved: HashMap<Connection, Slot> =
            self.iter().map(|(_, connection)| connection).zip(0..).collect();
        self.numbers.pack();
        self.outbox.shrink_to_fit();
        self.muted.shrink_to_fit();
        move |old| moved.get(&old).map(|&slot| Connection { slot, ..old })
    }

    pub(crate) fn disconnect(&mut self, client: Id) -> bool {
        self.outdated.remove(&client);
        self.withheld.remove(&client);
        self.numbers.remove(client).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reconnecting_voids_the_old_connection_in_the_same_slot() {
        let mut clients = Clients::default();
        let (old, new) = (clients.connect(7, None), clients.connect(7, None));
        assert_eq!(old.slot, new.slot);
        assert_eq!((clients.client_of(old), clients.client_of(new)), (None, Some(7)));
    }
}
