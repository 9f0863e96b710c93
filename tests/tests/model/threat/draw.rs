//! Random options and operations for threat.
//!
//! Without decay the numbers are round in binary, so that sums are exact and ties are common. With
//! decay they are ragged, so that two values are either the same bits or far apart.

use std::time::Duration;

use targeting_hosting::{ThreatEffect, ThreatEffect::*, ThreatOptions, UNTIL_RELEASED};
use targeting_tests::dice::Dice;

use super::{model::ThreatModel, operation::ThreatOperation};

pub const EFFECTS: [ThreatEffect; 5] = [Taunt, Fixate, Suppressed, Unavailable, Engaged];

pub fn options(dice: &mut Dice) -> ThreatOptions {
    let decay = dice.pick(&[0.0, 0.0, 0.0, 0.0, 0.13, 0.61, 0.93, 1.0]);
    let uneven = if decay == 0.0 { (1.25, 2.0) } else { (1.1, 1.3) };
    let (melee, ranged) =
        dice.pick(&[(1.0, 1.0), uneven, uneven, (uneven.1, uneven.0), (1.0, 7.0)]);
    ThreatOptions::default()
        .with_decay_per_second(decay)
        .with_decay_interval(Duration::from_millis(dice.pick(&[0, 500, 5000])))
        .with_first_seen_bonus(dice.pick(&[0.0, 0.0, 2.0, 15.0]))
        .with_bonus_for_opener_only(dice.one_in(3))
        .with_forget_below(dice.pick(&[0.01, 5.0, if decay == 0.0 { 0.0 } else { 1.7 }]))
        .with_max_entries_per_holder(dice.pick(&[1, 2, 3, 4, 64]))
        // The model has no expired entries, which count towards this budget until they are swept.
        .with_max_sight_checks_per_tick(if decay == 0.0 { dice.pick(&[1, 3, 4096]) } else { 4096 })
        .with_melee_margin(melee)
        .with_ranged_margin(ranged)
}

/// An operation among the ids below `ids`, of which the lowest two hold most of the threat.
pub fn operation(dice: &mut Dice, ids: u64, model: &ThreatModel) -> ThreatOperation {
    use ThreatOperation::*;
    let holder = if dice.one_in(4) { dice.below(ids) } else { dice.below(2) };
    let [source, to] = [(); 2].map(|()| dice.below(ids));
    let entries = &model.table(holder).entries;
    let member =
        entries.get(dice.below(entries.len() as u64 + 1) as usize).map_or(source, |it| it.source);
    let time = dice.pick(&[100, 250, 1000, 1000, 3000].map(Duration::from_millis));
    let time = if dice.one_in(8) { UNTIL_RELEASED } else { time };
    let (amount, effect) = (amount(dice, &model.options), dice.pick(&EFFECTS));
    let share = dice.pick(&[0.0, 0.25, 0.5, 0.5, 0.75, 1.0, 1.0, 1.5]);
    let factor = dice.pick(&[0.0, 0.5, 1.0, 2.0, 3.0, -1.0]) * raggedness(dice, &model.options);
    match dice.below(40) {
        0..14 => Add { holder, source, amount },
        14 | 15 => Assist { helper: source, helped: member, amount: splittable(amount) },
        16 | 17 => Set { holder, source, threat: amount },
        18 => Scale { holder, source: member, factor },
        19 | 20 => {
            Transfer { holder, from: member, to, share: share * raggedness(dice, &model.options) }
        }
        21 | 22 => MatchHighest { holder, source },
        23 => SetMultiplier { source, multiplier: factor },
        24 | 25 => Redirect { source: source % 4, to, share, time },
        26 => ReleaseRedirect { source: source % 4, to },
        27..34 => {
            let source = if matches!(effect, Suppressed | Unavailable) { member } else { source };
            Start {
                holder,
                source,
                effect,
                time: if effect == Engaged { UNTIL_RELEASED } else { time },
            }
        }
        34..37 => Release { holder, source: member, effect },
        37 => Drop { holder, source: member },
        38 if dice.one_in(2) => Clear { holder },
        38 if dice.one_in(2) => Wipe { holder },
        38 => DropEverywhere { source },
        _ => Add { holder, source: member, amount: -amount },
    }
}

pub fn amount(dice: &mut Dice, options: &ThreatOptions) -> f64 {
    if dice.one_in(40) {
        return dice.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
    }
    if options.decay_per_second() == 0.0 && dice.one_in(200) {
        return f64::MAX;
    }
    dice.pick(&[-10.0, 0.0, 1.0, 5.0, 10.0, 10.0, 20.0, 25.0, 40.0]) * raggedness(dice, options)
}

/// Divides exactly by any count up to 8.
pub fn splittable(amount: f64) -> f64 {
    amount * 105.0 / 32.0
}

fn raggedness(dice: &mut Dice, options: &ThreatOptions) -> f64 {
    if options.decay_per_second() == 0.0 { 1.0 } else { dice.between(0.7, 1.0).into() }
}
