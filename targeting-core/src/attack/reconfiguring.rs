//! Taking new options while weapons are in use.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use selection_core::{
    EntityId,
    internal::time::{self, Time},
};

use super::{
    attackers::Attackers,
    loadout::{Armament, Loadout, Mount},
    turret::Traverse,
};

#[doc(hidden)] // For targeting-hosting.
impl<Id: EntityId> Attackers<Id> {
    /// The first name of a weapon that is held and that the model lacks, with its lowest holder.
    pub fn weapon_missing_from(&self, model: &Self) -> Option<(&str, Id)> {
        let held = self.loadouts.iter().flat_map(|(id, loadout)| {
            loadout.mounts.iter().filter_map(move |mount| Some((mount.weapon_name()?, id)))
        });
        held.filter(|&(name, _)| !model.named_weapons.contains_key(name)).min()
    }

    /// Takes the model's options, between ticks. It must have every named weapon that is held.
    pub fn reconfigure(&mut self, model: &Self) {
        if self.options == model.options {
            return;
        }
        let (now, rescan) = (self.clock.now, model.options.rescan);
        let is_rescan_shorter = rescan < self.options.rescan;
        self.options.clone_from(&model.options);
        self.default_weapon = Arc::clone(&model.default_weapon);
        self.named_weapons.clone_from(&model.named_weapons);

        let everyone: Vec<Id> = self.loadouts.iter().map(|(id, _)| id).collect();
        for id in everyone {
            self.change(id, |loadout| {
                for mount in &mut loadout.mounts {
                    if let Some(armament) = model.successor_of(&mount.armament) {
                        mount.refit(armament, now);
                    }
                }
                if is_rescan_shorter {
                    loadout.end_rescans_by(time::after(now, rescan));
                }
            });
        }
    }
}

impl<Id: EntityId> Attackers<Id> {
    /// What these options have in place of a weapon that came from others.
    fn successor_of(&self, armament: &Armament) -> Option<Armament> {
        match armament {
            Armament::Default(_) => Some(Armament::Default(Arc::clone(&self.default_weapon))),
            Armament::Named(old) => self.named_weapons.get(&old.name).cloned().map(Armament::Named),
            Armament::Own(_) | Armament::Empty => None,
        }
    }
}

impl<Id> Loadout<Id> {
    /// Cuts short every wait that is no cooldown.
    fn end_rescans_by(&mut self, limit: Time) {
        if let Some(standing) = &mut self.order {
            standing.check_at = standing.check_at.min(limit);
        }
        for mount in &mut self.mounts {
            let earliest = if mount.looks_early { limit } else { limit.max(mount.ready_at) };
            mount.looks_at = mount.looks_at.min(earliest);
        }
    }
}

impl<Id> Mount<Id> {
    /// Swaps the weapon for a new version of it. Its cooldown goes on, and it keeps its targets until it looks.
    pub(crate) fn refit(&mut self, armament: Armament, now: Time) {
        let old = Self::new(self.slot, core::mem::replace(&mut self.armament, armament), now);
        if old.weapon() == self.weapon() {
            return;
        }
        let traverse = |mount: &Self| mount.weapon().and_then(Traverse::of);
        self.turret = (self.turret.take().zip(traverse(&old).zip(traverse(self))))
            .map(|(turret, (before, after))| Box::new(turret.refitted(now, before, after)));
        self.hold = None;
        // One that is waiting for its turn to fire keeps its place.
        if self.looks_at > now || self.ready_at > now {
            self.wake(now);
        }
    }
}
