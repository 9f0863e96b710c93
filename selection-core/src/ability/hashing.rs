//! Feeding the state to a checksum, alike on every platform and after any history.
//!
//! A derived `Hash` would write lengths and variants as wide as a pointer, so these are spelt out.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use super::{
    activation::{Activation, ActivationResult},
    cooldowns::{Cooldown, Timer},
    exact_point::ExactPoint,
    queue::ActivationQueue,
    registry::AbilityRegistry,
    running_casts::RunningCast,
    saved_refusal::SavedRefusal,
};
use crate::id::{EntityId, Subject};

impl<Id: EntityId> AbilityRegistry<Id> {
    /// Feeds the clock, the running cooldowns and the running casts to the hasher.
    #[doc(hidden)] // For targeting-hosting.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        hasher.write_i64(self.now);
        let mut cooldowns: Vec<(Id, Cooldown)> = Vec::new();
        for entity in self.cooldowns.holders() {
            let running = self.cooldowns.running(entity, self.now);
            cooldowns.extend(running.map(|cooldown| (entity, cooldown)));
        }
        cooldowns.sort_unstable_by_key(|&(entity, cooldown)| (entity, cooldown.timer));
        hasher.write_u64(cooldowns.len() as u64);
        for (entity, Cooldown { timer, ready_at }) in cooldowns {
            let (Timer::Ability(number) | Timer::Shared(number)) = timer;
            (entity, matches!(timer, Timer::Shared(_)), number as u64, ready_at).hash(hasher);
        }
        hasher.write_u64(self.casts.iter().len() as u64);
        for &RunningCast { intent, ends_at } in self.casts.iter() {
            (intent.source, intent.ability as u64, intent.payload, ends_at).hash(hasher);
            hash_aim(intent.target.map(Subject::Entity), intent.point, hasher);
        }
    }
}

impl<Id: EntityId> ActivationQueue<Id> {
    /// Feeds the waiting requests and the unread results to the hasher.
    #[doc(hidden)] // For targeting-hosting.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        (self.next_ticket, self.finished as u64, self.slots.len() as u64).hash(hasher);
        for ActivationResult { activation, outcome, .. } in &self.slots {
            let Activation { ability, source, target, payload, point } = activation;
            (ability, payload, outcome.is_ok()).hash(hasher);
            hash_subject(Some(*source), hasher);
            hash_aim(*target, *point, hasher);
            if let Err(error) = outcome {
                SavedRefusal::new(error.clone()).hash_state(hasher);
            }
        }
    }
}

fn hash_aim<Id: Hash>(
    target: Option<Subject<Id>>,
    point: Option<ExactPoint>,
    hasher: &mut impl Hasher,
) {
    hash_subject(target, hasher);
    point.is_some().hash(hasher);
    point.into_iter().flat_map(|point| point.bits).for_each(|bits| hasher.write_u32(bits));
}

fn hash_subject<Id: Hash>(subject: Option<Subject<Id>>, hasher: &mut impl Hasher) {
    match subject {
        None => hasher.write_u8(0),
        Some(Subject::Entity(id)) => (1_u8, id).hash(hasher),
        Some(Subject::Actor(actor)) => (2_u8, actor).hash(hasher),
    }
}
