//! The WGSL that every language is made from.
//!
//! The look's own files are templates. The lines between `#if PART` and `#end` are kept where the look has that
//! part, and those after `#each LIST` are repeated for each of its entries.

use crate::parameters::Parts;

/// The functions that no look changes.
pub(crate) fn library() -> String {
    // The plain equation takes the short name.
    let model = inkband_shaders::MODEL.join("\n").replace("fn banded(", "fn banded_filtered(");
    [&model, &inkband_shaders::SHADING.join("\n"), include_str!("wgsl/plain.wgsl"), include_str!("wgsl/surface.wgsl")]
        .join("\n")
}

/// The functions that read a look's parameters, and the texture `tables` if `tables` is true.
pub(crate) fn look(parts: &Parts, tables: bool) -> String {
    let files = [include_str!("wgsl/tables.wgsl"), include_str!("wgsl/look.wgsl"), include_str!("wgsl/lines.wgsl")];
    let template = files[usize::from(!tables)..].join("\n");
    expand(&mut template.lines(), parts, tables)
}

/// Up to the `#end` of the block that the lines are in.
fn expand<'a>(lines: &mut impl Iterator<Item = &'a str>, parts: &Parts, tables: bool) -> String {
    let mut text = String::new();
    while let Some(line) = lines.next().filter(|line| *line != "#end") {
        if let Some(part) = line.strip_prefix("#if ") {
            let block = expand(lines, parts, tables);
            let present = match part {
                "tones" => parts.tones > 0,
                "ramp" => parts.ramp,
                "matcap" => parts.matcap,
                "pattern_image" => parts.pattern_image,
                _ => tables,
            };
            text += if present { &block } else { "" };
        } else if let Some(list) = line.strip_prefix("#each ") {
            text += &repeat(&expand(lines, parts, tables), list, parts);
        } else {
            text += line;
            text += "\n";
        }
    }
    text
}

fn repeat(block: &str, list: &str, parts: &Parts) -> String {
    let tone = |index: usize| {
        let block = block.replace("THIS", &format!("bands_tones_{index}")).replace("INDEX", &index.to_string());
        block.replace("PREVIOUS", &format!("bands_tones_{}", index - 1))
    };
    let screen = |path: &String| {
        let place = if parts.pattern_image { "THIS_pattern_image" } else { "vec4f(0.0)" };
        block.replace("BOX", place).replace("THIS", &path.replace('.', "_"))
    };
    let line =
        |kind: &&str| block.replace("THIS", &format!("lines_{kind}")).replace("NAME", kind.trim_end_matches('s'));
    match list {
        "later_tones" => (1..parts.tones).map(tone).collect(),
        "screens" => parts.screens.iter().map(screen).collect(),
        _ => parts.lines.iter().map(line).collect(),
    }
}
