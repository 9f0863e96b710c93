//! The story depends on the library's decisions, so each of its beats is checked.

use std::{path::Path, time::Duration};

use targeting_hosting::{Rule, ThreatReason};

use crate::{
    fight,
    recording::{Beat, Recording, Switch},
    report::Report,
    units::{Unit, Unit::*, WHELPS},
    write_replay,
};

fn raid() -> Recording {
    fight::run().unwrap()
}

fn switches(raid: &Recording, monster: Unit) -> Vec<(Duration, Switch)> {
    let of_monster = |&(time, beat): &(Duration, Beat)| match beat {
        Beat::Switch(switch) if switch.monster == monster => Some((time, switch)),
        _ => None,
    };
    raid.beats.iter().filter_map(of_monster).collect()
}

fn time_of(raid: &Recording, beat: Beat) -> Duration {
    raid.beats.iter().find(|it| it.1 == beat).unwrap_or_else(|| panic!("no {beat:?}")).0
}

#[test]
fn the_pull_gives_the_dragon_its_first_target() {
    let raid = raid();
    let (time, pull) = switches(&raid, Dragon)[0];
    assert_eq!((pull.previous, pull.new), (None, Warrior));
    assert_eq!(
        time,
        time_of(&raid, Beat::Cast { source: Warrior, ability: "throw", target: Dragon })
    );
}

#[test]
fn a_taunt_swaps_the_tanks_and_the_swap_outlasts_it() {
    let switches = switches(&raid(), Dragon);
    let (time, swap) = switches[1];
    assert_eq!(
        (swap.previous, swap.new, swap.reason),
        (Some(Warrior), Paladin, ThreatReason::Forced)
    );
    assert!(switches[2].0 - time > Duration::from_secs(10));
}

#[test]
fn healing_draws_the_adds_and_an_area_ability_takes_them_back() {
    let raid = raid();
    let burst = Beat::Burst { source: Warrior, ability: "thunderclap", radius: 7.0, hits: 3 };
    for whelp in WHELPS {
        let switches = switches(&raid, whelp);
        let [_, (drawn_at, drawn), (taken_at, taken)] = switches[..] else {
            panic!("{switches:?}")
        };
        assert_eq!((drawn.new, taken.new), (Priest, Warrior));
        assert!(raid.frames.iter().any(|it| it.time == drawn_at && it.healed.is_some()));
        assert_eq!(taken_at, time_of(&raid, burst));
    }
}

#[test]
fn the_mage_pulls_aggro_above_130_percent_and_no_sooner() {
    let raid = raid();
    let (time, pull) = switches(&raid, Dragon)[2];
    assert_eq!((pull.previous, pull.new, pull.reason), (Some(Paladin), Mage, ThreatReason::Threat));
    assert!(pull.share.unwrap() > 1.3);

    let lines = raid.frames.iter().filter(|it| it.time < time).flat_map(|it| &it.meter);
    let peak = lines.filter(|it| it.source == Mage).filter_map(|it| it.share).fold(0.0, f64::max);
    assert!(peak > 1.2 && peak <= 1.3, "the tank held the dragon up to {peak}");
}

#[test]
fn the_mage_dies_and_the_dragon_returns_to_the_tank() {
    let raid = raid();
    let (time, back) = switches(&raid, Dragon)[3];
    assert_eq!((back.new, back.reason), (Paladin, ThreatReason::Removed));
    assert_eq!(time, time_of(&raid, Beat::Death { victim: Mage, killer: Dragon }));
}

#[test]
fn the_turret_leaves_the_boss_for_weaker_adds_and_the_raid_wins() {
    let raid = raid();
    let mut targets: Vec<_> =
        raid.frames.iter().filter_map(|it| it.poses[&Turret].target).collect();
    targets.dedup();
    assert!(matches!(targets[..], [Dragon, Whelp(_), .., Dragon]), "{targets:?}");

    let poses = &raid.frames.last().unwrap().poses;
    assert!(poses.iter().all(|(&unit, it)| it.state.alive != (unit.is_monster() || unit == Mage)));
}

#[test]
fn the_report_has_the_meter_and_explains_the_bite() {
    let raid = raid();
    assert_eq!(raid.explanation.as_ref().unwrap().1.weapons[0].chosen, [(Mage, Rule::Threat)]);
    let report = Report(&raid).to_string();
    assert!(
        report.contains("100.0%  ← target") && report.contains("would attack Mage"),
        "{report}"
    );
}

#[test]
fn an_unwritable_path_is_named_in_the_error() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR"));
    let error = write_replay(&raid(), directory).unwrap_err().to_string();
    assert_eq!(error, format!("cannot write the replay to {}", directory.display()));
}
