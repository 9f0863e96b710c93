//! What a cast can be beside a plain wait: hasted, channelled, paid for early, pushed back, or stored as charges.

use std::collections::BTreeMap;

use crate::support::*;

/// The game's state is the channel tick of each effect so far.
type Mage = Host<u64, Plain<Vec<u32>>>;

fn builder_of(config: &str) -> HostBuilder<u64, Plain<Vec<u32>>> {
    Mage::builder()
        .config(toml::from_str(config).unwrap())
        .effect_fn(|ticks, _, cast| ticks.push(cast.channel_tick))
}

/// Player 1 has 100 mana, and a mob stands 10 away.
fn with_mana(builder: HostBuilder<u64, Plain<Vec<u32>>>) -> Mage {
    let mut host = populate(builder, [player(0.0), npc(10.0)]);
    host.set_attribute(1, "mana", 100.0).unwrap();
    host
}

fn mage(config: &str) -> Mage {
    with_mana(builder_of(config))
}

fn cast(host: &mut Mage, ability: &str) -> Result<(), ActivationError<u64>> {
    host.abilities_mut(&mut Vec::new()).activate(&Activation::new(ability, 1).on(2))
}

fn pass(host: &mut Mage, seconds: f64) -> Vec<u32> {
    let mut effects = Vec::new();
    host.tick(secs(seconds), &mut effects);
    effects
}

fn cast_events(host: &mut Mage) -> Vec<CastEvent<u64>> {
    let of_cast = |event| if let HostEvent::Cast(event) = event { Some(event) } else { None };
    events(host).into_iter().filter_map(of_cast).collect()
}

fn failure(host: &mut Mage) -> Option<AbilityRefusal> {
    let reason =
        |event| if let CastEvent::Failed { reason, .. } = event { Some(reason) } else { None };
    cast_events(host).into_iter().find_map(reason)
}

const BOLT: &str = "abilities.policies.enemy = { range = 12 }
    [abilities.definitions.bolt]
    policy = 'enemy'
    cast_seconds = 3
    cooldown_seconds = 6
    shared_cooldowns.global = 1.5
    costs = [{ attribute = 'mana', amount = 30 }]
";

#[test]
fn haste_shortens_a_cast() {
    let mut host = with_mana(
        builder_of(BOLT).tuning_fn(|_, tuning| tuning.cast_time = tuning.cast_time.div_f64(1.5)),
    );
    cast(&mut host, "bolt").unwrap();
    let started = CastEvent::started(1, AbilityId::of("bolt"), Some(2), 0, false, secs(2.0), None);
    assert_eq!(cast_events(&mut host), [started]);
    assert_eq!((pass(&mut host, 1.999), pass(&mut host, 0.001)), (vec![], vec![0]));
}

#[test]
fn tuning_takes_every_number_down_to_nothing_and_survives_bad_ones() {
    let tuned = |range, cost| {
        with_mana(builder_of(BOLT).tuning_fn(move |_, tuning| {
            (tuning.cast_time, tuning.cooldown, tuning.range) =
                (Duration::ZERO, Duration::ZERO, Some(range));
            tuning.shared_cooldowns_mut().for_each(|(_, time)| *time = Duration::ZERO);
            tuning.costs_mut().for_each(|(_, amount)| *amount = cost);
        }))
    };
    for (cost, mana_left) in [(0.0, 100.0), (-5.0, 100.0), (f64::NAN, 40.0), (45.0, 10.0)] {
        let mut host = tuned(f32::NAN, cost);
        assert_eq!([cast(&mut host, "bolt"), cast(&mut host, "bolt")], [Ok(()), Ok(())]);
        assert_eq!((host.casting(1), host.attribute(1, "mana")), (None, Some(mana_left)));
    }
    assert_eq!(cast(&mut tuned(-1.0, 0.0), "bolt"), Err(ActivationError::OutOfRange(10.0)));
    assert_eq!(cast(&mut tuned(f32::INFINITY, 0.0), "bolt"), Ok(()));
}

const DRAIN: &str = "abilities.policies.enemy = { range = 12 }
    [abilities.definitions.drain]
    policy = 'enemy'
    channel_seconds = 3
    channel_ticks = 3
    cooldown_seconds = 10
    source.at_least.mana = 80
    costs = [{ attribute = 'mana', amount = 30 }]
";

#[test]
fn a_channel_has_its_ticks_at_any_tick_rate_and_pays_once() {
    for (rate, cast_seconds) in [(7.0, 0), (60.0, 0), (0.2, 0), (7.0, 1), (0.2, 1)] {
        let mut host = mage(&format!("{DRAIN}cast_seconds = {cast_seconds}"));
        cast(&mut host, "drain").unwrap();
        let effects: Vec<_> =
            (0..(5.0 * rate) as u32).flat_map(|_| pass(&mut host, 1.0 / rate)).collect();
        assert_eq!((effects, host.attribute(1, "mana")), (vec![1, 2, 3], Some(70.0)), "{rate}");
        let events = cast_events(&mut host);
        assert!(matches!(
            events[..],
            [CastEvent::Started { .. }, CastEvent::Channelling { .. }, CastEvent::Finished { .. }]
        ));
    }
}

#[test]
fn an_interrupted_channel_has_had_its_ticks_and_keeps_its_cost_and_cooldown() {
    let mut host = mage(DRAIN);
    cast(&mut host, "drain").unwrap();
    assert_eq!(pass(&mut host, 2.5), [1, 2]);
    assert!(host.interrupt(1) && pass(&mut host, 1.0).is_empty());
    assert_eq!(
        (host.attribute(1, "mana"), host.cooldown_left(1, "drain")),
        (Some(70.0), secs(6.5))
    );
}

#[test]
fn each_tick_of_a_channel_is_judged() {
    let mut host = mage(DRAIN);
    cast(&mut host, "drain").unwrap();
    assert_eq!(pass(&mut host, 1.0), [1]);
    host.set_position(2, at(13.0)).unwrap();
    assert_eq!(
        (pass(&mut host, 1.0), failure(&mut host)),
        (vec![], Some(AbilityRefusal::OutOfRange))
    );
}

#[test]
fn a_channel_that_is_hasted_to_nothing_still_has_every_tick() {
    let mut host =
        with_mana(builder_of(DRAIN).tuning_fn(|_, tuning| tuning.channel_time = Duration::ZERO));
    cast(&mut host, "drain").unwrap();
    assert_eq!(pass(&mut host, 0.0), [1, 2, 3]);
}

#[test]
fn pushback_moves_the_end_of_a_cast_and_squeezes_a_channel() {
    let mut host = mage(BOLT);
    assert!(!host.set_cast_time_left(1, secs(1.0)));
    cast(&mut host, "bolt").unwrap();
    assert!(host.set_cast_time_left(1, secs(3.5)));
    assert_eq!(cast_events(&mut host)[1], CastEvent::moved(1, AbilityId::of("bolt"), secs(3.5)));
    assert_eq!((pass(&mut host, 3.4), pass(&mut host, 0.1)), (vec![], vec![0]));

    let mut host = mage(DRAIN);
    cast(&mut host, "drain").unwrap();
    assert_eq!(pass(&mut host, 1.0), [1]);
    assert!(host.set_cast_time_left(1, secs(1.0)));
    assert_eq!(
        [0.49, 0.01, 0.5].map(|seconds| pass(&mut host, seconds)),
        [vec![], vec![2], vec![3]]
    );
}

const DASH: &str = "abilities.definitions.dash = { charges = 2, cooldown_seconds = 10 }";

#[test]
fn charges_come_back_one_by_one() {
    let mut host = mage(DASH);
    cast(&mut host, "dash").unwrap();
    pass(&mut host, 1.0);
    assert_eq!((host.cooldown_left(1, "dash"), cast(&mut host, "dash")), (Duration::ZERO, Ok(())));
    assert_eq!(cast(&mut host, "dash"), Err(ActivationError::OnCooldown(secs(9.0))));
    for (wait, left, next_in) in [(8.5, 0, 0.5), (7.5, 1, 3.0), (3.0, 2, 0.0)] {
        pass(&mut host, wait);
        assert_eq!(host.charges(1, "dash"), Some(Charges::new(left, secs(next_in))));
    }
    assert_eq!(host.charges(1, "blink"), None);
}

#[test]
fn charges_follow_a_set_cooldown_a_reset_and_a_new_config() {
    let mut host = mage(DASH);
    host.set_cooldown(1, "dash", secs(4.0)).unwrap();
    assert_eq!(host.charges(1, "dash"), Some(Charges::new(0, secs(4.0))));
    host.reconfigure(toml::from_str(&DASH.replace("charges = 2", "charges = 3")).unwrap()).unwrap();
    assert_eq!(host.charges(1, "dash"), Some(Charges::new(1, secs(4.0))));
    assert!(host.reset_cooldown(1, "dash"));
    assert_eq!(host.charges(1, "dash"), Some(Charges::new(3, Duration::ZERO)));
}

#[test]
fn a_cast_that_pays_at_its_start_lands_though_the_mana_has_gone() {
    let splurge =
        "\n[abilities.definitions.splurge]\ncosts = [{ attribute = 'mana', amount = 70 }]";
    let mut host = mage(&format!("{BOLT}pay_at = 'start'{splurge}"));
    assert_eq!([cast(&mut host, "bolt"), cast(&mut host, "splurge")], [Ok(()), Ok(())]);
    assert_eq!((pass(&mut host, 3.0), host.attribute(1, "mana")), (vec![0], Some(0.0)));
}

#[test]
fn an_instant_ability_can_wait_for_the_cast() {
    let mut host = mage(&format!("{BOLT}[abilities.definitions.kick]\nwhile_casting = false"));
    assert_eq!([cast(&mut host, "kick"), cast(&mut host, "bolt")], [Ok(()), Ok(())]);
    assert_eq!(cast(&mut host, "kick"), Err(ActivationError::AlreadyCasting("bolt".into())));
}

#[test]
fn a_cast_that_stops_weapons_has_no_swing_in_it() {
    let mut host = mage(&format!(
        "targeting = {{ range = 12, rescan_seconds = 9 }}\n{BOLT}stops_weapons = true"
    ));
    host.targeting_mut().attach(1).unwrap();
    cast(&mut host, "bolt").unwrap();
    let swings = [(); 6].map(|()| host.tick(secs(0.5), &mut Vec::new()).attacks);
    assert_eq!(swings, [0, 0, 0, 0, 0, 1]);
}

#[test]
fn a_cast_fails_at_once_when_its_target_hides_and_by_the_next_tick_in_another_zone() {
    let mut host = mage(BOLT);
    cast(&mut host, "bolt").unwrap();
    host.hide(2, 1).unwrap();
    assert_eq!(failure(&mut host), Some(AbilityRefusal::TargetNotFound));

    for (movers, reason) in [
        (&[1][..], Some(AbilityRefusal::TargetNotFound)),
        (&[2], Some(AbilityRefusal::TargetNotFound)),
        (&[1, 2], None),
    ] {
        let mut host = mage(BOLT);
        cast(&mut host, "bolt").unwrap();
        movers.iter().for_each(|&id| host.update(id, |state| state.zone = Zone(5)).unwrap());
        let mut twin = builder_of(BOLT).build().unwrap();
        twin.restore(&host.snapshot()).unwrap();
        for host in [&mut host, &mut twin] {
            pass(host, 0.1);
            assert_eq!(failure(host), reason);
        }
    }
}

#[test]
fn without_a_host_a_cast_fails_once_its_target_is_in_another_zone() {
    let mut abilities =
        Abilities::new(toml::from_str::<HostConfig>(BOLT).unwrap().abilities.unwrap()).unwrap();
    let mut world = BTreeMap::from([(1, player(0.0)), (2, npc(1.0))]);
    let free = |_: &(), tuning: &mut Tuning<'_, u64>| {
        tuning.costs_mut().for_each(|(_, amount)| *amount = 0.0)
    };
    abilities
        .caster(&mut world, AbilitySeams::<u64>::new().with_tuning(&free), &mut ())
        .activate(&Activation::new("bolt", 1).on(2))
        .unwrap();
    world.insert(2, npc(1.0).with_zone(Zone(1)));
    abilities
        .caster(&mut world, AbilitySeams::<u64>::new().with_tuning(&free), &mut ())
        .run_queued();
    assert_eq!(abilities.casting(1), None);
}

#[test]
fn a_cast_that_is_not_judged_again_lands_wherever_its_target_goes() {
    let config = BOLT.replace("range = 12", "range = 12, judge_again = false");
    let mut host = mage(&config);
    cast(&mut host, "bolt").unwrap();
    host.hide(2, 1).unwrap();
    host.update(2, |state| (state.position, state.status) = (at(99.0), Status::UNTARGETABLE))
        .unwrap();
    host.set_attribute(1, "mana", 10.0).unwrap();
    assert_eq!((pass(&mut host, 3.0), host.attribute(1, "mana")), (vec![0], Some(0.0)));

    let endings: [fn(&mut Mage); 3] = [
        |host| _ = host.kill(2),
        |host| host.set_status(1, Status::SILENCED).unwrap(),
        |host| host.update(2, |state| state.zone = Zone(1)).unwrap(),
    ];
    for ending in endings {
        let mut host = mage(&config);
        cast(&mut host, "bolt").unwrap();
        ending(&mut host);
        assert!(pass(&mut host, 3.0).is_empty() && failure(&mut host).is_some());
    }
}

#[test]
fn a_policy_has_a_minimum_range_and_layers() {
    let refusal = |keys| cast(&mut mage(&BOLT.replace("range = 12", keys)), "bolt").err();
    assert_eq!(refusal("min_range = 10"), None);
    assert_eq!(refusal("min_range = 10.5"), Some(ActivationError::TooClose(10.0)));
    assert_eq!(refusal("layer_mask = 2"), Some(ActivationError::WrongLayer(2)));
    assert_names(
        builder_of(&BOLT.replace("range = 12", "range = 12, min_range = 13")).build(),
        "min_range",
    );
}

#[test]
fn a_far_point_is_moved_to_the_range_and_the_start_gives_it() {
    let mut host =
        mage(&BOLT.replace("range = 12", "range = 10, needs_point = true, clamp_point = true"));
    host.abilities_mut(&mut Vec::new())
        .activate(&Activation::new("bolt", 1).at([60.0, 80.0, 0.0]))
        .unwrap();
    let [CastEvent::Started { point: Some(point), .. }] = cast_events(&mut host)[..] else {
        panic!("no start")
    };
    assert_eq!((point.get(), pass(&mut host, 3.0)), ([6.0, 8.0, 0.0], vec![0]));
}

#[test]
fn a_client_can_be_told_which_shared_cooldown_is_in_the_way_unless_that_betrays_a_target() {
    let mut host = mage(BOLT);
    host.set_shared_cooldown(1, "global", secs(1.0)).unwrap();
    let told = |host: &mut Mage| {
        let error = cast(host, "bolt").unwrap_err();
        let detail = host
            .refusal_for_client(&Activation::new("bolt", 1).on(2), &error, &Vec::new())
            .with_detail(&error);
        (detail.reason, detail.shared_cooldown, detail.time_left)
    };
    assert_eq!(told(&mut host), (AbilityRefusal::OnCooldown, Some("global".into()), secs(1.0)));
    host.hide(2, 1).unwrap();
    assert_eq!(told(&mut host), (AbilityRefusal::TargetNotFound, None, Duration::ZERO));
}

#[test]
fn bad_counts_are_named() {
    for key in ["channel_ticks = 0", "channel_ticks = 1025", "charges = 0"] {
        let name = key.split(' ').next().unwrap();
        assert_names(builder_of(&format!("{BOLT}{key}")).build(), name);
    }
}

#[test]
fn a_clamped_point_stays_where_it_was_put() {
    let mut host =
        mage(&BOLT.replace("range = 12", "range = 10, needs_point = true, clamp_point = true"));
    host.abilities_mut(&mut Vec::new()).activate(&Activation::new("bolt", 1).at(at(30.0))).unwrap();
    host.set_position(1, at(-50.0)).unwrap();
    assert_eq!(
        (pass(&mut host, 3.0), failure(&mut host)),
        (vec![], Some(AbilityRefusal::OutOfRange))
    );
}

#[test]
fn a_game_can_test_its_tuning_alone() {
    let bolt = Ability::new()
        .with_cast_time(secs(3.0))
        .with_cost("mana", 30.0)
        .with_shared_cooldown("global", secs(1.5));
    let mut tuning = Tuning::new("bolt", &bolt, 1_u64);
    assert_eq!((tuning.cast_time, tuning.range), (secs(3.0), None));
    assert_eq!(tuning.costs_mut().next(), Some(("mana", &mut 30.0)));
    assert_eq!(tuning.shared_cooldowns_mut().next(), Some(("global", &mut secs(1.5))));
}
