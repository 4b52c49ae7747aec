//! Looks up the models, bones and images that a scene's effects name.

use super::{Centre, Effect, Wanted};
use crate::matte::Selection;
use crate::{ErrorKind, Loader, Model, loader::open};
use glam::{DVec2, DVec3};
use inkband_effects::Image;
use inkband_import::Fault;
use inkband_look::path_from;
use inkband_panel::{Anchor, EffectSpec, SceneError};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Decoded images, by their paths.
pub(crate) type ImageCache = HashMap<PathBuf, Arc<Image>>;

type Failure = (ErrorKind, SceneError);

/// Gives a scene its effects, whose paths start from `folder`.
pub(crate) fn read(
    specs: Vec<EffectSpec>,
    model: &mut Model,
    folder: &Path,
    loader: &Loader,
    images: &mut ImageCache,
) -> Result<(), Failure> {
    let (mut effects, mut pixels, mut sizes) = (Vec::new(), 0, None);
    for (index, spec) in specs.into_iter().enumerate() {
        spec.check(index).map_err(|fault| (ErrorKind::Model, fault))?;
        let fault = |kind, key: &str, why: String| (kind, SceneError::at(&["effects", &index.to_string(), key], why));
        let centre = spec
            .at
            .as_ref()
            .map(|at| centre(at, model))
            .transpose()
            .map_err(|why| fault(ErrorKind::Model, "at", why))?;
        let behind = Wanted::new(&spec, model, &mut sizes).map_err(|why| fault(ErrorKind::Model, "behind", why))?;
        let mut image = None;
        if let Some(path) = spec.file.as_ref().map(|file| path_from(folder, file)) {
            let known = images.get(&path).cloned().map_or_else(|| decode(&path, loader, &mut pixels), Ok);
            let known =
                known.map_err(|(kind, why)| fault(kind, "file", format!("cannot read {}: {why}", path.display())))?;
            image = Some(images.entry(path.clone()).or_insert(known).clone());
            model.files.push(path);
        }
        effects.push(Effect { spec, behind, centre, image });
    }
    Arc::make_mut(&mut model.settings).effects = effects;
    Ok(())
}

fn centre(at: &Anchor, model: &Model) -> Result<Centre, String> {
    let named = |name: &String| Selection::named(model, std::slice::from_ref(name)).map_err(|(_, why)| why);
    match at {
        Anchor::Point(point) if point.len() == 2 => Ok(Centre::Picture(DVec2::from_slice(point).as_vec2())),
        Anchor::Point(point) => Ok(Centre::World(DVec3::from_slice(point))),
        Anchor::Model(name) => named(name).map(Centre::Model),
        Anchor::Bone { model: name, bone } => {
            named(name)?;
            let (members, rigs) = (&model.scene.members, model.scene.rigs());
            let mut own = members.iter().zip(&rigs).filter(|(member, _)| member.name == *name);
            let node = own.find_map(|(_, rig)| Some(rig.first + rig.bone(bone)?));
            node.map(Centre::Node)
                .ok_or_else(|| format!("`{name}` has no bone or node `{bone}` (`inkband info` lists its nodes)"))
        }
    }
}

/// `pixels` counts those of the effects' images, against the limit.
fn decode(path: &Path, loader: &Loader, pixels: &mut u64) -> Result<Arc<Image>, (ErrorKind, String)> {
    let (unreadable, limits) = (|why| (ErrorKind::Model, why), &loader.options.limits);
    let bytes = open(path, loader.options.root.as_deref()).map_err(unreadable)?.bytes;
    let size = inkband_codecs::header(&bytes).map_err(unreadable)?.size;
    let [width, height] = size.map(u64::from);
    *pixels += width * height;
    for (what, asked, limit) in [
        ("pixels along a texture's side", width.max(height), limits.texture_side),
        ("pixels of textures", *pixels, limits.texture_pixels),
    ] {
        if asked > limit {
            return Err((ErrorKind::Limit, Fault::OverLimit { what, asked, limit }.to_string()));
        }
    }
    Ok(Arc::new(Image::new(inkband_codecs::decode(&bytes, size).map_err(unreadable)?)))
}
