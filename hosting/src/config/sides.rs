//! Who is whose enemy, as a config has it.

use selection_core::{Alliances, Relation, Team};

targeting_support::options! {
    /// The stock rule for who is whose enemy. In a config file this is the section `sides`. A hostility that
    /// is given to [`HostBuilder::hostility`](crate::HostBuilder::hostility) outranks it.
    #[must_use]
    pub struct SidesOptions {
        /// Whether players fight mobs, or teams fight each other.
        rule: SideRule = SideRule::Players;
        /// Groups of teams that are friends, such as `[[0, 1]]`.
        allies: Vec<Vec<u32>> = Vec::new(), accessors(by_hand);
        /// Groups of teams that leave each other alone.
        neutral: Vec<Vec<u32>> = Vec::new(), accessors(by_hand);
    }
}

/// Which stock hostility a config asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum SideRule {
    /// Players and what they own are on one side, and everything else is on the other.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Players"))]
    Players,
    /// Each team is every other's enemy, unless the two are allies or neutral. Whoever has no team is neutral.
    #[cfg_attr(feature = "serde", serde(alias = "Teams"))]
    Teams,
}

targeting_support::plain_values!(SideRule = Shape::Words(&["players", "teams"]));

/// A list of `sides` that cannot be obeyed.
pub(crate) struct BadSides {
    pub(crate) key: &'static str,
    pub(crate) fault: String,
}

impl SidesOptions {
    /// Makes these teams friends of each other. It needs [`SideRule::Teams`].
    pub fn with_allies(mut self, teams: impl IntoIterator<Item = Team>) -> Self {
        self.allies.push(teams.into_iter().map(|team| team.0).collect());
        self
    }

    /// Has these teams leave each other alone. It needs [`SideRule::Teams`].
    pub fn with_neutral(mut self, teams: impl IntoIterator<Item = Team>) -> Self {
        self.neutral.push(teams.into_iter().map(|team| team.0).collect());
        self
    }

    /// Every two teams that share a group, with that group's key and relation.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Team, Team, &'static str, Relation)> {
        let lists = [
            (&self.allies, "allies", Relation::Friendly),
            (&self.neutral, "neutral", Relation::Neutral),
        ];
        lists.into_iter().flat_map(|(groups, key, relation)| {
            groups.iter().flat_map(move |group| {
                let with_earlier = move |(at, &one): (usize, &u32)| {
                    group[..at].iter().map(move |&other| (Team(other), Team(one), key, relation))
                };
                group.iter().enumerate().flat_map(with_earlier)
            })
        })
    }

    /// The alliances that it describes, if its rule goes by teams.
    pub(crate) fn alliances(&self) -> Result<Option<Alliances>, BadSides> {
        let mut alliances = Alliances::default();
        for (one, other, key, relation) in self.pairs() {
            let fault = if self.rule != SideRule::Teams {
                "needs `rule = \"teams\"`".into()
            } else if one == other {
                format!("has team {} twice in one group", one.0)
            } else if ![Relation::Hostile, relation].contains(&alliances.between(one, other)) {
                format!("has teams {} and {}, which are allies too", one.0, other.0)
            } else {
                _ = alliances.set(one, other, relation);
                continue;
            };
            return Err(BadSides { key, fault });
        }
        Ok((self.rule == SideRule::Teams).then_some(alliances))
    }
}
