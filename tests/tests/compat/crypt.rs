//! A party clears a pack with crowd control, written against the service traits: a sap, a sheep, a charm, a feign
//! death, a save in the middle, loot, and a duel afterwards.

use std::{error::Error, time::Duration};

use targeting_hosting::{
    HostSnapshot, Status, ThreatOutcome, mock::MockServices, prelude::*, services::*,
};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const NAMES: [&str; 7] = ["tank", "mage", "rogue", "lich", "ghoul", "acolyte", "skeleton"];
const TANK: usize = 0;
const MAGE: usize = 1;
const ROGUE: usize = 2;
const LICH: usize = 3;
const GHOUL: usize = 4;
const ACOLYTE: usize = 5;
const SKELETON: usize = 6;
const ASLEEP: Status = Status::STUNNED.union(Status::UNAWARE).union(Status::SPARED);

const CONFIG: &str = r#"
    threat = { healing_skips_players = true }
    targeting = { range = 10, sources = ["forced", "order", "threat"], auto_attach_players = true }

    [engagement]
    auto_watch_npcs = true
    give_up_seconds = 2
    evades = true
    share_enemies = true
    truce_seconds = 2
    combat_linger_seconds = 1
"#;

struct Crypt {
    host: Host<usize>,
    log: Vec<String>,
}

fn new_host() -> Fallible<Host<usize>> {
    let builder = Host::builder().config(toml::from_str(CONFIG)?);
    Ok(builder
        .action_fn(|_, sim, attack| _ = strike(sim, attack.attacker, attack.target))
        .build()?)
}

/// Says whether it did damage.
fn strike(fight: &mut impl CombatService<usize>, attacker: usize, victim: usize) -> bool {
    fight.report_damage(attacker, victim, 10.0).is_ok_and(|hit| hit != ThreatOutcome::Evaded)
}

fn feign_death(
    fight: &mut (impl EntityService<usize> + CombatService<usize>),
    id: usize,
) -> Fallible {
    fight.set_status(id, Status::UNTARGETABLE)?;
    fight.leave_fight(id);
    Ok(())
}

impl Crypt {
    /// Lets some seconds pass, and logs who attacked whom in the last one and who is in combat.
    fn scene(&mut self, title: &str, seconds: u32) {
        let mut attacks = Vec::new();
        for _ in 0..seconds {
            attacks.clear();
            self.host.tick(Duration::from_secs(1), &mut ());
            while let Some(event) = self.host.poll_event() {
                if let HostEvent::Attack(AttackEvent::Attacked(attack)) = event {
                    attacks.push(format!("{} > {}", NAMES[attack.attacker], NAMES[attack.target]));
                }
            }
        }
        attacks.sort();
        let fighters = (0..NAMES.len()).filter(|&id| self.host.engagement().is_in_combat(id));
        let fighters: Vec<_> = fighters.map(|id| NAMES[id]).collect();
        self.log.push(format!("{title}: {attacks:?}, in combat {fighters:?}"));
    }

    fn loot(&mut self, mob: usize) -> Fallible {
        self.host.kill(mob);
        let credit = self.host.engagement().kill_credit(mob).ok_or("nobody fought it")?;
        let shares: Vec<_> =
            credit.participants.iter().map(|it| (NAMES[it.entity], it.damage)).collect();
        let [tag, killer] =
            [credit.first_player, credit.killer].map(|id| id.map_or("nobody", |id| NAMES[id]));
        self.log
            .push(format!("{} dies: tagged by {tag}, killed by {killer}, {shares:?}", NAMES[mob]));
        Ok(())
    }
}

fn play() -> Fallible<Vec<String>> {
    let mut crypt = Crypt { host: new_host()?, log: Vec::new() };
    for id in TANK..=ROGUE {
        crypt.host.spawn(id, EntityState::player([0.0; 3]))?;
    }
    for id in LICH..=ACOLYTE {
        crypt.host.spawn(id, EntityState::npc([5.0, 0.0, 0.0]))?;
    }
    crypt.host.engagement_mut().link_pack(&[LICH, GHOUL, ACOLYTE])?;

    crypt.host.set_status(ACOLYTE, ASLEEP)?;
    crypt.host.report_damage(ROGUE, LICH, 100.0)?;
    crypt.host.report_damage(MAGE, TANK, 100.0)?;
    crypt.host.give_order(TANK, AttackOrder::on(LICH))?;
    crypt.scene("the acolyte is sapped", 1);

    feign_death(&mut crypt.host.services(&mut ()), ROGUE)?;
    crypt.host.set_status(GHOUL, ASLEEP)?;
    crypt.scene("the rogue feigns, and the ghoul is a sheep", 4);

    crypt
        .host
        .update(GHOUL, |state| (state.owner, state.status) = (Some(MAGE), Status::empty()))?;
    crypt.host.give_order(GHOUL, AttackOrder::on(LICH))?;
    crypt.host.spawn(SKELETON, EntityState::npc([5.0, 0.0, 0.0]).with_owner(LICH))?;
    crypt.host.watch(SKELETON)?;
    crypt.host.engage(SKELETON, MAGE)?;
    let save = crypt.host.snapshot().to_bytes()?;
    crypt.host = new_host()?;
    crypt.host.restore(&HostSnapshot::from_bytes(&save)?)?;
    crypt.scene("the ghoul is charmed, and the lich summons", 2);

    crypt.host.update(GHOUL, |state| state.owner = None)?;
    crypt.host.set_status(ACOLYTE, Status::empty())?;
    crypt.scene("both are back", 1);
    crypt.loot(LICH)?;
    (GHOUL..=SKELETON).for_each(|mob| _ = crypt.host.kill(mob));
    crypt.scene("the crypt is clear", 2);

    crypt.host.set_pair_relation(TANK, MAGE, Some(Relation::Hostile))?;
    crypt.host.give_order(TANK, AttackOrder::on(MAGE))?;
    crypt.scene("a duel", 1);
    crypt.host.cancel_order(TANK);
    crypt.scene("a truce", 3);
    Ok(crypt.log)
}

#[test]
fn the_crypt_matches_its_log() {
    assert_eq!(play().unwrap(), include_str!("crypt.txt").lines().collect::<Vec<_>>());
}

#[test]
fn an_evaded_strike_does_no_damage() {
    let mut fight = MockServices::new();
    fight.expect_report_damage().return_const(Ok(ThreatOutcome::Evaded));
    assert!(!strike(&mut fight, TANK, LICH));
}
