//! Prints the documented API in rustdoc's JSON files, one sorted line for each promise.
//!
//! A line that a later listing lacks is a break. Lines name no private module, so files can move.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, Result};
use regex::{Captures, Regex};
use serde_json::Value;

const CRATES: [&str; 6] = [
    "threat_core",
    "selection_core",
    "targeting_core",
    "spatial_rstar",
    "targeting_hosting",
    "targeting_bevy",
];

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).context("usage: api-check FOLDER_OF_JSON")?;
    let folder = Path::new(&folder);
    let mut lines = BTreeSet::new();
    for name in CRATES {
        let json = load(folder, name)?;
        lines.extend(signatures(&folder.join(format!("{name}.json")))?);
        let exported = exports(folder, &json, item(&json, &json["root"]))?;
        let exported: Vec<_> = exported.filter(|name| !name.starts_with("manual")).collect();
        lines.extend(exported.iter().map(|export| format!("{name} exports {export}")));
        lines.extend(closed_sets(&json, &exported).map(|set| format!("{name}: {set}")));
    }
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn load(folder: &Path, name: &str) -> Result<Value> {
    let path = folder.join(format!("{name}.json"));
    Ok(serde_json::from_slice(&fs::read(&path).with_context(|| path.display().to_string())?)?)
}

/// Every item, impl and auto trait, with each path cut down to its crate and its name.
fn signatures(path: &Path) -> Result<Vec<String>> {
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
    let modules = Regex::new(r"\b(\w+::)(?:[a-z_][a-z0-9_]*::)+([A-Z])")?;
    // Re-exports are listed apart, mockall's plumbing is not ours, and `Freeze` is not stable.
    // The manual's modules exist only for rustdoc.
    let ignored = Regex::new(r"^pub use |::__mock|::Freeze|::UnsafeUnpin|::manual\b")?;
    let lines = api.items().map(ToString::to_string).filter(|line| !ignored.is_match(line));
    let lines = lines.map(|line| modules.replace_all(&line, "$1$2").into_owned());
    // It was released from targeting-core, which now re-exports it.
    let lines =
        lines.map(|line| line.replace("selection_core::WeaponSlot", "targeting_core::WeaponSlot"));
    // The order of an auto trait's bounds follows that of private fields.
    let bounds = Regex::new(r"[\w:]+(?: \+ [\w:]+)+")?;
    let sorted =
        |list: &Captures| Vec::from_iter(BTreeSet::from_iter(list[0].split(" + "))).join(" + ");
    let mut lines: Vec<_> =
        lines.map(|line| bounds.replace_all(&line, sorted).into_owned()).collect();
    // A derived `default` names its type where a written one says `Self`. Either keeps the promise.
    let written = Regex::new(r"^pub fn ([\w:]+)::default\(\) -> Self$")?;
    let as_derived =
        |line: &String| written.replace(line, "pub fn $1::default() -> $1").into_owned();
    lines.extend(Vec::from_iter(lines.iter().map(as_derived)));
    Ok(lines)
}

/// The names that a module offers, with those that a glob brings from a sibling crate.
fn exports(
    folder: &Path,
    json: &Value,
    module: &Value,
) -> Result<impl Iterator<Item = String> + use<>> {
    let mut names = Vec::new();
    for member in members(json, &module["inner"]["module"]["items"]) {
        let import = &member["inner"]["use"];
        if import["is_glob"] == true {
            let mut path = text(&import["source"]).split("::");
            let sibling = load(folder, path.next().unwrap_or_default())?;
            let mut source = item(&sibling, &sibling["root"]);
            for step in path {
                let mut inside = members(&sibling, &source["inner"]["module"]["items"]);
                source = inside.find(|it| it["name"] == step).context("a glob has no module")?;
            }
            // A module of the importer's own hides the sibling's.
            names.extend(exports(folder, &sibling, source)?.filter(|name| !name.contains("::")));
        } else if import.is_object() {
            names.push(text(&import["name"]).to_owned());
        } else if member["inner"]["module"].is_object() {
            let prefix = text(&member["name"]);
            names.extend(exports(folder, json, member)?.map(|name| format!("{prefix}::{name}")));
        } else {
            names.push(text(&member["name"]).to_owned());
        }
    }
    Ok(names.into_iter().filter(|name| !name.starts_with("__mock")))
}

/// What breaks by growing: a trait's required items, and an exhaustive type's variants or fields.
fn closed_sets(json: &Value, exported: &[String]) -> impl Iterator<Item = String> {
    let items = json["index"].as_object().into_iter().flat_map(|index| index.values());
    // rustdoc also lists hidden plumbing that a bound mentions, which is no promise.
    let is_promised = |item: &&Value| {
        item["inner"]["variant"].is_object() || exported.iter().any(|name| item["name"] == **name)
    };
    items.filter(|item| item["crate_id"] == 0).filter(is_promised).filter_map(|item| {
        let (inner, name) = (&item["inner"], text(&item["name"]));
        let names = |ids, keep: fn(&Value) -> bool| -> Vec<_> {
            members(json, ids)
                .filter(|member| keep(member))
                .map(|member| text(&member["name"]))
                .collect()
        };
        let fields = &inner["struct"]["kind"]["plain"];
        if inner["trait"].is_object() {
            let mut required =
                names(&inner["trait"]["items"], |it| it["inner"]["function"]["has_body"] != true);
            required.sort_unstable();
            let is_dyn = &inner["trait"]["is_dyn_compatible"];
            Some(format!("trait {name} requires {required:?}, dyn: {is_dyn}"))
        } else if item["attrs"].to_string().contains("non_exhaustive") {
            None
        } else if inner["enum"].is_object() {
            Some(format!(
                "enum {name} is exactly {:?}",
                names(&inner["enum"]["variants"], |_| true)
            ))
        } else if fields["has_stripped_fields"] == false {
            Some(format!("struct {name} is exactly {:?}", names(&fields["fields"], |_| true)))
        } else {
            let fields = &inner["variant"]["kind"]["struct"]["fields"];
            fields
                .is_array()
                .then(|| format!("variant {name} is exactly {:?}", names(fields, |_| true)))
        }
    })
}

fn item<'a>(json: &'a Value, id: &Value) -> &'a Value {
    &json["index"][id.to_string()]
}

fn members<'a>(json: &'a Value, ids: &'a Value) -> impl Iterator<Item = &'a Value> {
    ids.as_array().into_iter().flatten().map(|id| item(json, id)).filter(|item| item.is_object())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
