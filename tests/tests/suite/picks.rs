//! Abilities that choose their own targets, and mobs that cast them.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use crate::support::*;

/// The game's state is the ability and the target of each effect so far.
type Log = Vec<(String, Option<u64>)>;
type Boss = Host<u64, Plain<Log>>;

fn builder_of(config: &str) -> HostBuilder<u64, Plain<Log>> {
    let builder =
        Boss::builder().threat(Default::default()).config(toml::from_str(config).unwrap());
    builder.effect_fn(|log, _, cast| log.push((cast.ability.into(), cast.target)))
}

fn spell(pick: &str) -> String {
    format!(
        "threat = {{}}
        abilities.policies.enemy = {{ targets = ['hostile'], range = 30 }}
        abilities.definitions.spell = {{ policy = 'enemy', pick = {{ {pick} }} }}"
    )
}

fn by_boss() -> Activation<u64> {
    Activation::new("spell", 1)
}

fn cast(host: &mut Boss) -> Result<u64, ActivationError<u64>> {
    let mut log = Vec::new();
    host.abilities_mut(&mut log).activate(&by_boss()).map(|()| log[0].1.unwrap())
}

/// The boss faces along x. By threat the order is 3, 2, 4, 5, and 5 is out of range.
fn fight(builder: HostBuilder<u64, Plain<Log>>) -> Boss {
    let side = |x, y| placed(blue(0.0), [x, y, 0.0]);
    let boss = red(0.0).with_facing([1.0, 0.0, 0.0]);
    let mut host = populate(
        builder.hostility(TeamHostility),
        [boss, side(0.0, 5.0), side(9.0, 9.0), side(20.0, 1.0), blue(31.0), red(1.0)],
    );
    for (id, threat, health) in [(2, 50.0, 70.0), (3, 90.0, 80.0), (4, 30.0, 20.0), (5, 10.0, 5.0)]
    {
        host.threat_mut().add(1, id, threat).unwrap();
        host.set_attribute(id, "health", health).unwrap();
    }
    host
}

#[test]
fn each_source_and_each_order_picks_its_own() {
    for (pick, expected) in [
        ("", 3),
        ("from = 'threat'", 3),
        ("from = 'threat', skip_target = true", 2),
        ("from = 'nearby'", 2),
        ("from = 'threat', by = 'nearest'", 2),
        ("from = 'nearby', by = 'farthest'", 4),
        ("from = 'nearby', by = 'aim'", 4),
        ("from = 'nearby', by = { lowest = 'health' }", 4),
        ("From = 'Nearby', By = { Highest = 'health' }", 3),
        ("from = { provider = 'marks' }", 4),
    ] {
        let marks =
            |_: &Log, _: &ProviderCall<'_, u64>| ProviderAnswer::success("marks", [6, 5, 99, 4, 2]);
        for builder in [builder_of(&spell(pick)), builder_of(&spell(pick)).index(LinearScan::new())]
        {
            let mut host = fight(builder.provider_fn("marks", marks));
            let checksum = host.checksum();
            assert_eq!(host.pick(&by_boss(), &Vec::new()), Ok(expected), "{pick}");
            assert_eq!(host.explain_pick(&by_boss(), &Vec::new()).unwrap().picked, Some(expected));
            assert_eq!((host.checksum(), cast(&mut host)), (checksum, Ok(expected)), "{pick}");
        }
    }
}

#[test]
fn a_named_target_outranks_the_pick() {
    let (mut host, mut log) = (fight(builder_of(&spell(""))), Vec::new());
    host.abilities_mut(&mut log).activate(&by_boss().on(4)).unwrap();
    assert_eq!(log[0].1, Some(4));
}

#[test]
fn its_target_is_a_taunt_then_an_order_then_the_selection_then_threat() {
    let builder = builder_of(&spell("from = 'target'")).targeting(Default::default());
    let mut host = fight(builder.target_selection(Default::default()));
    host.selection_mut(&Vec::new()).select(1, 2).unwrap();
    assert_eq!(cast(&mut host), Ok(2));
    host.targeting_mut().attach(1).unwrap();
    host.targeting_mut().give_order(1, AttackOrder::on(4)).unwrap();
    assert_eq!(cast(&mut host), Ok(4));
    host.threat_mut().taunt(1, 3, secs(1.0)).unwrap();
    assert_eq!(cast(&mut host), Ok(3));
}

#[test]
fn with_nobody_to_pick_nothing_is_paid_and_the_explanation_says_why() {
    let config = spell("from = 'threat', skip_target = true, by = { lowest = 'mana' }").replace(
        "policy = 'enemy',",
        "policy = 'enemy', cooldown_seconds = 5, costs = [{ attribute = 'mana', amount = 1 }],",
    );
    let mut host = fight(builder_of(&config));
    host.set_attribute(1, "mana", 1.0).unwrap();
    host.set_status(2, Status::SPARED).unwrap();
    assert_eq!(cast(&mut host), Err(ActivationError::NobodyToPick));
    assert_eq!(
        (host.attribute(1, "mana"), host.cooldown_left(1, "spell")),
        (Some(1.0), Duration::ZERO)
    );
    assert_eq!(
        host.explain_pick(&by_boss(), &Vec::new()).unwrap().to_string(),
        "picks nobody
  not 2: it is spared, as damage would wake it
  not 3: it is the source's own target
  not 4: it lacks the attribute to rank it by
  not 5: the target is out of range, at 31.0"
    );
}

#[test]
fn a_pick_that_needs_a_point_aims_where_its_choice_stands() {
    let config = spell("from = 'nearby'")
        .replace("range = 30", "range = 30, needs_point = true")
        .replace("pick =", "cast_seconds = 1, pick =");
    let mut host = fight(builder_of(&config));
    host.abilities_mut(&mut Vec::new()).activate(&by_boss()).unwrap();
    assert_eq!(
        host.casting(1).map(|(cast, _)| (cast.target, cast.point())),
        Some((None, Some([0.0, 5.0, 0.0])))
    );
}

fn raid_of_forty(seed: u64) -> Boss {
    let config = spell("from = 'threat', skip_target = true, by = 'random', kinds = ['player']")
        .replace(
            "threat = {}",
            &format!("threat.max_entries_per_holder = 100\nabilities.seed = {seed}"),
        );
    let pets = (2..12).map(|owner| npc(3.0).with_owner(owner));
    let builder = builder_of(&config).hostility(TeamHostility);
    let raid = (0..40).map(|_| player(5.0)).chain(pets).map(|state| state.with_team(Team(7)));
    let mut host = populate(builder, [red(0.0)].into_iter().chain(raid));
    (2..52).for_each(|id| _ = host.threat_mut().add(1, id, 100.0 - id as f64).unwrap());
    host
}

#[test]
fn a_random_pick_takes_each_player_but_the_tank_about_equally_often() {
    let (mut host, mut counts) = (raid_of_forty(0), BTreeMap::<u64, u32>::new());
    for _ in 0..7800 {
        let marker = host.pick(&by_boss(), &Vec::new());
        assert_eq!(cast(&mut host), marker);
        *counts.entry(marker.unwrap()).or_default() += 1;
    }
    assert!(counts.keys().copied().eq(3..42), "{counts:?}");
    assert!(counts.values().all(|count| (150..250).contains(count)), "{counts:?}");
}

#[test]
fn random_picks_follow_the_seed_and_are_saved() {
    let picks = |host: &mut Boss| [(); 12].map(|()| cast(host).unwrap());
    let (mut host, mut twin) = (raid_of_forty(0), raid_of_forty(0));
    assert_ne!(picks(&mut host), picks(&mut raid_of_forty(1)));
    let checkpoint = host.checkpoint();
    twin.restore(&HostSnapshot::from_bytes(&host.snapshot().to_bytes().unwrap()).unwrap()).unwrap();
    let next = picks(&mut host);
    host.rewind(&checkpoint).unwrap();
    assert_eq!([picks(&mut twin), picks(&mut host)], [next; 2]);
}

#[test]
fn without_a_host_it_picks_nearby_or_from_a_provider_and_asks_about_the_best_first() {
    let policy = AbilityPolicy::new().with_targets([Affinity::Hostile]).with_line_of_sight(true);
    let ability = |from| Ability::new().with_policy("enemy").with_pick(Pick::new(from));
    let options = (AbilityOptions::default().with_policy("enemy", policy))
        .with_ability("spell", ability(PickFrom::Nearby))
        .with_ability("mark", ability(PickFrom::Provider("marks".into())));
    let mut abilities = Abilities::new(options).unwrap();
    let mut world: BTreeMap<_, _> =
        (2..300).map(|id| (id, npc(id as f32))).chain([(1, player(0.0))]).collect();
    let mut providers = Providers::<u64>::new();
    providers.insert("marks", |_: &(), _: &ProviderCall<'_, u64>| {
        ProviderAnswer::success("marks", [7, 250, 200])
    });
    let asked = RefCell::new(Vec::new());
    let wall = |_: &(), pair: &Pair<u64>| {
        asked.borrow_mut().push(pair.target);
        pair.target >= 100
    };
    let mut game = ();
    let seams = AbilitySeams::<u64>::new().with_line_of_sight(&wall);
    let caster = abilities.caster(&mut world, seams.with_providers(&providers), &mut game);
    assert_eq!((caster.pick(&by_boss()), asked.take()), (Ok(100), (2..=100).collect()));
    assert_eq!((caster.pick(&Activation::new("mark", 1)), asked.take()), (Ok(250), vec![7, 250]));

    let caster = abilities.caster(&mut world, AbilitySeams::<u64>::new(), &mut game);
    assert_names(caster.pick(&Activation::new("mark", 1)), "no provider named `marks`");
}

#[test]
fn a_bad_pick_or_list_is_named() {
    for (pick, cause) in [
        ("from = 'party'", "`nearby`"),
        ("by = { lowst = 'health' }", "lowst"),
        ("by = { lowest = 'a', highest = 'b' }", "one key"),
        ("kinds = ['players']", "players"),
        ("form = 'threat'", "form"),
    ] {
        assert_names(toml::from_str::<HostConfig>(&spell(pick)), cause);
    }
    assert_names(
        builder_of(&spell("from = { provider = 'party' }")).build(),
        "spell.pick names the provider `party`",
    );
    let config = spell("from = 'threat'").replace("threat = {}", "");
    assert_names(
        Host::<u64>::builder().config(toml::from_str(&config).unwrap()).build(),
        "spell.pick needs",
    );
    let config = format!("engagement.profiles.imp.casts = ['spell', 'spel']\n{}", spell(""));
    assert_names(
        builder_of(&config).build(),
        "engagement.profiles.imp.casts names the ability `spel`",
    );
}

#[test]
fn a_pick_reads_back_as_it_was_written() {
    let config: HostConfig = toml::from_str(&spell(
        "from = { provider = 'p' }, by = 'aim', kinds = ['npc', { custom = 7 }]",
    ))
    .unwrap();
    let pick = Pick::new(PickFrom::Provider("p".into()))
        .with_by(PickBy::Aim)
        .with_kinds([Kind::Npc, Kind::Custom(7)]);
    let options = config.abilities.unwrap();
    assert_eq!(options.ability("spell").unwrap().pick(), Some(&pick));
    assert_eq!(toml::from_str(&toml::to_string(&options).unwrap()), Ok(options.clone()));
    assert_eq!(
        serde_json::from_str::<AbilityOptions>(&serde_json::to_string(&options).unwrap()).unwrap(),
        options
    );
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&options).unwrap()), Ok(options));
}

const CASTER: &str = "threat = {}
    targeting = { range = 2, sources = ['threat'] }
    engagement = { auto_watch_npcs = true, casts = ['mend', 'bolt'] }
    [abilities]
    policies.enemy = { targets = ['hostile'], range = 30 }
    policies.friend = { targets = ['self', 'friendly'], range = 30 }
    definitions.bolt = { policy = 'enemy', cast_seconds = 1, shared_cooldowns = { global = 1.5, fire = 0 }, costs = [{ attribute = 'mana', amount = 10 }] }
    definitions.mend = { policy = 'friend', cooldown_seconds = 60, target.at_most.health = 50, pick = { from = 'nearby', by = { lowest = 'health' } } }
";

/// Player 2 pulls mob 1 from 40 away. Mob 3 stands by.
fn pulled_caster() -> Boss {
    let mut host = populate(builder_of(CASTER), [npc(40.0), player(0.0), npc(45.0)]);
    host.set_attribute(1, "mana", 50.0).unwrap();
    host.report_damage(2, 1, 1.0).unwrap();
    host
}

/// The mob walks 1 in each tenth of a second. Gives where it ends, and what it has cast.
fn chase(host: &mut Boss, seconds: u32) -> (f32, Log) {
    let mut log = Vec::new();
    for _ in 0..10 * seconds {
        let (x, range) =
            (host.entity(1).unwrap().position[0], host.approach(1, &log).unwrap().range);
        host.set_position(1, at(x.min(range).max(x - 1.0))).unwrap();
        host.tick(secs(0.1), &mut log);
    }
    (host.entity(1).unwrap().position[0].round(), log)
}

#[test]
fn a_caster_stands_off_and_closes_in_when_it_is_silenced() {
    let mut host = pulled_caster();
    assert_eq!(chase(&mut host, 5), (30.0, vec![("bolt".into(), Some(2)); 3]));
    host.set_status(1, Status::SILENCED).unwrap();
    assert_eq!(chase(&mut host, 5), (2.0, vec![]));
}

#[test]
fn a_caster_closes_in_when_its_school_is_locked_out() {
    let mut host = pulled_caster();
    host.set_shared_cooldown(1, "fire", secs(6.0)).unwrap();
    assert_eq!(chase(&mut host, 5), (2.0, vec![]));
}

#[test]
fn a_caster_closes_in_when_it_is_out_of_mana() {
    let (x, log) = chase(&mut pulled_caster(), 15);
    assert_eq!((x, log.len()), (2.0, 5));
}

#[test]
fn a_mob_uses_the_first_ability_that_it_can_and_only_in_a_fight() {
    let mut host = pulled_caster();
    for (id, health) in [(1, 45.0), (2, 1.0), (3, 40.0)] {
        host.set_attribute(id, "health", health).unwrap();
    }
    let (_, log) = chase(&mut host, 3);
    assert_eq!(log, [("mend".into(), Some(3)), ("bolt".into(), Some(2))]);
    assert_eq!(host.cooldown_left(3, "mend"), Duration::ZERO);
}

#[test]
fn a_query_keeps_one_relation_and_some_kinds() {
    let world = [
        player(0.0),
        player(1.0),
        npc(2.0),
        npc(3.0).with_owner(1),
        EntityState::new(Kind::Loot, at(4.0)),
    ];
    let blast = |relation| Query::radius(1, ORIGIN, 9.0).with_relation(relation);
    let host = populate(builder(), world);
    let found = |query: Query<u64>| ids(&host.query(&query).unwrap());
    assert_eq!(
        (found(blast(Relation::Hostile)), found(blast(Relation::Friendly))),
        (vec![3], vec![1, 2, 4])
    );
    assert_eq!(found(blast(Relation::Friendly).with_kinds([Kind::Npc])), [4]);
    assert_eq!(
        found(Query::radius(1, ORIGIN, 9.0).with_kinds([Kind::Loot, Kind::Npc]).with_limit(2)),
        [3, 4]
    );

    let host = populate(
        builder().hostility_fn(|_, pair| {
            if pair.target == 2 { Relation::Hostile } else { Relation::Neutral }
        }),
        world,
    );
    assert_eq!(host.query(&blast(Relation::Hostile)), Err(QueryError::NeedsSides));
    assert_eq!(ids(&blast(Relation::Hostile).run(&host.world_with(&())).unwrap()), [2]);

    let world: BTreeMap<_, _> = (1..).zip(world).collect();
    assert_eq!(blast(Relation::Hostile).run(&world), Err(QueryError::NeedsSides));
    assert_eq!(
        ids(&blast(Relation::Hostile)
            .run(&AbilitySeams::<u64>::new().world_with(&world, &()))
            .unwrap()),
        [3]
    );
}

#[test]
fn an_effect_queries_a_provider() {
    let builder = Host::<u64, Plain<BTreeSet<u64>>>::builder()
        .abilities(AbilityOptions::default().with_ability("spell", Ability::new()))
        .provider_fn("party", |party, _| ProviderAnswer::success("party", party.iter().copied()))
        .scoped_effect_fn(|party, scope, _| {
            for member in ids(&scope.query_provider(&Query::provider(1, "party"), party).unwrap()) {
                scope.add_tag(member, "blessed").unwrap();
            }
        });
    let mut host = populate(builder, [player(0.0); 3]);
    host.abilities_mut(&mut BTreeSet::from([1, 3, 9])).activate(&by_boss()).unwrap();
    assert_eq!([1, 2, 3].map(|id| host.has_tag(id, "blessed")), [true, false, true]);
}

#[test]
fn a_trace_that_counts_bodies_goes_by_where_it_first_touches_each() {
    let host = populate(
        builder(),
        [player(-9.0), npc(6.0).with_body_radius(2.0), npc(5.0).with_body_radius(0.3)],
    );
    let trace = Query::trace(1, ORIGIN, at(10.0), 0.0);
    assert_eq!(ids(&host.query(&trace).unwrap()), [3, 2]);
    let touches = host.query(&trace.counting_body_radius()).unwrap();
    assert_eq!(
        touches.iter().map(|hit| (hit.id, hit.distance)).collect::<Vec<_>>(),
        [(2, 4.0), (3, 4.7)]
    );
}

#[test]
fn instant_events_do_not_hurry_a_mob() {
    let zaps = [false, true].map(|on| {
        let config = format!("engagement = {{ auto_watch_npcs = true, casts = ['spell'] }}\nabilities.instant_events = {on}\n{}", spell(""));
        let (mut host, mut log) = (populate(builder_of(&config), [npc(0.0), player(5.0)]), Vec::new());
        host.report_damage(2, 1, 1.0).unwrap();
        (0..20).for_each(|_| _ = host.tick(TICK, &mut log));
        log.len()
    });
    assert_eq!(zaps, [4, 4]);
}

#[test]
fn a_pick_from_self_takes_the_source_even_while_it_is_spared() {
    let mut host =
        fight(builder_of(&spell("from = 'self'").replace("'hostile'", "'self', 'friendly'")));
    host.set_status(1, Status::SPARED).unwrap();
    assert_eq!(cast(&mut host), Ok(1));
}

#[test]
fn without_a_host_a_watcher_casts_from_its_list() {
    struct ByThreat<'a>(&'a ThreatTables<u64>);

    impl PickSources<u64> for ByThreat<'_> {
        fn target_of(&self, _: &(), source: u64) -> Option<u64> {
            self.0.target(source)
        }
    }

    let config =
        CASTER.replace("costs = [{ attribute = 'mana', amount = 10 }]", "stops_weapons = true");
    let config: HostConfig = toml::from_str(&config).unwrap();
    let mut abilities = Abilities::new(config.abilities.unwrap()).unwrap();
    let mut engagement = Engagement::new(config.engagement.unwrap()).unwrap();
    let mut threat = ThreatTables::new(ThreatOptions::default()).unwrap();
    let mut world =
        BTreeMap::from([(1, npc(0.0).with_team(Team(0))), (2, player(9.0).with_team(Team(1)))]);
    let mut fights = targeting_core::Fights::new(&mut threat, &mut engagement, &world);
    fights.edit_engagement(|editor| editor.watch(1)).unwrap();
    fights.report_damage(2, 1, 5.0).unwrap();
    fights.tick(secs(0.25), &EngagementSeams::<u64>::new(), &());

    let (watcher, casts) = engagement.poll_caster().unwrap();
    assert_eq!((watcher, engagement.poll_caster()), (1, None));
    for expected in [Some(1), None] {
        let sources = ByThreat(&threat);
        let seams =
            AbilitySeams::<u64>::new().with_hostility(&TeamHostility).with_pick_sources(&sources);
        assert_eq!(
            abilities.caster(&mut world, seams, &mut ()).activate_first(watcher, &casts),
            expected
        );
    }
    assert_eq!(
        abilities.casting(1).map(|(cast, _)| (cast.ability, cast.target)),
        Some(("bolt", Some(2)))
    );
    assert_eq!([1, 2].map(|id| abilities.stops_weapons(id)), [true, false]);
}

#[test]
fn an_effect_asks_the_games_own_hostility() {
    let builder = Host::<u64, Plain<Vec<u64>>>::builder()
        .abilities(AbilityOptions::default().with_ability("spell", Ability::new()))
        .hostility_fn(
            |_, pair| if pair.target == 3 { Relation::Hostile } else { Relation::Neutral },
        )
        .scoped_effect_fn(|caught, scope, _| {
            let blast = Query::radius(1, ORIGIN, 5.0).with_relation(Relation::Hostile);
            let found = blast.run(&scope.world_with(caught)).unwrap();
            *caught = ids(&found);
        });
    let (mut host, mut caught) = (populate(builder, [player(0.0); 3]), Vec::new());
    host.abilities_mut(&mut caught).activate(&by_boss()).unwrap();
    assert_eq!(caught, [3]);
}
