//! The options of one episode, and the real host that has them.

use std::time::Duration;

use targeting_hosting::{prelude::*, *};
use targeting_tests::dice::Dice;

use super::operation::{RealHost, Script};
use crate::{threat, world};

#[derive(Debug)]
pub struct Setup {
    pub world: WorldOptions,
    pub threat: ThreatOptions,
    pub selection: TargetSelectionOptions,
    pub targeting: TargetingOptions,
    pub default_weapon: Weapon,
    /// Whether hostility goes by team, and not by the default rule.
    pub teams: bool,
    pub walls: bool,
    pub fog: bool,
}

impl Setup {
    pub fn draw(dice: &mut Dice) -> Self {
        let world = WorldOptions::default()
            .with_planar(dice.one_in(2))
            .with_up_axis(dice.pick(&[Axis::X, Axis::Y, Axis::Z]))
            .with_interest_radius(dice.pick(&[5.0, 100.0]));
        let threat = threat::draw::options(dice)
            .with_drive_targeting(!dice.one_in(3))
            .with_melee_range(3.0)
            .with_healing_skips_players(dice.one_in(4))
            .with_damage_factor(dice.pick(&[1.0, 2.0]))
            .with_healing_factor(dice.pick(&[0.5, 0.25]));
        let threat = if dice.one_in(3) { threat.with_healing_range(4.0) } else { threat };
        let default_weapon = weapon(dice);
        let (selection, targeting) = (selection(dice), targeting(dice, &default_weapon));
        let (teams, walls) = (dice.one_in(2), dice.one_in(3));
        Self {
            world,
            threat,
            selection,
            targeting,
            default_weapon,
            teams,
            walls,
            fog: dice.one_in(3),
        }
    }

    pub fn build(&self) -> RealHost {
        let mut builder = RealHost::builder()
            .world(self.world.clone())
            .threat(self.threat.clone())
            .targeting(self.targeting.clone())
            .policy_fn(|_, pair| world::policy_allows(pair.source, &pair.target_state))
            .stats_fn(|_, lookup| world::cooldown_stat(lookup.entity))
            .action_fn(|script: &mut Script, sim, attack| {
                let held = sim.targeting().targets(attack.attacker, attack.weapon);
                if let Some(change) = script.next_change(attack.attacker, attack.target, held) {
                    change.call(sim);
                }
            });
        if self.selection.enabled() {
            builder = builder.target_selection(self.selection.clone());
        }
        if self.teams {
            builder = builder.hostility(TeamHostility);
        }
        if self.fog {
            builder =
                builder.visibility_fn(|_, pair| world::is_visible(pair.source, &pair.target_state));
        }
        if self.walls {
            builder = builder
                .line_of_sight_fn(|_, pair| world::sight_is_clear(pair.source, &pair.target_state));
        }
        builder.build().unwrap()
    }
}

pub fn weapon(dice: &mut Dice) -> Weapon {
    let sources = Vec::from_iter(Weapon::default().sources().filter(|_| !dice.one_in(8)));
    let targets: [&[_]; 2] = [&[Relation::Friendly], &[Relation::Friendly, Relation::Hostile]];
    let mut weapon = Weapon::default()
        .with_wait_for_target(dice.one_in(5))
        .with_non_combatants(dice.one_in(5))
        .with_range(dice.pick(&[3.0, 5.0, 5.0, 20.0]))
        .with_min_range(dice.pick(&[0.0, 0.0, 0.0, 2.0]))
        .with_cone_degrees(dice.pick(&[360.0, 360.0, 360.0, 360.0, 0.0, 90.0, 180.0, 270.0]))
        .with_layer_mask(dice.pick(&[Layers::ALL, Layers::ALL, Layers(1), Layers(3)]))
        .with_cooldown(Duration::from_millis(dice.pick(&[0, 30, 100, 250, 250, 1000])))
        .with_count_body_radius(dice.one_in(4))
        .with_selector(dice.pick(&["nearest", "nearest", "farthest"]))
        .with_targets_per_volley(dice.pick(&[1, 1, 1, 2, 3]))
        .with_line_of_sight(!dice.one_in(4))
        .with_sticky(dice.one_in(4));
    if !sources.is_empty() {
        weapon = weapon.with_sources(sources);
    }
    if dice.one_in(5) {
        weapon = weapon.with_targets(dice.pick(&targets).iter().copied());
    }
    if dice.one_in(3) {
        let acquire_range = weapon.range() + dice.pick(&[0.0, 1.0, 4.0]);
        weapon = weapon.with_acquire_range(acquire_range);
    }
    let lose_range = weapon.range() + 2.0;
    if dice.one_in(4) { weapon.with_lose_range(lose_range) } else { weapon }
}

fn targeting(dice: &mut Dice, weapon: &Weapon) -> TargetingOptions {
    let mut options = TargetingOptions::default()
        .with_range(weapon.range())
        .with_min_range(weapon.min_range())
        .with_cone_degrees(weapon.cone_degrees())
        .with_layer_mask(weapon.layer_mask())
        .with_cooldown(weapon.cooldown())
        .with_count_body_radius(weapon.count_body_radius())
        .with_selector(weapon.selector().unwrap())
        .with_targets_per_volley(weapon.targets_per_volley())
        .with_line_of_sight(weapon.line_of_sight())
        .with_sticky(weapon.sticky())
        .with_sources(weapon.sources())
        .with_wait_for_target(weapon.wait_for_target())
        .with_targets(weapon.targets())
        .with_non_combatants(weapon.non_combatants())
        .with_max_updates_per_tick(dice.pick(&[1, 2, 3, 4096, 4096]))
        .with_resolution(dice.pick(&[
            Resolution::Sequential,
            Resolution::Sequential,
            Resolution::Simultaneous,
        ]))
        .with_rescan(Duration::from_millis(dice.pick(&[0, 100, 300])))
        .with_max_attacks_per_tick(dice.pick(&[1, 1, 2, 4]))
        .with_auto_attach_players(dice.one_in(2))
        .with_exclude_non_combatants(!dice.one_in(4));
    if let Some(range) = weapon.acquire_range() {
        options = options.with_acquire_range(range);
    }
    if let Some(lose_range) = weapon.lose_range() {
        options = options.with_lose_range(lose_range);
    }
    if dice.one_in(3) { options.with_cooldown_stat_id(1) } else { options }
}

fn selection(dice: &mut Dice) -> TargetSelectionOptions {
    let enabled = !dice.one_in(10);
    let options = TargetSelectionOptions::default()
        .with_enabled(enabled)
        .with_drive_auto_attack(enabled && dice.one_in(2))
        .with_allow_self_target(dice.one_in(2))
        .with_allow_corpses(dice.one_in(3))
        .with_max_revalidations_per_tick(dice.pick(&[1, 2, 256]));
    if dice.one_in(2) { options.with_max_range(4.0) } else { options }
}
