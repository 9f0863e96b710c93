//! Spawning, death and despawning, and the host's event queue.

use crate::support::*;

/// 1 and 2 hate, select and shoot each other.
fn feud() -> Host<u64> {
    let builder =
        battle(Default::default()).threat(Default::default()).target_selection(Default::default());
    let mut host = turret(builder, [blue(1.0)]);
    host.targeting_mut().attach(2).unwrap();
    for (one, other) in [(1, 2), (2, 1)] {
        host.report_damage(one, other, 5.0).unwrap();
        host.selection_mut(&()).select(one, other).unwrap();
    }
    assert_eq!(hits(&mut host, TICK), [2, 1]);
    host
}

#[test]
fn one_call_removes_an_entity_from_everything_and_the_cause_comes_first() {
    for dies in [true, false] {
        let mut host = feud();
        assert!(if dies { host.kill(2) } else { host.despawn(2) });
        assert!(!host.kill(2));
        for id in [1, 2] {
            assert_eq!(
                (host.threat().target(id), host.selection().last_target_of(id)),
                (None, None)
            );
            assert_eq!(host.targeting().targets(id, PRIMARY), NOBODY);
        }
        assert_eq!((host.targeting().count(), host.entity(2).is_some()), (1, dies));
        let cause = if dies { HostEvent::Died(2) } else { HostEvent::Despawned(2) };
        use HostEvent::{Attack, Selection, Threat};
        assert!(matches!(
            events(&mut host)[..],
            [first, Threat(_), Threat(_), Selection(_), Selection(_), Attack(_), Attack(_)] if first == cause
        ));
    }
}

#[test]
fn a_later_entity_with_the_same_id_starts_clean() {
    let mut host = feud();
    host.hide(2, 1).unwrap();
    host.hide(1, 2).unwrap();
    host.bind_actor(2, Actor(5)).unwrap();
    host.add_tag(2, "cursed").unwrap();
    host.threat_mut().set_multiplier(2, 3.0).unwrap();
    assert_eq!(host.spawn(2, blue(1.0)), Err(WorldError::AlreadySpawned(2)));
    assert!(host.despawn(2) && !host.despawn(2));
    host.spawn(2, blue(1.0)).unwrap();
    host.targeting_mut().attach(2).unwrap();

    assert_eq!(hits(&mut host, TICK), [1]);
    assert!(!host.has_tag(2, "cursed") && !host.world().is_hidden(2, 1));
    assert_eq!((host.threat().multiplier(2), host.world().entity_of(Actor(5))), (1.0, None));
}

#[test]
fn a_removal_hook_cannot_put_the_departed_back() {
    let mut host = feud();
    host.despawn(2);
    while host.poll_event().is_some() {
        assert_eq!(host.report_damage(2, 1, 5.0), Err(ThreatError::NotAlive(2)));
        assert_eq!(host.threat_mut().add(2, 1, 5.0), Err(ThreatError::NotAlive(2)));
        assert_eq!(host.threat_mut().taunt(1, 2, TICK), Err(ThreatError::NotAlive(2)));
        assert_eq!(host.threat_mut().redirect(1, 2, 1.0, TICK), Err(ThreatError::NotAlive(2)));
    }
    assert_eq!(host.threat().holders_of(2), NOBODY);
}

#[test]
fn a_corpse_is_found_only_on_request_and_takes_no_threat() {
    let mut host = feud();
    host.kill(2);
    let found = |host: &Host<u64>, life| {
        ids(&host.query(&Query::radius(1, ORIGIN, 5.0).with_life(life)).unwrap())
    };
    assert_eq!(
        [Life::Alive, Life::Dead, Life::Any].map(|it| found(&host, it)),
        [vec![1], vec![2], vec![1, 2]]
    );
    assert_eq!(host.report_damage(1, 2, 5.0), Err(ThreatError::NotAlive(2)));
    host.revive(2);
    assert_eq!(found(&host, Life::Alive), [1, 2]);
    assert_eq!(events(&mut host).last(), Some(&HostEvent::Revived(2)));
}

#[test]
fn an_actor_represents_one_entity() {
    let mut host = feud();
    assert_eq!([9, 9, 4].map(|it| host.bind_actor(1, Actor(it))), [Ok(true), Ok(false), Ok(true)]);
    assert_eq!(host.bind_actor(2, Actor(9)), Err(WorldError::ActorTaken(Actor(9), 1)));
    assert!(host.unbind_actor(Actor(4)) && !host.unbind_actor(Actor(4)));
    assert_eq!(host.world().actor_of(1), Some(Actor(9)));
}

#[test]
fn old_unread_events_are_trimmed_and_the_last_ticks_are_whole() {
    let mut host =
        populate(battle(Default::default()).max_unread_events(3), (0..10).map(|_| red(0.0)));
    (1..=5).for_each(|id| _ = host.despawn(id));
    host.tick(TICK, &mut ());
    (6..=10).for_each(|id| _ = host.despawn(id));
    host.tick(TICK, &mut ());
    let events = events(&mut host);
    assert!(matches!(events[0], HostEvent::Lost { count: 2, .. }));
    assert_eq!(events[1..], (3..=10).map(HostEvent::Despawned).collect::<Vec<_>>());
}
