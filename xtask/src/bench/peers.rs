//! inkband beside other renderers. `compare.py` does the timing, and checks that both drew the same.

use super::{Bench, output, table, target};
use crate::Result;
use std::path::Path;
use std::process::Command;

const KNIGHT: &str = "Knight.glb";
const MILLION: &str = "1000000";
const CAR: &str = "ToyCar/ToyCar.gltf";
/// An avatar and a street, which the OpenGL peer cannot read as they are.
const OTHERS: [&str; 2] = ["Seed-san.vrm", "LittlestTokyo.glb"];

pub fn peers(bench: &Bench) -> Result {
    let compare = |peer: &str, job: &[&str], targets: &[(&str, f64)]| compare(bench, peer, job, targets);
    let (columns, full) =
        ("Model | Peer | inkband | The peer | Ratio | Target", format!("--look={}", bench.peer("full.toml")?));
    let (on_gpu, backend) = (bench.options.backend == "gpu", format!("--backend={}", bench.options.backend));
    let peer = if on_gpu { "OpenGL" } else { "llvmpipe" };
    let each = |least: f64| ["20000", MILLION, KNIGHT, CAR].map(|model| (model, least));
    let plain = bench.options.blender_python.iter().flat_map(|python| OTHERS.map(|name| plain(bench, python, name)));
    let plain = plain.collect::<Result<Vec<_>>>()?;
    let with_others = |targets: [(&'static str, f64); 4]| -> Vec<(&str, f64)> {
        targets.into_iter().chain(plain.iter().map(|model| (model.as_str(), targets[0].1))).collect()
    };
    table("Milliseconds for a 1080p frame with shadows and plain lines, ending in main memory.", columns);
    let targets = if on_gpu { each(3.0) } else { [("20000", 10.0), (MILLION, 20.0), (KNIGHT, 10.0), (CAR, 10.0)] };
    compare(peer, &["frames", &backend], &with_others(targets))?;
    table("The same with inkband in its default look.", columns);
    compare(peer, &["frames", &backend, "--look=comic"], &with_others(each(if on_gpu { 1.5 } else { 5.0 })))?;
    if on_gpu {
        return Ok(());
    }
    table("Seconds from starting the program to a finished 1080p PNG, with shadows and plain lines.", columns);
    compare("F3D", &["still", &full], &[(KNIGHT, 20.0), (CAR, 20.0), (MILLION, 8.0)])?;
    table("The same in the default look.", columns);
    compare("F3D", &["still"], &[(KNIGHT, 15.0), (CAR, 15.0), (MILLION, 5.0)])?;
    let Some(python) = &bench.options.blender_python else { return Ok(()) };
    let python = format!("--peer-python={}", python.display());
    compare("Blender", &["still", "--peer=blender", &python], &[(KNIGHT, 200.0)])
}

/// The model as Blender saves it without skins, morphs, clips or compression.
fn plain(bench: &Bench, python: &Path, name: &str) -> Result<String> {
    const SCRIPT: &str = "import bpy, sys
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[1], disable_bone_shape=True)
bpy.ops.export_scene.gltf(
    filepath=sys.argv[2], export_apply=True, export_skins=False, export_animations=False, export_morph=False)";
    let saved = bench.scratch(&format!("plain-{}", Path::new(name).with_extension("glb").display()));
    output(Command::new(python).args(["-c", SCRIPT, &bench.model(name)?, &saved]))?;
    Ok(saved)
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
        let model = model.trim_start_matches(&bench.scratch(""));
        println!("| {model} | {peer} | {ours:.3} | {theirs:.3} | {ratio:.1}x | {aim} |");
    }
    Ok(())
}

/// Of `NAME: inkband 1.5 ms, peer 15.0 ms, 10.0x`.
fn figures(report: &str) -> Option<[f64; 3]> {
    let words = report.lines().next()?.rsplit_once(": inkband ")?.1.split([' ', 'x']);
    words.flat_map(str::parse).collect::<Vec<_>>().try_into().ok()
}
