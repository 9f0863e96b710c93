//! Short names for what many tests do.

pub use std::time::Duration;

pub use targeting_hosting::*;
pub use targeting_tests::dice::Dice;

pub const TICK: Duration = Duration::from_millis(50);
pub const PRIMARY: WeaponSlot = WeaponSlot::PRIMARY;
pub const ORIGIN: Point = [0.0; 3];
pub const NOBODY: [u64; 0] = [];

pub fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub fn at(x: f32) -> Point {
    [x, 0.0, 0.0]
}

pub fn red(x: f32) -> EntityState<u64> {
    EntityState::npc(at(x)).with_team(Team(0))
}

pub fn blue(x: f32) -> EntityState<u64> {
    EntityState::npc(at(x)).with_team(Team(1))
}

pub fn placed(mut state: EntityState<u64>, position: Point) -> EntityState<u64> {
    state.position = position;
    state
}

pub fn builder() -> HostBuilder<u64> {
    Host::builder()
}

/// Auto-attack between teams.
pub fn battle(options: TargetingOptions) -> HostBuilder<u64> {
    builder().targeting(options).hostility(TeamHostility)
}

/// A host with these entities, numbered from 1.
pub fn populate<G: Game>(
    builder: HostBuilder<u64, G>,
    entities: impl IntoIterator<Item = EntityState<u64>>,
) -> Host<u64, G> {
    let mut host = builder.build().unwrap();
    (1..).zip(entities).for_each(|(id, state)| host.spawn(id, state).unwrap());
    host
}

/// A red attacker, 1, at the origin, and the others from 2 on.
pub fn turret(
    builder: HostBuilder<u64>,
    others: impl IntoIterator<Item = EntityState<u64>>,
) -> Host<u64> {
    let mut host = populate(builder, [red(0.0)].into_iter().chain(others));
    host.targeting_mut().attach(1).unwrap();
    host
}

pub fn drain<T>(poll: impl FnMut() -> Option<T>) -> Vec<T> {
    std::iter::from_fn(poll).collect()
}

pub fn events(host: &mut Simulation<u64>) -> Vec<HostEvent<u64>> {
    drain(|| host.poll_event())
}

/// The attacks of one tick.
pub fn attacks(host: &mut Host<u64>, dt: Duration) -> Vec<Attack<u64>> {
    host.tick(dt, &mut ());
    let attack = |event| match event {
        HostEvent::Attack(AttackEvent::Attacked(attack)) => Some(attack),
        _ => None,
    };
    events(host).into_iter().filter_map(attack).collect()
}

/// Who is hit in one tick.
pub fn hits(host: &mut Host<u64>, dt: Duration) -> Vec<u64> {
    attacks(host, dt).iter().map(|attack| attack.target).collect()
}

/// Who is hit once the default cooldown has passed.
pub fn next_hits(host: &mut Host<u64>) -> Vec<u64> {
    hits(host, secs(1.0))
}

/// Each change of target, with its reason.
pub fn switches(threat: &mut ThreatTables<u64>) -> Vec<(Option<u64>, ThreatReason)> {
    let switch = |event| match event {
        ThreatEvent::TargetChanged { new, reason, .. } => (new, reason),
        other => panic!("unexpected {other:?}"),
    };
    drain(|| threat.poll_event()).into_iter().map(switch).collect()
}

/// Tables in which holder 0 has these entries, with no unread events.
pub fn table(options: ThreatOptions, entries: &[(u64, f64)]) -> ThreatTables<u64> {
    let mut threat = ThreatTables::new(options).unwrap();
    for &(source, amount) in entries {
        threat.add(0, source, amount).unwrap();
    }
    switches(&mut threat);
    threat
}

pub fn ids(candidates: &Candidates<u64>) -> Vec<u64> {
    candidates.ids().collect()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-3, "{actual} is not {expected}");
}

#[track_caller]
pub fn assert_names<T, E: ToString>(result: Result<T, E>, cause: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error for {cause}")).to_string();
    assert!(message.contains(cause), "`{message}` does not name {cause}");
}

/// Auto-attack that threat drives.
pub fn driven(threat: ThreatOptions) -> HostBuilder<u64> {
    builder().targeting(Default::default()).threat(threat.with_drive_targeting(true))
}

pub fn player(x: f32) -> EntityState<u64> {
    EntityState::player(at(x))
}

pub fn npc(x: f32) -> EntityState<u64> {
    EntityState::npc(at(x))
}

/// The sources in a table, highest first.
pub fn sources(host: &Simulation<u64>, holder: u64) -> Vec<u64> {
    host.threat().ranked(holder).iter().map(|line| line.source).collect()
}
