//! One record to and from its stored form.

use selection_core::{EntityId, Zone, for_hosts::check_position};
use targeting_support::{
    storage::{BadSnapshot, ensure},
    time::Time,
};

use super::format::{
    SavedCheck, SavedCombat, SavedPhase, SavedPlace, SavedRecord, SavedState, SavedWatcher,
};
use crate::engagement::{
    options::Config,
    state::record::{Combat, Fight, Phase, Place, Record, Urgency, Watcher},
};

/// The stored form. Whoever `is_saved` refuses is left out of its kill credit.
pub(super) fn save_record<Id: EntityId>(
    id: Id,
    record: &Record<Id>,
    config: &Config,
    is_saved: impl Fn(&Id) -> bool,
) -> SavedRecord<Id> {
    let Record { ref watcher, combat, next_check, has_table, opener, first_hitter, ref last_table } =
        *record;
    let save_table = |table: &[(Id, u64)]| {
        table.iter().copied().filter(|(source, _)| is_saved(source)).collect()
    };
    SavedRecord {
        id,
        opener: opener.filter(&is_saved),
        first_hitter: first_hitter.filter(&is_saved),
        last_table: last_table.as_deref().map(save_table),
        state: SavedState {
            watcher: watcher.as_ref().map(|watcher| save_watcher(watcher, config)),
            combat: match combat {
                Combat::Out => SavedCombat::Out,
                Combat::In => SavedCombat::In,
                Combat::LingersUntil(at) => SavedCombat::LingersUntil(at),
            },
            next_check: next_check
                .map(|(urgency, at)| SavedCheck { urgent: urgency == Urgency::High, at }),
            has_table,
        },
    }
}

fn save_watcher<Id>(watcher: &Watcher<Id>, config: &Config) -> SavedWatcher {
    // Packs are stored as lists of their members.
    let Watcher { profile, phase, fixed_home, pack: _ } = *watcher;
    let place = |place: Place| SavedPlace { zone: place.zone.0, position: place.bits };
    SavedWatcher {
        profile: config.profiles[profile].name.clone(),
        phase: match phase {
            Phase::Idle => SavedPhase::Idle,
            Phase::Fighting(Fight { home, anchor, active_at, calls_at }) => SavedPhase::Fighting {
                home: place(home),
                anchor: place(anchor),
                active_at,
                calls_at,
            },
            Phase::Returning { home } => SavedPhase::Returning { home: place(home) },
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
        SavedCombat::In => Combat::In,
        SavedCombat::LingersUntil(at) => Combat::LingersUntil(shift(at)),
    };
    let is_busy = watcher.as_ref().is_some_and(|watcher| !matches!(watcher.phase, Phase::Idle));
    let needs_check = is_busy || combat == Combat::In;
    ensure(next_check.is_some() || !needs_check, "a fight would never be checked")?;
    let mut threats = saved.last_table.iter().flatten().map(|&(_, bits)| f64::from_bits(bits));
    let is_valid = threats.all(|threat| (0.0..=f64::MAX).contains(&threat));
    ensure(is_valid, "a kill credit has bad threat")?;
    let check = |check: &SavedCheck| {
        (if check.urgent { Urgency::High } else { Urgency::Low }, shift(check.at))
    };
    Ok(Record {
        watcher,
        combat,
        next_check: next_check.as_ref().map(check),
        has_table: *has_table,
        opener: saved.opener,
        first_hitter: saved.first_hitter,
        last_table: saved.last_table.as_deref().map(Into::into),
    })
}

fn load_watcher<Id>(
    saved: &SavedWatcher,
    config: &Config,
    shift: impl Fn(Time) -> Time,
) -> Result<Watcher<Id>, BadSnapshot> {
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
        }),
        SavedPhase::Returning { home } => Phase::Returning { home: load_place(home)? },
    };
    let fixed_home = saved.post.as_ref().map(load_place).transpose()?;
    Ok(Watcher { profile, phase, fixed_home, pack: None })
}

fn load_place(saved: &SavedPlace) -> Result<Place, BadSnapshot> {
    let place = Place { zone: Zone(saved.zone), bits: saved.position };
    ensure(check_position(place.point()).is_ok(), "a home is out of range").map(|()| place)
}
