//! A Godot 4 `SpriteFrames` resource in text form.
//!
//! The format follows Godot's `resource_format_text.cpp`, `variant_parser.cpp`, `sprite_frames.cpp` and
//! `atlas_texture.cpp`.

use crate::{Atlas, PageKind, Rect, SheetInfo, SheetNames};

/// The resource for all pages. Its paths are relative, so the files may lie in any folder of a project.
pub fn tres(atlas: &Atlas, stage: &SheetInfo, names: SheetNames) -> String {
    let (mut outside, mut inside, lit) = (Vec::new(), Vec::new(), atlas.has_normals());
    for page in 0..atlas.pages.len() {
        let image = |layer, id: &str| {
            let path = quoted(&names.image(page, layer));
            format!("[ext_resource type=\"Texture2D\" path={path} id=\"{id}_{page}\"]\n")
        };
        outside.push(image(PageKind::Colors, "page"));
        if lit {
            outside.push(image(PageKind::Normals, "normals"));
            inside.push(format!(
                "[sub_resource type=\"CanvasTexture\" id=\"lit_{page}\"]\n\
                 diffuse_texture = ExtResource(\"page_{page}\")\n\
                 normal_texture = ExtResource(\"normals_{page}\")\n"
            ));
        }
    }
    for (number, region) in atlas.regions.iter().enumerate() {
        let (Rect { x, y, w, h }, page) = (region.on_page, region.page);
        let texture =
            if lit { format!("SubResource(\"lit_{page}\")") } else { format!("ExtResource(\"page_{page}\")") };
        // A margin's position is where the region is drawn, and its size is all that was trimmed, on both sides.
        let (left, top, across, down) = (region.in_frame.x, region.in_frame.y, atlas.size[0] - w, atlas.size[1] - h);
        inside.push(format!(
            "[sub_resource type=\"AtlasTexture\" id=\"frame_{number}\"]\n\
             atlas = {texture}\n\
             region = Rect2({x}, {y}, {w}, {h})\n\
             margin = Rect2({left}, {top}, {across}, {down})\n"
        ));
    }
    let animations = atlas.animations.iter().map(|animation| {
        let frame = |region| format!("{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"frame_{region}\")\n}}");
        let frames = atlas.frames[animation.frames.clone()].iter().map(frame).collect::<Vec<_>>().join(", ");
        let (looped, name, speed) = (animation.looped, quoted(&animation.name), stage.frame_rate);
        format!("{{\n\"frames\": [{frames}],\n\"loop\": {looped},\n\"name\": &{name},\n\"speed\": {speed:?}\n}}")
    });
    // The `offset` that puts a centred AnimatedSprite2D's origin at the anchor.
    let [x, y] = [0, 1].map(|axis| f64::from(atlas.size[axis]) / 2.0 - f64::from(stage.anchor[axis]));
    format!(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=3]\n\n{}\n{}\n\
         [resource]\nanimations = [{}]\nmetadata/offset = Vector2({x}, {y})\n",
        outside.len() + inside.len() + 1,
        outside.concat(),
        inside.join("\n"),
        animations.collect::<Vec<_>>().join(", "),
    )
}

/// Beyond ASCII it stays UTF-8: Godot decodes a string after its escapes, which spoils a `\u` above 127.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
