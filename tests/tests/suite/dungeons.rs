//! Seeded dungeons with every piece on, under each kind of hostility.

use std::collections::BTreeSet;

use targeting_tests::dungeon::{self, EVERYONE, Sides};

use crate::support::*;

fn each_dungeon(seeds: u64, mut check: impl FnMut(Sides, u64)) {
    for sides in [Sides::Default, Sides::Teams, Sides::Own] {
        (0..seeds).for_each(|seed| check(sides, seed));
    }
}

fn empty(sides: Sides) -> Host<u64> {
    dungeon::builder(sides).build().unwrap()
}

/// Every holder with each of its sources.
fn entries(host: &Host<u64>) -> BTreeSet<(u64, u64)> {
    (0..EVERYONE)
        .flat_map(|holder| sources(host, holder).into_iter().map(move |source| (holder, source)))
        .collect()
}

/// Friendship is what `relation` says once no table has a say in it.
fn friends_among(host: &Host<u64>, sides: Sides, pairs: BTreeSet<(u64, u64)>) -> Vec<(u64, u64)> {
    let mut calm = empty(sides);
    calm.restore(&host.snapshot()).unwrap();
    (0..EVERYONE).for_each(|id| calm.leave_fight(id));
    let likes = |one, other| calm.relation_with(one, other, &()) == Some(Relation::Friendly);
    pairs.into_iter().filter(|&(one, other)| likes(one, other) || likes(other, one)).collect()
}

#[test]
fn nobody_enters_a_friends_table() {
    let mut checked = 0;
    each_dungeon(30, |sides, seed| {
        let (mut host, mut dice) = (empty(sides), Dice::new(seed));
        for step in 0..500 {
            // Only the game's own hostility needs a tick. Two can also become friends once they are in a table.
            let before = entries(&host);
            dungeon::step(&mut host, &mut dice);
            if sides == Sides::Own {
                host.tick(Duration::ZERO, &mut ());
            }
            let new: BTreeSet<_> = entries(&host).difference(&before).copied().collect();
            if !new.is_empty() {
                checked += new.len();
                assert_eq!(friends_among(&host, sides, new), [], "{sides:?} {seed} {step}");
            }
        }
    });
    assert!(checked > 4000, "{checked}");
}

#[test]
fn once_the_game_is_quiet_everyone_leaves_combat() {
    let mut in_combat = 0;
    each_dungeon(40, |sides, seed| {
        let mut host = dungeon::host_after(sides, seed, 500);
        in_combat += (0..EVERYONE).filter(|&id| host.engagement().is_in_combat(id)).count();
        // Whoever stands in reach or in notice of an enemy rightly fights on, so they part first.
        for id in host.ids() {
            host.set_position(id, at(id as f32 * 7.0)).unwrap();
            host.set_status(id, Status::empty()).unwrap();
            host.add_tag(id, "quiet").unwrap();
        }
        // In tenths of a second: a cast, the longest limit for a watcher, a truce, and the linger.
        (0..15 + 50 + 40 + 20).for_each(|_| _ = host.tick(secs(0.1), &mut ()));
        let stuck: Vec<_> =
            (0..EVERYONE).filter(|&id| host.engagement().is_in_combat(id)).collect();
        assert_eq!((stuck, entries(&host)), Default::default(), "{sides:?} {seed}");
    });
    assert!(in_combat > 500, "{in_combat}");
}

#[test]
fn the_index_has_no_say_in_a_dungeon() {
    each_dungeon(15, |sides, seed| {
        let scan = dungeon::builder(sides).index(LinearScan::new()).build().unwrap();
        let [by_tree, by_scan] =
            [empty(sides), scan].map(|mut host| play(&mut host, Dice::new(seed), 800));
        assert_eq!(by_tree, by_scan, "{sides:?} {seed}");
    });
}

#[test]
fn a_twin_that_is_restored_or_rewound_goes_on_alike() {
    each_dungeon(12, |sides, seed| {
        let mut host = empty(sides);
        for round in 0..14 {
            let (checkpoint, mut twin, dice) =
                (host.checkpoint(), empty(sides), Dice::new(seed << 8 | round));
            twin.restore(&HostSnapshot::from_bytes(&host.snapshot().to_bytes().unwrap()).unwrap())
                .unwrap();
            assert_eq!((twin.snapshot(), twin.checksum()), (host.snapshot(), host.checksum()));
            let outcome = play(&mut host, dice.clone(), 45);
            assert_eq!(play(&mut twin, dice.clone(), 45), outcome, "{sides:?} {seed} {round}");
            host.rewind(&checkpoint).unwrap();
            assert_eq!(play(&mut host, dice, 45), outcome, "{sides:?} {seed} {round}");
        }
    });
}

#[test]
fn a_twin_that_is_handed_off_goes_on_alike() {
    each_dungeon(20, |sides, seed| {
        // A hand-off leaves behind the queue, the rolls, and an owner that is not in the world.
        let mut host = dungeon::host_after(sides, seed, 400);
        let mut config = host.config().clone();
        config.targeting = config.targeting.map(|options| options.with_selector("nearest"));
        host.reconfigure(config.clone()).unwrap();
        for id in host.ids() {
            let owner =
                host.entity(id).unwrap().owner.filter(|&owner| host.entity(owner).is_some());
            host.update(id, |state| state.owner = owner).unwrap();
        }
        host.tick(secs(0.2), &mut ());
        let mut twin = dungeon::builder(sides).config(config).build().unwrap();
        twin.import(&host.export(host.ids()).unwrap().handoff, |id| id).unwrap();

        let mut dice = [Dice::new(!seed), Dice::new(!seed)];
        for step in 0..80 {
            let fights = |host: &Host<u64>, id| {
                let engagement = host.engagement();
                let state =
                    (engagement.state_of(id), engagement.home_of(id), engagement.is_in_combat(id));
                (host.entity(id), host.threat().ranked(id), state, engagement.kill_credit(id))
            };
            for id in 0..EVERYONE {
                assert_eq!(fights(&twin, id), fights(&host, id), "{sides:?} {seed} {step} {id}");
            }
            dungeon::step(&mut host, &mut dice[0]);
            dungeon::step(&mut twin, &mut dice[1]);
        }
    });
}

fn play(host: &mut Host<u64>, mut dice: Dice, steps: u32) -> (Vec<HostEvent<u64>>, u64) {
    (0..steps).for_each(|_| dungeon::step(host, &mut dice));
    (events(host), host.checksum())
}
