//! Mobs with `casts`.

use std::time::Duration;

use targeting_hosting::prelude::*;

use super::{Meter, Numbered, drain};

const CONFIG: &str = "
    threat = {}
    engagement = { auto_watch_npcs = true, max_checks_per_tick = 1000000, casts = ['mend', 'fear', 'bolt'] }
    [abilities]
    policies.enemy = { targets = ['hostile'], range = 30, line_of_sight = true }
    policies.friend = { targets = ['self', 'friendly'], range = 30 }
    [abilities.definitions]
    mend = { policy = 'friend', target.at_most.health = 50, pick = { from = 'nearby', by = { lowest = 'health' } } }
    fear = { policy = 'enemy', cooldown_seconds = 1, pick = { from = 'threat', skip_target = true, by = 'random' } }
    bolt = { policy = 'enemy', cast_seconds = 0.5 }
";

/// Camps of five casters. In a fight, each camp has two players.
pub fn casters<Id: Numbered, const FIGHT: bool>(casters: u64, meter: Meter<'_>) {
    let config = toml::from_str(CONFIG).expect("the config loads");
    let mut host = Host::<Id>::builder().config(config).build().unwrap();
    for mob in 0..casters {
        let (camp, id) = (mob / 5, mob.into());
        let place = [(camp % 100) as f32 * 100.0, (camp / 100) as f32 * 100.0, 0.0];
        host.spawn(id, EntityState::npc(place)).unwrap();
        for player in
            [0, 1].map(|nth| (casters + 2 * camp + nth).into()).into_iter().filter(|_| FIGHT)
        {
            if mob % 5 == 0 {
                host.spawn(player, EntityState::player(place)).unwrap();
            }
            host.report_damage(player, id, 10.0).unwrap();
        }
    }
    let mut second = || {
        let finished = (0..10)
            .map(|_| host.tick(Duration::from_millis(100), &mut ()).casts_due)
            .sum::<usize>();
        drain(&mut host);
        assert_eq!(finished as u64 >= casters, FIGHT);
    };
    second();
    (0..3).for_each(|_| meter(&mut second));
}
