//! A small headless RTS on `targeting-bevy`. Tanks are ordered onto a fort, and each kill upgrades their cannon.
//! The battle is saved half way, and finished in a new app.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec2;
use bevy_state::{app::StatesPlugin, prelude::*};
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use bevy_transform::prelude::*;
use serde::{Deserialize, Serialize};
use targeting_bevy::bevy_0_20::prelude::*;

const CONFIG: &str = r#"
    preset = "rts"
    [targeting.weapons]
    cannon = { range = 12, acquire_range = 20, cooldown_seconds = 2, turn_degrees_per_second = 60 }
    machine_gun = { range = 8, cooldown_seconds = 0.5, fire_meanwhile = true }
"#;
const STEP: Duration = Duration::from_millis(100);
const SPEED: f32 = 3.0;
const ATTACKERS: Team = Team(0);
const DEFENDERS: Team = Team(1);

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Phase {
    #[default]
    Loading,
    Battle,
    Over,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Health(f32);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Damage(f32);

/// What the host's seams borrow during a tick.
#[derive(SystemParam)]
struct Senses<'w, 's> {
    healths: Query<'w, 's, &'static Health>,
}

fn new_app() -> Result<App> {
    let config = toml::from_str(CONFIG)?;
    let targeting = TargetingPlugin::new_2d().with_seams::<Senses>(|host| {
        // A unit that is nearly destroyed can no longer fire.
        host.config(config).may_fire_fn(|senses, pair| {
            senses.healths.get(pair.source).is_ok_and(|health| health.0 > 5.0)
        })
    })?;
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, targeting))
        .init_state::<Phase>()
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        // One step for each frame, so that the battle takes no real time.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .configure_sets(FixedUpdate, TargetingSystems::Tick.run_if(in_state(Phase::Battle)))
        .add_systems(
            FixedUpdate,
            drive.before(TargetingSystems::Sync).run_if(in_state(Phase::Battle)),
        )
        .add_systems(Update, check_victory.run_if(in_state(Phase::Battle)))
        .add_observer(take_hit)
        .add_observer(upgrade_cannon);
    Ok(app)
}

fn deploy(mut commands: Commands, mut phase: ResMut<NextState<Phase>>) {
    let unit = |name, team, health, x, y| {
        (
            Name::new(name),
            Combatant::npc().with_team(team),
            Health(health),
            Transform::from_xyz(x, y, 0.0),
        )
    };
    let cannon = || (MountedWeapon::named("cannon"), TurretAim::default(), Damage(25.0));
    let machine_gun = || (MountedWeapon::named("machine_gun"), Damage(3.0));

    let fort =
        commands.spawn((unit("fort", DEFENDERS, 300.0, 40.0, 0.0), children![cannon()])).id();
    for y in [-3.0, 3.0] {
        commands.spawn((unit("guard", DEFENDERS, 20.0, 24.0, y), children![machine_gun()]));
        commands.spawn((
            unit("tank", ATTACKERS, 200.0, 0.0, y),
            (OrderedOn::new(fort), CurrentApproach::default()),
            children![cannon(), machine_gun()],
        ));
    }
    phase.set(Phase::Battle);
}

fn drive(mut units: Query<(&mut Transform, &CurrentApproach)>, view: CombatView, time: Res<Time>) {
    for (mut transform, CurrentApproach(approach)) in &mut units {
        if let Some(approach) = approach
            && let Some(goal) = view.position(approach.target)
            && transform.translation.distance(goal) > approach.range
        {
            transform.translation =
                transform.translation.move_towards(goal, SPEED * time.delta_secs());
        }
    }
}

/// The game's own event.
#[derive(EntityEvent)]
struct Scored(Entity);

fn take_hit(
    fired: On<WeaponFired>,
    damages: Query<&Damage>,
    mut victims: Query<(&Name, &mut Health)>,
    mut commands: Commands,
) {
    let Attack { attacker, target, .. } = fired.attack;
    // An earlier hit of this step may have destroyed either side.
    let (Ok(damage), Ok((name, mut health))) = (damages.get(fired.entity), victims.get_mut(target))
    else {
        return;
    };
    health.0 -= damage.0;
    if health.0 <= 0.0 {
        println!("a {name} is destroyed");
        commands.entity(target).despawn();
        commands.trigger(Scored(attacker));
    }
}

fn upgrade_cannon(
    scored: On<Scored>,
    children: Query<&Children>,
    mut cannons: Query<&mut MountedWeapon, With<TurretAim>>,
    view: CombatView,
) {
    for child in children.iter_descendants(scored.0) {
        if let Ok(mut cannon) = cannons.get_mut(child) {
            cannon
                .edit(&view, |cannon| cannon.clone().with_range((cannon.range() + 2.0).min(20.0)));
        }
    }
}

fn check_victory(units: Query<&Combatant>, mut phase: ResMut<NextState<Phase>>) {
    if [ATTACKERS, DEFENDERS].iter().any(|&team| units.iter().all(|unit| unit.team != Some(team))) {
        phase.set(Phase::Over);
    }
}

#[derive(Serialize, Deserialize)]
struct Save {
    battle: SavedBattle,
    units: Vec<(Entity, Name, Health)>,
    weapons: Vec<(Entity, Damage)>,
}

fn save(world: &mut World) -> Result<String> {
    let units = world
        .query::<(Entity, &Name, &Health)>()
        .iter(world)
        .map(|(id, name, &health)| (id, name.clone(), health))
        .collect();
    let weapons =
        world.query::<(Entity, &Damage)>().iter(world).map(|(id, &damage)| (id, damage)).collect();
    Ok(serde_json::to_string(&Save { battle: SavedBattle::new(world)?, units, weapons })?)
}

fn load(world: &mut World, text: &str) -> Result {
    let Save { battle, units, weapons } = serde_json::from_str(text)?;
    let entities = battle.spawn(world)?;
    let new =
        |old| entities.get(&old).copied().ok_or("the save has a unit that is not in its battle");
    for (old, name, health) in units {
        world.entity_mut(new(old)?).insert((name, health));
    }
    for (old, damage) in weapons {
        world.entity_mut(new(old)?).insert(damage);
    }
    world.resource_mut::<NextState<Phase>>().set(Phase::Battle);
    Ok(())
}

fn first_half() -> Result<App> {
    let mut app = new_app()?;
    app.add_systems(Startup, deploy);
    (0..100).for_each(|_| app.update());
    Ok(app)
}

/// Plays to the end, and gives each survivor's health and place.
fn finish(app: &mut App) -> Vec<(Health, Vec2)> {
    while *app.world().resource::<State<Phase>>() != Phase::Over {
        app.update();
    }
    let mut query = app.world_mut().query::<(&Health, &Transform)>();
    let mut survivors = Vec::from_iter(
        query.iter(app.world()).map(|(&health, at)| (health, at.translation.truncate())),
    );
    survivors.sort_by(|(_, one), (_, other)| one.y.total_cmp(&other.y));
    survivors
}

fn main() -> Result {
    let text = save(first_half()?.world_mut())?;
    println!("the battle is saved in {} bytes, and loaded in a new app", text.len());
    let mut app = new_app()?;
    load(app.world_mut(), &text)?;
    for (Health(health), place) in finish(&mut app) {
        println!("a survivor stands at {place:.1} with {health} health");
    }
    Ok(())
}

#[test]
fn the_upgraded_tanks_win_and_a_loaded_battle_ends_alike() {
    let (mut played, mut loaded) = (first_half().unwrap(), new_app().unwrap());
    load(loaded.world_mut(), &save(played.world_mut()).unwrap()).unwrap();
    let survivors = finish(&mut played);
    assert_eq!(finish(&mut loaded), survivors);
    assert!(
        survivors.len() == 2 && survivors.iter().any(|(health, _)| health.0 < 200.0),
        "{survivors:?}"
    );

    let reach = |cannons: Query<&MountedWeapon, With<TurretAim>>, view: CombatView| {
        cannons.iter().map(|cannon| cannon.get(&view).unwrap().range()).sum::<f32>()
    };
    // Three kills, of 2 each.
    assert_eq!(loaded.world_mut().run_system_cached(reach).unwrap(), 30.0);
}
