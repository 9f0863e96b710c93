//! Calls that only `targeting-hosting` uses. They are not public API, and may change without
//! notice.
//!
//! A parameter called `blank` is an empty piece that was built from new options. The callbacks of
//! `export` receive each link that involves a member of the exported group: first the entity that
//! has the link, and then the entity that it points to.

use alloc::{collections::BTreeSet, string::String, sync::Arc, vec::Vec};
use core::time::Duration;

use hashbrown::HashSet;
use selection_core::{EntityId, Game, SnapshotError, WeaponSlot, World, for_hosts::SideRules};
use targeting_support::{EventQueue, collections::Slot, host_only};

use crate::{
    attack::{
        Approach, AttackEvent, AttackSnapshot, Attackers, Explanation, LossReason, TargetingError,
        Weapon,
    },
    engagement::{
        Engagement, EngagementEditor, EngagementSeams, EngagementSnapshot, Participant, ThreatLink,
    },
    selection::{SelectionEvent, SelectionSeams, SelectionSession, SelectionSnapshot, Selections},
};

pub use crate::attack::{
    AttackContext, AttackWorld, Choice, PrecomputedChoices, Step, offer_orders,
};
#[cfg(feature = "threat")]
pub use crate::threat::{DrivingTable, TableLink, journal_detail, pass_notes, restriction_of};

host_only! {
    /// The host's calls on auto-attack.
    pub trait HostedAttackers<Id: EntityId> for Attackers<Id> {
        /// Advances to the tick's next attack. With a visibility hook, it also stops before each
        /// attacker's turn.
        fn step<G: Game>(&mut self, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> Option<Step<Id>>;
        /// Cancels the wind-ups of all the attacker's weapons.
        fn cancel_windups(&mut self, attacker: Id);
        /// The probable world slots of the last attack's attacker and target.
        fn acting_slots(&self) -> [Slot; 2];
        /// Makes a weapon whose action has panicked give up its volley, and wait at least
        /// `rescan_seconds`.
        fn back_off(&mut self, attacker: Id, weapon: WeaponSlot);
        /// Passes the batches of a simultaneous tick that has just begun to `work`, which calls
        /// `precompute` on each. The world must not change until the last turn, and there must be
        /// no health hook.
        fn with_batches(&mut self, work: impl FnOnce(&Attackers<Id>, &mut [PrecomputedChoices<Id>]));
        /// Works out the first choice of each due weapon in a batch. If a hook panics, the choices
        /// made so far are kept.
        fn precompute<G: Game>(&self, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>, batch: &mut PrecomputedChoices<Id>);
        /// The attackers that have an order on the target, in id order.
        fn ordered_on(&self, target: Id) -> impl Iterator<Item = Id>;
        /// Ends the attacker's order with an event.
        fn end_order(&mut self, attacker: Id, reason: LossReason);
        /// The unread events.
        fn events_mut(&mut self) -> &mut EventQueue<AttackEvent<Id>>;

        /// [`Attackers::approach`] in a host's world.
        fn approach_in<G: Game>(&self, attacker: Id, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> Option<Approach<Id>>;
        /// Whether any of the attacker's weapons has a target in reach, even if the weapon is not
        /// ready.
        fn can_hit_in<G: Game>(&self, attacker: Id, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> bool;
        /// [`Attackers::explain`] in a host's world.
        fn explain_in<G: Game>(&self, attacker: Id, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> Result<Explanation<Id>, TargetingError<Id>>;
        /// The explanation of an entity, attached or not, without its weapons.
        fn explain_unarmed(&self, attacker: Id) -> Explanation<Id>;
        /// The attackers that have an order or a target, in no fixed order. With `or_attached`,
        /// every attached attacker.
        fn with_a_target(&self, or_attached: bool) -> impl Iterator<Item = Id>;
        /// Every weapon in use, in no fixed order.
        fn held_weapons(&self) -> impl Iterator<Item = &Weapon>;
        /// Every weapon in use or in the options, in no fixed order.
        fn all_weapons(&self) -> impl Iterator<Item = &Weapon>;

        /// The first name of an equipped weapon that `blank` lacks, with the lowest id that has it
        /// equipped.
        fn weapon_missing_from(&self, blank: &Self) -> Option<(&str, Id)>;
        /// Adopts the options of `blank`, between ticks. They must include every named weapon that
        /// is equipped.
        fn take_options(&mut self, blank: &Self);
        /// Frees unused memory between ticks, and updates the hints for a world whose slots have
        /// changed.
        fn shrink_to_slots(&mut self, slot_of: impl Fn(Id) -> Slot);
        /// Saves a group's weapons and orders for a hand-off. Reservations stay behind with their
        /// shots.
        fn export(&self, group: &BTreeSet<Id>, lock: impl FnMut(Id, Id), order: impl FnMut(Id, Id)) -> AttackSnapshot<Id>;
        /// Adds a snapshot's attackers. An error leaves it half done, so try `restore` on a blank
        /// first.
        fn import(&mut self, snapshot: &AttackSnapshot<Id>) -> Result<(), SnapshotError>;
    }
}

host_only! {
    /// The host's calls on engagement.
    pub trait HostedEngagement<Id: EntityId> for Engagement<Id> {
        /// Lets `dt` pass, and picks who is checked. [`finish_engagement_tick`] checks them.
        fn begin_tick(&mut self, dt: Duration);
        /// The entity's `casts`, if it is a watcher that is fighting and has some.
        fn casts_in_fight(&self, entity: Id) -> Option<&Arc<[String]>>;
        /// Each profile's name, or `None` for the default, with its `casts`.
        fn all_casts(&self) -> impl Iterator<Item = (Option<&str>, &[String])>;
        /// Makes a watcher try its next ability in the next tick.
        fn report_cast_end(&mut self, source: Id);
        /// Notes that an entity may have moved or changed zone. It is cheap, and starts no check.
        fn note_move(&mut self, entity: Id);
        /// Notes that anyone may have moved.
        fn note_any_moves(&mut self);
        /// The watchers that are on their way home.
        fn returning(&self) -> &HashSet<Id>;
        /// Whether engagement must be told of every gain of threat, and not only of who enters and
        /// leaves a table.
        fn needs_gains(&self) -> bool;
        /// Who has hit the entity in its present fight, most damage first.
        fn participants_of(&self, entity: Id) -> Vec<Participant<Id>>;
        /// Whether the entity is a watcher that a player has taken over.
        fn is_taken_over(&self, entity: Id) -> bool;
        /// Who has hit the entity last.
        fn last_hitter_of(&self, entity: Id) -> Option<Id>;
        /// Makes a participant the last hitter again, for a death that was delayed while more hits
        /// landed.
        fn set_last_hitter(&mut self, entity: Id, hitter: Id);
        /// The entities that must be alive, because they are in combat or have a check scheduled.
        /// The order is not fixed.
        fn active(&self) -> impl Iterator<Item = Id>;
        /// The name of the watcher's profile, unless that is the default.
        fn profile_name(&self, watcher: Id) -> Option<&str>;

        /// The first name of a profile in use that `blank` lacks, with the lowest id that uses it.
        fn profile_missing_from(&self, blank: &Self) -> Option<(&str, Id)>;
        /// Adopts the options of `blank`, which must include every profile in use. Returns whether
        /// any profile has changed.
        fn take_options(&mut self, blank: &Self) -> bool;
        /// Saves a group's fights, packs and kill credit for a hand-off.
        fn export(&self, group: &BTreeSet<Id>, pack: impl FnMut(Id, Id), credit: impl FnMut(Id, Id)) -> EngagementSnapshot<Id>;
        /// Adds a group that `restore` has accepted on a blank, and whose ids are new here.
        fn import(&mut self, snapshot: &EngagementSnapshot<Id>) -> Result<(), SnapshotError>;
    }
}

/// Like [`Engagement::edit`], for a host, which [notes](HostedEngagement::note_move) every move.
pub fn edit_engagement<'a, Id: EntityId>(
    engagement: &'a mut Engagement<Id>,
    world: &'a dyn World<Id>,
    threat: &'a mut dyn ThreatLink<Id>,
) -> EngagementEditor<'a, Id> {
    engagement.edit_with_moves_noted(world, threat)
}

/// Drops threat entries whose holder and source have turned out to be friends. A fight that such an
/// entry has just started is undone.
pub fn report_false_alarms<Id: EntityId>(
    editor: &mut EngagementEditor<'_, Id>,
    entries: &[(Id, Id)],
) {
    editor.report_false_alarms(entries);
}

/// Does the rest of engagement's tick, with a host's side rules. After a hook has panicked, another
/// call continues with the next entity.
pub fn finish_engagement_tick<Id: EntityId, G: Game>(
    editor: &mut EngagementEditor<'_, Id>,
    rules: SideRules<'_, Id, G>,
    seams: &EngagementSeams<'_, Id, G>,
    game: &G::State<'_, '_>,
) {
    editor.finish_tick(rules, seams, game);
}

host_only! {
    /// The host's calls on the selected target.
    pub trait HostedSelections<Id: EntityId> for Selections<Id> {
        /// Starts a tick, and returns how many selections [`finish_selection_tick`] will check.
        fn begin_tick(&mut self) -> usize;
        /// How many pairs of an actor and a client have been checked since the tick began.
        fn reveal_checks(&self) -> usize;
        /// How many ticks it takes at most for every selection and reveal to be checked again.
        fn ticks_per_sweep(&self) -> usize;
        /// The actors that have a selection, in no fixed order.
        fn actors(&self) -> impl Iterator<Item = Id>;
        /// Shows clients a holder's threat target as its selection, if it has no selection of its
        /// own.
        fn show_threat_target(&mut self, holder: Id, target: Option<Id>);
        /// The unread events.
        fn events_mut(&mut self) -> &mut EventQueue<SelectionEvent<Id>>;

        /// Adopts the options of `blank`. Returns whether reveals were reset, which also clears the
        /// threat targets that are shown.
        fn take_options(&mut self, blank: &Self) -> bool;
        /// Saves the selections within a group for a hand-off.
        fn export(&self, group: &BTreeSet<Id>, reference: impl FnMut(Id, Id)) -> SelectionSnapshot<Id>;
        /// Adds the selections of a snapshot that `restore` has accepted on a blank.
        fn import(&mut self, snapshot: &SelectionSnapshot<Id>);
    }
}

/// Creates the hooks of selection, with a host's side rules.
pub fn selection_seams<'a, Id, G: Game>(rules: SideRules<'a, Id, G>) -> SelectionSeams<'a, Id, G> {
    SelectionSeams::with_rules(rules)
}

/// Does the rest of selection's tick. After a hook has panicked, another call continues where it
/// stopped.
pub fn finish_selection_tick<Id: EntityId, G: Game>(
    mut session: SelectionSession<'_, '_, '_, Id, G>,
) {
    session.finish_tick();
}
