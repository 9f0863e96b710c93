//! Packs as seen from a member, whose record holds the key to its pack.

use alloc::{collections::BTreeSet, vec::Vec};

use selection_core::{EntityId, Zone};

use super::{Engagement, PackKey};

impl<Id: EntityId> Engagement<Id> {
    pub(in crate::engagement) fn pack_key(&self, member: Id) -> Option<PackKey> {
        self.role(member)?.pack
    }

    /// Like [`pack_of`](Self::pack_of), even while a player has taken it over.
    pub(super) fn members_with(&self, member: Id) -> &[Id] {
        self.pack_key(member).map_or(&[], |key| self.state.packs.members(key))
    }

    /// The idle members of its pack. A charmed mob has no pack.
    pub(in crate::engagement) fn idle_with(&self, member: Id) -> Option<&BTreeSet<Id>> {
        self.state.packs.idle(self.watcher(member)?.pack?)
    }

    /// The fighting members of its pack. A charmed mob has no pack.
    pub(in crate::engagement) fn fighters_with(&self, member: Id) -> Option<&BTreeSet<Id>> {
        self.state.packs.fighters(self.watcher(member)?.pack?)
    }

    /// The members must be watchers in no pack, in id order. One alone is no pack.
    pub(in crate::engagement) fn form_pack(&mut self, members: &[Id]) {
        let states: Vec<_> = members.iter().map(|&id| (id, self.state_of(id))).collect();
        let pack = (members.len() > 1).then(|| self.state.packs.form(&states));
        members
            .iter()
            .for_each(|&member| self.change_watcher(member, |watcher| watcher.pack = pack));
    }

    /// Returns whether it was in one.
    pub(in crate::engagement) fn leave_pack(&mut self, member: Id) -> bool {
        let Some(key) = self.pack_key(member) else { return false };
        let state = self.state_of(member);
        for alone in self.state.packs.leave(key, member, state).into_iter().chain([member]) {
            self.change_watcher(alone, |watcher| watcher.pack = None);
        }
        true
    }

    /// Calls `tie` for the watcher, if it is alone. In a pack, calls it for each fighter that may have
    /// moved or changed since the last call for this zone.
    pub(in crate::engagement) fn for_each_untied(
        &mut self,
        watcher: Id,
        zone: Zone,
        mut tie: impl FnMut(&mut Self, Id),
    ) {
        let Some(key) = self.pack_key(watcher) else { return tie(self, watcher) };
        self.state.packs.untied(key, zone).into_iter().for_each(|member| tie(self, member));
        self.state.packs.mark_tied(key, zone);
    }

    #[inline]
    pub(crate) fn note_move(&mut self, entity: Id) {
        if self.state.packs.has_tied()
            && let Some(key) = self.pack_key(entity)
        {
            self.state.packs.untie(key, entity);
        }
    }

    #[inline]
    pub(crate) fn note_any_moves(&mut self) {
        self.state.packs.untie_all();
    }
}
