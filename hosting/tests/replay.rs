//! The recorder. The tests that call `leave_for_the_browser` also write the pages that `.ci/replay` opens.

use std::{fs, path::Path, time::Duration};

use serde_json::{Value, json};
use targeting_hosting::*;

const TICK: Duration = Duration::from_millis(100);
const MINUTE: Duration = Duration::from_secs(60);
const ROOMY: usize = 256 << 20;
const HOSTILE: &str = "</script><b>";
const WOLF: u64 = 1;
const HERO: u64 = 2;

fn host(up_axis: Axis) -> Host<u64> {
    let engagement = EngagementOptions::default()
        .with_auto_watch_npcs(true)
        .with_notice_radius(12.0)
        .with_leash_radius(30.0);
    Host::builder()
        .world(WorldOptions::default().with_up_axis(up_axis))
        .threat(ThreatOptions::default())
        .targeting(TargetingOptions::default().with_cone_degrees(90.0))
        .engagement(engagement)
        .build()
        .unwrap()
}

/// A wolf that is about to notice a hero.
fn duel() -> Host<u64> {
    let mut host = host(Axis::Z);
    host.spawn(WOLF, EntityState::npc([0.0; 3])).unwrap();
    host.spawn(HERO, EntityState::player([5.0, 0.0, 0.0])).unwrap();
    host
}

fn add_crowd(host: &mut Host<u64>, ids: std::ops::Range<u64>, zone: Zone) {
    for id in ids {
        host.spawn(id, EntityState::npc([1000.0 + id as f32, 0.0, 0.0]).with_zone(zone)).unwrap();
    }
}

fn step(host: &mut Host<u64>, recorder: &mut Recorder<u64>, tick: u32) -> Vec<HostEvent<u64>> {
    host.tick(TICK, &mut ());
    let events: Vec<_> = std::iter::from_fn(|| host.poll_event()).collect();
    events.iter().for_each(|event| recorder.observe(host, event));
    recorder.record(host, TICK * tick).unwrap();
    events
}

fn data_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn data<Id: EntityId>(recorder: &Recorder<Id>) -> Value {
    data_in(&recorder.page("", |id| format!("{id:?}")))
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn leave_for_the_browser(name: &str, page: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("replay");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name).with_extension("html"), page).unwrap();
}

#[test]
fn a_page_has_ranges_targets_leashes_threat_and_causes() {
    let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, ROOMY));
    for tick in 1..=5 {
        step(&mut host, &mut recorder, tick);
    }
    host.report_damage(HERO, WOLF, 40.0).unwrap();
    host.targeting_mut().equip(WOLF, WeaponSlot(200), Weapon::default().with_range(7.0)).unwrap();
    step(&mut host, &mut recorder, 6);

    let data = data(&recorder);
    let last = |track: &str| {
        data["entities"][0][track]["values"].as_array().unwrap().last().unwrap().clone()
    };
    assert_eq!(last("weapons")[0]["range"], 7.0);
    assert_eq!(last("targets")[0], json!({ "entity": 1, "by": "threat" }));
    assert_eq!(last("threat"), json!([{ "source": 1, "threat": 40.0 }]));
    assert_eq!(last("watch")["leashRadius"], 30.0);
    assert_eq!(last("watch")["anchor"], json!([0.0, 0.0, 0.0]));
    assert!(column(&data["moments"], "verb").contains(&json!("notices")));
    // The wolf has not moved, so its position is in the page once.
    assert_eq!(data["entities"][0]["position"]["frames"], json!([0]));
}

#[test]
fn recording_takes_no_event_and_changes_nothing() {
    let (mut recorded, mut plain) = (duel(), duel());
    let mut recorder = Recorder::new(MINUTE, ROOMY);
    for tick in 1..=20 {
        recorded.tick(TICK, &mut ());
        recorder.record(&recorded, TICK * tick).unwrap();
        plain.tick(TICK, &mut ());
    }
    let [seen, expected] = [recorded, plain]
        .map(|mut host| std::iter::from_fn(|| host.poll_event()).collect::<Vec<_>>());
    assert!(!seen.is_empty());
    assert_eq!(seen, expected);
}

#[test]
fn a_host_with_no_pieces_and_any_id_is_recorded() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[repr(align(64))]
    struct Name(&'static str);

    let mut host = Host::<Name>::builder().build().unwrap();
    host.spawn(Name("crate"), EntityState::npc([1.0, 2.0, 3.0])).unwrap();
    let mut recorder = Recorder::new(MINUTE, ROOMY);
    let held = allocation_counter::measure(|| {
        recorder.note(Some(Name("crate")), "lands");
        recorder.record(&host, TICK).unwrap();
    });
    assert_eq!(held.bytes_current, recorder.used_bytes() as i64);
    let data = data_in(&recorder.page("", |name| name.0));
    assert_eq!(data["names"], json!(["crate"]));
    assert_eq!(data["entities"][0]["position"]["values"], json!([[1.0, 2.0, 3.0]]));
}

#[test]
fn only_the_window_is_kept_at_the_interval() {
    let (host, mut recorder) = (duel(), Recorder::new(TICK * 10, ROOMY).with_interval(TICK * 5));
    for tick in 0..=31 {
        recorder.note(None, tick.to_string());
        recorder.record(&host, TICK * tick).unwrap();
    }
    let data = data(&recorder);
    assert_eq!(data["times"], json!([2.5, 3.0]));
    let notes: Vec<_> = (21..=31).map(|tick| json!(tick.to_string())).collect();
    assert_eq!(column(&data["moments"], "text"), notes);
}

#[test]
fn the_cap_holds_in_real_bytes_and_the_oldest_frames_go() {
    type Call<'a> = &'a dyn Fn(&mut Recorder<u64>);
    const CAP: usize = 100_000;
    let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, CAP));
    let (mut held, mut most) = (0, 0);
    for tick in 1..=200 {
        // The frames grow, so that one new frame sometimes takes the room of two.
        add_crowd(&mut host, u64::from(tick) + 10..u64::from(tick) + 11, Zone(0));
        host.report_damage(HERO, WOLF, 1.0).unwrap();
        host.tick(TICK, &mut ());
        let calls: [Call; 4] = [
            &|recorder| recorder.note(None, "x".repeat(tick as usize * 10)),
            &|recorder| recorder.mark_line(HERO, WOLF),
            &|recorder| recorder.observe(&host, &HostEvent::Died(WOLF)),
            &|recorder| recorder.record(&host, TICK * tick).unwrap(),
        ];
        for call in calls {
            held += allocation_counter::measure(|| call(&mut recorder)).bytes_current;
            assert_eq!(held, recorder.used_bytes() as i64);
            most = most.max(held as usize);
        }
    }
    assert!((CAP * 9 / 10..=CAP).contains(&most), "{most}");
    // By now a frame and its note take a little under a quarter of the cap.
    assert_eq!(data(&recorder)["times"], json!([19.7, 19.8, 19.9, 20.0]));
}

#[test]
fn a_frame_larger_than_the_cap_is_refused_and_the_rest_stays() {
    let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, 2000));
    recorder.record(&host, TICK).unwrap();
    add_crowd(&mut host, 10..100, Zone(0));
    let held = allocation_counter::measure(|| {
        let error = recorder.record(&host, TICK * 2).unwrap_err();
        assert!(matches!(error, RecordError::FrameTooLarge { bytes: 2001.., max_bytes: 2000, .. }));
        assert!(error.to_string().contains("the recorder's cap is 2000"), "{error}");
    });
    assert_eq!(held.bytes_current, 0);

    (10..100).for_each(|id| _ = host.despawn(id));
    recorder.record(&host, TICK * 3).unwrap();
    assert_eq!(data(&recorder)["times"], json!([0.1, 0.3]));
}

#[test]
fn a_flood_of_notes_stays_under_the_cap_and_is_reported() {
    let (host, mut recorder) = (duel(), Recorder::new(MINUTE, 2000));
    let held = allocation_counter::measure(|| (0..1000).for_each(|_| recorder.note(None, "again")));
    assert!(held.bytes_current <= 2000);
    assert!(recorder.record(&host, TICK).is_err());
    assert_eq!(recorder.used_bytes(), 0);
    assert_eq!(recorder.record(&host, TICK * 2), Ok(()));
}

#[test]
fn a_zone_or_an_area_takes_the_same_memory_in_any_world() {
    let near = Region::sphere([0.0; 3], 50.0, Metric::default()).unwrap();
    let whole = || Recorder::new(MINUTE, ROOMY);
    for (recorder, crowds_zone) in
        [(whole().with_zone(Zone(0)), Zone(1)), (whole().with_area(Zone(0), near), Zone(0))]
    {
        let [small_bytes, large_bytes] = [11, 5000].map(|end| {
            let (mut host, mut recorder) = (duel(), recorder.clone());
            add_crowd(&mut host, 10..end, crowds_zone);
            host.kill(WOLF);
            let cost = allocation_counter::measure(|| {
                recorder.observe(&host, &HostEvent::Died(10));
                recorder.record(&host, TICK).unwrap();
            });
            assert_eq!(data(&recorder)["names"], json!(["1", "2"]));
            cost.bytes_total
        });
        assert_eq!(small_bytes, large_bytes);
    }
}

#[test]
fn a_zone_reaches_the_corners_of_the_world() {
    let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, ROOMY).with_zone(Zone(7)));
    for (id, corner) in [(3, MAX_COORDINATE), (4, -MAX_COORDINATE)] {
        let state = EntityState::npc([corner; 3]).with_zone(Zone(7)).with_layers(Layers(0));
        host.spawn(id, state.with_facing([0.0; 3])).unwrap();
    }
    step(&mut host, &mut recorder, 1);
    assert_eq!(data(&recorder)["names"], json!(["3", "4"]));
    leave_for_the_browser("corners", &recorder.page("Corners", |id| id));
}

#[test]
fn whoever_despawns_leaves_the_map_with_a_line() {
    let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, ROOMY).with_zone(Zone(0)));
    host.spawn(3, EntityState::new(Kind::Projectile, [0.0; 3])).unwrap();
    recorder.record(&host, TICK).unwrap();
    assert!(host.despawn(HERO) && host.despawn(3));
    step(&mut host, &mut recorder, 2);
    let data = data(&recorder);
    assert_eq!(data["entities"][1]["body"]["values"][1], Value::Null);
    assert_eq!(data["entities"][1]["body"]["frames"], json!([0, 1]));
    assert_eq!(column(&data["moments"], "verb"), ["despawns"]);
}

#[test]
fn recording_an_earlier_time_replaces_what_came_after() {
    let (host, mut recorder) = (duel(), Recorder::new(MINUTE, ROOMY));
    for (tick, note) in [(1, "kept"), (2, "undone"), (3, "undone"), (2, "redone")] {
        recorder.note(None, note);
        recorder.record(&host, TICK * tick).unwrap();
    }
    let data = data(&recorder);
    assert_eq!(data["times"], json!([0.1, 0.2]));
    assert_eq!(column(&data["moments"], "text"), ["kept", "redone"]);
}

#[test]
fn a_despawn_and_an_exit_survive_a_rollback() {
    let play = |rolls_back: bool| {
        let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, ROOMY).with_zone(Zone(0)));
        step(&mut host, &mut recorder, 1);
        let checkpoint = host.checkpoint();
        for _ in 0..=u8::from(rolls_back) {
            host.rewind(&checkpoint).unwrap();
            host.despawn(HERO);
            host.update(WOLF, |wolf| wolf.zone = Zone(1)).unwrap();
            host.kill(WOLF);
            (2..5).for_each(|tick| _ = step(&mut host, &mut recorder, tick));
        }
        data(&recorder)
    };
    let verbs = column(&play(true)["moments"], "verb");
    assert!(verbs.contains(&json!("despawns")) && verbs.contains(&json!("dies")), "{verbs:?}");
    assert_eq!(play(true), play(false));
}

#[test]
fn events_from_the_rest_of_the_world_cannot_fill_a_zones_recorder() {
    let (host, mut recorder) = (duel(), Recorder::new(MINUTE, 4000).with_zone(Zone(0)));
    recorder.record(&host, TICK).unwrap();
    (10..1000).for_each(|id| recorder.observe(&host, &HostEvent::Died(id)));
    assert_eq!(data(&recorder)["moments"], json!([]));
    recorder.record(&host, TICK * 2).unwrap();
    assert_eq!(
        [&data(&recorder)["times"], &data(&recorder)["moments"]],
        [&json!([0.1, 0.2]), &json!([])]
    );
}

#[test]
fn a_page_has_status_casts_and_channels() {
    let config = "[abilities.definitions.bolt]\ncast_seconds = 1\n[abilities.definitions.drain]\nchannel_seconds = 1";
    let mut host = Host::<u64>::builder().config(toml::from_str(config).unwrap()).build().unwrap();
    host.spawn(WOLF, EntityState::npc([0.0; 3])).unwrap();
    host.spawn(HERO, EntityState::player([5.0, 0.0, 0.0])).unwrap();
    let mut recorder = Recorder::new(MINUTE, ROOMY);
    for tick in 1..=25 {
        match tick {
            1 => host
                .abilities_mut(&mut ())
                .activate(&Activation::new("bolt", HERO).on(WOLF))
                .unwrap(),
            15 => host
                .abilities_mut(&mut ())
                .activate(&Activation::new("drain", HERO).on(WOLF))
                .unwrap(),
            20 => host.set_status(HERO, Status::STUNNED).unwrap(),
            _ => {}
        }
        step(&mut host, &mut recorder, tick);
    }
    let held = allocation_counter::measure(|| std::mem::forget(recorder.clone()));
    assert_eq!(held.bytes_current, recorder.used_bytes() as i64);

    let data = data(&recorder);
    let cast = |ability, is_channel, ends| json!({ "ability": ability, "isChannel": is_channel, "ends": ends, "point": null });
    let hero = &data["entities"][1];
    assert_eq!(
        hero["cast"]["values"],
        json!([cast("bolt", false, 1.0), null, cast("drain", true, 2.4), null])
    );
    assert_eq!(hero["targets"]["values"][0], json!([{ "entity": 0, "by": "cast" }]));
    assert_eq!(hero["body"]["values"][1]["status"], json!(["rooted", "disarmed", "silenced"]));
    assert_eq!(
        column(&data["moments"], "verb"),
        ["starts", "finishes", "starts", "channels", "loses"]
    );
    leave_for_the_browser(
        "casts",
        &recorder.page("Casts", |id| if id == HERO { "Hero" } else { "Wolf" }),
    );
}

/// In a wide world, a wolf changes its target several times between two frames, and is then pulled past its leash.
#[test]
fn every_switch_between_sparse_frames_has_its_line() {
    let (mut host, mut recorder) =
        (duel(), Recorder::new(Duration::MAX, ROOMY).with_interval(TICK * 5));
    host.spawn(3, EntityState::npc([5000.0, 5000.0, 0.0])).unwrap();
    let raiders = 10..22;
    raiders
        .clone()
        .for_each(|id| host.spawn(id, EntityState::player([3.0, id as f32 - 16.0, 0.0])).unwrap());
    for tick in 1..=1000 {
        if tick < 990 {
            let raider = raiders.clone().cycle().nth(tick as usize).unwrap();
            let lead =
                host.threat().highest(WOLF).map_or(0.0, |top| host.threat().threat(WOLF, top));
            let behind = lead - host.threat().threat(WOLF, raider);
            host.report_damage(raider, WOLF, behind + 10.0).unwrap();
        } else if tick == 990 {
            host.set_position(WOLF, [40.0, 0.0, 0.0]).unwrap();
        }
        (0..2).for_each(|nth| recorder.note(None, format!("note {tick}.{nth}")));
        step(&mut host, &mut recorder, tick);
    }
    let verbs = column(&data(&recorder)["moments"], "verb");
    assert_eq!(verbs.iter().filter(|verb| *verb == "turns to").count(), 989);
    assert!(verbs.contains(&json!("passes its leash")));
    let name_of = |id| if id == WOLF { "Wolf".into() } else { format!("Raider {id}") };
    leave_for_the_browser("switches", &recorder.page("Switches", name_of));
}

#[test]
fn extreme_numbers_are_clamped_or_refused() {
    let (mut host, mut recorder) = (duel(), Recorder::new(Duration::MAX, usize::MAX));
    host.report_damage(HERO, WOLF, 1e200).unwrap();
    let health = |id| Some(if id == WOLF { f32::NAN } else { f32::INFINITY });
    recorder.record_with_health(&host, Duration::MAX, health).unwrap();
    assert_eq!(recorder.mark_circle(HERO, [0.0; 3], -1.0), Err(GeometryError::Radius(-1.0)));
    let data = data(&recorder);
    assert_eq!(data["entities"][0]["health"]["values"], json!([null]));
    assert_eq!(data["entities"][1]["health"]["values"], json!([1.0]));
    assert!(data["entities"][0]["threat"]["values"][0][0]["threat"].is_number());
    leave_for_the_browser("extreme", &recorder.page("Extreme", |id| id));

    let mut nothing = Recorder::new(Duration::ZERO, 0);
    assert!(nothing.record(&host, Duration::ZERO).is_err());
    let page = nothing.page("Empty", |id| id);
    assert_eq!(data_in(&page)["times"], json!([]));
    leave_for_the_browser("empty", &page);
}

#[test]
fn names_notes_and_the_title_stay_text() {
    let (mut host, mut recorder) = (duel(), Recorder::new(MINUTE, ROOMY));
    let tags = recorder.page("", |id| id).matches('<').count();
    for tick in 1..=20 {
        host.report_damage(HERO, WOLF, 5.0).unwrap();
        step(&mut host, &mut recorder, tick);
    }
    let note = "<!--<script><img src=x onerror=alert(1)>\"\\\u{2028}";
    recorder.note(Some(HERO), note);
    let page = recorder.page(HOSTILE, |id| if id == HERO { HOSTILE } else { "Wolf" });
    assert_eq!(page.matches('<').count(), tags);
    let data = data_in(&page);
    assert_eq!([&data["title"], &data["names"][1]], [HOSTILE; 2]);
    assert_eq!(column(&data["moments"], "text").last().unwrap(), note);
    leave_for_the_browser("hostile", &page);
}

#[test]
fn the_page_loads_nothing_and_parses_no_markup() {
    let page = Recorder::<u64>::new(MINUTE, ROOMY).page("", |id| id);
    assert!(page.contains("default-src 'none'"));
    for loads in ["src=", "href=", "url(", "@import", "fetch("] {
        assert!(!page.contains(loads), "{loads}");
    }
    for parses_markup in ["innerHTML", "outerHTML", "insertAdjacentHTML", "document.write"] {
        assert!(!page.contains(parses_markup), "{parses_markup}");
    }
}

#[test]
fn thousands_in_two_zones_with_y_up_make_a_small_page() {
    let (mut host, mut recorder) = (host(Axis::Y), Recorder::new(MINUTE, ROOMY));
    let place = |id: u64| [(id % 100) as f32 * 10.0, (id / 100) as f32 * 10.0];
    for id in 0..4000 {
        host.spawn(id, EntityState::npc(xz(place(id)))).unwrap();
    }
    host.spawn(9000, EntityState::npc([0.0; 3]).with_zone(Zone(5))).unwrap();
    let players = (4000..4040).map(|id| (id, place((id - 4000) * 97)));
    for (id, at) in players.clone() {
        host.spawn(id, EntityState::player(xz(at))).unwrap();
    }
    for tick in 1..=15 {
        let walked = players.clone().map(|(id, [x, z])| (id, xz([x + tick as f32, z + 4.0])));
        host.set_positions(walked).unwrap();
        host.tick(TICK, &mut ());
        // No event is handed over, so the page has to find the changes itself.
        recorder.record(&host, TICK * tick).unwrap();
    }
    let page = recorder.page("Crowd", |id| format!("unit {id}"));
    assert!(page.len() < 4041 * 700, "{}", page.len());
    leave_for_the_browser("crowd", &page);
}

#[test]
fn a_page_knows_that_x_is_up() {
    let (mut host, mut recorder) = (host(Axis::X), Recorder::new(MINUTE, ROOMY));
    let places =
        [("origin", [0.0; 3]), ("along y", [70.0, 50.0, 0.0]), ("along z", [-70.0, 0.0, 50.0])];
    for (id, (_, position)) in (0..).zip(places) {
        host.spawn(id, EntityState::npc(position)).unwrap();
    }
    step(&mut host, &mut recorder, 1);
    assert_eq!(data(&recorder)["upAxis"], 0);
    leave_for_the_browser("sideways", &recorder.page("Sideways", |id| places[id as usize].0));
}
