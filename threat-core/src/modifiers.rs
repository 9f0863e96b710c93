//! What happens to a source's gains before they reach a table: its multiplier, then its redirects.

use alloc::{collections::BTreeSet, vec::Vec};

use hashbrown::HashMap;

use crate::{hinted_map::NO_SLOT, id::EntityId, links::Referrers, time::Time};

/// Lets shares such as ten of 0.1 total 100% despite rounding.
pub(crate) const MAX_TOTAL_SHARE: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Redirect<Id> {
    pub(crate) to: Id,
    pub(crate) share: f64,
    pub(crate) until: Time,
}

#[derive(Debug)]
pub(crate) struct Modifiers<Id> {
    pub(crate) multipliers: HashMap<Id, f64>,
    /// By source, oldest first.
    pub(crate) redirects: HashMap<Id, Vec<Redirect<Id>>>,
    pub(crate) senders: Referrers<Id>,
    endings: BTreeSet<(Time, Id, Id)>,
}

crate::copying::clone_reusing!(Modifiers<Id> { multipliers, redirects, senders, endings });

impl<Id: EntityId> Modifiers<Id> {
    pub(crate) fn new() -> Self {
        Self {
            multipliers: HashMap::new(),
            redirects: HashMap::new(),
            senders: Referrers::new(),
            endings: BTreeSet::new(),
        }
    }

    pub(crate) fn multiplier(&self, source: Id) -> f64 {
        self.multipliers.get(&source).copied().unwrap_or(1.0)
    }

    pub(crate) fn set_multiplier(&mut self, source: Id, multiplier: f64) {
        if multiplier == 1.0 {
            self.multipliers.remove(&source);
        } else {
            self.multipliers.insert(source, multiplier);
        }
    }

    pub(crate) fn redirects(&self, source: Id) -> &[Redirect<Id>] {
        self.redirects.get(&source).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn redirect(&mut self, source: Id, redirect: Redirect<Id>) {
        self.cancel(source, redirect.to);
        self.redirects.entry(source).or_default().push(redirect);
        self.senders.insert(redirect.to, NO_SLOT, source);
        self.endings.insert((redirect.until, source, redirect.to));
    }

    pub(crate) fn cancel(&mut self, source: Id, to: Id) -> bool {
        let Some(redirects) = self.redirects.get_mut(&source) else { return false };
        let Some(at) = redirects.iter().position(|redirect| redirect.to == to) else {
            return false;
        };
        self.endings.remove(&(redirects.remove(at).until, source, to));
        self.senders.remove(to, NO_SLOT, source);
        if redirects.is_empty() {
            self.redirects.remove(&source);
        }
        true
    }

    pub(crate) fn end_due(&mut self, now: Time) {
        while let Some(&(_, source, to)) = self.endings.first().filter(|first| first.0 <= now) {
            self.cancel(source, to);
        }
    }

    pub(crate) fn remove(&mut self, entity: Id) {
        self.multipliers.remove(&entity);
        while let Some(redirect) = self.redirects(entity).last() {
            self.cancel(entity, redirect.to);
        }
        for sender in self.senders.of(entity) {
            self.cancel(sender, entity);
        }
    }
}
