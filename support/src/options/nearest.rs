//! Guessing what a misspelt name was meant to be.

/// The name that is most like this one, if any is like it at all. Case and underscores do not count.
#[cfg(feature = "std")]
pub fn nearest<'a>(misspelt: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let misspelt = plain(misspelt);
    let edits_to = |name: &str| {
        // The commonest slip is to leave out a unit, as in `cooldown` for `cooldown_seconds`.
        let stem =
            ["_seconds", "_degrees", "_radius"].iter().find_map(|unit| name.strip_suffix(unit));
        let edits = |name| strsim::osa_distance(&misspelt, &plain(name));
        edits(name).min(stem.map_or(usize::MAX, edits))
    };
    let most_edits = (misspelt.chars().count() / 3).max(1);
    let scored = names.into_iter().map(|name| (edits_to(name), name));
    scored
        .filter(|&(edits, _)| edits <= most_edits)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, name)| name)
}

/// Edit distance needs `std`, so there is no guess.
#[cfg(not(feature = "std"))]
pub fn nearest<'a>(_: &str, _: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    None
}

#[cfg(all(test, feature = "std"))]
mod tests {
    #[test]
    fn a_slip_is_found_and_a_stranger_is_not() {
        let nearest = |name| {
            super::nearest(name, ["range", "min_range", "cooldown_seconds", "cooldown_stat_id"])
        };
        assert_eq!(nearest("rnage"), Some("range"));
        assert_eq!(nearest("minRange"), Some("min_range"));
        assert_eq!(nearest("cooldown"), Some("cooldown_seconds"));
        assert_eq!(nearest("health"), None);
    }
}
