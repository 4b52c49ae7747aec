//! `--stats`: where the time went.

use crate::terminal::note;
use inkband::stats::{Stats, Stopwatch};
use serde_json::{Map, Value, json};
use std::time::Duration;

#[derive(clap::Args)]
#[group(skip)]
pub struct StatsFlag {
    /// Print the time that each stage took
    #[arg(long)]
    stats: bool,
}

/// It does nothing without the flag.
pub struct Timer(Option<Stopwatch>);

impl StatsFlag {
    pub fn start(&self) -> Timer {
        Timer(self.stats.then(Stopwatch::start))
    }
}

impl Timer {
    /// Counts `work` under `write`.
    pub fn writing<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(stopwatch) => stopwatch.time_writing(work),
            None => work(),
        }
    }

    /// Prints the times on stderr, and adds them to the command's report if it makes one.
    pub fn tell(self, report: Option<&mut Value>) {
        let Some(stats) = self.0.map(|stopwatch| stopwatch.read()) else { return };
        note(&as_text(&stats));
        if let Some(report) = report {
            report["stats"] = as_json(&stats);
        }
    }
}

fn as_text(stats: &Stats) -> String {
    let row = |name: &str, time: Duration, is_per_frame: bool| {
        let milliseconds = time.as_secs_f64() * 1e3;
        let each = is_per_frame && stats.drawings > 1;
        let each = if each { format!("{:>10.2} ms each", milliseconds / stats.drawings as f64) } else { String::new() };
        format!("{name:<14}{milliseconds:>10.1} ms{each}")
    };
    let mut lines = vec![format!("{:<14}{:>10}", "drawings", stats.drawings)];
    lines.extend(stats.stages.iter().map(|&(name, time)| row(name, time, ["plan", "draw", "write"].contains(&name))));
    lines.push(row("total", stats.total, true));
    if stats.stages.iter().map(|(_, time)| *time).sum::<Duration>() > stats.total {
        lines.push("Stages ran side by side, so they add up to more than the total.".into());
    }
    if !stats.draw_parts.is_empty() {
        lines.push("Parts of draw, summed over its threads:".into());
        lines.extend(stats.draw_parts.iter().map(|&(name, time)| row(&format!("  {name}"), time, true)));
    }
    lines.join("\n")
}

fn as_json(stats: &Stats) -> Value {
    let seconds = |times: &[(&str, Duration)]| -> Map<_, _> {
        times.iter().map(|&(name, time)| (name.into(), time.as_secs_f64().into())).collect()
    };
    json!({
        "drawings": stats.drawings,
        "stages": seconds(&stats.stages),
        "draw_parts": seconds(&stats.draw_parts),
        "total": stats.total.as_secs_f64(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_is_told_only_where_the_stages_exceed_the_total() {
        let text = |total| {
            let mut stats = Stats::default();
            stats.stages.extend([("load", Duration::from_millis(10)), ("draw", Duration::from_millis(30))]);
            (stats.drawings, stats.total) = (4, Duration::from_millis(total));
            as_text(&stats)
        };
        assert!(text(39).contains("side by side") && !text(40).contains("side by side"));
        assert!(text(40).contains("10.0 ms\ndraw                30.0 ms      7.50 ms each\n"), "{}", text(40));
    }
}
