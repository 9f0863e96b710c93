//! Says by its exit code whether the long fight gives the committed digests, which works on wasm too.

use std::process::ExitCode;

use targeting_tests::fight::{LONG_FIGHT_DIGESTS, long_fight_digests};

fn main() -> ExitCode {
    let digests = long_fight_digests();
    println!("the long fight gives {digests:x?}, and {LONG_FIGHT_DIGESTS:x?} are committed");
    if digests == LONG_FIGHT_DIGESTS { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
