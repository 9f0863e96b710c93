//! The `standalone` example gives the events that a host gives.

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../../targeting-core/examples/standalone.rs"]
mod example;

use self::example::{DAMAGE, Fight, TICK};
use crate::support::*;

/// Each core's events. Only a host orders one core's against another's.
#[derive(Debug, Default, PartialEq)]
struct Events {
    threat: Vec<ThreatEvent<usize>>,
    engagement: Vec<EngagementEvent<usize>>,
    attacks: Vec<AttackEvent<usize>>,
    casts: Vec<CastEvent<usize>>,
}

impl Events {
    fn of_cores(fight: &mut Fight) -> Self {
        Self {
            threat: drain(|| fight.threat.poll_event()),
            engagement: std::mem::take(&mut fight.log),
            attacks: drain(|| fight.attackers.poll_event()),
            casts: drain(|| fight.abilities.poll_event()),
        }
    }

    fn of_host(host: &mut Simulation<usize>) -> Self {
        let mut events = Self::default();
        while let Some(event) = host.poll_event() {
            match event {
                HostEvent::Threat(event) => events.threat.push(event),
                HostEvent::Engagement(event) => events.engagement.push(event),
                HostEvent::Attack(event) => events.attacks.push(event),
                HostEvent::Cast(event) => events.casts.push(event),
                _ => {}
            }
        }
        events
    }
}

/// The same game on a host. Its state is each entity's health.
fn host_like(fight: &Fight) -> Host<usize, Plain<Vec<f64>>> {
    let enemy = AbilityPolicy::new().with_targets([Affinity::Hostile]);
    let howl = Ability::new().with_policy("enemy").with_cast_time(TICK * 15);
    let mut host = Host::<usize, Plain<Vec<f64>>>::builder()
        .threat(fight.threat.options().clone())
        .engagement(fight.engagement.options().clone())
        .targeting(fight.attackers.options().clone())
        .abilities(AbilityOptions::default().with_policy("enemy", enemy).with_ability("howl", howl))
        .action_fn(|health, sim, attack| {
            sim.report_damage(attack.attacker, attack.target, DAMAGE).unwrap();
            health[attack.target] -= DAMAGE;
            if health[attack.target] <= 0.0 {
                sim.kill(attack.target);
            }
        })
        .build()
        .unwrap();
    for (id, unit) in fight.units.0.iter().enumerate() {
        host.spawn(id, unit.state).unwrap();
        match unit.state.kind == Kind::Player {
            true => _ = host.targeting_mut().attach(id).unwrap(),
            false => host.engagement_mut().watch(id).unwrap(),
        }
    }
    host
}

#[test]
fn seeded_fights_on_the_bare_cores_give_the_events_of_a_host() {
    let (mut causes, mut attacks, mut casts) = (Vec::new(), 0, 0);
    for seed in 0..40 {
        let (mut dice, mut fight) = (Dice::new(seed), Fight::new().unwrap());
        for id in 0..12 {
            let place = [dice.between(-40.0, 40.0), dice.between(-9.0, 9.0), 0.0];
            let state =
                if id % 3 == 0 { EntityState::player(place) } else { EntityState::npc(place) };
            fight.spawn(state, f64::from(dice.between(30.0, 200.0))).unwrap();
        }
        let mut host = host_like(&fight);
        let mut health: Vec<f64> = fight.units.0.iter().map(|unit| unit.health).collect();

        for tick in 0..300 {
            fight.think();
            // One player runs, so that wolves pass their leashes.
            fight.units.0[0].state.position[0] += 0.45;
            for (id, unit) in fight.units.0.iter().enumerate() {
                host.set_position(id, unit.state.position).unwrap();
                let is_wolf = host.engagement().state_of(id).is_some();
                if let Some(target) = host.threat().target(id).filter(|_| is_wolf) {
                    let howl = Activation::new("howl", id).on(target);
                    let _ = host.abilities_mut(&mut health).activate(&howl);
                }
            }
            fight.tick().unwrap();
            host.tick(TICK, &mut health);

            let events = Events::of_cores(&mut fight);
            assert_eq!(events, Events::of_host(&mut host), "seed {seed}, tick {tick}");
            causes.extend(events.engagement.iter().filter_map(|event| match event {
                EngagementEvent::StateChanged { cause, .. } => Some(*cause),
                _ => None,
            }));
            attacks += events.attacks.len();
            casts += events.casts.len();
        }
    }
    assert!(attacks > 1000 && casts > 1000, "{attacks} attack events and {casts} cast events");
    for cause in [EngagementCause::Leashed, EngagementCause::Died, EngagementCause::ArrivedHome] {
        assert!(causes.contains(&cause), "no fight had {cause:?}");
    }
}
