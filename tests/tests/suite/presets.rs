//! The presets, and sides from a config.

use targeting_hosting::{Alliances, PlayerHostility, SideRule, SidesOptions};

use crate::support::*;

fn load(text: &str) -> HostConfig {
    toml::from_str(text).unwrap()
}

/// Each preset's name and config, with the TOML that the manual prints for it.
pub fn presets() -> [(&'static str, HostConfig, &'static str); 3] {
    let page = include_str!("../../../docs/config.md");
    [("mmo", HostConfig::mmo()), ("rts", HostConfig::rts()), ("survivors", HostConfig::survivors())]
        .map(|(name, config)| {
            let (_, below) = page.split_once(&format!("### `{name}`")).unwrap();
            (name, config, below.split("```").nth(1).unwrap().strip_prefix("toml").unwrap())
        })
}

#[test]
fn a_preset_is_the_same_in_code_in_a_file_in_the_manual_and_as_released() {
    let released: toml::Table = include_str!("../../fixtures/presets.toml").parse().unwrap();
    for (name, config, printed) in presets() {
        assert_eq!(load(&format!("preset = '{name}'")), config);
        assert_eq!(load(printed), config);
        assert_eq!(released[name].clone().try_into::<HostConfig>().unwrap(), config);
        assert_eq!(config.warnings(), []);
        assert!(builder().config(config).build().is_ok());
    }
}

#[test]
fn only_under_a_preset_do_named_entries_extend_the_default_unasked() {
    let range_of =
        |config: HostConfig, name| config.targeting.unwrap().weapon(name).unwrap().range();
    let text = "targeting = { range = 7, weapons = { axe = {}, club.extends = false } }";
    // The preset may come after the keys that are laid over it.
    let under_preset = load(&format!("{text}\nPreset = 'RTS'"));
    let in_code = HostConfig::rts().with_layer(&toml::from_str(text).unwrap()).unwrap();
    assert_eq!(under_preset, in_code);
    assert_eq!(
        [range_of(load(text), "axe"), range_of(under_preset, "axe"), range_of(in_code, "club")],
        [10.0, 7.0, 10.0]
    );
}

#[test]
fn under_mmo_a_player_and_a_pet_attack_only_whom_they_are_told_to() {
    let (player, pet, mob) = (1, 2, 3);
    let at = |x| [x, 0.0, 0.0];
    let states = [
        EntityState::player(at(0.0)),
        EntityState::npc(at(1.0)).with_owner(player),
        EntityState::npc(at(2.0)),
    ];
    let mut host = populate(builder().config(HostConfig::mmo()), states);
    host.targeting_mut().attach(pet).unwrap();
    host.report_damage(mob, player, 5.0).unwrap();
    let targets_after_a_while = |host: &mut Host<u64>| {
        (0..15).for_each(|_| _ = host.tick(secs(0.1), &mut ()));
        [player, pet, mob].map(|id| host.targeting().targets(id, WeaponSlot::PRIMARY).len())
    };
    assert_eq!(targets_after_a_while(&mut host), [0, 0, 1]);
    host.selection_mut(&()).select(player, mob).unwrap();
    host.targeting_mut().give_order(pet, AttackOrder::on(mob)).unwrap();
    assert_eq!(targets_after_a_while(&mut host), [1, 1, 1]);
}

const SIDES: &str = "sides = { rule = 'teams', allies = [[0, 1]], neutral = [[0, 2]] }";

fn four_teams(builder: targeting_hosting::HostBuilder<u64>) -> Host<u64> {
    populate(builder, [0, 1, 2, 3].map(|team| EntityState::npc([0.0; 3]).with_team(Team(team))))
}

fn relations_of_the_first(host: &Host<u64>) -> [Relation; 3] {
    [2, 3, 4].map(|other| host.relation(1, other).unwrap())
}

#[test]
fn sides_in_a_file_equal_alliances_in_code() {
    let host = four_teams(builder().config(load(SIDES)));
    assert_eq!(
        relations_of_the_first(&host),
        [Relation::Friendly, Relation::Neutral, Relation::Hostile]
    );
    let in_code = builder().hostility(host.alliances().unwrap().clone()).build().unwrap();
    assert_eq!(host.options_hash(), in_code.options_hash());
    let sides = SidesOptions::default().with_rule(SideRule::Teams).with_allies([Team(0), Team(1)]);
    assert_eq!(load(SIDES).sides, Some(sides.with_neutral([Team(0), Team(2)])));
}

#[test]
fn a_hostility_in_code_wins_before_or_after_the_config() {
    let by_players = four_teams(builder().hostility(PlayerHostility).config(load(SIDES)));
    assert_eq!(by_players.alliances(), None);
    let mut by_teams = four_teams(builder().config(load(SIDES)).hostility(TeamHostility));
    by_teams.reconfigure(load("sides = { rule = 'teams', allies = [[0, 3]] }")).unwrap();
    assert_eq!(by_teams.alliances(), Some(&Alliances::default()));
}

#[test]
fn new_sides_change_only_their_own_pairs_and_are_undone_by_a_rewind() {
    let mut host = four_teams(builder().config(load(SIDES)));
    host.set_relation(Team(0), Team(2), Relation::Friendly).unwrap();
    let (checkpoint, hash) = (host.checkpoint(), host.options_hash());
    host.reconfigure(load(&SIDES.replace("[[0, 1]]", "[[0, 3]]"))).unwrap();
    assert_eq!(
        relations_of_the_first(&host),
        [Relation::Hostile, Relation::Friendly, Relation::Friendly]
    );
    assert_ne!(host.options_hash(), hash);
    let mut twin = builder().config(host.config().clone()).build().unwrap();
    twin.restore(&host.snapshot()).unwrap();
    assert_eq!(twin.alliances(), host.alliances());

    host.rewind(&checkpoint).unwrap();
    assert_eq!(
        relations_of_the_first(&host),
        [Relation::Friendly, Relation::Friendly, Relation::Hostile]
    );
    assert_eq!(host.options_hash(), hash);
    assert_names(host.reconfigure(load("[sides]")), "sides.rule is settled");
}

#[test]
fn sides_that_cannot_be_obeyed_are_named() {
    for (sides, expected) in [
        ("allies = [[0, 1]]", "sides.allies needs `rule = \"teams\"`"),
        ("rule = 'teams'\nallies = [[4, 1, 4]]", "has team 4 twice"),
        (
            "rule = 'teams'\nallies = [[0, 1, 2]]\nneutral = [[2, 0]]",
            "sides.neutral has teams 2 and 0, which are allies too",
        ),
    ] {
        assert_names(builder().config(load(&format!("[sides]\n{sides}"))).build(), expected);
    }
}
