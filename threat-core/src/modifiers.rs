//! What happens to a source's gains before they reach a table: its multiplier, then its redirects.

use alloc::{collections::BTreeSet, vec::Vec};
use core::hash::Hash;

use derive_where::derive_where;
use hashbrown::HashMap;
use targeting_support::{Checksum, clone_reusing, collections::Links, time::Time};

use crate::id::EntityId;

/// Lets shares such as ten of 0.1 total 100% despite rounding.
const MAX_TOTAL_SHARE: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Redirect<Id> {
    pub(crate) to: Id,
    pub(crate) share: f64,
    pub(crate) until: Time,
}

#[derive(Debug)]
#[derive_where(Default)]
pub(crate) struct Modifiers<Id> {
    multipliers: HashMap<Id, f64>,
    /// By source, oldest first.
    redirects: HashMap<Id, Vec<Redirect<Id>>>,
    /// From each receiver to the sources that redirect to it.
    senders: Links<Id>,
    /// When each redirect ends, with its source and its receiver.
    endings: BTreeSet<(Time, Id, Id)>,
}

clone_reusing!(Modifiers<Id> { multipliers, redirects, senders, endings });

impl<Id: EntityId> Modifiers<Id> {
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

    /// The sources that redirect to the receiver, in id order.
    pub(crate) fn senders(&self, receiver: Id) -> impl Iterator<Item = Id> {
        self.senders.of(receiver)
    }

    /// Everyone who has a multiplier or a redirect, in no fixed order and perhaps twice.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Id> {
        self.multipliers.keys().chain(self.redirects.keys()).copied()
    }

    /// Adds a redirect, in place of any between the two. If the source's shares would then total over
    /// 100%, nothing changes and the error is that total.
    pub(crate) fn redirect(&mut self, source: Id, redirect: Redirect<Id>) -> Result<(), f64> {
        let others = self.redirects(source).iter().filter(|other| other.to != redirect.to);
        let total = others.map(|other| other.share).sum::<f64>() + redirect.share;
        if total > MAX_TOTAL_SHARE {
            return Err(total);
        }
        self.cancel(source, redirect.to);
        self.redirects.entry(source).or_default().push(redirect);
        self.senders.insert(redirect.to, source);
        self.endings.insert((redirect.until, source, redirect.to));
        Ok(())
    }

    pub(crate) fn cancel(&mut self, source: Id, to: Id) -> bool {
        let Some(redirects) = self.redirects.get_mut(&source) else { return false };
        let Some(at) = redirects.iter().position(|redirect| redirect.to == to) else {
            return false;
        };
        self.endings.remove(&(redirects.remove(at).until, source, to));
        self.senders.remove(to, source);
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
        for sender in self.senders.take(entity) {
            self.cancel(sender, entity);
        }
    }

    pub(crate) fn checksum(&self) -> u64 {
        let Self { multipliers, redirects, senders: _, endings: _ } = self;
        let multipliers = Checksum::of_any_order(multipliers.iter(), |(source, factor), sum| {
            (source, factor.to_bits()).hash(sum)
        });
        let redirects = Checksum::of_any_order(redirects.iter(), |(source, redirects), sum| {
            for Redirect { to, share, until } in redirects {
                (source, to, share.to_bits(), until).hash(sum);
            }
        });
        Checksum::of((multipliers, redirects))
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.multipliers.shrink_to_fit();
        self.redirects.values_mut().for_each(Vec::shrink_to_fit);
        self.redirects.shrink_to_fit();
    }
}
