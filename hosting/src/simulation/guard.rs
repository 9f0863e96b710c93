//! The one place that passes news between the cores.
//!
//! There are two kinds of news. Each core's **events** go to the host's queue, in the order in which they
//! were raised. And the threat tables' **journal**, of who entered or left a table, goes to engagement,
//! which starts and ends fights by it.
//!
//! Nothing outside this folder can get a `&mut State` but from the three methods below, which pass on
//! whatever is waiting. So no caller has to remember to.

use selection_core::{CastEvent, EntityId, for_hosts::AbilityRegistry};
use targeting_core::{
    EngagementEditor, EngagementEvent, TargetingService, WatcherState,
    for_hosts::{
        HostedAttackers, HostedEngagement, HostedSelections, TableLink, edit_engagement,
        pass_notes, report_false_alarms,
    },
};
use threat_core::{
    ThreatEvent, ThreatService,
    for_hosts::{Environment, HostedTables, Note},
};

use super::{Simulation, State, cores::Cores};
use crate::{bridges::reveal_threat_target, config::PieceKind, event::HostEvent};

impl<Id: EntityId> Simulation<Id> {
    /// Makes a change, and passes all news on before it and after it. This is the usual way.
    #[inline]
    pub(crate) fn edit<R>(&mut self, change: impl FnOnce(&mut State<Id>) -> R) -> R {
        let result = change(self.lend());
        self.state.pass_journal();
        self.state.collect_events();
        result
    }

    /// Passes all news on, and lends the state. It is for a borrow that outlives the call, such as an
    /// editor that the game holds. News from that borrow is passed on at the next access.
    #[inline]
    pub(crate) fn lend(&mut self) -> &mut State<Id> {
        self.state.pass_journal();
        self.lend_without_journal()
    }

    /// Like [`lend`](Self::lend), but the journal waits. It is for a change that engagement does not
    /// depend on, such as a selection, a cast or a tag, and that must not start or end a fight.
    #[inline(always)]
    pub(crate) fn lend_without_journal(&mut self) -> &mut State<Id> {
        self.state.collect_events();
        self.state.is_quiet = false;
        &mut self.state
    }

    /// Reports a hit, a death or a despawn. None of those makes anybody a target, but for an attacker
    /// that has a threat table.
    #[inline]
    pub(crate) fn quietly<R>(&mut self, report: impl FnOnce(&mut Self) -> R) -> R {
        let stays_quiet = self.state.is_quiet;
        let result = report(self);
        self.state.is_quiet = stays_quiet;
        result
    }

    /// Runs the game's own code, for a caller that reviews sides right afterwards.
    #[inline]
    pub(crate) fn before_review<R>(&mut self, call: impl FnOnce(&mut Self) -> R) -> R {
        self.state.review_follows = true;
        let result = call(self);
        self.state.review_follows = false;
        result
    }
}

impl<Id: EntityId> State<Id> {
    /// Changes engagement, if the host has it, and acts on what follows.
    #[inline]
    pub(crate) fn edit_engagement<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> Option<R> {
        if !self.has(PieceKind::Engagement) {
            return None;
        }
        self.pass_journal();
        let result = self.with_engagement_editor(change);
        self.pass_journal();
        self.collect_events();
        Some(result)
    }

    /// Whether engagement must not yet hear of a hit or an entry between two that may be friends.
    ///
    /// A fight between a player and a mob starts at once even so, unless the answer is about to come: games
    /// read a watcher's state right after a report. If they are friends after all, it is a false alarm.
    pub(crate) fn must_wait(&self, holder: Id, source: Id) -> bool {
        self.review_follows
            || self.world.is_on_players_side(holder) == self.world.is_on_players_side(source)
    }

    /// Tells engagement of the unconfirmed entries, which the game's own hostility has now judged.
    pub(crate) fn drop_false_alarms(&mut self, friends: &[(Id, Id)]) {
        if self.has(PieceKind::Engagement) {
            // The journal comes afterwards, when they are no longer there to start anything.
            self.with_engagement_editor(|editor| report_false_alarms(editor, friends));
        } else {
            friends
                .iter()
                .for_each(|&(holder, source)| _ = self.edit_threat().drop_source(holder, source));
        }
    }

    /// Changes the cooldowns and casts. Their events are collected at once, so that the weapons' loop
    /// need not check for them.
    pub(crate) fn edit_abilities<R>(
        &mut self,
        change: impl FnOnce(&mut AbilityRegistry<Id>) -> R,
    ) -> R {
        let result = change(&mut self.cores.abilities);
        self.pass_cast_events();
        result
    }

    /// Ends the casts whose two sides have been parted. Unlike other changes to them, it reads the world.
    pub(crate) fn fail_parted_casts(&mut self) {
        self.cores.abilities.fail_parted_casts(&self.world);
        self.pass_cast_events();
    }

    /// Publishes the events of casts, and tells the other cores of each start and end.
    #[inline]
    fn pass_cast_events(&mut self) {
        if self.cores.abilities.events_mut().is_empty() {
            return;
        }
        self.collect_events();
        let mut last_started = None;
        while let Some(event) = self.cores.abilities.events_mut().poll(CastEvent::lost) {
            self.events.push(HostEvent::Cast(event));
            let Cores { abilities, attackers, engagement, .. } = &mut self.cores;
            match event {
                CastEvent::Started { source, resumed: false, .. } => {
                    last_started = Some(source);
                    // Casting counts as attacking, so that a caster does not give up.
                    engagement.report_attack(source);
                    if abilities.stops_weapons(source) {
                        attackers.cancel_windups(source);
                    }
                }
                CastEvent::Finished { source, ability, .. }
                | CastEvent::Failed { source, ability, .. } => {
                    if abilities.is_stopping_weapons(ability) {
                        attackers.wake(source);
                    }
                    // An instant ability ends as it starts, and `instant_events` must not hurry a mob's next.
                    if last_started != Some(source) {
                        engagement.report_cast_end(source);
                    }
                }
                _ => {}
            }
        }
    }

    /// Publishes engagement's events. A watcher is armed only in a fight, and one that returns loses its cast.
    pub(crate) fn apply_engagement_events(&mut self) {
        while let Some(event) = self.cores.engagement.poll_event() {
            self.events.push(HostEvent::Engagement(event));
            let EngagementEvent::StateChanged { watcher, new, .. } = event else { continue };
            if new == WatcherState::Returning {
                self.edit_abilities(|abilities| abilities.interrupt(watcher));
                if self.cores.engagement.is_evading(watcher) {
                    self.put_off_limits(watcher);
                }
            }
            self.arm_if_fighting(watcher);
        }
    }

    /// Attaches a watcher that is fighting, and detaches one that is not.
    pub(crate) fn arm_if_fighting(&mut self, watcher: Id) {
        if self.cores.engagement.state_of(watcher) != Some(WatcherState::Fighting) {
            self.cores.attackers.detach(watcher);
        } else {
            self.arm(watcher);
        }
    }

    /// Attaches an entity, if the host has auto-attack.
    pub(crate) fn arm(&mut self, entity: Id) {
        if self.has(PieceKind::Targeting) {
            // The core refuses no attach.
            let _ = self.cores.attackers.attach(entity);
        }
    }

    #[inline(always)]
    fn pass_journal(&mut self) {
        if !self.cores.threat.journal().notes().is_empty() {
            self.pass_whole_journal();
        }
    }

    #[inline(never)]
    fn pass_whole_journal(&mut self) {
        // Engagement changes tables in turn, as when a watcher goes home, and that adds to the journal.
        while !self.cores.threat.journal().notes().is_empty() {
            let mut notes = self.cores.threat.journal_mut().take();
            // The review of sides notes these again, unless it finds them to be friends.
            let unconfirmed = self.cores.threat.unconfirmed();
            notes.retain(|&Note { holder, source, .. }| {
                !(unconfirmed.contains(&(holder, source)) && self.must_wait(holder, source))
            });
            self.with_engagement_editor(|editor| pass_notes(editor, notes));
        }
    }

    fn with_engagement_editor<R>(
        &mut self,
        change: impl FnOnce(&mut EngagementEditor<'_, Id>) -> R,
    ) -> R {
        self.collect_events();
        let (world, Cores { threat, engagement, .. }) = (&self.world, &mut self.cores);
        let mut link = TableLink {
            tables: threat,
            env: Environment::on_host(world),
            can_hit: &|_, _, _| None,
        };
        let result = change(&mut edit_engagement(engagement, world, &mut link));
        self.apply_engagement_events();
        result
    }

    /// One change can raise events in several cores. They are then in the order of cause and effect:
    /// threat, the selection, and then weapons.
    #[inline(always)]
    fn collect_events(&mut self) {
        if !self.cores.threat.events_mut().is_empty()
            || !self.cores.selections.events_mut().is_empty()
        {
            self.collect_rare_events();
        }
        let attacks = self.cores.attackers.events_mut();
        if !attacks.is_empty() {
            attacks.pass_to(&mut self.events, HostEvent::Attack);
        }
    }

    #[inline(never)]
    fn collect_rare_events(&mut self) {
        let Cores { threat, selections, .. } = &mut self.cores;
        while let Some(event) = threat.poll_event() {
            if let ThreatEvent::TargetChanged { holder, new, .. } = event {
                reveal_threat_target(selections, &self.world, holder, new);
            }
            self.events.push(HostEvent::Threat(event));
        }
        selections.events_mut().pass_to(&mut self.events, HostEvent::Selection);
    }
}
