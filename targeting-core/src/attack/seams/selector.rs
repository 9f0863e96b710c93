//! The seam that says which candidate a weapon prefers.

use selection_core::{EntityState, Game, Pair, WeaponSlot};

/// Ranks one candidate. A closure `|game, prospect| -> Option<Rank>` is one.
///
/// It sees only entities that the weapon could attack. The best rank wins, then the nearest, then the
/// lowest id. The answer must depend only on the arguments.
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
    /// The candidate's rank, or `None` to leave it alone.
    fn rank(&self, game: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank>;

    /// A promise that every rank is the same and ignores `roll` and `is_current`, so that a search can stop at the nearest.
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

/// An entity that a weapon could attack.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect<Id> {
    /// Who would attack.
    pub attacker: Id,
    /// With which weapon.
    pub weapon: WeaponSlot,
    /// Whom.
    pub target: Id,
    /// The target's state.
    pub target_state: EntityState<Id>,
    /// How far away, as the weapon measures.
    pub distance: f32,
    /// A seeded random number from 0 up to 1, new for each candidate and each look.
    pub roll: f64,
    /// Whether it is one of the weapon's present targets.
    pub is_current: bool,
}

impl<Id: Copy> Prospect<Id> {
    /// A prospect for the primary weapon, with a roll of 0.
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

/// A candidate's place: the highest tier wins, and within it the best score. The default is level.
///
/// A candidate whose score is NaN is left alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rank {
    pub(crate) tier: i32,
    /// Lower is better.
    pub(crate) cost: f64,
}

impl Rank {
    /// The lowest score wins.
    pub fn lowest(score: f64) -> Self {
        // Adding 0 turns -0 into 0, so that the two tie.
        Self { tier: 0, cost: score + 0.0 }
    }

    /// The highest score wins.
    pub fn highest(score: f64) -> Self {
        Self::lowest(-score)
    }

    /// Sets the priority tier, 0 by default. A higher tier takes over even from a sticky target.
    #[must_use]
    pub fn with_tier(self, tier: i32) -> Self {
        Self { tier, ..self }
    }
}
