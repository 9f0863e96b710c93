//! Watchers with `casts`. Engagement says when each should try its abilities, and knows nothing else of them.

use alloc::{string::String, sync::Arc};

use selection_core::EntityId;

use super::{Engagement, Phase, Urgency};

impl<Id: EntityId> Engagement<Id> {
    /// Returns the next mob that should try to cast, with the `casts` of its profile.
    ///
    /// These are the fighting mobs that the last tick checked. Without a host, drain them after
    /// every tick, and pass each to
    /// [`Caster::activate_first`](selection_core::Caster::activate_first).
    pub fn poll_caster(&mut self) -> Option<(Id, Arc<[String]>)> {
        loop {
            let watcher = self.casters.pop_front()?;
            if let Some(casts) = self.casts_in_fight(watcher) {
                return Some((watcher, Arc::clone(casts)));
            }
        }
    }

    /// `None` unless it is a watcher that is fighting and has some.
    #[inline]
    pub(crate) fn casts_in_fight(&self, entity: Id) -> Option<&Arc<[String]>> {
        if !self.config.has_casts {
            return None;
        }
        let watcher = self.state.records.get(&entity)?.watcher.as_ref()?;
        let casts = &self.config.profiles[watcher.profile].casts;
        (matches!(watcher.phase, Phase::Fighting(_)) && !casts.is_empty()).then_some(casts)
    }

    /// Has a watcher try its next ability in the next tick, and not after `check_seconds`.
    pub(crate) fn report_cast_end(&mut self, source: Id) {
        if self.casts_in_fight(source).is_some() {
            self.check_by(source, Urgency::High, self.state.now);
        }
    }

    pub(in crate::engagement) fn offer_cast(&mut self, watcher: Id) {
        if self.casts_in_fight(watcher).is_some() {
            self.casters.push_back(watcher);
        }
    }
}
