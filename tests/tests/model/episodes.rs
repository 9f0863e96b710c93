//! Runs many short episodes, says where one failed, and checks that together they reached enough.

use std::{
    collections::BTreeSet,
    env,
    fmt::{Debug, Write as _},
    io::{self, Write as _},
    panic::{self, AssertUnwindSafe},
};

use targeting_tests::dice::Dice;

const DEFAULT_OPERATIONS: u64 = 600_000;
/// How many tests share the operations.
const SUITES: u64 = 4;
const STEPS: u64 = 250;

/// The real thing and its model, side by side.
pub trait Episode {
    type Operation: Debug;

    /// Both sides, empty, with options drawn from the dice.
    fn new(dice: &mut Dice) -> Self;

    fn options(&self) -> impl Debug;

    fn draw(&self, dice: &mut Dice) -> Self::Operation;

    /// Applies the operation to both sides, and panics if they disagree.
    fn step(&mut self, operation: &Self::Operation, reached: &mut Reached);
}

/// The outcomes that have occurred, as in `refusal Negative`.
#[derive(Default)]
pub struct Reached {
    outcomes: BTreeSet<String>,
    scratch: String,
}

impl Reached {
    /// Notes every variant that the value's debug text names.
    pub fn note(&mut self, topic: &str, value: impl Debug) {
        self.scratch.clear();
        write!(self.scratch, "{value:?}").unwrap();
        let words = self.scratch.split(|it: char| !it.is_alphabetic());
        for variant in words.filter(|word| word.starts_with(char::is_uppercase)) {
            self.outcomes.insert([topic, variant].join(" "));
        }
    }
}

/// Runs this suite's share of the operations. `expected` lists, by topic, the variants to reach.
pub fn run<E: Episode>(name: &str, expected: &[(&str, &str)]) {
    let mut reached = Reached::default();
    if let Some(seed) = setting("MODEL_SEED") {
        return play::<E>(seed, &mut reached, true);
    }
    let operations = setting("MODEL_OPERATIONS").unwrap_or(DEFAULT_OPERATIONS);
    let episodes = operations.div_ceil(SUITES * STEPS);
    (0..episodes).for_each(|seed| play::<E>(seed, &mut reached, false));
    #[expect(clippy::explicit_write, reason = "`println` is hidden when a test passes")]
    writeln!(io::stdout(), "{name}: {} operations in {episodes} episodes", episodes * STEPS)
        .unwrap();

    let missed: Vec<_> = (expected.iter())
        .flat_map(|(topic, variants)| variants.split(' ').map(move |it| format!("{topic} {it}")))
        .filter(|outcome| !reached.outcomes.contains(outcome))
        .collect();
    assert!(missed.is_empty(), "{operations} operations never reached {missed:?}");
}

fn play<E: Episode>(seed: u64, reached: &mut Reached, verbose: bool) {
    let mut dice = Dice::new(seed);
    let mut episode = E::new(&mut dice);
    for step in 0..STEPS {
        let operation = episode.draw(&mut dice);
        if verbose {
            println!("{step}: {operation:?}");
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| episode.step(&operation, reached)));
        assert!(
            outcome.is_ok(),
            "MODEL_SEED={seed}, step {step}: {operation:?}\nwith {:?}",
            episode.options()
        );
    }
}

fn setting(name: &str) -> Option<u64> {
    let text = env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}")))
}
