//! Which keys a config file had. That is all that tells a layer from a whole set of options.

use alloc::{collections::BTreeMap, string::String};

/// The keys that were given in one table, and in the tables under it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Given {
    keys: BTreeMap<String, Given>,
    /// What the table starts from: an entry's `extends`, or a file's `preset`.
    pub parent: Parent,
    /// For a section: whether its named entries extend its default one unless they say otherwise.
    pub entries_extend_default: bool,
}

/// What a table takes its other keys from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Parent {
    /// It did not say.
    #[default]
    Unsaid,
    /// It stands alone.
    Nobody,
    /// Whatever has this name.
    Named(String),
}

impl Given {
    /// What was given under this key, if the key was.
    pub fn get(&self, key: &str) -> Option<&Given> {
        self.keys.get(key)
    }

    /// Notes that this key was given.
    pub fn add(&mut self, key: &str) -> &mut Given {
        self.keys.entry(key.into()).or_default()
    }

    /// Every key that was given, with what was given under it.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &Given)> {
        self.keys.iter().map(|(key, given)| (key.as_str(), given))
    }

    /// Forgets the keys that fail a test.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.keys.retain(|key, _| keep(key));
    }

    /// Adds what a later layer gave.
    pub fn merge(&mut self, later: &Given) {
        if later.parent != Parent::Unsaid {
            self.parent.clone_from(&later.parent);
        }
        for (key, later) in later.keys() {
            self.add(key).merge(later);
        }
    }
}
