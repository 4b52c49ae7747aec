//! A drawn sheet, and its files.

use crate::{Error, ErrorKind, Result, Warning};
use inkband_output::{Channels, Draft, Png, WholeFile};
use inkband_sprites::{Atlas, Layer, Names, Stage, json, left_over, tres};
use std::{
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// A sprite sheet in memory, from [`Plan::draw`](super::Plan::draw).
pub struct Sheet {
    pub(super) atlas: Atlas,
    pub(super) stage: Stage,
    pub(super) godot: bool,
    pub(super) warnings: Vec<Warning>,
    /// The files of the model and the look.
    pub(super) inputs: Vec<PathBuf>,
}

impl Sheet {
    /// Where the model stands in every untrimmed frame, in pixels from the top left.
    pub fn anchor(&self) -> [u32; 2] {
        self.stage.anchor
    }

    /// The scale of every frame.
    pub fn pixels_per_unit(&self) -> f64 {
        self.stage.pixels_per_unit
    }

    /// The animations' names: a clip's, or `default` without one, and then a direction if there are several.
    pub fn animations(&self) -> impl ExactSizeIterator<Item = &str> {
        self.atlas.animations.iter().map(|animation| animation.name.as_str())
    }

    /// How many frames all animations have together.
    pub fn frame_count(&self) -> usize {
        self.atlas.frame_count()
    }

    /// All that its pictures lack, as [`Renderer::prepare`](crate::Renderer::prepare) gives it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Writes the first page to `path`, which ends in `.png`, and the other files beside it. Returns all their paths.
    ///
    /// For `walk.png` those are `walk.json`, and as needed `walk_n.png`, `walk-page2.png`, `walk-page2.json` and so
    /// on, and `walk.tres`. None takes its name until all are written, and none may replace a file of the model or
    /// the look. The further pages of an earlier, larger sheet of this name are then removed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (path, atlas) = (path.as_ref(), &self.atlas);
        let names = names(path)?;
        let inputs: Vec<PathBuf> = self.inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let is_input = |path: &Path| path.canonicalize().is_ok_and(|real| inputs.contains(&real));
        let (mut paths, mut drafts) = (Vec::new(), Vec::new());
        let mut add = |name: String, write: &dyn Fn(&mut WholeFile) -> io::Result<()>| {
            let path = path.with_file_name(name);
            if is_input(&path) {
                let why = format!("{} is read by the model or the look; write elsewhere", path.display());
                return Err(Error::new(ErrorKind::Output, why));
            }
            let draft = WholeFile::create(&path).and_then(|mut file| write(&mut file).and_then(|()| file.close()));
            drafts.push(draft.map_err(|error| Error::writing(path.display(), error))?);
            paths.push(path);
            Ok::<(), Error>(())
        };
        for (page, &size) in atlas.pages.iter().enumerate() {
            for layer in [Layer::Colors].into_iter().chain(atlas.has_normals().then_some(Layer::Normals)) {
                add(names.image(page, layer), &|file| {
                    Png::begin(file, size, Channels::Rgba)?.rows(file, &atlas.paint(page, layer))
                })?;
            }
            add(names.json(page), &|file| file.write_all(json(atlas, &self.stage, names, page).as_bytes()))?;
        }
        if self.godot {
            add(names.tres(), &|file| file.write_all(tres(atlas, &self.stage, names).as_bytes()))?;
        }
        let earlier = Some(path.with_file_name(names.json(0))).filter(|earlier| earlier.is_file());
        let earlier = earlier.and_then(|earlier| fs::read(earlier).ok()).unwrap_or_default();
        Draft::commit_all(drafts).map_err(|error| Error::writing(path.display(), error))?;
        let stale = left_over(&earlier, names, atlas.pages.len()).into_iter().map(|name| path.with_file_name(name));
        for file in stale.filter(|file| !is_input(file)) {
            // The sheet is whole whether or not this succeeds.
            let _ = fs::remove_file(file);
        }
        Ok(paths)
    }
}

fn names(path: &Path) -> Result<Names<'_>> {
    let parts = path.file_name().and_then(|name| name.to_str()?.rsplit_once('.'));
    let parts = parts.filter(|(stem, extension)| !stem.is_empty() && extension.eq_ignore_ascii_case("png"));
    let refuse = || format!("{}: a sheet's name must be valid Unicode, and end in .png", path.display());
    parts.map(|(stem, extension)| Names { stem, extension }).ok_or_else(|| Error::new(ErrorKind::Output, refuse()))
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sheet({} frames on {} pages)", self.frame_count(), self.atlas.pages.len())
    }
}
