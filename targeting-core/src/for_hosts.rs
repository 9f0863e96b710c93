//! What only `targeting-hosting` uses. It is not public API, and changes without notice.
//!
//! A `blank` is an empty piece that was built from new options. A `reference` is shown each link that a
//! member of an exported group is part of, from the entity that has the link to the other.

use alloc::{collections::BTreeSet, string::String, sync::Arc, vec::Vec};
use core::time::Duration;

use hashbrown::HashSet;
use selection_core::{EntityId, Game, SnapshotError, WeaponSlot, for_hosts::SideRules};
use targeting_support::{EventQueue, collections::Slot, host_only};

use crate::{
    attack::{
        Approach, AttackEvent, AttackSnapshot, Attackers, Explanation, LossReason, TargetingError,
        Weapon,
    },
    engagement::{Engagement, EngagementEditor, EngagementSeams, EngagementSnapshot, Participant},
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
        /// Goes on to the tick's next attack. With a visibility seam it also stops before each turn.
        fn step<G: Game>(&mut self, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> Option<Step<Id>>;
        /// Cancels the wind-ups of all of its weapons.
        fn cancel_windups(&mut self, attacker: Id);
        /// The probable world slots of the last attack's attacker and target.
        fn acting_slots(&self) -> [Slot; 2];
        /// Makes a weapon whose action has panicked give up its volley, and wait at least a rescan.
        fn back_off(&mut self, attacker: Id, weapon: WeaponSlot);
        /// Lends the batches of a simultaneous tick that has just begun, for `work` to `precompute`.
        /// The world must not change until the last turn, and there must be no health seam.
        fn with_batches(&mut self, work: impl FnOnce(&Attackers<Id>, &mut [PrecomputedChoices<Id>]));
        /// Works out the first choice of each due weapon in a batch. If a seam panics, those so far stand.
        fn precompute<G: Game>(&self, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>, batch: &mut PrecomputedChoices<Id>);
        /// Those that have an order on the target, in id order.
        fn ordered_on(&self, target: Id) -> impl Iterator<Item = Id>;
        /// Ends the attacker's order with an event.
        fn end_order(&mut self, attacker: Id, reason: LossReason);
        /// The unread events.
        fn events_mut(&mut self) -> &mut EventQueue<AttackEvent<Id>>;

        /// [`Attackers::approach`] in a host's world.
        fn approach_in<G: Game>(&self, attacker: Id, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> Option<Approach<Id>>;
        /// Whether any of its weapons has someone in reach, whether or not it is ready.
        fn can_hit_in<G: Game>(&self, attacker: Id, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> bool;
        /// [`Attackers::explain`] in a host's world.
        fn explain_in<G: Game>(&self, attacker: Id, context: &AttackContext<'_, '_, '_, Id, G, impl AttackWorld<Id>>) -> Result<Explanation<Id>, TargetingError<Id>>;
        /// The explanation of an entity, attached or not, without its weapons.
        fn explain_unarmed(&self, attacker: Id) -> Explanation<Id>;
        /// The attackers that have an order or a target, or else all that are attached, in no fixed order.
        fn with_a_target(&self, or_attached: bool) -> impl Iterator<Item = Id>;
        /// Every weapon in use, in no fixed order.
        fn held_weapons(&self) -> impl Iterator<Item = &Weapon>;
        /// Every weapon in use or in the options, in no fixed order.
        fn all_weapons(&self) -> impl Iterator<Item = &Weapon>;

        /// The first name of a weapon that is held and that `blank` lacks, with its lowest holder.
        fn weapon_missing_from(&self, blank: &Self) -> Option<(&str, Id)>;
        /// Takes the options of `blank`, between ticks. It must have every named weapon that is held.
        fn take_options(&mut self, blank: &Self);
        /// Frees unused memory between ticks, and follows a world whose slots have changed.
        fn shrink_to_slots(&mut self, slot_of: impl Fn(Id) -> Slot);
        /// A group's weapons and orders. Reservations stay behind with their shots.
        fn export(&self, group: &BTreeSet<Id>, lock: impl FnMut(Id, Id), order: impl FnMut(Id, Id)) -> AttackSnapshot<Id>;
        /// Adds a snapshot's attackers. It stops half-way at a fault, so try `restore` on a blank first.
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
        /// Has a watcher try its next ability in the next tick.
        fn report_cast_end(&mut self, source: Id);
        /// The watchers that are on their way home.
        fn returning(&self) -> &HashSet<Id>;
        /// Whether it must hear of every gain of threat, and not only of who enters and leaves a table.
        fn needs_gains(&self) -> bool;
        /// Who has hit the entity in its present fight, most damage first.
        fn participants_of(&self, entity: Id) -> Vec<Participant<Id>>;
        /// Whether it is a watcher that a player has taken over.
        fn is_taken_over(&self, entity: Id) -> bool;
        /// Who has hit the entity last.
        fn last_hitter_of(&self, entity: Id) -> Option<Id>;
        /// Makes a participant the last hitter again, for a death that was put off while more hits landed.
        fn set_last_hitter(&mut self, entity: Id, hitter: Id);
        /// Those that must be alive, since they are in combat or due a check. They come in no fixed order.
        fn active(&self) -> impl Iterator<Item = Id>;
        /// The name of the watcher's profile, unless that is the default.
        fn profile_name(&self, watcher: Id) -> Option<&str>;

        /// The first name of a profile that is held and that `blank` lacks, with its lowest holder.
        fn profile_missing_from(&self, blank: &Self) -> Option<(&str, Id)>;
        /// Takes the options of `blank`, which must have every profile that is held. Says whether any
        /// profile has changed.
        fn take_options(&mut self, blank: &Self) -> bool;
        /// A group's fights, packs and kill credit.
        fn export(&self, group: &BTreeSet<Id>, pack: impl FnMut(Id, Id), credit: impl FnMut(Id, Id)) -> EngagementSnapshot<Id>;
        /// Adds a group that `restore` has accepted on a blank, and whose ids are new here.
        fn import(&mut self, snapshot: &EngagementSnapshot<Id>) -> Result<(), SnapshotError>;
    }
}

/// Drops these entries, each a holder and a source that have turned out to be friends. A fight that they
/// have just begun ends as if it never had.
pub fn report_false_alarms<Id: EntityId>(
    editor: &mut EngagementEditor<'_, Id>,
    entries: &[(Id, Id)],
) {
    editor.report_false_alarms(entries);
}

/// Does what is left of engagement's tick, under a host's rules for sides. After a seam has panicked,
/// another call goes on with the next entity.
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
        /// Starts a tick, and gives how many selections [`finish_selection_tick`] will check.
        fn begin_tick(&mut self) -> usize;
        /// How many pairs of an actor and a client have been checked since the tick began.
        fn reveal_checks(&self) -> usize;
        /// How many ticks it takes at most for every selection and reveal to be checked again.
        fn ticks_per_sweep(&self) -> usize;
        /// Those that have a selection, in no fixed order.
        fn actors(&self) -> impl Iterator<Item = Id>;
        /// Shows clients a threat target as the selection of a holder that has none.
        fn show_threat_target(&mut self, holder: Id, target: Option<Id>);
        /// The unread events.
        fn events_mut(&mut self) -> &mut EventQueue<SelectionEvent<Id>>;

        /// Takes the options of `blank`. Says whether reveals start afresh, with no threat target shown.
        fn take_options(&mut self, blank: &Self) -> bool;
        /// The selections within a group.
        fn export(&self, group: &BTreeSet<Id>, reference: impl FnMut(Id, Id)) -> SelectionSnapshot<Id>;
        /// Adds the selections of a snapshot that `restore` has accepted on a blank.
        fn import(&mut self, snapshot: &SelectionSnapshot<Id>);
    }
}

/// Selection's seams under a host's rules for sides.
pub fn selection_seams<'a, Id, G: Game>(rules: SideRules<'a, Id, G>) -> SelectionSeams<'a, Id, G> {
    SelectionSeams::with_rules(rules)
}

/// Does what is left of selection's tick. After a seam has panicked, another call goes on with the rest.
pub fn finish_selection_tick<Id: EntityId, G: Game>(
    mut session: SelectionSession<'_, '_, '_, Id, G>,
) {
    session.finish_tick();
}
