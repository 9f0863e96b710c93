//! An evening in an MMO: a bandit camp and a wolf pack outdoors, then an ogre in an instance.

use std::{collections::BTreeSet, error::Error, time::Duration};
use targeting_hosting::{AbilityRefusal, Cast, HostSnapshot, Query, SelectionMirror, prelude::*};

const CONFIG: &str = r#"
    threat = { melee_margin = 1.1, ranged_margin = 1.3 }
    target_selection = { enabled = true, drive_auto_attack = true, reveal_threat_targets = true }
    [targeting] # The default weapon is a mob's.
    range = 3
    sources = ["forced", "threat"]
    weapons.bow = { range = 30, sources = ["selection"] }
    weapons.fangs = { range = 3, sources = ["order"] }
    [engagement]
    auto_watch_npcs = true
    notice_radius = 12
    help_radius = 10
    leash_radius = 30
    profiles.wolf = { notice_radius = 0, help_radius = 0 } # So only their pack joins the wolves.
    [abilities]
    policies.enemy = { targets = ["hostile"], range = 30 }
    policies.ally = { targets = ["friendly"], range = 40 }
    policies.ground = { needs_point = true, range = 35 }
    definitions.taunt = { policy = "enemy", cooldown_seconds = 8 }
    definitions.stab = { policy = "enemy" }
    definitions.vanish = { cooldown_seconds = 120 }
    definitions.heal = { policy = "ally", cast_seconds = 2, shared_cooldowns = { global = 1.5 } }
    definitions.volley = { policy = "ground", shared_cooldowns = { global = 1.5 } }
"#;

const NAMES: [&str; 10] =
    ["tank", "healer", "hunter", "pet", "rogue", "bandit", "lookout", "wolf", "cub", "ogre"];
const TANK: usize = 0;
const HEALER: usize = 1;
const HUNTER: usize = 2;
const PET: usize = 3;
const ROGUE: usize = 4;
const BANDIT: usize = 5;
const LOOKOUT: usize = 6;
const WOLF: usize = 7;
const CUB: usize = 8;
const OGRE: usize = 9;
const CAVE: Zone = Zone(1);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Sneaking = BTreeSet<usize>;
type Server = Host<usize, Plain<Sneaking>>;

fn server() -> Outcome<Server> {
    Ok(Server::builder()
        .config(toml::from_str(CONFIG)?)
        .visibility_fn(|sneaking, pair| !sneaking.contains(&pair.target))
        .action_fn(|_, sim, attack| hurt(sim, attack.attacker, attack.target, 10.0).unwrap())
        .effect_fn(|sneaking, sim, cast| apply(sneaking, sim, cast).unwrap())
        .build()?)
}

/// Health is an attribute, so that a snapshot saves it. Whoever has none cannot die.
fn hurt(sim: &mut Simulation<usize>, attacker: usize, victim: usize, damage: f64) -> Outcome {
    sim.report_damage(attacker, victim, damage)?;
    match sim.attribute(victim, "health") {
        Some(health) if health <= damage => _ = sim.kill(victim),
        Some(health) => sim.set_attribute(victim, "health", health - damage)?,
        None => {}
    }
    Ok(())
}

fn apply(sneaking: &mut Sneaking, sim: &mut Simulation<usize>, cast: &Cast<usize>) -> Outcome {
    let Some(caster) = cast.source.entity() else { return Ok(()) };
    match (cast.ability, cast.target, cast.point()) {
        ("taunt", Some(mob), _) => {
            // Matching the top keeps the mob on the tank after the taunt wears off.
            sim.threat_mut().match_highest(mob, caster)?;
            sim.threat_mut().taunt(mob, caster, Duration::from_secs(3))?;
        }
        ("stab", Some(mob), _) => {
            sneaking.remove(&caster);
            hurt(sim, caster, mob, 500.0)?;
        }
        ("vanish", ..) => {
            sneaking.insert(caster);
            sim.threat_mut().drop_everywhere(caster);
            // Being hit gave the rogue a table too, which would keep it in combat.
            sim.threat_mut().clear(caster);
        }
        ("heal", Some(ally), _) => _ = sim.report_healing(caster, ally, 100.0)?,
        ("volley", _, Some(point)) => {
            let is_enemy = |id| sim.relation(caster, id) == Some(Relation::Hostile);
            let blast = Query::radius(caster, point, 5.0);
            for mob in blast.run_filtered(sim.world(), is_enemy)?.ids() {
                hurt(sim, caster, mob, 100.0)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn names(ids: impl IntoIterator<Item = usize>) -> String {
    format!("[{}]", ids.into_iter().map(|id| NAMES[id]).collect::<Vec<_>>().join(", "))
}

/// The server, and the hunter's client.
struct Evening {
    host: Server,
    sneaking: Sneaking,
    client: SelectionMirror<usize>,
    log: Vec<String>,
}

impl Evening {
    fn cast(&mut self, activation: &Activation<usize>) {
        let Err(error) = self.host.abilities_mut(&mut self.sneaking).activate(activation) else {
            return;
        };
        let verdict = match self.host.refusal_for_client(activation, &error, &self.sneaking) {
            AbilityRefusal::OnCooldown => "on cooldown",
            AbilityRefusal::OutOfRange => "out of range",
            _ => "refused",
        };
        self.log.push(format!("  {} is {verdict}", activation.ability));
    }

    fn play(&mut self, seconds: u32, scene: &str, casts: &[Activation<usize>]) -> Outcome {
        self.log.push(scene.to_owned());
        casts.iter().for_each(|activation| self.cast(activation));
        for _ in 0..seconds * 10 {
            while let Some(request) = self.client.poll_request() {
                self.host.selection_mut(&self.sneaking).handle_request(HUNTER, request)?;
            }
            self.walk()?;
            self.host.tick(Duration::from_millis(100), &mut self.sneaking);
            while let Some((_, update)) = self.host.poll_update() {
                self.client.apply(update)?;
            }
        }
        // No order between entities is promised, so each one's story is told in turn.
        let events: Vec<_> = std::iter::from_fn(|| self.host.poll_event()).collect();
        let mut deeds: Vec<_> = events.into_iter().filter_map(|event| self.deed(event)).collect();
        deeds.sort_by_key(|&(id, _)| id);
        self.log.extend(deeds.iter().map(|(id, deed)| format!("  {} {deed}", NAMES[*id])));
        let mut fighters = self.host.ids();
        fighters.retain(|&id| self.host.engagement().is_in_combat(id));
        self.log.push(format!("  in combat: {}", names(fighters)));
        if let Some(mob) = self.client.my_target() {
            let victim = self.client.target_of(mob).map_or("nobody", |id| NAMES[id]);
            self.log.push(format!("  target frame: {}, who is after {victim}", NAMES[mob]));
        }
        Ok(())
    }

    /// The world is one road along x, which spares us pathfinding.
    fn walk(&mut self) -> Outcome {
        for id in self.host.ids().into_iter().filter(|&id| id == PET || id >= BANDIT) {
            let position = |id| self.host.entity(id).map(|state| state.position);
            let approach = self.host.approach(id, &self.sneaking);
            let goal = match self.host.engagement().state_of(id) {
                Some(WatcherState::Returning) => self.host.engagement().home_of(id),
                _ => approach.and_then(|approach| position(approach.target)),
            };
            if let (Some([x, ..]), Some([to, ..])) = (position(id), goal) {
                self.host.set_position(id, [x + (to - x).clamp(-1.0, 1.0), 0.0, 0.0])?;
            }
        }
        Ok(())
    }

    fn deed(&self, event: HostEvent<usize>) -> Option<(usize, String)> {
        Some(match event {
            HostEvent::Engagement(EngagementEvent::StateChanged { watcher, cause, .. }) => {
                let deed = match cause {
                    EngagementCause::Noticed(enemy) => format!("notices {}", NAMES[enemy]),
                    EngagementCause::Provoked(enemy) => format!("is hit by {}", NAMES[enemy]),
                    EngagementCause::Called(friend) => format!("answers {}", NAMES[friend]),
                    EngagementCause::Pack(friend) => format!("follows {}", NAMES[friend]),
                    EngagementCause::Leashed => "passes its leash".into(),
                    EngagementCause::ArrivedHome => "is home".into(),
                    _ => return None,
                };
                (watcher, deed)
            }
            HostEvent::Cast(CastEvent::Finished { source, ability, .. }) => {
                (source, format!("finishes {}", self.host.ability_name(ability)?))
            }
            HostEvent::Died(id) => (id, "dies".into()),
            _ => return None,
        })
    }
}

fn evening(restart_in_mid_fight: bool) -> Outcome<String> {
    let (host, sneaking) = (server()?, Sneaking::from([ROGUE]));
    let mut game = Evening { host, sneaking, client: SelectionMirror::new(), log: Vec::new() };
    for (id, x) in [(TANK, 0.0), (HEALER, 0.0), (HUNTER, 0.0), (ROGUE, 48.0)] {
        game.host.spawn(id, EntityState::player([x, 0.0, 0.0]))?;
    }
    for (id, x) in [(BANDIT, 50.0), (LOOKOUT, 58.0), (WOLF, -25.0), (CUB, -28.0)] {
        game.host.spawn(id, EntityState::npc([x, 0.0, 0.0]))?;
        game.host.set_attribute(id, "health", 100.0)?;
    }
    game.host.spawn(PET, EntityState::npc([0.0; 3]).with_owner(HUNTER))?;
    game.host.spawn(OGRE, EntityState::npc([20.0, 0.0, 0.0]).with_zone(CAVE))?;
    game.host.set_attribute(OGRE, "health", 1500.0)?;
    game.host.targeting_mut().equip_named(HUNTER, WeaponSlot::PRIMARY, "bow")?;
    game.host.targeting_mut().equip_named(PET, WeaponSlot::PRIMARY, "fangs")?;
    game.host.selection_mut(&game.sneaking).connect(HUNTER)?;
    game.host.engagement_mut().watch_as(WOLF, "wolf")?;
    game.host.engagement_mut().watch_as(CUB, "wolf")?;
    game.host.engagement_mut().link_pack(&[WOLF, CUB])?;

    game.play(1, "The rogue sneaks through the camp.", &[])?;
    game.host.set_position(TANK, [40.0, 0.0, 0.0])?;
    game.play(1, "The tank does not sneak.", &[])?;
    game.host.set_position(TANK, [10.0, 0.0, 0.0])?;
    game.play(12, "The tank runs.", &[])?;

    for _ in [WOLF, CUB] {
        game.client.cycle(Direction::Forward, Among::Hostile);
        game.play(1, "The hunter presses Tab.", &[])?;
    }
    game.host.targeting_mut().attach(HUNTER)?;
    game.play(4, "The hunter opens fire.", &[])?;
    let volley = |x| Activation::new("volley", HUNTER).at([x, 0.0, 0.0]);
    game.play(6, "Volleys: too far, just right, too soon.", &[-40.0, 0.0, 0.0].map(volley))?;

    for (id, x) in [(TANK, 5.0), (HEALER, 0.0), (HUNTER, 0.0), (PET, 0.0), (ROGUE, 19.0)] {
        game.host.update(id, |state| (state.zone, state.position) = (CAVE, [x, 0.0, 0.0]))?;
    }
    game.host.targeting_mut().attach(PET)?;
    game.host.targeting_mut().give_order(PET, AttackOrder::on(OGRE))?;
    game.play(3, "In the cave, the pet pulls, and so brings its owner.", &[])?;
    game.client.select(OGRE);
    let stab = [Activation::new("stab", ROGUE).on(OGRE)];
    game.play(2, "The rogue stabs from the shadows.", &stab)?;
    let taunt = Activation::new("taunt", TANK).on(OGRE);
    let heal = Activation::new("heal", HEALER).on(ROGUE);
    game.play(1, "The tank taunts, and the healer starts a heal.", &[taunt, heal])?;
    if restart_in_mid_fight {
        let bytes = game.host.snapshot().to_bytes()?;
        game.host = server()?;
        game.host.restore(&HostSnapshot::from_bytes(&bytes)?)?;
        // A snapshot holds no connections.
        game.host.selection_mut(&game.sneaking).connect(HUNTER)?;
    }
    game.play(3, "The taunt wears off, and the margin holds.", &[])?;
    game.play(2, "A second stab passes the margin.", &stab)?;
    game.play(6, "The rogue vanishes.", &[Activation::new("vanish", ROGUE)])?;
    let explanation = game.host.explain(OGRE, &game.sneaking)?;
    game.log.push(format!("  sources in the ogre's explanation: {}", explanation.threat.len()));

    game.host.reconfigure(toml::from_str(&CONFIG.replace("range = 35", "range = 2"))?)?;
    game.play(20, "A hotfix shortens the volley, so weapons end the fight.", &[volley(5.0)])?;
    let credit = game.host.engagement().kill_credit(OGRE).ok_or("nobody has the kill")?;
    let sharers: BTreeSet<_> = credit.table.iter().map(|&(id, _)| id).collect();
    game.log.push(format!("  opener: {}, credited: {}", names(credit.opener), names(sharers)));
    game.log.push(format!("The cave closes on {}.", names(game.host.despawn_zone(CAVE))));
    Ok(game.log.join("\n") + "\n")
}

#[test]
fn the_evening_goes_as_logged() {
    assert_eq!(evening(false).unwrap(), include_str!("mmo_zone.txt"));
}

#[test]
fn a_restart_in_mid_fight_changes_nothing() {
    assert_eq!(evening(true).unwrap(), include_str!("mmo_zone.txt"));
}
