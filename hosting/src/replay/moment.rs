//! What happens between frames: the host's events in words, and the game's notes and marks.

use selection_core::{AbilityRefusal, CastEvent, EntityId, Point};
use serde::{Serialize, Serializer};
use targeting_core::{
    AttackEvent, EngagementCause, EngagementEvent, Rule, SelectionEvent, WatcherState,
};
use threat_core::{ThreatEvent, ThreatReason, ThreatService};

use crate::{event::HostEvent, simulation::Simulation};

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Moment<Id> {
    Event(Sentence<Id>),
    Note { subject: Option<Id>, text: Box<str> },
    Line { subject: Id, object: Id },
    Circle { subject: Id, centre: Point, radius: f32 },
}

/// An event, which the page words once it has the names.
#[derive(Clone, Serialize)]
pub(super) struct Sentence<Id> {
    pub(super) subject: Id,
    verb: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    ability: Option<Box<str>>,
    object: Option<Id>,
    cause: Option<Cause<Id>>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Cause<Id> {
    Words(&'static str),
    #[serde(serialize_with = "in_words")]
    Refused(AbilityRefusal),
    /// The new target's threat over that of the one before.
    Overtook {
        share: f32,
        previous: Id,
    },
}

fn in_words<S: Serializer>(refusal: &AbilityRefusal, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(refusal)
}

impl<Id: Copy> Moment<Id> {
    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Note { text, .. } | Self::Event(Sentence { ability: Some(text), .. }) => {
                text.len()
            }
            _ => 0,
        }
    }

    pub(super) fn renumbered(&self, mut number_of: impl FnMut(Id) -> usize) -> Moment<usize> {
        match *self {
            Self::Event(Sentence { subject, verb, ref ability, object, cause }) => {
                let cause = cause.map(|cause| match cause {
                    Cause::Words(words) => Cause::Words(words),
                    Cause::Refused(refusal) => Cause::Refused(refusal),
                    Cause::Overtook { share, previous } => {
                        Cause::Overtook { share, previous: number_of(previous) }
                    }
                });
                let (subject, object) = (number_of(subject), object.map(number_of));
                Moment::Event(Sentence { subject, verb, ability: ability.clone(), object, cause })
            }
            Self::Note { subject, ref text } => {
                Moment::Note { subject: subject.map(number_of), text: text.clone() }
            }
            Self::Line { subject, object } => {
                Moment::Line { subject: number_of(subject), object: number_of(object) }
            }
            Self::Circle { subject, centre, radius } => {
                Moment::Circle { subject: number_of(subject), centre, radius }
            }
        }
    }
}

impl<Id: EntityId> Sentence<Id> {
    /// `None` for an event that is too common to be worth a line, such as each attack.
    pub(super) fn of(event: &HostEvent<Id>, sim: &Simulation<Id>) -> Option<Self> {
        match *event {
            HostEvent::Died(id) => Some(Self::new(id, "dies", None)),
            HostEvent::Despawned(id) => Some(Self::new(id, "despawns", None)),
            HostEvent::Revived(id) => Some(Self::new(id, "revives", None)),
            HostEvent::Threat(ThreatEvent::TargetChanged {
                holder, previous, new, reason, ..
            }) => {
                let cause = cause_of_switch(sim, holder, previous, new?, reason);
                Some(Self { cause, ..Self::new(holder, "turns to", new) })
            }
            HostEvent::Attack(AttackEvent::TargetAcquired { attacker, target, rule, .. }) => {
                let cause = match rule {
                    Rule::Order => Some(Cause::Words("ordered")),
                    Rule::Selector => None,
                    // The change of threat target or selection has a line already.
                    _ => return None,
                };
                Some(Self { cause, ..Self::new(attacker, "aims at", Some(target)) })
            }
            HostEvent::Selection(SelectionEvent::SelectionChanged { actor, new, .. }) => {
                Some(Self::new(actor, "selects", Some(new?)))
            }
            HostEvent::Engagement(EngagementEvent::StateChanged {
                watcher,
                new: state,
                cause,
                ..
            }) => Self::of_watcher(watcher, state, cause),
            HostEvent::Cast(ref event) => Self::of_cast(event, sim),
            _ => None,
        }
    }

    /// Those that it is about.
    pub(super) fn entities(&self) -> impl Iterator<Item = Id> + use<Id> {
        [self.subject].into_iter().chain(self.object)
    }

    fn of_cast(event: &CastEvent<Id>, sim: &Simulation<Id>) -> Option<Self> {
        let (ability, sentence) = match *event {
            CastEvent::Started { source, ability, target, .. } => {
                (ability, Self::new(source, "starts", target))
            }
            CastEvent::Channelling { source, ability, .. } => {
                (ability, Self::new(source, "channels", None))
            }
            CastEvent::Finished { source, ability, target, .. } => {
                (ability, Self::new(source, "finishes", target))
            }
            CastEvent::Failed { source, ability, target, reason, .. } => (
                ability,
                Self { cause: Some(Cause::Refused(reason)), ..Self::new(source, "loses", target) },
            ),
            _ => return None,
        };
        Some(Self {
            ability: sim.state().cores.abilities.ability_name(ability).map(Box::from),
            ..sentence
        })
    }

    fn of_watcher(watcher: Id, state: WatcherState, cause: EngagementCause<Id>) -> Option<Self> {
        let fights = state == WatcherState::Fighting;
        let (verb, object) = match cause {
            EngagementCause::Noticed(enemy) => ("notices", Some(enemy)),
            EngagementCause::Provoked(enemy) => ("is provoked by", Some(enemy)),
            EngagementCause::Called(caller) => ("answers the call of", Some(caller)),
            EngagementCause::Pack(mate) if fights => ("joins", Some(mate)),
            EngagementCause::Pack(mate) => ("turns back with", Some(mate)),
            EngagementCause::Told if fights => ("is told to fight", None),
            EngagementCause::Told if state == WatcherState::Returning => ("is sent home", None),
            EngagementCause::Told | EngagementCause::ArrivedHome => ("is home", None),
            EngagementCause::Leashed => ("passes its leash", None),
            EngagementCause::GaveUp => ("gives up", None),
            EngagementCause::NoEnemies => ("has nobody left to fight", None),
            _ => return None,
        };
        Some(Self::new(watcher, verb, object))
    }

    fn new(subject: Id, verb: &'static str, object: Option<Id>) -> Self {
        Self { subject, verb, ability: None, object, cause: None }
    }
}

fn cause_of_switch<Id: EntityId>(
    sim: &Simulation<Id>,
    holder: Id,
    previous: Option<Id>,
    new: Id,
    reason: ThreatReason,
) -> Option<Cause<Id>> {
    let words = match (reason, previous) {
        (ThreatReason::Forced, _) => "taunted",
        (ThreatReason::Imported, _) => "came from another host",
        (ThreatReason::EffectEnded, _) => "an effect ended",
        (_, None) => "first on the table",
        (ThreatReason::Restricted, _) => "its target is unavailable",
        (ThreatReason::Expired | ThreatReason::Dropped | ThreatReason::Removed, _) => {
            "next on the table"
        }
        (ThreatReason::Threat | ThreatReason::Melee, Some(previous)) => {
            let threat_of = |source| sim.threat().threat(holder, source);
            let share = (threat_of(new) / threat_of(previous)) as f32;
            // The table may have changed again since the event, or the last target had no threat.
            if share.is_finite() && share >= 1.0 {
                return Some(Cause::Overtook { share, previous });
            }
            "more threat"
        }
        _ => return None,
    };
    Some(Cause::Words(words))
}
