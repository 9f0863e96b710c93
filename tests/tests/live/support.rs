//! What these tests share.

pub use std::time::Duration;

pub use targeting_hosting::*;

pub const PRIMARY: WeaponSlot = WeaponSlot::PRIMARY;
pub const TICK: Duration = Duration::from_millis(50);

pub fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub fn config(text: &str) -> HostConfig {
    toml::from_str(text).unwrap()
}

pub fn builder(text: &str) -> HostBuilder<u64> {
    Host::<u64>::builder().config(config(text)).hostility(TeamHostility)
}

/// A host whose entities have the ids 1, 2, 3 and so on.
pub fn populate(
    builder: HostBuilder<u64>,
    entities: impl IntoIterator<Item = EntityState<u64>>,
) -> Host<u64> {
    let mut host = builder.build().unwrap();
    (1..).zip(entities).for_each(|(id, state)| host.spawn(id, state).unwrap());
    host
}

pub fn host(text: &str, entities: impl IntoIterator<Item = EntityState<u64>>) -> Host<u64> {
    populate(builder(text), entities)
}

pub fn mob(x: f32) -> EntityState<u64> {
    EntityState::npc([x, 0.0, 0.0]).with_team(Team(0))
}

pub fn player(x: f32) -> EntityState<u64> {
    EntityState::player([x, 0.0, 0.0]).with_team(Team(1))
}

pub fn arm(host: &mut Host<u64>, id: u64, weapon: &str) {
    host.targeting_mut().equip_named(id, PRIMARY, weapon).unwrap();
    host.targeting_mut().attach(id).unwrap();
}

pub fn range_of(host: &Host<u64>, id: u64) -> f32 {
    host.targeting().weapon(id, PRIMARY).unwrap().range()
}

pub fn events(host: &mut Host<u64>) -> Vec<HostEvent<u64>> {
    std::iter::from_fn(|| host.poll_event()).collect()
}

pub fn activate(host: &mut Host<u64>, ability: &str, source: u64) {
    host.abilities_mut(&mut ()).activate(&Activation::new(ability, source)).unwrap();
}
