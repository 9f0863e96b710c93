//! The trait through which the tables ask about the world.

use hashbrown::HashSet;
use targeting_support::{
    collections::{NO_SLOT, Slot},
    lookups::WatcherLookup,
};

use crate::{error::ThreatError, id::EntityId, table::ThreatEffect};

/// The hook through which the threat tables ask about your world: melee range, life, sight and
/// sides.
///
/// A closure `|holder, source| -> bool` implements it, as [`in_melee`](Self::in_melee). With `()`,
/// everyone is alive and outside melee range.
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
    /// Whether the source is in melee range of the holder.
    ///
    /// It is called only when the answer decides a change of target.
    fn in_melee(&self, holder: Id, source: Id) -> bool;

    /// Checks that the entity may hold or gain threat. The default admits everyone.
    ///
    /// Return [`ThreatError::NotAlive`] for a dead entity, so that a late hit cannot put it back in
    /// a table.
    ///
    /// # Errors
    ///
    /// The error that you return becomes the error of the call that named the entity.
    fn admit(&self, entity: Id) -> Result<(), ThreatError<Id>> {
        let _ = entity;
        Ok(())
    }

    /// Whether the two entities are placed so that they can fight, such as in the same zone. The
    /// default is `true`.
    ///
    /// If not, threat between them is ignored, and [`review`](crate::ThreatEditor::review) drops
    /// their entries.
    fn can_reach(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        true
    }

    /// Whether the holder can see the source. The default is `true`.
    ///
    /// An unseen source keeps its threat, but counts as unavailable. This is called when the source
    /// enters the table, by [`review`](crate::ThreatEditor::review), and by
    /// [`sweep_sight`](crate::ThreatEditor::sweep_sight).
    fn can_see(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        true
    }

    /// Returns the effect that the source's crowd control has on it in every table. The default is
    /// `None`.
    ///
    /// Return [`Suppressed`](ThreatEffect::Suppressed) while the source sleeps, or
    /// [`Unavailable`](ThreatEffect::Unavailable) while it is immune. This is called whenever
    /// [`can_see`](Self::can_see) is.
    fn restriction(&self, source: Id) -> Option<ThreatEffect> {
        let _ = source;
        None
    }

    /// Whether the two entities are on the same side. The default is `false`.
    ///
    /// A redirect never puts an entity in a friend's table.
    /// [`drop_friends`](crate::ThreatEditor::drop_friends) calls this too.
    fn are_friends(&self, holder: Id, source: Id) -> bool {
        let _ = (holder, source);
        false
    }

    /// Whether the holder is near enough to the healer to get a share of
    /// [healing threat](crate::ThreatEditor::assist). The default is `true`.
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

    /// Whether the hostility rule makes the two friends. It is `None` if only the game's own hook
    /// could tell, and the game's state is not available.
    fn friendship(
        &self,
        holder: Id,
        source: Id,
        watchers: Option<&dyn WatcherLookup<Id>>,
    ) -> Option<bool>;

    /// Whether the game's visibility hook hides the source. That hook needs the game's state.
    /// Without the state this is `None`, and the entry keeps the last answer.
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

    /// Blocks all threat to and from these entities, which are evading mobs.
    #[inline]
    pub fn closed_to(self, closed: &'a HashSet<Id>) -> Self {
        Self { closed: (!closed.is_empty()).then_some(closed), ..self }
    }

    /// Supplies the mobs with aggro profiles, which the default hostility needs to tell who is a
    /// friend.
    #[inline]
    pub fn among(self, watchers: &'a dyn WatcherLookup<Id>) -> Self {
        Self { watchers: Some(watchers), ..self }
    }

    /// Marks the gains as the game's reports of hits and heals, which put nobody in a friend's
    /// table.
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
