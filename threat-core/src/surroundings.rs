//! The trait through which the tables ask about the world.

use hashbrown::HashSet;
use targeting_support::{
    collections::{NO_SLOT, Slot},
    lookups::WatcherLookup,
};

use crate::{error::ThreatError, id::EntityId, table::ThreatEffect};

/// What the tables need to know about the world. With `()`, everyone is alive and at range.
///
/// A closure `|holder, source| -> bool` answers [`in_melee`](Self::in_melee).
///
/// ```
/// use threat_core::{ThreatOptions, ThreatService, ThreatTables};
///
/// let (boss, tank, rogue) = (1_u64, 2, 3);
/// let mut threat = ThreatTables::new(ThreatOptions::default().with_classic_margins())?;
/// threat.add(boss, tank, 100.0)?;
///
/// // In melee 110% is enough to take over, where at range it takes 130%.
/// let in_melee = |_holder, source| source == rogue;
/// threat.edit_with(&in_melee).add(boss, rogue, 120.0)?;
/// assert_eq!(threat.target(boss), Some(rogue));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Surroundings<Id> {
    /// Whether the source is in melee with the holder. Asked only when it decides a switch.
    fn in_melee(&self, holder: Id, source: Id) -> bool;

    /// Whether the entity may hold or gain threat. Return [`ThreatError::NotAlive`] for the dead, so
    /// that a late hit cannot put them back in a table.
    ///
    /// # Errors
    ///
    /// Whatever the change that named the entity is to be refused with.
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        let _ = entity;
        Ok(())
    }

    /// Whether the two are where they can fight, such as in one zone. A gain between two that are
    /// not is ignored, and a [review](crate::ThreatEditor::review) drops their entries.
    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        true
    }

    /// Whether the holder sees the source. One that it does not keeps its threat, and counts as
    /// unavailable. It is asked on entering, in a [review](crate::ThreatEditor::review) and in a
    /// [sweep](crate::ThreatEditor::sweep_sight).
    fn can_see(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        true
    }

    /// What the source's status does to it in every table: [`Suppressed`](ThreatEffect::Suppressed) while it
    /// sleeps, or [`Unavailable`](ThreatEffect::Unavailable) while it is immune. It is asked when sight is.
    fn restriction(&self, source: Id) -> Option<ThreatEffect> {
        let _ = source;
        None
    }

    /// Whether the two are on one side. No redirect puts an entity in a friend's table, and
    /// [`drop_friends`](crate::ThreatEditor::drop_friends) asks too.
    fn are_friends(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        false
    }

    /// Whether the holder is near enough to the healer for a share of [healing](crate::ThreatEditor::assist).
    fn notices_healing(&self, holder: Id, healer: Id) -> bool {
        let _ = (holder, healer);
        true
    }
}

impl<Id> Surroundings<Id> for () {
    fn in_melee(&self, _: Id, _: Id) -> bool {
        false
    }
}

impl<Id, F: Fn(Id, Id) -> bool> Surroundings<Id> for F {
    fn in_melee(&self, holder: Id, source: Id) -> bool {
        self(holder, source)
    }
}

/// What a host's world can tell beyond [`Surroundings`].
pub trait HostSurroundings<Id>: Surroundings<Id> {
    /// The entity's world slot, at which its table is then kept.
    fn slot_of(&self, entity: Id) -> Slot;

    /// The holder's slot, if it admits both and they can reach each other. A hit asks this in place of four calls.
    fn slot_if_fighting(&self, holder: Id, source: Id) -> Option<Slot> {
        let _ = (holder, source);
        None
    }

    /// Whether the hostility makes the two friends. It is `None` if only the game's own seam could tell, and
    /// the game's state is not at hand.
    fn friendship(
        &self,
        holder: Id,
        source: Id,
        watchers: Option<&dyn WatcherLookup<Id>>,
    ) -> Option<bool>;

    /// Whether the game's visibility seam hides the source. Asking that needs the game's state, so
    /// without it this is `None`, and the entry keeps the last answer.
    fn is_fogged(&self, holder: Id, source: Id) -> Option<bool> {
        let _ = (holder, source);
        None
    }
}

/// Everything outside the tables that a change can ask about, with or without a host.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "it holds only seams")]
pub struct Environment<'a, Id> {
    /// The world's answers.
    pub surroundings: &'a dyn Surroundings<Id>,
    host: Option<&'a dyn HostSurroundings<Id>>,
    closed: Option<&'a HashSet<Id>>,
    watchers: Option<&'a dyn WatcherLookup<Id>>,
    /// Whether gains are the game's reports of hits and heals, which let no friend in.
    pub(crate) is_report: bool,
}

impl<'a, Id: EntityId> Environment<'a, Id> {
    /// The surroundings of a game with no host.
    pub fn new(surroundings: &'a dyn Surroundings<Id>) -> Self {
        Self { surroundings, host: None, closed: None, watchers: None, is_report: false }
    }

    /// A host's world.
    #[inline]
    pub fn on_host(world: &'a impl HostSurroundings<Id>) -> Self {
        Self { host: Some(world), ..Self::new(world) }
    }

    /// No threat reaches or comes from these entities, which are evading mobs.
    #[inline]
    pub fn closed_to(self, closed: &'a HashSet<Id>) -> Self {
        Self { closed: (!closed.is_empty()).then_some(closed), ..self }
    }

    /// Under the default hostility, who is a watcher has a say in who is a friend.
    #[inline]
    pub fn among(self, watchers: &'a dyn WatcherLookup<Id>) -> Self {
        Self { watchers: Some(watchers), ..self }
    }

    /// Its gains are the game's reports of hits and heals, which put nobody in a friend's table.
    #[inline]
    pub fn for_reports(self) -> Self {
        Self { is_report: true, ..self }
    }

    /// Whether the two are friends, or `None` if that cannot be told now.
    pub fn friendship(&self, holder: Id, source: Id) -> Option<bool> {
        match self.host {
            Some(host) => host.friendship(holder, source, self.watchers),
            None => Some(self.surroundings.are_friends(holder, source)),
        }
    }

    /// Whether threat can pass between the two.
    #[inline]
    pub fn can_reach(&self, holder: Id, source: Id) -> bool {
        self.is_open(holder, source) && self.surroundings.can_reach(holder, source)
    }

    /// The holder's slot, if a host can tell at once that the two may fight.
    #[inline]
    pub(crate) fn slot_if_fighting(&self, holder: Id, source: Id) -> Option<Slot> {
        let slot = self.host?.slot_if_fighting(holder, source)?;
        (holder != source && self.is_open(holder, source)).then_some(slot)
    }

    #[inline]
    fn is_open(&self, holder: Id, source: Id) -> bool {
        !self.closed.is_some_and(|closed| closed.contains(&holder) || closed.contains(&source))
    }

    #[inline]
    pub(crate) fn slot_of(&self, entity: Id) -> Slot {
        self.host.map_or(NO_SLOT, |host| host.slot_of(entity))
    }

    pub(crate) fn is_fogged(&self, holder: Id, source: Id) -> Option<bool> {
        self.host?.is_fogged(holder, source)
    }
}
