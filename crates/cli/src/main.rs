//! The `inkband` command. It reads flags and prints; all else is the `inkband` library.

mod args;
mod completions;
mod export;
mod folders;
mod info;
mod init;
mod interrupt;
mod looks;
mod man;
mod outputs;
mod poses;
mod print;
mod progress;
mod render;
mod sprites;
mod stats;
#[cfg(feature = "studio")]
mod studio;
mod target;
mod terminal;
mod values;

use args::{Cli, Command};
use clap::Parser;
use rayon::ThreadPoolBuilder;
use std::{io::Write, num::NonZeroUsize};
use terminal::Failure;

/// It reuses large blocks that are freed, where the system's would fault their pages in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    let Cli { command, threads } = Cli::parse();
    interrupt::listen();
    // A window must open on the main thread, so the studio keeps to `--threads` by itself.
    #[cfg(feature = "studio")]
    let has_window = matches!(command, Command::Studio(_));
    #[cfg(not(feature = "studio"))]
    let has_window = false;
    let run = move || match command {
        Command::Render(args) => render::run(*args, threads),
        Command::Sprites(args) => sprites::run(&args),
        Command::Print(args) => print::run(*args),
        Command::Export(args) => export::run(&args),
        #[cfg(feature = "studio")]
        Command::Studio(args) => studio::run(&args, threads),
        Command::Info(args) => info::run(&args),
        Command::Looks(args) => looks::run(&args),
        Command::Poses(args) => poses::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Completions(args) => completions::run(&args),
        Command::Man => man::run(),
    };
    let outcome = if has_window { run() } else { on_pool(threads, run) };
    exit(outcome.map_or_else(Failure::report, |()| 0))
}

/// On a thread of the pool, a short parallel loop need not wake another thread and wait for it.
fn on_pool(threads: Option<NonZeroUsize>, run: impl FnOnce() -> Result<(), Failure> + Send) -> Result<(), Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).stack_size(STACK_BYTES);
    pool.build_global().map_err(|why| Failure::Failed(format!("cannot start the threads: {why}")))?;
    rayon::scope(|_| run())
}

/// Skips the exit handlers where it can. The allocator's gives its memory back piece by piece, which slows a still.
fn exit(status: u8) -> ! {
    let _ = std::io::stdout().flush();
    #[cfg(unix)]
    signal_hook::low_level::exit(status.into());
    #[cfg(not(unix))]
    std::process::exit(status.into());
}
