//! Finding the best candidate that an activation would accept.

use alloc::{string::ToString, vec::Vec};
use core::{
    cmp::Ordering,
    hash::{Hash, Hasher},
};

use smallvec::SmallVec;
use targeting_support::Checksum;

use super::{Case, Judge, Moment};
use crate::{
    ability::{
        activation::Activation,
        definition::{Pick, PickBy, PickFrom},
        error::{ActivationError, Judgement},
        exact_point::ExactPoint,
        explanation::{PickExplanation, PickRejection},
        intent::Intent,
    },
    game::Game,
    id::EntityId,
    query::{Query, QueryError},
    space::{Filter, Found, Region, Search},
    world::{EntityRef, Status},
};

/// How many of the best are kept in the first pass over the candidates. They fit on the stack.
const FIRST_BATCH: usize = 16;

/// Each time that the game refuses a whole batch, the next is this many times as large.
const WIDENING: usize = 4;

/// A candidate as its `from` lists it.
#[derive(Clone, Copy)]
struct Listed<Id> {
    id: Id,
    /// Lower comes first in the list.
    place: f64,
    /// The input of its random roll, which also breaks ties in `place`. It does not depend on the
    /// spatial index.
    seat: Option<u64>,
}

#[derive(Clone, Copy)]
struct Ranked<Id> {
    /// Lower is better.
    score: f64,
    listed: Listed<Id>,
}

impl<Id: EntityId> Ranked<Id> {
    fn order(&self, other: &Self) -> Ordering {
        let (one, two) = (&self.listed, &other.listed);
        (self.score.total_cmp(&other.score))
            .then(one.place.total_cmp(&two.place))
            .then((one.seat, one.id).cmp(&(two.seat, two.id)))
    }
}

impl<Id: EntityId, G: Game> Judge<'_, '_, '_, Id, G> {
    /// Returns the target that the ability would pick, whether or not the source could use it now.
    pub fn pick(&self, activation: &Activation<Id>) -> Judgement<Id, Id> {
        let attempt = self.attempt(activation)?;
        let case = self.open(&attempt, Moment::Start)?;
        Ok(case.pick(case.any_pick()?)?.id)
    }

    /// Like `pick`, and also returns why each other candidate lost.
    pub fn explain_pick(&self, activation: &Activation<Id>) -> Judgement<Id, PickExplanation<Id>> {
        let attempt = self.attempt(activation)?;
        let case = self.open(&attempt, Moment::Start)?;
        let pick = case.any_pick()?;
        let (mut ranked, mut refused, skipped) = (Vec::new(), Vec::new(), case.skipped_by(pick));
        case.for_each_candidate(pick, &mut |listed| match case.rank(pick, skipped, listed) {
            Ok(candidate) => ranked.push(candidate),
            Err(why) => refused.push((listed.id, why)),
        })?;
        ranked.sort_unstable_by(Ranked::order);
        refused.sort_by_key(|&(id, _)| id);
        let mut explanation = PickExplanation::new(None);
        for Ranked { listed: Listed { id, .. }, .. } in ranked {
            match explanation.picked.is_none().then(|| case.ask_game_about(id)) {
                Some(Ok(_)) => explanation.picked = Some(id),
                Some(Err(error)) => explanation.rejected.push((id, PickRejection::Refused(error))),
                None => explanation.rejected.push((id, PickRejection::Outranked)),
            }
        }
        explanation.rejected.append(&mut refused);
        Ok(explanation)
    }
}

impl<'a, Id: EntityId, G: Game> Case<'a, '_, '_, Id, G> {
    /// The game's checks and the line of sight cost the most, so they are called for the best
    /// candidate first.
    pub(super) fn pick(&self, pick: &Pick) -> Judgement<Id, EntityRef<Id>> {
        let quiet = Self { names_faults: false, numbers: self.numbers.clone(), ..*self };
        let skipped = self.skipped_by(pick);
        let mut best = SmallVec::<[Ranked<Id>; FIRST_BATCH + 1]>::new();
        let (mut batch, mut last_tried) = (FIRST_BATCH, None::<Ranked<Id>>);
        loop {
            self.for_each_candidate(pick, &mut |listed| {
                if let Ok(candidate) = quiet.rank(pick, skipped, listed)
                    && last_tried.is_none_or(|last| last.order(&candidate).is_lt())
                {
                    best.insert(
                        best.partition_point(|other| other.order(&candidate).is_lt()),
                        candidate,
                    );
                    best.truncate(batch);
                }
            })?;
            if let Some(picked) =
                best.iter().find_map(|candidate| quiet.ask_game_about(candidate.listed.id).ok())
            {
                return Ok(picked);
            }
            if best.len() < batch {
                return Err(ActivationError::NobodyToPick);
            }
            (batch, last_tried) = (batch * WIDENING, best.pop());
            best.clear();
        }
    }

    /// The intent aimed at the picked entity, or at its position if the policy needs a point.
    pub(super) fn aimed_at(&self, picked: &EntityRef<Id>) -> Intent<Id> {
        match self.entry.policy.needs_point {
            true => Intent {
                target: None,
                point: Some(ExactPoint::new(picked.state.position)),
                ..self.intent
            },
            false => Intent { target: Some(picked.id), point: None, ..self.intent },
        }
    }

    /// The rules that a pick adds to those of an activation.
    pub(super) fn check_pickable(
        &self,
        pick: &Pick,
        candidate: &EntityRef<Id>,
    ) -> Result<(), PickRejection<Id>> {
        if !pick.kinds.is_empty() && !pick.kinds.contains(&candidate.state.kind) {
            return Err(PickRejection::WrongKind);
        }
        if candidate.state.status.contains(Status::SPARED) && candidate.id != self.source.id {
            return Err(PickRejection::Spared);
        }
        self.check_target(candidate)?;
        Ok(self.check_target_requirement(candidate.id)?)
    }

    fn any_pick(&self) -> Judgement<Id, &'a Pick> {
        self.entry.listed_pick.as_ref().ok_or(ActivationError::NobodyToPick)
    }

    fn skipped_by(&self, pick: &Pick) -> Option<Id> {
        pick.skip_target.then(|| self.own_target()).flatten()
    }

    fn own_target(&self) -> Option<Id> {
        self.judge.pick_sources.target_of(self.judge.view.game, self.source.id)
    }

    fn find(&self, id: Id) -> Judgement<Id, EntityRef<Id>> {
        self.judge.view.find(id).ok_or(ActivationError::UnknownTarget(id))
    }

    fn ask_game_about(&self, id: Id) -> Judgement<Id, EntityRef<Id>> {
        let candidate = self.find(id)?;
        self.ask_game(&self.aimed_at(&candidate), Some(&candidate)).map(|()| candidate)
    }

    /// Applies every rule but the game's checks and the line of sight, and scores the candidate.
    fn rank(
        &self,
        pick: &Pick,
        skipped: Option<Id>,
        listed: Listed<Id>,
    ) -> Result<Ranked<Id>, PickRejection<Id>> {
        if skipped == Some(listed.id) {
            return Err(PickRejection::OwnTarget);
        }
        let candidate = self.find(listed.id)?;
        self.check_pickable(pick, &candidate)?;
        self.check_reach(&candidate)?;
        let (from, to, metric) = (&self.source.state, &candidate.state, self.metric());
        let distance = || f64::from(metric.distance(from.position, to.position, to.body_radius));
        let attribute = |name| {
            let value = self.judge.attribute(listed.id, name).filter(|value| !value.is_nan());
            value.ok_or(PickRejection::NoAttribute)
        };
        let score = match &pick.by {
            PickBy::First => 0.0,
            PickBy::Nearest => distance(),
            PickBy::Farthest => -distance(),
            PickBy::Random => self.registry.roll(listed.seat.unwrap_or_else(|| seat_of(listed.id))),
            PickBy::Aim => -metric.cosine(from.position, from.facing, to.position).unwrap_or(1.0),
            PickBy::Lowest(name) => attribute(name)?,
            PickBy::Highest(name) => -attribute(name)?,
        };
        // Adding 0 turns -0 into 0, so that the two tie.
        Ok(Ranked { score: score + 0.0, listed })
    }

    /// Calls `visit` once for each candidate, in no fixed order.
    fn for_each_candidate(&self, pick: &Pick, visit: &mut dyn FnMut(Listed<Id>)) -> Judgement<Id> {
        let (judge, policy, source) = (self.judge, &self.entry.policy, self.source);
        let mut seats = 0..;
        let mut next = |id, place| visit(Listed { id, place, seat: seats.next() });
        match &pick.from {
            PickFrom::Oneself => next(source.id, 0.0),
            PickFrom::Target => self.own_target().into_iter().for_each(|id| next(id, 0.0)),
            PickFrom::Threat => {
                judge.pick_sources.for_each_enemy(judge.view.game, source.id, &mut |id, threat| {
                    next(id, 0.0 - threat)
                });
            }
            PickFrom::Nearby => {
                let Ok(region) =
                    Region::sphere(source.state.position, self.longest_reach(), self.metric())
                else {
                    return Ok(());
                };
                let filter =
                    Filter::default().with_life(policy.life).with_layer_mask(policy.layer_mask);
                let mut nearby = |found: Found<Id>| {
                    visit(Listed { id: found.id, place: found.distance.into(), seat: None })
                };
                judge
                    .view
                    .world
                    .search(&Search::new(source.state.zone, region, filter), &mut nearby);
            }
            PickFrom::Provider(name) => {
                let query = Query::provider(source.id, name).without_limit().with_life(policy.life);
                let answer = match judge.providers {
                    Some(providers) => {
                        providers.run(&query, &judge.view, judge.view.game, |_| true)
                    }
                    None => Err(QueryError::UnknownProvider(name.clone())),
                };
                let answer =
                    answer.map_err(|error| ActivationError::ProviderFailed(error.to_string()))?;
                answer.ids().for_each(|id| next(id, 0.0));
            }
        }
        Ok(())
    }
}

/// An index finds entities in any order, so their rolls go by id.
fn seat_of(id: impl Hash) -> u64 {
    let mut sum = Checksum::default();
    id.hash(&mut sum);
    sum.finish()
}
