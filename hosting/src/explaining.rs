//! What threat, the selection and engagement add to the weapons' explanation.

use selection_core::{EntityId, internal::slots::NO_SLOT};
use targeting_core::{
    ExplainedThreat, Explanation, Rejection, Rule, Stance, Standing, WeaponExplanation,
};
use threat_core::{Preference, Surroundings, ThreatService};

use crate::simulation::Simulation;

impl<Id: EntityId> Simulation<Id> {
    pub(crate) fn explain_engagement(&self, explanation: &mut Explanation<Id>) {
        let (engagement, id) = (self.engagement(), explanation.attacker);
        explanation.watcher = engagement.state_of(id);
        explanation.profile = engagement.profile_name(id).map(String::from);
        (explanation.home, explanation.anchor) = (engagement.home_of(id), engagement.anchor_of(id));
        explanation.pack = engagement.pack_of(id).to_vec();
        explanation.in_combat = engagement.is_in_combat(id);
    }

    pub(crate) fn explain_threat(&self, explanation: &mut Explanation<Id>) {
        let holder = explanation.attacker;
        if self.threat().options().drive_targeting() || self.engagement().state_of(holder).is_some()
        {
            explanation.threat = self.explained_table(holder);
            for weapon in &mut explanation.weapons {
                name_margins(weapon, &explanation.threat);
            }
        } else if let Some(target) = self.threat().target(holder) {
            self.name_drive(explanation, target, Rule::Threat, "drive_targeting");
        }
    }

    pub(crate) fn explain_selection(&self, explanation: &mut Explanation<Id>) {
        if !self.selection().options().drive_auto_attack()
            && let Some(selected) = self.selection().last_target_of(explanation.attacker)
        {
            self.name_drive(explanation, selected, Rule::Selection, "drive_auto_attack");
        }
    }

    /// Blames the option that keeps a source from naming the entity, for each weapon that would heed it.
    fn name_drive(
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
        let (threat, options) = (self.threat(), self.threat().options());
        let target = threat.target(holder);
        // No amount of threat takes over from a taunt or a fixation.
        let open_target = target.filter(|_| threat.forced_target(holder).is_none());
        let held = open_target.map(|target| threat.threat(holder, target));
        let lines = threat.ranked(holder).into_iter().map(|ranked| {
            let source = ranked.source;
            let standing = match threat.view(holder, NO_SLOT).map(|table| table.preference(source))
            {
                None | Some(Preference::Normal) => Standing::Normal,
                Some(Preference::LastResort) => Standing::LastResort,
                Some(Preference::Never) => Standing::Unavailable,
            };
            let mut line =
                ExplainedThreat::new(source, ranked.threat, Some(source) == target, standing);
            if let Some(held) = held.filter(|_| !line.is_target && standing == Standing::Normal) {
                let (option, margin) = if self.world.in_melee(holder, source) {
                    ("melee_margin", options.melee_margin())
                } else {
                    ("ranged_margin", options.ranged_margin())
                };
                (line.margin, line.needs) =
                    (Some((option, margin)), Some((held * margin).min(f64::MAX)));
            }
            line
        });
        lines.collect()
    }
}

/// A source that loses to the threat target with more threat than that one has lost to a margin.
fn name_margins<Id: EntityId>(weapon: &mut WeaponExplanation<Id>, table: &[ExplainedThreat<Id>]) {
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
