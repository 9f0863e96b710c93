//! The built-in selectors, and the registry in which weapons find theirs.

use alloc::{boxed::Box, collections::BTreeMap, string::String};
use core::fmt;

use selection_core::Game;

use super::selector::{Prospect, Rank, TargetSelector};

/// A selector that picks the nearest candidate. Its key is `nearest`, and it is the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nearest;

impl<Id, G: Game> TargetSelector<Id, G> for Nearest {
    fn rank(&self, _: &G::State<'_, '_>, _: &Prospect<Id>) -> Option<Rank> {
        Some(Rank::default())
    }

    fn is_nearest_first(&self) -> bool {
        true
    }
}

/// A selector that picks the farthest candidate. Its key is `farthest`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Farthest;

impl<Id, G: Game> TargetSelector<Id, G> for Farthest {
    fn rank(&self, _: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank> {
        Some(Rank::highest(prospect.distance.into()))
    }
}

/// A selector that picks a random candidate, using `seed` from the options. Its key is `random`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<Id, G: Game> TargetSelector<Id, G> for Random {
    fn rank(&self, _: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank> {
        Some(Rank::lowest(prospect.roll))
    }
}

/// A selector that picks the candidate with the lowest score, such as the weakest enemy.
///
/// For example: `Lowest(|game: &Game, id: u64| game.health(id))`.
#[derive(Clone, Copy, Debug)]
pub struct Lowest<F>(pub F);

impl<Id: Copy, G: Game, F: Fn(&G::State<'_, '_>, Id) -> f64> TargetSelector<Id, G> for Lowest<F> {
    fn rank(&self, game: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank> {
        Some(Rank::lowest(self.0(game, prospect.target)))
    }
}

/// A selector that picks the candidate with the highest score, such as the enemy furthest along a
/// path.
///
/// It takes the same kind of closure as [`Lowest`].
#[derive(Clone, Copy, Debug)]
pub struct Highest<F>(pub F);

impl<Id: Copy, G: Game, F: Fn(&G::State<'_, '_>, Id) -> f64> TargetSelector<Id, G> for Highest<F> {
    fn rank(&self, game: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank> {
        Some(Rank::highest(self.0(game, prospect.target)))
    }
}

/// A selector that picks from the highest priority tier, and uses another selector within that
/// tier.
///
/// For example: `Tiered(|game: &Game, id: u64| game.priority(id), Nearest)`.
#[derive(Clone, Copy, Debug)]
pub struct Tiered<F, S>(pub F, pub S);

impl<Id: Copy, G: Game, F, S> TargetSelector<Id, G> for Tiered<F, S>
where
    F: Fn(&G::State<'_, '_>, Id) -> i32,
    S: TargetSelector<Id, G>,
{
    fn rank(&self, game: &G::State<'_, '_>, prospect: &Prospect<Id>) -> Option<Rank> {
        Some(self.1.rank(game, prospect)?.with_tier(self.0(game, prospect.target)))
    }
}

type Boxed<Id, G> = Box<dyn TargetSelector<Id, G> + Send + Sync>;

/// A registry of selectors by key.
///
/// A weapon refers to its selector by key, so that weapons can be loaded from config files and
/// saved in snapshots.
pub struct Selectors<Id, G: Game = ()> {
    named: BTreeMap<String, Boxed<Id, G>>,
}

impl<Id, G: Game> Selectors<Id, G> {
    /// Creates a registry with only the built-in keys: `nearest`, `farthest` and `random`.
    pub fn new() -> Self {
        Self { named: BTreeMap::new() }
    }

    /// Registers a selector, replacing any that has the same key.
    pub fn insert(
        &mut self,
        key: impl Into<String>,
        selector: impl TargetSelector<Id, G> + Send + Sync + 'static,
    ) {
        self.named.insert(key.into(), Box::new(selector));
    }

    /// Returns every key that a weapon may use, including the built-in ones.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let stock = Self::stock().into_iter().map(|(key, _)| key);
        let stock = stock.filter(|&key| !self.named.contains_key(key));
        stock.chain(self.named.keys().map(String::as_str))
    }

    pub(crate) fn find<'a>(
        selectors: Option<&'a Self>,
        key: &str,
    ) -> Option<&'a dyn TargetSelector<Id, G>> {
        match selectors.and_then(|selectors| selectors.named.get(key)) {
            Some(selector) => Some(&**selector),
            None => Self::stock().into_iter().find(|stock| stock.0 == key).map(|stock| stock.1),
        }
    }

    fn stock<'a>() -> [(&'static str, &'a dyn TargetSelector<Id, G>); 3] {
        [("nearest", &Nearest), ("farthest", &Farthest), ("random", &Random)]
    }
}

impl<Id, G: Game> Default for Selectors<Id, G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id, G: Game> fmt::Debug for Selectors<Id, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.keys()).finish()
    }
}
