//! No load's work grows faster than its job.
//!
//! Work is counted as the times that an id is hashed or compared, which every scan, look-up and sort does.

use std::{
    cell::Cell,
    cmp::Ordering,
    hash::{Hash, Hasher},
    time::Duration,
};

use targeting_hosting::prelude::*;
use targeting_tests::loads;

thread_local!(static TOUCHES: Cell<u64> = const { Cell::new(0) });

#[derive(Clone, Copy, Debug, Eq)]
struct Counted(u64);

impl Counted {
    fn touch(self) -> u64 {
        TOUCHES.set(TOUCHES.get() + 1);
        self.0
    }
}

impl From<u64> for Counted {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl Hash for Counted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.touch().hash(state);
    }
}

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        self.touch() == other.0
    }
}

impl PartialOrd for Counted {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Counted {
    fn cmp(&self, other: &Self) -> Ordering {
        self.touch().cmp(&other.0)
    }
}

/// The work of an average step of the load, at this size.
fn work(name: &str, size: u64) -> u64 {
    let load = loads::all::<Counted>().into_iter().find(|load| load.name == name).unwrap();
    let (mut steps, mut touches) = (0, 0);
    (load.run)(size, &mut |step| {
        let before = TOUCHES.get();
        step();
        (steps, touches) = (steps + 1, touches + TOUCHES.get() - before);
    });
    touches / steps
}

/// Each line gives a load, a size, and the most work that a step may take at that size.
macro_rules! limits {
    ($($load:ident($size:literal) <= $limit:literal;)*) => {
        $(#[test]
        fn $load() {
            let work = work(stringify!($load), $size);
            assert!(work <= $limit, "{work} is over {}", $limit);
        })*

        #[test]
        fn every_load_has_a_limit() {
            let names: Vec<_> = loads::all::<Counted>().iter().map(|load| load.name).collect();
            assert_eq!(names, [$(stringify!($load)),*]);
        }
    };
}

limits! {
    idle_mobs(10_000) <= 13_000;
    closing_in(2000) <= 6000;
    idle_players(2000) <= 2700;
    late_team(5000) <= 10_000;
    line_of_sight(1100) <= 2500;
    volley_of_two(1100) <= 5500;
    sticky(1100) <= 2500;
    wide_volley(250) <= 80_000;
    splash_volley(250) <= 450_000;
    one_point(10_000) <= 750_000;
    locks_switch(5000) <= 170_000;
    locks_die(5000) <= 300_000;
    overkill(2000) <= 7000;
    engaged_table(1000) <= 3000;
    contested_tables(1000) <= 15_000;
    reveals_idle(300) <= 600_000;
    reveals_select(300) <= 2_300_000;
    reveals_leave(300) <= 500;
    reveals_hide(300) <= 45_000;
    reveals_among_mobs(33) <= 15_000;
    tab(2000) <= 200_000;
    queued_casts(10_000) <= 360_000;
    export(10_000) <= 50;
    import(1000) <= 100;
    moves_by_update(10_000) <= 120_000;
    moves_single(10_000) <= 25_000;
    moves_shuffled(10_000) <= 25_000;
    backlog(10_000) <= 2000;
    fighting_casters(1000) <= 900_000;
    idle_casters(10_000) <= 0;
    melee(2000) <= 3_600_000;
    camp_calls(4000) <= 3_800_000;
    pack_shares(4000) <= 450_000;
    pack_sees_heal(4000) <= 1_300_000;
    pack_outrun(4000) <= 2_500_000;
    pack_forgets(4000) <= 3_500_000;
    pack_wins(4000) <= 1_400_000;
    pack_holds_on(4000) <= 1_700_000;
    pack_kited(4000) <= 800_000;
    pack_leaves(4000) <= 1_800_000;
    pack_charmed(4000) <= 1_500_000;
    pack_released(4000) <= 3_000_000;
    brawl(5000) <= 3_500_000;
    distant_war(10_000) <= 0;
    import_among_weapons(5000) <= 100;
    boss_hits(5000) <= 1_100_000;
    boss_hiders(5000) <= 1_200_000;
    boss_leavers(5000) <= 900_000;
}

/// The work of a second in which one entity and a crowd are in a fight, and nobody can reach anyone.
fn stand_off(one: EntityState<Counted>, member: EntityState<Counted>, crowd: u64) -> u64 {
    let mut host = Host::<Counted>::builder()
        .threat(ThreatOptions::default().with_max_entries_per_holder(10_000))
        .targeting(TargetingOptions::default().with_range(5.0))
        .engagement(EngagementOptions::default().with_auto_watch_npcs(true))
        .build()
        .unwrap();
    host.spawn(Counted(0), one).unwrap();
    for id in (1..=crowd).map(Counted) {
        host.spawn(id, member).unwrap();
        let (player, mob) =
            if one.kind == Kind::Player { (Counted(0), id) } else { (id, Counted(0)) };
        host.report_damage(player, mob, 1.0).unwrap();
    }
    let before = TOUCHES.get();
    (0..4).for_each(|_| assert_eq!(host.tick(Duration::from_millis(250), &mut ()).attacks, 0));
    TOUCHES.get() - before
}

#[test]
fn a_train_of_mobs_and_a_raid_cost_what_their_size_is() {
    let (player, mob) = (EntityState::player([50.0, 0.0, 0.0]), EntityState::npc([0.0; 3]));
    for (one, member) in [(player, mob), (mob, player)] {
        let [small, large] = [100, 1000].map(|crowd| stand_off(one, member, crowd));
        assert!(large < 20 * small, "{small} grows to {large}");
    }
}

#[test]
fn ten_times_the_casters_cost_about_ten_times_as_much() {
    let [few, many] = [1000, 10_000].map(|casters| work("fighting_casters", casters));
    assert!(many <= 12 * few, "{few} and {many}");
}
