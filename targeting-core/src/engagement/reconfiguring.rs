//! Taking new options while fights go on.

use alloc::{sync::Arc, vec::Vec};

use selection_core::{EntityId, internal::time};

use super::state::Engagement;

#[doc(hidden)] // For targeting-hosting.
impl<Id: EntityId> Engagement<Id> {
    /// The name of the watcher's profile, unless that is the default.
    pub fn profile_name(&self, watcher: Id) -> Option<&str> {
        self.rules.profiles[self.watcher(watcher)?.profile].0.as_deref()
    }

    /// The first name of a profile that is held and that the model lacks, with its lowest holder.
    pub fn profile_missing_from(&self, model: &Self) -> Option<(&str, Id)> {
        let held = self.records.keys().filter_map(|&id| Some((self.profile_name(id)?, id)));
        held.filter(|&(name, _)| model.rules.find(Some(name)).is_none()).min()
    }

    /// Takes the model's options, and says whether any profile differs. The model must have every
    /// profile that is held.
    pub fn reconfigure(&mut self, model: &Self) -> bool {
        let old = core::mem::replace(&mut self.rules, Arc::clone(&model.rules));
        // Profiles are numbered in the order of their names, so one more or less shifts the rest.
        for watcher in self.records.values_mut().filter_map(|record| record.watcher.as_mut()) {
            let name = old.profiles[watcher.profile].0.as_deref();
            watcher.profile = self.rules.find(name).unwrap_or_default();
        }
        if self.options().check_interval < old.options.check_interval {
            let limit = time::after(self.now, self.options().check_interval);
            let booked: Vec<_> = (self.records.iter())
                .filter_map(|(&id, record)| record.next_check.map(|(urgency, _)| (id, urgency)))
                .collect();
            booked.into_iter().for_each(|(id, urgency)| self.check_by(id, urgency, limit));
        }
        old.profiles != self.rules.profiles
    }
}
