//! What each release has stored still opens whole.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use targeting_tests::{
    dungeon::{self, Sides},
    fight, siege,
};

use crate::support::*;

/// Opens both encodings of a committed fixture, and checks that nothing in it was lost.
fn open<T: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str) -> T {
    let read = |extension| {
        std::fs::read(format!("{}/fixtures/{name}.{extension}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let value: T = serde_json::from_slice(&read("json")).unwrap();
    assert_eq!(postcard::from_bytes::<T>(&read("postcard")).unwrap(), value);
    // It is written in the present version, which must hold all of it.
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_allocvec(&value).unwrap()).unwrap(), value);
    value
}

macro_rules! reopen {
    ($config:expr, $($name:literal: $service:ident from $section:ident,)*) => {
        let config: HostConfig = toml::from_str($config).unwrap();
        $(
            let mut service = $service::<u64>::new(config.$section.unwrap()).unwrap();
            let (empty, saved) = (service.snapshot(), open($name));
            service.restore(&saved).unwrap();
            assert_eq!(service.snapshot(), saved);
            assert_ne!(saved, empty);
        )*
    };
}

#[test]
fn each_services_first_format_still_opens_whole() {
    reopen! {
        fight::CONFIG,
        "threat-v1": ThreatTables from threat,
        "attackers-v1": Attackers from targeting,
        "selections-v1": Selections from target_selection,
        "abilities-v1": Abilities from abilities,
    }
}

/// Selections are still in their first format, and engagement is new in its first.
#[test]
fn each_services_format_of_the_second_release_still_opens_whole() {
    reopen! {
        siege::CONFIG,
        "threat-v2": ThreatTables from threat,
        "attackers-v2": Attackers from targeting,
        "engagement-v1": Engagement from engagement,
        "abilities-v2": Abilities from abilities,
    }
}

#[test]
fn a_hosts_first_format_still_opens_whole() {
    let (mut host, saved) = (fight::host(), open("host-v1"));
    host.restore(&saved).unwrap();
    assert_eq!(host.snapshot(), saved);
    assert_eq!(HostSnapshot::from_bytes(include_bytes!("../../fixtures/host-v1.bytes")), Ok(saved));

    let mut other = fight::host();
    other.import(&open::<Handoff<u64>>("handoff-v1"), |id| id).unwrap();
    assert_eq!(other.ids(), host.ids());
    for id in host.ids() {
        assert_eq!(other.threat().ranked(id).len(), host.threat().ranked(id).len());
        assert_eq!(other.selection().last_target_of(id), host.selection().last_target_of(id));
    }
}

#[test]
fn a_hosts_second_format_still_opens_whole() {
    let (mut host, saved) = (siege::host(), open("host-v2"));
    host.restore(&saved).unwrap();
    assert_eq!(host.snapshot(), saved);
    assert_eq!(HostSnapshot::from_bytes(include_bytes!("../../fixtures/host-v2.bytes")), Ok(saved));

    let (mut other, handoff) = (siege::host(), open("handoff-v2"));
    other.import(&handoff, |id: u64| id).unwrap();
    assert_eq!(Handoff::from_bytes(include_bytes!("../../fixtures/handoff-v2.bytes")), Ok(handoff));
    assert_eq!(other.ids(), host.ids());
    for id in host.ids() {
        let describe = |host: &Host<u64>| {
            let (targeting, engagement) = (host.targeting(), host.engagement());
            let cast = host.casting(id).map(|(cast, left)| (cast.ability.to_owned(), left));
            let orders = (targeting.order_of(id), targeting.stance_of(id));
            (
                sources(host, id),
                orders,
                engagement.pack_of(id).to_vec(),
                engagement.home_of(id),
                cast,
            )
        };
        assert_eq!(describe(&other), describe(&host));
    }
}

#[test]
fn the_second_fixture_holds_each_kind_of_new_state() {
    let text = include_str!("../../fixtures/host-v2.json");
    for name in [
        "Fighting",
        "Returning",
        "LingersUntil",
        "guard",
        "ReturnFire",
        "HoldFire",
        "Named",
        "Own",
        "Turning",
        "OutOfReach",
        "Gated",
        "blizzard",
        "global",
        "otherwise",
    ] {
        assert!(text.contains(&format!("\"{name}\"")), "no {name}");
    }
    for filled in
        ["packs\":[[", "casts\":[{", "last_table\":[[", "post\":{", "order\":{", "fogged\":true"]
    {
        assert!(text.contains(filled), "no {filled}");
    }
}

#[test]
fn each_format_of_the_third_release_still_opens_whole() {
    reopen! {
        dungeon::CONFIG,
        "threat-v3": ThreatTables from threat,
        "engagement-v2": Engagement from engagement,
        "attackers-v3": Attackers from targeting,
        "abilities-v3": Abilities from abilities,
    }
    let host = || dungeon::builder(Sides::Own).build().unwrap();
    let (mut restored, saved) = (host(), open("host-v3"));
    restored.restore(&saved).unwrap();
    assert_eq!(restored.snapshot(), saved);
    assert_eq!(HostSnapshot::from_bytes(include_bytes!("../../fixtures/host-v3.bytes")), Ok(saved));

    let (mut other, handoff) = (host(), open("handoff-v3"));
    other.import(&handoff, |id: u64| id).unwrap();
    assert_eq!(Handoff::from_bytes(include_bytes!("../../fixtures/handoff-v3.bytes")), Ok(handoff));
    assert_eq!(other.ids(), restored.ids());
    for id in restored.ids() {
        let describe = |host: &Host<u64>| {
            let status = host.entity(id).map(|state| state.status);
            (
                status,
                sources(host, id),
                host.engagement().state_of(id),
                host.engagement().kill_credit(id),
            )
        };
        assert_eq!(describe(&other), describe(&restored));
    }
}

#[test]
fn a_fight_that_waits_for_a_charm_to_end_still_opens() {
    let (mob, tank) = (1, 2);
    let mut host = builder().config(HostConfig::mmo()).build().unwrap();
    host.restore(&open("charmed-v3")).unwrap();
    host.update(mob, |state| state.owner = None).unwrap();
    assert_eq!(host.threat().threat(mob, tank), 100.0);
}

#[test]
fn the_third_fixture_holds_each_kind_of_new_state() {
    let text = include_str!("../../fixtures/host-v3.json");
    let extras =
        "Status Orphan PairRelation LastHome Charmed PausedAt EnteredCombatAt Contact Participant";
    for name in
        extras.split(' ').chain("FirstPlayer LastHitter EnemyFell Hit Unconfirmed flags WindingUp Defend Channelling further".split(' '))
    {
        assert!(text.contains(&format!("\"{name}\"")), "no {name}");
    }
}
