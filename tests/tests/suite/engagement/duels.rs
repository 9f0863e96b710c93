//! Duels between two players and their pets.

use super::*;

const HUNTER: u64 = 1;
const ROGUE: u64 = 2;
const WOLF: u64 = 3;
const MOB: u64 = 4;

fn duel(zone: HostBuilder<u64>) -> Host<u64> {
    let mut host = populate(
        zone,
        [hero(0.0), hero(2.0), npc(1.0).with_owner(HUNTER).with_team(Team(1)), red(9.0)],
    );
    host.start_duel(HUNTER, ROGUE).unwrap();
    host.targeting_mut().attach(WOLF).unwrap();
    host.targeting_mut().give_order(WOLF, AttackOrder::on(ROGUE)).unwrap();
    assert_eq!(victims_of(&mut host, WOLF), [ROGUE]);
    host.report_damage(ROGUE, HUNTER, 5.0).unwrap();
    host
}

#[test]
fn pets_fight_in_a_duel_and_its_end_leaves_no_combat() {
    for zone in zones("") {
        let mut host = duel(zone);
        assert_eq!(in_combat(&host, [HUNTER, ROGUE, WOLF]), [true; 3]);
        assert_eq!([host.end_duel(ROGUE, HUNTER), host.end_duel(ROGUE, HUNTER)], [true, false]);
        assert_eq!(in_combat(&host, [HUNTER, ROGUE, WOLF]), [false; 3]);
        assert_eq!(victims_of(&mut host, WOLF), NOBODY);
    }
}

#[test]
fn the_end_of_a_duel_leaves_another_fight_alone() {
    let mut host = duel(zone(""));
    host.report_damage(ROGUE, MOB, 5.0).unwrap();
    host.end_duel(HUNTER, ROGUE);
    assert_eq!(in_combat(&host, [HUNTER, ROGUE]), [false, true]);
}

#[test]
fn a_duel_that_is_refused_changes_nothing() {
    let mut host =
        populate(zone(""), [player(0.0), npc(0.0).with_owner(1), npc(0.0).with_owner(9)]);
    let before = host.checksum();
    assert_names(host.start_duel(1, 1), "with itself");
    assert_names(host.start_duel(1, 9), "9 is not in the world");
    assert_eq!(host.checksum(), before);
}
