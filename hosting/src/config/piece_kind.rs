//! The pieces that a config can add.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceKind {
    Threat,
    Targeting,
    Selection,
    Abilities,
    Engagement,
}

impl PieceKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Threat, Self::Targeting, Self::Selection, Self::Abilities, Self::Engagement];

    /// The builder's method that adds it, which is also its section in a config file.
    pub(crate) fn method(self) -> &'static str {
        match self {
            Self::Threat => "threat",
            Self::Targeting => "targeting",
            Self::Selection => "target_selection",
            Self::Abilities => "abilities",
            Self::Engagement => "engagement",
        }
    }
}
