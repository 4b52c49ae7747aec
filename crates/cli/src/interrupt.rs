//! Ctrl-C and its like, which end the run at once and leave no draft behind.

/// If the signals cannot be caught the work still goes on, and an interruption can then leave a hidden draft.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ},
        iterator::Signals,
    };
    let ignored = ignored_signals();
    // Where it cannot be told whether `nohup` is at work, a hang-up is left as it was.
    let heeded = |signal: &i32| ignored.map_or(*signal != SIGHUP, |mask| mask >> (signal - 1) & 1 == 0);
    let Ok(mut signals) = Signals::new([SIGHUP, SIGINT, SIGTERM, SIGXFSZ].into_iter().filter(heeded)) else { return };
    std::thread::spawn(move || {
        // Once it is caught, a limit on a file's size fails the write, as a full disk does.
        if let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) {
            inkband_output::discard_unfinished(|| {
                // A shell's loop stops only if the command dies of the signal, which a container's first process cannot.
                if std::process::id() != 1 {
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
                std::process::exit(128 + signal);
            });
        }
    });
}

/// One bit for each signal that the parent, such as `nohup`, asked to be ignored. Only Linux tells.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u128::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}

#[cfg(windows)]
pub fn listen() {
    let _ = ctrlc::set_handler(|| inkband_output::discard_unfinished(|| std::process::exit(130)));
}
