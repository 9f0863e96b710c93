//! The plugin, and the order of its systems.

use std::{
    fmt,
    sync::{Mutex, PoisonError},
};

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Dir3;
use bevy_time::{Fixed, Time};
use targeting_hosting::{
    Axis, BuildError, Host, HostBuilder, TargetingOptions, TeamHostility, WorldOptions,
};

use super::{
    body_sync,
    error::SyncError,
    ledger::Ledger,
    messages::{self, AttackMessage, CombatMessage},
    pose::Space,
    removals,
    resource::{self, BevyGame, Combat},
    weapon_sync,
};

/// The plugin's work in `FixedUpdate`, in order.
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
    /// New and changed components go to the host. After it, the host knows whoever was just spawned.
    Sync,
    /// The host ticks by the fixed timestep, and its events become messages. To pause combat, give
    /// this set a run condition.
    Tick,
}

/// Adds a host to the app as the resource [`Combat`], keeps it in step with the game's components,
/// and ticks it in `FixedUpdate`.
///
/// The host has auto-attack, and other teams are hostile. [`with_host`](Self::with_host) builds any
/// other.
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
    /// `None` for the stock host. Bevy only lends a plugin, so the host is taken from behind a lock.
    install: Mutex<Option<Install>>,
}

/// Holds a host without naming what its seams borrow.
type Install = Box<dyn FnOnce(&mut App) + Send>;

type Builder<P> = HostBuilder<Entity, BevyGame<P>>;

impl TargetingPlugin {
    /// For a game in the xy plane. It ignores z, which orders sprites, and forward is +x.
    pub fn new_2d() -> Self {
        Self { space: Space { is_2d: true, forward: Dir3::X }, install: Mutex::new(None) }
    }

    /// For a game in which y is up. Forward is -z, as it is for `Transform::forward`.
    pub fn new_3d() -> Self {
        Self { space: Space { is_2d: false, forward: Dir3::NEG_Z }, install: Mutex::new(None) }
    }

    /// Sets where an entity with no rotation looks. Cones and turrets are measured from there.
    pub fn with_forward(mut self, forward: Dir3) -> Self {
        self.space.forward = forward;
        self
    }

    /// Replaces the host with one whose pieces and seams you choose. Its seams borrow the system
    /// parameter `P`, which is `()` for none, and must not include [`Combat`] itself.
    ///
    /// The builder has no pieces and the host's default hostility. Only its up axis is set, so in 3D
    /// any `WorldOptions` that you give it must say `Axis::Y` again.
    ///
    /// # Errors
    ///
    /// If an option is bad, or needs a piece or a seam that the builder lacks.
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
        let host = configure(self.builder()).build()?;
        let install: Install = Box::new(|app| install(app, host));
        Ok(Self { install: Mutex::new(Some(install)), ..self })
    }

    fn builder<P: SystemParam + 'static>(&self) -> Builder<P> {
        let up = if self.space.is_2d { Axis::Z } else { Axis::Y };
        Host::builder().world(WorldOptions::default().with_up_axis(up))
    }
}

impl Plugin for TargetingPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.space);
        let own = self.install.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(install) = own {
            install(app);
        } else {
            let stock = self
                .builder::<()>()
                .targeting(TargetingOptions::default())
                .hostility(TeamHostility);
            install(app, stock.build().expect("default options never fail"));
        }
    }
}

impl fmt::Debug for TargetingPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TargetingPlugin").field("space", &self.space).finish_non_exhaustive()
    }
}

fn install<P: SystemParam + 'static>(app: &mut App, host: Host<Entity, BevyGame<P>>) {
    let sync = (
        removals::catch_up::<P>,
        // First, so that whoever was revived since the last step is armed in this one.
        messages::publish::<P>,
        body_sync::sync_combatants::<P>,
        body_sync::sync_poses::<P>,
        weapon_sync::sync_watchers::<P>,
        weapon_sync::sync_weapons::<P>,
    );
    let tick = (
        removals::catch_up::<P>,
        // A tick may discard events that were unread when it began.
        messages::publish::<P>,
        resource::tick::<P>,
        messages::publish::<P>,
    );
    app.insert_resource(Combat { host })
        .init_resource::<Ledger>()
        .init_resource::<Time<Fixed>>()
        .add_message::<AttackMessage>()
        .add_message::<CombatMessage>()
        .add_message::<SyncError>()
        .configure_sets(FixedUpdate, (TargetingSystems::Sync, TargetingSystems::Tick).chain())
        .add_systems(FixedUpdate, sync.chain().in_set(TargetingSystems::Sync))
        .add_systems(FixedUpdate, tick.chain().in_set(TargetingSystems::Tick));
    removals::add_observers::<P>(app);
}
