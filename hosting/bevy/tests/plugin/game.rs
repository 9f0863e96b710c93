//! An app to test in, and the units that stand in it.

use std::{mem, time::Duration};

use bevy_app::{App, FixedUpdate, Update};
use bevy_ecs::{prelude::*, system::RunSystemOnce};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use targeting_bevy::{bevy_0_20::prelude::*, targeting_hosting::WatcherProfile};

pub const STEP: Duration = Duration::from_millis(250);
const FRAME: Duration = Duration::from_millis(16);

pub struct Game {
    pub app: App,
}

#[derive(Resource, Default)]
struct Steps(usize);

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

impl Game {
    pub fn new(plugin: TargetingPlugin) -> Self {
        Self::in_app(App::new(), plugin)
    }

    pub fn in_app(mut app: App, plugin: TargetingPlugin) -> Self {
        app.add_plugins((TimePlugin, TransformPlugin, plugin))
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Steps>()
            .add_systems(FixedUpdate, |mut steps: ResMut<Steps>| steps.0 += 1);
        listen::<AttackMessage>(&mut app);
        listen::<CombatMessage>(&mut app);
        listen::<SyncError>(&mut app);
        Self { app }
    }

    pub fn in_3d() -> Self {
        Self::new(TargetingPlugin::new_3d())
    }

    /// Its watchers notice nobody, or with the profile `sentry` whoever is within 8.
    pub fn with_engagement() -> Self {
        let sentry = WatcherProfile::default().with_notice_radius(8.0);
        let plugin = TargetingPlugin::new_3d().with_host::<()>(|host| {
            host.targeting(TargetingOptions::default().with_weapon("rifle", gun().with_range(30.0)))
                .threat(ThreatOptions::default())
                .engagement(EngagementOptions::default().with_profile("sentry", sentry))
                .hostility(TeamHostility)
        });
        Self::new(plugin.unwrap())
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    /// Runs a system once, between steps.
    pub fn run<Out: 'static, Marker>(&mut self, system: impl IntoSystem<(), Out, Marker>) -> Out {
        self.app.world_mut().run_system_once(system).unwrap()
    }

    pub fn move_to(&mut self, entity: Entity, x: f32) {
        self.entity(entity).get_mut::<Transform>().unwrap().translation.x = x;
    }

    pub fn combat(&mut self) -> Mut<'_, Combat> {
        self.app.world_mut().resource_mut()
    }

    pub fn position(&mut self, entity: Entity) -> Option<[f32; 3]> {
        self.combat().entity(entity).map(|state| state.position)
    }

    /// Runs frames until one has had a fixed step, and gives the targets of that step's attacks.
    pub fn step(&mut self) -> Vec<Entity> {
        self.step_for_attacks().iter().map(|attack| attack.target).collect()
    }

    pub fn step_for_attacks(&mut self) -> Vec<Attack<Entity>> {
        let before = self.steps();
        while self.steps() == before {
            self.app.update();
        }
        self.take().into_iter().map(|AttackMessage(attack)| attack).collect()
    }

    pub fn steps(&self) -> usize {
        self.app.world().resource::<Steps>().0
    }

    pub fn events(&mut self) -> Vec<HostEvent<Entity>> {
        self.take().into_iter().map(|CombatMessage(event)| event).collect()
    }

    pub fn errors(&mut self) -> Vec<SyncError> {
        self.take()
    }

    fn take<M: Message>(&mut self) -> Vec<M> {
        mem::take(&mut self.app.world_mut().resource_mut::<Heard<M>>().0)
    }
}

fn listen<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(
        Update,
        |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned());
        },
    );
}

/// It reaches 10, and fires in every step.
pub fn gun() -> Weapon {
    Weapon::new().with_range(10.0).with_cooldown(STEP)
}

pub fn friend(x: f32) -> (Combatant, Transform) {
    (Combatant::npc().with_team(Team(0)), Transform::from_xyz(x, 0.0, 0.0))
}

pub fn enemy(x: f32) -> (Combatant, Transform) {
    (Combatant::npc().with_team(Team(1)), Transform::from_xyz(x, 0.0, 0.0))
}

pub fn turret(x: f32) -> impl Bundle {
    (friend(x), Weapons::new(gun()))
}
