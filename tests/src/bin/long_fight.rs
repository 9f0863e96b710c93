//! Says by its exit code whether the long fight gives the committed digest, which works on wasm too.

use std::process::ExitCode;

use targeting_tests::fight::{LONG_FIGHT_DIGEST, long_fight_digest};

fn main() -> ExitCode {
    let digest = long_fight_digest();
    println!("the long fight gives {digest:#018x}, and {LONG_FIGHT_DIGEST:#018x} is committed");
    if digest == LONG_FIGHT_DIGEST { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
