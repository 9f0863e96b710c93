//! The queries that a target search makes of the world, and of threat, selections and orders.

use core::ops::ControlFlow;

use selection_core::{
    EntityId, Game, Search, Side, WeaponSlot, World,
    for_hosts::{EntityRef, FightView, SideRules},
};
use targeting_support::collections::Slot;

use super::volley::Choice;
use crate::attack::{
    loadout::Stance,
    seams::{AttackSeams, Standing, TargetOrders},
    weapon::TargetingOptions,
};

/// The world, the hooks and the game state that one call of auto-attack borrows.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct AttackContext<'a, 'w, 's, Id: EntityId, G: Game, W: AttackWorld<Id>> {
    /// The world, with the rules for visibility and hostility.
    pub view: FightView<'a, 'w, 's, Id, G, W::World>,
    /// Look-ups by slot, and the targets that come from threat, a selection or orders.
    pub world: W,
    /// The game's hooks. Their side rules and orders are not used, because `view` and `world`
    /// replace those.
    pub seams: &'a AttackSeams<'a, Id, G>,
}

/// The world queries that a target search needs, in addition to those of a [`FightView`].
///
/// It is a generic bound so that a host's answers are inlined. Except for `is_busy`, the methods
/// with defaults affect only speed.
pub trait AttackWorld<Id: EntityId> {
    /// The world that is searched.
    type World: World<Id> + ?Sized;

    /// Looks an entity up, and tries the slot in `hint` first.
    fn find(&self, id: Id, hint: Slot) -> Option<EntityRef<Id>>;

    /// As [`TargetOrders::offer`](crate::TargetOrders::offer).
    fn offer(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        stance: Stance,
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    );

    /// As [`TargetOrders::standing`](crate::TargetOrders::standing).
    fn standing(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        stance: Stance,
        target: &EntityRef<Id>,
    ) -> Standing;

    /// As [`TargetOrders::rules_out`](crate::TargetOrders::rules_out).
    fn rules_out(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> bool;

    /// Returns whether the attacker is casting an ability that stops its weapons.
    fn is_busy(&self, _attacker: Id) -> bool {
        false
    }

    /// For a mob that attacks only players in its threat table: returns `false` only if the table
    /// has nobody on that side, so that the search can skip the side.
    fn may_take_from(&self, _attacker: &EntityRef<Id>, _side: Side) -> bool {
        true
    }

    /// Returns `true` only if [`offer`](Self::offer) would offer nothing. It must not call the
    /// game's hooks.
    fn names_nobody(&self, _attacker: &EntityRef<Id>) -> bool {
        false
    }

    /// Returns `true` only if the default selector picks the nearest, and no entity can have become
    /// a target or come nearer since the last attack, for an attacker that has no threat table.
    fn is_quiet(&self) -> bool {
        false
    }

    /// Returns `true` only if the search would find nobody on a wanted side, apart from the entity
    /// in `except`.
    fn is_vacant(&self, _search: &Search, _except: Slot, _wants: impl Fn(Side) -> bool) -> bool {
        false
    }

    /// Prefetches the memory that an attack by or on the entity in this slot will read. It changes
    /// no result.
    fn prefetch(&self, _slot: Slot) {}

    /// Returns the probable world slot of the attacker's likely target, for prefetching.
    fn likely_target(&self, _attacker: Id, _hint: Slot) -> Option<Slot> {
        None
    }
}

/// Passes `visit` each target that the game's orders offer. Returns `Break` if `visit` wants no
/// more.
#[inline]
pub fn offer_orders<Id, G: Game>(
    orders: &(impl TargetOrders<Id, G> + ?Sized),
    game: &G::State<'_, '_>,
    attacker: Id,
    weapon: WeaponSlot,
    mut visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    orders.offer_for_weapon(game, attacker, weapon, &mut |target, rule| {
        flow = visit(Choice::new(target, rule));
        flow
    });
    flow
}

/// The world of a game with no host.
pub(crate) struct StandaloneWorld<'a, 'w, 's, Id: EntityId, G: Game> {
    world: &'a dyn World<Id>,
    orders: &'a dyn TargetOrders<Id, G>,
    game: &'a G::State<'w, 's>,
}

impl<'a, 'w, 's, Id: EntityId, G: Game> StandaloneWorld<'a, 'w, 's, Id, G> {
    pub(crate) fn context(
        options: &TargetingOptions,
        world: &'a dyn World<Id>,
        seams: &'a AttackSeams<'a, Id, G>,
        game: &'a G::State<'w, 's>,
    ) -> AttackContext<'a, 'w, 's, Id, G, Self> {
        let excludes_non_combatants = options.exclude_non_combatants;
        AttackContext {
            view: FightView {
                world,
                rules: SideRules { excludes_non_combatants, ..seams.rules },
                game,
            },
            world: Self { world, orders: seams.orders, game },
            seams,
        }
    }
}

impl<'a, Id: EntityId, G: Game> AttackWorld<Id> for StandaloneWorld<'a, '_, '_, Id, G> {
    type World = dyn World<Id> + 'a;

    fn find(&self, id: Id, _: Slot) -> Option<EntityRef<Id>> {
        EntityRef::find(self.world, id)
    }

    fn offer(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        _: Stance,
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) {
        let _ = offer_orders(self.orders, self.game, attacker.id, weapon, visit);
    }

    fn standing(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        _: Stance,
        target: &EntityRef<Id>,
    ) -> Standing {
        self.orders.standing(self.game, &attacker.pair(target).with_weapon(weapon))
    }

    fn rules_out(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> bool {
        self.orders.rules_out(self.game, &attacker.pair(target).with_weapon(weapon))
    }
}
