//! `inkband info`.

mod page;

use crate::{
    args,
    folders::Sources,
    terminal::{Failure, json, print, printable, warn},
};
use inkband::{ComicPage, Flat, Info, Renderer, Warning};
use serde_json::{Value, json};
use std::path::Path;

/// The most names of one kind that are listed as text; JSON has them all.
const LISTED: usize = 200;

/// What is said of one file.
enum Description {
    Text(String),
    Json(Value),
}

pub fn run(args: &args::Info) -> Result<(), Failure> {
    let sources = Sources::new(&args.models, &args.reading)?;
    let models = sources.models(|_| true)?;
    if sources.is_one_file() {
        return print(&match describe(args, &models[0])? {
            Description::Text(text) => text,
            Description::Json(report) => json(&report),
        });
    }
    let (mut entries, mut failed) = (Vec::new(), 0);
    for path in &models {
        let model = path.to_string_lossy();
        match describe(args, path) {
            Ok(Description::Text(text)) => print(&format!("{}\n{text}\n", printable(&model)))?,
            Ok(Description::Json(info)) => entries.push(json!({ "model": model, "info": info, "error": null })),
            Err(failure) => {
                failure.tell();
                entries.push(json!({ "model": model, "info": null, "error": failure.message() }));
                failed += 1;
            }
        }
    }
    if args.json {
        print(&json(&json!({ "done": models.len() - failed, "failed": failed, "models": entries })))?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::failed(format!("{failed} of {} models failed", models.len()))) }
}

fn describe(args: &args::Info, path: &Path) -> Result<Description, Failure> {
    if ComicPage::is_page_file(path) {
        return page::describe(args, path);
    }
    let model = args.reading.model(path)?;
    let look =
        args.look.as_deref().map(|look| args::chosen_look(&args.reading.loader(), Some(look), None)).transpose()?;
    let mut renderer = Renderer::new();
    let flats = look.as_ref().map(|look| renderer.flats(&model, look)).transpose()?;
    let warnings = renderer.last_frame().map_or_else(|| model.warnings().to_vec(), |frame| frame.warnings);
    warn(path, &warnings, args.reading.access.strict)?;
    Ok(match args.json {
        true => Description::Json(as_json(&model.info(), flats.as_deref(), &warnings)),
        false => Description::Text(as_text(&model.info()) + &flats.as_deref().map(flats_as_text).unwrap_or_default()),
    })
}

fn as_json(info: &Info, flats: Option<&[Flat]>, warnings: &[Warning]) -> Value {
    let named = |names: &[String]| names.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>();
    let clips: Vec<_> = info.clips.iter().map(|clip| json!({ "name": clip.name, "seconds": clip.seconds })).collect();
    let mut report = json!({
        "triangles": info.triangles,
        "bounds": { "min": info.bounds[0], "max": info.bounds[1] },
        "nodes": named(&info.nodes),
        "materials": named(&info.materials),
        "cameras": named(&info.cameras),
        "clips": clips,
        "expressions": named(&info.expressions),
        "poses": named(&info.poses),
        "models": named(&info.models),
        "variants": named(&info.variants),
        "warnings": warnings.iter().map(Warning::to_string).collect::<Vec<_>>(),
    });
    if let Some(flats) = flats {
        // In the decimals of single precision.
        let short = |share: f32| (f64::from(share) * 1e4).round() / 1e4;
        let entry = |Flat { model, material, color, area, tone, .. }: &Flat| json!({ "model": model, "material": material, "color": color, "area": short(*area), "tone": tone.map(short) });
        report["flats"] = flats.iter().map(entry).collect();
    }
    report
}

fn flats_as_text(flats: &[Flat]) -> String {
    let line = |flat: &Flat| {
        let tone = match flat.tone {
            None => "colour".into(),
            Some(0.0) => "paper".into(),
            Some(1.0) => "black".into(),
            Some(tone) => format!("{:.0}% tone", 100.0 * tone),
        };
        let material = if flat.material.is_empty() { "(no name)".into() } else { printable(&flat.material) };
        let model = if flat.model.is_empty() { String::new() } else { format!(" in {}", printable(&flat.model)) };
        format!("{:>12}  {tone:<9} {:>5.1}% of the area  {material}{model}\n", flat.color, 100.0 * flat.area)
    };
    let more =
        (flats.len() > LISTED).then(|| format!("{:>12}  and {} more, which --json lists\n", "", flats.len() - LISTED));
    format!("{:<10} {}\n", "flats", flats.len()) + &flats.iter().take(LISTED).map(line).chain(more).collect::<String>()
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
        ("poses", &info.poses),
        ("models", &info.models),
        ("variants", &info.variants),
    ] {
        if names.is_empty() && ["expressions", "poses", "models"].contains(&kind) {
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
