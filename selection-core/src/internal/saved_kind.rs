//! The stored form of a [`Kind`]. It is here, since only this crate can match every kind.

use crate::entity::Kind;

crate::stored! {
    /// Formats number variants by position, so they are only ever added at the end.
    pub enum SavedKind {
        Player,
        Npc,
        Projectile,
        Loot,
        Custom(u16),
    }
}

impl SavedKind {
    pub fn new(kind: Kind) -> Self {
        match kind {
            Kind::Player => Self::Player,
            Kind::Npc => Self::Npc,
            Kind::Projectile => Self::Projectile,
            Kind::Loot => Self::Loot,
            Kind::Custom(kind) => Self::Custom(kind),
        }
    }

    pub fn load(&self) -> Kind {
        match *self {
            Self::Player => Kind::Player,
            Self::Npc => Kind::Npc,
            Self::Projectile => Kind::Projectile,
            Self::Loot => Kind::Loot,
            Self::Custom(kind) => Kind::Custom(kind),
        }
    }
}
