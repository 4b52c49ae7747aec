//! The flags that say how a model is drawn: back end, look, camera and nodes.

use super::{
    Given, ModelFlags,
    technical::{CutFlags, Side},
};
use crate::{terminal::Failure, values};
use clap::{Args, ValueEnum};
use inkband::{ComicPage, Loader, Look, Model, Renderer, View};
use std::path::{Path, PathBuf};

/// The flags of every command that draws.
#[derive(Args)]
#[group(skip)]
pub struct DrawFlags {
    #[command(flatten)]
    pub engine: BackendFlag,
    #[command(flatten)]
    pub settings: LookFlags,
    #[command(flatten)]
    pub camera: CameraFlags,
    #[command(flatten)]
    pub nodes: NodeFlags,
    #[command(flatten)]
    pub cuts: CutFlags,
    #[command(flatten)]
    pub reading: ModelFlags,
}

#[derive(Args)]
#[group(skip)]
pub struct BackendFlag {
    /// cpu gives the same bytes on every x86-64 machine; gpu agrees with it within a tolerance
    #[arg(long, default_value = "cpu")]
    pub backend: Backend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Backend {
    Cpu,
    Gpu,
}

impl From<Backend> for inkband::Backend {
    fn from(backend: Backend) -> Self {
        match backend {
            Backend::Cpu => Self::Cpu,
            Backend::Gpu => Self::Gpu,
        }
    }
}

#[derive(Args)]
#[group(skip)]
pub struct LookFlags {
    /// Override one key of the look, as in bands.count=4; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::setting, help_heading = "Look")]
    set: Vec<String>,
    /// Short for --set samples=N
    #[arg(long, value_name = "N", value_parser = ["1", "4"], help_heading = "Look")]
    samples: Option<String>,
    /// Short for --set background=transparent
    #[arg(long, help_heading = "Look")]
    pub transparent: bool,
}

#[derive(Args)]
#[group(skip)]
pub struct CameraFlags {
    /// Degrees round from the front and above the horizon, from which the model is framed
    #[arg(long, help_heading = "Camera", value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true)]
    #[arg(value_parser = values::list::<f64, 2>)]
    orbit: Option<[f64; 2]>,
    /// An orthographic view from this side, which holds the model
    #[arg(long, help_heading = "Camera", value_name = "SIDE", conflicts_with_all = ["orbit", "eye", "camera", "fov"])]
    view: Option<Side>,
    /// Where the camera stands, in the model's units, +Y up
    #[arg(long, help_heading = "Camera", value_name = "X,Y,Z", allow_hyphen_values = true)]
    #[arg(value_parser = values::list::<f64, 3>)]
    #[arg(conflicts_with = "orbit")]
    eye: Option<[f64; 3]>,
    /// What it looks at [default: the middle of the model]
    #[arg(long, help_heading = "Camera", value_name = "X,Y,Z", allow_hyphen_values = true)]
    #[arg(value_parser = values::list::<f64, 3>)]
    target: Option<[f64; 3]>,
    /// One of the model's or the scene's cameras, by name or by number from 0; render and print also take all
    #[arg(long, help_heading = "Camera", value_name = "NAME", conflicts_with_all = ["orbit", "eye", "target"])]
    pub camera: Option<String>,
    /// The vertical field of view
    #[arg(long, help_heading = "Camera", value_name = "DEGREES", allow_negative_numbers = true)]
    fov: Option<f64>,
    /// An orthographic view that many units high; auto holds the model
    #[arg(long, help_heading = "Camera", value_name = "HEIGHT", allow_negative_numbers = true, conflicts_with = "fov")]
    ortho: Option<values::Height>,
    /// Enlarge the picture about its centre
    #[arg(long, help_heading = "Camera", value_name = "FACTOR", allow_negative_numbers = true)]
    zoom: Option<f64>,
    /// Slide the view right and up, in picture heights, as a shift lens does
    #[arg(long, help_heading = "Camera", value_name = "X,Y", allow_hyphen_values = true)]
    #[arg(value_parser = values::list::<f64, 2>)]
    shift: Option<[f64; 2]>,
    /// Turn the camera about its line of sight, counter-clockwise
    #[arg(long, help_heading = "Camera", value_name = "DEGREES", allow_negative_numbers = true)]
    roll: Option<f64>,
}

#[derive(Args)]
#[group(skip)]
pub struct NodeFlags {
    /// Leave out the nodes of this name and all below them; * and ? are wildcards; repeatable
    #[arg(long, value_name = "NODE", help_heading = "Model")]
    hide: Vec<String>,
    /// Leave out all but these nodes, picked as for --hide
    #[arg(long, value_name = "NODE", help_heading = "Model")]
    only: Vec<String>,
}

impl DrawFlags {
    pub fn renderer(&self) -> Result<Renderer, Failure> {
        self.engine.renderer()
    }

    /// As [`LookFlags::look`].
    pub fn look(&self, flag: Option<&Path>, model: Option<&Model>) -> Result<Look, Failure> {
        self.settings.look(&self.reading.loader(), flag, model)
    }

    /// Reads page files. The look that `flag` names replaces all of theirs, and the settings go on top of each.
    pub fn pages(&self, paths: &[PathBuf], flag: Option<&Path>) -> Result<Vec<ComicPage>, Failure> {
        let loader = self.reading.loader();
        let chosen = flag.map(|flag| chosen_look(&loader, Some(flag), None)).transpose()?;
        let change = |own: &Look| {
            let look = chosen.as_ref().unwrap_or(own);
            look.note().into_iter().for_each(crate::terminal::note_once);
            loader.look_with(look, self.settings.list())
        };
        self.reading.pages(paths)?.iter().map(|page| Ok(page.with_looks(change)?)).collect()
    }

    /// Refuses a view that has any flag of a camera, a pose or nodes.
    pub fn check_for_pages(&self, view: &View) -> Result<(), Failure> {
        let why = "each panel of a page has its own camera, poses and hidden nodes, so set those in the page file";
        if *view == self.reading.view() { Ok(()) } else { Err(Failure::usage(why)) }
    }

    /// Without a size, a scene camera's own applies.
    pub fn view(&self, size: impl Into<Option<[u32; 2]>>) -> View {
        let view = self.reading.view().given(size.into(), |view, [width, height]| view.size(width, height));
        self.cuts.apply(self.nodes.apply(self.camera.apply(view)))
    }
}

impl BackendFlag {
    pub fn renderer(&self) -> Result<Renderer, Failure> {
        Ok(Renderer::with_backend(self.backend.into())?)
    }
}

impl LookFlags {
    /// Each as `KEY=VALUE`, in the order in which they apply.
    pub fn list(&self) -> impl Iterator<Item = String> {
        let samples = self.samples.iter().map(|samples| format!("samples={samples}"));
        let transparent = self.transparent.then(|| "background=transparent".into());
        self.set.iter().cloned().chain(samples).chain(transparent)
    }

    /// The [`chosen_look`], with the settings on top.
    pub fn look(&self, loader: &Loader, flag: Option<&Path>, model: Option<&Model>) -> Result<Look, Failure> {
        Ok(loader.look_with(&chosen_look(loader, flag, model)?, self.list())?)
    }
}

/// The look that `--look` names, or else the scene's own, or else the default.
pub fn chosen_look(loader: &Loader, flag: Option<&Path>, model: Option<&Model>) -> Result<Look, Failure> {
    let look = match flag {
        Some(flag) => loader.look(flag)?,
        None => model.and_then(Model::look).cloned().unwrap_or_default(),
    };
    look.note().into_iter().for_each(crate::terminal::note_once);
    Ok(look)
}

impl CameraFlags {
    pub fn is_all(&self) -> bool {
        self.camera.as_deref() == Some("all")
    }

    /// The one camera that `--camera` names.
    pub fn named(&self) -> Option<&str> {
        self.camera.as_deref().filter(|_| !self.is_all())
    }

    /// Those from which the model is drawn; one without a name goes by its number.
    pub fn each(&self, path: &Path, model: &Model) -> Result<Vec<Option<String>>, Failure> {
        if !self.is_all() {
            return Ok(vec![self.camera.clone()]);
        }
        let label = |(number, name): (usize, String)| Some(if name.is_empty() { number.to_string() } else { name });
        let cameras: Vec<_> = model.camera_names().map(String::from).enumerate().map(label).collect();
        if cameras.is_empty() {
            return Err(Failure::failed(format!("{}: it has no camera for --camera all", path.display())));
        }
        Ok(cameras)
    }

    pub fn apply(&self, view: View) -> View {
        view.given(self.orbit, |view, [azimuth, elevation]| view.orbit(azimuth, elevation))
            .given(self.view, |view, side| view.side(side.into()))
            .given(self.eye, View::eye)
            .given(self.target, View::target)
            .given(&self.camera, View::camera)
            .given(self.fov, View::fov)
            .given(self.ortho, |view, height| view.ortho(height.0))
            .given(self.zoom, View::zoom)
            .given(self.shift, |view, [x, y]| view.shift(x, y))
            .given(self.roll, View::roll)
    }
}

impl NodeFlags {
    pub fn apply(&self, view: View) -> View {
        view.given(&self.hide, View::hide).given(&self.only, View::only)
    }
}
