//! A whole host against the models of its pieces.

mod compare;
mod draw;
pub mod model;
pub mod operation;
mod setup;
mod sides;

use std::fmt::Debug;

use targeting_hosting::TargetSelectionService;
use targeting_tests::dice::Dice;

use self::{
    model::HostModel,
    operation::{Operation, RealHost, Report},
    setup::Setup,
};
use crate::{
    episodes::{self, Episode, Reached},
    threat,
};

const IDS: u64 = 8;

const OUTCOMES: [(&str, &str); 13] = [
    ("answer", "UnknownEntity AlreadySpawned HiddenFromItself Geometry NotAlive EmptySlot"),
    ("life", "Died Revived Despawned"),
    ("select", "Disabled UnknownActor ActorDead UnknownTarget OtherZone NotVisible"),
    ("select", "TargetDead Oneself OutOfRange Denied NoTarget"),
    ("selection", "Selected Assisted Cleared UnknownActor ActorDead UnknownTarget TargetDead"),
    ("selection", "OtherZone NotVisible OutOfRange Denied"),
    ("weapon", "Acquired Attacked Forced Selection Threat Sticky Selector"),
    ("weapon", "Stopped Gone Dead OtherZone WrongLayer TooFar TooClose OutsideCone Hidden"),
    ("weapon", "Friendly Neutral Unavailable NoLineOfSight Outranked Untargetable Spared"),
    ("weapon", "Order NotNamed Hostile"),
    ("answer", "OrderOnItself NotAttached"),
    ("order", "Stopped Gone Dead OtherZone Hidden"),
    ("tick", "Backlog SearchBacklog"),
];

#[test]
fn a_host_agrees_with_the_model() {
    episodes::run::<Hosts>("host", &[&OUTCOMES[..], &threat::compare::OUTCOMES].concat());
}

struct Hosts {
    real: RealHost,
    model: HostModel,
}

impl Episode for Hosts {
    type Operation = Operation;

    fn new(dice: &mut Dice) -> Self {
        let setup = Setup::draw(dice);
        Self { real: setup.build(), model: HostModel::new(setup) }
    }

    fn options(&self) -> impl Debug {
        &self.model.setup
    }

    fn draw(&self, dice: &mut Dice) -> Operation {
        draw::operation(dice, &self.model)
    }

    fn step(&mut self, operation: &Operation, reached: &mut Reached) {
        let Self { real, model } = self;
        let no_script = Default::default();
        match *operation {
            Operation::Change(ref change) => {
                compare::answers(change.call(real), model.change(change), reached)
            }
            Operation::Select { actor, target } => {
                let result = real.selection_mut(&no_script).select(actor, target);
                assert_eq!(result, model.selection.select(actor, target, &model.world));
                reached.note("select", result);
            }
            Operation::Assist { actor, other } => {
                let result = real.selection_mut(&no_script).assist(actor, other);
                assert_eq!(result, model.selection.assist(actor, other, &model.world));
                reached.note("select", result);
            }
            Operation::Deselect(actor) => {
                assert_eq!(
                    real.selection_mut(&no_script).clear(actor),
                    model.selection.clear(actor)
                );
            }
            Operation::Tick(dt, ref script) => {
                let report = Report::from(real.tick(dt, &mut script.clone()));
                let expected = model.tick(dt, &mut script.clone());
                // Events first, as they say more about what went wrong.
                compare::events(real, model, reached);
                assert_eq!(report, expected, "real and model reports");
                if report.backlog > 0 {
                    reached.note("tick", "Backlog");
                }
                if report.search_backlog > 0 {
                    reached.note("tick", "SearchBacklog");
                }
            }
        }
        compare::events(real, model, reached);
        compare::state(real, model);
    }
}
