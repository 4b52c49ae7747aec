//! `inkband info`.

use crate::{
    args,
    terminal::{Failure, json, print, printable, warn},
};
use inkband::{Info, Warning};
use serde_json::json;

/// The most names of one kind that are listed as text; JSON has them all.
const LISTED: usize = 200;

pub fn run(args: &args::Info) -> Result<(), Failure> {
    let model = args.reading.model(&args.model)?;
    warn(&args.model, model.warnings(), args.reading.access.strict)?;
    print(&if args.json { as_json(&model.info(), model.warnings()) } else { as_text(&model.info()) })
}

fn as_json(info: &Info, warnings: &[Warning]) -> String {
    let named = |names: &[String]| names.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>();
    let clips: Vec<_> = info.clips.iter().map(|clip| json!({ "name": clip.name, "seconds": clip.seconds })).collect();
    let report = json!({
        "triangles": info.triangles,
        "bounds": { "min": info.bounds[0], "max": info.bounds[1] },
        "nodes": named(&info.nodes),
        "materials": named(&info.materials),
        "cameras": named(&info.cameras),
        "clips": clips,
        "expressions": named(&info.expressions),
        "models": named(&info.models),
        "variants": named(&info.variants),
        "warnings": warnings.iter().map(Warning::to_string).collect::<Vec<_>>(),
    });
    json(&report)
}

fn as_text(info: &Info) -> String {
    let [low, high] = info.bounds;
    let triple = |point: [f64; 3]| point.map(|x| (x as f32).to_string()).join(", ");
    let size = triple([0, 1, 2].map(|axis| high[axis] - low[axis]));
    let mut text =
        format!("triangles  {}\nbounds     {} to {}\nsize       {size}\n", info.triangles, triple(low), triple(high));
    let clips = info.clips.iter().map(|clip| format!("{} ({:.2} s)", clip.name, clip.seconds)).collect();
    for (kind, names) in [
        ("nodes", &info.nodes),
        ("materials", &info.materials),
        ("cameras", &info.cameras),
        ("clips", &clips),
        ("expressions", &info.expressions),
        ("models", &info.models),
        ("variants", &info.variants),
    ] {
        if names.is_empty() && ["expressions", "models"].contains(&kind) {
            continue;
        }
        text += &format!("{kind:<10} {}\n", names.len());
        for (index, name) in names.iter().enumerate().take(LISTED) {
            text += &format!("{index:>12}  {}\n", if name.is_empty() { "(no name)".into() } else { printable(name) });
        }
        if names.len() > LISTED {
            text += &format!("{:>12}  and {} more, which --json lists\n", "", names.len() - LISTED);
        }
    }
    text
}
