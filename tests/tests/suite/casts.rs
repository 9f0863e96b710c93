//! Cast times, shared cooldowns and their events. The model holds their order over random play.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hasher},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

use ActivationError::*;
use selection_core::ability_parts::{AbilityRegistry, ActivationQueue};
use serde_json::{Value, json};

use crate::support::*;

const SPELLS: &str = r#"
    policies.near = { range = 10, range_leeway = 1, finish_range_leeway = 3 }
    policies.ground = { needs_point = true }
    definitions.jab = { shared_cooldowns = { global = 0.5 } }
    definitions.storm = { policy = "ground", cast_seconds = 2 }
    [definitions.bolt]
    policy = "near"
    cast_seconds = 2
    cooldown_seconds = 5
    shared_cooldowns = { global = 1.5 }
    costs = [{ attribute = "mana", amount = 10 }]
"#;

fn spells() -> AbilityOptions {
    toml::from_str(SPELLS).unwrap()
}

/// Three with 100 mana each.
fn mages(builder: HostBuilder<u64>) -> Host<u64> {
    let mut host = populate(builder, [red(0.0), blue(5.0), blue(6.0)]);
    (1..=3).for_each(|id| host.set_attribute(id, "mana", 100.0).unwrap());
    host
}

/// Each effect kills its target.
fn lethal() -> HostBuilder<u64> {
    let kill = |_: &mut (), sim: &mut Simulation<u64>, cast: &Cast<'_, u64>| {
        cast.target.map(|target| sim.kill(target));
    };
    builder().abilities(spells()).effect_fn(kill)
}

fn bolt(source: u64, target: u64) -> Activation<u64> {
    Activation::new("bolt", source).on(target)
}

fn activate(host: &mut Host<u64>, activation: Activation<u64>) -> Result<(), ActivationError<u64>> {
    host.abilities_mut(&mut ()).activate(&activation)
}

fn tell(event: CastEvent<u64>) -> String {
    match event {
        CastEvent::Started { source, resumed: true, .. } => format!("{source} resumes"),
        CastEvent::Started { source, .. } => format!("{source} starts"),
        CastEvent::Finished { source, .. } => format!("{source} finishes"),
        CastEvent::Failed { source, reason, .. } => format!("{source} fails: {reason:?}"),
        other => format!("{other:?}"),
    }
}

fn story(host: &mut Host<u64>) -> Vec<String> {
    let tell = |event| match event {
        HostEvent::Cast(cast) => tell(cast),
        other => format!("{other:?}"),
    };
    events(host).into_iter().map(tell).collect()
}

#[test]
fn a_cast_pays_and_cools_down_only_when_it_finishes() {
    let mut host = mages(lethal());
    activate(&mut host, bolt(1, 2)).unwrap();
    assert_eq!(activate(&mut host, bolt(1, 3)), Err(AlreadyCasting("bolt".into())));
    host.tick(secs(1.75), &mut ());
    assert_eq!(
        host.casting(1).map(|(cast, left)| (cast.ability, left)),
        Some(("bolt", secs(0.25)))
    );
    assert_eq!(
        (host.attribute(1, "mana"), host.cooldown_left(1, "bolt")),
        (Some(100.0), secs(0.0))
    );
    host.tick(secs(0.25), &mut ());
    assert_eq!((host.attribute(1, "mana"), host.cooldown_left(1, "bolt")), (Some(90.0), secs(5.0)));
    assert_eq!(story(&mut host), ["1 starts", "1 finishes", "Died(2)"]);
}

#[test]
fn a_cast_is_judged_again_with_the_finishing_leeway() {
    for (x, ending, mana) in [(13.0, "1 finishes", 90.0), (13.5, "1 fails: OutOfRange", 100.0)] {
        let mut host = mages(builder().abilities(spells()));
        host.set_position(3, at(12.0)).unwrap();
        assert_eq!(activate(&mut host, bolt(1, 3)), Err(OutOfRange(12.0)));
        activate(&mut host, bolt(1, 2)).unwrap();
        host.set_position(2, at(x)).unwrap();
        host.tick(secs(2.0), &mut ());
        assert_eq!(story(&mut host), ["1 starts", ending]);
        assert_eq!(host.attribute(1, "mana"), Some(mana));
    }
}

#[test]
fn a_newcomer_with_the_targets_id_is_not_hit() {
    let mut host = mages(lethal());
    activate(&mut host, bolt(1, 2)).unwrap();
    host.despawn(2);
    host.spawn(2, blue(5.0)).unwrap();
    host.tick(secs(2.0), &mut ());
    assert_eq!(story(&mut host), ["1 starts", "Despawned(2)", "1 fails: TargetNotFound"]);
}

#[test]
fn instant_abilities_raise_events_only_when_asked() {
    for (asked, expected) in [(false, &[][..]), (true, &["1 starts", "1 finishes"])] {
        let mut host = mages(builder().abilities(spells().with_instant_events(asked)));
        activate(&mut host, Activation::new("jab", 1)).unwrap();
        activate(&mut host, Activation::new("jab", 1)).unwrap_err();
        assert_eq!(story(&mut host), expected);
    }
}

#[test]
fn a_shared_cooldown_starts_with_the_cast_and_can_be_set_and_cleared() {
    let mut host = mages(lethal());
    activate(&mut host, bolt(1, 2)).unwrap();
    assert!(host.interrupt(1) && !host.interrupt(1));
    let jab = || Activation::new("jab", 1);
    assert_eq!(activate(&mut host, jab()), Err(OnSharedCooldown("global".into(), secs(1.5))));
    host.set_shared_cooldown(1, "global", Duration::ZERO).unwrap();
    let outcomes = host.abilities_mut(&mut ()).activate_each(&jab(), &[2, 3], Payment::Once);
    assert_eq!((outcomes, host.shared_cooldown_left(1, "global")), (vec![Ok(()); 2], secs(0.5)));

    assert_eq!(
        host.set_shared_cooldown(1, "glob", TICK),
        Err(UnknownSharedCooldown("glob".into()))
    );
    assert_eq!(host.set_cooldown(1, "global", TICK), Err(UnknownAbility("global".into())));
    assert_eq!(host.set_cooldown(9, "jab", TICK), Err(UnknownSource(9)));
    assert_eq!(mages(builder()).set_cooldown(1, "jab", TICK), Err(Disabled));
}

#[test]
fn a_cooldown_comes_from_a_stat_unless_that_is_unusable() {
    let hasted = Ability::new().with_cooldown(secs(4.0)).with_cooldown_stat_id(7);
    let unstatted = || builder().abilities(spells().with_ability("rush", hasted.clone()));
    assert_names(unstatted().build(), "abilities.definitions.rush.cooldown_stat_id");
    for (stat, cooldown) in [(Some(1.5), 1.5), (None, 4.0), (Some(0.0), 4.0), (Some(f64::NAN), 4.0)]
    {
        let mut host = mages(
            unstatted()
                .stats_fn(move |_, lookup| stat.filter(|_| *lookup == StatLookup::new(1, 7))),
        );
        activate(&mut host, Activation::new("rush", 1)).unwrap();
        assert_eq!(host.cooldown_left(1, "rush"), secs(cooldown));
    }
}

#[test]
fn a_cast_whose_seam_or_effect_panics_ends_once_and_stops_no_other() {
    let fail_if = |is_due: bool| {
        if is_due {
            resume_unwind(Box::new("the game's own fault"));
        }
    };
    let builder = (builder().abilities(spells()))
        .visibility_fn(move |_, pair| {
            fail_if(pair.source_state.position == at(-1.0));
            true
        })
        .effect_fn(move |_, _, cast| fail_if(cast.source == Subject::Entity(2)));
    let mut host = mages(builder);
    for cast in [bolt(1, 2), bolt(2, 3), bolt(3, 1)] {
        activate(&mut host, cast).unwrap();
    }
    host.set_position(1, at(-1.0)).unwrap();
    events(&mut host);
    assert!(catch_unwind(AssertUnwindSafe(|| host.tick(secs(2.0), &mut ()))).is_err());
    host.tick(secs(2.0), &mut ());
    assert_eq!(story(&mut host), ["1 fails: Panicked", "2 finishes", "3 finishes"]);
    assert_eq!([1, 2, 3].map(|id| host.attribute(id, "mana").unwrap()), [100.0, 90.0, 90.0]);
}

#[test]
fn casts_work_without_a_host() {
    let pray = Ability::new().with_cast_time(secs(1.0)).with_cooldown_stat_id(7);
    let mut abilities = Abilities::new(spells().with_ability("pray", pray)).unwrap();
    let mut world: BTreeMap<u64, _> = (1..=4).map(|id| (id, red(0.0))).collect();
    let mut game = ();
    let mut caster = abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut game);
    (1..=4).for_each(|id| caster.activate(&Activation::new("pray", id)).unwrap());
    let saved = serde_json::to_string(&abilities.snapshot()).unwrap();
    abilities.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    abilities.kill(2);
    abilities.remove(3);
    abilities.set_cooldown(4, "pray", secs(9.0)).unwrap();
    abilities.set_shared_cooldown(1, "global", secs(9.0)).unwrap();
    abilities.advance(secs(1.0));
    assert_eq!(abilities.casting(1).map(|(_, left)| left), Some(Duration::ZERO));
    let seams = AbilitySeams::<_>::new().with_stats(&|_, _, stat| Some(stat.into()));
    abilities.caster(&mut world, seams, &mut game).run_queued();
    assert_eq!(
        drain(|| abilities.poll_event().map(tell)),
        ["2 fails: SourceDead", "3 fails: SourceNotFound", "1 finishes", "4 fails: OnCooldown"]
    );
    assert_eq!(abilities.cooldown_left(1, "pray"), secs(7.0));
    assert_eq!(abilities.shared_cooldown_left(1, "global"), secs(8.0));
}

#[test]
fn unread_events_are_bounded_without_a_host() {
    let options = spells().with_instant_events(true).with_max_unread_events(1);
    let (mut abilities, mut world) =
        (Abilities::new(options).unwrap(), BTreeMap::from([(1, red(0.0))]));
    let jab = Activation::new("jab", 1);
    abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut ()).activate(&jab).unwrap();
    (0..2).for_each(|_| abilities.advance(TICK));
    assert_eq!(drain(|| abilities.poll_event().map(tell)), ["Lost { count: 1 }", "1 finishes"]);
}

#[test]
fn a_handed_off_cast_goes_on_under_new_ids_unless_its_target_stays() {
    let (mut old, mut new) = (mages(lethal()), lethal().build().unwrap());
    for cast in [bolt(1, 2), bolt(2, 3)] {
        activate(&mut old, cast).unwrap();
    }
    old.tick(secs(1.0), &mut ());
    let Export { handoff, dropped, .. } = old.export([1, 2]).unwrap();
    let dropped: Vec<_> = dropped.iter().map(|cast| (cast.kind, cast.from, cast.to)).collect();
    assert_eq!(dropped, [(ReferenceKind::Cast, 2, 3)]);
    new.tick(secs(50.0), &mut ());
    new.import(&handoff, |id| id + 10).unwrap();
    assert_eq!(new.shared_cooldown_left(12, "global"), secs(0.5));
    new.tick(secs(1.0), &mut ());
    assert_eq!(story(&mut new), ["11 resumes", "11 finishes", "Died(12)"]);
}

#[test]
fn a_damaged_cast_is_refused_and_changes_nothing() {
    let mut host = mages(lethal());
    for cast in [bolt(1, 2), Activation::new("storm", 2).at(ORIGIN)] {
        activate(&mut host, cast).unwrap();
    }
    host.kill(3);
    let (before, handoff) = (host.snapshot(), host.export([1, 2, 3]).unwrap().handoff);
    for (path, value, fault) in [
        ("casts/0/ability", json!("blot"), "not defined"),
        ("casts/0/source", json!(2), "two casts"),
        ("casts/0/source", json!(3), "a corpse is casting"),
        ("casts/1/point/0", json!(f32::NAN.to_bits()), "point is out of range"),
        ("shared_cooldowns/0/name", json!("glob"), "shared cooldown is not defined"),
        (
            "casts/0/step",
            json!({"Channelling": {"ticks_left": 0, "interval": 1}}),
            "ticks are out of range",
        ),
        (
            "recharges",
            json!([{"cooldown": 99, "further": 1, "period": 1}]),
            "belong to no cooldown",
        ),
        ("casts/0/target", json!(9), "bad snapshot"),
        ("shared_cooldowns/0/entity", json!(9), "bad snapshot"),
    ] {
        let damage = |mut saved: Value| {
            *saved.pointer_mut(&format!("/V3/abilities/V3/{path}")).unwrap() = value.clone();
            saved
        };
        assert_names(host.restore(&serde_json::from_value(damage(json!(before))).unwrap()), fault);
        let handoff: Handoff<u64> = serde_json::from_value(damage(json!(handoff))).unwrap();
        assert_names(host.import(&handoff, |id| id + 10), fault);
        assert_eq!(host.snapshot(), before);
    }
}

#[test]
fn the_state_hash_follows_the_state_and_not_its_history() {
    type Step<'a> = &'a dyn Fn(&mut Abilities<u64>);
    let hash = |steps: &[Step<'_>]| {
        let mut abilities = Abilities::new(spells()).unwrap();
        steps.iter().for_each(|step| step(&mut abilities));
        let (blank, queue) =
            (AbilityRegistry::new(&spells()).unwrap(), ActivationQueue::new(&spells()));
        let (registry, queue) = blank.restored(&queue, &abilities.snapshot()).unwrap();
        let mut hasher = DefaultHasher::new();
        registry.hash_state(&mut hasher);
        queue.hash_state(&mut hasher);
        hasher.finish()
    };
    let cool =
        |name| move |abilities: &mut Abilities<u64>| abilities.set_cooldown(1, name, TICK).unwrap();
    let storm = |x, payload, is_queued| {
        move |abilities: &mut Abilities<u64>| {
            let (mut world, mut game) = (BTreeMap::from([(1, red(0.0))]), ());
            let mut caster = abilities.caster(&mut world, AbilitySeams::<_>::new(), &mut game);
            let storm = Activation::new("storm", 1).at(at(x)).with_payload(payload);
            let outcome = if is_queued {
                caster.queue_activation(&storm).map(drop)
            } else {
                caster.activate(&storm)
            };
            outcome.unwrap();
        }
    };
    assert_eq!(hash(&[&cool("jab"), &cool("bolt")]), hash(&[&cool("bolt"), &cool("jab")]));
    let mut hashes = vec![hash(&[]), hash(&[&cool("jab")]), hash(&[&cool("bolt")])];
    hashes.push(hash(&[&|abilities| abilities.set_shared_cooldown(1, "global", TICK).unwrap()]));
    for is_queued in [false, true] {
        hashes.extend(
            [(0.0, 0), (1.0, 0), (0.0, 1)]
                .map(|(x, payload)| hash(&[&storm(x, payload, is_queued)])),
        );
    }
    hashes.sort_unstable();
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn the_keys_load_in_pascal_case_and_are_written_back() {
    let loaded: HostConfig = serde_json::from_value(json!({
        "World": { "PlanarQueries": true },
        "Abilities": {
            "InstantEvents": true,
            "MaxUnreadEvents": 5.0,
            "Policies": { "aim": { "NeedsPoint": true, "RangeLeeway": 1, "FinishRangeLeeway": 2 } },
            "Definitions": {
                "spell": { "CastSeconds": 2, "SharedCooldowns": { "global": 1 }, "CooldownStatId": 7 },
            },
        },
    }))
    .unwrap();
    let aim = AbilityPolicy::new().with_needs_point(true).with_range_leeway(1.0);
    let spell = Ability::new().with_cast_time(secs(2.0)).with_shared_cooldown("global", secs(1.0));
    let built = (AbilityOptions::default().with_instant_events(true).with_max_unread_events(5))
        .with_policy("aim", aim.with_finish_range_leeway(2.0))
        .with_ability("spell", spell.with_cooldown_stat_id(7));
    assert_eq!(loaded.abilities, Some(built));
    assert_eq!(loaded.world, Some(WorldOptions::default().with_planar_queries(true)));
    assert_eq!(toml::from_str(&toml::to_string(&loaded).unwrap()), Ok(loaded.clone()));
    assert_eq!(ron::from_str(&ron::to_string(&loaded).unwrap()), Ok(loaded));
    assert_eq!(Ability::new().with_cooldown_stat_id(0), Ability::new());
}

#[test]
fn an_abilitys_id_never_changes() {
    assert_eq!(json!(AbilityId::of("a")), json!(0xaf63_dc4c_8601_ec8c_u64));
    let host = mages(lethal());
    assert_eq!(
        ["jab", "jib"].map(|name| host.ability_name(AbilityId::of(name))),
        [Some("jab"), None]
    );
}

/// `CastEvent::Started` sets the size of every event that a host queues.
#[test]
fn a_hosts_events_stay_small() {
    assert!(size_of::<HostEvent<u64>>() <= 80);
}

#[test]
fn a_policy_can_count_the_sources_radius_and_hit_a_missile() {
    let plain = AbilityPolicy::default().with_range(3.0).with_targets([Affinity::Hostile]);
    let verdict = |policy| {
        let options = AbilityOptions::default()
            .with_policy("aim", policy)
            .with_ability("zap", Ability::default().with_policy("aim"));
        let missile = EntityState::new(Kind::Projectile, at(7.0)).with_team(Team(1));
        let mut host = populate(
            battle(Default::default()).abilities(options),
            [red(0.0).with_body_radius(6.0), missile],
        );
        host.abilities_mut(&mut ()).activate(&Activation::new("zap", 1).on(2))
    };
    assert_eq!(verdict(plain.clone()), Err(ActivationError::WrongAffinity(Affinity::Neutral)));
    assert_eq!(
        verdict(plain.clone().with_non_combatants(true)),
        Err(ActivationError::OutOfRange(7.0))
    );
    assert_eq!(verdict(plain.with_non_combatants(true).with_count_own_radius(true)), Ok(()));
}

#[test]
fn a_running_cast_is_in_the_checksum_and_in_a_checkpoint() {
    let slow = Ability::default().with_cast_time(secs(1.0));
    let mut host = populate(
        builder().abilities(AbilityOptions::default().with_ability("slow", slow)),
        [red(0.0)],
    );
    let idle = host.checksum();
    host.abilities_mut(&mut ()).activate(&Activation::new("slow", 1)).unwrap();
    let (checkpoint, casting) = (host.checkpoint(), host.checksum());
    assert_ne!(casting, idle);
    let finish = |host: &mut Host<u64>| {
        host.tick(secs(1.0), &mut ());
        events(host).pop()
    };
    let first = finish(&mut host);
    host.rewind(&checkpoint).unwrap();
    assert_eq!((host.checksum(), events(&mut host)), (casting, vec![]));
    assert!(first.is_some() && finish(&mut host) == first);
}
