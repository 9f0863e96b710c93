//! Taking a new config while running. Everything is checked before anything changes.

use std::sync::Arc;

use selection_core::{EntityId, Game, ability_parts::ActivationQueue};

use crate::{
    capabilities::{Capabilities, Piece},
    config::HostConfig,
    error::ReconfigureError,
    host::Host,
    pieces::Pieces,
    simulation::Simulation,
    surroundings::Senses,
    validation::validate,
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// The options in force, whether they came from a file or from code.
    pub fn config(&self) -> &HostConfig {
        &self.config
    }

    /// Takes each section that the config has in place of the one in force, and keeps the others.
    ///
    /// Clients stay connected. Threat keeps its value, and decays at the new rate from now on. Whoever
    /// holds a named or default weapon or profile gets the new one. Cooldowns and casts keep the time
    /// that they have left. The same config again changes nothing.
    ///
    /// ```
    /// use targeting_hosting::prelude::*;
    ///
    /// let with_bow = |range| TargetingOptions::default().with_weapon("bow", Weapon::new().with_range(range));
    /// let mut host = Host::<u64>::builder().targeting(with_bow(5.0)).build()?;
    /// host.spawn(1, EntityState::player([0.0, 0.0, 0.0]))?;
    /// host.targeting_mut().equip_named(1, WeaponSlot::PRIMARY, "bow")?;
    ///
    /// let mut config = host.config().clone();
    /// config.targeting = Some(with_bow(9.0));
    /// host.reconfigure(config)?;
    /// assert_eq!(host.targeting().weapon(1, WeaponSlot::PRIMARY).map(Weapon::range), Some(9.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the builder would refuse the config, or it adds or removes a piece, changes `world.up_axis`
    /// or `world.id`, lacks a weapon, profile or ability that is in use, or has no room for the queue.
    /// Nothing then changes.
    pub fn reconfigure(&mut self, config: HostConfig) -> Result<(), ReconfigureError<Id>> {
        let turns_selection_off = !self.keeps_selection
            && self.config.has_selection()
            && config.target_selection.as_ref().is_some_and(|section| !section.enabled());
        if turns_selection_off {
            return Err(ReconfigureError::Fixed { option: "target_selection.enabled" });
        }
        let config = self.config().clone().overlaid(config);
        // Even settling what the game has just done could change the order of later events.
        if config == *self.config {
            return Ok(());
        }
        self.check_fixed(&config)?;
        let (blank, _) = validate(&config, self.blank.alliances.clone(), &self.seams)?;
        self.sim.pieces.check_in_use(&blank)?;
        // Other threads can queue at any time, so this last check is also the first change.
        let queue = ActivationQueue::new(&config.abilities.clone().unwrap_or_default());
        let resized = self.sim.inbox.queue.lock().reconfigure(&queue);
        resized.map_err(|queued| ReconfigureError::QueueTooLong { queued })?;

        // What the game did before this call is settled under the old options.
        self.sim.settle_engagement();
        self.sim.gather_events();
        let was_planar = self.sim.world.options.planar();
        self.install(Arc::new(config), blank);
        self.sim.follow_options(&self.blank, was_planar);
        Ok(())
    }

    /// Puts options in force everywhere but in the running pieces.
    pub(crate) fn install(&mut self, config: Arc<HostConfig>, blank: Pieces<Id>) {
        let world = &mut self.sim.world;
        world.options = config.world.clone().unwrap_or_default();
        world.senses = Senses::new(blank.threat.options(), world.senses.has_visibility);
        self.seams.follow_options(&world.options, blank.attackers.options());
        self.sim.capabilities.max_unread_events = config.event_cap();
        (self.config, self.blank) = (config, blank);
    }

    fn check_fixed(&self, config: &HostConfig) -> Result<(), ReconfigureError<Id>> {
        let (old, new) = (&self.sim.world.options, config.world.clone().unwrap_or_default());
        let capabilities = Capabilities::new(config, &self.seams);
        let pieces = Piece::ALL.map(|piece| {
            (piece.method(), capabilities.has(piece) != self.sim.capabilities.has(piece))
        });
        let keys =
            [("world.up_axis", old.up_axis() != new.up_axis()), ("world.id", old.id() != new.id())];
        let changed = pieces.into_iter().chain(keys).find(|&(_, differs)| differs);
        changed.map_or(Ok(()), |(option, _)| Err(ReconfigureError::Fixed { option }))
    }
}

impl<Id: EntityId> Pieces<Id> {
    fn check_in_use(&self, blank: &Self) -> Result<(), ReconfigureError<Id>> {
        for (section, missing) in [
            ("targeting.weapons", self.attackers.weapon_missing_from(&blank.attackers)),
            ("engagement.profiles", self.engagement.profile_missing_from(&blank.engagement)),
            ("abilities.definitions", self.abilities.cast_missing_from(&blank.abilities)),
        ] {
            if let Some((name, entity)) = missing {
                return Err(ReconfigureError::InUse {
                    option: format!("{section}.{name}"),
                    entity,
                });
            }
        }
        Ok(())
    }
}

impl<Id: EntityId> Simulation<Id> {
    /// Brings the state of every piece in line with the options of the blank ones.
    fn follow_options(&mut self, blank: &Pieces<Id>, was_planar: bool) {
        let Pieces { threat, engagement, attackers, selections, abilities, .. } = &mut self.pieces;
        abilities.reconfigure(&blank.abilities);
        attackers.reconfigure(&blank.attackers);
        threat.reconfigure(&blank.threat, &self.world);
        let has_new_profiles = engagement.reconfigure(&blank.engagement);
        let reveals_afresh = selections.reconfigure(&blank.selections);
        self.gather_events();
        self.settle_engagement();
        if reveals_afresh {
            self.show_threat_targets();
        }
        let measures_otherwise = was_planar != self.world.options.planar();
        if self.capabilities.has(Piece::Engagement) && (has_new_profiles || measures_otherwise) {
            self.look_for_watchers();
        }
    }

    /// Whoever stands still may be in a watcher's radius now, and nobody is followed while none notices.
    fn look_for_watchers(&mut self) {
        let npcs_may_meet = self.npcs_may_meet();
        let mut enemies = self.ids();
        enemies.retain(|&id| {
            npcs_may_meet || self.entity(id).is_some_and(|state| state.is_player_owned())
        });
        self.report_moves(enemies);
    }
}
