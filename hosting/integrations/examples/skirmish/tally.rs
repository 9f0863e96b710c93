//! Counts of what happened. They are part of the game's state, so a rollback takes them back too.

use std::collections::BTreeMap;

use targeting_hosting::{Rule, prelude::*};

use crate::{
    army::{Class, EMPIRE, NORTH, SOUTH},
    field::{Field, Unit},
};

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Tally {
    pub shells: u32,
    pub hits: u32,
    pub shot_down: u32,
    pub repairs: u32,
    pub ordered: u32,
    pub returned: u32,
    pub between_former_allies: u32,
}

impl Tally {
    pub fn count(&mut self, attack: &Attack<u64>, units: &BTreeMap<u64, Unit>) {
        self.ordered += u32::from(attack.rule == Rule::Order);
        self.returned += u32::from(attack.rule == Rule::Threat);
        let [attacker, target] = [attack.attacker, attack.target].map(|id| units.get(&id));
        if let Some((attacker, target)) = attacker.zip(target)
            && attacker.class != Class::Repair
            && matches!((attacker.team, target.team), (NORTH, SOUTH) | (SOUTH, NORTH))
        {
            self.between_former_allies += 1;
        }
    }
}

pub fn print(Field { tally, units, .. }: &Field) {
    let left = |team| units.values().filter(|unit| unit.team == team).count() as u32;
    for (name, count) in [
        ("shells fired", tally.shells),
        ("hits", tally.hits),
        ("shells shot down", tally.shot_down),
        ("repairs", tally.repairs),
        ("shots on an order", tally.ordered),
        ("shots returned", tally.returned),
        ("shots at a former ally", tally.between_former_allies),
        ("left of the north", left(NORTH)),
        ("left of the south", left(SOUTH)),
        ("left of the empire", left(EMPIRE)),
    ] {
        println!("{name:<24}{count:>7}");
    }
}
