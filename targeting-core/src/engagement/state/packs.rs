//! Who is in which pack, and which of them are idle, fighting, or due a new leash.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::hash::{Hash, Hasher};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::{EntityId, Zone};
use targeting_support::{Checksum, clone_reusing};

use crate::engagement::event::WatcherState;

/// Names a pack for as long as it has two members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PackKey(u64);

/// A restored twin numbers its packs anew, so a key must not reach the checksum.
impl Hash for PackKey {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Debug)]
struct Pack<Id> {
    /// In id order.
    members: Vec<Id>,
    idle: BTreeSet<Id>,
    fighting: BTreeSet<Id>,
}

impl<Id> Pack<Id> {
    /// Those that are returning or charmed (`None`) are in no list, as nobody looks for them.
    fn list_mut(&mut self, state: Option<WatcherState>) -> Option<&mut BTreeSet<Id>> {
        match state? {
            WatcherState::Idle => Some(&mut self.idle),
            WatcherState::Fighting => Some(&mut self.fighting),
            WatcherState::Returning => None,
        }
    }
}

/// A hit has tied the leash of each of a pack's fighters in this zone to where it stands.
#[derive(Clone, Debug)]
struct Tied<Id> {
    zone: Zone,
    /// Those that have moved or changed since. The next hit need tie only them.
    except: BTreeSet<Id>,
}

#[derive(Debug)]
#[derive_where(Default)]
pub(super) struct Packs<Id> {
    by_key: HashMap<u64, Pack<Id>>,
    formed: u64,
    /// It only saves work, so an entry can be forgotten at any time.
    tied: BTreeMap<PackKey, Tied<Id>>,
}

clone_reusing!(Packs<Id> { by_key, formed, tied });

/// Members.
impl<Id: EntityId> Packs<Id> {
    /// Takes the members in id order, each with its state.
    pub(super) fn form(&mut self, members: &[(Id, Option<WatcherState>)]) -> PackKey {
        self.formed += 1;
        let (key, ids) = (PackKey(self.formed), members.iter().map(|&(id, _)| id).collect());
        let pack = Pack { members: ids, idle: BTreeSet::new(), fighting: BTreeSet::new() };
        self.by_key.insert(key.0, pack);
        members.iter().for_each(|&(member, state)| self.change_state(key, member, None, state));
        key
    }

    /// Takes a member out. One alone is no pack, so this gives the last one if the pack ends.
    pub(super) fn leave(
        &mut self,
        key: PackKey,
        member: Id,
        state: Option<WatcherState>,
    ) -> Option<Id> {
        self.change_state(key, member, state, None);
        let pack = self.by_key.get_mut(&key.0)?;
        pack.members.remove(pack.members.binary_search(&member).ok()?);
        let [last] = pack.members[..] else { return None };
        self.by_key.remove(&key.0);
        self.tied.remove(&key);
        Some(last)
    }

    pub(super) fn change_state(
        &mut self,
        key: PackKey,
        member: Id,
        old: Option<WatcherState>,
        new: Option<WatcherState>,
    ) {
        let Some(pack) = self.by_key.get_mut(&key.0) else { return };
        pack.list_mut(old).map(|list| list.remove(&member));
        pack.list_mut(new).map(|list| list.insert(member));
        if pack.fighting.is_empty() {
            self.tied.remove(&key);
        }
    }

    pub(super) fn members(&self, key: PackKey) -> &[Id] {
        self.by_key.get(&key.0).map_or(&[], |pack| &pack.members)
    }

    pub(super) fn idle(&self, key: PackKey) -> Option<&BTreeSet<Id>> {
        self.by_key.get(&key.0).map(|pack| &pack.idle)
    }

    pub(super) fn fighters(&self, key: PackKey) -> Option<&BTreeSet<Id>> {
        self.by_key.get(&key.0).map(|pack| &pack.fighting)
    }

    pub(super) fn checksum(&self) -> u64 {
        Checksum::of_any_order(self.by_key.values(), |pack, sum| {
            pack.members.iter().for_each(|member| member.hash(sum))
        })
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.by_key.shrink_to_fit();
        self.by_key.values_mut().for_each(|pack| pack.members.shrink_to_fit());
    }
}

/// Leashes, under `leash_follows_hits`.
impl<Id: EntityId> Packs<Id> {
    /// The fighters whose leash a hit in this zone may have to move.
    pub(super) fn untied(&self, key: PackKey, zone: Zone) -> Vec<Id> {
        let Some(fighters) = self.fighters(key) else { return Vec::new() };
        match self.tied.get(&key).filter(|tied| tied.zone == zone) {
            Some(Tied { except, .. }) => {
                except.iter().copied().filter(|member| fighters.contains(member)).collect()
            }
            None => fighters.iter().copied().collect(),
        }
    }

    pub(super) fn mark_tied(&mut self, key: PackKey, zone: Zone) {
        self.tied.insert(key, Tied { zone, except: BTreeSet::new() });
    }

    #[inline]
    pub(super) fn has_tied(&self) -> bool {
        !self.tied.is_empty()
    }

    pub(super) fn untie(&mut self, key: PackKey, member: Id) {
        self.tied.get_mut(&key).map(|tied| tied.except.insert(member));
    }

    #[inline]
    pub(super) fn untie_all(&mut self) {
        self.tied.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDLE: Option<WatcherState> = Some(WatcherState::Idle);
    const FIGHTING: Option<WatcherState> = Some(WatcherState::Fighting);

    #[test]
    fn a_pack_lists_its_members_by_state_and_ends_with_its_last_but_one() {
        let mut packs = Packs::default();
        let key = packs.form(&[(1, FIGHTING), (2, IDLE), (3, IDLE)]);
        assert_eq!(packs.leave(key, 1, FIGHTING), None);
        packs.change_state(key, 2, IDLE, FIGHTING);
        assert_eq!((packs.fighters(key), packs.idle(key)), (Some(&[2].into()), Some(&[3].into())));
        assert_eq!((packs.leave(key, 3, IDLE), packs.members(key)), (Some(2), &[][..]));
    }

    #[test]
    fn a_second_hit_in_the_same_zone_ties_only_the_fighters_that_have_moved() {
        let mut packs = Packs::default();
        let key = packs.form(&[(1, FIGHTING), (2, FIGHTING), (3, IDLE)]);
        packs.mark_tied(key, Zone(0));
        [2, 3].into_iter().for_each(|member| packs.untie(key, member));
        assert_eq!(packs.untied(key, Zone(0)), [2]);
        assert_eq!(packs.untied(key, Zone(1)), [1, 2]);
        packs.untie_all();
        assert_eq!(packs.untied(key, Zone(0)), [1, 2]);
    }
}
