//! Checking a config against itself and against the game's seams.

use selection_core::{Alliances, EntityId, Game, internal::checks};

use crate::{
    capabilities::{Capabilities, Piece},
    config::HostConfig,
    error::BuildError,
    pieces::Pieces,
    seams::Seams,
};

/// The empty pieces that a config describes, if a host with these seams can run them.
pub(crate) fn validate<Id: EntityId, G: Game>(
    config: &HostConfig,
    alliances: Option<Alliances>,
    seams: &Seams<Id, G>,
) -> Result<(Pieces<Id>, Capabilities), BuildError<Id>> {
    let pieces = Pieces::new(config, alliances)?;
    let capabilities = Capabilities::new(config, seams);
    check_bridges(&pieces, &capabilities, seams)?;
    if let Some(world) = &config.world {
        checks::not_negative("interest_radius", world.interest_radius())
            .map_err(BuildError::World)?;
    }
    for weapon in pieces.attackers.all_weapons() {
        capabilities.support(weapon).map_err(BuildError::Targeting)?;
    }
    Ok((pieces, capabilities))
}

fn check_bridges<Id: EntityId, G: Game>(
    pieces: &Pieces<Id>,
    capabilities: &Capabilities,
    seams: &Seams<Id, G>,
) -> Result<(), BuildError<Id>> {
    let missing = |option: &str, method| Err(BuildError::Missing { option: option.into(), method });
    // A section that is switched off asks for nothing.
    let (selects, selection) = (capabilities.has(Piece::Selection), pieces.selections.options());
    for (is_on, option, piece) in [
        (capabilities.has(Piece::Engagement), "engagement", Piece::Threat),
        (pieces.threat.options().drive_targeting(), "threat.drive_targeting", Piece::Targeting),
        (
            selects && selection.reveal_threat_targets(),
            "target_selection.reveal_threat_targets",
            Piece::Threat,
        ),
        (
            selects && selection.drive_auto_attack(),
            "target_selection.drive_auto_attack",
            Piece::Targeting,
        ),
    ] {
        if is_on && !capabilities.has(piece) {
            return missing(option, piece.method());
        }
    }
    if pieces.attackers.options().cooldown_stat_id().is_some() && seams.stats.is_none() {
        return missing("targeting.cooldown_stat_id", "stats");
    }
    if let (Some(ability), None) = (pieces.abilities.ability_with_stat(), &seams.stats) {
        return missing(&format!("abilities.definitions.{ability}.cooldown_stat_id"), "stats");
    }
    match pieces.abilities.policy_with_checks() {
        Some(policy) if seams.check.is_none() => {
            missing(&format!("abilities.policies.{policy}.checks"), "check")
        }
        _ => Ok(()),
    }
}
