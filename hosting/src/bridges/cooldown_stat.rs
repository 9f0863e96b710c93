//! Reads the cooldown of an attacker's primary weapon from one of its stats.

use std::{sync::Arc, time::Duration};

use selection_core::{EntityId, Game, internal::time};
use targeting_core::{AttackCadence, Reload, WeaponSlot};

use crate::stats::{StatLookup, Stats};

pub(crate) struct CooldownStat<Id, G: Game> {
    pub(crate) stat: u16,
    pub(crate) stats: Arc<dyn Stats<Id, G> + Send + Sync>,
    /// The game's own cadence, which has the last word.
    pub(crate) cadence: Arc<dyn AttackCadence<Id, G> + Send + Sync>,
}

impl<Id: EntityId, G: Game> AttackCadence<Id, G> for CooldownStat<Id, G> {
    fn cooldown(&self, game: &G::State<'_, '_>, reload: &Reload<Id>) -> Duration {
        let lookup = StatLookup { entity: reload.attacker, stat: self.stat };
        let seconds = (reload.weapon == WeaponSlot::PRIMARY)
            .then(|| self.stats.stat(game, &lookup))
            .flatten();
        let cooldown = seconds.and_then(time::cooldown_from_stat).unwrap_or(reload.cooldown);
        self.cadence.cooldown(game, &Reload::new(reload.attacker, reload.weapon, cooldown))
    }
}
