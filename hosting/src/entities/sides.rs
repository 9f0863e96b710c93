//! Who is whose enemy, and who is hidden from whom.

use selection_core::{AllianceError, Alliances, EntityId, Relation, Team, for_hosts::FightView};
use targeting_core::{LossReason, Rejection, for_hosts::HostedAttackers};
use threat_core::for_hosts::HostedEditor;

use crate::{
    bridges::fights_of,
    config::PieceKind,
    error::WorldError,
    pieces::{npcs_may_meet, part_if_friends, report_moves},
    simulation::{Simulation, State},
};

impl<Id: EntityId> Simulation<Id> {
    /// Returns whether `source` regards `target` as friendly, neutral or hostile, as weapons and abilities see it.
    ///
    /// An ability's effect can call this, so that an AoE spares the caster's friends.
    ///
    /// The result is `None` if either entity is not in the world. The simulation cannot call hooks, so with your own
    /// hostility hook it is also `None`, unless the two have a [pair relation](Self::set_pair_relation). Use
    /// [`Host::relation_with`](crate::Host::relation_with) then, or call your own rule.
    pub fn relation(&self, source: Id, target: Id) -> Option<Relation> {
        let state = self.state();
        let excludes = self.targeting().options().exclude_non_combatants();
        let rules = state
            .world
            .stock_rules::<()>(fights_of(self.threat(), state.weapon_inputs().watchers), excludes);
        let view = FightView { world: &state.world, rules, game: &() };
        let (source, target) = (view.find(source)?, view.find(target)?);
        state.world.knows_relation(source.id, target.id).then(|| view.relation(&source, &target))
    }

    /// Returns the relations between teams, or `None` if the host's hostility does not go by teams.
    ///
    /// It goes by teams with [`Alliances`], with [`TeamHostility`](crate::TeamHostility), or with
    /// `sides.rule = "teams"` in the config.
    pub fn alliances(&self) -> Option<&Alliances> {
        self.state().world.alliances()
    }

    /// Makes two teams friendly, neutral or hostile to each other. Returns `true` if their relation changed.
    ///
    /// If they become friends, the next tick drops the threat between friends.
    ///
    /// # Errors
    ///
    /// If both are the same team, or the host's hostility does not [go by teams](Self::alliances).
    pub fn set_relation(
        &mut self,
        one: Team,
        other: Team,
        relation: Relation,
    ) -> Result<bool, AllianceError> {
        let state = self.lend_without_journal();
        let alliances = state.world.alliances_mut().as_mut().ok_or(AllianceError::Disabled)?;
        let changed = alliances.set(one, other, relation)?;
        match relation {
            Relation::Friendly if changed => review_friends(state),
            // Players and what they own are checked again and again, so only NPCs need telling.
            Relation::Hostile
                if changed && [one, other].iter().any(|&team| state.world.has_npcs_of(team)) =>
            {
                alert_watchers(state)
            }
            _ => {}
        }
        Ok(changed)
    }

    /// Overrides the relation between two entities, in both directions. Returns `true` if the override changed. For a
    /// duel, see [`start_duel`](Self::start_duel).
    ///
    /// It takes priority over every hostility rule, and lasts until you set it to `None` or either entity despawns. If
    /// the change leaves the two as friends, their threat on each other is dropped. Their hostile casts on each other
    /// end, and so do their orders on each other unless those are forced.
    ///
    /// # Errors
    ///
    /// If either entity is not in the world, or both are the same entity.
    pub fn set_pair_relation(
        &mut self,
        one: Id,
        other: Id,
        relation: Option<Relation>,
    ) -> Result<bool, WorldError<Id>> {
        self.state().world.require(one)?;
        self.state().world.require(other)?;
        if one == other {
            return Err(WorldError::RelationWithItself(one));
        }
        Ok(self.edit(|state| {
            let changes = state.world.set_pair_relation(one, other, relation);
            if changes {
                part_if_friends(state, one, other);
                [one, other].into_iter().for_each(|id| state.put_off_limits(id));
                report_moves(state, [one, other]);
            }
            changes
        }))
    }

    /// Tells the host that your hostility hook has made new friends or enemies, as after a truce or a declaration of
    /// war.
    ///
    /// The next tick calls the hook for every threat entry, and drops the entries between friends. Every mob with an
    /// aggro profile scans for enemies again.
    pub fn report_diplomacy(&mut self) {
        let state = self.lend_without_journal();
        alert_watchers(state);
        review_friends(state);
    }

    /// Hides `entity` from one `observer`, as for stealth. Returns `false` if it was already hidden from that observer.
    ///
    /// The observer cannot select it, attack it, or be told what it has selected. The entity keeps its threat in the
    /// observer's table, but cannot be the threat target. For fog of war, or any rule that covers many pairs, use the
    /// [`visibility`](crate::HostBuilder::visibility) hook.
    ///
    /// # Errors
    ///
    /// If either entity is not in the world, or both are the same entity.
    pub fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>> {
        let State { world, cores, .. } = self.lend_without_journal();
        world.require_slot(entity)?;
        world.require_slot(observer)?;
        if entity == observer {
            return Err(WorldError::HiddenFromItself(entity));
        }
        cores.selections.hide(entity, observer);
        let was_in_view = world.hide(entity, observer);

        let state = self.lend();
        state.edit_abilities(|abilities| abilities.hide(entity, observer));
        state.edit_threat().review_entry(observer, entity);
        if state.cores.attackers.order_of(observer).is_some_and(|order| order.target == entity) {
            state.cores.attackers.end_order(observer, LossReason::Rejected(Rejection::Hidden));
        }
        Ok(was_in_view)
    }

    /// Undoes [`hide`](Self::hide). Returns `true` if the entity was hidden from that observer.
    pub fn unhide(&mut self, entity: Id, observer: Id) -> bool {
        let was_hidden = self.lend_without_journal().world.unhide(entity, observer);
        self.threat_mut().review_entry(observer, entity);
        was_hidden
    }
}

/// Has the next tick drop the threat between those that have become friends.
fn review_friends<Id: EntityId>(state: &mut State<Id>) {
    state.cores.pending.diplomacy = state.has(PieceKind::Threat);
}

/// NPCs that stand still may have become enemies.
fn alert_watchers<Id: EntityId>(state: &mut State<Id>) {
    if npcs_may_meet(state) {
        report_moves(state, state.world.ids());
    }
}
