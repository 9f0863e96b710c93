//! What the builder accepts, and how it says what is wrong.

use crate::support::*;

#[test]
fn default_options_never_fail() {
    let all = battle(Default::default())
        .world(Default::default())
        .threat(Default::default())
        .target_selection(Default::default())
        .abilities(Default::default());
    assert!(all.build().unwrap().selection().options().enabled());
}

#[test]
fn a_piece_that_was_not_added_says_how_to_add_it() {
    let mut host = populate(builder(), [red(0.0), blue(1.0)]);
    assert_names(host.report_damage(1, 2, 1.0), "HostBuilder::threat");
    assert_names(host.targeting_mut().attach(1), "HostBuilder::targeting");
    assert_names(host.selection_mut(&()).select(1, 2), "HostBuilder::target_selection");
    assert_names(host.queue_activation(&Activation::new("bolt", 1)), "HostBuilder::abilities");
    let request = Request::new(0, Command::Select(2));
    assert_eq!(host.selection_mut(&()).handle_request(1, request), Err(SelectError::Disabled));
    assert_eq!(host.poll_update(), None);
}

#[test]
fn a_bridge_without_its_piece_or_seam_names_the_fix() {
    let (targeting, selection) = (TargetingOptions::default, TargetSelectionOptions::default);
    let checked = AbilityOptions::default()
        .with_policy("lit", AbilityPolicy::new().with_check("daylight"))
        .with_ability("beam", Ability::new().with_policy("lit"));
    for (builder, cause) in [
        (
            builder().threat(ThreatOptions::default().with_drive_targeting(true)),
            "drive_targeting needs `HostBuilder::targeting`: call that, or give the config a section `[targeting]`, or",
        ),
        (
            builder().target_selection(selection().with_drive_auto_attack(true)),
            "drive_auto_attack needs `HostBuilder::targeting`",
        ),
        (
            battle(targeting().with_cooldown_stat_id(1)),
            "cooldown_stat_id needs `HostBuilder::stats`: call that, or turn it off",
        ),
        (battle(targeting().with_expected_damage(1.0)), "HostBuilder::health"),
        (
            battle(targeting().with_weapon("gun", Weapon::default().with_selector("wisest"))),
            "`wisest`",
        ),
        (builder().abilities(checked), "lit.checks needs `HostBuilder::check`"),
    ] {
        assert_names(builder.build(), cause);
    }
}

#[test]
fn a_bad_option_is_named_with_its_section() {
    let (threat, targeting) = (ThreatOptions::default, TargetingOptions::default);
    let selection = TargetSelectionOptions::default;
    let ability = |it| builder().abilities(AbilityOptions::default().with_ability("bolt", it));
    let impossible = Requirement::new().with_at_least("mana", 2.0).with_at_most("mana", 1.0);
    for (builder, cause) in [
        (
            builder().world(WorldOptions::default().with_interest_radius(-1.0)),
            "world: `interest_radius`",
        ),
        (
            builder().threat(threat().with_melee_margin(0.9)),
            "threat: `melee_margin` must be finite and 1 or more, not 0.9",
        ),
        (builder().threat(threat().with_ranged_margin(f64::NAN)), "`ranged_margin`"),
        (builder().threat(threat().with_decay_per_second(1.1)), "`decay_per_second`"),
        (builder().threat(threat().with_max_entries_per_holder(0)), "`max_entries_per_holder`"),
        (battle(targeting().with_range(f32::INFINITY)), "targeting: `range`"),
        (battle(targeting().with_max_updates_per_tick(0)), "`max_updates_per_tick`"),
        (battle(targeting().with_max_attacks_per_tick(0)), "`max_attacks_per_tick`"),
        (
            battle(targeting().with_weapon("gun", Weapon::default().with_min_range(99.0))),
            "weapon `gun`: `min_range`",
        ),
        (
            builder().target_selection(selection().with_max_range(-1.0)),
            "target_selection: `max_range`",
        ),
        (
            builder().target_selection(selection().with_max_revalidations_per_tick(0)),
            "`max_revalidations_per_tick`",
        ),
        (builder().abilities(AbilityOptions::default().with_queue_capacity(0)), "`queue_capacity`"),
        (
            builder().abilities(
                AbilityOptions::default().with_policy("far", AbilityPolicy::new().with_range(-1.0)),
            ),
            "policy `far`: `range`",
        ),
        (ability(Ability::new().with_cost("mana", -1.0)), "ability `bolt`: `amount`"),
        (ability(Ability::new().with_target(impossible)), "`at_most`"),
        (ability(Ability::new().with_policy("missing")), "`missing`"),
    ] {
        assert_names(builder.build(), cause);
    }
}
