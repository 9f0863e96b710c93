//! Who is whose enemy, as a config has it.

use selection_core::{Alliances, Relation, Team};

targeting_support::options! {
    /// The options for who is whose enemy, which are the section `sides` of a config file.
    ///
    /// A hostility that you give to [`HostBuilder::hostility`](crate::HostBuilder::hostility) overrides them.
    #[must_use]
    pub struct SidesOptions {
        /// Whether players fight mobs, or teams fight each other.
        rule: SideRule = SideRule::Players;
        /// Groups of teams that are friends, such as `[[0, 1]]`.
        allies: Vec<Vec<u32>> = Vec::new(), accessors(by_hand);
        /// Groups of teams that are neutral to each other, such as `[[0, 2]]`.
        neutral: Vec<Vec<u32>> = Vec::new(), accessors(by_hand);
    }
}

/// The built-in hostility rules that a config can choose from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum SideRule {
    /// Players against mobs. These are the default rules, which
    /// [`HostBuilder::hostility`](crate::HostBuilder::hostility) describes.
    ///
    /// A mob with an aggro profile knows two sides: players with what they own, and everyone else. For any other
    /// attacker, every entity that is not a player or owned by one is hostile, so armed NPCs with no profile attack
    /// each other.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "Players"))]
    Players,
    /// Different teams are enemies, unless `allies` or `neutral` lists them together. An entity with no team is
    /// neutral.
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

    /// Makes these teams neutral to each other. It needs [`SideRule::Teams`].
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
