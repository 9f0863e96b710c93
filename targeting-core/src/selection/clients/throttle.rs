//! The per-client limit on requests, which keeps a flood from costing time or memory.

use alloc::collections::BTreeMap;

use derive_where::derive_where;
use selection_core::EntityId;

use super::connections::Clients;
use crate::protocol::{Notice, Refusal};

/// Requests are counted apart by the answer that they share when over the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RequestKind {
    Select,
    Clear,
    /// From an actor that is not in the world.
    Stranger,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    served: u32,
    skipped: u32,
    last_skipped: u32,
}

#[derive(Clone, Debug)]
#[derive_where(Default)]
pub(crate) struct Throttle<Id>(BTreeMap<(Id, RequestKind), Tally>);

impl<Id: EntityId> Throttle<Id> {
    /// Counts a request, and returns whether it gets an answer of its own.
    pub(crate) fn admit(
        &mut self,
        client: Id,
        kind: RequestKind,
        sequence: u32,
        limit: u32,
    ) -> bool {
        let tally = self.0.entry((client, kind)).or_default();
        let admitted = tally.served < limit;
        if admitted {
            tally.served += 1;
        } else {
            (tally.skipped, tally.last_skipped) = (tally.skipped.saturating_add(1), sequence);
        }
        admitted
    }

    /// Sends the shared answers, and starts everyone's count again.
    pub(crate) fn flush(&mut self, clients: &mut Clients<Id>) {
        while let Some((&(client, _), _)) = self.0.first_key_value() {
            self.flush_one(client, clients);
        }
    }

    pub(crate) fn flush_one(&mut self, client: Id, clients: &mut Clients<Id>) {
        let answers = [
            (RequestKind::Select, Some(Refusal::RateLimited)),
            (RequestKind::Clear, None),
            (RequestKind::Stranger, Some(Refusal::ActorUnavailable)),
        ];
        for (kind, refusal) in answers {
            if let Some(tally) = self.0.remove(&(client, kind)).filter(|tally| tally.skipped > 0) {
                let (sequence, requests) = (tally.last_skipped, tally.skipped);
                clients.send(client, Notice::Answer { sequence, requests, refusal });
            }
        }
    }

    /// Owes the client no more answers. Its count stays, so that reconnecting does not lift the limit.
    pub(crate) fn cancel_answers(&mut self, client: Id) {
        self.0
            .range_mut((client, RequestKind::Select)..=(client, RequestKind::Stranger))
            .for_each(|(_, tally)| tally.skipped = 0);
    }

    /// The counts that can decide a selection, and so belong in a snapshot.
    pub(crate) fn served(&self) -> impl Iterator<Item = (Id, u32)> + '_ {
        let selects = self.0.iter().filter(|((_, kind), _)| *kind == RequestKind::Select);
        selects.map(|(&(client, _), tally)| (client, tally.served))
    }

    pub(crate) fn set_served(&mut self, client: Id, served: u32) {
        self.0.entry((client, RequestKind::Select)).or_default().served = served;
    }
}
