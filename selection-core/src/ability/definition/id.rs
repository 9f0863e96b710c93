//! The number that names an ability in events.

/// Identifies an ability in an event.
///
/// The id is a hash of the ability's name, so it is the same on every machine and with every
/// config.
///
/// ```
/// use selection_core::{Abilities, Ability, AbilityId, AbilityOptions};
///
/// const FIREBALL: AbilityId = AbilityId::of("fireball");
/// let options = AbilityOptions::default().with_ability("fireball", Ability::new());
/// assert_eq!(Abilities::<u64>::new(options)?.ability_name(FIREBALL), Some("fireball"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AbilityId(u64);

impl AbilityId {
    /// The id of the ability with this name.
    pub const fn of(name: &str) -> Self {
        // This is 64-bit FNV-1a. Games store and send the result, so it can never change.
        let (mut hash, mut rest) = (0xcbf2_9ce4_8422_2325_u64, name.as_bytes());
        while let [byte, later @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
            rest = later;
        }
        Self(hash)
    }
}
