//! Random operations on a host, weighted so that most entities are alive, close and fighting.

use std::time::Duration;

use targeting_hosting::{
    AttackOrder, Kind, Layers, Point, Relation, Stance, Status, Team, WeaponSlot, Zone,
};
use targeting_tests::dice::Dice;

use super::{
    IDS,
    model::HostModel,
    operation::{Change, Consequence, Operation, Script},
    setup,
};
use crate::{
    attack::armoury::SLOTS,
    threat::{self, model::Scene},
    world::State,
};

pub fn operation(dice: &mut Dice, model: &HostModel) -> Operation {
    let [actor, other] = [(); 2].map(|()| dice.below(IDS));
    if model.world.entities.len() < 5 && !dice.one_in(4) {
        return Operation::Change(Change::Spawn(actor, state(dice)));
    }
    match dice.below(40) {
        0..10 => {
            let dt = Duration::from_millis(dice.pick(&[0, 16, 50, 100, 100, 250, 1000]));
            Operation::Tick(
                dt,
                Script((0..dice.below(5)).map(|_| consequence(dice, model)).collect()),
            )
        }
        10..14 => Operation::Select { actor, target: other },
        14 => Operation::Assist { actor, other },
        15 if dice.one_in(2) => Operation::Deselect(actor),
        _ => Operation::Change(change(dice, model)),
    }
}

fn consequence(dice: &mut Dice, model: &HostModel) -> Consequence {
    match dice.below(30) {
        0 => Consequence::KillTarget,
        1 => Consequence::DespawnTarget,
        2 => Consequence::KillAttacker,
        3 => Consequence::KillLast,
        4 => Consequence::HideLast,
        5 | 6 => Consequence::RuleOutLast,
        7..16 => Consequence::Other(change(dice, model)),
        _ => Consequence::Damage(threat::draw::amount(dice, &model.setup.threat)),
    }
}

fn change(dice: &mut Dice, model: &HostModel) -> Change {
    let [id, other] = [(); 2].map(|()| dice.below(IDS));
    match model.world.entities.get(&id) {
        None if !dice.one_in(8) => return Change::Spawn(id, state(dice)),
        Some(state) if !state.alive && dice.one_in(2) => return Change::Revive(id),
        Some(_) if !model.armoury.is_attached(id) && dice.one_in(3) => return Change::Attach(id),
        _ => {}
    }
    let slot = if dice.one_in(4) { WeaponSlot::PRIMARY } else { dice.pick(&SLOTS) };
    let points = threat::draw::amount(dice, &model.setup.threat);
    match dice.below(78) {
        0 => Change::Spawn(id, state(dice)),
        1 => Change::Despawn(id),
        2 => Change::Kill(id),
        3 => Change::Revive(id),
        4 if model.world.is_alive(id) => Change::Move(id, [0.0, f32::INFINITY, 0.0]),
        4..13 => Change::Move(id, position(dice)),
        13 | 14 => Change::Turn(id, facing(dice)),
        15 | 16 => Change::Replace(id, state(dice)),
        17 | 18 => Change::Hide { entity: id, observer: other },
        19 => {
            let (entity, observer) = model.world.hidden.first().copied().unwrap_or((id, other));
            Change::Unhide { entity, observer }
        }
        20 => Change::Attach(id),
        21..28 => Change::Damage { attacker: id, victim: other, points },
        28 => Change::Detach(id),
        29..32 => Change::Equip(id, slot, setup::weapon(dice)),
        32 => Change::Unequip(id, slot),
        33 | 34 => Change::HoldFire(id, slot, dice.one_in(2)),
        35 | 36 => {
            Change::Heal { healer: id, healed: other, points: threat::draw::splittable(points) }
        }
        37 if dice.one_in(4) => Change::ReportDiplomacy,
        37 => {
            let [one, other] = [(); 2].map(|()| Team(dice.below(3) as u32));
            Change::SetRelation(
                one,
                other,
                dice.pick(&[Relation::Friendly, Relation::Neutral, Relation::Hostile]),
            )
        }
        38 | 39 if model.world.is_alive(id) => {
            let (mut changed, other) = (model.world.entities[&id], state(dice));
            match dice.below(3) {
                0 => changed.zone = Zone(1 - changed.zone.0),
                1 => changed.team = other.team,
                _ => changed.owner = dice.one_in(2).then(|| dice.below(IDS)),
            }
            Change::Replace(id, changed)
        }
        64..68 => Change::Order(id, AttackOrder::on(other)),
        68 => Change::Order(id, AttackOrder::forced(other)),
        69 => Change::CancelOrder(id),
        70 => Change::SetStance(
            id,
            dice.pick(&[Stance::FireAtWill, Stance::ReturnFire, Stance::HoldFire]),
        ),
        71 => Change::Wake(id),
        72 | 73 => Change::SetStatus(id, Status::empty()),
        74..76 => Change::SetStatus(id, Status::all().iter().filter(|_| dice.one_in(3)).collect()),
        76 | 77 => {
            let relations = [Relation::Friendly, Relation::Neutral, Relation::Hostile];
            Change::SetPairRelation(id, other, (!dice.one_in(3)).then(|| dice.pick(&relations)))
        }
        _ => Change::Threat(threat::draw::operation(dice, IDS, &model.threat)),
    }
}

fn state(dice: &mut Dice) -> State {
    let rare = dice.pick(&[Kind::Projectile, Kind::Loot, Kind::Custom(1)]);
    let kind = dice.pick(&[Kind::Player, Kind::Player, Kind::Npc, Kind::Npc, Kind::Npc, rare]);
    let mut state = State::new(kind, position(dice))
        .with_facing(facing(dice))
        .with_zone(Zone(dice.one_in(10).into()))
        .with_layers(Layers(dice.pick(&[1, 1, 1, 1, 3, 2, 0])))
        .with_body_radius(dice.pick(&[0.0, 0.0, 1.0, 2.0]));
    state.team = dice.pick(&[Some(0), Some(0), Some(1), Some(1), Some(2), None]).map(Team);
    state.owner = dice.one_in(8).then(|| dice.below(IDS));
    state.alive = !dice.one_in(20);
    state
}

fn position(dice: &mut Dice) -> Point {
    [4, 3, 1].map(|it| whole(dice, it))
}

fn facing(dice: &mut Dice) -> Point {
    [2, 1, 1].map(|it| whole(dice, it))
}

fn whole(dice: &mut Dice, spread: u64) -> f32 {
    dice.below(spread * 2 + 1) as f32 - spread as f32
}
