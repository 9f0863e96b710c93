//! Weapons that hold a target while they cannot fire: acquire ranges, turrets and the fire gate.

use std::collections::BTreeMap;

use crate::support::*;

fn gun() -> TargetingOptions {
    TargetingOptions::default().with_turn_degrees_per_second(90.0)
}

/// A point at this angle from +x, which is where everyone faces.
fn around(degrees: f32, distance: f32) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [cos * distance, sin * distance, 0.0]
}

fn enemy(degrees: f32, distance: f32) -> EntityState<u64> {
    EntityState::npc(around(degrees, distance)).with_team(Team(1))
}

/// A host whose attacker has looked once, at time 0.
fn started(
    options: TargetingOptions,
    others: impl IntoIterator<Item = EntityState<u64>>,
) -> Host<u64> {
    let mut host = turret(battle(options), others);
    host.tick(Duration::ZERO, &mut ());
    events(&mut host);
    host
}

fn seconds_to_fire(host: &mut Host<u64>, dt: Duration) -> f64 {
    let ticks = (1..10_000).find(|_| !hits(host, dt).is_empty()).expect("it fires");
    (dt * ticks).as_secs_f64()
}

fn heading(host: &Host<u64>, id: u64) -> f64 {
    host.targeting().turret_degrees(id, PRIMARY).unwrap().into()
}

#[test]
fn a_target_is_acquired_out_of_range_and_yields_to_one_that_can_be_hit() {
    let options = TargetingOptions::default().with_acquire_range(20.0);
    let mut host = turret(battle(options), [blue(15.0), blue(21.0)]);
    host.tick(TICK, &mut ());
    assert!(matches!(
        events(&mut host)[..],
        [HostEvent::Attack(AttackEvent::TargetAcquired { target: 2, .. })]
    ));
    assert_eq!(host.targeting().readiness(1, PRIMARY), Some(Readiness::OutOfReach));
    host.set_position(3, at(12.0)).unwrap();
    assert_eq!(next_hits(&mut host), NOBODY);
    assert_eq!(host.targeting().targets(1, PRIMARY), [2], "it holds what it has");
    host.set_position(3, at(9.0)).unwrap();
    assert_eq!(next_hits(&mut host), [3]);
    host.set_positions([(2, at(21.0)), (3, at(21.0))]).unwrap();
    host.tick(secs(0.1), &mut ());
    assert_eq!(host.targeting().targets(1, PRIMARY), NOBODY);
}

#[test]
fn a_reloading_weapon_tracks_the_next_target_and_fires_on_time() {
    let options = TargetingOptions::default().with_acquire_range(10.0).with_cooldown(secs(10.0));
    let mut host = started(options, [blue(2.0), blue(4.0)]);
    assert_eq!(next_hits(&mut host), NOBODY);
    host.kill(2);
    assert_eq!(hits(&mut host, TICK), NOBODY);
    assert_eq!(host.targeting().targets(1, PRIMARY), [3]);
    assert_near(seconds_to_fire(&mut host, TICK), 8.95);
}

#[test]
fn a_turret_turns_while_its_target_approaches() {
    let mut host = started(gun().with_acquire_range(30.0), [blue(-20.0)]);
    for _ in 0..39 {
        assert_eq!(hits(&mut host, TICK), NOBODY);
    }
    host.set_position(2, at(-10.0)).unwrap();
    assert_eq!(hits(&mut host, TICK), [2]);
}

#[test]
fn a_turn_takes_as_long_at_any_tick_rate_and_rescan() {
    for (millis, rescan) in [1, 10, 25, 125, 500].into_iter().zip([0.1, 0.0, 0.7, 5.0, 0.1]) {
        for (degrees, seconds) in [(180.0, 2.0), (-135.0, 1.5), (45.0, 0.5)] {
            let corner = around(degrees, 5.0).map(f32::round);
            let target = EntityState::npc(corner).with_team(Team(1));
            let mut host = started(gun().with_rescan(secs(rescan)), [target]);
            assert_near(seconds_to_fire(&mut host, Duration::from_millis(millis)), seconds);
            assert_near(heading(&host, 1).abs(), f64::from(degrees).abs());
        }
    }
}

#[test]
fn a_turret_turns_the_shorter_way_that_stays_inside_its_cone() {
    for (cone, midway, seconds) in [(360.0, 165.0, 120.0 / 90.0), (270.0, 75.0, 240.0 / 90.0)] {
        let mut host =
            started(gun().with_cone_degrees(cone), [enemy(120.0, 5.0), enemy(-120.0, 6.0)]);
        seconds_to_fire(&mut host, TICK);
        host.kill(2);
        [0.0, 0.5].into_iter().for_each(|dt| _ = host.tick(secs(dt), &mut ()));
        assert_near(heading(&host, 1), midway);
        let taken = 0.5 + seconds_to_fire(&mut host, Duration::from_millis(1));
        assert_near(taken, seconds);
    }
}

#[test]
fn a_turret_keeps_up_with_a_slower_target_and_never_fires_at_a_faster_one() {
    for (degrees_per_second, shots) in [(45.0, 2), (135.0, 0)] {
        let mut host = started(gun(), [enemy(10.0, 5.0)]);
        let mut fired = 0;
        for tick in 1..=40 {
            let degrees = 10.0 + degrees_per_second * tick as f32 * TICK.as_secs_f32();
            host.set_position(2, around(degrees, 5.0)).unwrap();
            fired += hits(&mut host, TICK).len();
        }
        assert_eq!(fired, shots);
    }
}

#[test]
fn a_turret_says_how_long_it_turns_and_goes_back_to_rest() {
    let mut host = started(gun().with_mount_degrees(30.0), [enemy(120.0, 5.0)]);
    host.tick(secs(0.5), &mut ());
    let weapon = &host.explain(1, &()).unwrap().weapons[0];
    assert!(
        matches!(weapon.readiness, Readiness::Turning(left) if left.abs_diff(secs(0.5)) < secs(1e-3))
    );
    assert_near(weapon.turret_degrees.unwrap().into(), 75.0);
    host.despawn(2);
    [0.0, 0.25].into_iter().for_each(|dt| _ = host.tick(secs(dt), &mut ()));
    assert_near(heading(&host, 1), 52.5);
    host.tick(secs(9.0), &mut ());
    assert_near(heading(&host, 1), 30.0);
}

#[test]
fn a_turret_works_without_a_host() {
    let mut world = BTreeMap::from([(1, red(0.0)), (2, blue(-5.0))]);
    let (mut attackers, seams) =
        (Attackers::new(gun()).unwrap(), AttackSeams::<u64>::new().with_hostility(&TeamHostility));
    attackers.attach(1).unwrap();
    let fired = [0.0, 1.9, 0.1]
        .map(|dt| attackers.tick(secs(dt), &mut world, &seams, &mut (), &mut ()).attacks);
    assert_eq!(fired, [0, 0, 1]);
}

#[test]
fn a_turn_goes_on_after_a_restore_or_a_hand_off() {
    let mut host = started(gun(), [blue(-5.0)]);
    host.tick(secs(0.75), &mut ());
    let [mut twin, mut shard] = [(); 2].map(|()| battle(gun()).build().unwrap());
    let saved = serde_json::to_string(&host.snapshot()).unwrap();
    twin.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    shard.tick(secs(1000.0), &mut ());
    shard.import(&host.export([1, 2]).unwrap().handoff, |id| id + 10).unwrap();
    for (mut copy, id) in [(twin, 1), (shard, 11)] {
        assert_eq!(heading(&copy, id), heading(&host, 1));
        assert_near(seconds_to_fire(&mut copy, TICK), 1.25);
    }
}

#[test]
fn a_gated_weapon_keeps_its_target_and_fires_when_it_is_woken() {
    let builder = Host::<u64, Plain<bool>>::builder()
        .targeting(TargetingOptions::default().with_rescan(secs(5.0)))
        .hostility(TeamHostility)
        .may_fire_fn(|has_ammunition, _| *has_ammunition);
    let mut host = populate(builder, [red(0.0), blue(5.0)]);
    host.targeting_mut().attach(1).unwrap();
    assert_eq!(host.tick(TICK, &mut false).attacks, 0);
    assert_eq!(host.targeting().targets(1, PRIMARY), [2]);
    assert_eq!(host.targeting().readiness(1, PRIMARY), Some(Readiness::Gated));
    assert_eq!(host.tick(TICK, &mut true).attacks, 0);
    for expected in [1, 0] {
        assert!(host.targeting_mut().wake(1));
        assert_eq!(host.tick(TICK, &mut true).attacks, expected, "waking skips no cooldown");
    }
    host.targeting_mut().set_cooldown(1, PRIMARY, Duration::ZERO).unwrap();
    assert_eq!(host.tick(TICK, &mut true).attacks, 1);
}
