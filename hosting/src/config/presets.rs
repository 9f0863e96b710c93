//! A working config for each genre. A released preset never changes: `tests/fixtures` has a copy of each.

use std::time::Duration;

use selection_core::AbilityOptions;
use targeting_core::{
    EngagementOptions, Resolution, Rule, TargetSelectionOptions, TargetingOptions,
};
use targeting_support::options::Given;
use threat_core::ThreatOptions;

use super::{HostConfig, SideRule, SidesOptions, WorldOptions};

impl HostConfig {
    /// The preset for an MMO, which is `preset = "mmo"` in a file.
    ///
    /// Mobs aggro on players, call for help, leash and evade. Players auto-attack their selected target, and pets
    /// attack the target of their order.
    pub fn mmo() -> Self {
        let threat = ThreatOptions::default()
            .with_classic_margins()
            .with_healing_skips_players(true)
            .with_max_entries_per_holder(1024);
        // Without the selector, nobody attacks whoever happens to stand near.
        let targeting = TargetingOptions::default()
            .with_range(3.0)
            .with_sources([Rule::Forced, Rule::Order, Rule::Selection, Rule::Threat])
            .with_auto_attach_players(true)
            .with_auto_attach_pets(true);
        let engagement = EngagementOptions::default()
            .with_auto_watch_npcs(true)
            .with_notice_radius(12.0)
            .with_help_radius(10.0)
            .with_leash_radius(40.0)
            .with_drop_radius(80.0)
            .with_give_up(Duration::from_secs(10))
            .with_evades(true)
            .with_share_enemies(true)
            .with_resumes_after_charm(true)
            .with_truce(Duration::from_secs(10));
        let selection =
            TargetSelectionOptions::default().with_enabled(true).with_drive_auto_attack(true);
        Self {
            threat: Some(threat),
            targeting: Some(targeting),
            engagement: Some(engagement),
            target_selection: Some(selection),
            abilities: Some(AbilityOptions::default()),
            ..Self::preset()
        }
    }

    /// The preset for an RTS or a MOBA, which is `preset = "rts"` in a file.
    ///
    /// Teams fight each other, distances ignore height, and units return fire. Attacks resolve simultaneously, so an
    /// even fight is a draw.
    pub fn rts() -> Self {
        // Threat is how a unit knows who has hit it, and decay is how it forgets.
        let threat = ThreatOptions::default()
            .with_drive_targeting(true)
            .with_decay_per_second(0.3)
            .with_forget_below(1.0);
        let targeting = TargetingOptions::default()
            .with_resolution(Resolution::Simultaneous)
            .with_max_updates_per_tick(1_000_000);
        Self {
            world: Some(flat_world()),
            sides: Some(SidesOptions::default().with_rule(SideRule::Teams)),
            threat: Some(threat),
            targeting: Some(targeting),
            abilities: Some(AbilityOptions::default()),
            ..Self::preset()
        }
    }

    /// The preset for a survivors game, which is `preset = "survivors"` in a file.
    ///
    /// Players auto-attack from the moment that they spawn, and distances ignore height. A weapon can fire up to 64
    /// times in a tick, so its cooldown can be much shorter than a tick.
    pub fn survivors() -> Self {
        let targeting = TargetingOptions::default()
            .with_auto_attach_players(true)
            .with_count_body_radius(true)
            .with_max_attacks_per_tick(64);
        Self {
            world: Some(flat_world()),
            targeting: Some(targeting),
            abilities: Some(AbilityOptions::default()),
            ..Self::preset()
        }
    }

    /// What every preset has: a named weapon or profile that a file or a layer adds extends the default one.
    fn preset() -> Self {
        let mut given = Given::default();
        for section in ["targeting", "engagement"] {
            given.add(section).entries_extend_default = true;
        }
        // No preset says which way is up.
        given.add("world");
        Self { given, ..Self::default() }
    }
}

fn flat_world() -> WorldOptions {
    WorldOptions::default().with_planar(true).with_planar_queries(true)
}
