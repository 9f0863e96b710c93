//! Despawning a whole zone, and what is left once memory is given back.

use std::{
    cell::Cell,
    cmp::Ordering,
    hash::{Hash, Hasher},
};

use targeting_tests::dice::Dice;

use crate::support::*;

thread_local! {
    static WORK: Cell<usize> = const { Cell::new(0) };
}

/// An id that counts how often it is hashed or put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Counted(u64);

impl Hash for Counted {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        WORK.set(WORK.get() + 1);
        self.0.hash(hasher);
    }
}

impl Ord for Counted {
    fn cmp(&self, other: &Self) -> Ordering {
        WORK.set(WORK.get() + 1);
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Counted {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The work of despawning zone 1, where pairs fight as they do in zone 0.
fn work_to_close(inside: u64, outside: u64) -> usize {
    let text = "threat = {}
        targeting = {}
        abilities = {}
        engagement.auto_watch_npcs = true
        target_selection = { enabled = true, reveal_targets = true }";
    let mut host = Host::<Counted>::builder().config(config(text)).build().unwrap();
    for pair in 0..(inside + outside) / 2 {
        let (hero, foe, zone) =
            (Counted(2 * pair), Counted(2 * pair + 1), Zone((pair < inside / 2).into()));
        host.spawn(hero, EntityState::player([pair as f32; 3]).with_zone(zone)).unwrap();
        host.spawn(foe, EntityState::npc([pair as f32; 3]).with_zone(zone)).unwrap();
        host.report_damage(hero, foe, 5.0).unwrap();
        host.selection_mut(&()).select(hero, foe).unwrap();
        host.targeting_mut().give_order(foe, AttackOrder::on(hero)).unwrap();
    }
    WORK.set(0);
    assert_eq!(host.despawn_zone(Zone(1)).len() as u64, inside);
    WORK.get()
}

#[test]
fn the_work_follows_the_zone_and_not_the_world() {
    let (small, crowded, large) =
        (work_to_close(20, 200), work_to_close(20, 8000), work_to_close(400, 200));
    // Ordered maps grow by a level or two, where one look at everyone would add 8,000.
    assert!(crowded < 2 * small && crowded - small.min(crowded) < 4000, "{small}, {crowded}");
    assert!(large < 2 * 20 * small, "{small}, {large}");
}

#[test]
fn nobody_in_the_zone_is_missed_with_any_index() {
    let odd_ones = [
        mob(0.0).with_layers(Layers(0)),
        EntityState::npc([MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE]),
        EntityState::new(Kind::Loot, [0.0; 3]),
        player(0.0),
    ];
    for builder in [builder("world.planar = true"), builder("").index(LinearScan::new())] {
        let mut host = populate(builder, odd_ones.map(|state| state.with_zone(Zone(3))));
        host.spawn(9, mob(0.0)).unwrap();
        host.kill(4);
        assert_eq!(host.despawn_zone(Zone(3)), [1, 2, 3, 4]);
        assert_eq!((host.despawn_zone(Zone(3)), host.ids()), (vec![], vec![9]));
    }
}

#[test]
fn from_an_action_in_a_simultaneous_tick_it_waits_for_the_last_attack() {
    let builder = builder("targeting.resolution = 'simultaneous'").action_fn(|_, sim, attack| {
        let expected: &[u64] = if attack.attacker == 1 { &[1, 2] } else { &[] };
        assert_eq!(sim.despawn_zone(Zone(0)), expected);
    });
    let mut host = populate(builder, [mob(0.0), player(1.0)]);
    (1..=2).for_each(|id| _ = host.targeting_mut().attach(id).unwrap());
    assert_eq!((host.tick(TICK, &mut ()).attacks, host.ids()), (2, vec![]));
}

#[test]
fn an_index_of_many_blocks_and_teams_finds_the_same_after_it_shrinks() {
    let (mut dice, mut index, mut scan) = (Dice::new(1), RstarIndex::new(), LinearScan::new());
    for round in 0..4 {
        for id in 0..2000_u64 {
            let state = EntityState::<u64>::npc(dice.point(60.0))
                .with_team(Team(dice.below(24) as u32))
                .with_body_radius(dice.between(0.0, 4.0));
            let (stays, placement) = (dice.one_in(round + 1), state.placement().unwrap());
            for index in [&mut index as &mut dyn SpatialIndex<u64>, &mut scan] {
                if stays { index.insert(id, placement) } else { _ = index.remove(id) }
            }
        }
        index.shrink_to_fit();
        for team in 0..24 {
            let region = Region::sphere(
                dice.point(20.0),
                50.0,
                Metric::default().with_count_body_radius(true),
            );
            let search = Search::new(
                Zone(0),
                region.unwrap(),
                Filter::default().with_teams(Teams::Only(Team(team))),
            );
            let [found, expected] = [&index as &dyn SpatialIndex<u64>, &scan].map(|index| {
                let mut ids = Vec::new();
                index.search(&search, &mut |found: Found<u64>| ids.push(found.id));
                ids.sort_unstable();
                ids
            });
            assert!(found == expected && !found.is_empty(), "round {round}, team {team}");
        }
    }
}
