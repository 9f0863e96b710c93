//! What the tests, the benchmarks, the fuzz targets and the wasm check share.

pub mod dice;
pub mod dungeon;
pub mod fight;
pub mod hostile_input;
pub mod loads;
pub mod mobs;
pub mod siege;
pub mod transcript;

/// Compiles and runs the Rust in the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme: "README.md",
        abilities: "docs/abilities.md",
        adapters: "docs/adapters.md",
        architecture: "docs/architecture.md",
        auto_attack: "docs/auto-attack.md",
        concepts: "docs/concepts.md",
        config: "docs/config.md",
        crowd_control: "docs/crowd-control.md",
        determinism: "docs/determinism.md",
        engagement: "docs/engagement.md",
        events: "docs/events.md",
        picks: "docs/picks.md",
        guide_mmo: "docs/guides/mmo.md",
        guide_moba: "docs/guides/moba.md",
        guide_rts: "docs/guides/rts.md",
        guide_survivors: "docs/guides/survivors.md",
        live_server: "docs/live-server.md",
        options: "docs/options.md",
        performance: "docs/performance.md",
        replay: "docs/replay.md",
        selected_target: "docs/selected-target.md",
        testing: "docs/testing.md",
        threat: "docs/threat.md",
        who_fights_whom: "docs/who-fights-whom.md",
    }
}
