//! Towers that shoot the creep furthest along the path, with anti-air layers and a minimum range.
//! The same wave runs twice, to show the shots that overkill prevention saves.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Result;
use targeting_hosting::{Highest, prelude::*};

const GROUND: Layers = Layers(1 << 0);
const AIR: Layers = Layers(1 << 1);
const TICK: Duration = Duration::from_millis(100);
const FLIGHT_TICKS: u32 = 12;
const DAMAGE: f64 = 10.0;
const MORTAR_MIN_RANGE: f32 = 8.0;
const CREEPS: u32 = 30;
/// The path runs along the x axis, from 0 to here.
const PATH_LENGTH: f32 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Id {
    Archer,
    Flak,
    Mortar,
    Creep(u32),
}

struct Creep {
    progress: f32,
    health: f64,
}

#[derive(Default)]
struct Wave {
    tick: u32,
    creeps: BTreeMap<Id, Creep>,
    /// Each shot with the tick in which it lands.
    in_flight: Vec<(u32, Attack<Id>)>,
    fired: u32,
    wasted: u32,
    leaked: u32,
}

type Defence = Host<Id, Plain<Wave>>;

fn build(prevent_overkill: bool) -> Result<Defence> {
    let mut host = Defence::builder()
        .targeting(TargetingOptions::default())
        .hostility(TeamHostility)
        .named_selector("first", Highest(|wave: &Wave, id: Id| wave.creeps[&id].progress.into()))
        .health_fn(|wave, pair| wave.creeps[&pair.target].health)
        .action_fn(|wave, _, attack| {
            wave.fired += 1;
            wave.in_flight.push((wave.tick + FLIGHT_TICKS, *attack));
        })
        .build()?;

    // A shot reserves its expected damage, and towers pass over a creep that is fully reserved.
    let gun = Weapon::default()
        .with_range(14.0)
        .with_cooldown(Duration::from_millis(600))
        .with_selector("first")
        .with_expected_damage(if prevent_overkill { DAMAGE } else { 0.0 });
    let mortar = gun.clone().with_layer_mask(GROUND).with_min_range(MORTAR_MIN_RANGE);
    for (tower, position, weapon) in [
        (Id::Archer, [24.0, 4.0, 0.0], gun.clone()),
        (Id::Flak, [28.0, -4.0, 0.0], gun.with_layer_mask(AIR)),
        (Id::Mortar, [20.0, -3.0, 0.0], mortar),
    ] {
        host.spawn(tower, EntityState::npc(position).with_team(Team(0)))?;
        host.targeting_mut().attach(tower)?;
        host.targeting_mut().equip(tower, WeaponSlot::PRIMARY, weapon)?;
    }
    Ok(host)
}

impl Wave {
    /// Plays a wave to its end. `watch` sees the state right after the towers have fired.
    fn run(prevent_overkill: bool, mut watch: impl FnMut(&Defence, &Self)) -> Result<Self> {
        let (mut host, mut wave) = (build(prevent_overkill)?, Self::default());
        let mut waiting = 0..CREEPS;
        while !(waiting.is_empty() && wave.creeps.is_empty() && wave.in_flight.is_empty()) {
            if wave.tick.is_multiple_of(7)
                && let Some(number) = waiting.next()
            {
                wave.release(&mut host, number)?;
            }
            wave.march(&mut host)?;
            wave.land_shots(&mut host);
            host.tick(TICK, &mut wave);
            watch(&host, &wave);
            wave.tick += 1;
        }
        Ok(wave)
    }

    fn release(&mut self, host: &mut Defence, number: u32) -> Result<()> {
        let (id, layer) = (Id::Creep(number), if number % 3 == 2 { AIR } else { GROUND });
        self.creeps.insert(id, Creep { progress: 0.0, health: 2.0 * DAMAGE });
        Ok(host.spawn(id, EntityState::npc([0.0; 3]).with_team(Team(1)).with_layers(layer))?)
    }

    fn march(&mut self, host: &mut Defence) -> Result<()> {
        host.set_positions(self.creeps.iter_mut().map(|(&id, creep)| {
            creep.progress += 0.4;
            (id, [creep.progress, 0.0, 0.0])
        }))?;
        for (id, _) in self.creeps.extract_if(.., |_, creep| creep.progress >= PATH_LENGTH) {
            host.despawn(id);
            self.leaked += 1;
        }
        Ok(())
    }

    fn land_shots(&mut self, host: &mut Defence) {
        for (_, attack) in self.in_flight.extract_if(.., |(lands, _)| *lands <= self.tick) {
            host.targeting_mut().land(attack.shot);
            match self.creeps.get_mut(&attack.target) {
                Some(creep) if creep.health > DAMAGE => creep.health -= DAMAGE,
                Some(_) => {
                    self.creeps.remove(&attack.target);
                    host.despawn(attack.target);
                }
                None => self.wasted += 1,
            }
        }
    }
}

fn main() -> Result<()> {
    println!("{CREEPS} creeps pass an archer, a flak gun and a mortar. A shot is wasted if its");
    println!("creep is gone when it lands.\n");
    println!("overkill prevention   fired   wasted   creeps leaked");
    for (label, prevent_overkill) in [("off", false), ("on", true)] {
        let Wave { fired, wasted, leaked, .. } = Wave::run(prevent_overkill, |_, _| {})?;
        println!("{label:<19} {fired:>7} {wasted:>8} {leaked:>15}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn just_fired(wave: &Wave) -> impl Iterator<Item = Attack<Id>> {
        wave.in_flight.iter().filter(|it| it.0 == wave.tick + FLIGHT_TICKS).map(|it| it.1)
    }

    fn distance(host: &Defence, one: Id, other: Id) -> f32 {
        let [a, b] = [one, other].map(|id| host.entity(id).unwrap().position);
        (a[0] - b[0]).hypot(a[1] - b[1])
    }

    #[test]
    fn prevention_wastes_fewer_shots() {
        let [off, on] = [false, true].map(|prevent| Wave::run(prevent, |_, _| {}).unwrap());
        assert!(on.wasted < off.wasted && on.leaked <= off.leaked);
    }

    #[test]
    fn layers_and_minimum_range_hold() {
        let (mut hit, mut came_too_close) = (BTreeSet::new(), false);
        let mut watch = |host: &Defence, wave: &Wave| {
            let layers = |id| host.entity(id).unwrap().layers;
            let too_close = |id| distance(host, Id::Mortar, id) < MORTAR_MIN_RANGE;
            came_too_close |= wave.creeps.keys().any(|&id| layers(id) == GROUND && too_close(id));
            for Attack { attacker, target, .. } in just_fired(wave) {
                assert!(attacker != Id::Mortar || !too_close(target));
                hit.insert((attacker, layers(target)));
            }
        };
        for prevent_overkill in [false, true] {
            Wave::run(prevent_overkill, &mut watch).unwrap();
        }
        assert!(came_too_close);
        let allowed =
            [(Id::Archer, GROUND), (Id::Archer, AIR), (Id::Flak, AIR), (Id::Mortar, GROUND)];
        assert_eq!(hit, allowed.into());
    }

    #[test]
    fn the_archer_shoots_the_first_creep_in_range() {
        let watch = |host: &Defence, wave: &Wave| {
            for attack in just_fired(wave).filter(|it| it.attacker == Id::Archer) {
                // All creeps are equally fast, so the lowest number leads.
                let first = wave.creeps.keys().find(|&&id| distance(host, Id::Archer, id) <= 14.0);
                assert_eq!(first, Some(&attack.target));
            }
        };
        Wave::run(false, watch).unwrap();
    }
}
