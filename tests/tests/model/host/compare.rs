//! Holds a real host's answers, events and state against the model's.

use std::{mem, time::Duration};

use targeting_hosting::prelude::*;

use super::{
    IDS,
    model::HostModel,
    operation::{Answer, RealHost, Script},
};
use crate::{
    attack::{
        armoury::{Deed, SLOTS, WeaponEvent},
        orders::EndedOrder,
    },
    episodes::Reached,
    selection::SelectionChange,
    threat,
};

pub fn answers(real: Answer, model: Answer, reached: &mut Reached) {
    if let (Answer::Threat(real), Answer::Threat(model)) = (&real, &model) {
        return threat::compare::results(*real, *model, reached);
    }
    assert_eq!(real, model, "real and model answers");
    reached.note("answer", real);
}

pub fn events(real: &mut RealHost, model: &mut HostModel, reached: &mut Reached) {
    let (mut life, mut retargets, mut selections, mut weapons) = (vec![], vec![], vec![], vec![]);
    let mut orders = vec![];
    while let Some(event) = real.poll_event() {
        match event {
            HostEvent::Threat(event) => retargets.push(threat::compare::change_in(event)),
            HostEvent::Selection(SelectionEvent::SelectionChanged {
                actor,
                previous,
                new,
                reason,
                ..
            }) => {
                selections.push(SelectionChange { actor, previous, new, reason });
            }
            HostEvent::Attack(AttackEvent::OrderEnded { attacker, target, reason, .. }) => {
                orders.push(EndedOrder { attacker, target, reason });
            }
            HostEvent::Attack(event) => weapons.push(weapon_event(event)),
            other => life.push(other),
        }
    }

    // One death affects many in no promised order. Shot numbers still pin the order of attacks.
    let mut expected = mem::take(&mut model.armoury.events);
    for events in [&mut weapons, &mut expected] {
        events.sort_by_key(|it| (it.attacker, it.slot, it.target));
    }
    assert_eq!(weapons, expected, "real and model weapon events");
    weapons.iter().for_each(|it| reached.note("weapon", it.deed));

    let mut expected = mem::take(&mut model.armoury.ended_orders);
    orders.sort_by_key(|order| order.attacker);
    expected.sort_by_key(|order| order.attacker);
    assert_eq!(orders, expected, "real and model ends of orders");
    orders.iter().for_each(|order| reached.note("order", order.reason));

    let mut expected = mem::take(&mut model.selection.events);
    selections.sort_by_key(|it| it.actor);
    expected.sort_by_key(|it| it.actor);
    assert_eq!(selections, expected, "real and model selection events");
    selections.iter().for_each(|it| reached.note("selection", it.reason));

    assert_eq!(life, mem::take(&mut model.life_events), "real and model deaths and revivals");
    life.iter().for_each(|it| reached.note("life", it));

    threat::compare::events(retargets, &mut model.threat, reached);
}

pub fn state(real: &mut RealHost, model: &HostModel) {
    let HostModel { world, selection, armoury, .. } = model;
    threat::compare::state(real.threat(), &model.threat, IDS);
    assert_eq!(real.selection().count(), selection.selections.len(), "how many have a selection");
    let attached = (0..IDS).filter(|&id| armoury.is_attached(id)).count();
    assert_eq!(real.targeting().count(), attached, "how many are attached");

    for id in 0..IDS {
        assert_eq!(real.entity(id).as_ref(), world.entities.get(&id), "the state of {id}");
        assert_eq!(
            (
                real.selection().last_target_of(id),
                real.selection_mut(&Script::default()).target_of(id)
            ),
            (selection.stored_target(id), selection.valid_target(id, world)),
            "the stored and the valid selection of {id}"
        );
        let attackers = real.targeting();
        assert_eq!(attackers.is_attached(id), armoury.is_attached(id), "whether {id} is attached");
        assert_eq!(
            (attackers.order_of(id), attackers.stance_of(id)),
            (armoury.order_of(id), armoury.stance_of(id)),
            "the order and the stance of {id}"
        );
        for slot in SLOTS {
            let mount = armoury.mount(id, slot).filter(|it| it.weapon.is_some());
            let expected = mount.map_or((None, &[][..], Duration::ZERO), |it| {
                (it.weapon.as_ref(), &it.targets, it.ready_at.saturating_sub(armoury.now))
            });
            assert_eq!(
                (
                    attackers.weapon(id, slot),
                    attackers.targets(id, slot),
                    attackers.cooldown_left(id, slot)
                ),
                expected,
                "the weapon, targets and cooldown of {id} in {slot:?}"
            );
        }
    }
}

fn weapon_event(event: AttackEvent<u64>) -> WeaponEvent {
    let (attacker, slot, target, deed) = match event {
        AttackEvent::Attacked(Attack { attacker, weapon, target, rule, shot, .. }) => {
            (attacker, weapon, target, Deed::Attacked { rule, shot: shot.0 })
        }
        AttackEvent::TargetAcquired { attacker, weapon, target, rule, .. } => {
            (attacker, weapon, target, Deed::Acquired(rule))
        }
        AttackEvent::TargetLost { attacker, weapon, target, reason, .. } => {
            (attacker, weapon, target, Deed::Lost(reason))
        }
        other => panic!("unexpected {other:?}"),
    };
    WeaponEvent { attacker, slot, target, deed }
}
