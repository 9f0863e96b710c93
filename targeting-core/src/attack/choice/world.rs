//! What a target search asks of the world, and of whatever names targets.

use core::ops::ControlFlow;

use selection_core::{
    EntityId, Game, Search, Side, WeaponSlot, World,
    for_hosts::{EntityRef, FightView, SideRules},
};
use targeting_support::collections::Slot;

use super::volley::Choice;
use crate::attack::{
    seams::{AttackSeams, Standing, TargetOrders},
    weapon::TargetingOptions,
};

/// All that is borrowed for one call.
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct AttackContext<'a, 'w, 's, Id: EntityId, G: Game, W: AttackWorld<Id>> {
    /// The world, with who sees whom and who is whose enemy.
    pub view: FightView<'a, 'w, 's, Id, G, W::World>,
    /// Look-ups by slot, and the targets that threat, a selection or orders name.
    pub world: W,
    /// Its own rules for sides and its orders are not asked: `view` and `world` stand for those.
    pub seams: &'a AttackSeams<'a, Id, G>,
}

/// The queries that a target search makes beside those of a [`FightView`]. It is a generic bound, so that
/// a host's answers are inlined. The methods that have defaults change only speed, but for `is_busy`.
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
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    );

    /// As [`TargetOrders::standing`](crate::TargetOrders::standing).
    fn standing(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> Standing;

    /// As [`TargetOrders::rules_out`](crate::TargetOrders::rules_out).
    fn rules_out(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
        target: &EntityRef<Id>,
    ) -> bool;

    /// Whether the attacker is in a cast that stops its weapons.
    fn is_busy(&self, _attacker: Id) -> bool {
        false
    }

    /// For a mob that spares bystanders: false only if its table has nobody on that side, so that a search skips them.
    fn may_take_from(&self, _attacker: &EntityRef<Id>, _side: Side) -> bool {
        true
    }

    /// True only if nothing would be [offered](Self::offer). It asks the game nothing.
    fn names_nobody(&self, _attacker: &EntityRef<Id>) -> bool {
        false
    }

    /// True only if nobody can have become a target, or a nearer one, since the last attack, and the default
    /// selector takes the nearest.
    fn is_quiet(&self) -> bool {
        false
    }

    /// True only if the search would find nobody on a wanted side, but for the entity in `except`.
    fn is_vacant(&self, _search: &Search, _except: Slot, _wants: impl Fn(Side) -> bool) -> bool {
        false
    }

    /// Starts to fetch what an attack by or on the entity in a slot will read. It changes no result.
    fn prefetch(&self, _slot: Slot) {}

    /// Where the attacker's likely target probably is.
    fn likely_target(&self, _attacker: Id, _hint: Slot) -> Option<Slot> {
        None
    }
}

/// Shows `visit` the targets that the game's orders name, and says whether it wants more.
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
        visit: impl FnMut(Choice<Id>) -> ControlFlow<()>,
    ) {
        let _ = offer_orders(self.orders, self.game, attacker.id, weapon, visit);
    }

    fn standing(
        &self,
        attacker: &EntityRef<Id>,
        weapon: WeaponSlot,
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
