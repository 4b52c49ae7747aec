//! TexturePacker's JSON hash, with the `anchor`, `animations` and `related_multi_packs` that PixiJS reads.

use crate::{Atlas, Facing, PageKind, Rect, SheetNames};
use serde_json::{Value, json};

const APP: &str = "inkband";

/// What all frames of a sheet share.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetInfo {
    /// The corner of a pixel at which the model stands, from the top left of an untrimmed frame.
    pub anchor: [u32; 2],
    /// Pixels for each of the model's units.
    pub pixels_per_unit: f64,
    /// Frames a second.
    pub frame_rate: f64,
    /// The directions.
    pub facings: Vec<Facing>,
}

/// One page's description. The first page's has every animation, and names the other pages.
pub fn json(atlas: &Atlas, stage: &SheetInfo, names: SheetNames, page: usize) -> String {
    let rect = |Rect { x, y, w, h }| json!({ "x": x, "y": y, "w": w, "h": h });
    let size = |[w, h]: [u32; 2]| json!({ "w": w, "h": h });
    let [x, y] = [0, 1].map(|axis| f64::from(stage.anchor[axis]) / f64::from(atlas.size[axis]));
    let (mut frames, mut animations) = (Vec::new(), Vec::new());
    for animation in &atlas.animations {
        let mut listed = Vec::new();
        for (index, &region) in atlas.frames[animation.frames.clone()].iter().enumerate() {
            let (name, region) = (names.frame(&animation.name, index), atlas.regions[region]);
            listed.push(name.clone());
            if region.page == page {
                let frame = json!({
                    "frame": rect(region.on_page),
                    "rotated": false,
                    "trimmed": atlas.size != [region.in_frame.w, region.in_frame.h],
                    "spriteSourceSize": rect(region.in_frame),
                    "sourceSize": size(atlas.size),
                    "anchor": { "x": x, "y": y },
                    "pivot": { "x": x, "y": y },
                    "duration": 1000.0 / stage.frame_rate,
                });
                frames.push((name, frame));
            }
        }
        animations.push((animation.name.clone(), listed.into()));
    }

    let mut meta = vec![
        ("app", APP.into()),
        // That of the format, so that a new release changes no file.
        ("version", "1.0".into()),
        ("image", names.image(page, PageKind::Colors).into()),
        ("format", "RGBA8888".into()),
        ("size", size(atlas.pages[page])),
        ("scale", "1".into()),
    ];
    meta.extend(atlas.has_normals().then(|| ("normalMap", names.image(page, PageKind::Normals).into())));
    if page > 0 {
        return format!("{{\n{},\n{}\n}}\n", table("frames", frames), table("meta", meta));
    }
    let once = atlas.animations.iter().filter(|animation| !animation.looped);
    meta.extend([
        ("frameRate", stage.frame_rate.into()),
        ("pixelsPerUnit", stage.pixels_per_unit.into()),
        ("directions", stage.facings.iter().map(|to| json!({ "name": to.name, "bearing": to.bearing })).collect()),
        ("once", once.map(|animation| animation.name.as_str()).collect()),
    ]);
    if atlas.pages.len() > 1 {
        meta.push(("related_multi_packs", (1..atlas.pages.len()).map(|page| names.json(page)).collect()));
    }
    format!("{{\n{},\n{},\n{}\n}}\n", table("frames", frames), table("animations", animations), table("meta", meta))
}

/// An object in the order given, an entry a line: some readers number frames as they come.
fn table(name: &str, entries: Vec<(impl AsRef<str>, Value)>) -> String {
    let lines: Vec<String> =
        entries.iter().map(|(key, value)| format!("    {}: {value}", json!(key.as_ref()))).collect();
    format!("  \"{name}\": {{\n{}\n  }}", lines.join(",\n"))
}
