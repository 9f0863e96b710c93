//! The threat tables against their model, with no host.

use std::{collections::BTreeSet, fmt::Debug, iter, time::Duration};

use targeting_hosting::{Surroundings, ThreatError, ThreatOptions, ThreatService, ThreatTables};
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

/// A table of more than 64 has an index, and answers from that.
#[test]
fn a_large_table_agrees_with_the_model() {
    const CROWD: u64 = 120;
    let mut large_steps = 0;
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let options = draw::options(&mut dice).with_max_entries_per_holder(dice.pick(&[80, 1000]));
        let mut tables = Tables::with(options);
        for _ in 0..1500 {
            let amount = draw::amount(&mut dice, &tables.model.options);
            let operation = match draw_among(CROWD, &mut dice, &tables.model) {
                // Healing does not split exactly among so many.
                Operation::Threat(ThreatOperation::Assist { .. }) => continue,
                operation if dice.one_in(2) && tables.real.ranked(0).len() > 66 => operation,
                _ => Operation::Threat(ThreatOperation::Add {
                    holder: 0,
                    source: dice.below(CROWD),
                    amount,
                }),
            };
            tables.step(&operation, &mut Reached::default());
            large_steps += usize::from(tables.real.ranked(0).len() > 64);
        }
    }
    assert!(large_steps > 15_000, "only {large_steps}");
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

impl Tables {
    fn with(options: ThreatOptions) -> Self {
        let real = ThreatTables::new(options.clone()).unwrap();
        Self { real, model: ThreatModel::new(options), stage: Stage::default() }
    }
}

fn draw_among(ids: u64, dice: &mut Dice, model: &ThreatModel) -> Operation {
    match dice.below(60) {
        0..10 => {
            Operation::Advance(Duration::from_millis(dice.pick(&[0, 50, 100, 250, 1000, 2500])))
        }
        10..14 => Operation::Regroup((0..ids).filter(|_| dice.one_in(2)).collect()),
        14 => Operation::Kill(dice.below(ids * 2)),
        _ => Operation::Threat(draw::operation(dice, ids, model)),
    }
}

impl Episode for Tables {
    type Operation = Operation;

    fn new(dice: &mut Dice) -> Self {
        Self::with(draw::options(dice))
    }

    fn options(&self) -> impl Debug {
        &self.model.options
    }

    fn draw(&self, dice: &mut Dice) -> Operation {
        draw_among(IDS, dice, &self.model)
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
