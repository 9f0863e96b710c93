//! Each core is whole without a host, and gives the results that it gives on one.

use std::collections::BTreeMap;

use selection_core::{Abilities, AbilitySeams, DefaultSides};
use targeting_core::{
    AttackSeams, Attackers, Engagement, EngagementSeams, Fights, SelectionSeams, Selections,
    ThreatOrders,
};

use crate::support::*;

type Map = BTreeMap<u64, EntityState<u64>>;

fn world(entities: impl IntoIterator<Item = EntityState<u64>>) -> Map {
    (1..).zip(entities).collect()
}

fn targets(attackers: &mut Attackers<u64>, world: &Map, seams: &AttackSeams<'_, u64>) -> Vec<u64> {
    attackers.begin_tick(secs(2.0));
    let mut targets = drain(|| attackers.next_attack(world, seams, &()).map(|shot| shot.target));
    targets.dedup();
    targets
}

fn armed(options: TargetingOptions) -> Attackers<u64> {
    let mut attackers = Attackers::new(options).unwrap();
    attackers.attach(1).unwrap();
    attackers
}

fn spells(name: &str) -> AbilityOptions {
    let bolt = Ability::new().with_policy("enemy").with_cast_time(secs(1.0));
    let enemy = AbilityPolicy::new().with_targets([Affinity::Hostile]);
    AbilityOptions::default().with_policy("enemy", enemy).with_ability(name, bolt)
}

fn alert() -> EngagementOptions {
    EngagementOptions::default().with_notice_radius(10.0)
}

/// Threat and engagement, with 1 as a watcher.
fn watched(world: &Map, options: EngagementOptions) -> (ThreatTables<u64>, Engagement<u64>) {
    let (mut threat, mut engagement) = (ThreatTables::default(), Engagement::new(options).unwrap());
    Fights::new(&mut threat, &mut engagement, world).edit_engagement(|engagement| {
        world.keys().for_each(|&id| engagement.report_arrival(id));
        engagement.watch(1).unwrap();
    });
    (threat, engagement)
}

fn pass(
    seconds: u32,
    threat: &mut ThreatTables<u64>,
    engagement: &mut Engagement<u64>,
    world: &Map,
) {
    for _ in 0..seconds * 4 {
        Fights::new(threat, engagement, world).tick(secs(0.25), &EngagementSeams::<_>::new(), &());
    }
}

#[test]
fn weapons_spare_loot_and_projectiles_unless_told_otherwise() {
    for kind in [Kind::Loot, Kind::Projectile] {
        let world = world([player(0.0), EntityState::new(kind, at(1.0)), npc(4.0)]);
        let (options, seams) = (TargetingOptions::default(), AttackSeams::new());
        assert_eq!(targets(&mut armed(options.clone()), &world, &seams), [3]);
        let careless = options.with_exclude_non_combatants(false);
        assert_eq!(targets(&mut armed(careless), &world, &seams), [2]);
    }
}

#[test]
fn abilities_spare_loot_as_on_a_host() {
    let entities = [player(0.0), EntityState::new(Kind::Loot, at(1.0))];
    let bolt = Activation::new("bolt", 1).on(2);
    let on_host = populate(builder().abilities(spells("bolt")), entities).can_activate(&bolt, &());
    let mut abilities = Abilities::new(spells("bolt")).unwrap();
    let bare =
        abilities.caster(&mut world(entities), AbilitySeams::<_>::new(), &mut ()).activate(&bolt);
    assert!(bare.is_err());
    assert_eq!(bare, on_host);
}

#[test]
fn a_watcher_attacks_and_casts_at_the_player_that_it_noticed() {
    let mut world = world([npc(0.0), player(1.0), npc(0.5)]);
    let (mut threat, mut engagement) = watched(&world, alert());
    pass(1, &mut threat, &mut engagement, &world);

    let sides = DefaultSides::new().with_threat(&threat).with_watchers(&engagement);
    let orders = ThreatOrders::new(&threat).with_watchers(&engagement);
    let seams = AttackSeams::new().with_hostility(&sides).with_orders(&orders);
    assert_eq!(targets(&mut armed(TargetingOptions::default()), &world, &seams), [2]);

    let mut abilities = Abilities::new(spells("bolt")).unwrap();
    let (seams, bolt) =
        (AbilitySeams::<_>::new().with_hostility(&sides), Activation::new("bolt", 1).on(2));
    assert_eq!(abilities.caster(&mut world, seams, &mut ()).activate(&bolt), Ok(()));
}

#[test]
fn the_receiver_of_redirected_threat_is_in_combat() {
    let world = world([npc(0.0), player(50.0), player(60.0)]);
    let (mut threat, mut engagement) = watched(&world, alert());
    let mut fights = Fights::new(&mut threat, &mut engagement, &world);
    fights.edit_threat(|threat| threat.redirect(2, 3, 1.0, secs(5.0))).unwrap();
    fights.report_damage(2, 1, 100.0).unwrap();
    assert_eq!((threat.target(1), engagement.is_in_combat(3)), (Some(3), true));
}

#[test]
fn a_watcher_with_no_weapon_gives_up_only_out_of_melee() {
    for (distance, still_fights) in [(1.0, true), (9.0, false)] {
        let world = world([npc(0.0), player(distance)]);
        let options = alert().with_give_up(secs(2.0));
        let (mut threat, mut engagement) = watched(&world, options);
        pass(5, &mut threat, &mut engagement, &world);
        let gave_up = drain(|| engagement.poll_event()).iter().any(|event| {
            matches!(event, EngagementEvent::StateChanged { cause: EngagementCause::GaveUp, .. })
        });
        assert_eq!(gave_up, !still_fights, "at {distance}");
    }
}

#[test]
fn naming_player_hostility_is_the_same_as_leaving_it_out() {
    let zone = || {
        let engagement = alert().with_auto_watch_npcs(true);
        builder().threat(Default::default()).targeting(Default::default()).engagement(engagement)
    };
    for builder in [zone(), zone().hostility(PlayerHostility)] {
        let mut host = populate(builder, [npc(0.0), npc(3.0), player(6.0)]);
        host.report_damage(3, 1, 10.0).unwrap();
        let mut pairs: Vec<_> = (0..100)
            .flat_map(|_| attacks(&mut host, TICK))
            .map(|attack| (attack.attacker, attack.target))
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        assert_eq!(pairs, [(1, 3), (2, 3)]);
    }
}

#[test]
fn a_friend_in_reach_does_not_keep_a_watcher_from_giving_up() {
    let zone = |targeting| {
        let engagement =
            EngagementOptions::default().with_auto_watch_npcs(true).with_give_up(secs(2.0));
        builder().threat(Default::default()).targeting(targeting).engagement(engagement)
    };
    let usual = TargetingOptions::default();
    for builder in
        [zone(usual.clone().with_selector("random")), zone(usual).index(LinearScan::new())]
    {
        let mut host = populate(builder, [npc(0.0), npc(3.0), player(50.0)]);
        host.report_damage(3, 1, 10.0).unwrap();
        (0..100).for_each(|_| _ = host.tick(TICK, &mut ()));
        assert_eq!(host.engagement().state_of(1), Some(WatcherState::Idle));
    }
}

#[test]
fn relation_answers_under_the_games_own_hostility() {
    let host = populate(builder().hostility_fn(|(), _| Relation::Neutral), [red(0.0), blue(1.0)]);
    assert_eq!(host.relation_with(1, 2, &()), Some(Relation::Neutral));
}

#[test]
fn a_new_decay_counts_from_the_moment_that_it_is_set() {
    let mut threat = table(ThreatOptions::default(), &[(2, 900.0)]);
    threat.advance(secs(20.0));
    threat.reconfigure(ThreatOptions::default().with_decay_per_second(0.1)).unwrap();
    assert_near(threat.threat(0, 2), 900.0);
    threat.advance(secs(1.0));
    assert_near(threat.threat(0, 2), 810.0);
}

#[test]
fn weapons_take_a_new_config_and_refuse_one_that_lacks_a_weapon_in_use() {
    let (world, seams) = (world([player(0.0), npc(20.0)]), AttackSeams::new());
    let short =
        TargetingOptions::default().with_range(5.0).with_weapon("dagger", Weapon::default());
    let mut attackers = armed(short.clone());
    assert_eq!(targets(&mut attackers, &world, &seams), NOBODY);
    attackers.reconfigure(short.with_range(25.0)).unwrap();
    assert_eq!(targets(&mut attackers, &world, &seams), [2]);

    attackers.equip_named(1, PRIMARY, "dagger").unwrap();
    let before = attackers.checksum();
    assert_names(attackers.reconfigure(TargetingOptions::default()), "dagger");
    assert_eq!(attackers.checksum(), before);
}

#[test]
fn a_weapon_whose_selector_does_not_exist_is_reported() {
    let (world, seams) = (world([player(0.0), npc(2.0)]), AttackSeams::new());
    let mut attackers = armed(TargetingOptions::default());
    attackers.equip(1, PRIMARY, Weapon::default().with_selector("weakest")).unwrap();
    assert_names(attackers.check_selectors(&seams), "weakest");
    assert_eq!(targets(&mut attackers, &world, &seams), NOBODY);
    assert!(attackers.report().unknown_selectors > 0);
}

#[test]
fn abilities_keep_a_cast_through_a_new_config_and_a_rollback() {
    let (mut world, mut abilities) =
        (world([player(0.0), npc(2.0)]), Abilities::new(spells("bolt")).unwrap());
    let bolt = Activation::new("bolt", 1).on(2);
    abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut ()).activate(&bolt).unwrap();
    let saved = abilities.clone();
    assert_names(abilities.reconfigure(spells("frost")), "bolt");
    abilities.reconfigure(spells("bolt").with_ability("arcane", Ability::new())).unwrap();
    assert_eq!(
        abilities.casting(1).map(|(cast, left)| (cast.ability, left)),
        Some(("bolt", secs(1.0)))
    );

    abilities.interrupt(1);
    assert_ne!(abilities.checksum(), saved.checksum());
    abilities.copy_state_from(&saved);
    abilities.shrink_to_fit();
    assert_eq!((abilities.checksum(), abilities.snapshot()), (saved.checksum(), saved.snapshot()));
}

#[test]
fn engagement_takes_a_new_config_and_notices_whoever_is_in_its_radius_now() {
    let world = world([npc(0.0), player(30.0)]);
    let (mut threat, mut engagement) = watched(&world, alert());
    pass(1, &mut threat, &mut engagement, &world);
    assert_eq!(threat.target(1), None);
    let keen = EngagementOptions::default().with_notice_radius(35.0);
    let mut fights = Fights::new(&mut threat, &mut engagement, &world);
    fights.edit_engagement(|engagement| engagement.reconfigure(keen)).unwrap();
    pass(1, &mut threat, &mut engagement, &world);
    assert_eq!(threat.target(1), Some(2));
}

/// Changes a core, and checks that the checksum sees it and that a rollback undoes it.
macro_rules! assert_rolls_back {
    ($core:ident, $change:expr) => {{
        let saved = $core.clone();
        $change;
        assert_ne!($core.checksum(), saved.checksum());
        $core.copy_state_from(&saved);
        $core.shrink_to_fit();
        assert_eq!(($core.checksum(), $core.snapshot()), (saved.checksum(), saved.snapshot()));
    }};
}

#[test]
fn each_core_rolls_back() {
    let world = world([npc(0.0), player(2.0)]);
    let (mut threat, mut engagement) = watched(&world, alert());
    assert_rolls_back!(threat, {
        assert_rolls_back!(engagement, pass(1, &mut threat, &mut engagement, &world));
    });

    let mut attackers = armed(TargetingOptions::default());
    let seams = AttackSeams::new().with_hostility(&TeamHostility);
    assert_rolls_back!(
        attackers,
        targets(&mut attackers, &self::world([red(0.0), blue(1.0)]), &seams)
    );

    let mut selections =
        Selections::new(TargetSelectionOptions::default().with_enabled(true)).unwrap();
    assert_rolls_back!(
        selections,
        selections.session(&world, SelectionSeams::<_>::new(), &()).select(2, 1).unwrap()
    );
}
