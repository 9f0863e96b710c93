//! Game code is written once against the service traits, and runs on a host, in an effect and on mocks.

use mockall::predicate::eq;
use targeting_hosting::{
    mock::{MockServices, MockTargetingService},
    services::*,
};

use crate::support::*;

const BOSS: u64 = 1;
const TANK: u64 = 2;
const MAGE: u64 = 3;
const ADD: u64 = 9;

/// The boss drops its cast, calls an add, and goes for whoever is second on its table.
fn enrage(fight: &mut (impl ThreatControl<u64> + CastControl<u64> + EntityService<u64>)) {
    fight.interrupt(BOSS);
    fight.spawn(ADD, npc(1.0)).unwrap();
    let second = fight.ranked(BOSS)[1].source;
    fight.fixate(BOSS, second, secs(5.0)).unwrap();
}

fn fireball(fight: &mut (impl ThreatService<u64> + AbilityService<u64>)) {
    let target = fight.target(BOSS).unwrap();
    fight.activate(&Activation::new("fireball", BOSS).on(target)).unwrap();
}

enum Command {
    Attack(u64),
    Stop,
}

fn obey(army: &mut dyn WeaponControl<u64>, unit: u64, command: Command) {
    match command {
        Command::Attack(target) => army.give_order(unit, AttackOrder::on(target)).unwrap(),
        Command::Stop => {
            army.cancel_order(unit);
            army.set_stance(unit, Stance::HoldFire).unwrap();
        }
    }
}

fn raid(effect: fn(&mut Simulation<u64>)) -> Host<u64> {
    let spells = AbilityOptions::default()
        .with_policy("any", AbilityPolicy::new())
        .with_ability("fireball", Ability::new().with_policy("any").with_cast_time(secs(2.0)))
        .with_ability("trigger", Ability::new());
    let builder = builder()
        .threat(ThreatOptions::default())
        .targeting(TargetingOptions::default())
        .abilities(spells)
        .effect_fn(move |(), sim, _| effect(sim));
    let mut host = populate(builder, [npc(0.0), player(2.0), player(4.0)]);
    host.report_damage(TANK, BOSS, 90.0).unwrap();
    host.report_damage(MAGE, BOSS, 40.0).unwrap();
    host.targeting_mut().attach(TANK).unwrap();
    host
}

fn run_effect(host: &mut Host<u64>) {
    host.services(&mut ()).activate(&Activation::new("trigger", MAGE)).unwrap();
}

#[test]
fn a_boss_script_runs_on_a_host_and_in_an_effect() {
    let on_host: fn(&mut Host<u64>) = |host| enrage(&mut host.services(&mut ()));
    for run in [on_host, run_effect] {
        let mut host = raid(enrage);
        fireball(&mut host.services(&mut ()));
        assert_eq!(host.casting(BOSS).unwrap().0.target, Some(TANK));
        run(&mut host);
        assert!(host.casting(BOSS).is_none() && host.is_alive(ADD));
        assert_eq!(host.threat().forced_target(BOSS), Some(MAGE));
    }
}

#[test]
fn a_boss_script_runs_on_a_mock() {
    let table = table(ThreatOptions::default(), &[(TANK, 90.0), (MAGE, 40.0)]);
    let mut mock = MockServices::<u64>::new();
    mock.expect_target().return_const(Some(TANK));
    mock.expect_activate()
        .withf(|cast| cast.target == Some(Subject::Entity(TANK)))
        .once()
        .return_const(Ok(()));
    mock.expect_interrupt().with(eq(BOSS)).once().return_const(true);
    mock.expect_spawn().with(eq(ADD), eq(npc(1.0))).once().return_const(Ok(()));
    mock.expect_ranked().return_const(table.ranked(0));
    mock.expect_fixate().with(eq(BOSS), eq(MAGE), eq(secs(5.0))).once().return_const(Ok(()));
    fireball(&mut mock);
    enrage(&mut mock);
}

#[test]
fn a_command_handler_runs_on_a_host_in_an_effect_and_on_the_bare_core() {
    let mut host = raid(|sim| obey(sim, TANK, Command::Stop));
    obey(&mut host.services(&mut ()), TANK, Command::Attack(BOSS));
    assert_eq!(host.order_of(TANK), Some(AttackOrder::on(BOSS)));
    run_effect(&mut host);
    assert_eq!((host.order_of(TANK), host.stance_of(TANK)), (None, Stance::HoldFire));
    obey(&mut host.targeting_mut(), TANK, Command::Attack(BOSS));
    assert_eq!(host.order_of(TANK), Some(AttackOrder::on(BOSS)));

    let mut attackers = Attackers::default();
    attackers.attach(TANK).unwrap();
    obey(&mut attackers, TANK, Command::Attack(BOSS));
    assert_eq!(attackers.order_of(TANK), Some(AttackOrder::on(BOSS)));
    obey(&mut attackers, TANK, Command::Stop);
    assert_eq!((attackers.order_of(TANK), attackers.stance_of(TANK)), (None, Stance::HoldFire));
}

#[test]
fn a_command_handler_runs_on_a_mock() {
    let mut mock = MockTargetingService::<u64>::new();
    mock.expect_give_order().with(eq(TANK), eq(AttackOrder::on(BOSS))).once().return_const(Ok(()));
    mock.expect_cancel_order().with(eq(TANK)).once().return_const(true);
    mock.expect_set_stance().with(eq(TANK), eq(Stance::HoldFire)).once().return_const(Ok(true));
    obey(&mut mock, TANK, Command::Attack(BOSS));
    obey(&mut mock, TANK, Command::Stop);
}

#[test]
fn the_handle_and_the_mock_have_every_service() {
    fn target_of_tank<S>(services: &S) -> Option<u64>
    where
        S: EntityService<u64> + CombatService<u64> + TacticsService<u64> + QueryService<u64>,
        S: ThreatControl<u64> + WeaponControl<u64> + EngagementService<u64>,
        S: CastControl<u64> + AbilityService<u64> + TargetSelectionService<u64>,
    {
        services.target_of(TANK)
    }
    let builder = builder().target_selection(TargetSelectionOptions::default());
    let mut host = populate(builder, [npc(0.0), player(2.0)]);
    host.services(&mut ()).select(TANK, BOSS).unwrap();
    assert_eq!(target_of_tank(&host.services(&mut ())), Some(BOSS));

    let mut mock = MockServices::new();
    mock.expect_target_of().return_const(Some(MAGE));
    assert_eq!(target_of_tank(&mock), Some(MAGE));
}

#[test]
fn a_duel_and_its_chase_run_through_the_traits() {
    fn challenge(game: &mut (impl CombatService<u64> + TacticsService<u64> + WeaponControl<u64>)) {
        game.start_duel(TANK, MAGE).unwrap();
        game.attach(TANK).unwrap();
        game.give_order(TANK, AttackOrder::on(MAGE)).unwrap();
        assert_eq!(game.destination(TANK), Some(Destination::new(at(30.0), 2.0)));
        assert!(game.end_duel(TANK, MAGE));
        assert_eq!(game.destination(TANK), None);
    }
    let builder = builder().targeting(TargetingOptions::default().with_range(2.0));
    challenge(&mut populate(builder, [npc(90.0), player(0.0), player(30.0)]).services(&mut ()));
}

#[test]
fn a_test_makes_the_events_that_a_host_raises() {
    let mut host = raid(|_| {});
    host.targeting_mut().give_order(TANK, AttackOrder::on(BOSS)).unwrap();
    fireball(&mut host.services(&mut ()));
    host.tick(secs(2.0), &mut ());
    host.kill(BOSS);
    let raised = events(&mut host);
    let fireball = raised.iter().find_map(|event| match event {
        HostEvent::Cast(CastEvent::Started { ability, .. }) => Some(*ability),
        _ => None,
    });
    for made in [
        HostEvent::Threat(ThreatEvent::target_changed(
            BOSS,
            None,
            Some(TANK),
            ThreatReason::Threat,
        )),
        HostEvent::Cast(CastEvent::finished(BOSS, fireball.unwrap(), Some(TANK), 0)),
        HostEvent::Attack(AttackEvent::order_ended(
            TANK,
            BOSS,
            LossReason::Rejected(Rejection::Dead),
        )),
    ] {
        assert!(raised.contains(&made), "{made:?} is not in {raised:?}");
    }

    let builder = builder().threat(ThreatOptions::default()).engagement(Default::default());
    let mut host = populate(builder, [npc(0.0), player(2.0)]);
    host.services(&mut ()).watch(BOSS).unwrap();
    host.report_damage(TANK, BOSS, 1.0).unwrap();
    let (idle, fighting) = (WatcherState::Idle, WatcherState::Fighting);
    let made =
        EngagementEvent::state_changed(BOSS, idle, fighting, EngagementCause::Provoked(TANK));
    assert!(events(&mut host).contains(&HostEvent::Engagement(made)));
}
