//! The errors of threat calls. A call that fails changes nothing.

use targeting_support::storage::BadSnapshot;
use thiserror::Error;

/// Why a change to the threat tables failed. The tables are unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ThreatError<Id> {
    /// An amount is NaN or infinite.
    #[error("a threat amount must be finite, not {0}")]
    NotFinite(f64),
    /// A value, factor or multiplier is below 0.
    #[error("expected 0 or more, not {0}")]
    Negative(f64),
    /// A share is not from 0 to 1.
    #[error("a share must be from 0 to 1, not {0}")]
    InvalidShare(f64),
    /// A source's redirects would add up to this share, which is over 1.
    #[error("the redirects of one source may total at most 1 (100%), not {0}")]
    OverRedirected(f64),
    /// This entity was passed as both parties, such as the holder and the source.
    #[error("{0:?} cannot hold threat on itself, or pass threat to itself")]
    SameEntity(Id),
    /// The entity is dead, or not in the world.
    #[error("{0:?} is dead or not in the world")]
    NotAlive(Id),
    /// The source is not in the holder's table.
    #[error("{0:?} is not in the holder's table")]
    NotInTable(Id),
    /// This holder's table is full, and every entry has a taunt or a fixate, so none can be
    /// evicted.
    #[error("the table of {0:?} is full of forced entries")]
    AllForced(Id),
    /// The host was built without threat.
    #[error("this host has no threat tables: add them with `HostBuilder::threat`")]
    Disabled,
}

/// The error for a threat option whose value is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[error("`{option}` must be {expected}, not {value}")]
#[non_exhaustive]
pub struct ThreatOptionError {
    /// The option's key in a config file.
    pub option: &'static str,
    /// The value that was given.
    pub value: f64,
    /// A description of the allowed values.
    pub expected: &'static str,
}

/// The error for a snapshot that is damaged, or that does not fit the tables it is loaded into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("bad threat snapshot: {fault}")]
#[non_exhaustive]
pub struct ThreatSnapshotError {
    /// A description of what is wrong.
    pub fault: &'static str,
}

#[doc(hidden)]
impl From<BadSnapshot> for ThreatSnapshotError {
    fn from(BadSnapshot(fault): BadSnapshot) -> Self {
        Self { fault }
    }
}

/// The threat for an amount of damage or healing, which must be finite and 0 or more.
pub fn to_threat<Id>(points: f64, factor: f64) -> Result<f64, ThreatError<Id>> {
    check_not_negative(points).map(|()| (points * factor).min(f64::MAX))
}

pub(crate) fn check_finite<Id>(amount: f64) -> Result<(), ThreatError<Id>> {
    if amount.is_finite() { Ok(()) } else { Err(ThreatError::NotFinite(amount)) }
}

pub(crate) fn check_not_negative<Id>(amount: f64) -> Result<(), ThreatError<Id>> {
    check_finite(amount)?;
    if amount < 0.0 { Err(ThreatError::Negative(amount)) } else { Ok(()) }
}

pub(crate) fn check_share<Id>(share: f64) -> Result<(), ThreatError<Id>> {
    if (0.0..=1.0).contains(&share) { Ok(()) } else { Err(ThreatError::InvalidShare(share)) }
}
