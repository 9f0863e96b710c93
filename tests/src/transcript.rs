//! Events as short lines of text. Each names its fields one by one, so that a new field changes no line.

use targeting_hosting::*;

/// Drains the host's events.
pub fn events(sim: &mut Simulation<u64>) -> Vec<String> {
    std::iter::from_fn(|| sim.poll_event()).map(event).collect()
}

/// The result of a queued activation.
pub fn result(result: ActivationResult<u64>) -> String {
    let Activation { ability, source, target, .. } = result.activation;
    format!("result {} {ability} {source:?} {target:?} {:?}", result.ticket.0, result.outcome)
}

fn event(event: HostEvent<u64>) -> String {
    let id = |id: Option<u64>| id.map_or("-".into(), |id| id.to_string());
    match event {
        HostEvent::Attack(AttackEvent::Attacked(attack)) => {
            let Attack { attacker, weapon, target, rule, shot, .. } = attack;
            format!("hit {attacker}.{} {target} {rule:?} {}", weapon.0, shot.0)
        }
        HostEvent::Attack(AttackEvent::TargetAcquired {
            attacker, weapon, target, rule, ..
        }) => {
            format!("aim {attacker}.{} {target} {rule:?}", weapon.0)
        }
        HostEvent::Attack(AttackEvent::TargetLost { attacker, weapon, target, reason, .. }) => {
            match reason {
                LossReason::Rejected(why) => {
                    format!("lose {attacker}.{} {target} {why:?}", weapon.0)
                }
                other => format!("lose {attacker}.{} {target} {other:?}", weapon.0),
            }
        }
        HostEvent::Threat(ThreatEvent::TargetChanged { holder, previous, new, reason, .. }) => {
            format!("hate {holder} {} {} {reason:?}", id(previous), id(new))
        }
        HostEvent::Selection(SelectionEvent::SelectionChanged {
            actor,
            previous,
            new,
            reason,
            ..
        }) => {
            format!("select {actor} {} {} {reason:?}", id(previous), id(new))
        }
        other => format!("{other:?}"),
    }
}
