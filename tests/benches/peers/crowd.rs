//! The worlds, and what happens in them each tick.

use std::f32::consts::{PI, TAU};

use targeting_hosting::{EntityState, Point, Team, Zone};
use targeting_tests::dice::Dice;

const SPEED: f32 = 0.15;
const GROUP: usize = 500;

/// What is asked about the hostiles in range.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Nearest,
    /// The nearest within 90° around the asker's heading.
    Cone,
    /// The nearest 32, and how many there are.
    Area,
}

#[derive(Clone, Copy)]
pub struct Unit {
    pub id: u64,
    pub position: Point,
    /// Of unit length.
    pub heading: Point,
    pub team: usize,
    pub zone: u32,
}

impl Unit {
    pub fn state(&self) -> EntityState<u64> {
        let state = EntityState::npc(self.position).with_facing(self.heading);
        state.with_team(Team(self.team as u32)).with_zone(Zone(self.zone))
    }
}

#[derive(Clone)]
pub struct Workload {
    pub name: &'static str,
    /// In no spatial order.
    pub units: Vec<Unit>,
    pub teams: usize,
    pub range: f32,
    pub question: Question,
    /// One unit in this many moves each tick, and it is another one each time.
    pub movers: usize,
    /// Likewise, for those that ask.
    askers: usize,
    churns: bool,
}

impl Workload {
    pub const NAMES: [&str; 7] = ["battle", "horde", "mmo", "space", "churn", "area", "cone"];

    pub fn new(name: &'static str, size: usize) -> Self {
        let mut dice = Dice::new(1);
        let mut places: Vec<_> = (0..size).map(|nth| place(name, nth, size, &mut dice)).collect();
        (1..size).for_each(|nth| places.swap(nth, dice.below(nth as u64 + 1) as usize));
        let mut workload = Self { name, ..Self::battle_on(&places) };
        match name {
            "mmo" => (workload.range, workload.movers, workload.askers) = (40.0, 10, 50),
            "space" => {
                workload.units.iter_mut().for_each(|unit| unit.heading = any_direction(&mut dice))
            }
            "churn" => workload.churns = true,
            "area" => {
                (workload.question, workload.range, workload.askers) = (Question::Area, 30.0, 50)
            }
            "cone" => workload.question = Question::Cone,
            _ => {}
        }
        workload
    }

    /// The battle workload on these positions and teams.
    pub fn battle_on(places: &[(Point, usize)]) -> Self {
        let mut dice = Dice::new(2);
        let unit = |(id, &(position, team))| {
            let (sin, cos) = dice.between(0.0, TAU).sin_cos();
            Unit { id, position, heading: [cos, sin, 0.0], team, zone: 0 }
        };
        Self {
            name: "battle",
            units: (0..).zip(places).map(unit).collect(),
            teams: places.iter().map(|place| place.1 + 1).max().unwrap_or(0),
            range: 20.0,
            question: Question::Nearest,
            movers: 1,
            askers: 10,
            churns: false,
        }
    }
}

fn place(name: &str, nth: usize, size: usize, dice: &mut Dice) -> (Point, usize) {
    let columns = (size.div_ceil(GROUP) as f32).sqrt().ceil() as usize;
    let centre =
        |apart: f32| [nth / GROUP % columns, nth / GROUP / columns, 0].map(|it| it as f32 * apart);
    let around = |centre: Point, spread: Point, dice: &mut Dice| {
        [0, 1, 2].map(|axis| centre[axis] + spread[axis] * normal(dice))
    };
    match name {
        "horde" if nth.is_multiple_of(GROUP) => (centre(400.0), 0),
        "horde" => (around(centre(400.0), [15.0, 15.0, 0.0], dice), 1),
        "mmo" => {
            (around(centre(1000.0), [60.0, 60.0, 3.0], dice), usize::from(!nth.is_multiple_of(10)))
        }
        "space" => {
            let side = (size as f32 / 50.0 * 4.0 / 3.0 * PI).cbrt() * 20.0;
            (dice.point(side / 2.0), nth % 2)
        }
        _ => (on_battlefield(size, dice), nth % 2),
    }
}

fn on_battlefield(size: usize, dice: &mut Dice) -> Point {
    let side = (size as f32 * 25.0).sqrt();
    [side, side, 2.0].map(|most| dice.between(0.0, most))
}

fn normal(dice: &mut Dice) -> f32 {
    (-2.0 * dice.between(1e-7, 1.0).ln()).sqrt() * dice.between(0.0, TAU).cos()
}

fn any_direction(dice: &mut Dice) -> Point {
    let vector = [(); 3].map(|()| normal(dice));
    vector.map(|it| it / dot(vector, vector).sqrt())
}

pub fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn offset(from: Point, to: Point) -> Point {
    [0, 1, 2].map(|axis| to[axis] - from[axis])
}

/// A workload in progress. A unit's slot is its place in `units`, which peers may use as a handle.
pub struct Crowd {
    pub workload: Workload,
    /// This tick's moves, by id and by slot. Each slot comes with where it was.
    pub moves: Vec<(u64, Point)>,
    pub moved: Vec<(usize, Point)>,
    /// The slots that have a new unit, each with the old one. That happens before the moves.
    pub replaced: Vec<(usize, Unit, Unit)>,
    pub askers: Vec<Unit>,
    ticks: usize,
    dice: Dice,
}

impl Crowd {
    pub fn new(workload: &Workload) -> Self {
        let (workload, dice) = (workload.clone(), Dice::new(3));
        Self {
            workload,
            moves: vec![],
            moved: vec![],
            replaced: vec![],
            askers: vec![],
            ticks: 0,
            dice,
        }
    }

    pub fn units(&self) -> &[Unit] {
        &self.workload.units
    }

    /// Decides the next tick. This is not timed.
    pub fn step(&mut self) {
        let Workload { units, movers, askers, churns, .. } = &mut self.workload;
        let (size, tick) = (units.len(), self.ticks);
        let turn = |every: usize| (tick % every..size).step_by(every);
        self.replaced.clear();
        for slot in turn(100).filter(|_| *churns) {
            let old = units[slot];
            units[slot] = Unit {
                id: old.id + size as u64,
                position: on_battlefield(size, &mut self.dice),
                ..old
            };
            self.replaced.push((slot, old, units[slot]));
        }
        self.moves.clear();
        self.moved.clear();
        for slot in turn(*movers) {
            let unit = &mut units[slot];
            self.moved.push((slot, unit.position));
            unit.position = [0, 1, 2].map(|axis| unit.position[axis] + unit.heading[axis] * SPEED);
            self.moves.push((unit.id, unit.position));
        }
        self.askers.clear();
        self.askers.extend(turn(*askers).map(|slot| units[slot]));
        self.ticks += 1;
    }
}
