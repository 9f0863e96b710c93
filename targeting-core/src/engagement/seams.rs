//! The hooks through which engagement calls the threat tables and the game.

use alloc::vec::Vec;
use core::fmt;

use selection_core::{EntityId, Game, LineOfSight, Pair, for_hosts::SideRules};
use targeting_support::lookups::WatcherLookup;

/// The interface through which engagement reads and changes threat tables.
///
/// Implement it only if you have a threat system of your own. A host provides it for you. So does
/// `Fights`, with the feature `threat`, for threat-core's tables.
///
/// A threat table belongs to its *holder*, and has an entry for each *source* of threat. A
/// *watcher* is a mob with an aggro profile.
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
    /// Adds the source to the holder's table with no threat if it is new, and keeps it there
    /// however low its threat falls.
    ///
    /// Returns whether the source is in the table afterwards.
    fn engage(&mut self, holder: Id, source: Id) -> bool;

    /// Removes the source from the holder's table.
    fn drop_source(&mut self, holder: Id, source: Id);

    /// Returns the sources in the holder's table with their threat, highest first.
    fn table(&self, holder: Id) -> Vec<(Id, f64)>;

    /// Returns the holders whose tables contain the source, in a deterministic order.
    fn holders_of(&self, source: Id) -> Vec<Id>;

    /// Returns the holder's current threat target, or `None` if it has none.
    fn target(&self, holder: Id) -> Option<Id>;

    /// Like [`engage`](Self::engage), for an enemy that comes from a pack, a call for help or a
    /// pet's owner.
    ///
    /// Override it to return `false` for a source that is the mob's friend and is not already in
    /// its table. By default it calls `engage`.
    fn engage_enemy(&mut self, watcher: Id, source: Id) -> bool {
        self.engage(watcher, source)
    }

    /// Returns the source's threat in the holder's table, or 0 if it has no entry.
    fn threat_of(&self, holder: Id, source: Id) -> f64 {
        self.table(holder)
            .iter()
            .find(|(other, _)| *other == source)
            .map_or(0.0, |&(_, threat)| threat)
    }

    /// Sets the threat of a source that is in the holder's table.
    ///
    /// Only `resumes_after_charm` needs it. By default it does nothing, and the mob starts again
    /// with no threat.
    fn restore_threat(&mut self, holder: Id, source: Id, threat: f64) {
        let _ = (holder, source, threat);
    }

    /// Empties the holder's table.
    fn clear(&mut self, holder: Id) {
        for (source, _) in self.table(holder) {
            self.drop_source(holder, source);
        }
    }

    /// Returns whether the source is in the holder's table.
    fn contains(&self, holder: Id, source: Id) -> bool {
        self.table(holder).iter().any(|(other, _)| *other == source)
    }

    /// Returns whether the holder's table has any entries.
    fn has_table(&self, holder: Id) -> bool {
        !self.table(holder).is_empty()
    }

    /// Returns whether the source is in any table.
    fn is_in_a_table(&self, source: Id) -> bool {
        !self.holders_of(source).is_empty()
    }

    /// Returns whether the mob could attack someone from where it stands. The default is `false`.
    ///
    /// It is called when `give_up_seconds` have passed. If it returns `true`, the mob keeps
    /// fighting.
    fn can_attack(&self, watcher: Id) -> bool {
        let _ = watcher;
        false
    }

    /// The method that engagement really calls. Weapons need the other watchers too, to choose as
    /// they do in a tick.
    #[doc(hidden)]
    fn can_attack_among(&self, watcher: Id, watchers: &dyn WatcherLookup<Id>) -> bool {
        let _ = watchers;
        self.can_attack(watcher)
    }
}

/// The hook that shrinks a mob's aggro radius for one enemy, for level differences or stealth.
///
/// A closure `|game, pair, radius| -> f32` implements it.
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
    /// Returns the distance within which the mob `pair.source` aggroes on `pair.target`.
    ///
    /// `radius` is the `notice_radius` of the mob's profile. A larger result counts as `radius`,
    /// and NaN means that the mob does not aggro.
    fn notice_radius(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, radius: f32) -> f32;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>, f32) -> f32> NoticeRadius<Id, G> for F {
    fn notice_radius(&self, game: &G::State<'_, '_>, pair: &Pair<Id>, radius: f32) -> f32 {
        self(game, pair, radius)
    }
}

/// The hook that lets mobs outside the caller's team answer its call for help (social aggro).
///
/// A closure `|game, pair| -> bool` implements it. It is not called for the caller's own team.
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
    /// Returns whether the mob `pair.source` comes to help the caller, `pair.target`.
    fn answers_call(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F: Fn(&G::State<'_, '_>, &Pair<Id>) -> bool> AnswersCall<Id, G> for F {
    fn answers_call(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self(game, pair)
    }
}

/// The set of hooks that engagement calls for aggro and calls for help, for a game without a host.
#[must_use]
pub struct EngagementSeams<'a, Id, G: Game = ()> {
    pub(crate) rules: SideRules<'a, Id, G>,
    pub(crate) line_of_sight: &'a dyn LineOfSight<Id, G>,
    pub(crate) notice_radius: Option<&'a dyn NoticeRadius<Id, G>>,
    pub(crate) answers_call: Option<&'a dyn AnswersCall<Id, G>>,
}

impl<'a, Id, G: Game> EngagementSeams<'a, Id, G> {
    /// Creates the default hooks: nothing blocks sight, and players and the entities that they own
    /// are hostile to everyone else.
    pub fn new() -> Self {
        Self {
            rules: SideRules::DEFAULT,
            line_of_sight: &(),
            notice_radius: None,
            answers_call: None,
        }
    }

    selection_core::side_rule_setters!('a);

    /// Sets the line-of-sight test, which aggro and calls for help must pass.
    pub fn with_line_of_sight(self, line_of_sight: &'a dyn LineOfSight<Id, G>) -> Self {
        Self { line_of_sight, ..self }
    }

    /// Sets the hook that shrinks a mob's aggro radius for one enemy.
    pub fn with_notice_radius(self, seam: &'a dyn NoticeRadius<Id, G>) -> Self {
        Self { notice_radius: Some(seam), ..self }
    }

    /// Sets the hook that lets mobs outside the caller's team answer a call for help.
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
