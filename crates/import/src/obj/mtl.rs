//! MTL, the material libraries of OBJ.

use crate::assemble::two_sided;
use crate::error::Fault;
use crate::import::{Bytes, Import};
use crate::text::{Words, name, statements};
use glam::{Affine2, Vec2, Vec3};
use inkband_scene::{Alpha, Material, TextureRef, Wrap};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What a library says of one material. Maps are kept as written until a face uses them.
#[derive(Default)]
struct Definition {
    folder: Rc<PathBuf>,
    diffuse: Option<Vec3>,
    emission: Option<Vec3>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    diffuse_map: Vec<u8>,
    emission_map: Vec<u8>,
    opacity_map: Vec<u8>,
    normal_map: Vec<u8>,
}

/// A material for each of `names`, from the libraries that `mtllib` statements gave.
pub(super) fn materials(libraries: &[Vec<u8>], names: &[&[u8]], import: &mut Import) -> Result<Vec<Material>, Fault> {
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
        parse(bytes, path.parent().unwrap_or(Path::new(".")), names, &mut definitions)?;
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

fn parse(
    text: &[u8],
    folder: &Path,
    wanted: &[&[u8]],
    definitions: &mut HashMap<Vec<u8>, Definition>,
) -> Result<(), Fault> {
    let wanted: HashSet<&[u8]> = wanted.iter().copied().collect();
    let (folder, mut current) = (Rc::new(folder.to_path_buf()), None);
    statements(text, |keyword, mut words| {
        let keyword = keyword.to_ascii_lowercase();
        if keyword == b"newmtl" {
            current = wanted.get(words.rest()).copied();
            let fresh = |name: &[u8]| (name.to_vec(), Definition { folder: folder.clone(), ..Definition::default() });
            definitions.extend(current.map(fresh));
        }
        let Some(definition) = current.and_then(|name| definitions.get_mut(name)) else { return Ok(()) };
        match &keyword[..] {
            b"kd" => definition.diffuse = color(words),
            b"ke" => definition.emission = color(words),
            b"d" => definition.opacity = words.optional_number(),
            b"tr" => definition.transparency = words.optional_number(),
            b"map_kd" => definition.diffuse_map = words.rest().to_vec(),
            b"map_ke" => definition.emission_map = words.rest().to_vec(),
            b"map_d" => definition.opacity_map = words.rest().to_vec(),
            b"norm" | b"map_kn" => definition.normal_map = words.rest().to_vec(),
            // A bump map is a height field by the specification, and a normal map from Blender. Only its name tells.
            b"bump" | b"map_bump" if ["norm", "nrm"].iter().any(|hint| name(words.0).to_lowercase().contains(hint)) => {
                definition.normal_map = words.rest().to_vec();
            }
            _ => {}
        }
        Ok(())
    })
}

/// One number stands for all three.
fn color(mut words: Words) -> Option<Vec3> {
    let red = words.optional_number()?;
    let color = Vec3::new(red, words.optional_number().unwrap_or(red), words.optional_number().unwrap_or(red));
    color.is_finite().then_some(color)
}

impl Definition {
    fn apply(&self, material: &mut Material, import: &mut Import) -> Result<(), Fault> {
        material.color_texture = self.map(&self.diffuse_map, import)?;
        material.emission_texture = self.map(&self.emission_map, import)?;
        material.normal_texture = self.map(&self.normal_map, import)?;
        // Beside a map, exporters write black or their default grey, and mean the map alone.
        let is_meant = |color: &Vec3| material.color_texture.is_none() || color.min_element() != color.max_element();
        let color = self.diffuse.filter(is_meant).unwrap_or(Vec3::ONE);
        material.emission = match (self.emission_map.is_empty(), material.emission_texture) {
            (true, _) => self.emission.unwrap_or(Vec3::ZERO),
            (false, Some(_)) => self.emission.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE),
            (false, None) => Vec3::ZERO,
        };
        // Exporters disagree on which way `Tr` and `d` run, and nobody means a material to be invisible.
        let opacity = self.opacity.or(self.transparency.map(|clear| 1.0 - clear));
        let opacity = opacity.filter(|&opacity| opacity > 0.0 && opacity < 1.0);
        material.color = color.extend(opacity.unwrap_or(1.0));
        if let Some(mask) = self.map(&self.opacity_map, import)? {
            let color = material.color_texture;
            let image = import.images.masked(color.map(|color| color.image), mask.image, &import.options.limits)?;
            material.color_texture = Some(TextureRef { image, ..color.unwrap_or(mask) });
            material.alpha = Alpha::Mask(0.5);
        }
        if opacity.is_some() {
            material.alpha = Alpha::Blend;
        }
        Ok(())
    }

    /// A map statement: options, and then a file name that may have spaces.
    fn map(&self, statement: &[u8], import: &mut Import) -> Result<Option<TextureRef>, Fault> {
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
                b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" => _ = ahead.next(),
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
        let image = match import.image_file(&self.folder, &reference) {
            Err(Fault::Unreadable(_)) => import.image_file(import.folder(), &reference),
            found => found,
        };
        Ok(import.optional(image)?.map(|image| TextureRef { transform, wrap: [wrap; 2], ..TextureRef::new(image) }))
    }
}
