//! What a reported hit or heal does: to combat state, kill credit, giving up and leashes.

use selection_core::{EntityId, Kind, for_hosts::EntityRef};

use super::EngagementEditor;
use crate::engagement::{
    event::EngagementCause,
    state::{Combat, Place},
};

impl<Id: EntityId> EngagementEditor<'_, Id> {
    /// Reports a hit that did no damage. It is [`report_damage`](Self::report_damage) with an
    /// amount of 0.
    pub fn report_hit(&mut self, attacker: Id, victim: Id) {
        self.report_damage(attacker, victim, 0.0);
    }

    /// Reports a hit, which puts both entities in combat. Do not report hits between friends.
    ///
    /// A victim that is an idle mob starts to fight, and the attacker is added to the victim's kill
    /// credit. The hit restarts the `give_up_seconds` timer of either mob. With
    /// `leash_follows_hits`, it also moves the centre of the mob's leash to where the mob stands.
    ///
    /// Negative or NaN damage counts as 0. The damage is used only for kill credit, and adds no
    /// threat.
    pub fn report_damage(&mut self, attacker: Id, victim: Id, damage: f64) {
        let Some((hitter, body)) = self.find(attacker).zip(self.living(victim)) else { return };
        if !self.may_fight(&hitter, &body) {
            return;
        }
        if self.watcher(victim).is_some() && !self.threat.contains(victim, attacker) {
            self.engage_enemy(victim, attacker, EngagementCause::Provoked(attacker));
        }
        let credited = self.credited_for(hitter);
        let damage = if damage > 0.0 { damage } else { 0.0 };
        self.engagement.credit_hit(
            victim,
            credited.id,
            credited.state.kind == Kind::Player,
            damage,
        );
        for entity in [hitter, body].iter().filter(|entity| entity.state.alive) {
            self.linger_until(entity.id, self.linger_end());
            self.keep_fighting(entity);
        }
        self.note_contact(victim, attacker);
        self.note_contact(attacker, victim);
    }

    /// Reports a heal. If `healed` is in combat, the healer enters combat too.
    ///
    /// For `credit_healers`, add the heal's threat first.
    pub fn report_healing(&mut self, healer: Id, healed: Id) {
        let both = self.living(healer).zip(self.living(healed));
        if !both.is_some_and(|(healer, healed)| self.may_fight(&healer, &healed)) {
            return;
        }
        match self.combat_of(healed) {
            Combat::Out => return,
            Combat::In { .. } => self.linger_until(healer, self.linger_end()),
            // No longer, or two who heal each other after a fight would never leave it.
            Combat::LingersUntil(until) => self.linger_until(healer, until),
        }
        if self.watcher(healed).is_none() {
            self.report_gain(healed, healer);
        }
        if self.options().credit_healers {
            self.credit_heal(healer, healed);
        }
    }

    /// Makes the healer a participant wherever the heal has given it threat.
    fn credit_heal(&mut self, healer: Id, healed: Id) {
        let credited = self.credited_id(healer);
        for holder in self.threat.holders_of(healed) {
            if self.threat.contains(holder, healer) {
                self.engagement.credit_healer(holder, credited);
            }
        }
    }

    /// Who gets the credit for a source's hits: a pet's owner if that is in the world, or else the
    /// source.
    pub(super) fn credited_for(&self, source: EntityRef<Id>) -> EntityRef<Id> {
        source.owners(self.world).last().unwrap_or(source)
    }

    /// The same by id. A source that has left the world counts as itself.
    pub(super) fn credited_id(&self, source: Id) -> Id {
        self.find(source).map_or(source, |body| self.credited_for(body).id)
    }

    /// What a hit, given or taken, does for a watcher that is fighting.
    fn keep_fighting(&mut self, watcher: &EntityRef<Id>) {
        let Some(profile) = self.profile_of(watcher.id) else { return };
        let follows_hits = profile.leash_follows_hits;
        // A game makes a source unavailable to say that there is no path to it.
        if !profile.evades || self.threat.target(watcher.id).is_some() {
            self.engagement.report_attack(watcher.id);
        }
        if !follows_hits {
            return;
        }
        // Or a mate that is never hit itself would pass its leash, and call the whole pack off.
        let (world, zone) = (self.world, watcher.state.zone);
        self.engagement.for_each_untied(watcher.id, zone, |engagement, member| {
            if engagement.profile_of(member).is_some_and(|profile| profile.leash_follows_hits)
                && let Some(body) = world.entity(member)
                && body.alive
                && body.zone == zone
            {
                engagement.change_fight(member, |fight| fight.anchor = Place::of(&body));
            }
        });
    }
}
