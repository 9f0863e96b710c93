//! The smallest case of each fault that the model has found.

use std::time::Duration;

use targeting_hosting::{prelude::*, *};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_redirect_that_sends_nothing_leaves_its_receiver_out_of_the_table() {
    let (boss, hunter, tank) = (1, 2, 3);
    let options = ThreatOptions::default().with_first_seen_bonus(15.0);
    let mut threat = ThreatTables::new(options).unwrap();
    threat.edit().redirect(hunter, tank, 0.0, SECOND).unwrap();

    threat.add(boss, hunter, 10.0).unwrap();

    assert!(!threat.contains(boss, tank));
}

#[test]
fn a_switch_to_melee_is_not_blamed_on_a_bystander_that_expires() {
    let (boss, tank, rogue, bystander) = (1, 2, 3, 4);
    let options = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.5);
    let mut threat = ThreatTables::new(options).unwrap();
    for (source, amount) in [(tank, 100.0), (rogue, 120.0), (bystander, 0.015)] {
        threat.add(boss, source, amount).unwrap();
    }
    while threat.poll_event().is_some() {}

    threat.advance_with(SECOND, &|_, source| source == rogue);

    let Some(ThreatEvent::TargetChanged { new, reason, .. }) = threat.poll_event() else {
        panic!("the rogue takes over");
    };
    assert_eq!((new, reason), (Some(rogue), ThreatReason::Melee));
}

#[test]
fn a_volley_does_not_acquire_a_target_that_its_first_shot_killed() {
    let events = volley_at_three(|sim| _ = sim.kill(3));

    let acquired = events.iter().filter_map(|event| match event {
        AttackEvent::TargetAcquired { target, .. } => Some(*target),
        _ => None,
    });
    assert_eq!(acquired.collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_volley_spares_a_target_that_its_first_shot_made_unavailable() {
    let events = volley_at_three(|sim| {
        sim.threat_mut().engage(0, 2).unwrap();
        sim.threat_mut().make_unavailable(0, 2, SECOND).unwrap();
    });

    let attacked = events.iter().filter_map(|event| match event {
        AttackEvent::Attacked(attack) => Some(attack.target),
        _ => None,
    });
    assert_eq!(attacked.collect::<Vec<_>>(), [1, 3]);
}

/// The events of one volley from 0 at 1, 2 and 3, whose first shot has a side effect.
fn volley_at_three(side_effect: fn(&mut Simulation<u64>)) -> Vec<AttackEvent<u64>> {
    let mut host = Host::<u64>::builder()
        .threat(ThreatOptions::default().with_drive_targeting(true))
        .targeting(TargetingOptions::default().with_targets_per_volley(3))
        .action_fn(move |_, sim, attack| {
            if attack.target == 1 {
                side_effect(sim);
            }
        })
        .build()
        .unwrap();
    for id in 0..4 {
        host.spawn(id, EntityState::npc([id as f32, 0.0, 0.0])).unwrap();
    }
    host.targeting_mut().attach(0).unwrap();
    host.tick(SECOND, &mut ());
    std::iter::from_fn(|| host.poll_event())
        .filter_map(|event| match event {
            HostEvent::Attack(event) => Some(event),
            _ => None,
        })
        .collect()
}

#[test]
fn a_member_that_rejoins_its_pack_keeps_its_opener() {
    let (mob, mate, opener, latecomer) = (2, 3, 1, 4);
    let mut host = Host::<u64>::builder()
        .threat(ThreatOptions::default())
        .engagement(EngagementOptions::default().with_auto_watch_npcs(true))
        .build()
        .unwrap();
    for id in [mob, mate] {
        host.spawn(id, EntityState::npc([0.0; 3])).unwrap();
    }
    for id in [opener, latecomer] {
        host.spawn(id, EntityState::player([1.0; 3])).unwrap();
    }
    host.engagement_mut().link_pack(&[mob, mate]).unwrap();
    for (attacker, victim) in [(opener, mob), (mob, opener), (latecomer, mate)] {
        host.report_damage(attacker, victim, 10.0).unwrap();
    }

    host.kill(opener);
    host.kill(mob);

    assert_eq!(host.engagement().kill_credit(mob).unwrap().opener, Some(opener));
}

#[test]
fn a_switch_to_melee_is_not_blamed_on_the_effect_of_an_expired_entry() {
    let (boss, tank, rogue, bystander) = (1, 2, 3, 4);
    let options = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.5);
    let mut threat = ThreatTables::new(options).unwrap();
    for (source, amount) in [(tank, 100.0), (rogue, 120.0), (bystander, 0.015)] {
        threat.add(boss, source, amount).unwrap();
    }
    threat.edit().suppress(boss, bystander, SECOND).unwrap();
    while threat.poll_event().is_some() {}

    threat.advance_with(2 * SECOND, &|_, source| source == rogue);

    let Some(ThreatEvent::TargetChanged { new, reason, .. }) = threat.poll_event() else {
        panic!("the rogue takes over");
    };
    assert_eq!((new, reason), (Some(rogue), ThreatReason::Melee));
}
