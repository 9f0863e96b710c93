//! Watchers that heal and cast, under the default hostility.

use super::*;

const MEDIC: u64 = 1;
const GUARD: u64 = 2;
const PLAYER: u64 = 3;

fn camp() -> Host<u64> {
    let config = toml::from_str(
        r#"
        targeting.weapons.salve = { targets = ["friendly"] }
        abilities.policies = { ally.targets = ["friendly"], enemy.targets = ["hostile"] }
        abilities.definitions = { mend.policy = "ally", hex = { policy = "enemy", cast_seconds = 2 } }
        "#,
    );
    populate(mobs(options()).config(config.unwrap()), [npc(0.0), npc(2.0), player(5.0)])
}

#[test]
fn a_watcher_heals_its_camp_and_curses_players() {
    let mut host = camp();
    let allowed = |host: &Host<u64>| {
        [("mend", GUARD), ("mend", PLAYER), ("hex", GUARD), ("hex", PLAYER)].map(
            |(ability, target)| {
                host.can_activate(&Activation::new(ability, MEDIC).on(target), &()).is_ok()
            },
        )
    };
    assert_eq!(allowed(&host), [true, false, false, true]);
    host.engagement_mut().unwatch(MEDIC);
    assert_eq!(allowed(&host), [false, false, true, false], "any other mob is as it always was");
}

#[test]
fn a_watchers_healing_weapon_finds_its_camp() {
    let mut host = camp();
    host.targeting_mut().equip_named(MEDIC, PRIMARY, "salve").unwrap();
    host.report_damage(PLAYER, MEDIC, 1.0).unwrap();
    assert_eq!(hits(&mut host, TICK), [GUARD]);
}

#[test]
fn an_effect_can_ask_how_two_regard_each_other() {
    let mut host = camp();
    let regard = |host: &Host<u64>| [GUARD, PLAYER, 9].map(|other| host.relation(MEDIC, other));
    assert_eq!(regard(&host), [Some(Relation::Friendly), Some(Relation::Hostile), None]);
    host.threat_mut().add(MEDIC, GUARD, 1.0).unwrap();
    assert_eq!(host.relation(MEDIC, GUARD), Some(Relation::Hostile));

    let mut teams = populate(builder().hostility(TeamHostility), [red(0.0), blue(1.0)]);
    teams.set_relation(Team(0), Team(1), Relation::Neutral).unwrap();
    assert_eq!(teams.relation(1, 2), Some(Relation::Neutral));
    let own = populate(builder().hostility_fn(|_, _| Relation::Hostile), [red(0.0), blue(1.0)]);
    assert_eq!(own.relation(1, 2), None);
}

#[test]
fn a_watcher_that_returns_stops_casting() {
    let mut host = camp();
    host.report_damage(PLAYER, MEDIC, 1.0).unwrap();
    host.abilities_mut(&mut ()).activate(&Activation::new("hex", MEDIC).on(PLAYER)).unwrap();
    host.engagement_mut().send_home(MEDIC);
    let is_interruption = |event: &HostEvent<u64>| {
        matches!(
            event,
            HostEvent::Cast(CastEvent::Failed { reason: AbilityRefusal::Interrupted, .. })
        )
    };
    assert!(host.casting(MEDIC).is_none() && events(&mut host).iter().any(is_interruption));
}
