//! `inkband studio`.

use crate::terminal::Failure;

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<(), Failure> {
    Err(Failure::usage("this command is not built yet"))
}
