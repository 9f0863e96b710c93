//! Who is in which pack, and how many of each fight.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use derive_where::derive_where;
use hashbrown::HashMap;
use selection_core::EntityId;
use targeting_support::{Checksum, clone_reusing};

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
    fighting: usize,
}

#[derive(Debug)]
#[derive_where(Default)]
pub(super) struct Packs<Id> {
    by_key: HashMap<u64, Pack<Id>>,
    formed: u64,
}

clone_reusing!(Packs<Id> { by_key, formed });

impl<Id: EntityId> Packs<Id> {
    pub(super) fn form(&mut self, members: &[Id], fighting: usize) -> PackKey {
        self.formed += 1;
        self.by_key.insert(self.formed, Pack { members: members.to_vec(), fighting });
        PackKey(self.formed)
    }

    /// Takes a member out. One alone is no pack, so this gives the last one if the pack ends.
    pub(super) fn leave(&mut self, key: PackKey, member: Id, was_fighting: bool) -> Option<Id> {
        let pack = self.by_key.get_mut(&key.0)?;
        pack.members.remove(pack.members.binary_search(&member).ok()?);
        pack.fighting -= usize::from(was_fighting);
        let [last] = pack.members[..] else { return None };
        self.by_key.remove(&key.0);
        Some(last)
    }

    /// Notes that a member has started or stopped fighting.
    pub(super) fn count_fighter(&mut self, key: PackKey, is_fighting: bool) {
        if let Some(pack) = self.by_key.get_mut(&key.0) {
            pack.fighting = if is_fighting { pack.fighting + 1 } else { pack.fighting - 1 };
        }
    }

    pub(super) fn members(&self, key: PackKey) -> &[Id] {
        self.by_key.get(&key.0).map_or(&[], |pack| &pack.members)
    }

    pub(super) fn has_fighter(&self, key: PackKey) -> bool {
        self.by_key.get(&key.0).is_some_and(|pack| pack.fighting > 0)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pack_counts_its_fighters_and_ends_with_its_last_but_one() {
        let mut packs = Packs::default();
        let key = packs.form(&[1, 2, 3], 1);
        assert_eq!((packs.leave(key, 1, true), packs.has_fighter(key)), (None, false));
        packs.count_fighter(key, true);
        assert_eq!((packs.members(key), packs.has_fighter(key)), (&[2, 3][..], true));
        assert_eq!((packs.leave(key, 3, false), packs.members(key)), (Some(2), &[][..]));
    }
}
