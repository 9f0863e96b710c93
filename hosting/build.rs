//! Turns the pages under `manual` into rustdoc modules, whose links then lead to each other.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

const MANUAL: &str = "manual";

fn main() -> io::Result<()> {
    // A changed page would rebuild the crate and all that depends on it, so only a build of the docs watches them.
    println!("cargo::rerun-if-env-changed=RUSTDOCFLAGS");
    if env::var_os("RUSTDOCFLAGS").is_some() {
        println!("cargo::rerun-if-changed={MANUAL}");
    }
    // The folder is a symbolic link in the repository, which a checkout on Windows may not follow.
    let manual = Path::new(MANUAL);
    let modules = if manual.is_dir() { modules_for(manual)? } else { String::new() };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("manual.rs"), modules)
}

/// A module for each page in the folder, and in those below it.
fn modules_for(folder: &Path) -> io::Result<String> {
    let mut modules = String::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            modules += &modules_for(&path)?;
        } else if let Some(name) = path.to_str().and_then(module_name) {
            let text = relink(&fs::read_to_string(&path)?);
            modules += &format!("#[doc = {text:?}]\npub mod {name} {{}}\n");
        }
    }
    Ok(modules)
}

/// `None` for a file that is no page of the manual.
fn module_name(path: &str) -> Option<String> {
    let stem = Path::new(path.strip_suffix(".md")?).file_name()?.to_str()?;
    Some(stem.replace('-', "_"))
}

/// Points links between pages at their modules. A picture, which rustdoc would not find, becomes its caption.
fn relink(mut page: &str) -> String {
    let mut relinked = String::new();
    while let Some((before, after)) = page.split_once("](")
        && let Some((before, label)) = before.rsplit_once('[')
        && let Some((address, after)) = after.split_once(')')
    {
        let (file, anchor) = address.split_at(address.find('#').unwrap_or(address.len()));
        relinked += before.strip_suffix('!').unwrap_or(before);
        relinked += &match module_name(file) {
            _ if file.is_empty() || file.contains("://") => format!("[{label}]({address})"),
            Some(name) => format!("[{label}](crate::manual::{name}{anchor})"),
            None => label.to_owned(),
        };
        page = after;
    }
    relinked + page
}
