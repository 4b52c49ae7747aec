//! inkband beside other renderers. `compare.py` does the timing, and checks that both drew the same.

use super::{Bench, output, table, target};
use crate::Result;
use std::process::Command;

const KNIGHT: &str = "Knight.glb";
const CAR: &str = "ToyCar/ToyCar.gltf";

pub fn peers(bench: &Bench) -> Result {
    let compare = |peer: &str, job: &[&str], targets: &[(&str, f64)]| compare(bench, peer, job, targets);
    let frames = "Milliseconds for a 1080p frame with shadows and lines, ending in main memory.";
    let columns = "Model | Peer | inkband | The peer | Ratio | Target";
    table(frames, columns);
    if bench.options.backend == "gpu" {
        let targets = ["20000", "1000000", "10000000"].map(|model| (model, 2.0));
        return compare("OpenGL", &["frames", "--backend=gpu"], &targets);
    }
    compare("llvmpipe", &["frames"], &["20000", "1000000", KNIGHT, CAR].map(|model| (model, 10.0)))?;
    table("Seconds from starting the program to a finished 1080p PNG, in the default look.", columns);
    compare("F3D", &["still"], &[(KNIGHT, 15.0), (CAR, 15.0), ("1000000", 6.0)])?;
    let Some(python) = &bench.options.blender_python else { return Ok(()) };
    let python = format!("--peer-python={}", python.display());
    compare("Blender", &["still", "--peer=blender", &python], &[(KNIGHT, 300.0)])
}

/// A row for each model, of which `targets` has the least ratio.
fn compare(bench: &Bench, peer: &str, job: &[&str], targets: &[(&str, f64)]) -> Result {
    for model in bench.models(&targets.iter().map(|&(model, _)| model).collect::<Vec<_>>()) {
        let mut command = Command::new(&bench.options.python);
        command.arg(bench.peer("compare.py")?).arg(&bench.inkband).args(job).arg(bench.model(model)?).arg("--need=0");
        let report = output(&mut command)?;
        let [ours, theirs, ratio] = figures(&report).ok_or_else(|| format!("compare.py said: {report}"))?;
        let aim = targets.iter().find(|&&(name, _)| name == model);
        let aim = aim.map(|&(_, least)| target(format!("{least}x"), ratio >= least)).unwrap_or_default();
        println!("| {model} | {peer} | {ours:.3} | {theirs:.3} | {ratio:.1}x | {aim} |");
    }
    Ok(())
}

/// Of `NAME: inkband 1.5 ms, peer 15.0 ms, 10.0x`.
fn figures(report: &str) -> Option<[f64; 3]> {
    let words = report.lines().next()?.rsplit_once(": inkband ")?.1.split([' ', 'x']);
    words.flat_map(str::parse).collect::<Vec<_>>().try_into().ok()
}
