//! Checking a config against itself and against the game's seams.

use selection_core::{EntityId, Game, PickFrom};
use targeting_core::for_hosts::{HostedAttackers, HostedEngagement};

use crate::{
    config::{BadSides, HostConfig, PieceKind},
    error::BuildError,
    seams::{Capabilities, Seams},
    simulation::Cores,
};

/// The empty cores that a config describes, if a host with these seams can run them.
pub(super) fn validate<Id: EntityId, G: Game>(
    config: &HostConfig,
    seams: &Seams<Id, G>,
) -> Result<(Cores<Id>, Capabilities), BuildError<Id>> {
    let cores = Cores::new(config)?;
    let capabilities = Capabilities::new(config, seams);
    check_bridges(&cores, &capabilities, seams)?;
    check_casts(&cores, &capabilities, seams)?;
    if let Some(world) = &config.world {
        world.check_limits().map_err(|error| BuildError::World(error.into()))?;
    }
    if let Some(sides) = &config.sides {
        sides.alliances().map_err(|BadSides { key, fault }| BuildError::Sides { key, fault })?;
    }
    for weapon in cores.attackers.all_weapons() {
        capabilities.check_weapon(weapon).map_err(BuildError::Targeting)?;
    }
    Ok((cores, capabilities))
}

/// Checks that whatever a profile's `casts` or an ability's `pick` names is there.
fn check_casts<Id: EntityId, G: Game>(
    cores: &Cores<Id>,
    capabilities: &Capabilities,
    seams: &Seams<Id, G>,
) -> Result<(), BuildError<Id>> {
    for (profile, casts) in cores.engagement.all_casts() {
        if let Some(ability) = casts.iter().find(|ability| !cores.abilities.defines(ability)) {
            let option = profile.map_or("engagement.casts".into(), |name| {
                format!("engagement.profiles.{name}.casts")
            });
            return Err(BuildError::UnknownAbility { option, ability: ability.clone() });
        }
    }
    for (ability, from) in cores.abilities.picks() {
        match from {
            PickFrom::Provider(name) if !seams.providers.contains(name) => {
                return Err(BuildError::UnknownProvider {
                    ability: ability.into(),
                    provider: name.clone(),
                });
            }
            PickFrom::Threat if !capabilities.has(PieceKind::Threat) => {
                let option = format!("abilities.definitions.{ability}.pick");
                return Err(BuildError::Missing { option, method: PieceKind::Threat.method() });
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_bridges<Id: EntityId, G: Game>(
    cores: &Cores<Id>,
    capabilities: &Capabilities,
    seams: &Seams<Id, G>,
) -> Result<(), BuildError<Id>> {
    let missing = |option: &str, method| Err(BuildError::Missing { option: option.into(), method });
    // A section that is switched off asks for nothing.
    let (selects, selection) = (capabilities.has(PieceKind::Selection), cores.selections.options());
    let engages = capabilities.has(PieceKind::Engagement);
    let threat_drives = cores.threat.options().drive_targeting();
    let reveals = selects && selection.reveal_threat_targets();
    let selection_drives = selects && selection.drive_auto_attack();
    for (is_on, option, piece) in [
        (engages, "engagement", PieceKind::Threat),
        (threat_drives, "threat.drive_targeting", PieceKind::Targeting),
        (reveals, "target_selection.reveal_threat_targets", PieceKind::Threat),
        (selection_drives, "target_selection.drive_auto_attack", PieceKind::Targeting),
    ] {
        if is_on && !capabilities.has(piece) {
            return missing(option, piece.method());
        }
    }
    if cores.attackers.options().cooldown_stat_id().is_some() && seams.stats.is_none() {
        return missing("targeting.cooldown_stat_id", "stats");
    }
    if let (Some(ability), None) = (cores.abilities.ability_with_stat(), &seams.stats) {
        return missing(&format!("abilities.definitions.{ability}.cooldown_stat_id"), "stats");
    }
    match cores.abilities.policy_with_checks() {
        Some(policy) if seams.check.is_none() => {
            missing(&format!("abilities.policies.{policy}.checks"), "check")
        }
        _ => Ok(()),
    }
}
