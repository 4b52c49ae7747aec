//! MTL, the material libraries of OBJ.

use super::tidy::{put_name, put_numbers, unescaped};
use crate::assemble::two_sided;
use crate::error::Fault;
use crate::import::{Bytes, Import};
use crate::text::{self, Words, name, statements};
use glam::{Affine2, DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use inkband_scene::{Alpha, Material, TextureRef, Wrap, linear};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// What a library in `folder` says of one material.
struct Definition<'a> {
    folder: &'a Path,
    material: &'a ufbx::Material,
    /// Whether its colours are linear light, and not sRGB.
    is_linear: bool,
}

/// A map statement's image, and the channel that `-imfchan` picks.
type Map = (TextureRef, Option<usize>);

/// A material for each of `names`, from the libraries that `mtllib` statements gave.
pub(super) fn materials(
    libraries: &[Vec<u8>],
    names: &IndexSet<&[u8]>,
    import: &mut Import,
) -> Result<Vec<Material>, Fault> {
    let (mut files, mut all_found) = (Vec::new(), true);
    for statement in libraries {
        let found = find(statement, import);
        all_found &= found.is_ok();
        files.extend(import.optional(found)?.into_iter().flatten());
    }
    if libraries.is_empty() && names.iter().any(|name| !name.is_empty()) {
        files.extend(namesake(import).ok());
    }
    let (mut parsed, mut seen) = (Vec::new(), HashSet::new());
    for (path, bytes) in files.iter().filter(|(path, _)| seen.insert(path)) {
        let library = super::parse(&tidied(bytes, names, import)?, ufbx::FileFormat::Mtl, import)?;
        parsed.push((path.parent().unwrap_or(Path::new(".")), library, is_from_blender(bytes)));
    }
    let mut definitions = HashMap::new();
    for &(folder, ref library, is_linear) in &parsed {
        for material in &library.materials {
            definitions.insert(unescaped(&material.element.name), Definition { folder, material, is_linear });
        }
    }
    let material = |&wanted: &&[u8]| {
        let mut material = two_sided(name(wanted));
        match definitions.get(wanted) {
            Some(definition) => definition.apply(&mut material, import)?,
            // Blender's names for no material.
            None if matches!(wanted, b"" | b"None" | b"(null)") || !all_found || files.is_empty() => {}
            None => import.warn(format!("material {:?} is in no material library", material.name)),
        }
        Ok(material)
    };
    names.iter().map(material).collect()
}

/// A statement names one file, with spaces or without, or several.
fn find(statement: &[u8], import: &mut Import) -> Result<Vec<(PathBuf, Bytes)>, Fault> {
    let folder = import.folder();
    let mut open = |reference: &[u8]| import.file("material library", folder, &name(reference));
    let fault = match open(statement) {
        Ok(file) => return Ok(vec![file]),
        Err(fault) => fault,
    };
    let several = Words(statement).map(open).collect::<Result<Vec<_>, _>>();
    several.or_else(|_| namesake(import).map(|file| vec![file])).map_err(|_| fault)
}

/// The library named as the model is. Renaming both files leaves the old name in the statement.
fn namesake(import: &mut Import) -> Result<(PathBuf, Bytes), Fault> {
    let stem = import.path.file_stem().unwrap_or_default().to_string_lossy();
    import.file("material library", import.folder(), &format!("{stem}.mtl"))
}

/// The format names no colour space. Most programs write what their colour picker shows; Blender writes linear light,
/// and begins with `# Blender MTL File` or `# Blender 4.2.0 MTL File`.
fn is_from_blender(library: &[u8]) -> bool {
    let lines = text::without_mark(library).split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let mut comments = lines.filter(|line| !line.is_empty()).map_while(|line| line.strip_prefix(b"#"));
    comments.any(|comment| matches!(Words(comment).next(), Some(b"Blender" | b"Blender3D")))
}

/// The `wanted` materials' statements that are read, each spelt in the one way that ufbx knows.
fn tidied(library: &[u8], wanted: &IndexSet<&[u8]>, import: &mut Import) -> Result<Vec<u8>, Fault> {
    let (mut text, mut is_wanted) = (b"#\n".to_vec(), false);
    statements(library, |keyword, words| {
        let keyword = &keyword.to_ascii_lowercase()[..];
        if keyword == b"newmtl" {
            is_wanted = wanted.contains(words.rest());
        }
        let numbers = words.clone().skip_while(|&word| word == b"-halo");
        let numbers = numbers.take_while(|word| text::number(word).is_some_and(f64::is_finite));
        // A bump map is a height field by the specification, and a normal map from Blender. Only its name tells.
        let is_normal =
            || ["norm", "nrm", "_nor_", "_n."].iter().any(|hint| name(words.0).to_lowercase().contains(hint));
        match keyword {
            _ if !is_wanted => {}
            b"newmtl" | b"map_kd" | b"map_ke" | b"map_d" => put_name(&mut text, keyword, words.rest()),
            b"norm" | b"map_kn" => put_name(&mut text, b"norm", words.rest()),
            b"bump" | b"map_bump" if is_normal() => put_name(&mut text, b"norm", words.rest()),
            b"kd" | b"ke" | b"d" | b"tr" if numbers.clone().next().is_none() => {
                import.warn(format!(
                    "\"{} {}\" in its material library is not read",
                    name(keyword),
                    name(words.rest())
                ));
            }
            // One number stands for all three.
            b"kd" | b"ke" | b"d" | b"tr" => put_numbers(&mut text, keyword, numbers.cycle().take(3)),
            _ => {}
        }
        Ok(())
    })?;
    Ok(text)
}

impl Definition<'_> {
    fn numbers(&self, keyword: &str) -> Option<Vec3> {
        let ufbx::Vec4 { x, y, z, .. } = self.material.element.props.find_prop(keyword)?.value_vec4;
        Some(DVec3::new(x, y, z).as_vec3()).filter(|numbers| numbers.is_finite())
    }

    /// As linear light. Past 1, a value is a strength.
    fn color(&self, keyword: &str) -> Option<Vec3> {
        Some(self.numbers(keyword)?.map(|value| if self.is_linear || value > 1.0 { value } else { linear(value) }))
    }

    /// What follows a map's keyword, or nothing.
    fn statement(&self, map: &str) -> Vec<u8> {
        let texture = self.material.find_prop_texture(map);
        texture.map(|texture| unescaped(&texture.relative_filename)).unwrap_or_default()
    }

    fn apply(&self, material: &mut Material, import: &mut Import) -> Result<(), Fault> {
        material.color_texture = self.map("kd", import)?.map(|map| map.0);
        material.emission_texture = self.map("ke", import)?.map(|map| map.0);
        material.normal_texture = self.map("norm", import)?.map(|map| map.0);
        // Beside a map, exporters write black or their default grey, and mean the map alone.
        let is_meant = |color: &Vec3| match material.color_texture {
            Some(_) => color.min_element() != color.max_element(),
            None => *color != Vec3::ZERO || self.statement("kd").is_empty(),
        };
        let color = self.color("kd").filter(is_meant).unwrap_or(Vec3::ONE);
        material.emission = match (self.statement("ke").is_empty(), material.emission_texture) {
            (true, _) => self.color("ke").unwrap_or(Vec3::ZERO),
            (false, Some(_)) => self.color("ke").filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            (false, None) => Vec3::ZERO,
        };
        // Exporters disagree on which way `Tr` and `d` run, and nobody means a material to be invisible.
        let opacity = self.numbers("d").or(self.numbers("tr").map(|clear| 1.0 - clear)).map(|numbers| numbers.x);
        let opacity = opacity.filter(|&opacity| opacity > 0.0 && opacity < 1.0);
        material.color = color.extend(opacity.unwrap_or(1.0));
        if let Some((mask, channel)) = self.map("d", import)? {
            let color = material.color_texture;
            let limits = &import.options.limits;
            let image = import.images.masked(color.map(|color| color.image), mask.image, channel, limits)?;
            material.color_texture = Some(TextureRef { image, ..color.unwrap_or(mask) });
            material.alpha = Alpha::Mask(0.5);
        }
        if opacity.is_some() {
            material.alpha = Alpha::Blend;
        }
        Ok(())
    }

    /// A map statement: options, and then a file name that may have spaces. ufbx would take all but the last word of
    /// such a name for the last option's values.
    fn map(&self, map: &str, import: &mut Import) -> Result<Option<Map>, Fault> {
        let (statement, mut channel) = (&self.statement(map), None);
        let (mut words, mut scale, mut offset, mut wrap) = (Words(statement), Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        loop {
            let mut ahead = words.clone();
            let option = ahead.next().unwrap_or_default();
            let mut pair = |default: f32| {
                let [u, v, _] = [(); 3].map(|()| ahead.optional_number().filter(|n| n.is_finite()).unwrap_or(default));
                Vec2::new(u, v)
            };
            match option {
                b"-s" => scale = pair(1.0),
                b"-o" => offset = pair(0.0),
                b"-t" | b"-mm" | b"-bm" | b"-boost" | b"-texres" => _ = pair(0.0),
                b"-clamp" => wrap = if ahead.next() == Some(b"on") { Wrap::Clamp } else { Wrap::Repeat },
                b"-imfchan" => channel = ahead.next().and_then(|word| b"rgbm".iter().position(|&one| word == [one])),
                b"-blendu" | b"-blendv" | b"-cc" | b"-type" => _ = ahead.next(),
                _ => break,
            }
            words = ahead;
        }
        if matches!(words.rest(), b"" | b".") {
            return Ok(None);
        }
        // The options are for v pointing up.
        let transform =
            Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
        let reference = name(words.rest());
        let image = match import.image_file(self.folder, &reference) {
            Err(Fault::Unreadable(_)) => import.image_file(import.folder(), &reference),
            found => found,
        };
        let texture = |image| TextureRef { transform, wrap: [wrap; 2], ..TextureRef::new(image) };
        Ok(import.optional(image)?.map(|image| (texture(image), channel)))
    }
}
