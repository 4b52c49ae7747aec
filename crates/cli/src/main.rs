//! The `inkband` command. It reads flags and prints; all else is the `inkband` library.

mod args;
mod info;
mod init;
mod looks;
mod progress;
mod render;
mod target;
mod terminal;
mod values;

use args::{Cli, Command};
use clap::Parser;
use std::process::ExitCode;
use terminal::Failure;

fn main() -> ExitCode {
    let Cli { command, threads } = Cli::parse();
    let run = move || match command {
        Command::Render(args) => render::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Looks(args) => looks::run(&args),
        Command::Init(args) => init::run(&args),
    };
    let outcome = match threads {
        Some(threads) => inkband::with_threads(threads, run).unwrap_or_else(|error| Err(error.into())),
        None => run(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
