//! One record to and from its stored form.

use alloc::{boxed::Box, vec::Vec};

use selection_core::{EntityId, Zone, for_hosts::check_position};
use targeting_support::{
    storage::{BadSnapshot, ensure},
    time::Time,
};

use super::format::{
    Extra, SavedCheck, SavedCombat, SavedPhase, SavedPlace, SavedRecord, SavedState, SavedWatcher,
};
use crate::engagement::{
    options::Config,
    state::{
        credit::{Credit, Stage},
        record::{Combat, Fight, Phase, Place, Record, Urgency, Watcher},
    },
};

/// The stored form. Whoever `is_saved` refuses is left out.
pub(super) fn save_record<Id: EntityId>(
    id: Id,
    record: &Record<Id>,
    config: &Config,
    is_saved: impl Fn(&Id) -> bool,
) -> SavedRecord<Id> {
    let Record { ref watcher, combat, next_check, has_table, ref credit, ref contacts } = *record;
    let mut extras = Vec::new();
    let state = SavedState {
        watcher: watcher.as_ref().map(|watcher| save_watcher(watcher, config, &mut extras)),
        combat: match combat {
            Combat::Out => SavedCombat::Out,
            Combat::In { entered_at } => {
                extras.extend(entered_at.map(Extra::EnteredCombatAt));
                SavedCombat::In
            }
            Combat::LingersUntil(at) => SavedCombat::LingersUntil(at),
        },
        next_check: next_check
            .map(|(urgency, at)| SavedCheck { urgent: urgency == Urgency::High, at }),
        has_table,
    };
    let contacts = contacts.iter().filter(|(source, _)| is_saved(source));
    extras.extend(contacts.map(|(&source, &at)| Extra::Contact(source, at)));

    let mut credit = credit.as_deref().cloned().unwrap_or_default();
    credit.retain(is_saved);
    let Credit { stage, opener, first_hitter, first_player, last_hitter, damage, table } = credit;
    extras.extend(damage.into_iter().map(|(entity, bits)| Extra::Participant(entity, bits)));
    extras.extend(first_player.map(Extra::FirstPlayer));
    extras.extend(last_hitter.map(Extra::LastHitter));
    if matches!(stage, Stage::EnemyFell | Stage::Over) {
        extras.push(Extra::EnemyFell { is_over: stage == Stage::Over });
    }
    extras.extend((stage == Stage::Suspended).then_some(Extra::Suspended));
    let last_table = (stage != Stage::Open).then_some(table);
    SavedRecord { id, opener, first_hitter, last_table, state, extras }
}

fn save_watcher<Id>(
    watcher: &Watcher,
    config: &Config,
    extras: &mut Vec<Extra<Id>>,
) -> SavedWatcher {
    // Packs are stored as lists of their members.
    let Watcher { profile, phase, fixed_home, last_home, pack: _ } = *watcher;
    let place = |place: Place| SavedPlace { zone: place.zone.0, position: place.bits };
    extras.extend(last_home.map(place).map(Extra::LastHome));
    SavedWatcher {
        profile: config.profiles[profile].name.clone(),
        phase: match phase {
            Phase::Idle => SavedPhase::Idle,
            Phase::Fighting(Fight { home, anchor, active_at, calls_at, paused_at }) => {
                extras.extend(paused_at.map(Extra::PausedAt));
                SavedPhase::Fighting {
                    home: place(home),
                    anchor: place(anchor),
                    active_at,
                    calls_at,
                }
            }
            Phase::Returning { home } => SavedPhase::Returning { home: place(home) },
            Phase::Charmed { home } => {
                extras.push(Extra::Charmed(place(home)));
                SavedPhase::Idle
            }
        },
        post: fixed_home.map(place),
    }
}

/// Checks a stored record and builds it. `shift` moves a time from the saved clock to the present one.
pub(super) fn load_record<Id: EntityId>(
    saved: &SavedRecord<Id>,
    config: &Config,
    shift: impl Fn(Time) -> Time,
) -> Result<Record<Id>, BadSnapshot> {
    let SavedState { watcher, combat, next_check, has_table } = &saved.state;
    let watcher =
        watcher.as_ref().map(|watcher| load_watcher(watcher, config, &shift)).transpose()?;
    let combat = match *combat {
        SavedCombat::Out => Combat::Out,
        SavedCombat::In => Combat::In { entered_at: None },
        SavedCombat::LingersUntil(at) => Combat::LingersUntil(shift(at)),
    };
    let is_busy = watcher.as_ref().is_some_and(|watcher| !matches!(watcher.phase, Phase::Idle));
    let needs_check = is_busy || combat.is_held();
    ensure(next_check.is_some() || !needs_check, "a fight would never be checked")?;
    let check = |check: &SavedCheck| {
        (if check.urgent { Urgency::High } else { Urgency::Low }, shift(check.at))
    };
    let mut record = Record {
        watcher,
        combat,
        next_check: next_check.as_ref().map(check),
        has_table: *has_table,
        ..Record::default()
    };
    let mut credit = Credit {
        stage: if saved.last_table.is_some() { Stage::Final } else { Stage::Open },
        opener: saved.opener,
        first_hitter: saved.first_hitter,
        table: saved.last_table.clone().unwrap_or_default(),
        ..Credit::default()
    };
    for extra in &saved.extras {
        load_extra(extra, &mut record, &mut credit, &shift)?;
    }
    check_credit(&credit)?;
    record.credit = (!credit.is_blank()).then(|| Box::new(credit));
    Ok(record)
}

fn load_extra<Id: EntityId>(
    extra: &Extra<Id>,
    record: &mut Record<Id>,
    credit: &mut Credit<Id>,
    shift: impl Fn(Time) -> Time,
) -> Result<(), BadSnapshot> {
    const MISFIT: BadSnapshot = BadSnapshot("a record has an extra that does not fit its state");
    match *extra {
        Extra::LastHome(ref home) => {
            record.watcher.as_mut().ok_or(MISFIT)?.last_home = Some(load_place(home)?);
        }
        Extra::Charmed(ref home) => {
            let idle =
                record.watcher.as_mut().filter(|watcher| matches!(watcher.phase, Phase::Idle));
            idle.ok_or(MISFIT)?.phase = Phase::Charmed { home: load_place(home)? };
        }
        Extra::PausedAt(at) => record.fight_mut().ok_or(MISFIT)?.paused_at = Some(shift(at)),
        Extra::EnteredCombatAt(at) => {
            let Combat::In { entered_at } = &mut record.combat else { return Err(MISFIT) };
            *entered_at = Some(shift(at));
        }
        Extra::Contact(source, at) => _ = record.contacts.insert(source, shift(at)),
        Extra::Participant(entity, damage) => _ = credit.damage.insert(entity, damage),
        Extra::FirstPlayer(entity) => credit.first_player = Some(entity),
        Extra::LastHitter(entity) => credit.last_hitter = Some(entity),
        Extra::EnemyFell { is_over } => {
            credit.stage = if is_over { Stage::Over } else { Stage::EnemyFell }
        }
        Extra::Suspended => {
            let is_charmed = |watcher: &&Watcher| matches!(watcher.phase, Phase::Charmed { .. });
            record.watcher.as_ref().filter(is_charmed).ok_or(MISFIT)?;
            credit.stage = Stage::Suspended;
        }
    }
    Ok(())
}

fn check_credit<Id: EntityId>(credit: &Credit<Id>) -> Result<(), BadSnapshot> {
    let is_valid = |&bits: &u64| (0.0..=f64::MAX).contains(&f64::from_bits(bits));
    ensure(credit.table.iter().all(|(_, bits)| is_valid(bits)), "a kill credit has bad threat")?;
    ensure(credit.damage.values().all(is_valid), "a kill credit has bad damage")?;
    let mut hitters = [credit.first_player, credit.last_hitter].into_iter().flatten();
    ensure(
        hitters.all(|id| credit.damage.contains_key(&id)),
        "a kill credit names a hitter with no hit",
    )
}

fn load_watcher(
    saved: &SavedWatcher,
    config: &Config,
    shift: impl Fn(Time) -> Time,
) -> Result<Watcher, BadSnapshot> {
    let profile = config
        .find(saved.profile.as_deref())
        .ok_or(BadSnapshot("a watcher has a profile that the options lack"))?;
    let phase = match &saved.phase {
        SavedPhase::Idle => Phase::Idle,
        SavedPhase::Fighting { home, anchor, active_at, calls_at } => Phase::Fighting(Fight {
            home: load_place(home)?,
            anchor: load_place(anchor)?,
            active_at: shift(*active_at),
            calls_at: calls_at.map(&shift),
            paused_at: None,
        }),
        SavedPhase::Returning { home } => Phase::Returning { home: load_place(home)? },
    };
    let fixed_home = saved.post.as_ref().map(load_place).transpose()?;
    Ok(Watcher { profile, phase, fixed_home, last_home: None, pack: None })
}

fn load_place(saved: &SavedPlace) -> Result<Place, BadSnapshot> {
    let place = Place { zone: Zone(saved.zone), bits: saved.position };
    ensure(check_position(place.point()).is_ok(), "a home is out of range").map(|()| place)
}
