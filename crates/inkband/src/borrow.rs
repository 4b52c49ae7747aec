//! Clips from another file.

use crate::{Error, ErrorKind, Loader, Model, Result, loader};
use inkband_look::list;
use inkband_scene::{Clip, Play, Retarget, Rig, Staging};
use std::{path::Path, sync::Arc};

impl Loader {
    /// The model with the clips of another file added: glTF, FBX or a VRM animation.
    ///
    /// Bones are matched by name, prefixes such as `mixamorig1:` aside, or else as the bones of two humanoids. A lone
    /// clip is called `name`, or else after the file; several are called `name/CLIP`, or else keep their own names.
    /// They replace clips of the same name. In a scene they play on each model that they fit.
    pub fn animate(&self, model: &Model, path: impl AsRef<Path>, name: Option<&str>) -> Result<Model> {
        let path = path.as_ref();
        let source = self.clips(path)?;
        let added = borrow(&source, path, name, model.scene.rigs().into_iter().enumerate());
        let added = added.map_err(|why| Error::new(ErrorKind::Model, format!("{}: {why}", path.display())))?;
        let mut staging = Staging::clone(&model.staging);
        staging.clips.retain(|clip| added.iter().all(|new| new.name != clip.name));
        // First, since a time without a clip means the first.
        staging.clips.splice(0..0, added);
        let files = model.files.iter().chain(&source.files).cloned().collect();
        Ok(Model { staging: Arc::new(staging), files, ..model.clone() })
    }

    /// A file that is read for its clips alone. The choices that were made for the model are not its own.
    pub(crate) fn clips(&self, path: &Path) -> Result<Model> {
        let options = inkband_import::Options { scene: None, variant: None, up: None, ..self.options.clone() };
        loader::model(inkband_import::load_clips(path, &options))
    }
}

/// The clips of a lone model, as played by those of the numbered rigs that they fit.
pub(crate) fn borrow<'a>(
    source: &Model,
    path: &Path,
    name: Option<&str>,
    rigs: impl Iterator<Item = (usize, Rig<'a>)>,
) -> std::result::Result<Vec<Clip>, String> {
    let (from, own) = (source.scene.rigs()[0], &source.scene.clips);
    if own.is_empty() {
        return Err("it has no animation".into());
    }
    let retargets: Vec<_> =
        rigs.filter_map(|(index, rig)| Some((index, Arc::new(Retarget::new(&from, &rig)?)))).collect();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let borrowed = |(number, clip): (usize, &Clip)| {
        let fitting = retargets.iter().filter(|(_, retarget)| retarget.carries(&clip.plays[0].motion));
        let play = |(rig, retarget): &(usize, Arc<Retarget>)| Play {
            rig: *rig,
            retarget: Some(retarget.clone()),
            ..clip.plays[0].clone()
        };
        let name = match (name, &*clip.name) {
            _ if own.len() == 1 => name.unwrap_or(&stem).into(),
            (_, "") => format!("{}/{number}", name.unwrap_or(&stem)),
            (Some(name), own) => format!("{name}/{own}"),
            (None, own) => own.into(),
        };
        Some(Clip { name, duration: clip.duration, plays: fitting.map(play).collect() })
            .filter(|clip| !clip.plays.is_empty())
    };
    let clips: Vec<Clip> = own.iter().enumerate().filter_map(borrowed).collect();
    if clips.is_empty() {
        let mut moved: Vec<usize> = own[0].plays[0].motion.tracks.iter().map(|track| track.node).collect();
        moved.dedup();
        let bones = list(moved.into_iter().map(|node| format!("`{}`", from.nodes[node].name)));
        return Err(format!("the model has none of the bones that it moves, by name or as a humanoid's: {bones}"));
    }
    Ok(clips)
}
