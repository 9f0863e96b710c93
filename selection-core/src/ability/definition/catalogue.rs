//! The validated definitions, which every copy of a registry shares.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    vec::Vec,
};

use super::{
    ability::Ability,
    id::AbilityId,
    options::{AbilityOptionError, AbilityOptions},
    pick::Pick,
    policy::AbilityPolicy,
};
use crate::ability::tuning::Numbers;

/// An ability joined to its policy.
#[derive(Debug)]
pub(crate) struct AbilityEntry {
    pub(crate) name: String,
    pub(crate) id: AbilityId,
    pub(crate) ability: Ability,
    pub(crate) policy: AbilityPolicy,
    pub(crate) numbers: Numbers,
    /// The number of each shared cooldown that it starts.
    pub(crate) shared: Vec<usize>,
    /// How the ability is aimed when a mob casts it from its spell list: by its pick, or else at
    /// the mob's target if it needs a target or a point.
    pub(crate) listed_pick: Option<Pick>,
}

/// Abilities and shared cooldowns are each numbered in the order of their names.
#[derive(Debug)]
pub(crate) struct Catalogue {
    pub(crate) abilities: Vec<AbilityEntry>,
    pub(crate) shared_names: Vec<String>,
    numbers_by_id: BTreeMap<AbilityId, usize>,
    pub(crate) instant_events: bool,
    pub(crate) max_unread_events: u32,
    pub(crate) seed: u64,
    /// Whether any ability has `stops_weapons`.
    pub(crate) stops_weapons: bool,
}

impl Catalogue {
    pub(crate) fn new(options: &AbilityOptions) -> Result<Self, AbilityOptionError> {
        options.check_limits().map_err(|error| AbilityOptionError::Queue(error.into()))?;
        for (name, policy) in &options.policies {
            policy
                .check_limits()
                .map_err(|error| AbilityOptionError::Policy(name.clone(), error.into()))?;
        }
        let shared_names: BTreeSet<&String> = (options.definitions.values())
            .flat_map(|ability| ability.shared_cooldowns.keys())
            .collect();
        let mut catalogue = Self {
            abilities: Vec::new(),
            shared_names: shared_names.into_iter().cloned().collect(),
            numbers_by_id: BTreeMap::new(),
            instant_events: options.instant_events,
            max_unread_events: options.max_unread_events,
            seed: options.seed,
            stops_weapons: options.definitions.values().any(|ability| ability.stops_weapons),
        };
        for (name, ability) in &options.definitions {
            let ability = ability
                .checked()
                .map_err(|error| AbilityOptionError::Ability(name.clone(), error.into()))?;
            let policy = match &ability.policy {
                None => AbilityPolicy::new().with_needs_target(false),
                Some(policy) => (options.policies.get(policy).cloned()).ok_or_else(|| {
                    AbilityOptionError::UnknownPolicy(name.clone(), policy.clone())
                })?,
            };
            let shared = (ability.shared_cooldowns())
                .filter_map(|(name, _)| catalogue.find_shared(name))
                .collect();
            let numbers = Numbers::of(&ability, &policy);
            let needs_aim = policy.needs_target || policy.needs_point;
            let listed_pick = ability.pick.clone().or_else(|| needs_aim.then(Pick::default));
            let id = AbilityId::of(name);
            catalogue.numbers_by_id.insert(id, catalogue.abilities.len());
            let name = name.clone();
            catalogue.abilities.push(AbilityEntry {
                name,
                id,
                ability,
                policy,
                numbers,
                shared,
                listed_pick,
            });
        }
        Ok(catalogue)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.abilities.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()
    }

    pub(crate) fn find_shared(&self, name: &str) -> Option<usize> {
        self.shared_names.binary_search_by(|shared| shared.as_str().cmp(name)).ok()
    }

    pub(crate) fn entry_of(&self, id: AbilityId) -> Option<&AbilityEntry> {
        self.numbers_by_id.get(&id).map(|&number| &self.abilities[number])
    }
}
