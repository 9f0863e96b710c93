//! One table's stored form and its checksum. The stored types are released, so never edit them.

use alloc::{collections::BTreeSet, vec::Vec};
use core::hash::Hash;

use targeting_support::{
    Checksum, mirrored,
    storage::{BadSnapshot, ensure, map_all},
    stored,
    time::{self, Time},
};

use super::{
    Table,
    decay::Decay,
    effects::{ActiveEffect, ThreatEffect},
    entries::{Entry, EntryFlags},
};
use crate::id::EntityId;

stored! {
    #[derive(Eq)]
    pub(crate) struct SavedTable<Id> {
        pub(crate) holder: Id,
        /// How long ago the entries had these values.
        age: u64,
        entries: Vec<(Id, u64)>,
        effects: SavedEffects<Id>,
        leader: Option<Id>,
        pub(crate) target: Option<Id>,
    }

    /// An entry of which the world has something to say. These are in a list beside the tables.
    #[derive(Eq)]
    pub(crate) struct SavedFlags<Id> {
        pub(crate) holder: Id,
        pub(crate) source: Id,
        /// The bits of `EntryFlags::FROM_WORLD`.
        pub(crate) flags: u32,
    }

    #[derive(Eq)]
    enum SavedEffect {
        Taunt,
        Fixate,
        Suppressed,
        Unavailable,
        Engaged,
    }
}

mirrored!(SavedEffect = ThreatEffect { Taunt, Fixate, Suppressed, Unavailable, Engaged });

/// A table's effects, oldest first. Each has the time that it has left, if it is timed.
#[derive(Clone, Debug, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
struct SavedEffects<Id>(Vec<(Id, SavedEffect, Option<u64>)>);

/// `Engaged` has no order, and stored data may list it anywhere, so its place makes no difference.
impl<Id: PartialEq> PartialEq for SavedEffects<Id> {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.0, &other.0];
        let is_ordered = |(_, effect, _): &&(Id, _, _)| *effect != SavedEffect::Engaged;
        let includes = |all: &[_], part: &[_]| part.iter().all(|effect| all.contains(effect));
        ours == theirs
            || (ours.iter().filter(is_ordered).eq(theirs.iter().filter(is_ordered))
                && includes(ours, theirs)
                && includes(theirs, ours))
    }
}

impl<Id> SavedTable<Id> {
    pub(crate) fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> SavedTable<New> {
        SavedTable {
            holder: rename(self.holder),
            age: self.age,
            entries: map_all(self.entries, |(id, bits)| (rename(id), bits)),
            effects: SavedEffects(map_all(self.effects.0, |(id, effect, left)| {
                (rename(id), effect, left)
            })),
            leader: self.leader.map(&mut rename),
            target: self.target.map(rename),
        }
    }
}

impl<Id: EntityId> Table<Id> {
    pub(crate) fn hash_state(&self, sum: &mut Checksum) {
        // The fields that are skipped, here and in `save`, follow from the others.
        let Self {
            entries,
            effects,
            stamp,
            leader,
            target,
            flags: _,
            leader_at: _,
            safe_until: _,
            contested: _,
        } = self;
        (stamp, leader, target, effects).hash(sum);
        for Entry { source, value, flags, hint: _ } in entries.iter() {
            (source, value.to_bits(), flags.bits()).hash(sum);
        }
    }

    /// The stored form. The entries that have flags from the world are also added to `flagged`.
    pub(crate) fn save(
        &self,
        holder: Id,
        now: Time,
        flagged: &mut Vec<SavedFlags<Id>>,
    ) -> SavedTable<Id> {
        let Self {
            entries,
            effects,
            stamp,
            leader,
            target,
            flags: _,
            leader_at: _,
            safe_until: _,
            contested: _,
        } = self;
        for Entry { source, flags, .. } in entries.iter() {
            let flags = (flags & EntryFlags::FROM_WORLD).bits().into();
            flagged.extend((flags != 0).then_some(SavedFlags { holder, source, flags }));
        }
        let save_effect = |&ActiveEffect { source, effect, until }| {
            (source, SavedEffect::new(effect), time::remaining(now, until))
        };
        let engaged = entries.iter().filter(|entry| entry.flags.contains(EntryFlags::ENGAGED));
        let engaged = engaged.map(|entry| (entry.source, SavedEffect::Engaged, None));
        SavedTable {
            holder,
            age: now.abs_diff(*stamp),
            entries: entries.iter().map(|entry| (entry.source, entry.value.to_bits())).collect(),
            effects: SavedEffects(effects.iter().map(save_effect).chain(engaged).collect()),
            leader: *leader,
            target: *target,
        }
    }

    /// A copy with only the sources in a group, or `None` if it has none of them.
    pub(crate) fn within(&self, group: &BTreeSet<Id>, now: Time, decay: &Decay) -> Option<Self> {
        let mut part = Self { leader: self.leader, target: self.target, ..Self::new(now) };
        for entry in self.live(now, decay).filter(|entry| group.contains(&entry.source)) {
            part.entries.push(entry);
        }
        part.effects.clone_from(&self.effects);
        part.effects.retain(|active| part.entries.position(active.source).is_some());
        part.take_summary(part.entries.summary());
        part.target = part.choose_unchallenged(part.entries.iter());
        (!part.entries.is_empty()).then_some(part)
    }

    /// Checks a stored table and builds it. `flagged` has only this holder's entries.
    pub(crate) fn load(
        saved: &SavedTable<Id>,
        flagged: &[SavedFlags<Id>],
        now: Time,
        capacity: usize,
    ) -> Result<Self, BadSnapshot> {
        let fits = (1..=capacity).contains(&saved.entries.len());
        ensure(fits, "a table is empty or over `max_entries_per_holder`")?;
        let mut table = Self::new(now.saturating_sub_unsigned(saved.age));
        for &(source, bits) in &saved.entries {
            let value = f64::from_bits(bits);
            let is_valid = value.is_finite() && value.is_sign_positive();
            ensure(is_valid, "a threat is negative or not finite")?;
            let is_new = source != saved.holder && table.entries.position(source).is_none();
            ensure(is_new, "a source is repeated or is its own holder")?;
            table.entries.push(Entry::new(source, value));
        }
        for (source, effect, left) in &saved.effects.0 {
            let effect = effect.load();
            let is_new = |&at: &usize| !table.entries.get(at).flags.contains(effect.into());
            let at = table.entries.position(*source).filter(is_new);
            let at = at.ok_or(BadSnapshot("an effect is repeated or has no entry"))?;
            table.start_effect(at, effect, time::deadline(now, *left));
        }
        for &SavedFlags { source, flags, .. } in flagged {
            let at = table.entries.position(source);
            let at = at.ok_or(BadSnapshot("an unseen or restricted source has no entry"))?;
            let is_known = flags & !u32::from(EntryFlags::FROM_WORLD.bits()) == 0;
            ensure(is_known, "an entry has a flag that this release does not know")?;
            table.entries.change_flags(at, |own| own | EntryFlags::from_bits_retain(flags as u16));
        }
        (table.leader, table.target) = (saved.leader, saved.target);
        table.take_summary(table.entries.summary());
        ensure(table.leader == saved.leader, "a leader is not the highest entry")?;
        let target = table.choose_unchallenged(table.entries.iter());
        ensure(target == saved.target, "a target is not one that its table allows")?;
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use super::{SavedEffect::*, *};

    #[test]
    fn only_the_place_of_engaged_is_ignored() {
        let list = |effects: &[(u8, SavedEffect)]| {
            SavedEffects(effects.iter().map(|(id, effect)| (*id, effect.clone(), None)).collect())
        };
        let saved = list(&[(1, Engaged), (1, Taunt), (2, Engaged), (2, Taunt)]);
        assert_eq!(saved, list(&[(1, Taunt), (2, Taunt), (2, Engaged), (1, Engaged)]));
        assert_ne!(saved, list(&[(2, Taunt), (1, Taunt), (1, Engaged), (2, Engaged)]));
        assert_ne!(saved, list(&[(1, Taunt), (2, Taunt), (1, Engaged)]));
    }
}
