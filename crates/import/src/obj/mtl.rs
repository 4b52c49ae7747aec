//! MTL, the material libraries of OBJ.

use crate::assemble::two_sided;
use crate::error::Fault;
use crate::finder::folder_of;
use crate::import::{Bytes, Import};
use crate::text::{self, Words, name, statements};
use glam::{Affine2, Vec2, Vec3};
use indexmap::IndexSet;
use inkband_scene::{Alpha, Material, TextureRef, Wrap, linear};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// What a library in `folder` says of one material.
struct Definition<'a> {
    folder: &'a Path,
    /// By keyword, in lower case.
    numbers: HashMap<Vec<u8>, Vec3>,
    /// What follows the keyword of each map.
    maps: HashMap<Vec<u8>, Vec<u8>>,
    /// Whether its colours are linear light, and not sRGB.
    is_linear: bool,
}

/// What follows the keyword of a map: options, and then a file name that may have spaces.
pub(crate) struct MapStatement<'a> {
    pub file: &'a [u8],
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
    /// The one that `-imfchan` picks.
    channel: Option<usize>,
}

/// A material for each of `names`, from the libraries that `mtllib` statements gave.
pub(super) fn materials(
    libraries: &IndexSet<Vec<u8>>,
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
    let (mut definitions, mut seen) = (HashMap::new(), HashSet::new());
    for (path, bytes) in files.iter().filter(|(path, _)| seen.insert(path)) {
        definitions.extend(parse(bytes, folder_of(path), names, import)?);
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
    let lines = text::without_bom(library).split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let mut comments = lines.filter(|line| !line.is_empty()).map_while(|line| line.strip_prefix(b"#"));
    comments.any(|comment| matches!(Words(comment).next(), Some(b"Blender" | b"Blender3D")))
}

/// The definitions of the `wanted` materials, with their names.
fn parse<'a>(
    library: &[u8],
    folder: &'a Path,
    wanted: &IndexSet<&[u8]>,
    import: &mut Import,
) -> Result<Vec<(Vec<u8>, Definition<'a>)>, Fault> {
    let (mut definitions, mut is_wanted, is_linear) = (Vec::new(), false, is_from_blender(library));
    statements(library, |_, keyword, words| {
        let keyword = keyword.to_ascii_lowercase();
        if keyword == b"newmtl" {
            is_wanted = wanted.contains(words.rest());
            let empty = Definition { folder, numbers: HashMap::new(), maps: HashMap::new(), is_linear };
            definitions.extend(is_wanted.then(|| (words.rest().to_vec(), empty)));
        }
        let Some((_, definition)) = definitions.last_mut().filter(|_| is_wanted) else { return Ok(()) };
        let mut add_map = |key: &[u8]| _ = definition.maps.entry(key.into()).or_insert_with(|| words.rest().into());
        // A bump map is a height field by the specification, and a normal map from Blender. Only its name tells.
        let is_normal =
            || ["norm", "nrm", "_nor_", "_n."].iter().any(|hint| name(words.0).to_lowercase().contains(hint));
        match &keyword[..] {
            b"map_kd" | b"map_ke" | b"map_d" => add_map(&keyword),
            b"norm" | b"map_kn" => add_map(b"norm"),
            b"bump" | b"map_bump" if is_normal() => add_map(b"norm"),
            b"kd" | b"ke" | b"d" | b"tr" => match three_numbers(words.clone()) {
                Some(numbers) => _ = definition.numbers.insert(keyword, numbers),
                None => {
                    let (keyword, rest) = (name(&keyword), name(words.rest()));
                    import.warn(format!("\"{keyword} {rest}\" in its material library is not read"));
                }
            },
            _ => {}
        }
        Ok(())
    })?;
    Ok(definitions)
}

/// One number stands for all three.
fn three_numbers(words: Words) -> Option<Vec3> {
    let numbers = words.skip_while(|&word| word == b"-halo").map_while(text::number);
    let mut numbers = numbers.map(|number| number as f32).take_while(|number| number.is_finite()).cycle();
    Some(Vec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
}

impl<'a> MapStatement<'a> {
    pub fn parse(mut words: Words<'a>) -> Self {
        let mut map = Self { file: b"", scale: Vec2::ONE, offset: Vec2::ZERO, wrap: Wrap::Repeat, channel: None };
        loop {
            map.file = words.rest();
            let option = words.next().unwrap_or_default();
            let mut pair = |default: f32| {
                let [u, v, _] = [(); 3].map(|()| words.optional_number().filter(|n| n.is_finite()).unwrap_or(default));
                Vec2::new(u, v)
            };
            match option {
                b"-s" => map.scale = pair(1.0),
                b"-o" => map.offset = pair(0.0),
                b"-t" | b"-mm" | b"-bm" | b"-boost" | b"-texres" => _ = pair(0.0),
                b"-clamp" => map.wrap = if words.next() == Some(b"on") { Wrap::Clamp } else { Wrap::Repeat },
                b"-imfchan" => map.channel = words.next().and_then(|word| b"rgbm".iter().position(|&c| word == [c])),
                b"-blendu" | b"-blendv" | b"-cc" | b"-type" => _ = words.next(),
                _ => return map,
            }
        }
    }
}

impl Definition<'_> {
    fn numbers(&self, keyword: &str) -> Option<Vec3> {
        self.numbers.get(keyword.as_bytes()).copied()
    }

    /// As linear light. Past 1, a value is a strength, unless it is a base colour that is written in bytes.
    fn color(&self, keyword: &str) -> Option<Vec3> {
        let color = self.numbers(keyword)?;
        if keyword == "kd" && color == color.round() && (3.0..=255.0).contains(&color.max_element()) {
            return Some((color / 255.0).map(linear));
        }
        Some(color.map(|value| if self.is_linear || value > 1.0 { value } else { linear(value) }))
    }

    /// What follows a map's keyword, or nothing.
    fn statement(&self, map: &str) -> &[u8] {
        self.maps.get(map.as_bytes()).map_or(&[], Vec::as_slice)
    }

    fn apply(&self, material: &mut Material, import: &mut Import) -> Result<(), Fault> {
        material.color_texture = self.map("map_kd", import)?.map(|map| map.0);
        material.emission_texture = self.map("map_ke", import)?.map(|map| map.0);
        material.normal_texture = self.map("norm", import)?.map(|map| map.0);
        // Beside a map, exporters write black or their default grey, and mean the map alone.
        let is_meant = |color: &Vec3| match material.color_texture {
            Some(_) => color.min_element() != color.max_element(),
            None => *color != Vec3::ZERO || self.statement("map_kd").is_empty(),
        };
        let color = self.color("kd").filter(is_meant).unwrap_or(Vec3::ONE);
        material.emission = match (self.statement("map_ke").is_empty(), material.emission_texture) {
            (true, _) => self.color("ke").unwrap_or(Vec3::ZERO),
            (false, Some(_)) => self.color("ke").filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            (false, None) => Vec3::ZERO,
        };
        // Exporters disagree on which way `Tr` and `d` run, and nobody means a material to be invisible.
        let opacity = self.numbers("d").or(self.numbers("tr").map(|clear| 1.0 - clear)).map(|numbers| numbers.x);
        let opacity = opacity.filter(|&opacity| opacity > 0.0 && opacity < 1.0);
        material.color = color.extend(opacity.unwrap_or(1.0));
        if let Some((mask, channel)) = self.map("map_d", import)? {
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

    /// A map's image, and the channel that it picks.
    fn map(&self, map: &str, import: &mut Import) -> Result<Option<(TextureRef, Option<usize>)>, Fault> {
        let MapStatement { file, scale, offset, wrap, channel } = MapStatement::parse(Words(self.statement(map)));
        if matches!(file, b"" | b".") {
            return Ok(None);
        }
        // The options are for v pointing up.
        let transform =
            Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
        let reference = name(file);
        let image = match import.image_file(self.folder, &reference) {
            Err(Fault::Unreadable(_)) => import.image_file(import.folder(), &reference),
            found => found,
        };
        let texture = |image| TextureRef { transform, wrap: [wrap; 2], ..TextureRef::new(image) };
        Ok(import.optional(image)?.map(|image| (texture(image), channel)))
    }
}
