//! Ticks on a thread pool.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use crate::support::*;

const UNITS: u64 = 600;

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn together() -> TargetingOptions {
    TargetingOptions::default().with_resolution(Resolution::Simultaneous)
}

fn any_weapon(dice: &mut Dice) -> Weapon {
    let weapon = Weapon::new()
        .with_range(dice.between(2.0, 15.0))
        .with_cooldown(secs(dice.pick(&[0.02, 0.2, 0.5])))
        .with_targets_per_volley(dice.pick(&[1, 1, 3]))
        .with_selector(dice.pick(&["nearest", "nearest", "farthest", "random"]))
        .with_wait_for_target(dice.one_in(5))
        .with_sticky(dice.one_in(3));
    if dice.one_in(4) { weapon.with_acquire_range(20.0) } else { weapon }
}

/// The events and the last checksum of a battle, on a pool or with none.
fn play(builder: HostBuilder<u64>, threads: Option<usize>) -> (Vec<HostEvent<u64>>, u64) {
    let builder = builder
        .threat(ThreatOptions::default().with_drive_targeting(true))
        .line_of_sight_fn(|_, pair| !(pair.source + pair.target).is_multiple_of(7))
        .action_fn(|_, sim, attack| {
            _ = sim.report_damage(attack.attacker, attack.target, 10.0);
            if attack.shot.0.is_multiple_of(97) {
                sim.kill(attack.target);
            }
        });
    let mut dice = Dice::new(1);
    let unit = |nth| EntityState::npc(dice.point(25.0)).with_team(Team(nth as u32 % 3));
    let mut host = populate(builder, (0..UNITS).map(unit));
    for id in 1..=UNITS {
        for slot in 0..=dice.below(2) as u8 {
            host.targeting_mut().equip(id, WeaponSlot(slot), any_weapon(&mut dice)).unwrap();
        }
        host.targeting_mut().attach(id).unwrap();
    }
    let (pool, mut story) = (threads.map(pool), Vec::new());
    for _ in 0..30 {
        for _ in 0..10 {
            let [id, target] = [(); 2].map(|()| 1 + dice.below(UNITS));
            host.set_position(id, dice.point(25.0)).unwrap();
            _ = host.targeting_mut().give_order(id, AttackOrder::on(target));
        }
        let step =
            |id| (id, host.entity(id).unwrap().position.map(|at| at + dice.between(-1.0, 1.0)));
        let moves: Vec<_> = (1..=UNITS).map(step).collect();
        if let Some(pool) = &pool {
            pool.install(|| host.par_set_positions(moves)).unwrap();
            pool.install(|| host.par_tick(TICK, &mut ()));
        } else {
            host.set_positions(moves).unwrap();
            host.tick(TICK, &mut ());
        }
        story.extend(events(&mut host));
    }
    (story, host.checksum())
}

#[test]
fn events_are_the_same_on_any_number_of_threads() {
    let builders: [fn() -> HostBuilder<u64>; 6] = [
        || {
            let watchers = EngagementOptions::default().with_auto_watch_npcs(true);
            battle(together()).engagement(watchers.with_notice_radius(6.0).with_leash_radius(15.0))
        },
        || battle(together().with_max_attacks_per_tick(2)),
        || battle(together().with_max_updates_per_tick(150)),
        || battle(together()).health_fn(|_, _| 10.0),
        || battle(together()).visibility_fn(|_, pair| pair.source % 5 != pair.target % 5),
        || battle(TargetingOptions::default()),
    ];
    for (nth, builder) in builders.into_iter().enumerate() {
        let expected = play(builder(), None);
        assert!(expected.0.len() > 2000);
        for threads in [1, 2, 8] {
            assert!(play(builder(), Some(threads)) == expected, "battle {nth}, {threads} threads");
        }
    }
}

/// Pairs of enemies that stand far from the next pair.
fn duels(builder: HostBuilder<u64>) -> Host<u64> {
    let pair = |nth: u64| [red(nth as f32 * 100.0), blue(nth as f32 * 100.0 + 1.0)];
    let mut host = populate(builder, (0..UNITS / 2).flat_map(pair));
    (1..=UNITS).for_each(|id| _ = host.targeting_mut().attach(id));
    host
}

#[test]
fn each_look_is_made_once_and_on_the_pool() {
    static ON_POOL: AtomicUsize = AtomicUsize::new(0);
    let mut host = duels(battle(together()).line_of_sight_fn(|_, _| {
        ON_POOL.fetch_add(1, Relaxed);
        rayon::current_thread_index().is_some()
    }));
    assert_eq!(host.par_tick(TICK, &mut ()).attacks, UNITS as usize);
    assert_eq!(ON_POOL.load(Relaxed), UNITS as usize);
}

#[test]
fn jobs_of_one_pool_share_a_host_that_ticks_on_it() {
    let host = duels(battle(together()).line_of_sight_fn(|_, _| {
        // This leaves a thread waiting for another's batch, which is when rayon takes up other jobs.
        thread::yield_now();
        true
    }));
    let (shared, done) = (SharedHost::new(host), AtomicUsize::new(0));
    pool(4).scope_fifo(|scope| {
        for job in 0..400 {
            let (shared, done) = (&shared, &done);
            scope.spawn_fifo(move |_| {
                let result = shared.write(|host| match job % 8 {
                    0 => _ = host.par_tick(secs(1.0), &mut ()),
                    1 => {
                        let stay = host
                            .ids()
                            .into_iter()
                            .map(|id| (id, host.entity(id).unwrap().position));
                        let stay: Vec<_> = stay.collect();
                        host.par_set_positions(stay).unwrap();
                    }
                    _ => {}
                });
                done.fetch_add(result.is_ok().into(), Relaxed);
            });
        }
    });
    assert_eq!(done.into_inner(), 400);
}

#[test]
fn a_seam_on_any_thread_is_inside_the_shared_host() {
    assert_seams_are_inside(|shared| {
        pool(2).install(|| shared.write(|host| host.par_tick(TICK, &mut ())))
    });
    assert_seams_are_inside(|shared| {
        shared.write(|host| pool(2).install(|| host.par_tick(TICK, &mut ())))
    });
}

fn assert_seams_are_inside(tick: impl Fn(&SharedHost<u64>) -> Result<TickReport, SharedError>) {
    let handle = Arc::new(OnceLock::<SharedHost<u64>>::new());
    let answers = Arc::new(Mutex::new(Vec::new()));
    let (in_seam, given) = (Arc::clone(&handle), Arc::clone(&answers));
    let host = duels(battle(together()).line_of_sight_fn(move |_, _| {
        let answer = in_seam.get().unwrap().write(|_| ());
        given.lock().unwrap().push((thread::current().id(), answer));
        // No thread may finish the work before a second one has joined in.
        while given.lock().unwrap().windows(2).all(|pair| pair[0].0 == pair[1].0) {
            thread::yield_now();
        }
        true
    }));
    let shared = handle.get_or_init(|| SharedHost::new(host));
    let report = tick(shared).unwrap();

    assert_eq!(report.attacks, UNITS as usize);
    assert!(
        answers.lock().unwrap().iter().all(|(_, answer)| *answer == Err(SharedError::Reentrant))
    );
}

#[test]
fn a_pet_that_defends_sees_on_the_pool_what_it_sees_without_one() {
    let (owner, pet, mob) = (3, 2, 1);
    let attacks = |threads: Option<usize>| {
        let mut host = Host::<u64, Plain<bool>>::builder()
            .threat(ThreatOptions::default().with_max_sight_checks_per_tick(1))
            .targeting(together())
            .visibility_fn(|&is_lit, _| is_lit)
            .build()
            .unwrap();
        host.spawn(owner, player(0.0)).unwrap();
        host.spawn(pet, npc(0.0).with_owner(owner)).unwrap();
        host.spawn(mob, npc(1.0)).unwrap();
        host.targeting_mut().set_stance(pet, Stance::Defend).unwrap();
        host.report_damage(mob, owner, 1.0).unwrap();
        // The sweep marks the mob as unseen in the pet's table, and next goes to the owner's.
        host.tick(TICK, &mut false);
        host.targeting_mut().attach(pet).unwrap();
        match threads {
            Some(threads) => pool(threads).install(|| host.par_tick(TICK, &mut true)).attacks,
            None => host.tick(TICK, &mut true).attacks,
        }
    };
    assert_eq!([attacks(None), attacks(Some(2))], [1, 1]);
}

#[test]
fn a_panic_on_the_pool_is_passed_on_once_everyone_else_is_served() {
    let mut host = duels(battle(together()).line_of_sight_fn(|_, pair| {
        assert_ne!(pair.source, 100);
        true
    }));
    assert!(catch_unwind(AssertUnwindSafe(|| host.par_tick(TICK, &mut ()))).is_err());
    assert_eq!(host.targeting().report().attacks, UNITS as usize - 1);
}
