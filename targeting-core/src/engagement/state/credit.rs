//! Kill credit: who has fought an entity, from the start of its fight until it revives or leaves.

use alloc::{collections::BTreeMap, vec::Vec};
use core::mem;

use derive_where::derive_where;
use selection_core::EntityId;

use super::Engagement;
use crate::engagement::event::{KillCredit, Participant};

/// Two can kill each other in one tick, and each must get the same credit whichever is reported first. So a
/// credit outlasts an enemy's death by the rest of that tick, or until the next hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// The fight is on.
    #[default]
    Open,
    /// An enemy has died or left in this tick.
    EnemyFell,
    /// That has ended the fight. The credit goes with the next tick, unless its entity dies first.
    Over,
    /// Its entity has died.
    Final,
    /// Its entity is charmed, and will go on with the fight afterwards.
    Suspended,
}

/// Amounts are kept as bits, so that a record can be hashed.
#[derive(Clone, Debug, Hash)]
#[derive_where(Default)]
pub(crate) struct Credit<Id> {
    pub(crate) stage: Stage,
    pub(crate) opener: Option<Id>,
    pub(crate) first_hitter: Option<Id>,
    pub(crate) first_player: Option<Id>,
    pub(crate) last_hitter: Option<Id>,
    /// By participant.
    pub(crate) damage: BTreeMap<Id, u64>,
    /// The table that it died with. Until then, only the sources that have died in this tick, or the
    /// table that it had before a charm.
    pub(crate) table: Vec<(Id, u64)>,
}

impl<Id: EntityId> Credit<Id> {
    /// Everyone that it names, some more than once.
    pub(crate) fn named(&self) -> impl Iterator<Item = Id> {
        let sources = self.table.iter().map(|&(source, _)| source);
        self.roles().into_iter().flatten().chain(self.damage.keys().copied()).chain(sources)
    }

    /// Takes out everyone that `keep` refuses.
    pub(crate) fn retain(&mut self, keep: impl Fn(&Id) -> bool) {
        self.retain_roles(&keep);
        self.damage.retain(|id, _| keep(id));
    }

    fn remove(&mut self, entity: Id) {
        self.retain_roles(|&id| id != entity);
        self.damage.remove(&entity);
    }

    /// Like `retain`, but for the participants.
    fn retain_roles(&mut self, keep: impl Fn(&Id) -> bool) {
        let Self { stage: _, opener, first_hitter, first_player, last_hitter, damage: _, table } =
            self;
        for role in [opener, first_hitter, first_player, last_hitter] {
            role.take_if(|id| !keep(id));
        }
        table.retain(|(source, _)| keep(source));
    }

    fn roles(&self) -> [Option<Id>; 4] {
        [self.opener, self.first_hitter, self.first_player, self.last_hitter]
    }

    /// Whether it says no more than having none does.
    pub(crate) fn is_blank(&self) -> bool {
        self.stage == Stage::Open && self.named().next().is_none()
    }

    fn threat(&self) -> Vec<(Id, f64)> {
        self.table.iter().map(|&(source, bits)| (source, f64::from_bits(bits))).collect()
    }

    fn participants(&self) -> Vec<Participant<Id>> {
        let participant = |(&entity, &bits)| Participant { entity, damage: f64::from_bits(bits) };
        let mut participants: Vec<_> = self.damage.iter().map(participant).collect();
        // The sort is stable, so equals stay in id order.
        participants.sort_by(|one, other| other.damage.total_cmp(&one.damage));
        participants
    }
}

/// Reading.
impl<Id: EntityId> Engagement<Id> {
    /// Returns who fought a dead entity, for loot and experience. `None` unless it died in a fight.
    ///
    /// The credit lasts until the entity revives or despawns.
    pub fn kill_credit(&self, entity: Id) -> Option<KillCredit<Id>> {
        let credit = self.credit(entity).filter(|credit| credit.stage == Stage::Final)?;
        Some(KillCredit {
            opener: credit.opener,
            first_hitter: credit.first_hitter,
            table: credit.threat(),
            participants: credit.participants(),
            killer: credit.last_hitter,
            first_player: credit.first_player,
        })
    }

    pub(crate) fn participants_of(&self, entity: Id) -> Vec<Participant<Id>> {
        let running = self.credit(entity).filter(|credit| credit.stage != Stage::Over);
        running.map_or_else(Vec::new, Credit::participants)
    }

    pub(in crate::engagement) fn named_in_credit(&self, entity: Id) -> Vec<Id> {
        self.credit(entity).into_iter().flat_map(Credit::named).collect()
    }

    pub(crate) fn last_hitter_of(&self, entity: Id) -> Option<Id> {
        self.credit(entity)?.last_hitter
    }

    pub(in crate::engagement) fn has_died(&self, entity: Id) -> bool {
        self.credit(entity).is_some_and(|credit| credit.stage == Stage::Final)
    }

    pub(super) fn credit(&self, entity: Id) -> Option<&Credit<Id>> {
        self.record(entity)?.credit.as_deref()
    }
}

/// Changing. Each keeps the index of who is named where in step, so that a despawn scans nothing.
impl<Id: EntityId> Engagement<Id> {
    pub(in crate::engagement) fn credit_opener(&mut self, holder: Id, opener: Id) {
        if let Some(credit) = self.running_credit(holder) {
            credit.opener.get_or_insert(opener);
            let opener = credit.opener;
            self.link(holder, opener);
        }
    }

    pub(in crate::engagement) fn credit_hit(
        &mut self,
        victim: Id,
        hitter: Id,
        is_player: bool,
        damage: f64,
    ) {
        // It has outlived those that fell, so they are not in the table that it dies with.
        if self.credit(victim).is_some_and(|credit| credit.stage == Stage::EnemyFell) {
            self.forget_fallen(victim);
        }
        let Some(credit) = self.running_credit(victim) else { return };
        credit.first_hitter.get_or_insert(hitter);
        credit.first_player = credit.first_player.or(is_player.then_some(hitter));
        credit.last_hitter = Some(hitter);
        let count = credit.damage.len();
        let sum = credit.damage.entry(hitter).or_insert(0.0_f64.to_bits());
        *sum = (f64::from_bits(*sum) + damage).min(f64::MAX).to_bits();
        let is_new = credit.damage.len() > count;
        self.link(victim, is_new.then_some(hitter));
    }

    /// Makes a healer a participant, with no damage.
    pub(in crate::engagement) fn credit_healer(&mut self, holder: Id, healer: Id) {
        if let Some(credit) = self.running_credit(holder) {
            credit.damage.entry(healer).or_insert(0.0_f64.to_bits());
            self.link(holder, [healer]);
        }
    }

    /// Keeps the credit and this table, whatever becomes of the entity's fights as a pet.
    pub(in crate::engagement) fn suspend_credit(&mut self, entity: Id, table: &[(Id, f64)]) {
        if self.running_credit(entity).is_none() {
            return;
        }
        self.forget_fallen(entity);
        self.change_credit(entity, |credit| {
            credit.stage = Stage::Suspended;
            credit.table.extend(table.iter().map(|&(source, threat)| (source, threat.to_bits())));
        });
        self.link(entity, table.iter().map(|&(source, _)| source));
    }

    /// Opens a suspended credit again, and returns the table that it has kept.
    pub(in crate::engagement) fn resume_credit(&mut self, entity: Id) -> Option<Vec<(Id, f64)>> {
        let table = self.credit(entity).filter(|credit| credit.stage == Stage::Suspended)?.threat();
        self.forget_fallen(entity);
        Some(table)
    }

    pub(crate) fn set_last_hitter(&mut self, entity: Id, hitter: Id) {
        let credit = self.state.records.get_mut(&entity).and_then(|record| record.credit.as_mut());
        if let Some(credit) = credit.filter(|credit| credit.damage.contains_key(&hitter)) {
            credit.last_hitter = Some(hitter);
        }
    }

    /// A source of the holder's table has died with this threat, or with `None` has left the world.
    pub(in crate::engagement) fn credit_fall(
        &mut self,
        holder: Id,
        source: Id,
        threat: Option<f64>,
    ) {
        let credit = self.running_credit(holder).filter(|credit| credit.stage != Stage::Suspended);
        if let Some(credit) = credit {
            credit.stage = Stage::EnemyFell;
            // It may have died, revived and died again.
            credit.table.retain(|&(other, _)| other != source);
            credit.table.extend(threat.map(|threat| (source, threat.to_bits())));
            self.link(holder, threat.map(|_| source));
            self.state.indexes.enemy_fell.insert(holder);
        }
    }

    /// The entity's fight has ended with no death.
    pub(in crate::engagement) fn end_credit(&mut self, entity: Id) {
        match self.credit(entity).map(|credit| credit.stage) {
            Some(Stage::Open) => self.forget_credit(entity),
            Some(Stage::EnemyFell) => {
                self.change_credit(entity, |credit| credit.stage = Stage::Over)
            }
            Some(Stage::Over | Stage::Final | Stage::Suspended) | None => {}
        }
    }

    /// The entity has died with this table.
    pub(in crate::engagement) fn close_credit(&mut self, entity: Id, table: &[(Id, f64)]) {
        let has_fought = self
            .credit(entity)
            .is_some_and(|credit| credit.stage != Stage::Open || !credit.damage.is_empty());
        if !has_fought && table.is_empty() {
            return self.forget_credit(entity);
        }
        self.change_credit(entity, |credit| {
            let mut lines: BTreeMap<Id, u64> = mem::take(&mut credit.table).into_iter().collect();
            lines.extend(table.iter().map(|&(source, threat)| (source, threat.to_bits())));
            credit.table.extend(lines);
            // Equals stay in id order, which no order of deaths can change.
            credit
                .table
                .sort_by(|one, other| f64::from_bits(other.1).total_cmp(&f64::from_bits(one.1)));
            credit.stage = Stage::Final;
        });
        self.link(entity, table.iter().map(|&(source, _)| source));
    }

    pub(in crate::engagement) fn forget_credit(&mut self, entity: Id) {
        if self.credit(entity).is_some()
            && let Some(credit) = self.change(entity, |record| record.credit.take())
        {
            credit.named().for_each(|named| _ = self.state.indexes.credits.remove(named, entity));
        }
    }

    /// Takes one entity out of another's credit.
    pub(in crate::engagement) fn uncredit(&mut self, holder: Id, entity: Id) {
        if self.state.indexes.credits.remove(entity, holder) {
            self.change_credit(holder, |credit| credit.remove(entity));
        }
    }

    /// Takes an entity that has left the world out of every credit.
    pub(in crate::engagement) fn remove_from_credits(&mut self, entity: Id) {
        for holder in self.state.indexes.credits.take(entity) {
            self.change_credit(holder, |credit| credit.remove(entity));
        }
    }

    /// Ends the grace that the last tick's deaths gave.
    pub(super) fn expire_fallen(&mut self) {
        for holder in mem::take(&mut self.state.indexes.enemy_fell) {
            match self.credit(holder).map(|credit| credit.stage) {
                Some(Stage::Over) => self.forget_credit(holder),
                Some(Stage::EnemyFell) => self.forget_fallen(holder),
                Some(Stage::Open | Stage::Final | Stage::Suspended) | None => {}
            }
        }
    }

    /// Indexes a credit that has been loaded.
    pub(super) fn index_credit(&mut self, holder: Id) {
        let Some(credit) = self.credit(holder) else { return };
        let (named, stage) = (Vec::from_iter(credit.named()), credit.stage);
        self.link(holder, named);
        if matches!(stage, Stage::EnemyFell | Stage::Over) {
            self.state.indexes.enemy_fell.insert(holder);
        }
    }

    fn forget_fallen(&mut self, holder: Id) {
        let unnamed = self.change_credit(holder, |credit| {
            credit.stage = Stage::Open;
            let mut fallen = mem::take(&mut credit.table);
            fallen.retain(|(id, _)| {
                !credit.damage.contains_key(id) && !credit.roles().contains(&Some(*id))
            });
            fallen
        });
        unnamed.into_iter().for_each(|(id, _)| _ = self.state.indexes.credits.remove(id, holder));
    }

    /// The credit of the fight that the entity is in, which starts now if need be. A corpse has none.
    fn running_credit(&mut self, entity: Id) -> Option<&mut Credit<Id>> {
        if self.credit(entity).is_some_and(|credit| credit.stage == Stage::Over) {
            self.forget_credit(entity);
        }
        let credit = self.state.records.entry(entity).or_default().credit.get_or_insert_default();
        (credit.stage != Stage::Final).then_some(credit)
    }

    fn change_credit<R>(&mut self, entity: Id, change: impl FnOnce(&mut Credit<Id>) -> R) -> R {
        self.change(entity, |record| {
            let result = change(record.credit.get_or_insert_default());
            record.credit.take_if(|credit| credit.is_blank());
            result
        })
    }

    fn link(&mut self, holder: Id, named: impl IntoIterator<Item = Id>) {
        named.into_iter().for_each(|id| _ = self.state.indexes.credits.insert(id, holder));
    }
}
