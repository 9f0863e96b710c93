//! Configs that cannot be applied.

use crate::support::*;

const RUNNING: &str = "
    threat.decay_per_second = 0.1
    targeting.weapons.bow = {}
    engagement.profiles.wolf = {}
    target_selection.enabled = true
    abilities.definitions.pray.cast_seconds = 5";

#[test]
fn a_refused_config_names_what_is_in_the_way_and_changes_nothing() {
    let mut host = host(RUNNING, [mob(0.0), player(1.0), mob(2.0)]);
    [3, 1].into_iter().for_each(|id| arm(&mut host, id, "bow"));
    host.engagement_mut().watch_as(3, "wolf").unwrap();
    host.report_damage(2, 1, 50.0).unwrap();
    host.tick(secs(1.0), &mut ());
    activate(&mut host, "pray", 2);
    (0..2).for_each(|_| _ = host.queue_activation(&Activation::new("pray", 1)).unwrap());
    events(&mut host);

    let state = |host: &Host<u64>| (host.checksum(), host.options_hash(), host.config().clone());
    let before = state(&host);
    for (text, message) in [
        ("[targeting]", "targeting.weapons.bow cannot be removed while 1 uses it"),
        ("[engagement]", "engagement.profiles.wolf cannot be removed while 3 uses it"),
        ("[abilities]", "abilities.definitions.pray cannot be removed while 2 uses it"),
        (
            "abilities = { queue_capacity = 1, definitions.pray = {} }",
            "queue_capacity is below the 2",
        ),
        ("target_selection.enabled = false", "target_selection.enabled is settled"),
        ("world.up_axis = 'y'", "world.up_axis is settled"),
        ("world.id = 3", "world.id is settled"),
        ("world.interest_radius = -1", "world: `interest_radius`"),
        ("targeting.weapons.bow.range = nan", "weapon `bow`: `range`"),
        ("targeting.weapons.bow.selector = 'weakest'", "no selector named `weakest`"),
        ("targeting.weapons.bow.expected_damage = 5", "`expected_damage` needs the health hook"),
        ("targeting.cooldown_stat_id = 2", "targeting.cooldown_stat_id needs"),
        ("abilities.definitions.pray.policy = 'none'", "ability `pray` uses the policy `none`"),
    ] {
        // A good change comes with each bad one, and must not be taken either.
        let error = host.reconfigure(config(&format!("threat.decay_per_second = 0.9\n{text}")));
        let error = error.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!((state(&host), events(&mut host)), (before.clone(), Vec::new()), "{text}");
    }
    assert!(host.queue_activation(&Activation::new("pray", 1)).is_ok());
}

#[test]
fn a_piece_cannot_be_added() {
    for (text, section) in [
        ("[threat]", "threat"),
        ("[targeting]", "targeting"),
        ("[engagement]", "engagement"),
        ("[abilities]", "abilities"),
        ("target_selection.enabled = true", "target_selection"),
    ] {
        let error = host("", []).reconfigure(config(text)).unwrap_err();
        assert!(matches!(error, ReconfigureError::Fixed { option, .. } if option == section));
    }
    assert_eq!(host("", []).reconfigure(config("[target_selection]\n[world]")), Ok(()));
}

#[test]
fn a_weapon_can_be_removed_once_not_even_a_corpse_holds_it() {
    let mut host = host("[targeting.weapons.bow]", [mob(0.0)]);
    arm(&mut host, 1, "bow");
    host.kill(1);
    assert!(host.reconfigure(config("[targeting]")).is_err());
    host.despawn(1);
    host.reconfigure(config("[targeting]")).unwrap();
    host.spawn(1, mob(0.0)).unwrap();
    let equipped = host.targeting_mut().equip_named(1, PRIMARY, "bow");
    assert_eq!(equipped, Err(TargetingError::UnknownWeapon("bow".into())));
}
