//! The plugin, and the order of its systems.

use std::{
    fmt,
    panic::AssertUnwindSafe,
    sync::{Mutex, PoisonError},
};

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
    system::SystemParam,
};
use bevy_math::Dir3;
use bevy_time::{Fixed, Time};
use targeting_hosting::{
    Axis, BuildError, Host, HostBuilder, TargetingOptions, TeamHostility, WorldOptions,
};

use super::{
    arms::{self, MountedWeapons},
    body,
    error::SyncError,
    events::{self, AttackMessage, CombatMessage, Untriggered},
    host::{self, BevyGame, Clock, Combat, CombatReport, Storage},
    ledger::Ledger,
    orders, output, removals,
    space::Space,
    watcher,
};

/// The plugin's system sets, which run in this order in `FixedUpdate`, or in
/// [the schedule that you choose](TargetingPlugin::in_schedule).
///
/// ```
/// use bevy_app::prelude::*;
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn walk() {}
/// fn give_orders() {}
/// fn take_hits() {}
///
/// App::new().add_plugins(TargetingPlugin::new_3d()).add_systems(
///     FixedUpdate,
///     (
///         walk.before(TargetingSystems::Sync),
///         give_orders.after(TargetingSystems::Sync).before(TargetingSystems::Tick),
///         take_hits.after(TargetingSystems::Tick),
///     ),
/// );
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetingSystems {
    /// Sends new and changed components to the host. After this set, you can call the host about entities that you have
    /// just spawned.
    Sync,
    /// Ticks the host, sends its events as messages, runs observers, and writes the output components.
    ///
    /// To pause combat, give this set a run condition.
    Tick,
}

/// The Bevy plugin: it adds a host to the app, keeps it in step with your components, and ticks it in `FixedUpdate`.
///
/// By default the host is the resource [`Combat`], its only piece is auto-attack, and different teams are enemies. To
/// choose its pieces and hooks, use [`with_seams`](Self::with_seams) or [`with_host`](Self::with_host).
///
/// ```
/// use bevy_app::App;
/// use bevy_math::Dir3;
/// use bevy_time::TimePlugin;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// // This game's sprites point up.
/// let plugin = TargetingPlugin::new_2d().with_forward(Dir3::Y);
/// App::new().add_plugins((TimePlugin, plugin)).update();
/// ```
#[must_use]
pub struct TargetingPlugin {
    space: Space,
    /// A label never changes, so a panic cannot leave it broken.
    schedule: AssertUnwindSafe<InternedScheduleLabel>,
    /// `None` for the stock host. Bevy only lends a plugin, so the host is taken from behind a lock.
    install: Mutex<Option<Install>>,
}

/// Holds a host without naming what its seams borrow.
type Install = Box<dyn FnOnce(&mut App, InternedScheduleLabel) + Send>;

type Builder<P> = HostBuilder<Entity, BevyGame<P>>;

impl TargetingPlugin {
    /// Creates the plugin for a 2D game in the xy plane. Forward is +x, and z is ignored because it only orders
    /// sprites.
    pub fn new_2d() -> Self {
        Self::in_space(Space { is_2d: true, forward: Dir3::X })
    }

    /// Creates the plugin for a 3D game in which y is up. Forward is -z, as it is for `Transform::forward`.
    pub fn new_3d() -> Self {
        Self::in_space(Space { is_2d: false, forward: Dir3::NEG_Z })
    }

    /// Sets the direction that an entity with no rotation faces. Cones and turrets are measured from it.
    pub fn with_forward(mut self, forward: Dir3) -> Self {
        self.space.forward = forward;
        self
    }

    /// Runs the plugin in another schedule, such as `FixedPostUpdate`, `Update` or that of a rollback crate.
    ///
    /// The host then ticks by the `delta` of that schedule's `Time`, and does not tick while that is zero.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: AssertUnwindSafe(schedule.intern()), ..self }
    }

    /// Replaces the default host with one whose pieces and hooks you choose. Systems reach it as the resource
    /// [`Combat`].
    ///
    /// Your hooks receive the system parameter `P` as their game state. Use `()` for none. `P` must not include
    /// `Combat`, `CombatView` or `CombatMut`. With any `P` but `()`, systems cannot use a `CombatView`: for that, use
    /// [`with_seams`](Self::with_seams).
    ///
    /// `configure` receives a builder with no pieces and the host's default hostility, which does not go by teams. Only
    /// the up axis is set. A config file or a preset leaves the axis as it is, but in 3D any `WorldOptions` that you
    /// make in code must set `Axis::Y` again.
    ///
    /// # Errors
    ///
    /// If an option is invalid, or needs a piece or a hook that the builder lacks.
    ///
    /// # Examples
    ///
    /// ```
    /// use bevy_app::App;
    /// use bevy_ecs::{prelude::*, system::SystemParam};
    /// use targeting_bevy::bevy_0_20::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Cloaked;
    ///
    /// #[derive(SystemParam)]
    /// struct Senses<'w, 's> {
    ///     cloaked: Query<'w, 's, (), With<Cloaked>>,
    /// }
    ///
    /// let plugin = TargetingPlugin::new_3d().with_host::<Senses>(|host| {
    ///     host.targeting(TargetingOptions::default())
    ///         .hostility(TeamHostility)
    ///         .visibility_fn(|senses, pair| !senses.cloaked.contains(pair.target))
    /// })?;
    /// App::new().add_plugins(plugin);
    /// # Ok::<(), BevyError>(())
    /// ```
    pub fn with_host<P: SystemParam + 'static>(
        self,
        configure: impl FnOnce(HostBuilder<Entity, BevyGame<P>>) -> HostBuilder<Entity, BevyGame<P>>,
    ) -> Result<Self, BuildError<Entity>> {
        self.with_built(configure, Storage::Whole)
    }

    /// Like [`with_host`](Self::with_host), but lets systems read the host through a [`CombatView`](super::CombatView),
    /// without naming `P`.
    ///
    /// "Seams" is the API's word for a set of hooks. Systems change the host through a
    /// [`CombatMut<P>`](super::CombatMut), because there is no resource [`Combat`]. `P` must not include `CombatView`
    /// or `CombatMut`.
    ///
    /// # Errors
    ///
    /// If an option is invalid, or needs a piece or a hook that the builder lacks.
    pub fn with_seams<P: SystemParam + 'static>(
        self,
        configure: impl FnOnce(HostBuilder<Entity, BevyGame<P>>) -> HostBuilder<Entity, BevyGame<P>>,
    ) -> Result<Self, BuildError<Entity>> {
        self.with_built(configure, Storage::Split)
    }

    fn in_space(space: Space) -> Self {
        Self { space, schedule: AssertUnwindSafe(FixedUpdate.intern()), install: Mutex::new(None) }
    }

    fn with_built<P: SystemParam + 'static>(
        self,
        configure: impl FnOnce(Builder<P>) -> Builder<P>,
        storage: Storage,
    ) -> Result<Self, BuildError<Entity>> {
        let combat = Combat::new(configure(self.builder()).build()?, self.space.is_2d);
        let install: Install =
            Box::new(move |app, schedule| install(app, schedule, combat, storage));
        Ok(Self { install: Mutex::new(Some(install)), ..self })
    }

    fn builder<P: SystemParam + 'static>(&self) -> Builder<P> {
        let up = if self.space.is_2d { Axis::Z } else { Axis::Y };
        Host::builder().world(WorldOptions::default().with_up_axis(up))
    }
}

impl Plugin for TargetingPlugin {
    fn build(&self, app: &mut App) {
        let is_fixed = *self.schedule == FixedUpdate.intern();
        app.insert_resource(self.space)
            .insert_resource(if is_fixed { Clock::FixedTimestep } else { Clock::Delta })
            .init_resource::<Time<Fixed>>()
            .init_resource::<Ledger>()
            .init_resource::<MountedWeapons>()
            .init_resource::<Untriggered>()
            .init_resource::<CombatReport>()
            .add_message::<AttackMessage>()
            .add_message::<CombatMessage>()
            .add_message::<SyncError>()
            .add_observer(orders::on_ordered);
        #[cfg(feature = "reflect")]
        super::saving::register_types(app);
        let own = self.install.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(install) = own {
            install(app, *self.schedule);
        } else {
            let stock = self
                .builder::<()>()
                .targeting(TargetingOptions::default())
                .hostility(TeamHostility);
            let combat =
                Combat::new(stock.build().expect("default options never fail"), self.space.is_2d);
            install(app, *self.schedule, combat, Storage::Whole);
        }
    }
}

impl fmt::Debug for TargetingPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TargetingPlugin").field("space", &self.space).finish_non_exhaustive()
    }
}

fn install<P: SystemParam + 'static>(
    app: &mut App,
    schedule: InternedScheduleLabel,
    combat: Combat<P>,
    storage: Storage,
) {
    // Two systems take the whole world, which Bevy's check for ambiguities would hold against every system of the game's.
    let notify = || events::notify::<P>.run_if(events::has_news).ambiguous_with_all();
    let into_host = (
        arms::bind_mounted_weapons,
        // Weapons that have left a body, and what the revived lost while they were dead.
        removals::catch_up::<P>,
        body::sync_bodies::<P>(),
        watcher::sync_watchers::<P>,
        arms::sync_weapons::<P>,
        orders::sync_stances::<P>,
        orders::give_or_refuse_orders::<P>,
    );
    let sync = (
        removals::observe_disabling_components::<P>.run_if(run_once).ambiguous_with_all(),
        removals::catch_up::<P>,
        // Early, so that whoever was revived since the last step is armed in this one.
        events::publish::<P>,
        notify(),
        into_host.chain(),
    );
    let tick = (
        removals::catch_up::<P>,
        // A tick may discard events that were unread when it began.
        events::publish::<P>,
        // Those that the game gave between the two sets.
        orders::give_orders::<P>,
        host::tick::<P>,
        events::publish::<P>,
        notify(),
        output::write_states::<P>,
        output::write_approaches::<P>.run_if(any_with_component::<output::CurrentApproach>),
        output::turn_turrets::<P>,
    );
    app.configure_sets(schedule, (TargetingSystems::Sync, TargetingSystems::Tick).chain())
        .add_systems(schedule, sync.chain().in_set(TargetingSystems::Sync))
        .add_systems(schedule, tick.chain().in_set(TargetingSystems::Tick));
    host::insert_host(app.world_mut(), combat, storage);
    #[cfg(feature = "serde")]
    app.insert_resource(super::saving::HostSaver::new::<P>());
    removals::add_observers::<P>(app);
}
