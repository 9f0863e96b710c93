//! What engagement asks of threat and of the game.

use alloc::vec::Vec;
use core::fmt;

use selection_core::{EntityId, Game, LineOfSight, Pair, for_hosts::SideRules};
use targeting_support::lookups::WatcherLookup;

/// The threat tables as engagement uses them. A host supplies its own, and with the feature `threat`, `Fights`
/// does for threat-core's tables. Implement it only for threat of your own.
///
/// ```
/// use std::collections::BTreeSet;
/// use targeting_core::ThreatLink;
///
/// /// Tables with no scores: each pair is a holder and a source.
/// struct Pairs(BTreeSet<(u64, u64)>);
///
/// impl ThreatLink<u64> for Pairs {
///     fn engage(&mut self, holder: u64, source: u64) -> bool {
///         self.0.insert((holder, source));
///         true
///     }
///
///     fn drop_source(&mut self, holder: u64, source: u64) {
///         self.0.remove(&(holder, source));
///     }
///
///     fn table(&self, holder: u64) -> Vec<(u64, f64)> {
///         self.0.range((holder, 0)..=(holder, u64::MAX)).map(|&(_, source)| (source, 0.0)).collect()
///     }
///
///     fn holders_of(&self, source: u64) -> Vec<u64> {
///         self.0.iter().filter(|&&(_, other)| other == source).map(|&(holder, _)| holder).collect()
///     }
///
///     fn target(&self, holder: u64) -> Option<u64> {
///         self.table(holder).first().map(|&(source, _)| source)
///     }
/// }
/// ```
pub trait ThreatLink<Id: EntityId> {
    /// Keeps the source in the holder's table however low its threat, and enters it with none if it is
    /// new. Says whether it is in the table now.
    fn engage(&mut self, holder: Id, source: Id) -> bool;

    /// Removes the source from the holder's table.
    fn drop_source(&mut self, holder: Id, source: Id);

    /// The holder's sources with their threat, highest first.
    fn table(&self, holder: Id) -> Vec<(Id, f64)>;

    /// Those that have the source in their table, in a fixed order.
    fn holders_of(&self, source: Id) -> Vec<Id>;

    /// Whom the holder attends to.
    fn target(&self, holder: Id) -> Option<Id>;

    /// Like [`engage`](Self::engage), for a pack, a call for help or a pet's owner. Refuse a source that is
    /// the watcher's friend and is not in its table.
    fn engage_enemy(&mut self, watcher: Id, source: Id) -> bool {
        self.engage(watcher, source)
    }

    /// The source's threat in the holder's table, or 0.
    fn threat_of(&self, holder: Id, source: Id) -> f64 {
        self.table(holder)
            .iter()
            .find(|(other, _)| *other == source)
            .map_or(0.0, |&(_, threat)| threat)
    }

    /// Empties the holder's table.
    fn clear(&mut self, holder: Id) {
        for (source, _) in self.table(holder) {
            self.drop_source(holder, source);
        }
    }

    /// Whether the source is in the holder's table.
    fn contains(&self, holder: Id, source: Id) -> bool {
        self.table(holder).iter().any(|(other, _)| *other == source)
    }

    /// Whether the holder's table has entries.
    fn has_table(&self, holder: Id) -> bool {
        !self.table(holder).is_empty()
    }

    /// Whether the source is in any table.
    fn is_in_a_table(&self, source: Id) -> bool {
        !self.holders_of(source).is_empty()
    }

    /// Whether the watcher could attack someone from where it stands. It is asked before one gives up.
    fn can_attack(&self, watcher: Id) -> bool {
        let _ = watcher;
        false
    }

    /// What is asked. Weapons need the other watchers too, to choose as they do in a tick.
    #[doc(hidden)]
    fn can_attack_among(&self, watcher: Id, watchers: &dyn WatcherLookup<Id>) -> bool {
        let _ = watchers;
        self.can_attack(watcher)
    }
}

/// Shrinks a watcher's notice radius, for levels and stealth. A closure `|game, pair, radius| -> f32` is one.
///
/// ```
/// use targeting_core::{EngagementSeams, Pair};
///
/// let rogue = 7;
/// let stealth = |_: &(), pair: &Pair<u64>, radius: f32| if pair.target == rogue { 2.0 } else { radius };
/// let seams = EngagementSeams::<u64>::new().with_notice_radius(&stealth);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `NoticeRadius` for this id type and game",
    label = "not a `NoticeRadius`",
    note = "on a host, give a closure `|game, pair, radius| -> f32` to `notice_radius_fn`, which infers its types"
)]
pub trait NoticeRadius<Id, G: Game = ()> {
    /// How near the pair's target must be for its source to notice. More than `radius` counts as
    /// `radius`, and NaN as never.
    fn notice_radius(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, radius: f32) -> f32;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>, f32) -> f32> NoticeRadius<Id, G> for F {
    fn notice_radius(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, radius: f32) -> f32 {
        self(game, pair, radius)
    }
}

/// Says who answers a call for help, beside the caller's team. A closure `|game, pair| -> bool` is one.
///
/// ```
/// use targeting_core::{EngagementSeams, Pair, Team};
///
/// let guards = |_: &(), pair: &Pair<u64>| pair.source_state.team == Some(Team(9));
/// let seams = EngagementSeams::<u64>::new().with_answers_call(&guards);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `AnswersCall` for this id type and game",
    label = "not a `AnswersCall`",
    note = "on a host, give a closure `|game, pair| -> bool` to `answers_call_fn`, which infers its types"
)]
pub trait AnswersCall<Id, G: Game = ()> {
    /// Whether the pair's source comes to the aid of its target.
    fn answers_call(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> AnswersCall<Id, G> for F {
    fn answers_call(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The seams that watchers borrow to notice enemies and hear calls.
#[must_use]
pub struct EngagementSeams<'a, Id, G: Game = ()> {
    pub(crate) rules: SideRules<'a, Id, G>,
    pub(crate) line_of_sight: &'a dyn LineOfSight<Id, G>,
    pub(crate) notice_radius: Option<&'a dyn NoticeRadius<Id, G>>,
    pub(crate) answers_call: Option<&'a dyn AnswersCall<Id, G>>,
}

impl<'a, Id, G: Game> EngagementSeams<'a, Id, G> {
    /// No walls or fog, and a hostility in which players and what they own face everyone else.
    pub fn new() -> Self {
        Self {
            rules: SideRules::DEFAULT,
            line_of_sight: &(),
            notice_radius: None,
            answers_call: None,
        }
    }

    selection_core::side_rule_setters!('a);

    /// What blocks sight.
    pub fn with_line_of_sight(self, line_of_sight: &'a dyn LineOfSight<Id, G>) -> Self {
        Self { line_of_sight, ..self }
    }

    /// What shrinks a notice radius.
    pub fn with_notice_radius(self, seam: &'a dyn NoticeRadius<Id, G>) -> Self {
        Self { notice_radius: Some(seam), ..self }
    }

    /// Who else answers a call.
    pub fn with_answers_call(self, seam: &'a dyn AnswersCall<Id, G>) -> Self {
        Self { answers_call: Some(seam), ..self }
    }
}

impl<Id, G: Game> Default for EngagementSeams<'_, Id, G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id, G: Game> fmt::Debug for EngagementSeams<'_, Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EngagementSeams").finish_non_exhaustive()
    }
}
