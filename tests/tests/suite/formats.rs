//! Config files in each format, messages as bytes, and ids that another process renames.

use std::{cell::RefCell, rc::Rc};

use serde_json::json;
use targeting_tests::fight;

use crate::support::*;

fn from_yaml(text: &str) -> HostConfig {
    serde_yaml_ng::from_str(text).unwrap()
}

fn by_every_yaml_reader(text: &str) -> [HostConfig; 4] {
    #[derive(serde::Deserialize)]
    struct GameConfig {
        #[serde(flatten)]
        combat: HostConfig,
    }
    let value: serde_yaml_ng::Value = serde_yaml_ng::from_str(text).unwrap();
    [
        from_yaml(text),
        serde_yaml_ng::from_value(value).unwrap(),
        yaml_serde::from_str(text).unwrap(),
        serde_yaml_ng::from_str::<GameConfig>(text).unwrap().combat,
    ]
}

#[test]
fn the_manuals_spelling_of_an_empty_section_works_in_every_yaml_reader() {
    for (yaml, toml) in [
        ("threat: {}", "[threat]"),
        ("Preset: rts\nEngagement: {}", "preset = 'rts'\n[engagement]"),
    ] {
        assert_eq!(
            by_every_yaml_reader(yaml),
            [(); 4].map(|()| toml::from_str::<HostConfig>(toml).unwrap())
        );
    }
}

#[test]
fn numbers_load_from_the_environment() {
    let variables = [
        ("TARGETING__LOSE_RANGE", "12.5"),
        ("TARGETING__STICKY", "true"),
        ("TARGETING__SEED", "18446744073709551615"),
        ("WORLD__ID", "7"),
    ];
    let variables =
        variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
    let source = ::config::Environment::default().separator("__").source(Some(variables));
    let config: HostConfig =
        ::config::Config::builder().add_source(source).build().unwrap().try_deserialize().unwrap();
    assert_eq!(
        config.targeting,
        Some(TargetingOptions::default().with_lose_range(12.5).with_seed(u64::MAX))
    );
    assert_eq!(config.world.unwrap().id().0, 7);
}

#[test]
fn every_format_reads_what_it_writes() {
    let bare = "[world]\n[threat]\n[targeting]\n[target_selection]\n[abilities]";
    let zone = include_str!("../../../hosting/examples/zone/zone.toml");
    let unset = "preset = 'mmo'\nengagement.profiles.boss.leash_radius = false";
    let teams = "preset = 'rts'\nsides = { allies = [[0, 1]], neutral = [[0, 2]] }";
    for text in [fight::CONFIG, bare, "", "threat.healing_range = 40", zone, unset, teams] {
        let config: HostConfig = toml::from_str(text).unwrap();
        assert_eq!(
            toml::from_str::<HostConfig>(&toml::to_string(&config).unwrap()).unwrap(),
            config
        );
        assert_eq!(serde_json::from_value::<HostConfig>(json!(config)).unwrap(), config);
        let yaml = serde_yaml_ng::to_string(&config).unwrap();
        assert_eq!(by_every_yaml_reader(&yaml), [(); 4].map(|()| config.clone()));
        assert_eq!(ron::from_str::<HostConfig>(&ron::to_string(&config).unwrap()).unwrap(), config);
    }
}

#[test]
fn a_section_with_no_keys_adds_its_piece_and_null_does_not() {
    let with: HostConfig = toml::from_str("[threat]\n[targeting]").unwrap();
    assert_eq!(with.threat, Some(ThreatOptions::default()));
    assert_eq!(from_yaml("threat:\ntargeting: {}\nabilities: null\nworld: ~"), with);
    assert_eq!(
        serde_json::from_str::<HostConfig>(r#"{"threat": {}, "targeting": {}, "world": null}"#)
            .unwrap(),
        with
    );
    assert_eq!(
        ron::from_str::<HostConfig>("(threat: Some(()), targeting: Some(()), world: None)")
            .unwrap(),
        with
    );
    assert_names(serde_yaml_ng::from_str::<HostConfig>("threat: 5"), "expected a section");
    assert_names(
        serde_yaml_ng::from_str::<HostConfig>("threat:\n  forget_below: null"),
        "forget_below",
    );
}

#[test]
fn every_optional_key_takes_the_same_spellings_of_none_and_of_a_value() {
    for (path, value) in [
        ("max_unread_events", "5"),
        ("threat.healing_range", "5"),
        ("targeting.selector", "\"random\""),
        ("targeting.lose_range", "50"),
        ("targeting.acquire_range", "50"),
        ("targeting.turn_degrees_per_second", "50"),
        ("target_selection.cycle_range", "5"),
        ("targeting.cooldown_stat_id", "5"),
        ("target_selection.max_range", "5"),
        ("abilities.policies.a.range", "5"),
        ("abilities.definitions.a.policy", "\"a\""),
    ] {
        let keys: Vec<_> = path.split('.').collect();
        let json = |value: &str| {
            keys.iter().rfold(value.to_owned(), |inner, key| format!("{{\"{key}\": {inner}}}"))
        };
        let ron = |value: &str| {
            let text =
                keys.iter().enumerate().rfold(value.to_owned(), |inner, (depth, &key)| match key {
                    "a" => format!("{{\"a\": {inner}}}"),
                    _ if depth == 0 && keys.len() > 1 => format!("({key}: Some({inner}))"),
                    _ => format!("({key}: {inner})"),
                });
            ron::from_str::<HostConfig>(&text).unwrap_or_else(|error| panic!("{text}: {error}"))
        };
        let parent =
            path.rsplit_once('.').map_or(String::new(), |(parent, _)| format!("[{parent}]"));
        let none: HostConfig = toml::from_str(&parent).unwrap();
        assert_eq!(serde_json::from_str::<HostConfig>(&json("null")).unwrap(), none, "{path}");
        assert_eq!(
            [from_yaml(&json("null")), from_yaml(&json("~")), ron("None")],
            [(); 3].map(|()| none.clone()),
            "{path}"
        );

        let some: HostConfig = toml::from_str(&format!("{path} = {value}")).unwrap();
        assert_ne!(some, none);
        assert_eq!(
            [from_yaml(&json(value)), ron(value), ron(&format!("Some({value})"))],
            [(); 3].map(|()| some.clone()),
            "{path}"
        );
    }
}

#[test]
fn zero_means_none_in_code_as_in_a_file() {
    let builder = battle(TargetingOptions::default().with_cooldown_stat_id(0))
        .target_selection(TargetSelectionOptions::default().with_max_range(0.0));
    assert_eq!(populate(builder, [red(0.0), blue(50.0)]).selection_mut(&()).select(1, 2), Ok(true));
}

#[test]
fn a_selection_section_that_is_switched_off_asks_for_nothing() {
    let config = toml::from_str("target_selection = { enabled = false, drive_auto_attack = true }");
    let mut host = populate(builder().config(config.unwrap()), [red(0.0)]);
    assert_eq!(host.selection_mut(&()).select(1, 1), Err(SelectError::Disabled));
}

#[test]
fn a_hand_off_is_never_read_as_a_snapshot_nor_the_other_way_round() {
    for host in [populate(builder(), [red(0.0)]), fight::host_after(1, 20)] {
        let (snapshot, handoff) = (host.snapshot(), host.export(host.ids()).unwrap().handoff);
        assert_names(
            HostSnapshot::<u64>::from_bytes(&handoff.to_bytes().unwrap()),
            r#"a "hand-off", not a "snapshot""#,
        );
        assert_names(
            Handoff::<u64>::from_bytes(&snapshot.to_bytes().unwrap()),
            r#"a "snapshot", not a "hand-off""#,
        );
        assert!(
            postcard::from_bytes::<HostSnapshot<u64>>(&postcard::to_allocvec(&handoff).unwrap())
                .is_err()
        );
        assert!(serde_json::from_value::<HostSnapshot<u64>>(json!(handoff)).is_err());
    }
}

#[test]
fn a_cast_queued_at_an_actor_never_hits_the_actors_next_entity() {
    let abilities = AbilityOptions::default().with_ability("bolt", Ability::new());
    for (despawns, expected) in [(true, Err(ActivationError::UnknownTarget(2))), (false, Ok(()))] {
        let builder = builder()
            .abilities(abilities.clone())
            .effect_fn(|_, sim, cast| _ = sim.kill(cast.target.unwrap()));
        let mut host = populate(builder, [red(0.0), blue(1.0), blue(2.0)]);
        host.bind_actor(2, Actor(7)).unwrap();
        let shared = SharedHost::new(host);
        shared.queue_activation(&Activation::new("bolt", 1).on_actor(Actor(7))).unwrap();
        let rebind = |host: &mut Host<u64>| {
            assert!(if despawns { host.despawn(2) } else { host.unbind_actor(Actor(7)) });
            host.bind_actor(3, Actor(7)).unwrap();
            host.tick(TICK, &mut ());
            host.is_alive(3)
        };
        assert_eq!(shared.write(rebind), Ok(true));
        assert_eq!(shared.poll_result().unwrap().outcome, expected);
    }
}

#[test]
fn a_provider_that_queries_itself_through_the_lent_state_gets_an_error() {
    type LentHost = Rc<Host<u64, Plain<State>>>;
    #[derive(Default)]
    struct State {
        host: RefCell<Option<LentHost>>,
    }
    let ask = |state: &State, source, name| {
        state.host.borrow().as_ref().unwrap().query_provider(&Query::provider(source, name), state)
    };
    let pass_on = move |state: &State, source, name| match ask(state, source, name) {
        Ok(found) => ProviderAnswer::success("outer", found.ids()),
        Err(error) => ProviderAnswer::failure("outer", error.to_string()),
    };
    let builder = Host::<u64, Plain<State>>::builder()
        .provider_fn("loop", move |state, call| pass_on(state, call.source, "loop"))
        .provider_fn("endless", move |state, call| pass_on(state, call.source + 1, "endless"))
        .provider_fn("nested", move |state, call| match call.source {
            1 => pass_on(state, 2, "nested"),
            source => ProviderAnswer::success("inner", [source]),
        });
    let state = State::default();
    state.host.replace(Some(Rc::new(populate(builder, [red(0.0); 99]))));
    assert_names(ask(&state, 1, "loop"), "`loop` was queried from inside itself");
    assert_names(ask(&state, 1, "endless"), "`endless` was queried from inside itself");
    assert_eq!(ids(&ask(&state, 1, "nested").unwrap()), [2]);
}

#[test]
fn a_message_from_a_later_version_reports_that_and_trailing_bytes_are_refused() {
    let request = Request::new(9, Command::Select(5_u64));
    let bytes = request.to_bytes().unwrap();
    assert_eq!(
        (Request::from_bytes(&bytes), &bytes),
        (Ok(request), &postcard::to_allocvec(&request).unwrap())
    );
    // Version 2, and then a variant that this one lacks.
    assert_eq!(
        Request::<u64>::from_bytes(&[2, 9, 77, 1]),
        Err(MessageError::UnsupportedVersion(2))
    );
    assert_eq!(Update::<u64>::from_bytes(&[2, 77]), Err(MessageError::UnsupportedVersion(2)));
    assert_eq!(
        Request::<u64>::from_bytes(&[&bytes[..], &[0, 0]].concat()),
        Err(MessageError::TrailingBytes(2))
    );
    assert_names(Update::<u64>::from_bytes(&[1, 77]), "do not fit");
}

#[test]
fn snapshots_and_messages_can_be_renamed() {
    let saved = fight::host_after(3, 200).snapshot();
    let renamed = saved
        .clone()
        .map_ids(|id| format!("unit {id}"))
        .map_ids(|name| name[5..].parse::<u64>().unwrap() + 1000);
    let mut host = fight::host();
    host.restore(&renamed).unwrap();
    assert!(host.ids().iter().all(|&id| id >= 1000));
    assert_eq!(host.snapshot().map_ids(|id| id - 1000), saved);
    assert_names(host.restore(&saved.map_ids(|_| 7)), "already in the world");

    assert_eq!(
        Request::new(1, Command::Assist(2)).map_ids(|id: u8| id * 10),
        Request::new(1, Command::Assist(20))
    );
    let revealed = |actor, target| Update::new(Notice::Revealed { actor, target: Some(target) });
    assert_eq!(revealed(1, 2).map_ids(|id: u8| id * 10), revealed(10, 20));
}
