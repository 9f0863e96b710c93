//! The [long fight](crate::fight) with what format version 2 added: watchers, fog, alliances, orders,
//! turrets and casts. It fills that version's fixtures, and the fuzzers start from it.

use std::time::Duration;

use targeting_hosting::{HostBuilder, prelude::*};

use crate::{
    dice::Dice,
    fight::{self, IDS},
};

/// The options of the siege. They define all that the long fight's do.
pub const CONFIG: &str = include_str!("../fixtures/config-v2.toml");

/// An empty host with every piece.
pub fn host() -> Host<u64> {
    let config = toml::from_str(CONFIG).expect("the fixture loads");
    builder_with(config).build().expect("the fixture is valid")
}

/// The siege's seams, with any options.
pub fn builder_with(config: HostConfig) -> HostBuilder<u64> {
    fight::builder_with(config)
        .visibility_fn(|_, pair| {
            pair.target_state.position[0] < 15.0 || !pair.source.is_multiple_of(2)
        })
        .may_fire_fn(|_, pair| !pair.source.is_multiple_of(13))
}

/// Runs one tick with its inputs, and returns its events and results as text.
pub fn play(host: &mut Host<u64>, seed: u64, tick: u64) -> Vec<String> {
    meddle(host, seed, tick);
    fight::play(host, seed, tick)
}

/// The host after a number of ticks and the inputs of the next, so that some changes are unsettled.
pub fn host_after(seed: u64, ticks: u64) -> Host<u64> {
    let mut host = host();
    (0..ticks).for_each(|tick| _ = play(&mut host, seed, tick));
    meddle(&mut host, seed, ticks);
    host
}

/// A tick's random calls. Refusals are part of the fight.
fn meddle(host: &mut Host<u64>, seed: u64, tick: u64) {
    let mut dice = Dice::new(!(seed << 32 | tick));
    for _ in 0..6 {
        let [one, other] = [(); 2].map(|()| dice.below(IDS));
        let stance = dice.pick(&[Stance::FireAtWill, Stance::ReturnFire, Stance::HoldFire]);
        let relation = dice.pick(&[Relation::Friendly, Relation::Neutral, Relation::Hostile]);
        let (team, point) = (Team(dice.below(3) as u32), dice.point(20.0));
        let blizzard = Activation::new("blizzard", one).at(point).with_payload(other);
        match dice.below(16) {
            0 => _ = host.engagement_mut().watch(one),
            1 => _ = host.engagement_mut().watch_as(one, "guard"),
            2 => _ = host.engagement_mut().unwatch(one),
            3 => _ = host.engagement_mut().link_pack(&[one, other]),
            4 => _ = host.engagement_mut().set_home(one, dice.one_in(2).then_some(point)),
            5 => _ = host.engagement_mut().report_home(one),
            6 => _ = host.targeting_mut().equip_named(one, WeaponSlot(2), "turret"),
            7 => _ = host.targeting_mut().equip(one, WeaponSlot(3), Weapon::new()),
            8 => _ = host.targeting_mut().give_order(one, AttackOrder::on(other)),
            9 => _ = host.targeting_mut().give_order(one, AttackOrder::forced(other)),
            10 => _ = host.targeting_mut().set_stance(one, stance),
            11 => _ = host.set_relation(Team(1), Team(2), relation),
            12 => _ = host.update(one, |state| state.team = Some(team)),
            13 => _ = host.queue_activation(&blizzard),
            14 => _ = host.queue_activation(&Activation::new("bolt", one).on(other)),
            _ => _ = host.set_shared_cooldown(one, "global", Duration::from_secs(1)),
        }
    }
}
