//! Seeded brawls among watchers, which must always end, and which go on alike after a save.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;

const MOBS: u64 = 12;
const EVERYONE: u64 = 18;

fn build(seed: u64) -> Host<u64> {
    let wary = WatcherProfile::default()
        .with_notice_radius(9.0)
        .with_drop_radius(25.0)
        .with_give_up(secs(1.0));
    let options = EngagementOptions::default()
        .with_auto_watch_npcs(true)
        .with_notice_radius(6.0)
        .with_help_radius(12.0)
        .with_help_delay(secs(0.3))
        .with_leash_radius(15.0)
        .with_leash_follows_hits(seed.is_multiple_of(2))
        .with_drop_radius(40.0)
        .with_max_checks_per_tick([2, 4096, 4096][seed as usize % 3])
        .with_profile("wary", wary);
    let builder = builder()
        .threat(Default::default())
        .engagement(options)
        .targeting(TargetingOptions::default().with_range(5.0));
    let builder = if seed % 4 < 2 { builder.hostility(TeamHostility) } else { builder };
    builder
        .action_fn(|_, sim, attack| _ = sim.report_damage(attack.attacker, attack.target, 3.0))
        .build()
        .unwrap()
}

/// Refusals are part of the brawl, so they are ignored.
fn act(host: &mut Host<u64>, dice: &mut Dice) {
    let (mob, player, anyone) =
        (dice.below(MOBS), MOBS + dice.below(EVERYONE - MOBS), dice.below(EVERYONE));
    let place = [dice.between(-25.0, 25.0), dice.between(-25.0, 25.0), 0.0];
    match dice.below(24) {
        0..=4 => {
            let state = match anyone {
                ..MOBS => red(0.0),
                MOBS => blue(0.0).with_owner(MOBS + 1),
                _ => self::player(0.0).with_team(Team(1)),
            };
            _ = host.spawn(anyone, state);
            _ = host.set_position(anyone, place);
        }
        5..=7 => _ = host.report_damage(player, mob, 10.0),
        8 => _ = host.report_damage(mob, player, 10.0),
        9 => _ = host.report_healing(player, MOBS + 1, 10.0),
        10 => _ = host.threat_mut().taunt(mob, player, secs(1.0)),
        11 => host.threat_mut().drop_everywhere(player),
        12 => _ = if dice.one_in(3) { host.kill(anyone) } else { host.revive(anyone) },
        13 if dice.one_in(3) => _ = host.despawn(anyone),
        14 => _ = host.engagement_mut().link_pack(&[mob, dice.below(MOBS), dice.below(MOBS)]),
        15 => _ = host.engagement_mut().send_home(mob),
        16 => _ = host.engagement_mut().watch_as(mob, "wary"),
        17 => _ = host.update(anyone, |state| state.zone = Zone(dice.one_in(4).into())),
        18 => _ = host.engagement_mut().set_home(mob, dice.one_in(2).then_some(place)),
        19 => _ = host.hide(player, mob),
        _ => _ = host.tick(secs(0.1), &mut ()),
    }
}

/// What the events have said.
#[derive(Default)]
struct Story {
    in_combat: BTreeSet<u64>,
    busy: BTreeMap<u64, WatcherState>,
    fights: usize,
}

impl Story {
    fn follow(&mut self, host: &mut Host<u64>) {
        for event in events(host) {
            match event {
                HostEvent::Engagement(EngagementEvent::EnteredCombat(id)) => {
                    assert!(self.in_combat.insert(id))
                }
                HostEvent::Engagement(EngagementEvent::LeftCombat(id)) => {
                    assert!(self.in_combat.remove(&id))
                }
                HostEvent::Engagement(EngagementEvent::StateChanged {
                    watcher,
                    previous,
                    new: state,
                    ..
                }) => {
                    assert_eq!(self.busy.remove(&watcher).unwrap_or(WatcherState::Idle), previous);
                    self.busy.extend((state != WatcherState::Idle).then_some((watcher, state)));
                    self.fights += usize::from(state == WatcherState::Fighting);
                }
                _ => {}
            }
        }
        for id in 0..EVERYONE {
            assert_eq!(host.engagement().is_in_combat(id), self.in_combat.contains(&id));
            assert_eq!(
                host.targeting().is_attached(id),
                self.busy.get(&id) == Some(&WatcherState::Fighting)
            );
        }
    }
}

#[test]
fn once_the_players_are_gone_every_fight_ends() {
    let mut fights = 0;
    for seed in 0..120 {
        let (mut host, mut dice, mut story) = (build(seed), Dice::new(seed), Story::default());
        for _ in 0..500 {
            act(&mut host, &mut dice);
            story.follow(&mut host);
        }
        for player in MOBS..EVERYONE {
            match dice.below(3) {
                0 => _ = host.kill(player),
                1 => _ = host.despawn(player),
                _ => _ = host.set_position(player, at(500.0)),
            }
        }
        for _ in 0..120 {
            host.tick(secs(0.1), &mut ());
            story.follow(&mut host);
            for (&mob, _) in
                story.busy.iter().filter(|(_, state)| **state == WatcherState::Returning)
            {
                let home = host.engagement().home_of(mob).unwrap();
                host.set_position(mob, home).unwrap();
            }
        }
        assert!(
            story.busy.is_empty() && story.in_combat.is_empty(),
            "{seed}: {:?} {:?}",
            story.busy,
            story.in_combat
        );
        assert!((0..EVERYONE).all(|id| sources(&host, id).is_empty()), "{seed}");
        fights += story.fights;
    }
    assert!(fights > 2000, "{fights}");
}

#[test]
fn a_brawl_goes_on_alike_after_a_snapshot_and_after_a_rewind() {
    for seed in 0..40 {
        let (mut host, mut dice) = (build(seed), Dice::new(seed));
        let play = |host: &mut Host<u64>, dice: &mut Dice| {
            (0..60).for_each(|_| act(host, dice));
            (events(host), host.checksum())
        };
        for _ in 0..8 {
            let (checkpoint, mut twin, rolls) = (host.checkpoint(), build(seed), dice.clone());
            twin.restore(&HostSnapshot::from_bytes(&host.snapshot().to_bytes().unwrap()).unwrap())
                .unwrap();
            assert_eq!(
                (twin.snapshot(), twin.checksum()),
                (host.snapshot(), host.checksum()),
                "{seed}"
            );
            let outcome = play(&mut host, &mut dice);
            assert_eq!(play(&mut twin, &mut rolls.clone()), outcome, "{seed}");
            host.rewind(&checkpoint).unwrap();
            assert_eq!(play(&mut host, &mut rolls.clone()), outcome, "{seed}");
        }
    }
}
