//! Requests, answers and the client's mirror.

use targeting_tests::hostile_input;

use crate::support::*;

fn server() -> Host<u64> {
    populate(builder().target_selection(Default::default()), [red(0.0), red(1.0), red(2.0)])
}

fn notices(host: &mut Host<u64>) -> Vec<Notice<u64>> {
    drain(|| host.poll_update()).into_iter().map(|(_, update)| update.notice).collect()
}

fn refusal_of(host: &mut Host<u64>, actor: u64, request: Request<u64>) -> Option<Refusal> {
    host.selection_mut(&()).handle_request(actor, request).unwrap();
    match notices(host).pop() {
        Some(Notice::Answer { sequence, requests: 1, refusal }) if sequence == request.sequence => {
            refusal
        }
        other => panic!("{other:?} is no answer"),
    }
}

#[test]
fn the_mirror_holds_only_what_the_server_accepted() {
    let mut net = Harness::new(server());
    let client = net.join(1, 2 * TICK, &()).unwrap();
    assert_eq!([client.select(2), client.select(99)], [0, 1]);
    let seen = [(); 4].map(|()| {
        net.step(TICK, &mut ());
        net.client(1).unwrap().my_target()
    });
    assert_eq!(seen, [None, None, None, Some(2)]);
    assert_eq!(net.client(1).unwrap().target_of(1), Some(2));

    net.host_mut().kill(2);
    assert!(net.settle(TICK, &mut ()));
    assert!(matches!(
        drain(|| net.client_mut(1).unwrap().poll_event())[..],
        [
            MirrorEvent::MyTargetChanged {
                previous: None,
                new: Some(2),
                reason: ChangeReason::Chosen,
                ..
            },
            MirrorEvent::Refused { sequence: 1, reason: Refusal::NotFound, .. },
            MirrorEvent::MyTargetChanged {
                previous: Some(2),
                new: None,
                reason: ChangeReason::Lost,
                ..
            },
        ]
    ));
}

#[test]
fn a_hidden_target_gets_the_same_answer_as_one_that_does_not_exist() {
    let mut host = server();
    host.kill(2);
    host.hide(2, 1).unwrap();
    host.update(3, |state| state.zone = Zone(1)).unwrap();
    for target in [2, 3, 99] {
        assert_eq!(
            refusal_of(&mut host, 1, Request::new(5, Command::Select(target))),
            Some(Refusal::NotFound)
        );
    }
}

#[test]
fn every_request_is_answered() {
    let mut host = server();
    let mut from_the_future = Request::new(3, Command::Clear);
    from_the_future.version += 1;
    assert_eq!(refusal_of(&mut host, 1, from_the_future), Some(Refusal::UnsupportedVersion));
    assert_eq!(
        refusal_of(&mut host, 1, Request::new(4, Command::Assist(2))),
        Some(Refusal::NotRevealed)
    );
    host.despawn(1);
    assert_eq!(
        refusal_of(&mut host, 1, Request::new(5, Command::Select(2))),
        Some(Refusal::ActorUnavailable)
    );
    assert_eq!(refusal_of(&mut host, 1, Request::new(6, Command::Clear)), None);
    assert_eq!(host.selection().count(), 0);
}

#[test]
fn a_flood_shares_one_refusal_and_a_clear_still_works() {
    let mut host = server();
    let mut session = host.selection_mut(&());
    for sequence in 0..10_000 {
        session
            .handle_request(
                1,
                Request::new(sequence, Command::Select(if sequence < 16 { 2 } else { 3 })),
            )
            .unwrap();
    }
    assert_eq!(session.target_of(1), Some(2));
    session.handle_request(1, Request::new(10_000, Command::Clear)).unwrap();
    session.handle_request(2, Request::new(0, Command::Select(3))).unwrap();
    assert_eq!((session.target_of(1), session.target_of(2)), (None, Some(3)));
    assert_eq!(notices(&mut host).len(), 23);

    host.tick(TICK, &mut ());
    let shared =
        Notice::Answer { sequence: 9_999, requests: 9_984, refusal: Some(Refusal::RateLimited) };
    assert_eq!(notices(&mut host), [shared]);
    assert_eq!(refusal_of(&mut host, 1, Request::new(0, Command::Select(3))), None);
}

#[test]
fn a_client_is_sent_its_state_on_reconnecting_and_after_a_restore() {
    let mut net = Harness::new(server());
    net.join(1, TICK, &()).unwrap().select(2);
    net.settle(TICK, &mut ());
    let saved = net.host().snapshot();
    assert!(net.leave(1) && !net.leave(1));
    net.host_mut().selection_mut(&()).select(1, 3).unwrap();
    assert_eq!(net.flush(), []);

    net.join(1, TICK, &()).unwrap();
    net.settle(TICK, &mut ());
    assert_eq!(net.client(1).unwrap().my_target(), Some(3));
    net.host_mut().restore(&saved).unwrap();
    net.settle(TICK, &mut ());
    assert_eq!(net.client(1).unwrap().my_target(), Some(2));
}

#[test]
fn the_wire_format_is_fixed() {
    let request = Request::new(7, Command::<u64>::Cycle(Direction::Backward, Among::Anyone));
    assert_eq!(postcard::to_allocvec(&request).unwrap(), [1, 7, 2, 1, 2]);
    let answer =
        Notice::<u64>::Answer { sequence: 7, requests: 1, refusal: Some(Refusal::RateLimited) };
    assert_eq!(postcard::to_allocvec(&Update::new(answer)).unwrap(), [1, 4, 7, 1, 1, 8]);
}

#[test]
fn random_bytes_harm_nobody() {
    let mut dice = Dice::new(4);
    for _ in 0..200 {
        let bytes: Vec<u8> =
            (0..dice.below(400)).map(|_| dice.pick(&[0, 0, 1, 1, 1, 1, 2, 3, 4, 255])).collect();
        hostile_input::messages(&bytes);
    }
    let mut update = Update::new(Notice::Forget { actor: 1_u64 });
    update.version = 9;
    assert_names(SelectionMirror::new().apply(update), "version 9");
}
