//! The flags, and what they ask of the library.

use crate::{
    terminal::Failure,
    values::{self, Limited},
};
use clap::{Args, Parser, Subcommand, ValueEnum};
use inkband::{Loader, Renderer, View};
use std::{num::NonZeroUsize, ops::Range, path::PathBuf};

const EXAMPLES: &str = "\
Examples:
  inkband render builtin:demo -o demo.png
  inkband render knight.glb --look manga --size 2000x3000 -o knight.png
  inkband looks knight.glb -o sheet.png
  inkband init --look anime mine.toml
  inkband info knight.glb

Exit status: 0 done, 1 failed, 2 wrong usage.";

const RENDER_EXAMPLES: &str = "\
Examples:
  inkband render knight.glb -o knight.png
  inkband render knight.glb --look mine.toml --set bands.count=4 --transparent -o knight.png
  inkband render knight.glb --orbit 90,10 --zoom 1.5 --hide '*Shield*' -o side.png
  inkband render room.glb --eye=2,1.6,4 --target=0,1,0 --fov 60 -o room.png
  inkband render props/*.glb --size 512x512 -o 'thumbnails/{name}.png'
  inkband render knight.glb --turntable 120 -o 'turn/{frame}.png'
  inkband render knight.glb --turntable 120 -o - --format rgba > frames.rgba";

/// Turns 3D models into comic art: flat bands, halftone dots and ink lines.
#[derive(Parser)]
#[command(name = "inkband", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How many cores to use [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draw stills and turntables, each model on its own
    #[command(after_help = RENDER_EXAMPLES, args_override_self = true)]
    Render(Box<Render>),
    Sprites(Box<crate::sprites::Args>),
    Print(Box<crate::print::Args>),
    Export(Box<crate::export::Args>),
    #[cfg(feature = "studio")]
    Studio(Box<crate::studio::Args>),
    /// Say what is in a model
    #[command(after_help = "Examples:\n  inkband info knight.glb\n  inkband info knight.glb --json")]
    Info(Box<Info>),
    /// List the built-in looks, or show a model in all of them
    #[command(after_help = "Examples:\n  inkband looks\n  inkband looks knight.glb -o sheet.png")]
    Looks(Box<Looks>),
    /// Write a commented look to start from
    #[command(
        after_help = "Examples:\n  inkband init --look manga mine.toml\n  inkband init --schema look.schema.json"
    )]
    Init(Init),
}

#[derive(Args)]
pub struct Render {
    /// Model files, or builtin:demo, builtin:knot, builtin:sphere
    #[arg(required = true, value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    /// A .png or .rgba file, in which {name} and {frame} are filled in; or - for stdout
    #[arg(short, long, value_name = "OUT")]
    pub output: String,
    /// In place of the one that the extension picks; rgba is raw frames, top row first
    #[arg(long)]
    pub format: Option<Format>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = values::size)]
    pub size: [u32; 2],
    /// N frames in which the model turns once
    #[arg(long, value_name = "N")]
    pub turntable: Option<u32>,
    /// Only these frames, B excluded
    #[arg(long, value_name = "A..B", value_parser = values::frames)]
    pub frames: Option<Range<u32>>,
    /// Only this rectangle, with the pixels that it has in the whole
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::list::<u32, 4>)]
    pub region: Option<[u32; 4]>,
    /// A built-in look (no dot or slash), or a look file
    #[arg(long, value_name = "NAME|FILE", default_value = "comic", help_heading = "Look")]
    pub look: PathBuf,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Info {
    /// A model file
    pub model: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Looks {
    /// A model to show in every look
    #[arg(requires = "output")]
    pub model: Option<PathBuf>,
    /// The labelled sheet, a .png file
    #[arg(short, long, value_name = "SHEET", requires = "model")]
    pub output: Option<String>,
    /// Of each look's panel, in pixels
    #[arg(long, value_name = "WxH", default_value = "720x720", value_parser = values::size)]
    pub size: [u32; 2],
    /// Panels in a row
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    pub columns: u32,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Init {
    /// The file to write, or - for stdout
    pub file: PathBuf,
    /// The built-in look to start from
    #[arg(long, value_name = "NAME", default_value = "comic")]
    pub look: String,
    /// Write the look file's JSON Schema instead, for an editor
    #[arg(long, conflicts_with = "look")]
    pub schema: bool,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

/// The flags of every command that draws.
#[derive(Args)]
pub struct Drawing {
    /// cpu gives the same bytes everywhere; gpu agrees with it within a tolerance
    #[arg(long, default_value = "cpu")]
    backend: Backend,
    /// Override one key of the look, as in bands.count=4; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::setting, help_heading = "Look")]
    set: Vec<String>,
    /// Short for --set samples=N
    #[arg(long, value_name = "N", value_parser = ["1", "4"], help_heading = "Look")]
    samples: Option<String>,
    /// Short for --set background=transparent
    #[arg(long, help_heading = "Look")]
    transparent: bool,
    #[command(flatten)]
    camera: Camera,
    /// Leave out the nodes of this name and all below them; * and ? are wildcards; repeatable
    #[arg(long, value_name = "NODE", help_heading = "Model")]
    hide: Vec<String>,
    /// Leave out all but these nodes, picked as for --hide
    #[arg(long, value_name = "NODE", help_heading = "Model")]
    only: Vec<String>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Camera")]
#[group(skip)]
struct Camera {
    /// Degrees round from the front and above the horizon, from which the model is framed
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, value_parser = values::list::<f64, 2>)]
    orbit: Option<[f64; 2]>,
    /// Where the camera stands, in the model's units, +Y up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::list::<f64, 3>)]
    #[arg(conflicts_with = "orbit")]
    eye: Option<[f64; 3]>,
    /// What it looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::list::<f64, 3>)]
    target: Option<[f64; 3]>,
    /// One of the model's own cameras, by name or by number from 0
    #[arg(long, value_name = "NAME", conflicts_with_all = ["orbit", "eye", "target"])]
    camera: Option<String>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    fov: Option<f64>,
    /// An orthographic view that many units high; auto holds the model
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true, conflicts_with = "fov")]
    ortho: Option<values::Height>,
    /// Enlarge the picture about its centre
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    zoom: Option<f64>,
    /// Turn the camera about its line of sight, counter-clockwise
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    roll: Option<f64>,
}

/// The flags of every command that reads a model.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct Reading {
    /// A glTF scene, by name or by number from 0
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// A glTF material variant, by name or by number from 0
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The model's up axis, where its format's own is wrong
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
    /// Fail on a warning, such as a missing texture
    #[arg(long)]
    pub strict: bool,
    /// Keep the files that a model or a look refers to inside this folder
    #[arg(long, value_name = "DIR", value_parser = values::folder)]
    root: Option<PathBuf>,
    /// Raise or lower a limit: triangles, nodes, texture-side, texture-pixels, file-bytes, expansion, picture-side
    #[arg(long, value_name = "NAME=N", value_parser = values::limit)]
    limit: Vec<(Limited, u64)>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Png,
    Rgba,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, ValueEnum)]
enum Up {
    Y,
    Z,
}

/// Applies a builder's method where its flag was given.
pub trait Given: Sized {
    fn given<T>(self, flag: impl IntoIterator<Item = T>, apply: impl FnMut(Self, T) -> Self) -> Self {
        flag.into_iter().fold(self, apply)
    }
}

impl Given for View {}
impl Given for Loader {}

impl Reading {
    pub fn loader(&self) -> Loader {
        Loader::new()
            .given(&self.scene, Loader::scene)
            .given(&self.variant, Loader::variant)
            .given(&self.root, Loader::root)
            .given(self.up, |loader, up| match up {
                Up::Y => loader.up(inkband::Up::Y),
                Up::Z => loader.up(inkband::Up::Z),
            })
            .given(&self.limit, |loader, &(limited, most)| match limited {
                Limited::Model(limit) => loader.limit(limit, most),
                Limited::PictureSide => loader,
            })
    }
}

impl Drawing {
    pub fn renderer(&self) -> Result<Renderer, Failure> {
        Ok(Renderer::with_backend(match self.backend {
            Backend::Cpu => inkband::Backend::Cpu,
            Backend::Gpu => inkband::Backend::Gpu,
        })?)
    }

    pub fn look(&self, name_or_path: impl AsRef<std::path::Path>) -> Result<inkband::Look, Failure> {
        let samples = self.samples.iter().map(|samples| format!("samples={samples}"));
        let transparent = self.transparent.then(|| "background=transparent".into());
        let loader = self.reading.loader();
        Ok(loader.set(&loader.look(name_or_path)?, self.set.iter().cloned().chain(samples).chain(transparent))?)
    }

    pub fn view(&self, [width, height]: [u32; 2]) -> View {
        let camera = &self.camera;
        View::new()
            .size(width, height)
            .given(camera.orbit, |view, [azimuth, elevation]| view.orbit(azimuth, elevation))
            .given(camera.eye, View::eye)
            .given(camera.target, View::target)
            .given(&camera.camera, View::camera)
            .given(camera.fov, View::fov)
            .given(camera.ortho, |view, height| view.ortho(height.0))
            .given(camera.zoom, View::zoom)
            .given(camera.roll, View::roll)
            .given(&self.hide, View::hide)
            .given(&self.only, View::only)
            .given(&self.reading.limit, |view, &(limited, most)| match limited {
                Limited::PictureSide => view.max_side(most.try_into().unwrap_or(u32::MAX)),
                Limited::Model(_) => view,
            })
    }
}
