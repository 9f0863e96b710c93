//! `explain` on a host: the weapons' own explanation, and what threat, the selection and engagement add.

use selection_core::{EntityId, Game};
use targeting_core::{
    ExplainedThreat, Explanation, Rejection, Rule, Stance, Standing, TargetingError,
    WeaponExplanation,
    for_hosts::{DrivingTable, HostedAttackers, HostedEngagement},
};
use targeting_support::collections::NO_SLOT;
use threat_core::{
    RankedSource, Surroundings, ThreatService,
    for_hosts::{HostedTables, margin_for},
};

use super::Host;

impl<Id: EntityId, G: Game> Host<Id, G> {
    /// Explains an attacker's choice of target, for debugging. Print the result, or read its fields.
    ///
    /// For each weapon, it shows the target, the rule that chose it, and why each nearby entity was rejected. It also
    /// shows the threat values and margins behind the choice, and a mob's aggro state. It runs the real decision, and
    /// changes nothing.
    ///
    /// # Errors
    ///
    /// If the entity is dead or not in the world, or is neither attached to auto-attack nor a mob with an aggro
    /// profile.
    pub fn explain(
        &self,
        attacker: Id,
        game: &G::State<'_, '_>,
    ) -> Result<Explanation<Id>, TargetingError<Id>> {
        let (attackers, attack_seams) = (self.targeting(), self.seams.for_weapons());
        let context = self.state().weapon_inputs().context(&self.seams, &attack_seams, game);
        let mut explanation = match attackers.explain_in(attacker, &context) {
            // A watcher is detached outside a fight, which is just what needs explaining.
            Err(TargetingError::NotAttached(_))
                if self.engagement().state_of(attacker).is_some() =>
            {
                attackers.explain_unarmed(attacker)
            }
            outcome => outcome?,
        };
        explanation.status = self.entity(attacker).map(|state| state.status).unwrap_or_default();
        explanation.pair_relations = self.state().world.pairs().of(attacker).collect();
        self.explain_engagement(&mut explanation);
        self.explain_threat(&mut explanation);
        self.explain_selection(&mut explanation);
        Ok(explanation)
    }

    fn explain_engagement(&self, explanation: &mut Explanation<Id>) {
        let (engagement, id) = (self.engagement(), explanation.attacker);
        explanation.watcher = engagement.state_of(id);
        explanation.profile = engagement.profile_name(id).map(String::from);
        (explanation.home, explanation.anchor) = (engagement.home_of(id), engagement.anchor_of(id));
        explanation.pack = engagement.pack_of(id).to_vec();
        explanation.in_combat = engagement.is_in_combat(id);
        explanation.participants = engagement.participants_of(id);
    }

    fn explain_threat(&self, explanation: &mut Explanation<Id>) {
        let holder = explanation.attacker;
        if self.state().weapon_inputs().threat_drives(holder, explanation.stance) {
            explanation.threat = self.explained_table(holder);
            for weapon in &mut explanation.weapons {
                blame_margins(weapon, &explanation.threat);
            }
        } else if let Some(target) = self.threat().target(holder) {
            self.blame_drive_key(explanation, target, Rule::Threat, "drive_targeting");
        }
    }

    fn explain_selection(&self, explanation: &mut Explanation<Id>) {
        if !self.selection().options().drive_auto_attack()
            && let Some(selected) = self.selection().last_target_of(explanation.attacker)
        {
            self.blame_drive_key(explanation, selected, Rule::Selection, "drive_auto_attack");
        }
    }

    /// Blames the option that keeps a source from naming the entity, for each weapon that would heed it.
    fn blame_drive_key(
        &self,
        explanation: &mut Explanation<Id>,
        id: Id,
        source: Rule,
        option: &'static str,
    ) {
        if explanation.stance == Stance::HoldFire {
            return;
        }
        for weapon in &mut explanation.weapons {
            let armed = self.targeting().weapon(explanation.attacker, weapon.slot);
            let is_heeded = armed.is_some_and(|armed| armed.sources().any(|rule| rule == source));
            let yields = |&(_, rule): &(Id, Rule)| match rule {
                Rule::Selector | Rule::Sticky => true,
                rule => (rule, source) == (Rule::Threat, Rule::Selection),
            };
            // A weapon that waits for another target has chosen nobody, and would go on waiting.
            let would_win = |reason| match reason {
                Rejection::Outranked => weapon.chosen.last().is_some_and(yields),
                reason => reason == Rejection::NotNamed,
            };
            if let Some(other) = weapon.rejected.iter_mut().find(|other| other.id == id)
                && is_heeded
                && would_win(other.reason)
            {
                other.option = Some(option);
            }
        }
    }

    fn explained_table(&self, holder: Id) -> Vec<ExplainedThreat<Id>> {
        let (threat, target) = (self.threat(), self.threat().target(holder));
        // No amount of threat takes over from a taunt or a fixation.
        let to_beat = target
            .filter(|_| threat.forced_target(holder).is_none())
            .map(|target| threat.threat(holder, target));
        let lines = threat.ranked(holder).into_iter().map(
            |RankedSource { source, threat: value, .. }| {
                let standing = DrivingTable(threat.view(holder, NO_SLOT)).standing(source);
                let mut line =
                    ExplainedThreat::new(source, value, Some(source) == target, standing);
                if let Some(to_beat) =
                    to_beat.filter(|_| !line.is_target && standing == Standing::Normal)
                {
                    let (key, margin) =
                        margin_for(threat.options(), self.state().world.in_melee(holder, source));
                    line.margin = Some((key, margin));
                    line.needs = Some((to_beat * margin).min(f64::MAX));
                }
                line
            },
        );
        lines.collect()
    }
}

/// A source that loses to the threat target with more threat than that one has lost to a margin.
fn blame_margins<Id: EntityId>(weapon: &mut WeaponExplanation<Id>, table: &[ExplainedThreat<Id>]) {
    let is_chosen =
        |line: &&ExplainedThreat<Id>| weapon.chosen.contains(&(line.source, Rule::Threat));
    let Some(target) = table.iter().find(|line| line.is_target).filter(is_chosen) else { return };
    for line in table.iter().filter(|line| line.threat > target.threat) {
        let outranked = (weapon.rejected.iter_mut())
            .find(|other| other.id == line.source && other.reason == Rejection::Outranked);
        if let Some((other, (option, _))) = outranked.zip(line.margin) {
            other.option = Some(option);
        }
    }
}
