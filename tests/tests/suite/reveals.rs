//! Who learns of whose selection.

use std::{cell::Cell, collections::BTreeMap};

use crate::support::*;

const SIGHT: f32 = 30.0;

fn network(reveals: bool, budget: u32) -> HostBuilder<u64> {
    let options = TargetSelectionOptions::default()
        .with_reveal_targets(reveals)
        .with_max_revalidations_per_tick(budget);
    battle(Default::default())
        .world(WorldOptions::default().with_interest_radius(SIGHT))
        .target_selection(options.with_drive_auto_attack(true))
}

fn named(notice: Notice<u64>) -> Vec<u64> {
    match notice {
        Notice::Reset { target, .. } | Notice::MyTarget { target, .. } => {
            target.into_iter().collect()
        }
        Notice::Revealed { actor, target } => target.into_iter().chain([actor]).collect(),
        _ => Vec::new(),
    }
}

fn sees(host: &Host<u64>, observer: u64, entity: u64) -> bool {
    let (Some(from), Some(to)) = (host.entity(observer), host.entity(entity)) else { return false };
    let square: f64 =
        (0..3).map(|axis| f64::from(from.position[axis] - to.position[axis]).powi(2)).sum();
    from.zone == to.zone
        && square <= f64::from(SIGHT * SIGHT)
        && !host.world().is_hidden(entity, observer)
}

#[test]
fn a_lock_does_not_survive_cloaking() {
    let mut net = Harness::new(turret(network(true, 256), [blue(1.0), red(2.0)]));
    net.join(1, TICK, &()).unwrap().select(2);
    for (actor, target) in [(2, 3), (3, 2)] {
        net.host_mut().selection_mut(&()).select(actor, target).unwrap();
    }
    net.settle(TICK, &mut ());
    assert_eq!(next_hits(net.host_mut()).last(), Some(&2));
    assert_eq!(net.client(1).unwrap().revealed().collect::<Vec<_>>(), [(2, 3), (3, 2)]);

    net.host_mut().hide(2, 1).unwrap();
    let sent: Vec<_> =
        (0..100).flat_map(|_| net.step(TICK, &mut ())).map(|it| it.1.notice).collect();
    let cleared = Notice::MyTarget { target: None, reason: ChangeReason::Lost };
    assert_eq!(
        sent,
        [cleared, Notice::Forget { actor: 2 }, Notice::Revealed { actor: 3, target: None }]
    );
    assert_eq!(next_hits(net.host_mut()), NOBODY);
}

#[test]
fn a_client_assists_only_when_targets_are_revealed() {
    for (reveals, expected) in [(true, Some(3)), (false, None)] {
        let host = populate(network(reveals, 256), [red(0.0), red(1.0), blue(2.0)]);
        let mut net = Harness::new(host);
        net.host_mut().selection_mut(&()).select(2, 3).unwrap();
        net.join(1, TICK, &()).unwrap().assist(2);
        net.settle(TICK, &mut ());
        assert_eq!(net.client(1).unwrap().my_target(), expected);
    }
}

#[test]
fn joins_and_sweeps_ask_only_about_neighbours() {
    struct Counted(Cell<usize>);
    impl Interest<u64> for Counted {
        fn can_see(&self, _: &(), pair: &Pair<u64>) -> bool {
            self.0.set(self.0.get() + 1);
            pair.source.abs_diff(pair.target) <= 1
        }
        fn radius(&self) -> Option<f32> {
            Some(1.0)
        }
    }
    let world: BTreeMap<u64, _> = (0..500).map(|id| (id, red(id as f32))).collect();
    let options = TargetSelectionOptions::default().with_enabled(true).with_reveal_targets(true);
    let mut selections = Selections::new(options.with_max_revalidations_per_tick(10)).unwrap();
    let interest = Counted(Cell::new(0));
    let seams = SelectionSeams::<_>::new().with_interest(&interest);
    let mut session = selections.session(&world, seams, &());
    (0..500).for_each(|actor| _ = session.select(actor, actor ^ 1).unwrap());
    session.tick();
    interest.0.take();
    // One check of its own selection, and two for each of its two neighbours.
    (0..500).for_each(|actor| session.connect(actor).unwrap());
    assert!((500..=5 * 500).contains(&interest.0.take()));
    session.tick();
    assert!((10..=5 * 10).contains(&interest.0.take()));
    let updates = drain(|| selections.poll_update());
    let to_one = updates.iter().filter(|it| it.0 == 1).skip(1).map(|it| it.1.notice);
    assert_eq!(to_one.collect::<Vec<_>>(), [Notice::Revealed { actor: 0, target: Some(1) }]);
}

#[test]
fn an_observer_learns_on_coming_into_view_and_forgets_on_leaving() {
    let mut net = Harness::new(populate(network(true, 256), [red(0.0), red(1.0), red(99.0)]));
    net.host_mut().selection_mut(&()).select(1, 2).unwrap();
    net.join(3, TICK, &()).unwrap();
    for (x, expected) in [(99.0, None), (5.0, Some(2)), (99.0, None)] {
        net.host_mut().set_position(3, at(x)).unwrap();
        net.settle(TICK, &mut ());
        assert_eq!(net.client(3).unwrap().target_of(1), expected);
    }
    assert!(matches!(
        drain(|| net.client_mut(3).unwrap().poll_event())[..],
        [
            MirrorEvent::TargetRevealed { actor: 1, target: Some(2), .. },
            MirrorEvent::TargetRevealed { actor: 1, target: None, .. }
        ]
    ));
}

/// One random change to the world, the connections or a client's wishes.
fn disturb(net: &mut Harness<u64>, dice: &mut Dice, entities: u64) {
    let (a, b) = (dice.below(entities), dice.below(entities));
    let place = dice.point(22.0).map(f32::round);
    let host = net.host_mut();
    match dice.below(24) {
        0..3 => _ = host.spawn(a, EntityState::player(place).with_team(Team(a as u32 % 2))),
        3..6 => _ = host.set_position(a, place),
        6 => _ = host.hide(a, b),
        7 => _ = (0..entities).any(|entity| host.unhide(entity, a)),
        8 => _ = host.revive(a) || (dice.one_in(3) && host.kill(a)),
        9 => _ = dice.one_in(3) && host.despawn(a) && net.leave(a),
        10 => _ = host.update(a, |state| state.zone = Zone(dice.one_in(6).into())),
        11..14 => _ = net.join(a, TICK * dice.below(4) as u32, &()),
        14 => _ = dice.one_in(3) && net.leave(a),
        15 => _ = host.selection_mut(&()).select(a, b),
        wish => {
            let Some(client) = net.client_mut(a) else { return };
            match wish {
                16 => client.clear(),
                17 => client.assist(b),
                18 => client.cycle(Direction::Forward, Among::Hostile),
                _ => client.select(b),
            };
        }
    }
}

#[test]
fn mirrors_settle_on_what_each_client_may_know_and_nothing_else_is_sent() {
    let mut known = 0;
    for seed in 0..24 {
        let (mut dice, reveals) = (Dice::new(seed), seed % 3 != 0);
        // With many clients, observers are found by the index.
        let entities = dice.pick(&[6, 12, 60]);
        let mut net = Harness::new(network(reveals, dice.pick(&[1, 4, 256])).build().unwrap());
        for step in 1..=1500 {
            disturb(&mut net, &mut dice, entities);
            let sent = if dice.one_in(4) { net.step(TICK, &mut ()) } else { net.flush() };
            for (receiver, Update { notice, .. }) in sent {
                let about_another =
                    matches!(notice, Notice::Revealed { .. } | Notice::Forget { .. });
                assert!(reveals || !about_another, "seed {seed}: {notice:?}");
                let in_view = named(notice).into_iter().all(|id| sees(net.host(), receiver, id));
                assert!(in_view, "seed {seed}, step {step}: {receiver} was sent {notice:?}");
            }
            if step % 150 != 0 {
                continue;
            }
            assert!(net.settle(TICK, &mut ()));
            let host = net.host();
            for (me, client) in (0..entities).filter_map(|me| Some((me, net.client(me)?))) {
                let allowed: BTreeMap<_, _> = (0..entities)
                    .filter_map(|actor| Some((actor, host.selection().last_target_of(actor)?)))
                    .filter(|&(actor, target)| {
                        reveals && actor != me && sees(host, me, actor) && sees(host, me, target)
                    })
                    .collect();
                assert_eq!(
                    client.my_target(),
                    host.selection().last_target_of(me),
                    "seed {seed}, step {step}"
                );
                assert_eq!(
                    client.revealed().collect::<BTreeMap<_, _>>(),
                    allowed,
                    "seed {seed}, step {step}"
                );
                known += allowed.len();
            }
        }
    }
    assert!(known > 1000, "only {known} selections were revealed");
}
