//! Keys that are allowed, but are probably not what the designer meant.

use std::{collections::BTreeMap, fmt};

use targeting_core::{Rule, Weapon};
use targeting_support::options::nearest;

use super::{HostConfig, PieceKind};

/// No game asks a challenger for ten times the target's threat, and many write 110 for 110%.
const LEAST_PERCENTAGE: f64 = 10.0;

/// Something in a config that is probably a mistake. It never stops a build.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConfigWarning {
    /// The key's path in a config file, such as `threat.melee_margin`.
    pub key: String,
    /// What looks wrong, worded to be printed after the path.
    pub advice: String,
}

impl fmt::Display for ConfigWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.key, self.advice)
    }
}

impl HostConfig {
    /// Lists the keys that are valid, but are probably mistakes. It warns about:
    ///
    /// - a threat margin that looks like a percentage, such as 110 for 1.1;
    /// - an entry in a weapon's `sources` that can never supply a target, because a piece or an option is off;
    /// - a shared cooldown that only one ability uses, and whose name looks like a misspelling of another.
    pub fn warnings(&self) -> Vec<ConfigWarning> {
        let mut warnings = self.margins_in_percent();
        warnings.extend(self.unfed_sources());
        warnings.extend(self.misspelt_shared_cooldowns());
        warnings
    }

    fn margins_in_percent(&self) -> Vec<ConfigWarning> {
        let Some(threat) = &self.threat else { return Vec::new() };
        [("melee_margin", threat.melee_margin()), ("ranged_margin", threat.ranged_margin())]
            .into_iter()
            .filter(|&(_, margin)| margin >= LEAST_PERCENTAGE)
            .map(|(key, margin)| ConfigWarning {
                key: format!("threat.{key}"),
                advice: format!(
                    "is {margin}, which looks like a percentage. It is a factor, so 110% is 1.1"
                ),
            })
            .collect()
    }

    fn unfed_sources(&self) -> Vec<ConfigWarning> {
        let Some(targeting) = &self.targeting else { return Vec::new() };
        let threat_drives = self.has(PieceKind::Engagement)
            || self.threat.as_ref().is_some_and(|threat| threat.drive_targeting());
        let selection_drives = (self.target_selection.as_ref())
            .is_some_and(|selection| selection.enabled() && selection.drive_auto_attack());
        let needs_threat = "`threat.drive_targeting` or `[engagement]`";
        let unfed = |source| match source {
            Rule::Forced if !threat_drives => Some(("forced", needs_threat)),
            Rule::Threat if !threat_drives => Some(("threat", needs_threat)),
            Rule::Selection if !selection_drives => {
                Some(("selection", "`enabled` and `drive_auto_attack` in `[target_selection]`"))
            }
            _ => None,
        };

        let default = targeting.default_weapon();
        let named =
            targeting.weapons().map(|(name, weapon)| (format!("targeting.weapons.{name}"), weapon));
        [("targeting".into(), &default)]
            .into_iter()
            .chain(named)
            // A weapon that takes every source, as by default, has asked for none in particular.
            .filter(|(_, weapon)| !weapon.sources().eq(Weapon::new().sources()))
            // An heir would only repeat its parent's warning.
            .filter(|(path, _)| {
                self.origin_of(&format!("{path}.sources")) == format!("{path}.sources")
            })
            .flat_map(|(path, weapon)| {
                weapon.sources().filter_map(unfed).map(move |(source, needs)| ConfigWarning {
                    key: format!("{path}.sources"),
                    advice: format!("lists `{source}`, which names no target without {needs}"),
                })
            })
            .collect()
    }

    fn misspelt_shared_cooldowns(&self) -> Vec<ConfigWarning> {
        let mut users = BTreeMap::<&str, Vec<&str>>::new();
        for (name, ability) in self.abilities.iter().flat_map(|abilities| abilities.abilities()) {
            for (cooldown, _) in ability.shared_cooldowns() {
                users.entry(cooldown).or_default().push(name);
            }
        }
        let warn = |(&cooldown, abilities): (&&str, &Vec<&str>)| {
            let [ability] = abilities[..] else { return None };
            let meant =
                nearest(cooldown, users.keys().copied().filter(|&other| other != cooldown))?;
            Some(ConfigWarning {
                key: format!("abilities.definitions.{ability}.shared_cooldowns.{cooldown}"),
                advice: format!("is shared with no other ability. Did you mean `{meant}`?"),
            })
        };
        users.iter().filter_map(warn).collect()
    }
}
