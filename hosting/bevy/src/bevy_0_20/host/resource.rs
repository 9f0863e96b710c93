//! The host as a resource.

use std::{
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{
    Axis, Checkpoint, ForeignCheckpoint, Game, Host, HostConfig, HostSnapshot, ReconfigureError,
    RestoreError,
};

/// The [`Game`] type of a host in Bevy. Its hooks receive the system parameter `P` as their game state.
///
/// You need to name it only when you implement a hook's trait. Closures infer it.
///
/// ```
/// use bevy_ecs::{prelude::*, system::SystemParam};
/// use targeting_bevy::{bevy_0_20::{BevyGame, prelude::*}, targeting_hosting::TargetHostility};
///
/// #[derive(Component)]
/// struct Outlaw;
///
/// #[derive(SystemParam)]
/// struct Senses<'w, 's> {
///     outlaws: Query<'w, 's, (), With<Outlaw>>,
/// }
///
/// struct Law;
///
/// impl TargetHostility<Entity, BevyGame<Senses<'static, 'static>>> for Law {
///     fn relation(&self, senses: &Senses, pair: &Pair<Entity>) -> Relation {
///         if senses.outlaws.contains(pair.target) { Relation::Hostile } else { Relation::Neutral }
///     }
/// }
///
/// let plugin = TargetingPlugin::new_3d().with_host::<Senses>(|host| host.hostility(Law));
/// assert!(plugin.is_ok());
/// ```
pub struct BevyGame<P = ()>(PhantomData<fn() -> P>);

impl<P: SystemParam + 'static> Game for BevyGame<P> {
    type State<'w, 's> = P::Item<'w, 's>;
}

impl<P> fmt::Debug for BevyGame<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("BevyGame")
    }
}

/// The resource that holds the [`Host`], and dereferences to it.
///
/// `P` is the system parameter given to [`with_host`](crate::bevy_0_20::TargetingPlugin::with_host), so if your hooks
/// borrow `Senses`, ask for `ResMut<Combat<Senses>>`. A plugin built by `with_seams` has no such resource: use
/// `CombatMut` there. Do not call `tick` or `poll_event`, because the plugin does.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn feed_threat(mut attacks: MessageReader<AttackMessage>, mut combat: ResMut<Combat>) -> Result {
///     for AttackMessage(attack) in attacks.read() {
///         if combat.is_alive(attack.attacker) && combat.is_alive(attack.target) {
///             combat.report_damage(attack.attacker, attack.target, 10.0)?;
///         }
///     }
///     Ok(())
/// }
/// ```
#[derive(Resource)]
pub struct Combat<P: SystemParam + 'static = ()> {
    host: Host<Entity, BevyGame<P>>,
    is_2d: bool,
    /// Whether the state has changed with no events to say how, since the output components were last written.
    pub(crate) was_replaced: bool,
}

impl<P: SystemParam + 'static> Combat<P> {
    pub(crate) fn new(host: Host<Entity, BevyGame<P>>, is_2d: bool) -> Self {
        let mut combat = Self { host, is_2d, was_replaced: false };
        // Only `planar` can change here, and the host takes that at any time.
        _ = combat.reconfigure(combat.config().clone());
        combat
    }

    /// Restores a snapshot with [`Host::restore`], and has the plugin update its output components afterwards.
    ///
    /// # Errors
    ///
    /// The same as for the host's method.
    pub fn restore(&mut self, snapshot: &HostSnapshot<Entity>) -> Result<(), RestoreError<Entity>> {
        self.was_replaced = true;
        self.host.restore(snapshot)
    }

    /// Loads a checkpoint with [`Host::rewind`], and has the plugin update its output components afterwards.
    ///
    /// # Errors
    ///
    /// The same as for the host's method.
    pub fn rewind(&mut self, checkpoint: &Checkpoint<Entity>) -> Result<(), ForeignCheckpoint> {
        self.was_replaced = true;
        self.host.rewind(checkpoint)
    }

    /// Changes the config with [`Host::reconfigure`]. A 2D world stays planar, so that a sprite's z never counts in a
    /// query.
    ///
    /// # Errors
    ///
    /// The same as for the host's method.
    pub fn reconfigure(&mut self, mut config: HostConfig) -> Result<(), ReconfigureError<Entity>> {
        if let Some(world) = config.world.take_if(|world| self.is_2d && world.up_axis() == Axis::Z)
        {
            config.world = Some(world.with_planar(true).with_planar_queries(true));
        }
        self.was_replaced = true;
        self.host.reconfigure(config)
    }
}

impl<P: SystemParam + 'static> Deref for Combat<P> {
    type Target = Host<Entity, BevyGame<P>>;

    fn deref(&self) -> &Self::Target {
        &self.host
    }
}

impl<P: SystemParam + 'static> DerefMut for Combat<P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.host
    }
}

impl<P: SystemParam + 'static> fmt::Debug for Combat<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Combat").field(&self.host).finish()
    }
}
