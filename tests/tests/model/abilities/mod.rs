//! A host with abilities, beside their model.

mod model;
mod operation;

use std::{collections::BTreeSet, fmt::Debug, iter, mem, time::Duration};

use model::{AbilityModel, Event, Step};
use operation::{IDS, NAMES, Operation, Request, SHARED, SLAY, Setup};
use targeting_hosting::*;
use targeting_tests::dice::Dice;

use crate::episodes::{self, Episode, Reached};

/// The game's state is the list of effects that have been applied.
type LoggingHost = Host<u64, Plain<Vec<Request>>>;

struct Casts {
    host: LoggingHost,
    effects: Vec<Request>,
    model: AbilityModel,
    /// By the host's events alone: the payloads of the casts that have started and not ended.
    open: BTreeSet<u64>,
}

fn build(setup: &Setup) -> LoggingHost {
    let builder = LoggingHost::builder().abilities(setup.options()).hostility(TeamHostility);
    let builder = builder.effect_fn(|effects, sim, cast| {
        effects.push(request_of(cast));
        if let Some(target) = cast.target.filter(|_| cast.ability == NAMES[SLAY]) {
            sim.kill(target);
        }
    });
    builder.build().unwrap()
}

fn request_of(cast: &Cast<'_, u64>) -> Request {
    let Subject::Entity(source) = cast.source else { panic!("no actor casts here") };
    Request {
        spell: NAMES.iter().position(|&name| name == cast.ability).unwrap(),
        source,
        target: cast.target,
        point: cast.point().map(|point| point[0] as u64),
        payload: cast.payload,
    }
}

fn modelled(event: HostEvent<u64>) -> Option<Event> {
    let cast = match event {
        HostEvent::Cast(CastEvent::Channelling { source, .. }) => {
            return Some(Event::Channelling(source));
        }
        HostEvent::Cast(cast) => cast,
        HostEvent::Died(id) => return Some(Event::Died(id)),
        HostEvent::Despawned(id) => return Some(Event::Despawned(id)),
        _ => return None,
    };
    let step = match cast {
        CastEvent::Started { resumed: true, .. } => Step::Resumed,
        CastEvent::Started { .. } => Step::Started,
        CastEvent::Failed { reason, .. } => Step::Failed(reason),
        _ => Step::Finished,
    };
    let (CastEvent::Started { source, ability, target, payload, .. }
    | CastEvent::Finished { source, ability, target, payload, .. }
    | CastEvent::Failed { source, ability, target, payload, .. }) = cast
    else {
        panic!("unexpected {cast:?}");
    };
    Some(Event::Cast { step, source, ability, target, payload })
}

impl Episode for Casts {
    type Operation = Operation;

    fn new(dice: &mut Dice) -> Self {
        let setup = Setup::draw(dice);
        let (host, model) = (build(&setup), AbilityModel::new(setup));
        Self { host, effects: Vec::new(), model, open: BTreeSet::new() }
    }

    fn options(&self) -> impl Debug {
        self.model.setup
    }

    fn draw(&self, dice: &mut Dice) -> Operation {
        Operation::draw(dice, &self.model.setup)
    }

    fn step(&mut self, operation: &Operation, reached: &mut Reached) {
        self.apply(operation, reached);
        self.compare_events(reached);
        assert_eq!(mem::take(&mut self.effects), mem::take(&mut self.model.effects));
        IDS.into_iter().for_each(|id| self.compare_unit(id));
    }
}

impl Casts {
    fn apply(&mut self, operation: &Operation, reached: &mut Reached) {
        let Self { host, effects, model, .. } = self;
        match *operation {
            Operation::Place { id, x, mana } => {
                let state = EntityState::npc(xy([x as f32, 0.0])).with_team(Team(id as u32 % 2));
                host.spawn(id, state).or_else(|_| host.update(id, |old| *old = state)).unwrap();
                host.set_attribute(id, "mana", mana as f64).unwrap();
                let unit = model.units.entry(id).or_default();
                (unit.x, unit.alive, unit.mana) = (x, true, mana);
            }
            Operation::Kill(id) => _ = (host.kill(id), model.kill(id)),
            Operation::Despawn(id) => _ = (host.despawn(id), model.despawn(id)),
            Operation::Hide { entity, observer } => {
                if host.hide(entity, observer).is_ok() {
                    model.hide(entity, observer);
                }
            }
            Operation::Activate(request) => {
                let (activation, expected) = (request.activation(), model.activate(request));
                assert_eq!(host.can_activate(&activation, effects), expected);
                assert_eq!(host.abilities_mut(effects).activate(&activation), expected);
                reached.note("activation", expected);
            }
            Operation::Queue(request) => {
                let queued = host.queue_activation(&request.activation());
                assert_eq!(queued.map(drop), model.enqueue(request));
            }
            Operation::Interrupt(id) => {
                assert_eq!(host.interrupt(id), model.fail(id, AbilityRefusal::Interrupted));
            }
            Operation::SetCooldown { id, name, left } => {
                let set = if SHARED.contains(&name) {
                    Simulation::set_shared_cooldown
                } else {
                    Simulation::set_cooldown
                };
                let outcome = set(host, id, name, Duration::from_millis(left));
                assert_eq!(outcome, model.set_cooldown(id, name, left));
                reached.note("setting", outcome);
            }
            Operation::Tick(dt) => {
                host.tick(Duration::from_millis(dt), effects);
                let results = iter::from_fn(|| host.poll_result()).map(|result| result.outcome);
                assert_eq!(results.collect::<Vec<_>>(), model.tick(dt));
            }
            Operation::Restore => {
                let saved = host.snapshot();
                *host = build(&model.setup);
                host.restore(&HostSnapshot::from_bytes(&saved.to_bytes().unwrap()).unwrap())
                    .unwrap();
                assert_eq!(host.snapshot(), saved);
            }
            Operation::HandOff(ref group) => {
                let mut group = group.clone();
                group.retain(|id| model.units.contains_key(id));
                let Export { handoff, mut dropped, .. } = host.export(group.clone()).unwrap();
                group.iter().for_each(|&id| _ = host.despawn(id));
                let arrived = Handoff::<u64>::from_bytes(&handoff.to_bytes().unwrap()).unwrap();
                host.import(&arrived, |id| id).unwrap();
                dropped.retain(|reference| reference.kind == ReferenceKind::Cast);
                let crossing = dropped.iter().map(|reference| (reference.from, reference.to));
                assert_eq!(crossing.collect::<Vec<_>>(), model.hand_off(&group));
                reached.note("dropped", dropped);
            }
        }
    }

    fn compare_events(&mut self, reached: &mut Reached) {
        let events: Vec<_> =
            iter::from_fn(|| self.host.poll_event()).filter_map(modelled).collect();
        assert_eq!(events, mem::take(&mut self.model.events));
        for event in events {
            let Event::Cast { step, payload, .. } = event else { continue };
            reached.note("event", step);
            if matches!(step, Step::Started | Step::Resumed) {
                assert!(self.open.insert(payload), "a cast started twice");
            } else {
                assert!(self.open.remove(&payload), "a cast ended that was not running");
            }
        }
        let running = IDS.into_iter().filter(|&id| self.host.casting(id).is_some());
        assert_eq!(running.count(), self.open.len(), "a cast ended with no event");
    }

    fn compare_unit(&self, id: u64) {
        let (host, unit) = (&self.host, self.model.units.get(&id).cloned().unwrap_or_default());
        assert_eq!(host.attribute(id, "mana").unwrap_or(0.0), unit.mana as f64);
        assert_eq!(
            NAMES.map(|name| host.cooldown_left(id, name)),
            [0, 1, 2, 3].map(|spell| self.model.time_until_ready(&unit, spell))
        );
        assert_eq!(
            SHARED.map(|name| host.shared_cooldown_left(id, name)),
            SHARED.map(|name| unit.cooldown(name))
        );
        assert_eq!(
            host.casting(id).map(|(cast, left)| (request_of(&cast), left.as_millis() as i64)),
            unit.cast.map(|cast| (cast.request, cast.left))
        );
    }
}

#[test]
fn abilities_agree_with_the_model() {
    let refusals = "Ok AlreadyCasting OnCooldown OnSharedCooldown NeedsPoint NeedsTarget \
        UnexpectedPoint UnexpectedTarget Hidden OutOfRange TooClose CannotPay";
    let steps = "Started Resumed Finished Interrupted SourceDead SourceNotFound TargetDead \
        TargetNotFound OutOfRange OnCooldown CannotPay";
    episodes::run::<Casts>(
        "abilities",
        &[
            ("activation", refusals),
            ("event", steps),
            ("setting", "Ok UnknownSource UnknownSharedCooldown"),
            ("dropped", "Cast"),
        ],
    );
}
