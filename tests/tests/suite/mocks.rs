//! The exported mocks, used as a game's own tests would use them.

use std::collections::BTreeMap;

use mockall::predicate::eq;
use targeting_hosting::mock::*;

use crate::support::*;

#[test]
fn a_boss_script_runs_against_a_mock_threat_service() {
    /// The boss wipes its target's threat, and marks the second highest.
    fn forget_and_mark(threat: &mut dyn ThreatService<u64>, boss: u64) -> Option<u64> {
        let marked = threat.ranked(boss).get(1)?.source;
        threat.drop_source(boss, threat.target(boss)?);
        Some(marked)
    }
    let mut threat = MockThreatService::new();
    threat.expect_ranked().return_const([5, 6].map(|id| RankedSource::new(id, 1.0, None)).to_vec());
    threat.expect_target().return_const(Some(5));
    threat.expect_drop_source().with(eq(1), eq(5)).once().return_const(true);
    assert_eq!(forget_and_mark(&mut threat, 1), Some(6));
}

#[test]
fn the_driver_runs_against_a_mock_hostility_and_action() {
    let mut world = BTreeMap::from([(1, red(0.0)), (2, red(1.0)), (3, red(2.0))]);
    let mut hostility = MockTargetHostility::<u64, ()>::new();
    hostility
        .expect_relation()
        .returning(|_, pair| if pair.target == 3 { Relation::Hostile } else { Relation::Neutral });
    let mut action = MockAttackAction::new();
    action
        .expect_attack()
        .withf(|_, _, attack| *attack == Attack::new(1, 3))
        .once()
        .return_const(());

    let mut attackers = Attackers::default();
    attackers.attach(1).unwrap();
    let seams = AttackSeams::new().with_hostility(&hostility);
    assert_eq!(attackers.tick(TICK, &mut world, &seams, &mut action, &mut ()).attacks, 1);
}

#[test]
fn a_host_is_built_on_a_mock_index() {
    let mut index = MockSpatialIndex::new();
    index.expect_insert().times(3).return_const(());
    index.expect_search().returning(|_, visitor| _ = visitor.visit(Found::new(3, 9.0, 0.0)));
    index.expect_remove().with(eq(3)).once().return_const(true);
    let mut host = turret(battle(Default::default()).index(index), [blue(1.0), blue(9.0)]);
    assert_eq!(next_hits(&mut host), [3]);
    host.despawn(3);
    assert_eq!(next_hits(&mut host), NOBODY, "what an index says is checked");
}

#[test]
fn abilities_pay_through_a_mock_store() {
    let mut store = MockAbilityStore::new();
    store
        .expect_attribute()
        .withf(|_, it| (it.entity, it.name) == (1, "mana"))
        .return_const(Some(9.0));
    store.expect_pay().withf(|_, charge| charge.amount == 7.0).once().return_const(());
    let options =
        AbilityOptions::default().with_ability("bolt", Ability::new().with_cost("mana", 7.0));
    let mut host = populate(builder().abilities(options).store(store), [red(0.0)]);
    assert_eq!(host.abilities_mut(&mut ()).activate(&Activation::new("bolt", 1)), Ok(()));
}

#[test]
fn a_mock_tuning_hastes_a_cast() {
    let mut tuning = MockAbilityTuning::new();
    tuning.expect_adjust().returning(|_, tuning| tuning.cast_time /= 2);
    let options =
        AbilityOptions::default().with_ability("bolt", Ability::new().with_cast_time(secs(2.0)));
    let mut host = populate(builder().abilities(options).tuning(tuning), [red(0.0)]);
    host.abilities_mut(&mut ()).activate(&Activation::new("bolt", 1)).unwrap();
    assert_eq!(host.casting(1).map(|(_, left)| left), Some(secs(1.0)));
}

#[test]
fn a_pick_takes_the_target_that_mock_sources_name() {
    let mut sources = MockPickSources::new();
    sources.expect_target_of().return_const(Some(3));
    let config = "abilities.definitions.bolt.pick = { from = 'target' }";
    let config: HostConfig = toml::from_str(config).unwrap();
    let mut abilities = selection_core::Abilities::new(config.abilities.unwrap()).unwrap();
    let mut world = BTreeMap::from([(1, red(0.0)), (2, blue(1.0)), (3, blue(2.0))]);
    let mut hit = None;
    let mut effect = |_: &mut (), _: &mut _, cast: &Cast<'_, u64>| hit = cast.target;
    let seams = selection_core::AbilitySeams::<u64>::new()
        .with_hostility(&TeamHostility)
        .with_pick_sources(&sources)
        .with_effect(&mut effect);
    abilities.caster(&mut world, seams, &mut ()).activate(&Activation::new("bolt", 1)).unwrap();
    assert_eq!(hit, Some(3));
}

#[test]
fn a_mock_gate_is_asked_once_for_a_volley() {
    let mut gate = MockFireGate::new();
    gate.expect_may_fire()
        .withf(|_, pair| (pair.target, pair.weapon) == (2, Some(PRIMARY)))
        .once()
        .return_const(true);
    let builder = battle(TargetingOptions::default().with_targets_per_volley(2)).may_fire(gate);
    assert_eq!(hits(&mut turret(builder, [blue(1.0), blue(2.0)]), TICK), [2, 3]);
}
