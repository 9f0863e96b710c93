//! The threat tables against their model, with no host.

use std::{collections::BTreeSet, fmt::Debug, iter, time::Duration};

use targeting_hosting::{Surroundings, ThreatError, ThreatTables};
use targeting_tests::dice::Dice;

use super::{
    compare, draw,
    model::{Scene, ThreatModel},
    operation::ThreatOperation,
};
use crate::episodes::{self, Episode, Reached};

const IDS: u64 = 7;

#[test]
fn threat_tables_agree_with_the_model() {
    episodes::run::<Tables>("threat tables", &compare::OUTCOMES);
}

#[derive(Debug)]
enum Operation {
    Threat(ThreatOperation),
    Advance(Duration),
    /// Puts these sources in melee with everyone, and the rest at range.
    Regroup(BTreeSet<u64>),
    /// Kills one entity, and revives the one that was killed before.
    Kill(u64),
}

#[derive(Default)]
struct Stage {
    in_melee: BTreeSet<u64>,
    dead: Option<u64>,
}

impl Scene for Stage {
    fn is_alive(&self, entity: u64) -> bool {
        self.dead != Some(entity)
    }

    fn is_in_melee(&self, _: u64, source: u64) -> bool {
        self.in_melee.contains(&source)
    }
}

impl Surroundings<u64> for Stage {
    fn in_melee(&self, holder: u64, source: u64) -> bool {
        self.is_in_melee(holder, source)
    }

    fn admit(&self, entity: u64) -> Result<(), ThreatError<u64>> {
        if self.is_alive(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }
}

struct Tables {
    real: ThreatTables<u64>,
    model: ThreatModel,
    stage: Stage,
}

impl Episode for Tables {
    type Operation = Operation;

    fn new(dice: &mut Dice) -> Self {
        let options = draw::options(dice);
        let real = ThreatTables::new(options.clone()).unwrap();
        Self { real, model: ThreatModel::new(options), stage: Stage::default() }
    }

    fn options(&self) -> impl Debug {
        &self.model.options
    }

    fn draw(&self, dice: &mut Dice) -> Operation {
        match dice.below(60) {
            0..10 => {
                Operation::Advance(Duration::from_millis(dice.pick(&[0, 50, 100, 250, 1000, 2500])))
            }
            10..14 => Operation::Regroup((0..IDS).filter(|_| dice.one_in(2)).collect()),
            14 => Operation::Kill(dice.below(IDS * 2)),
            _ => Operation::Threat(draw::operation(dice, IDS, &self.model)),
        }
    }

    fn step(&mut self, operation: &Operation, reached: &mut Reached) {
        let Self { real, model, stage } = self;
        match *operation {
            Operation::Threat(it) => {
                compare::results(it.call(real.edit_with(&*stage)), model.apply(it, stage), reached);
            }
            Operation::Advance(dt) => {
                real.advance_with(dt, &*stage);
                model.advance(dt, stage);
            }
            Operation::Regroup(ref sources) => stage.in_melee.clone_from(sources),
            Operation::Kill(entity) => {
                stage.dead = Some(entity);
                real.edit_with(&*stage).remove(entity);
                model.remove(entity, stage);
            }
        }
        let events = iter::from_fn(|| real.poll_event()).map(compare::change_in).collect();
        compare::events(events, model, reached);
        compare::state(real, model, IDS);
    }
}
