//! A server and two clients over loopback UDP, on renet, with messages encoded by postcard.

mod client;
mod server;

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use targeting_hosting::{MirrorEvent, prelude::*};

use crate::{client::Client, server::Server};

const KNIGHT: u64 = 1;
const CLERIC: u64 = 2;
const WOLF: u64 = 10;
const DRAGON: u64 = 11;

const FRAME: Duration = Duration::from_millis(5);

fn main() -> Result<()> {
    play()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// Plays the exchange, and returns what each client saw.
fn play() -> Result<Vec<String>> {
    let mut host = Host::<u64>::builder()
        .target_selection(TargetSelectionOptions::default().with_reveal_targets(true))
        .build()?;
    host.spawn(KNIGHT, EntityState::player([0.0, 0.0, 0.0]))?;
    host.spawn(WOLF, EntityState::npc([8.0, 0.0, 0.0]))?;
    host.spawn(DRAGON, EntityState::npc([500.0, 0.0, 0.0]))?;
    let mut stage = Stage { server: Server::start(host)?, clients: Vec::new(), log: Vec::new() };

    stage.join(KNIGHT)?;
    stage.clients[0].mirror.select(WOLF);
    stage.scene("The knight selects the wolf", 1)?;

    stage.clients[0].mirror.select(DRAGON);
    stage.scene("The knight asks for the dragon, which is out of view", 1)?;

    stage.server.host.selection_mut(&()).select(WOLF, KNIGHT)?;
    stage.scene("The wolf turns on the knight, who sees its target's target", 1)?;

    stage.server.host.spawn(CLERIC, EntityState::player([3.0, 0.0, 0.0]))?;
    stage.join(CLERIC)?;
    stage.scene("The cleric joins late, and is told what is in view", 2)?;

    stage.server.host.kill(WOLF);
    stage.scene("The wolf dies, and the selections clear themselves", 4)?;
    Ok(stage.log)
}

/// Both ends in one process. A real game runs each in its own.
struct Stage {
    server: Server,
    clients: Vec<Client>,
    log: Vec<String>,
}

impl Stage {
    fn join(&mut self, actor: u64) -> Result<()> {
        self.clients.push(Client::connect(self.server.address, actor)?);
        Ok(())
    }

    /// Runs frames until the clients have seen this many events.
    fn scene(&mut self, title: &str, events: usize) -> Result<()> {
        let (mut seen, started) = (Vec::new(), Instant::now());
        while seen.len() < events {
            ensure!(started.elapsed() < Duration::from_secs(20), "timed out in: {title}");
            self.server.frame(FRAME)?;
            for client in &mut self.clients {
                client.frame(FRAME)?;
                while let Some(event) = client.mirror.poll_event() {
                    seen.push((client.actor, describe(event)));
                }
            }
            thread::sleep(FRAME);
        }
        // Each client's events are in order, but either client may hear first.
        seen.sort_by_key(|line| line.0);
        self.log.push(title.into());
        self.log.extend(
            seen.into_iter()
                .map(|(actor, text)| format!("  {}'s client: {text}", name(Some(actor)))),
        );
        Ok(())
    }
}

fn describe(event: MirrorEvent<u64>) -> String {
    match event {
        MirrorEvent::MyTargetChanged { new, .. } => format!("my target is {}", name(new)),
        MirrorEvent::TargetRevealed { actor, target, .. } => {
            format!("{} targets {}", name(Some(actor)), name(target))
        }
        MirrorEvent::Refused { reason, .. } => format!("refused, as {reason}"),
        other => format!("{other:?}"),
    }
}

fn name(entity: Option<u64>) -> &'static str {
    match entity {
        Some(KNIGHT) => "the knight",
        Some(CLERIC) => "the cleric",
        Some(WOLF) => "the wolf",
        Some(_) => "the dragon",
        None => "nobody",
    }
}

#[test]
fn the_exchange_works_over_real_sockets() {
    let log = play().unwrap();
    let heard: Vec<_> = log.iter().filter_map(|line| line.strip_prefix("  ")).collect();
    assert_eq!(
        heard,
        [
            "the knight's client: my target is the wolf",
            "the knight's client: refused, as there is no such target in view",
            "the knight's client: the wolf targets the knight",
            "the cleric's client: the knight targets the wolf",
            "the cleric's client: the wolf targets the knight",
            "the knight's client: my target is nobody",
            "the knight's client: the wolf targets nobody",
            "the cleric's client: the knight targets nobody",
            "the cleric's client: the wolf targets nobody",
        ]
    );
}
