//! Stored state that is refused.

use serde_json::{Value, json};
use targeting_tests::{fight, hostile_input};

use crate::support::*;

#[test]
fn damaged_or_newer_bytes_are_refused() {
    let bytes = fight::host_after(1, 2).snapshot().to_bytes().unwrap();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        assert_eq!(HostSnapshot::<u64>::from_bytes(&flipped), Err(BytesError::Damaged));
        assert_eq!(HostSnapshot::<u64>::from_bytes(&bytes[..at]), Err(BytesError::Damaged));
    }
    let sealed = |body: &[u8]| [body, &xxhash_rust::xxh64::xxh64(body, 0).to_le_bytes()].concat();
    assert_eq!(HostSnapshot::<u64>::from_bytes(&sealed(&[3, 0])), Err(BytesError::Newer(4)));
    assert_names(HostSnapshot::<u64>::from_bytes(&sealed(&bytes)), "left over");
    assert_names(serde_json::from_str::<HostSnapshot<u64>>(r#"{"V4": {}}"#), "V4");
}

/// 1 hates, taunts, selects and shoots 2. 3 is a corpse.
fn skirmish() -> Host<u64> {
    let mut host = turret(fight::builder(), [blue(5.0), blue(9.0)]);
    host.kill(3);
    host.report_damage(2, 1, 50.0).unwrap();
    host.threat_mut().taunt(1, 2, secs(9.0)).unwrap();
    host.threat_mut().redirect(2, 1, 0.5, secs(9.0)).unwrap();
    host.threat_mut().set_multiplier(2, 2.0).unwrap();
    host.targeting_mut().equip_named(1, PRIMARY, "mortar").unwrap();
    (0..2).for_each(|_| _ = host.selection_mut(&()).cycle(1, Direction::Forward, Among::Hostile));
    host.selection_mut(&()).select(1, 2).unwrap();
    host.bind_actor(1, Actor(7)).unwrap();
    host.set_attribute(1, "health", 50.0).unwrap();
    host.queue_activation(&Activation::new("mend", 2).on(2)).unwrap();
    host.tick(TICK, &mut ());
    host
}

#[test]
fn each_broken_invariant_is_named_and_changes_nothing() {
    let mut host = skirmish();
    let saved = serde_json::to_value(host.snapshot()).unwrap();
    let (nan, minus_one) = (f64::NAN.to_bits(), (-1.0_f64).to_bits());
    let twice = |path: &str| {
        json!([saved.pointer(&format!("/V3/{path}/0")), saved.pointer(&format!("/V3/{path}/0"))])
    };
    let cooldown =
        |entity, ability| json!([{"entity": entity, "ability": ability, "remaining": 5}]);
    let (table, mount) = ("world/threat/V3/tables/0", "world/attackers/V3/attackers/0/mounts/0");
    let reserved = |shot, damage: u64| json!([{"shot": shot, "attacker": 1, "target": 2, "damage": damage, "remaining": 5}]);
    let order = |target: u64| json!({"target": target, "forced": false, "check_in": 0});
    // A named weapon would take the host's own selector.
    let mut wise =
        saved.pointer(&format!("/V3/{mount}/state/armament/Named/weapon")).unwrap().clone();
    wise["tactics"]["basics"]["selector"] = json!("wisest");
    for (path, value, cause) in [
        ("world/entities/1/id", json!(1), "already in the world"),
        ("world/entities/1/state/position/0", json!(f32::NAN.to_bits()), "NaN"),
        ("world/entities/1/state/alive", json!(false), "corpse"),
        ("world/entities/1/state/attributes", json!([["mana", nan]]), "NaN"),
        ("world/entities/1/hidden_from", json!([2]), "from itself"),
        ("world/entities/1/hidden_from", json!([9]), "9 is not in the world"),
        ("world/entities/1/actors", json!([7]), "already represents"),
        ("world/threat/V3/clock", json!(u64::MAX), "clock"),
        ("world/threat/V3/since_sweep", json!(u64::MAX), "clock"),
        ("world/threat/V3/tables", twice("world/threat/V3/tables"), "two tables"),
        ("world/threat/V3/multipliers", twice("world/threat/V3/multipliers"), "two multipliers"),
        ("world/threat/V3/multipliers/0/1", json!(minus_one), "multiplier"),
        ("world/threat/V3/redirects", twice("world/threat/V3/redirects"), "repeated"),
        ("world/threat/V3/redirects/0/share", json!(minus_one), "shares"),
        (&format!("{table}/entries"), json!([]), "empty"),
        (&format!("{table}/entries/0/1"), json!(nan), "not finite"),
        (&format!("{table}/entries/0/1"), json!(minus_one), "negative"),
        (&format!("{table}/holder"), json!(2), "own holder"),
        (&format!("{table}/effects/0/0"), json!(3), "no entry"),
        (&format!("{table}/leader"), json!(3), "leader"),
        (&format!("{table}/target"), json!(null), "target"),
        ("world/attackers/V3/driver/clock", json!(u64::MAX), "clock"),
        ("world/attackers/V3/attackers", twice("world/attackers/V3/attackers"), "twice"),
        (
            "world/attackers/V3/attackers/0/mounts",
            twice("world/attackers/V3/attackers/0/mounts"),
            "slots",
        ),
        ("world/attackers/V3/reservations", reserved(0, nan), "damage"),
        ("world/attackers/V3/reservations", reserved(1, 1), "future"),
        (&format!("{mount}/state/holding_fire"), json!(true), "stopped weapon"),
        (&format!("{mount}/state/armament/Named/weapon/tactics/sources"), json!(0), "bad number"),
        (&format!("{mount}/state/turret"), json!({"angle": nan, "age": 0, "goal": 0}), "angle"),
        ("world/attackers/V3/attackers/0/order", order(1), "on itself"),
        ("world/attackers/V3/attackers/0/order", order(9), "9 is not in the world"),
        (&format!("{mount}/targets"), json!([2, 2]), "repeated"),
        (&format!("{mount}/state/looks_in"), json!(0), "before it is ready"),
        (
            &format!("{mount}/state/armament/Named/weapon/tactics/basics/targets_per_volley"),
            json!(0),
            "bad number",
        ),
        (&format!("{mount}/state/armament"), json!({"Own": wise}), "`wisest`"),
        (
            "world/selections/V1/selections",
            twice("world/selections/V1/selections"),
            "two selections",
        ),
        ("world/selections/V1/selections/0/ring", json!([2, 2]), "twice"),
        ("world/selections/V1/selections/0/target", json!(9), "9 is not in the world"),
        ("world/threat/V3/last_sighted", json!(3), "no table"),
        ("world/threat/V3/flagged", json!([{"holder": 1, "source": 3, "flags": 32}]), "no entry"),
        (
            "world/threat/V3/flagged",
            json!([{"holder": 1, "source": 2, "flags": 1}]),
            "does not know",
        ),
        ("world/extras", json!([{"Status": [1, 1 << 20]}]), "does not know"),
        ("world/extras", json!([{"Status": [9, 1]}]), "9 is not in the world"),
        ("world/extras", json!([{"PairRelation": [1, 1, "Hostile"]}]), "with itself"),
        ("world/waiting", json!([{"OffLimits": 9}]), "9 is not in the world"),
        (
            "world/waiting",
            json!([{"Hit": {"attacker": 1, "victim": 2, "damage": nan}}]),
            "bad damage",
        ),
        ("abilities/V3/finished", json!(2), "more results"),
        ("abilities/V3/cooldowns", cooldown(1, "blot"), "not defined"),
        ("abilities/V3/cooldowns", cooldown(9, "mend"), "9 is not in the world"),
    ] {
        let mut broken = saved.clone();
        *broken.pointer_mut(&format!("/V3/{path}")).unwrap_or_else(|| panic!("no {path}")) = value;
        assert_names(host.restore(&serde_json::from_value(broken).unwrap()), cause);
        assert_eq!(serde_json::to_value(host.snapshot()).unwrap(), saved, "{path}");
    }
}

#[test]
fn a_snapshot_needs_the_pieces_that_it_has() {
    for section in ["threat", "targeting", "target_selection", "abilities"] {
        let config = Value::from_iter([(section, json!({}))]);
        let with = builder().config(serde_json::from_value(config).unwrap());
        let with = if section == "target_selection" {
            with.target_selection(Default::default())
        } else {
            with
        };
        let saved = with.build().unwrap().snapshot();
        assert_eq!(
            builder().build().unwrap().restore(&saved),
            Err(RestoreError::MissingPiece(section))
        );
    }
}

#[test]
fn corrupted_state_is_refused_or_gives_a_working_host() {
    let (host, mut dice, mut loaded) = (skirmish(), Dice::new(6), Vec::new());
    let handoff = host.export(host.ids()).unwrap().handoff;
    for bytes in
        [postcard::to_allocvec(&host.snapshot()).unwrap(), postcard::to_allocvec(&handoff).unwrap()]
    {
        for at in 0..bytes.len() {
            let mut bytes = bytes.clone();
            bytes[at] = dice.pick(&[0, 1, 2, 3, 127, 255]);
            loaded.push(hostile_input::restore(&bytes));
        }
    }
    assert!(loaded.contains(&true) && loaded.contains(&false));
}
