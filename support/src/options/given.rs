//! Which keys a config file had. That is all that tells a layer from a whole set of options.

use alloc::{collections::BTreeMap, format, string::String};

/// What `extends` calls the entry that its section's own keys describe.
pub(super) const DEFAULT: &str = "default";

/// The keys that were given in one table, and in the tables under it.
#[derive(Clone, Debug, Default)]
pub struct Given {
    keys: BTreeMap<String, Given>,
    /// What the table starts from: an entry's `extends`, or a file's `preset`.
    pub parent: Parent,
    /// For a section: whether its named entries extend its default one unless they say otherwise.
    pub entries_extend_default: bool,
}

/// Configs with the same values are equal however they were written, so this never tells two apart.
impl PartialEq for Given {
    fn eq(&self, _: &Self) -> bool {
        true
    }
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

    /// For the top of a file: where a named entry's key was written, which may be in an entry that it extends. Any other
    /// path comes back as it is.
    pub fn origin_of(&self, path: &str) -> String {
        self.inherited_from(path).unwrap_or_else(|| path.into())
    }

    fn inherited_from(&self, path: &str) -> Option<String> {
        let (section_name, rest) = path.split_once('.')?;
        let (list, rest) = rest.split_once('.')?;
        let (mut name, key) = rest.rsplit_once('.')?;
        let section = self.get(section_name)?;
        let entries = section.get(list)?;
        // The bound is for a loop.
        for _ in 0..entries.keys.len() {
            let entry = entries.get(name)?;
            if entry.get(key).is_some() {
                return Some(format!("{section_name}.{list}.{name}.{key}"));
            }
            name = match &entry.parent {
                Parent::Named(parent) => parent,
                Parent::Unsaid if section.entries_extend_default => DEFAULT,
                _ => return None,
            };
            if name == DEFAULT && entries.get(name).is_none() {
                return Some(format!("{section_name}.{key}"));
            }
        }
        None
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
