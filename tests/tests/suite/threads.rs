//! The shared handle.

use std::{
    sync::{
        Arc, Barrier, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use crate::support::*;

fn with_shout(builder: HostBuilder<u64>) -> SharedHost<u64> {
    let options =
        AbilityOptions::default().with_queue_capacity(16).with_ability("shout", Ability::new());
    SharedHost::new(turret(builder.targeting(Default::default()).abilities(options), [blue(1.0)]))
}

fn shout() -> Activation<u64> {
    Activation::new("shout", 1)
}

fn nearby() -> Query<u64> {
    Query::radius(1, ORIGIN, 5.0)
}

#[test]
fn each_accepted_request_gets_exactly_one_result_while_others_query() {
    let (shared, done) = (with_shout(builder()), AtomicBool::new(false));
    let player = || {
        let mut tickets = Vec::new();
        while tickets.len() < 200 {
            match shared.query(&nearby()) {
                Ok(found) => assert_eq!(ids(&found), [1, 2]),
                Err(error) => assert_eq!(error, SharedError::Busy),
            }
            assert!(matches!(shared.activate(&shout(), &mut ()), Ok(()) | Err(SharedError::Busy)));
            tickets.extend(shared.queue_activation(&shout()));
            thread::yield_now();
        }
        tickets
    };
    let ticker = || {
        let mut answered = Vec::new();
        loop {
            let is_last = done.load(Ordering::Acquire);
            shared.tick(TICK, &mut ()).unwrap();
            answered.extend(drain(|| shared.poll_result()).iter().map(|it| it.ticket));
            if is_last {
                return answered;
            }
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        let ticker = scope.spawn(ticker);
        let players = [(); 4].map(|()| scope.spawn(player)).map(|it| it.join());
        done.store(true, Ordering::Release);
        let mut accepted: Vec<_> = players.into_iter().flat_map(Result::unwrap).collect();
        accepted.sort();
        assert_eq!(ticker.join().unwrap(), accepted);
    });
}

#[test]
fn during_a_tick_calls_are_busy_and_queueing_works() {
    let gate = Arc::new(Barrier::new(2));
    let inside = Arc::clone(&gate);
    let shared = with_shout(builder().action_fn(move |_, _, _| _ = [inside.wait(), inside.wait()]));
    let ticker = thread::spawn({
        let shared = shared.clone();
        move || shared.tick(TICK, &mut ())
    });
    gate.wait();
    let (query, asked) = (shared.query(&nearby()), shared.can_activate(&shout(), &()));
    let (activated, queued) =
        (shared.activate(&shout(), &mut ()), shared.queue_activation(&shout()));
    gate.wait();
    assert_eq!(ticker.join().unwrap().map(|report| report.attacks), Ok(1));
    assert_eq!(
        (query, asked, activated),
        (Err(SharedError::Busy), Err(SharedError::Busy), Err(SharedError::Busy))
    );
    assert_eq!((queued, shared.can_activate(&shout(), &())), (Ok(Ticket(0)), Ok(())));
}

#[test]
fn many_threads_read_at_once() {
    let (shared, gate) = (with_shout(builder()), Barrier::new(3));
    thread::scope(|scope| {
        let readers =
            [(); 3].map(|()| scope.spawn(|| shared.read(|_| gate.wait().is_leader()).unwrap()));
        assert_eq!(readers.map(|it| u8::from(it.join().unwrap())).iter().sum::<u8>(), 1);
    });
}

#[test]
fn a_seam_that_calls_back_gets_an_error_and_can_still_queue() {
    static HANDLE: OnceLock<SharedHost<u64>> = OnceLock::new();
    fn call_back() {
        let shared = HANDLE.get().unwrap();
        assert_eq!(
            shared.query_provider(&Query::provider(1, "party"), &()),
            Err(SharedError::Reentrant)
        );
        assert_eq!(shared.query(&nearby()), Err(SharedError::Reentrant));
        assert_eq!(shared.activate(&shout(), &mut ()), Err(SharedError::Reentrant));
        assert_eq!(shared.tick(TICK, &mut ()), Err(SharedError::Reentrant));
        shared.queue_activation(&shout()).unwrap();
    }
    let builder = builder().action_fn(|_, _, _| call_back()).provider_fn("party", |_, _| {
        call_back();
        ProviderAnswer::success("party", [2])
    });
    let shared = HANDLE.get_or_init(|| with_shout(builder));
    assert_eq!(ids(&shared.query_provider(&Query::provider(1, "party"), &()).unwrap()), [2]);
    (0..2).for_each(|_| _ = shared.tick(TICK, &mut ()).unwrap());
    assert_eq!(drain(|| shared.poll_result()).len(), 2);
}

#[test]
fn a_host_with_no_abilities_queues_nothing() {
    let shared = SharedHost::new(populate(builder(), [red(0.0)]));
    assert_eq!(shared.queue_activation(&shout()), Err(ActivationError::Disabled));
}
