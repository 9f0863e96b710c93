//! Threat on a host: only among the living, and within a zone.

use std::time::Duration;

use selection_core::EntityId;
use threat_core::{ThreatEditor, ThreatError, ThreatOutcome, ThreatService, ThreatTables};

use crate::{capabilities::Piece, simulation::Simulation, surroundings::NoThreat};

impl<Id: EntityId> Simulation<Id> {
    /// The threat tables, to read. They are empty if the host has none.
    pub fn threat(&self) -> &ThreatTables<Id> {
        &self.pieces.threat
    }

    /// The threat tables, to change. Threat from or onto the dead or despawned is refused, and
    /// threat between zones, or with a watcher that is returning, is ignored.
    #[inline]
    pub fn threat_mut(&mut self) -> ThreatEditor<'_, Id> {
        self.settle_engagement();
        self.gather_events();
        let has_threat = self.capabilities.has(Piece::Threat);
        self.pieces.threat.edit_with(if has_threat { &self.world } else { &NoThreat })
    }

    /// Adds threat from `attacker` to the table of `victim`: the damage times `damage_factor`.
    ///
    /// Whoever acts comes first here, unlike in [`ThreatService::add`].
    ///
    /// # Errors
    ///
    /// If the damage is negative or not finite, the two are one, either is dead or not in the world, or
    /// the host has no threat.
    pub fn report_damage(
        &mut self,
        attacker: Id,
        victim: Id,
        damage: f64,
    ) -> Result<ThreatOutcome<Id>, ThreatError<Id>> {
        let amount = weigh(damage, self.threat().options().damage_factor())?;
        let outcome = self.threat_mut().add(victim, attacker, amount)?;
        self.edit_engagement(|editor| editor.report_hit(attacker, victim));
        Ok(outcome)
    }

    /// Splits the healing times `healing_factor` over the holders that hate `healed`, as threat from
    /// `healer`, and returns how many they are. Only those in its zone and `healing_range` count.
    ///
    /// # Errors
    ///
    /// If the healing is negative or not finite, either is dead or not in the world, or the host has no
    /// threat.
    pub fn report_healing(
        &mut self,
        healer: Id,
        healed: Id,
        healing: f64,
    ) -> Result<usize, ThreatError<Id>> {
        let amount = weigh(healing, self.threat().options().healing_factor())?;
        self.threat_mut().assist(healer, healed, amount).inspect(|_| self.settle_engagement())
    }

    pub(crate) fn advance_threat(&mut self, dt: Duration) {
        self.gather_events();
        self.pieces.threat.advance_with(dt, &self.world);
    }
}

fn weigh<Id>(points: f64, factor: f64) -> Result<f64, ThreatError<Id>> {
    match points {
        _ if !points.is_finite() => Err(ThreatError::NotFinite(points)),
        ..0.0 => Err(ThreatError::Negative(points)),
        _ => Ok((points * factor).min(f64::MAX)),
    }
}
