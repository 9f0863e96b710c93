//! The threat tables as weapons use them.

use core::{fmt, ops::ControlFlow};

use derive_where::derive_where;
use selection_core::{EntityId, Game, Pair, WeaponSlot};
use targeting_support::{
    collections::{NO_SLOT, Slot},
    lookups::WatcherLookup,
};
use threat_core::{
    ThreatTables,
    for_hosts::{HostedTables, Preference, TableView},
};

use crate::attack::{Choice, OrderVisitor, Rule, Stance, Standing, TargetOrders, offer_orders};

/// An attacker's threat table, if it has one that drives its weapons.
#[derive(Clone, Copy, Debug)]
pub struct DrivingTable<'a, Id>(pub Option<TableView<'a, Id>>);

impl<'a, Id: EntityId> DrivingTable<'a, Id> {
    /// Returns whether the entity's table drives its weapons, because `drive_targeting` is on, it
    /// defends its owner, or it is a watcher.
    #[inline]
    pub fn drives(
        tables: &ThreatTables<Id>,
        watchers: Option<&dyn WatcherLookup<Id>>,
        entity: Id,
        stance: Stance,
    ) -> bool {
        tables.options().drive_targeting()
            || stance.needs_threat()
            || watchers.is_some_and(|watchers| watchers.is_watcher(entity))
    }

    /// Looks the table up. `hint` is the attacker's world slot.
    #[inline]
    pub fn of(
        tables: &'a ThreatTables<Id>,
        watchers: Option<&dyn WatcherLookup<Id>>,
        attacker: Id,
        hint: Slot,
        stance: Stance,
    ) -> Self {
        Self(if Self::drives(tables, watchers, attacker, stance) {
            tables.view(attacker, hint)
        } else {
            None
        })
    }

    /// Passes targets to `visit`, best first: a taunt or a fixation, then those from `others`, and
    /// then the table.
    #[inline]
    pub fn offer<V: FnMut(Choice<Id>) -> ControlFlow<()>>(
        self,
        mut visit: V,
        others: impl FnOnce(&mut V) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(forced) = self.0.and_then(|table| table.forced()) {
            visit(Choice::new(forced, Rule::Forced))?;
        }
        others(&mut visit)?;
        let Some(table) = self.0 else { return ControlFlow::Continue(()) };
        table.offer(|target, slot| visit(Choice { target, slot, rule: Rule::Threat }))
    }

    /// Returns whether a selector may pick this source, according to the table.
    #[inline]
    pub fn standing(self, source: Id) -> Standing {
        match self.0.map(|table| table.preference(source)) {
            None | Some(Preference::Normal) => Standing::Normal,
            Some(Preference::LastResort) => Standing::LastResort,
            Some(Preference::Never) => Standing::Unavailable,
        }
    }
}

/// A hook that makes weapons choose their targets by threat. Pass it to
/// [`AttackSeams::with_orders`](crate::AttackSeams::with_orders).
///
/// A taunt or a fixation comes first, then your [own orders](Self::with_orders), and then the
/// threat table from the top.
///
/// ```
/// use std::{collections::BTreeMap, time::Duration};
/// use targeting_core::*;
/// use threat_core::{ThreatService, ThreatTables};
///
/// let (wolf, archer) = (1_u64, 2);
/// let world = BTreeMap::from([(wolf, EntityState::npc([0.0; 3])), (archer, EntityState::player([6.0, 0.0, 0.0]))]);
/// let (mut threat, mut attackers) = (ThreatTables::default(), Attackers::default());
/// threat.add(wolf, archer, 40.0)?;
/// attackers.attach(wolf)?;
///
/// let (sides, orders) = (DefaultSides::new().with_threat(&threat), ThreatOrders::new(&threat));
/// let seams = AttackSeams::<_>::new().with_hostility(&sides).with_orders(&orders);
/// attackers.begin_tick(Duration::from_millis(33));
/// let attack = attackers.next_attack(&world, &seams, &());
/// assert_eq!(attack.map(|attack| (attack.target, attack.rule)), Some((archer, Rule::Threat)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive_where(Clone, Copy)]
#[must_use]
pub struct ThreatOrders<'a, Id, O: ?Sized = ()> {
    tables: &'a ThreatTables<Id>,
    watchers: Option<&'a dyn WatcherLookup<Id>>,
    orders: &'a O,
}

impl<'a, Id: EntityId> ThreatOrders<'a, Id> {
    /// Creates the hook. Every attacker follows its threat table, unless you call
    /// [`with_watchers`](Self::with_watchers).
    pub fn new(tables: &'a ThreatTables<Id>) -> Self {
        Self { tables, watchers: None, orders: &() }
    }
}

impl<'a, Id: EntityId, O: ?Sized> ThreatOrders<'a, Id, O> {
    /// Makes only mobs with an aggro profile follow their threat tables, as on a host. Pass your
    /// [`Engagement`](crate::Engagement).
    ///
    /// A player who is hit has a threat table too, but seldom wants it to choose targets. With
    /// `drive_targeting` on, every attacker still follows its table.
    pub fn with_watchers(self, engagement: &'a dyn WatcherLookup<Id>) -> Self {
        Self { watchers: Some(engagement), ..self }
    }

    /// Adds your own [`TargetOrders`], which come after taunts and fixations and before the threat
    /// table.
    pub fn with_orders<Own: ?Sized>(self, orders: &'a Own) -> ThreatOrders<'a, Id, Own> {
        ThreatOrders { tables: self.tables, watchers: self.watchers, orders }
    }

    fn table(&self, attacker: Id) -> DrivingTable<'a, Id> {
        match self.watchers {
            // A hook is not told the stance. Only a host fills the table of a pet that defends.
            Some(_) => {
                DrivingTable::of(self.tables, self.watchers, attacker, NO_SLOT, Stance::default())
            }
            None => DrivingTable(self.tables.view(attacker, NO_SLOT)),
        }
    }
}

impl<Id: EntityId, G: Game, O: TargetOrders<Id, G> + ?Sized> TargetOrders<Id, G>
    for ThreatOrders<'_, Id, O>
{
    fn offer(&self, game: &G::State<'_, '_>, attacker: Id, visitor: &mut dyn OrderVisitor<Id>) {
        self.offer_for_weapon(game, attacker, WeaponSlot::PRIMARY, visitor);
    }

    fn offer_for_weapon(
        &self,
        game: &G::State<'_, '_>,
        attacker: Id,
        weapon: WeaponSlot,
        visitor: &mut dyn OrderVisitor<Id>,
    ) {
        let visit = |choice: Choice<Id>| visitor.visit(choice.target, choice.rule);
        let _ = self
            .table(attacker)
            .offer(visit, |visit| offer_orders(self.orders, game, attacker, weapon, visit));
    }

    fn standing(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> Standing {
        self.table(pair.source).standing(pair.target).max(self.orders.standing(game, pair))
    }

    /// Only your own orders can rule a target out. Threat never offers an unavailable source, but
    /// does not overrule an order to attack one.
    fn rules_out(&self, game: &G::State<'_, '_>, pair: &Pair<Id>) -> bool {
        self.orders.rules_out(game, pair)
    }
}

impl<Id, O: ?Sized> fmt::Debug for ThreatOrders<'_, Id, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreatOrders").finish_non_exhaustive()
    }
}
