//! A dragon's lair on `threat_core` alone. The game's own grid says who is alive and in melee.

use std::{collections::BTreeMap, error::Error, time::Duration};
use threat_core::{
    Surroundings, ThreatError, ThreatEvent, ThreatOptions, ThreatReason, ThreatService,
    ThreatTables,
    mock::{MockSurroundings, MockThreatService},
};

type Name = &'static str;

const DRAGON: Name = "dragon";
const KNIGHT: Name = "knight";
const ROGUE: Name = "rogue";
const ARCHER: Name = "archer";
const TAUNT: Duration = Duration::from_secs(2);

/// The cell of each living creature.
struct Grid(BTreeMap<Name, (i32, i32)>);

impl Surroundings<Name> for Grid {
    fn in_melee(&self, holder: Name, source: Name) -> bool {
        let cells = self.0.get(holder).zip(self.0.get(source));
        cells.is_some_and(|(a, b)| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 1)
    }

    fn admit(&self, entity: Name) -> Result<(), ThreatError<Name>> {
        if self.0.contains_key(entity) { Ok(()) } else { Err(ThreatError::NotAlive(entity)) }
    }
}

/// The knight saves the taunt for when the dragon looks elsewhere.
fn guard(threat: &mut dyn ThreatService<Name>) -> Result<(), ThreatError<Name>> {
    if threat.target(DRAGON) == Some(KNIGHT) { Ok(()) } else { threat.taunt(DRAGON, KNIGHT, TAUNT) }
}

fn narrate(log: &mut Vec<String>, threat: &mut ThreatTables<Name>, what: &str) {
    let table = threat.ranked(DRAGON);
    let meter = table.iter().map(|line| format!("{} {:.0}", line.source, line.threat));
    log.push(format!("{what} [{}]", meter.collect::<Vec<_>>().join(", ")));
    while let Some(event) = threat.poll_event() {
        let ThreatEvent::TargetChanged { holder, new, reason, .. } = event else { continue };
        let why = match reason {
            ThreatReason::Threat => "anger",
            ThreatReason::Melee => "too close",
            ThreatReason::Forced => "taunted",
            ThreatReason::EffectEnded => "the taunt wore off",
            ThreatReason::Removed => "its prey died",
            ThreatReason::Expired => "it forgot",
            _ => "a whim",
        };
        log.push(format!("  {holder} turns to {}: {why}", new.unwrap_or("nobody")));
    }
}

fn play(log: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
    let cells = [(DRAGON, (0, 0)), (KNIGHT, (1, 0)), (ROGUE, (8, 0)), (ARCHER, (0, 12))];
    let mut grid = Grid(cells.into());
    let options = ThreatOptions::default().with_classic_margins().with_decay_per_second(0.5);
    let threat = &mut ThreatTables::new(options)?;

    // 120% and 125% of the knight's threat: over the melee margin, and under the ranged one.
    for (hero, damage) in [(KNIGHT, 1600.0), (ROGUE, 1920.0), (ARCHER, 2000.0)] {
        threat.edit_with(&grid).add(DRAGON, hero, damage)?;
        narrate(log, threat, &format!("the {hero} strikes"));
    }
    grid.0.insert(ROGUE, (1, 1));
    threat.advance_with(Duration::from_secs(1), &grid);
    narrate(log, threat, "the rogue closes in");

    guard(&mut threat.edit_with(&grid))?;
    narrate(log, threat, "the knight shouts");
    threat.advance_with(TAUNT, &grid);
    narrate(log, threat, "two seconds pass");

    grid.0.remove(ROGUE);
    threat.edit_with(&grid).remove(ROGUE);
    narrate(log, threat, "the rogue dies");
    let poison = threat.edit_with(&grid).add(DRAGON, ROGUE, 500.0);
    assert_eq!(poison, Err(ThreatError::NotAlive(ROGUE)));
    narrate(log, threat, "the rogue's poison angers nobody");

    threat.advance_with(Duration::from_secs(20), &grid);
    narrate(log, threat, "the party hides");
    Ok(())
}

#[test]
fn the_lair_matches_its_log() {
    let mut log = Vec::new();
    play(&mut log).unwrap();
    assert_eq!(log, include_str!("threat_only.txt").lines().collect::<Vec<_>>());
}

#[test]
fn the_knight_taunts_a_dragon_that_looks_elsewhere() {
    let mut threat = MockThreatService::new();
    threat.expect_target().return_const(Some(ARCHER));
    threat
        .expect_taunt()
        .withf(|&holder, &source, &time| (holder, source, time) == (DRAGON, KNIGHT, TAUNT))
        .once()
        .returning(|_, _, _| Ok(()));
    guard(&mut threat).unwrap();
}

#[test]
fn the_melee_margin_applies_to_whoever_the_surroundings_name() {
    let mut all_in_melee = MockSurroundings::new();
    all_in_melee.expect_in_melee().return_const(true);
    let mut threat = ThreatTables::new(ThreatOptions::default().with_classic_margins()).unwrap();
    let mut editor = threat.edit_with(&all_in_melee);
    editor.add(DRAGON, KNIGHT, 100.0).unwrap();
    editor.add(DRAGON, ROGUE, 120.0).unwrap();
    assert_eq!(editor.target(DRAGON), Some(ROGUE));
}
