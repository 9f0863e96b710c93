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

/// The [`Game`] whose seams borrow the system parameter `P`.
///
/// A closure needs no mention of it. Name it to implement a seam's trait.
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

/// The resource that holds the [`Host`], to which it dereferences.
///
/// `P` is the parameter given to [`with_host`](crate::bevy_0_20::TargetingPlugin::with_host), so a game with
/// seams that borrow `Senses` asks for `ResMut<Combat<Senses>>`. Leave `tick` and `poll_event` to the
/// plugin.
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

    /// [`Host::restore`], after which the plugin brings its output components up to date.
    ///
    /// # Errors
    ///
    /// As for the host's.
    pub fn restore(&mut self, snapshot: &HostSnapshot<Entity>) -> Result<(), RestoreError<Entity>> {
        self.was_replaced = true;
        self.host.restore(snapshot)
    }

    /// [`Host::rewind`], after which the plugin brings its output components up to date.
    ///
    /// # Errors
    ///
    /// As for the host's.
    pub fn rewind(&mut self, checkpoint: &Checkpoint<Entity>) -> Result<(), ForeignCheckpoint> {
        self.was_replaced = true;
        self.host.rewind(checkpoint)
    }

    /// [`Host::reconfigure`]. A 2D world stays planar, so that a sprite's z never counts in a query.
    ///
    /// # Errors
    ///
    /// As for the host's.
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
