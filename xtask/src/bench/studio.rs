//! The studio's latency. No command moves a slider, so a program of the studio's own does the timing.

use super::{Bench, build, found, output, table};
use crate::Result;
use std::{env::consts::EXE_SUFFIX, process::Command};

pub fn studio(bench: &Bench) -> Result {
    let latency = match &bench.options.binary {
        Some(binary) => found(binary.with_file_name(format!("examples/latency{EXE_SUFFIX}")), "--binary")?.into(),
        None => build(&["--example=latency"])?,
    };
    table(
        "Milliseconds from moving a slider, through the real interface but with no window: the middle of 41 changes.",
        "Model | Drawn by | Size | First picture | Finished frame",
    );
    for model in bench.models(&["Knight.glb", "living_room.glb"]) {
        let cells = output(Command::new(&latency).args([&bench.model(model)?, &bench.options.backend]))?;
        println!("| {model} | {} |", cells.trim());
    }
    Ok(())
}
