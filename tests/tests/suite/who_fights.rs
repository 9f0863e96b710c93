//! Whatever happens to zones, sight and sides, every piece ends up with one answer.

use std::collections::BTreeSet;

use crate::support::*;

const IDS: u64 = 12;

/// The game's state, which its seams read.
#[derive(Default)]
struct Realm {
    /// Each observer, with an entity that it cannot see.
    fog: BTreeSet<(u64, u64)>,
    allies: BTreeSet<(Team, Team)>,
    /// Each attack and cast, and whether its source saw its target in its zone at that moment.
    deeds: Vec<bool>,
}

impl Realm {
    fn sees(&self, sim: &Simulation<u64>, observer: u64, entity: u64) -> bool {
        let zone = |id| sim.entity(id).unwrap().zone;
        let is_unseen =
            self.fog.contains(&(observer, entity)) || sim.world().is_hidden(entity, observer);
        observer == entity || (zone(observer) == zone(entity) && !is_unseen)
    }

    fn are_friends(
        &self,
        (one, ours): (u64, EntityState<u64>),
        (other, theirs): (u64, EntityState<u64>),
    ) -> bool {
        let teams = (ours.team.unwrap(), theirs.team.unwrap());
        ours.owner.unwrap_or(one) == theirs.owner.unwrap_or(other)
            || teams.0 == teams.1
            || self.allies.contains(&teams)
    }
}

type Net = Harness<u64, Plain<Realm>>;

fn start(dice: &mut Dice) -> Net {
    let threat = ThreatOptions::default().with_classic_margins().with_drive_targeting(true);
    let selection = TargetSelectionOptions::default()
        .with_reveal_targets(true)
        .with_reveal_threat_targets(true);
    let builder = Host::<u64, Plain<Realm>>::builder()
        .threat(threat.with_max_sight_checks_per_tick(dice.pick(&[3, 4096])))
        .targeting(TargetingOptions::default().with_cooldown(secs(0.2)))
        .target_selection(
            selection
                .with_drive_auto_attack(true)
                .with_max_reveal_checks_per_tick(dice.pick(&[2, 9999])),
        )
        .abilities(AbilityOptions::default().with_ability("bolt", Ability::new()))
        .visibility_fn(|realm: &Realm, pair| !realm.fog.contains(&(pair.source, pair.target)))
        .hostility_fn(|realm: &Realm, pair| {
            let are_friends = realm
                .are_friends((pair.source, pair.source_state), (pair.target, pair.target_state));
            if are_friends { Relation::Friendly } else { Relation::Hostile }
        })
        .action_fn(|realm, sim, attack| {
            realm.deeds.push(realm.sees(sim, attack.attacker, attack.target));
            sim.report_damage(attack.attacker, attack.target, 10.0).unwrap();
        })
        .effect_fn(|realm, sim, cast| {
            if let (Subject::Entity(source), Some(target)) = (cast.source, cast.target) {
                realm.deeds.push(realm.sees(sim, source, target));
            }
        });
    let unit = |id| EntityState::npc(dice.point(4.0)).with_team(Team(id as u32 % 4));
    let mut net = Harness::new(populate(builder, (1..=IDS).map(unit)));
    for id in 1..=IDS {
        net.host_mut().targeting_mut().attach(id).unwrap();
        net.join(id, TICK, &Realm::default()).unwrap();
    }
    net
}

fn stir(net: &mut Net, realm: &mut Realm, dice: &mut Dice) {
    let [one, other] = [(); 2].map(|()| 1 + dice.below(IDS));
    let [ours, theirs] = [(); 2].map(|()| Team(dice.below(4) as u32));
    let host = net.host_mut();
    match dice.below(12) {
        0 => host.update(one, |state| state.zone = Zone(dice.one_in(3).into())).unwrap(),
        1 => host.update(one, |state| state.team = Some(ours)).unwrap(),
        2 => host.update(one, |state| state.owner = dice.one_in(2).then_some(other)).unwrap(),
        3 | 4 => _ = host.unhide(one, other) || host.hide(one, other).is_ok(),
        5 | 6 => _ = realm.fog.remove(&(one, other)) || realm.fog.insert((one, other)),
        7 if dice.one_in(3) => {
            realm.allies = BTreeSet::from([(ours, theirs), (theirs, ours)]);
            host.report_diplomacy();
        }
        8 => _ = host.queue_activation(&Activation::new("bolt", one).on(other)),
        9 => _ = net.client_mut(one).unwrap().select(other),
        _ => _ = net.step(TICK, realm),
    }
}

#[test]
fn once_it_settles_nothing_names_the_unseen_and_no_table_holds_a_friend() {
    let mut checked = [0; 4];
    for seed in 0..40 {
        let (mut dice, mut realm) = (Dice::new(seed), Realm::default());
        let mut net = start(&mut dice);
        for _ in 0..5 {
            (0..60).for_each(|_| stir(&mut net, &mut realm, &mut dice));
            // With the weapons stopped, only sweeps can put the tables right.
            (1..=IDS).for_each(|id| _ = net.host_mut().targeting_mut().detach(id));
            (0..IDS).for_each(|_| _ = net.step(TICK, &mut realm));
            assert!(net.settle(TICK, &mut realm));

            let host = net.host();
            let placed = |id| (id, host.entity(id).unwrap());
            for id in 1..=IDS {
                let hated = host.threat().target(id);
                let selected = host.selection().last_target_of(id);
                let revealed: Vec<_> =
                    net.client(id).unwrap().revealed().flat_map(<[u64; 2]>::from).collect();
                for (kind, named) in
                    [hated.as_slice(), selected.as_slice(), &revealed].into_iter().enumerate()
                {
                    assert!(
                        named.iter().all(|&other| realm.sees(host, id, other)),
                        "seed {seed}, {id}, kind {kind}"
                    );
                    checked[kind] += named.len();
                }
                for source in sources(host, id) {
                    assert!(
                        !realm.are_friends(placed(id), placed(source)),
                        "seed {seed}: {id} hates {source}"
                    );
                    assert_eq!(placed(id).1.zone, placed(source).1.zone);
                }
            }
            (1..=IDS).for_each(|id| _ = net.host_mut().targeting_mut().attach(id));
        }
        assert!(!realm.deeds.contains(&false), "seed {seed}");
        checked[3] += realm.deeds.len();
    }
    assert!(checked.iter().all(|&count| count > 200), "{checked:?}");
}
