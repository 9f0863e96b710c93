//! The stored form of the news that a host has yet to act on.

use targeting_support::stored;

stored! {
    /// A pending review, or a note in threat's journal. Variants are only ever added at the end, which needs
    /// no new version.
    pub(crate) enum Waiting<Id> {
        Moved(Id),
        ChangedSide(Id),
        OffLimits(Id),
        Hit { attacker: Id, victim: Id, damage: u64 },
        Diplomacy,
        /// Everyone counts as having moved, since the first version let threat cross zones.
        Everyone,
        /// The source has entered the holder's table.
        Entry { holder: Id, source: Id },
        Gain { holder: Id, source: Id },
        /// The source is in the holder's table, and may be its friend.
        Unconfirmed { holder: Id, source: Id },
        Exit { holder: Id, source: Id },
    }
}

impl<Id> Waiting<Id> {
    pub(crate) fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> Waiting<New> {
        match self {
            Self::Moved(id) => Waiting::Moved(rename(id)),
            Self::ChangedSide(id) => Waiting::ChangedSide(rename(id)),
            Self::OffLimits(id) => Waiting::OffLimits(rename(id)),
            Self::Hit { attacker, victim, damage } => {
                Waiting::Hit { attacker: rename(attacker), victim: rename(victim), damage }
            }
            Self::Diplomacy => Waiting::Diplomacy,
            Self::Everyone => Waiting::Everyone,
            Self::Entry { holder, source } => {
                Waiting::Entry { holder: rename(holder), source: rename(source) }
            }
            Self::Exit { holder, source } => {
                Waiting::Exit { holder: rename(holder), source: rename(source) }
            }
            Self::Gain { holder, source } => {
                Waiting::Gain { holder: rename(holder), source: rename(source) }
            }
            Self::Unconfirmed { holder, source } => {
                Waiting::Unconfirmed { holder: rename(holder), source: rename(source) }
            }
        }
    }

    /// Whether everyone that it names passes the test.
    pub(crate) fn names_only(&self, test: impl Fn(&Id) -> bool) -> bool
    where
        Id: Clone,
    {
        let mut all_pass = true;
        self.clone().map_ids(|id| all_pass &= test(&id));
        all_pass
    }
}
