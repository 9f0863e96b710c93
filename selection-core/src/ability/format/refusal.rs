//! The stored form of a refusal.

use alloc::string::String;
use core::time::Duration;

use targeting_support::stored;

use crate::{
    ability::{definition::Affinity, error::ActivationError},
    id::Actor,
};

/// A field of a refusal, which is renamed only if it is an id.
macro_rules! renamed {
    (Id, $field:ident, $rename:ident) => {
        $rename($field)
    };
    ($other:ident, $field:ident, $rename:ident) => {
        $field
    };
}

/// Declares the stored enum from one list, with both conversions, so that neither can miss a variant.
macro_rules! saved_refusals {
    ($($variant:ident $(($($field:ident: $stored:ident),+))?,)*) => {
        stored! {
            #[derive(Hash)]
            pub(crate) enum SavedRefusal<Id> {
                $($variant $(($($stored),+))?,)*
            }
        }

        impl<Id> SavedRefusal<Id> {
            pub(crate) fn new(error: ActivationError<Id>) -> Self {
                match error {$(
                    ActivationError::$variant $(($($field),+))? => Self::$variant $(($(Stored::save($field)),+))?,
                )*}
            }

            pub(crate) fn map_ids<New>(self, mut rename: impl FnMut(Id) -> New) -> SavedRefusal<New> {
                match self {$(
                    Self::$variant $(($($field),+))? => SavedRefusal::$variant $(($(renamed!($stored, $field, rename)),+))?,
                )*}
            }


            pub(crate) fn load(self) -> ActivationError<Id> {
                match self {$(
                    Self::$variant $(($($field),+))? => ActivationError::$variant $(($(Stored::load($field)),+))?,
                )*}
            }
        }
    };
}

// Formats number variants by position, so they are only ever added at the end.
saved_refusals! {
    Disabled,
    UnknownAbility(name: String),
    QueueFull(capacity: u32),
    UnresolvedActor(actor: u64),
    UnknownSource(id: Id),
    SourceDead(id: Id),
    OnCooldown(left: Duration),
    NeedsTarget,
    UnknownTarget(id: Id),
    OtherZone(id: Id),
    Hidden(id: Id),
    TargetDead(id: Id),
    TargetAlive(id: Id),
    WrongAffinity(affinity: SavedAffinity),
    OutOfRange(distance: u64),
    OutsideCone(id: Id),
    NoLineOfSight(id: Id),
    CheckFailed(name: String),
    MissingTag(id: Id, tag: String),
    BlockedByTag(id: Id, tag: String),
    RequirementNotMet(id: Id, attribute: String),
    CannotPay(attribute: String, amount: u64),
    Panicked,
    NeedsPoint,
    UnexpectedPoint,
    UnexpectedTarget(id: Id),
    InvalidPoint(coordinate: u64),
    PointOutsideCone,
    NoLineOfSightToPoint,
    AlreadyCasting(ability: String),
    OnSharedCooldown(name: String, left: Duration),
    UnknownSharedCooldown(name: String),
    Silenced(id: Id),
    Untargetable(id: Id),
    TooClose(distance: u64),
    WrongLayer(id: Id),
    NobodyToPick,
    ProviderFailed(reason: String),
}

stored! {
    #[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
    #[derive(Hash)]
    pub(crate) enum SavedAffinity {
        #[cfg_attr(feature = "serde", serde(rename = "self"))]
        Oneself,
        Friendly,
        Neutral,
        Hostile,
    }
}

/// The stored form of a field that is `Live` in a refusal.
trait Stored<Live> {
    fn save(live: Live) -> Self;
    fn load(self) -> Live;
}

impl<T> Stored<T> for T {
    fn save(live: T) -> T {
        live
    }

    fn load(self) -> T {
        self
    }
}

impl Stored<f64> for u64 {
    fn save(number: f64) -> Self {
        number.to_bits()
    }

    fn load(self) -> f64 {
        f64::from_bits(self)
    }
}

impl Stored<Actor> for u64 {
    fn save(actor: Actor) -> Self {
        actor.0
    }

    fn load(self) -> Actor {
        Actor(self)
    }
}

impl Stored<Affinity> for SavedAffinity {
    fn save(affinity: Affinity) -> Self {
        match affinity {
            Affinity::Oneself => Self::Oneself,
            Affinity::Friendly => Self::Friendly,
            Affinity::Neutral => Self::Neutral,
            Affinity::Hostile => Self::Hostile,
        }
    }

    fn load(self) -> Affinity {
        match self {
            Self::Oneself => Affinity::Oneself,
            Self::Friendly => Affinity::Friendly,
            Self::Neutral => Affinity::Neutral,
            Self::Hostile => Affinity::Hostile,
        }
    }
}
