//! `inkband studio`.

use crate::{args::Backend, terminal::Failure, values};
use std::{num::NonZeroUsize, path::PathBuf};

const EXAMPLES: &str = "\
Examples:
  inkband studio
  inkband studio knight.glb --look manga
  inkband studio street.toml
  inkband studio page-01.toml";

/// Tune a look, stage a scene or lay out a page in a window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct StudioArgs {
    /// A model, a scene file or a page file [default: builtin:demo]
    model: Option<PathBuf>,
    /// A built-in look (no dot or slash), or a look file [default: the scene's, or comic]
    #[arg(long, value_name = "NAME|FILE")]
    look: Option<PathBuf>,
    /// The folder that models, scenes and looks may read from [default: a model's own, and textures beside it]
    #[arg(long, value_name = "DIR", value_parser = values::folder, value_hint = clap::ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// Of the exported picture, whose shape the viewport has
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = values::size)]
    size: [u32; 2],
    /// What draws the viewport [default: gpu, unless it is a software one]
    #[arg(long)]
    backend: Option<Backend>,
}

pub fn run(args: &StudioArgs, threads: Option<NonZeroUsize>) -> Result<(), Failure> {
    if let Some(threads) = threads {
        // The studio draws on several threads of its own, which all use the global pool.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
        pool.map_err(|why| Failure::failed(format!("cannot start {threads} threads: {why}")))?;
    }
    inkband::View::new().size(args.size[0], args.size[1]).check().map_err(Failure::usage)?;
    // A file can be mended while the window shows its mistake, but a wrong name cannot.
    if let Some(name) = args.look.as_ref().and_then(|look| look.to_str()).filter(|look| inkband_look::is_name(look)) {
        inkband::Look::named(name)?;
    }
    let backend = args.backend.map(Into::into);
    let (model, look, root) = (args.model.clone(), args.look.clone(), args.root.clone());
    let options = inkband_studio::Options { model, look, root, size: args.size, backend, desktop_dialogs: true };
    inkband_studio::run(&options).map_err(Failure::failed)
}
