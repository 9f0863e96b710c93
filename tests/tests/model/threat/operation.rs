//! Each change to the tables as a value, and the real call that it stands for.

use std::time::Duration;

use targeting_hosting::{ThreatEditor, ThreatEffect, ThreatError, ThreatOutcome, ThreatService};

#[derive(Clone, Copy, Debug)]
pub enum ThreatOperation {
    Add { holder: u64, source: u64, amount: f64 },
    Assist { helper: u64, helped: u64, amount: f64 },
    Set { holder: u64, source: u64, threat: f64 },
    Scale { holder: u64, source: u64, factor: f64 },
    Transfer { holder: u64, from: u64, to: u64, share: f64 },
    MatchHighest { holder: u64, source: u64 },
    SetMultiplier { source: u64, multiplier: f64 },
    Redirect { source: u64, to: u64, share: f64, time: Duration },
    ReleaseRedirect { source: u64, to: u64 },
    Start { holder: u64, source: u64, effect: ThreatEffect, time: Duration },
    Release { holder: u64, source: u64, effect: ThreatEffect },
    Drop { holder: u64, source: u64 },
    Clear { holder: u64 },
    Wipe { holder: u64 },
    DropEverywhere { source: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThreatAnswer {
    Done,
    Changed(bool),
    Holders(usize),
    Outcome(ThreatOutcome<u64>),
}

pub type ThreatResult = Result<ThreatAnswer, ThreatError<u64>>;

impl ThreatOperation {
    pub fn call(self, mut real: ThreatEditor<'_, u64>) -> ThreatResult {
        use ThreatAnswer::*;
        let done = |()| Done;
        match self {
            Self::Add { holder, source, amount } => real.add(holder, source, amount).map(Outcome),
            Self::Assist { helper, helped, amount } => {
                real.assist(helper, helped, amount).map(Holders)
            }
            Self::Set { holder, source, threat } => real.set(holder, source, threat).map(Outcome),
            Self::Scale { holder, source, factor } => {
                real.scale(holder, source, factor).map(Outcome)
            }
            Self::Transfer { holder, from, to, share } => {
                real.transfer(holder, from, to, share).map(Outcome)
            }
            Self::MatchHighest { holder, source } => {
                real.match_highest(holder, source).map(Outcome)
            }
            Self::SetMultiplier { source, multiplier } => {
                real.set_multiplier(source, multiplier).map(done)
            }
            Self::Redirect { source, to, share, time } => {
                real.redirect(source, to, share, time).map(done)
            }
            Self::ReleaseRedirect { source, to } => Ok(Changed(real.release_redirect(source, to))),
            Self::Start { holder, source, effect, time } => match effect {
                ThreatEffect::Taunt => real.taunt(holder, source, time).map(done),
                ThreatEffect::Fixate => real.fixate(holder, source, time).map(done),
                ThreatEffect::Suppressed => real.suppress(holder, source, time).map(done),
                ThreatEffect::Unavailable => real.make_unavailable(holder, source, time).map(done),
                ThreatEffect::Engaged => real.engage(holder, source).map(Outcome),
                other => panic!("the model does not know {other:?}"),
            },
            Self::Release { holder, source, effect } => {
                Ok(Changed(real.release(holder, source, effect)))
            }
            Self::Drop { holder, source } => Ok(Changed(real.drop_source(holder, source))),
            Self::Wipe { holder } => Ok(Changed(real.wipe(holder))),
            Self::Clear { holder } => Ok(Changed(real.clear(holder))),
            Self::DropEverywhere { source } => {
                real.drop_everywhere(source);
                Ok(Done)
            }
        }
    }
}
