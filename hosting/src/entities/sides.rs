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
    /// How the source regards the target, as weapons and abilities see it. An effect can ask this, so that
    /// a blast spares its caster's friends.
    ///
    /// It is `None` if either is not in the world, or if the host has a hostility of your own, which
    /// only you can ask from here.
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

    /// The relations between teams, if the host's hostility is [`Alliances`] or
    /// [`TeamHostility`](crate::TeamHostility).
    pub fn alliances(&self) -> Option<&Alliances> {
        self.state().world.alliances()
    }

    /// Sets how two teams regard each other, and says whether that changed. If they become friends,
    /// the next tick drops the threat between friends.
    ///
    /// # Errors
    ///
    /// If they are one team, or the host's hostility does not go by teams.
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

    /// Gives two entities a relation that outranks any hostility, both ways, as for a duel. It lasts until it
    /// is set to `None`, or either despawns. Says whether that changed it.
    ///
    /// If they are then friends, the threat, the unforced orders and the hostile casts between them end.
    ///
    /// # Errors
    ///
    /// If either is not in the world, or the two are one.
    #[doc(alias = "duel")]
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

    /// Reports that your own hostility has made new friends or enemies. The next tick asks it about every
    /// threat entry, and drops those between friends. Every watcher looks around again.
    pub fn report_diplomacy(&mut self) {
        let state = self.lend_without_journal();
        alert_watchers(state);
        review_friends(state);
    }

    /// Hides an entity from one observer, which can then not select it, attack it, or learn of its
    /// selections. It keeps its threat, but counts as unavailable. Says whether it was in view.
    ///
    /// # Errors
    ///
    /// If either is not in the world, or the two are one.
    pub fn hide(&mut self, entity: Id, observer: Id) -> Result<bool, WorldError<Id>> {
        let State { world, cores, .. } = self.lend_without_journal();
        world.require(entity)?;
        world.require(observer)?;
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

    /// Undoes [`hide`](Self::hide), and says whether the entity was hidden.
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
