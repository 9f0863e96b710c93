//! Taking a new config while running. Everything is checked before anything changes.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use selection_core::{EntityId, Game, Relation, Team, World, for_hosts::ActivationQueue};
use targeting_support::Checksum;

use super::{Host, validation::validate};
use crate::{
    config::{HostConfig, PieceKind, SideRule, SidesOptions},
    error::ReconfigureError,
    pieces::{Piece, for_each_piece},
    simulation::Cores,
};

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Returns the current options, whether they came from a file or from code.
    pub fn config(&self) -> &HostConfig {
        &self.config
    }

    /// Returns a hash of the options and the starting alliances, so that peers can check on joining that theirs match.
    ///
    /// A key that is left out counts as its default. The hash does not cover hooks.
    pub fn options_hash(&self) -> u64 {
        let mut sum = Checksum::default();
        self.config.hash_options(&mut sum);
        self.first_alliances.hash(&mut sum);
        sum.finish()
    }

    /// Changes the options while the host runs, as for a hotfix.
    ///
    /// Each section that `config` has replaces the whole current section, and the other sections stay. To change single
    /// keys, apply a `ConfigLayer` to a copy of [`config`](Self::config) and pass the result. Passing the current
    /// config changes nothing.
    ///
    /// Clients stay connected. Threat keeps its value, and decays at the new rate from now on. An entity with a named
    /// or default weapon or aggro profile gets the new definition. Cooldowns and casts keep the time that they have
    /// left.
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
    /// The host is unchanged after any error. It is an error if the config:
    ///
    /// - would fail [`HostBuilder::build`](crate::HostBuilder::build);
    /// - adds or removes a piece, or changes `world.up_axis`, `world.id` or `sides.rule`;
    /// - lacks a weapon, profile or ability that is in use;
    /// - has a `queue_capacity` below what the activation queue holds now.
    pub fn reconfigure(&mut self, config: HostConfig) -> Result<(), ReconfigureError<Id>> {
        let turns_selection_off = !self.keeps_selection
            && self.config.has(PieceKind::Selection)
            && config.target_selection.as_ref().is_some_and(|section| !section.enabled());
        if turns_selection_off {
            return Err(ReconfigureError::Fixed { option: "target_selection.enabled" });
        }
        let config = self.config().clone().overlaid(config);
        // Even passing on what the game has just done could change the order of later events.
        if config == *self.config {
            // The same values may be inherited differently, which a later layer would show.
            self.config = Arc::new(config);
            return Ok(());
        }
        self.check_fixed(&config)?;
        let (blank, _) = validate(&config, &self.seams)?;
        for_each_piece!(|piece| if let Some((option, entity)) =
            piece.in_use(&self.state().cores, &blank)
        {
            return Err(ReconfigureError::InUse { option, entity });
        });
        // Other threads can queue at any time, so this last check is also the first change.
        let queue = ActivationQueue::new(&config.abilities.clone().unwrap_or_default());
        let resized = self.state().inbox.queue.lock().reconfigure(&queue);
        resized.map_err(|queued| ReconfigureError::QueueTooLong { queued })?;

        // What the game did before this call is passed on under the old options.
        let was_planar = self.sim.lend().world.is_planar();
        let changed_relations = self.changed_relations(&config);
        self.install(Arc::new(config), blank);
        self.sim.edit(|state| {
            let metric_changed = state.world.is_planar() != was_planar;
            for_each_piece!(|piece| piece.reconfigure(state, &self.blank, metric_changed));
        });
        for (one, other, relation) in changed_relations {
            self.sim
                .set_relation(one, other, relation)
                .expect("the config's teams have been checked");
        }
        Ok(())
    }

    /// The pairs of teams whose relation a new config changes. What the game has set for any other pair stays.
    fn changed_relations(&self, config: &HostConfig) -> Vec<(Team, Team, Relation)> {
        let Some((old, new)) =
            self.config.alliances().zip(config.alliances()).filter(|_| !self.keeps_hostility)
        else {
            return Vec::new();
        };
        let listed =
            [&self.config.sides, &config.sides].into_iter().flatten().flat_map(SidesOptions::pairs);
        listed
            .map(|(one, other, ..)| (one, other, new.between(one, other)))
            .filter(|&(one, other, relation)| relation != old.between(one, other))
            .collect()
    }

    /// Puts options in force everywhere but in the running cores.
    pub(super) fn install(&mut self, config: Arc<HostConfig>, blank: Cores<Id>) {
        let state = self.sim.lend_without_journal();
        state.world.reconfigure(&config);
        state.capabilities.max_unread_events = config.event_cap();
        self.seams.configure(&config.world.clone().unwrap_or_default(), blank.attackers.options());
        if !self.keeps_hostility {
            self.first_alliances = config.alliances();
        }
        (self.config, self.blank) = (config, blank);
    }

    /// Refuses a change to what cannot change while the host runs.
    fn check_fixed(&self, config: &HostConfig) -> Result<(), ReconfigureError<Id>> {
        let (old, new) = (self.world(), config.world.clone().unwrap_or_default());
        let pieces = PieceKind::ALL
            .map(|piece| (piece.method(), config.has(piece) != self.config.has(piece)));
        let goes_by_teams =
            config.sides.as_ref().is_some_and(|sides| sides.rule() == SideRule::Teams);
        let keys = [
            ("world.up_axis", old.up_axis() != new.up_axis()),
            ("world.id", old.id() != new.id()),
            (
                "sides.rule",
                !self.keeps_hostility && goes_by_teams != self.first_alliances.is_some(),
            ),
        ];
        let changed = pieces.into_iter().chain(keys).find(|&(_, differs)| differs);
        changed.map_or(Ok(()), |(option, _)| Err(ReconfigureError::Fixed { option }))
    }
}
