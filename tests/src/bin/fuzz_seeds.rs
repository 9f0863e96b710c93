//! Writes valid inputs for the fuzz targets to start from, under the folder that it is given.

use std::{error::Error, fs, path::PathBuf};

use targeting_hosting::{Among, Command, Direction, HostConfig, Request};
use targeting_tests::siege;

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = PathBuf::from(std::env::args().nth(1).ok_or("usage: fuzz_seeds FOLDER")?);
    let write = |target: &str, name: String, bytes: Vec<u8>| {
        fs::create_dir_all(corpus.join(target))?;
        fs::write(corpus.join(target).join(name), bytes)
    };
    for seed in 0..8 {
        // A few survivors of a long fight make a small snapshot with much in it.
        let mut host = siege::host_after(seed, 300);
        let mut cast = Vec::new();
        for holder in host
            .ids()
            .into_iter()
            .filter(|&id| host.selection().last_target_of(id).is_some())
            .take(2)
        {
            cast.extend(
                [holder]
                    .into_iter()
                    .chain(host.selection().last_target_of(holder))
                    .chain(host.threat().holders_of(holder)),
            );
        }
        for id in host.ids().into_iter().filter(|id| !cast.contains(id)) {
            host.despawn(id);
        }
        write("restore", format!("snapshot-{seed}"), postcard::to_allocvec(&host.snapshot())?)?;
        write(
            "restore",
            format!("handoff-{seed}"),
            postcard::to_allocvec(&host.export(cast)?.handoff)?,
        )?;
        // The start of one is small by itself, and has the pieces that the survivors may lack.
        let early = siege::host_after(seed, 40).snapshot();
        write("restore", format!("early-{seed}"), postcard::to_allocvec(&early)?)?;
        if seed == 0 {
            write("restore", "json".into(), serde_json::to_vec(&host.snapshot())?)?;
        }
    }
    let commands = [
        Command::Select(2_u64),
        Command::Clear,
        Command::Assist(2),
        Command::Cycle(Direction::Forward, Among::Anyone),
    ];
    write(
        "messages",
        "requests".into(),
        postcard::to_allocvec(&commands.map(|command| Request::new(1, command)))?,
    )?;
    write("config", "toml".into(), siege::CONFIG.into())?;
    write(
        "config",
        "json".into(),
        serde_json::to_vec(&toml::from_str::<HostConfig>(siege::CONFIG)?)?,
    )?;
    Ok(())
}
