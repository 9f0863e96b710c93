//! Ordinary situations whose cost could grow faster than their job.
//!
//! The benchmark times them, and the tests count their work.

mod casters;
mod clients;
mod crowds;
mod threat;
mod weapons;
mod world;

use std::time::Duration;

use targeting_hosting::{EntityId, EntityState, Host, Point, Team};

use crate::dice::Dice;

const TICK: Duration = Duration::from_nanos(33_333_334);

/// An id that a load can make from a number.
pub trait Numbered: EntityId + From<u64> {}

impl<Id: EntityId + From<u64>> Numbered for Id {}

/// Runs one step of a load, and measures it.
pub type Meter<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// One situation.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// Its name in the benchmark.
    pub name: &'static str,
    /// The smaller size and the larger.
    pub sizes: [u64; 2],
    /// Sets it up at a size, and hands the meter one step or several.
    pub run: fn(u64, Meter<'_>),
}

/// Every load.
pub fn all<Id: Numbered>() -> Vec<Load> {
    let load = |name, small, run| Load { name, sizes: [small, 10 * small], run };
    vec![
        load("idle_mobs", 10_000, weapons::idle_mobs::<Id>),
        load("closing_in", 2000, weapons::closing_in::<Id>),
        load("idle_players", 200, weapons::idle_players::<Id>),
        load("late_team", 500, weapons::late_team::<Id>),
        load("line_of_sight", 110, weapons::line_of_sight::<Id>),
        load("volley_of_two", 110, weapons::volley_of_two::<Id>),
        load("sticky", 110, weapons::sticky::<Id>),
        load("wide_volley", 25, weapons::wide_volley::<Id, false>),
        load("splash_volley", 25, weapons::wide_volley::<Id, true>),
        load("one_point", 1000, weapons::one_point::<Id>),
        load("locks_switch", 5000, weapons::locks_switch::<Id>),
        load("locks_die", 5000, weapons::locks_die::<Id>),
        load("overkill", 500, weapons::overkill::<Id>),
        load("engaged_table", 100, threat::engaged_table::<Id>),
        load("contested_tables", 1000, threat::contested_tables::<Id>),
        load("reveals_idle", 100, clients::idle::<Id>),
        load("reveals_select", 100, clients::select_boss::<Id>),
        load("reveals_leave", 100, clients::leave::<Id>),
        load("reveals_hide", 100, clients::hide::<Id>),
        Load { name: "reveals_among_mobs", sizes: [32, 33], run: clients::among_mobs::<Id> },
        load("tab", 200, clients::tab::<Id>),
        load("queued_casts", 10_000, world::queued_casts::<Id>),
        load("export", 10_000, world::export::<Id>),
        load("import", 1000, world::import::<Id>),
        load("moves_by_update", 10_000, world::moves_by_update::<Id>),
        load("moves_single", 10_000, world::moves_single::<Id>),
        load("moves_shuffled", 10_000, world::moves_shuffled::<Id>),
        load("backlog", 10_000, weapons::backlog::<Id>),
        load("fighting_casters", 1000, casters::casters::<Id, true>),
        load("idle_casters", 1000, casters::casters::<Id, false>),
        load("melee", 200, crowds::melee::<Id>),
        load("camp_calls", 400, crowds::camp_calls::<Id>),
        load("pack_shares", 400, crowds::pack_shares::<Id>),
        load("pack_sees_heal", 400, crowds::pack_sees_heal::<Id>),
        load("pack_outrun", 400, crowds::pack_outrun::<Id>),
        load("pack_forgets", 400, crowds::pack_forgets::<Id>),
        load("pack_wins", 400, crowds::pack_wins::<Id>),
        load("pack_holds_on", 400, crowds::pack_holds_on::<Id>),
        load("pack_kited", 400, crowds::pack_kited::<Id>),
        load("pack_leaves", 400, crowds::pack_leaves::<Id>),
        load("pack_charmed", 400, crowds::pack_charmed::<Id>),
        load("pack_released", 400, crowds::pack_released::<Id>),
        load("brawl", 500, crowds::brawl::<Id>),
        load("distant_war", 1000, crowds::distant_war::<Id>),
        load("import_among_weapons", 500, world::import_among_weapons::<Id>),
        load("boss_hits", 500, threat::boss_hits::<Id>),
        load("boss_hiders", 500, threat::boss_hiders::<Id>),
        load("boss_leavers", 500, threat::boss_leavers::<Id>),
    ]
}

fn ids<Id: Numbered>(numbers: impl Iterator<Item = u64>) -> impl Iterator<Item = Id> {
    numbers.map(Id::from)
}

/// Somewhere in a flat square around the origin.
fn within(side: f32, dice: &mut Dice) -> Point {
    [dice.between(-side, side) / 2.0, dice.between(-side, side) / 2.0, 0.0]
}

fn member<Id>(team: u32, position: Point) -> EntityState<Id> {
    EntityState::npc(position).with_team(Team(team))
}

/// A tick and the reading of all that it gives. Says how many attacks there were.
fn tick<Id: Numbered>(host: &mut Host<Id>, dt: Duration) -> usize {
    let attacks = host.tick(dt, &mut ()).attacks;
    drain(host);
    attacks
}

/// Says how many updates there were for clients.
fn drain<Id: Numbered>(host: &mut Host<Id>) -> usize {
    while host.poll_event().is_some() {}
    std::iter::from_fn(|| host.poll_update()).count()
}
