//! What a comic page costs, beside the slowest of its scenes printed alone.

use super::{
    Bench,
    clock::{Job, middle, with},
    found, table, target,
};
use crate::Result;
use std::fs;

const PAGE: &str = "version = 2\nlook = 'manga'\n[page]\nsize = 'b5'\n\
    rows = [{ columns = [1] }, { columns = [3, 2] }, { columns = [1, 1] }, { columns = [1] }]\n";

/// Each panel's scene among the proofs, its camera, and its effects.
const PANELS: [(&str, &str, &str); 6] = [
    ("street", "signs", "{ kind = 'sky' }"),
    ("street", "walker", ""),
    ("faces", "front", "{ kind = 'focus' }"),
    ("room", "table", "{ kind = 'speed' }"),
    ("faces", "three-quarters", "{ kind = 'gradient' }"),
    ("room", "wide", ""),
];

pub fn pages(bench: &Bench) -> Result {
    let scene = |name: &str| -> Result<String> {
        let path = found(bench.options.models.join(format!("proofs/{name}.toml")), "--models")?;
        Ok(fs::canonicalize(path)?.display().to_string())
    };
    let print = |file: &str, flags: &[&str]| -> Result<Job> {
        let job = with(&bench.job("print", file)?, flags);
        Ok(with(&job, &["--dpi=600", "--stats", "--json", "-o", &bench.scratch("page.tif")]))
    };
    let mut jobs: Vec<(String, Job)> = Vec::new();
    for (name, has_effects) in [("Six panels", false), ("Six panels, four with effects", true)] {
        let (mut text, file) = (String::from(PAGE), bench.scratch(&format!("page-{has_effects}.toml")));
        for (own, camera, effects) in PANELS {
            let (own, effects) = (serde_json::Value::from(scene(own)?), if has_effects { effects } else { "" });
            text += &format!("[[panels]]\nscene = {own}\ncamera = '{camera}'\neffects = [{effects}]\n");
        }
        fs::write(&file, text)?;
        jobs.push((name.into(), print(&file, &[])?));
    }
    let pages = jobs.len();
    for (own, camera, _) in PANELS {
        let alone = print(&scene(own)?, &["--camera", camera, "--look=manga", "--page=b5"])?;
        jobs.push((format!("`{own}` alone, from `{camera}`"), alone));
    }

    let (names, jobs): (Vec<String>, Vec<Job>) = jobs.into_iter().unzip();
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..bench.options.rounds {
        for (job, times) in jobs.iter().zip(&mut times) {
            let stats = &bench.report(job)?["stats"];
            let (total, load) = stats["total"].as_f64().zip(stats["stages"]["load"].as_f64()).ok_or("no stats")?;
            times.push(total - load);
        }
    }
    let (times, costs) = (times.into_iter().map(middle).collect::<Vec<_>>(), bench.costs(&jobs)?);
    let slowest = times[pages..].iter().copied().fold(0.0, f64::max);
    table(
        "B5 at 600 dpi as TIFF, in `manga`. Times are without loading.",
        "Page | Seconds | Of the slowest scene | Peak MB | Target",
    );
    for (index, ((name, seconds), cost)) in names.iter().zip(times).zip(costs).enumerate() {
        let (ratio, megabytes) = (seconds / slowest, cost.megabytes);
        let aims = [target("at most 1.5x", ratio <= 1.5), target("under 600 MB", megabytes < 600.0)].join("; ");
        println!(
            "| {name} | {seconds:.2} | {ratio:.2}x | {megabytes:.0} | {} |",
            if index < pages { &aims } else { "" }
        );
    }
    Ok(())
}
