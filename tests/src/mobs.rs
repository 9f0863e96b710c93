//! A seeded battle of crowds and large packs, which takes the short cuts that engagement has for those.

use std::time::Duration;

use targeting_hosting::{Status, prelude::*};
use xxhash_rust::xxh64::xxh64;

use crate::dice::Dice;

const MOBS: u64 = 240;
const PLAYERS: u64 = 40;

const CONFIG: &str = "
    threat = {}
    targeting = { range = 4 }
    [engagement]
    max_checks_per_tick = 1000000
    profiles.0 = { notice_radius = 9, help_radius = 12, give_up_seconds = 1, share_enemies = true, leash_radius = 25 }
    profiles.1 = { notice_radius = 6, notice_cone_degrees = 90, help_radius = 12, drop_after_seconds = 2, home_radius = 6 }
    profiles.2 = { help_radius = 12, give_up_seconds = 2, share_enemies = true, drop_radius = 18, home_radius = 6 }
";

/// A hash of all its events, and their number.
pub fn digest(seed: u64) -> (u64, usize) {
    let builder = Host::<u64>::builder().config(toml::from_str(CONFIG).expect("the config loads"));
    let mut host =
        builder.line_of_sight_fn(|_, pair| (pair.source + pair.target) % 3 != 0).build().unwrap();
    let (mut dice, mut digest, mut count) = (Dice::new(seed), 0, 0);
    for tick in 0..200 {
        // The players come and go in waves, so that packs fight, go home and are pulled again.
        let is_wave = tick % 50 < 30;
        if tick % 50 == 30 {
            (MOBS..MOBS + PLAYERS).for_each(|player| _ = host.kill(player));
        }
        for _ in 0..if tick == 0 { 3000 } else { 30 } {
            act(&mut host, &mut dice, is_wave);
        }
        host.tick(Duration::from_millis(dice.pick(&[50, 250])), &mut ());
        while let Some(event) = host.poll_event() {
            (digest, count) = (xxh64(format!("{event:?}").as_bytes(), digest), count + 1);
        }
    }
    (digest, count)
}

fn act(host: &mut Host<u64>, dice: &mut Dice, is_wave: bool) {
    let (mob, player) = (dice.below(MOBS), MOBS + dice.below(PLAYERS));
    let [x, y, _] = dice.point(12.0);
    let place = [x, y, 0.0];
    match dice.below(40) {
        0..8 if host.spawn(mob, EntityState::npc(place)).is_ok() => {
            _ = host.engagement_mut().watch_as(mob, &(mob % 3).to_string());
        }
        8..14 if is_wave => {
            _ = host.spawn(player, EntityState::player(place)).is_ok() || host.revive(player)
        }
        14..20 => _ = host.report_damage(player, mob, 5.0),
        20..24 => _ = host.set_position(dice.pick(&[mob, player]), place),
        24 => _ = host.despawn(dice.pick(&[mob, player])),
        25 => {
            _ = host.set_status(
                mob,
                dice.pick(&[Status::UNAWARE, Status::ROOTED, Status::empty(), Status::empty()]),
            )
        }
        26 => _ = host.engagement_mut().report_home(mob),
        27 => _ = host.update(mob, |state| state.zone = Zone(dice.one_in(6).into())),
        28 => _ = host.threat_mut().clear(mob),
        29 if dice.one_in(6) => {
            let is_here = |&id: &u64| host.entity(id).is_some_and(|state| state.zone == Zone(0));
            let pack = Vec::from_iter((mob..MOBS.min(mob + 40)).filter(is_here));
            _ = host.engagement_mut().link_pack(&pack);
        }
        _ => {}
    }
}
