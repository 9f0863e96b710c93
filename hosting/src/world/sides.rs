//! What the world knows of sides: alliances, relations of pairs, and who owns whom.

use selection_core::{
    Alliances, DefaultSides, EntityId, EntityState, EntityVisitor, Game, Kind, Placement, Relation,
    Team, World,
    for_hosts::{EntityRef, FightView, Hostility, PairRelations, SideRules},
};
use targeting_support::collections::Slot;

use super::{HostWorld, WorldState};

/// Reading.
impl<Id: EntityId> HostWorld<Id> {
    /// `None` unless hostility goes by teams.
    pub(crate) fn alliances(&self) -> Option<&Alliances> {
        self.state.alliances.as_ref()
    }

    pub(crate) fn pairs(&self) -> &PairRelations<Id> {
        &self.state.pairs
    }

    /// Whether only the game's own seam can say who is whose enemy.
    #[inline]
    pub(crate) fn has_own_hostility(&self) -> bool {
        self.seams.hostility
    }

    /// The rules as far as they need none of the game's seams.
    #[inline]
    pub(crate) fn stock_rules<'a, G: Game>(
        &'a self,
        fights: DefaultSides<'a, Id>,
        excludes_non_combatants: bool,
    ) -> SideRules<'a, Id, G> {
        let hostility = self.alliances().map_or(Hostility::Players, Hostility::Teams);
        let pairs = self.state.pairs.unless_empty();
        SideRules { hostility, fights, pairs, visibility: None, excludes_non_combatants }
    }

    /// The view under those rules. Ask it about two entities only if they [are known](Self::knows_relation).
    pub(crate) fn stock_view<'a>(
        &'a self,
        fights: DefaultSides<'a, Id>,
    ) -> FightView<'a, 'a, 'a, Id, (), Self> {
        FightView { world: self, rules: self.stock_rules(fights, false), game: &() }
    }

    /// Whether the relation of the two can be told without the game's state.
    pub(crate) fn knows_relation(&self, one: Id, other: Id) -> bool {
        !self.has_own_hostility() || self.state.pairs.between(one, other).is_some()
    }

    /// Whether the entity is in the world, and is a player or belongs to one.
    pub(crate) fn is_on_players_side(&self, id: Id) -> bool {
        EntityRef::find(self, id).is_some_and(|entity| entity.is_on_players_side(self))
    }

    /// Whether the team has an NPC with no owner.
    pub(crate) fn has_npcs_of(&self, team: Team) -> bool {
        self.state.reverse.npc_teams.contains_key(&team)
    }

    /// The teams of the NPCs that have no owner.
    pub(crate) fn npc_teams(&self) -> impl ExactSizeIterator<Item = Team> + Clone {
        self.state.reverse.npc_teams.keys().copied()
    }

    #[inline]
    pub(crate) fn has_pets(&self) -> bool {
        !self.state.reverse.pets.is_empty()
    }

    #[inline]
    pub(crate) fn is_owner(&self, id: Id) -> bool {
        self.state.reverse.pets.has_key(id)
    }

    /// Those that it owns itself.
    #[inline]
    pub(crate) fn pets_of(&self, owner: Id) -> impl Iterator<Item = Id> + '_ {
        self.state.reverse.pets.of(owner)
    }

    /// Its pets, their pets and so on.
    pub(crate) fn dependants_of(&self, owner: Id) -> Vec<Id> {
        let mut found: Vec<Id> = self.state.reverse.pets.of(owner).collect();
        // Each has one owner, so a loop can only lead back to the first.
        found.retain(|&pet| pet != owner);
        let mut visited = 0;
        while let Some(&next) = found.get(visited) {
            found.extend(self.state.reverse.pets.of(next).filter(|&pet| pet != owner));
            visited += 1;
        }
        found
    }
}

/// Changing.
impl<Id: EntityId> HostWorld<Id> {
    pub(crate) fn alliances_mut(&mut self) -> &mut Option<Alliances> {
        &mut self.state.alliances
    }

    /// Says whether that changed it. Both must be in the world, and not be one.
    pub(crate) fn set_pair_relation(
        &mut self,
        one: Id,
        other: Id,
        relation: Option<Relation>,
    ) -> bool {
        self.state.pairs.set(one, other, relation)
    }

    /// Tells the index again whose side these are on.
    pub(super) fn replace_in_index(&mut self, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            if let Some(slot) = self.state.slots.find(id)
                && let Some(placement) = self.state.placement_at(slot)
            {
                self.index.replace(id, slot, placement);
            }
        }
    }
}

impl<Id: EntityId> WorldState<Id> {
    /// What the index holds of the entity in a slot, unless that is free.
    pub(super) fn placement_at(&self, slot: Slot) -> Option<Placement> {
        self.at(slot).placement_in(self.body(slot)?.id, self).ok()
    }

    /// Keeps the indexes of pets and teams in step with an entity that arrives, changes or leaves.
    pub(super) fn track_side(
        &mut self,
        id: Id,
        old: Option<&EntityState<Id>>,
        new: Option<&EntityState<Id>>,
    ) {
        let [old_owner, new_owner] = [old, new].map(|state| state?.owner);
        if old_owner != new_owner {
            old_owner.map(|owner| self.reverse.pets.remove(owner, id));
            new_owner.map(|owner| self.reverse.pets.insert(owner, id));
        }
        let [old_team, new_team] = [old, new].map(|state| npc_team(state?));
        if old_team != new_team {
            let counts = &mut self.reverse.npc_teams;
            new_team.inspect(|&team| *counts.entry(team).or_default() += 1);
            if let Some(team) = old_team
                && *counts.entry(team).and_modify(|count| *count -= 1).or_default() == 0
            {
                counts.remove(&team);
            }
        }
    }

    /// Lets the pets of an owner that is about to leave stay on its side.
    pub(super) fn orphan_pets_of(&mut self, owner: EntityRef<Id>) {
        if self.reverse.pets.has_key(owner.id) && !owner.is_on_players_side(self) {
            self.orphans.extend(self.reverse.pets.of(owner.id));
        }
    }
}

fn npc_team<Id>(state: &EntityState<Id>) -> Option<Team> {
    let is_mob = !matches!(state.kind, Kind::Player | Kind::Projectile | Kind::Loot);
    state.team.filter(|_| is_mob && state.owner.is_none())
}

/// Enough of a world to follow owners in, for a checkpoint too.
impl<Id: EntityId> World<Id> for WorldState<Id> {
    #[inline(always)]
    fn entity(&self, id: Id) -> Option<EntityState<Id>> {
        self.slots.find(id).map(|slot| self.at(slot))
    }

    fn for_each(&self, visitor: &mut dyn EntityVisitor<Id>) {
        self.slots.iter().for_each(|(slot, id)| visitor.visit(id, &self.at(slot)));
    }

    fn is_orphan(&self, id: Id) -> bool {
        self.orphans.contains(&id)
    }
}
