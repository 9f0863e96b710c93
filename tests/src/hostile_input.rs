//! What must hold for any bytes at all. The fuzz targets call these, and so do seeded tests.

use std::time::Duration;

use targeting_hosting::{prelude::*, *};

use crate::{fight, siege};

/// Bytes as a snapshot or a hand-off: refused with nothing changed, or loaded into a host that works.
/// Says whether they were loaded.
pub fn restore(bytes: &[u8]) -> bool {
    let _ = HostSnapshot::<u64>::from_bytes(bytes);
    let snapshot = postcard::from_bytes::<HostSnapshot<u64>>(bytes)
        .ok()
        .or_else(|| serde_json::from_slice(bytes).ok());
    let handoff = postcard::from_bytes::<Handoff<u64>>(bytes).ok();
    if snapshot.is_none() && handoff.is_none() {
        return false;
    }
    let mut host = duel(siege::host());
    let mut loaded = snapshot.is_some_and(|it| all_or_nothing(&mut host, |host| host.restore(&it)));
    loaded |= handoff
        .is_some_and(|it| all_or_nothing(&mut host, |host| host.import(&it, |id| id ^ 0x100)));
    if loaded {
        goes_on(host, siege::host());
    }
    loaded
}

/// Bytes as one client's requests, and as a server's updates. Nobody else's selection may change.
pub fn messages(bytes: &[u8]) {
    let mut host = duel(fight::host());
    host.selection_mut(&()).select(2, 1).expect("they are close");
    let mut rest = bytes;
    while let Ok((request, tail)) = postcard::take_from_bytes::<Request<u64>>(rest) {
        rest = tail;
        let actor = if request.sequence % 5 == 4 { 3 } else { 1 };
        host.selection_mut(&()).handle_request(actor, request).expect("selection is on");
    }
    host.tick(Duration::from_millis(10), &mut ());
    assert_eq!(host.selection().last_target_of(2), Some(1));
    assert!(std::iter::from_fn(|| host.poll_update()).count() < 24, "replies are bounded");

    let (mut mirror, mut rest) = (SelectionMirror::<u64>::new(), bytes);
    while let Ok((update, tail)) = postcard::take_from_bytes::<Update<u64>>(rest) {
        rest = tail;
        assert_eq!(mirror.apply(update).is_ok(), update.version == PROTOCOL_VERSION);
    }
}

/// Bytes as a TOML or JSON config: refused, or built into a host that works. The same holds for a host that
/// takes them while it runs. Says whether they were built.
pub fn config(bytes: &[u8]) -> bool {
    let Some(config) =
        toml::from_slice::<HostConfig>(bytes).ok().or_else(|| serde_json::from_slice(bytes).ok())
    else {
        return false;
    };
    reconfigure(&config);
    let build = || siege::builder_with(config.clone()).build();
    let (Ok(host), Ok(twin)) = (build(), build()) else {
        return false;
    };
    goes_on(duel(host), twin);
    true
}

fn reconfigure(config: &HostConfig) {
    let mut host = duel(siege::host());
    (0..3).for_each(|tick| _ = siege::play(&mut host, 1, tick));
    let before = (host.checksum(), host.options_hash());
    if host.reconfigure(config.clone()).is_err() {
        return assert_eq!((host.checksum(), host.options_hash()), before);
    }
    let twin = siege::builder_with(host.config().clone()).build().expect("it was accepted");
    goes_on(host, twin);
}

fn duel(mut host: Host<u64>) -> Host<u64> {
    for id in [1, 2] {
        let state = EntityState::player([id as f32, 0.0, 0.0]).with_team(Team(id as u32));
        host.spawn(id, state).expect("the host is empty");
    }
    host
}

fn all_or_nothing(
    host: &mut Host<u64>,
    load: impl FnOnce(&mut Host<u64>) -> Result<(), RestoreError<u64>>,
) -> bool {
    let before = host.snapshot();
    let loaded = load(host).is_ok();
    assert!(loaded || host.snapshot() == before, "a refusal changed the host");
    loaded
}

/// The host fights on, and what it then saves loads and goes on the same.
fn goes_on(mut host: Host<u64>, mut twin: Host<u64>) {
    (0..2).for_each(|tick| _ = siege::play(&mut host, 0, tick));
    twin.restore(&host.snapshot()).expect("a host's own snapshot loads");
    assert_eq!(siege::play(&mut host, 0, 2), siege::play(&mut twin, 0, 2));
    assert_eq!(host.digest(), twin.digest());
}
