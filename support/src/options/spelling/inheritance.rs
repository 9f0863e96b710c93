//! Named entries that extend each other: an heir is its parent, with the heir's own keys laid over it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    vec::Vec,
};
use core::fmt;

use super::{Given, Spelling};
use crate::options::{Parent, given::DEFAULT, nearest};

/// What is done with each heir.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// It takes its parent's value for every key that it was not given.
    Inherit,
    /// It gives back what it has inherited, before a layer changes its parents. If code has changed either so that the two
    /// no longer agree, it keeps its values and loses its parent, since a layer would otherwise undo that change.
    Disinherit,
}

/// An `extends` that leads nowhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadParent {
    /// Its path, from the table that was being read.
    pub key: String,
    /// What is wrong, in words that follow the path.
    pub fault: String,
}

impl fmt::Display for BadParent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.key, self.fault)
    }
}

/// Runs a pass over the entries under one key of a section. `default` is the section's default entry, if it has one.
pub fn visit_heirs<T: Spelling + PartialEq>(
    section: &mut Given,
    key: &'static str,
    entries: &mut BTreeMap<String, T>,
    default: Option<T>,
    pass: Pass,
) -> Result<(), BadParent> {
    let default_is_implied = section.entries_extend_default && default.is_some();
    let mut family = Family { key, entries, given: section.add(key), default, default_is_implied };
    match pass {
        Pass::Inherit => family.inherit(),
        Pass::Disinherit => {
            family.disinherit();
            Ok(())
        }
    }
}

struct Family<'a, T> {
    key: &'static str,
    entries: &'a mut BTreeMap<String, T>,
    given: &'a mut Given,
    default: Option<T>,
    /// Whether an entry that names no parent extends the default.
    default_is_implied: bool,
}

impl<T: Spelling + PartialEq> Family<'_, T> {
    fn parent_of(&self, name: &str) -> Option<&str> {
        match self.given.get(name).map_or(&Parent::Unsaid, |given| &given.parent) {
            Parent::Named(parent) => Some(parent),
            Parent::Unsaid => self.default_is_implied.then_some(DEFAULT),
            Parent::Nobody => None,
        }
    }

    fn is_default(&self, name: &str) -> bool {
        name == DEFAULT && self.default.is_some()
    }

    /// What the entry would be with the keys of its parent as that is now, if it has one that exists.
    fn inherited(&self, name: &str) -> Option<T> {
        let parent = self.parent_of(name)?;
        let mut heir = if self.is_default(parent) {
            self.default.clone()
        } else {
            self.entries.get(parent).cloned()
        }?;
        heir.lay(self.entries.get(name)?, self.given.get(name).unwrap_or(&Given::default()));
        Some(heir)
    }

    fn disinherit(&mut self) {
        // An entry that code has removed must not lend its keys to a later one of that name.
        self.given.retain(|name| self.entries.contains_key(name));
        let agrees = Vec::from_iter(
            self.entries.iter().map(|(name, entry)| self.inherited(name).as_ref() == Some(entry)),
        );
        for ((name, entry), agrees) in self.entries.iter_mut().zip(agrees) {
            let given = self.given.add(name);
            if agrees {
                *entry = entry.only(given);
            } else {
                given.parent = Parent::Nobody;
            }
        }
    }

    fn inherit(&mut self) -> Result<(), BadParent> {
        let mut done = BTreeSet::new();
        for name in Vec::from_iter(self.entries.keys().cloned()) {
            // The eldest comes first, so that each parent is complete before its heir takes from it.
            for name in self.ancestry(&name, &done)?.into_iter().rev() {
                if let Some(heir) = self.inherited(&name) {
                    self.entries.insert(name.clone(), heir);
                }
                done.insert(name);
            }
        }
        Ok(())
    }

    /// The entry, its parent and so on, for as long as they are not done.
    fn ancestry(&self, name: &str, done: &BTreeSet<String>) -> Result<Vec<String>, BadParent> {
        let (mut line, mut seen) = (Vec::new(), BTreeSet::new());
        let mut next = Some(name);
        while let Some(name) = next.filter(|&name| !done.contains(name)) {
            if !seen.insert(name) {
                let looped = Vec::from_iter(line.into_iter().skip_while(|earlier| earlier != name));
                let fault = alloc::format!(
                    "makes a loop: `{}` extends `{name}`",
                    looped.join("` extends `")
                );
                return Err(self.error(name, fault));
            }
            line.push(name.into());
            next = self.parent_of(name).filter(|parent| !self.is_default(parent));
            if let Some(parent) = next.filter(|&parent| !self.entries.contains_key(parent)) {
                return Err(self.unknown_parent(name, parent));
            }
        }
        Ok(line)
    }

    fn unknown_parent(&self, name: &str, parent: &str) -> BadParent {
        let others = self.entries.keys().map(String::as_str).filter(|&other| other != name);
        let hint = nearest(parent, others.chain(self.default.as_ref().map(|_| DEFAULT)))
            .map_or(String::new(), |other| alloc::format!(". Did you mean `{other}`?"));
        self.error(name, alloc::format!("names `{parent}`, which is not defined{hint}"))
    }

    fn error(&self, name: &str, fault: String) -> BadParent {
        BadParent { key: alloc::format!("{}.{name}.extends", self.key), fault }
    }
}
