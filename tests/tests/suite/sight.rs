//! Hiding and the visibility seam are one rule, which every piece obeys.

use std::collections::BTreeSet;

use crate::support::*;

/// Those whom nobody can see.
type Fog = BTreeSet<u64>;

fn foggy(threat: ThreatOptions) -> HostBuilder<u64, Plain<Fog>> {
    Host::builder()
        .targeting(TargetingOptions::default().with_range(20.0))
        .threat(threat.with_drive_targeting(true))
        .visibility_fn(|fog: &Fog, pair| !fog.contains(&pair.target))
}

fn struck(host: &mut Host<u64, Plain<Fog>>, fog: &mut Fog) -> Vec<u64> {
    host.tick(secs(1.0), fog);
    host.targeting().targets(1, PRIMARY).to_vec()
}

/// A boss, 1, that hates these sources, numbered from 2.
fn boss(threat: ThreatOptions, amounts: &[f64]) -> Host<u64> {
    let mut host = turret(driven(threat), amounts.iter().map(|_| player(8.0)));
    (2..).zip(amounts).for_each(|(source, &amount)| _ = host.report_damage(source, 1, amount));
    host
}

fn listed(host: &Host<u64>, query: ProviderQuery<u64>) -> Vec<u64> {
    ids(&host.query_provider(&query, &()).unwrap())
}

#[test]
fn a_hidden_source_keeps_its_threat_and_does_not_switch_the_margins_off() {
    let (hidden, tank, rogue) = (2, 3, 4);
    let mut host = boss(ThreatOptions::default().with_classic_margins(), &[9000.0, 1000.0, 1.0]);
    host.hide(hidden, 1).unwrap();
    host.report_damage(rogue, 1, 1000.0).unwrap();
    assert_eq!((host.threat().target(1), next_hits(&mut host)), (Some(tank), vec![tank]));
    assert!(!host.threat().has_effect(1, hidden, ThreatEffect::Unavailable));
    host.unhide(hidden, 1);
    assert_eq!((host.threat().target(1), host.threat().threat(1, hidden)), (Some(hidden), 9000.0));
}

#[test]
fn hiding_neither_starts_nor_ends_the_games_own_unavailability() {
    let mut host = boss(Default::default(), &[900.0, 100.0]);
    host.hide(2, 1).unwrap();
    host.threat_mut().make_unavailable(1, 2, UNTIL_RELEASED).unwrap();
    host.unhide(2, 1);
    assert_eq!(host.threat().target(1), Some(3));
    host.hide(2, 1).unwrap();
    host.threat_mut().release(1, 2, ThreatEffect::Unavailable);
    assert_eq!(host.threat().target(1), Some(3));
}

#[test]
fn an_ability_can_aim_at_anyone_but_the_target() {
    let host = boss(ThreatOptions::default().with_classic_margins(), &[1000.0, 1050.0]);
    let with = |name, value| Query::provider(1, THREAT_PROVIDER).with_parameter(name, value);
    assert_eq!(listed(&host, with("without_target", 1.0)), [3]);
    assert_eq!(listed(&host, with("without_target", 0.0)), [3, 2]);
    assert_names(host.query_provider(&with("without_target", 2.0), &()), "must be 0 or 1, not 2");
}

#[test]
fn skip_counts_only_sources_that_would_be_listed() {
    let mut host = boss(Default::default(), &[900.0, 500.0, 100.0]);
    let second = || Query::provider(1, THREAT_PROVIDER).with_parameter("skip", 1.0);
    assert_eq!(ids(&host.query_provider_filtered(&second(), &(), |id| id != 2).unwrap()), [4]);
    host.hide(2, 1).unwrap();
    assert_eq!(listed(&host, second().without_hidden()), [4]);
}

#[test]
fn a_wipe_keeps_the_target_and_the_next_hit_decides() {
    let mut host = boss(ThreatOptions::default().with_classic_margins(), &[5000.0, 4000.0, 500.0]);
    events(&mut host);
    assert!(host.threat_mut().wipe(1) && !host.threat_mut().wipe(2));
    assert_eq!((host.threat().target(1), events(&mut host)), (Some(2), vec![]));
    assert_eq!((sources(&host, 1), host.threat().threat(1, 2)), (vec![2, 3, 4], 0.0));
    host.report_damage(4, 1, 1.0).unwrap();
    assert_eq!(host.threat().target(1), Some(4));
}

#[test]
fn an_enemy_in_fog_is_neither_locked_nor_shot_until_it_is_seen() {
    let mut host = populate(foggy(Default::default()), [npc(0.0), npc(15.0)]);
    host.targeting_mut().attach(1).unwrap();
    assert_eq!(host.tick(TICK, &mut Fog::from([2])).attacks, 0);
    assert_eq!(events(&mut host), []);
    assert_eq!(
        host.explain(1, &Fog::from([2])).unwrap().weapons[0].rejected[0].reason,
        Rejection::Hidden
    );
    assert_eq!(struck(&mut host, &mut Fog::new()), [2]);
}

#[test]
fn fog_reaches_a_table_within_the_sweep_and_always_before_an_attack() {
    let options = ThreatOptions::default().with_classic_margins().with_max_sight_checks_per_tick(1);
    let mut host = populate(foggy(options), [player(8.0); 3].into_iter().chain([npc(0.0); 4]));
    for (holder, (source, amount)) in
        (4..=7).flat_map(|holder| [(1, 9000.0), (2, 1000.0)].map(|entry| (holder, entry)))
    {
        host.report_damage(source, holder, amount).unwrap();
    }
    host.update(7, |state| state.position = at(27.0)).unwrap();
    host.targeting_mut().attach(7).unwrap();
    let mut targets_after_tick = || {
        host.tick(TICK, &mut Fog::from([1]));
        [4, 5, 6, 7].map(|holder| host.threat().target(holder).unwrap())
    };
    assert_eq!([(); 3].map(|()| targets_after_tick()), [[2, 1, 1, 2], [2, 2, 1, 2], [2; 4]]);
    assert_eq!(host.targeting().targets(7, PRIMARY), [2]);

    let mut clear = driven(Default::default()).build().unwrap();
    clear.restore(&host.snapshot()).unwrap();
    clear.tick(TICK, &mut ());
    assert_eq!(clear.threat().target(4), Some(1), "a host with no seam lifts saved fog");
}

#[test]
fn selection_abilities_and_queries_obey_the_seam() {
    let abilities = AbilityOptions::default().with_ability("bolt", Ability::new());
    let mut host = populate(
        foggy(Default::default()).abilities(abilities).target_selection(Default::default()),
        [npc(0.0); 3],
    );
    let fog = Fog::from([2]);
    assert_eq!(host.selection_mut(&fog).select(1, 2), Err(SelectError::NotVisible(2)));
    assert_eq!(
        host.can_activate(&Activation::new("bolt", 1).on(2), &fog),
        Err(ActivationError::Hidden(2))
    );
    let query = Query::radius(1, ORIGIN, 5.0).without_source().without_hidden();
    assert_eq!(ids(&query.run(&host.world_with(&fog)).unwrap()), [3]);
    assert_names(host.query(&query), "world_with");
    host.report_damage(2, 1, 10.0).unwrap();
    assert!(host.query_provider(&Query::provider(1, THREAT_PROVIDER), &fog).unwrap().is_empty());
}

#[test]
fn a_client_sees_a_bosss_target_again_when_it_comes_back_into_view() {
    let (boss, kiter, watcher) = (1, 2, 3);
    let selection = TargetSelectionOptions::default()
        .with_reveal_threat_targets(true)
        .with_drive_auto_attack(true);
    let build = || driven(Default::default()).target_selection(selection.clone());
    let mut net = Harness::new(turret(build(), [player(5.0), player(6.0)]));
    net.join(watcher, TICK, &()).unwrap();
    net.host_mut().report_damage(kiter, boss, 10.0).unwrap();
    net.host_mut().report_damage(boss, kiter, 10.0).unwrap();
    let shown = |net: &mut Harness<u64>| {
        assert!(net.settle(TICK, &mut ()));
        net.client(watcher).unwrap().revealed().collect::<Vec<_>>()
    };
    for (x, expected) in [(5.0, &[(boss, kiter)][..]), (500.0, &[]), (5.0, &[(boss, kiter)])] {
        net.host_mut().set_position(kiter, at(x)).unwrap();
        assert_eq!(shown(&mut net), expected);
    }
    let saved = net.host().snapshot();
    net.host_mut().restore(&saved).unwrap();
    net.client_mut(watcher).unwrap().assist(boss);
    assert_eq!(shown(&mut net), [(boss, kiter)]);
    assert_eq!(net.client(watcher).unwrap().my_target(), Some(kiter));
    assert_eq!(net.host().selection().last_target_of(boss), None);
    net.host_mut().report_damage(watcher, boss, 99.0).unwrap();
    assert_eq!(next_hits(net.host_mut()).last(), Some(&watcher));
    assert_names(
        builder().target_selection(selection.with_drive_auto_attack(false)).build(),
        "HostBuilder::threat",
    );
}
