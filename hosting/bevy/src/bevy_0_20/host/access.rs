//! Where the host is kept, and changing it wherever that is.
//!
//! Bevy finds a resource by its type, and a host's type names its seams. So that a system can read the state without
//! that name, `with_seams` keeps the two in separate resources, and joins them for the length of each change.

use std::{
    any::TypeId,
    fmt,
    marker::PhantomData,
    mem,
    ops::{Deref, DerefMut},
};

use bevy_ecs::{prelude::*, system::SystemParam};
use targeting_hosting::{Host, Simulation};

use super::resource::Combat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// In the resource `Combat<P>`.
    Whole,
    /// In `StateHalf` and `SeamsHalf<P>`.
    Split,
}

/// Only its simulation is used.
#[derive(Resource)]
pub(super) struct StateHalf(pub(super) Host<Entity>);

/// Its simulation is an empty stand-in, except while it is [`Joined`].
#[derive(Resource)]
struct SeamsHalf<P: SystemParam + 'static>(Combat<P>);

/// Says that the host's seams borrow `P`.
#[derive(Resource)]
struct BuiltFor<P: 'static>(PhantomData<fn() -> P>);

/// Says that the state is in a resource whose type names no seams.
#[derive(Resource)]
pub(super) struct Viewable;

pub(crate) fn insert_host<P: SystemParam + 'static>(
    world: &mut World,
    mut combat: Combat<P>,
    storage: Storage,
) {
    world.insert_resource(BuiltFor::<P>(PhantomData));
    if storage == Storage::Split {
        let mut state = Host::builder().build().expect("default options never fail");
        mem::swap::<Simulation<Entity>>(&mut state, &mut combat);
        world.insert_resource(StateHalf(state));
        world.insert_resource(SeamsHalf(combat));
    } else {
        world.insert_resource(combat);
    }
    if storage == Storage::Split || TypeId::of::<P>() == TypeId::of::<()>() {
        world.insert_resource(Viewable);
    }
}

/// The system parameter that changes the host, such as to report damage or to kill. It works however the plugin was
/// built.
///
/// `P` is the system parameter that your hooks borrow, as given to `with_seams` or `with_host`. Leave it out if there
/// is none.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use targeting_bevy::bevy_0_20::prelude::*;
///
/// fn feed_threat(fired: On<WeaponFired>, mut combat: CombatMut) -> Result {
///     let Attack { attacker, target, .. } = fired.attack;
///     let mut host = combat.host();
///     if host.is_alive(attacker) && host.is_alive(target) {
///         host.report_damage(attacker, target, 10.0)?;
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct CombatMut<'w, P: SystemParam + 'static = ()> {
    #[system_param(
        validation_message = "`CombatMut<P>` needs a `TargetingPlugin` whose seams borrow that same `P`"
    )]
    _built_for: Res<'w, BuiltFor<P>>,
    whole: Option<ResMut<'w, Combat<P>>>,
    state: Option<ResMut<'w, StateHalf>>,
    seams: Option<ResMut<'w, SeamsHalf<P>>>,
}

impl<P: SystemParam + 'static> CombatMut<'_, P> {
    /// Returns a guard that dereferences to the host.
    ///
    /// # Panics
    ///
    /// If you have taken the resource [`Combat`] out of the world.
    pub fn host(&mut self) -> impl DerefMut<Target = Combat<P>> {
        self.try_host().expect("the resource `Combat` has been taken out of the world")
    }

    /// `None` while `resource_scope` has the resource.
    pub(crate) fn try_host(&mut self) -> Option<impl DerefMut<Target = Combat<P>>> {
        if let Some(combat) = &mut self.whole {
            return Some(Joined { combat, state: None });
        }
        let (combat, state) = (&mut self.seams.as_mut()?.0, &mut *self.state.as_mut()?.0);
        mem::swap::<Simulation<Entity>>(state, combat);
        Some(Joined { combat, state: Some(state) })
    }
}

impl<P: SystemParam + 'static> fmt::Debug for CombatMut<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CombatMut").finish_non_exhaustive()
    }
}

/// A host with its state in it.
struct Joined<'a, P: SystemParam + 'static> {
    combat: &'a mut Combat<P>,
    /// Where the state goes back to.
    state: Option<&'a mut Simulation<Entity>>,
}

impl<P: SystemParam + 'static> Deref for Joined<'_, P> {
    type Target = Combat<P>;

    fn deref(&self) -> &Combat<P> {
        self.combat
    }
}

impl<P: SystemParam + 'static> DerefMut for Joined<'_, P> {
    fn deref_mut(&mut self) -> &mut Combat<P> {
        self.combat
    }
}

impl<P: SystemParam + 'static> Drop for Joined<'_, P> {
    fn drop(&mut self) {
        if let Some(state) = &mut self.state {
            mem::swap::<Simulation<Entity>>(state, self.combat);
        }
    }
}
