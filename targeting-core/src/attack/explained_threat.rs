//! A threat table's part in an explanation.

use core::fmt;

use super::orders::Standing;

/// One source in an [explanation's](crate::Explanation) threat table, and what keeps it from being the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedThreat<Id> {
    /// Whose entry it is.
    pub source: Id,
    /// Its threat now.
    pub threat: f64,
    /// Whether it is the table's target.
    pub is_target: bool,
    /// Whether it is suppressed, or is unavailable or unseen.
    pub standing: Standing,
    /// The key and the value of the margin for where it stands. `None` for the target, and if a taunt,
    /// a fixation or its standing decides instead.
    pub margin: Option<(&'static str, f64)>,
    /// The threat that it must exceed to take over: the target's, times that margin.
    pub needs: Option<f64>,
}

impl<Id> ExplainedThreat<Id> {
    #[doc(hidden)] // For targeting-hosting.
    pub fn new(source: Id, threat: f64, is_target: bool, standing: Standing) -> Self {
        Self { source, threat, is_target, standing, margin: None, needs: None }
    }
}

impl<Id: fmt::Debug> fmt::Display for ExplainedThreat<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "threat of {:?}: {:.1}", self.source, self.threat)?;
        if self.is_target {
            write!(f, ", the target")?;
        }
        match self.standing {
            Standing::Normal => {}
            Standing::LastResort => write!(f, ", suppressed")?,
            Standing::Unavailable => write!(f, ", unavailable")?,
        }
        if let Some(((option, margin), needs)) = self.margin.zip(self.needs) {
            write!(f, ", takes over above {needs:.1} (`{option}` = {margin})")?;
        }
        Ok(())
    }
}
