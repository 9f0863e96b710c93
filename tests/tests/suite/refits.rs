//! Changing a weapon in place, and everyone's approach at once.

use crate::support::*;

const SLOT: WeaponSlot = WeaponSlot::PRIMARY;

fn turret() -> Weapon {
    Weapon::new().with_turn_degrees_per_second(90.0).with_cooldown(secs(5.0))
}

fn options(turret: Weapon) -> TargetingOptions {
    TargetingOptions::default().with_weapon("turret", turret)
}

/// A turret that has turned a right angle, and fired.
fn aimed() -> Host<u64> {
    let mut host =
        populate(battle(options(turret())), [red(0.0).with_facing([0.0, -1.0, 0.0]), blue(5.0)]);
    host.targeting_mut().equip_named(1, SLOT, "turret").unwrap();
    host.targeting_mut().attach(1).unwrap();
    (0..4).for_each(|_| _ = host.tick(secs(0.5), &mut ()));
    host
}

#[test]
fn a_refit_keeps_the_name_angle_target_and_cooldown() {
    let mut host = aimed();
    let cooldown = host.targeting().cooldown_left(1, SLOT);
    host.targeting_mut().refit(1, SLOT, Some("turret"), turret().with_range(20.0)).unwrap();

    let attackers = host.targeting();
    assert_eq!(
        (attackers.weapon_name(1, SLOT), attackers.weapon(1, SLOT).unwrap().range()),
        (Some("turret"), 20.0)
    );
    assert_eq!(
        (attackers.turret_degrees(1, SLOT), attackers.targets(1, SLOT)),
        (Some(90.0), &[2][..])
    );
    assert!(attackers.cooldown_left(1, SLOT) == cooldown && cooldown > secs(3.0));
}

#[test]
fn only_numbers_of_its_own_outlast_a_new_config_and_a_save() {
    for (range, expected) in [(20.0, 20.0), (turret().range(), 7.0)] {
        let mut host = aimed();
        host.targeting_mut().refit(1, SLOT, Some("turret"), turret().with_range(range)).unwrap();
        let bytes = host.snapshot().to_bytes().unwrap();
        let mut config = HostConfig::default();
        config.targeting = Some(options(turret().with_range(7.0)));
        host.reconfigure(config).unwrap();
        assert_eq!(host.targeting().weapon(1, SLOT).unwrap().range(), expected);

        host.restore(&HostSnapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(host.targeting().weapon(1, SLOT).unwrap().range(), expected);
        assert_eq!(host.targeting().weapon_name(1, SLOT), Some("turret"));
    }
}

#[test]
fn a_bad_refit_changes_nothing() {
    let mut host = aimed();
    let before = host.checksum();
    let unknown = host.targeting_mut().refit(1, SLOT, Some("turet"), turret());
    assert_eq!(unknown, Err(TargetingError::UnknownWeapon("turet".into())));
    assert!(host.targeting_mut().refit(1, SLOT, None, turret().with_range(-1.0)).is_err());
    assert_eq!(host.checksum(), before);
}

#[test]
fn the_list_of_approaches_misses_nobody() {
    let builder = targeting_tests::fight::builder;
    for builder in [builder(), builder().orders_fn(|_, id, _| Some(id / 2))] {
        let (mut host, mut listed) = (builder.build().unwrap(), 0);
        for tick in 0..300 {
            targeting_tests::fight::play(&mut host, 3, tick);
            _ = host.targeting_mut().give_order(tick % 90, AttackOrder::on(tick % 7));
            let one_by_one =
                host.ids().into_iter().filter_map(|id| Some((id, host.approach(id, &())?)));
            assert_eq!(host.approaches(&()), Vec::from_iter(one_by_one));
            listed += host.approaches(&()).len();
        }
        assert!(listed > 300, "{listed}");
    }
}
