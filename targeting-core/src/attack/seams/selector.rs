//! The hook that decides which candidate a weapon prefers.

use selection_core::{EntityState, Game, Pair, WeaponSlot};

/// The hook that sets a weapon's target priority, by ranking each candidate.
///
/// A closure `|game, prospect| -> Option<Rank>` implements it.
///
/// It is called only for entities that the weapon could attack. The best rank wins. Ties go to the
/// nearest candidate, and then to the lowest id. The result must depend only on the arguments.
///
/// ```
/// use targeting_core::{AttackSeams, Prospect, Rank};
///
/// let health = [100.0, 35.0, 80.0];
/// let weakest = |_: &(), prospect: &Prospect<usize>| Some(Rank::lowest(health[prospect.target]));
/// let seams = AttackSeams::<usize>::new().with_selector(&weakest);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no `TargetSelector` for this id type and game",
    label = "not a `TargetSelector`",
    note = "on a host, give a closure `|game, prospect| -> Option<Rank>` to `selector_fn`, which infers its types",
    note = "`Lowest` and `Highest` take a closure that returns `f64`, with the types of its parameters written out"
)]
pub trait TargetSelector<Id, G: Game = ()> {
    /// Returns the candidate's rank, or `None` if the weapon should not pick it.
    fn rank(&self, game: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank>;

    /// Returns whether the nearest candidate always wins, which lets a search stop early. The
    /// default is `false`.
    ///
    /// Return `true` only if all your ranks are equal, and `rank` ignores `roll` and `is_current`.
    fn is_nearest_first(&self) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<Id, G: Game, F> TargetSelector<Id, G> for F
where
    F: Fn(&G::State<'_, '_>, &Prospect<Id>) -> Option<Rank>,
{
    fn rank(&self, game: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank> {
        self(game, prospect)
    }
}

/// A candidate that a weapon could attack, as passed to a [`TargetSelector`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect<Id> {
    /// The entity that would attack.
    pub attacker: Id,
    /// The weapon's slot.
    pub weapon: WeaponSlot,
    /// The candidate.
    pub target: Id,
    /// The candidate's state.
    pub target_state: EntityState<Id>,
    /// The candidate's distance, measured as the weapon measures range.
    pub distance: f32,
    /// A seeded random number in `0.0..1.0`. It is new for each candidate and each scan.
    pub roll: f64,
    /// Whether the candidate is one of the weapon's current targets.
    pub is_current: bool,
}

impl<Id: Copy> Prospect<Id> {
    /// Creates a prospect for the primary weapon, with a roll of 0, for testing your selector.
    #[inline]
    pub fn new(pair: &Pair<Id>, distance: f32) -> Self {
        let Pair { source: attacker, target, target_state, .. } = *pair;
        Self {
            attacker,
            weapon: WeaponSlot::PRIMARY,
            target,
            target_state,
            distance,
            roll: 0.0,
            is_current: false,
        }
    }
}

/// A candidate's priority. The highest tier wins, and within a tier the best score wins.
///
/// The default is tier 0 with a score of 0. A candidate whose score is NaN is never picked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rank {
    pub(crate) tier: i32,
    /// Lower is better.
    pub(crate) cost: f64,
}

impl Rank {
    /// Creates a rank in which the lowest score wins.
    pub fn lowest(score: f64) -> Self {
        // Adding 0 turns -0 into 0, so that the two tie.
        Self { tier: 0, cost: score + 0.0 }
    }

    /// Creates a rank in which the highest score wins.
    pub fn highest(score: f64) -> Self {
        Self::lowest(-score)
    }

    /// Sets the priority tier, which is 0 by default. Even a `sticky` weapon switches to a
    /// candidate in a higher tier.
    #[must_use]
    pub fn with_tier(self, tier: i32) -> Self {
        Self { tier, ..self }
    }
}
