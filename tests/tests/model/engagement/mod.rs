//! A host with threat and engagement beside the model, which checks in every tick.

mod model;

use std::{fmt::Debug, time::Duration};

use targeting_hosting::{Status, ThreatOutcome, WatcherProfile, prelude::*};
use targeting_tests::dice::Dice;

use self::model::{DUELLISTS, EVERYONE, LINGER, MELEE_RANGE, MOBS, Model, PACK, PET, TRUCE};
use crate::episodes::{self, Episode, Reached};

#[derive(Debug)]
enum Operation {
    Move(u64, f32),
    WalkHome(u64),
    Hit { attacker: u64, victim: u64, damage: f64 },
    Kill(u64),
    Revive(u64),
    SendHome(u64),
    Sap(u64, bool),
    Tick(Duration),
}

struct Zone {
    host: Host<u64>,
    model: Model,
}

impl Episode for Zone {
    type Operation = Operation;

    /// Only loners notice and give up, and only the pack drops, so that the order of one tick's notices decides nothing.
    fn new(dice: &mut Dice) -> Self {
        let mut profile = || {
            WatcherProfile::default()
                .with_help_radius(dice.pick(&[0.0, 8.0, 15.0]))
                .with_help_delay(Duration::from_millis(dice.pick(&[0, 300])))
                .with_leash_radius(dice.pick(&[10.0, 30.0]))
                .with_leash_follows_hits(dice.one_in(2))
                .with_evades(dice.one_in(2))
                .with_share_enemies(dice.one_in(2))
                .with_answers_calls(!dice.one_in(4))
        };
        let (pack, loner) = (
            profile().with_drop_radius(25.0),
            profile().with_notice_radius(5.0).with_give_up(Duration::from_secs(1)),
        );
        let pack =
            if dice.one_in(2) { pack.with_drop_after(Duration::from_millis(1500)) } else { pack };
        let options = EngagementOptions::default()
            .with_truce(TRUCE)
            .with_check_interval(Duration::ZERO)
            .with_combat_linger(LINGER)
            .with_profile("pack", pack)
            .with_profile("loner", loner);
        let name = |id| if PACK.contains(&id) { "pack" } else { "loner" };
        let mut model = Model::new(|id| options.profile(name(id)).unwrap().clone());
        let threat = ThreatOptions::default()
            .with_decay_per_second(0.0)
            .with_first_seen_bonus(0.0)
            .with_melee_margin(1.0)
            .with_ranged_margin(1.0)
            .with_melee_range(MELEE_RANGE);
        let mut host = Host::<u64>::builder().threat(threat).engagement(options).build().unwrap();
        for id in 0..EVERYONE {
            model.entity(id).x = dice.below(60) as f32;
            let at = [model.entity(id).x, 0.0, 0.0];
            let state = match id {
                ..MOBS => EntityState::npc(at),
                PET => EntityState::npc(at).with_owner(PET + 1),
                _ => EntityState::player(at),
            };
            host.spawn(id, state).unwrap();
        }
        (0..MOBS).for_each(|id| host.engagement_mut().watch_as(id, name(id)).unwrap());
        host.engagement_mut().link_pack(&PACK).unwrap();
        host.set_pair_relation(DUELLISTS[0], DUELLISTS[1], Some(Relation::Hostile)).unwrap();
        Self { host, model }
    }

    fn options(&self) -> impl Debug {
        self.host.engagement().options()
    }

    fn draw(&self, dice: &mut Dice) -> Operation {
        let (mob, enemy, anyone) =
            (dice.below(MOBS), PET + dice.below(EVERYONE - PET), dice.below(EVERYONE));
        let damage = dice.between(1.0, 100.0).into();
        match dice.below(28) {
            0..4 => Operation::Move(anyone, dice.below(60) as f32),
            4..8 => Operation::WalkHome(mob),
            8..11 => Operation::Hit { attacker: enemy, victim: mob, damage },
            11 => Operation::Hit { attacker: mob, victim: enemy, damage },
            12 => Operation::Kill(anyone),
            13..16 => Operation::Revive(anyone),
            16 => Operation::SendHome(mob),
            17 | 18 => Operation::Sap(mob, dice.one_in(4)),
            19 => Operation::Hit {
                attacker: dice.pick(&DUELLISTS),
                victim: dice.pick(&DUELLISTS),
                damage,
            },
            20 => Operation::Hit { attacker: anyone, victim: dice.below(EVERYONE), damage },
            _ => Operation::Tick(Duration::from_millis(dice.pick(&[50, 100, 400]))),
        }
    }

    fn step(&mut self, operation: &Operation, reached: &mut Reached) {
        let Self { host, model } = self;
        match *operation {
            Operation::Move(id, x) => model.entity(id).x = x,
            Operation::WalkHome(id) => model.entity(id).x = model.mobs[&id].home,
            Operation::Hit { attacker, victim, damage } => {
                let evades =
                    host.report_damage(attacker, victim, damage) == Ok(ThreatOutcome::Evaded);
                assert_eq!(evades, model.hit(attacker, victim, damage));
            }
            Operation::Kill(id) if host.kill(id) => {
                if id < MOBS && !model.entity(id).table.is_empty() {
                    let credit = host.engagement().kill_credit(id).unwrap();
                    let damage =
                        credit.participants.iter().map(|it| (it.entity, it.damage)).collect();
                    let fallen = model.entity(id).clone();
                    assert_eq!(
                        (credit.opener, credit.killer, damage),
                        (fallen.opener, fallen.last_hitter, fallen.damage)
                    );
                }
                model.kill(id);
            }
            Operation::Kill(id) => assert!(model.entity(id).is_dead),
            Operation::Revive(id) => {
                assert_eq!(host.revive(id), std::mem::take(&mut model.entity(id).is_dead))
            }
            Operation::SendHome(id) => {
                host.engagement_mut().send_home(id);
                model.send_home(id);
            }
            Operation::Sap(id, is_on) => {
                host.set_status(id, if is_on { Status::UNAWARE } else { Status::empty() }).unwrap();
                model.sap(id, is_on);
            }
            Operation::Tick(dt) => {
                host.tick(dt, &mut ());
                model.tick(dt);
            }
        }
        host.set_positions((0..EVERYONE).map(|id| (id, [model.entity(id).x, 0.0, 0.0]))).unwrap();
        model.note_combat();
        self.compare(reached);
    }
}

impl Zone {
    fn compare(&mut self, reached: &mut Reached) {
        let Self { host, model } = self;
        for id in 0..EVERYONE {
            let mut table = model.entity(id).table.clone();
            table.sort_by(|one, other| other.1.total_cmp(&one.1));
            let real: Vec<_> =
                host.threat().ranked(id).iter().map(|line| (line.source, line.threat)).collect();
            assert_eq!(real, table, "the table of {id}");
            let (engagement, mob) = (host.engagement(), model.mobs.get(&id));
            assert_eq!(engagement.state_of(id), mob.map(|mob| mob.state), "the state of {id}");
            let home =
                mob.filter(|mob| mob.state != WatcherState::Idle).map(|mob| [mob.home, 0.0, 0.0]);
            assert_eq!(engagement.home_of(id), home, "the home of {id}");
            assert_eq!(engagement.is_in_combat(id), model.is_in_combat(id), "the combat of {id}");
        }
        while let Some(event) = host.poll_event() {
            if let HostEvent::Engagement(event) = event {
                reached.note("event", event);
            }
        }
    }
}

#[test]
fn engagement_agrees_with_the_model() {
    let events =
        "Noticed Provoked Called Pack Told Leashed GaveUp NoEnemies ArrivedHome Died LeftCombat";
    episodes::run::<Zone>("engagement", &[("event", events)]);
}
