//! `inkband export`.

use crate::{
    args::Settings,
    terminal::{Failure, advise, note, printable, warn},
    values,
};
use clap::ValueEnum;
use inkband::{Loader, internal};
use inkband_export::{File, Model, README, Target};
use std::{
    fs,
    path::{Path, PathBuf},
};

const EXAMPLES: &str = "\
Examples:
  inkband export --look comic --to three --model knight.glb -o web
  inkband export --look mine.toml --to godot -o game/inkband
  inkband export --look banded --set bands.count=5 --to hlsl -o shaders";

/// Write a look as shaders for a game engine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
#[group(skip)]
pub struct Args {
    /// The engine, or the language of a library of functions
    #[arg(long, value_name = "TARGET", ignore_case = true)]
    to: To,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// For three: the model that the page shows [default: builtin:demo]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The folder that the model and the look may read from [default: a model's own, and textures beside it]
    #[arg(long, value_name = "DIR", value_parser = values::folder, value_hint = clap::ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// Replace files in a folder that is not an earlier export to the same target
    #[arg(long)]
    force: bool,
    /// A built-in look (no dot or slash), or a look file
    #[arg(long, value_name = "NAME|FILE", default_value = "comic", help_heading = "Look")]
    look: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum To {
    /// three.js: a module, and a page with sliders
    Three,
    /// A look for the bevy_inkband plugin
    Bevy,
    /// Godot 4: shaders and a script
    Godot,
    /// Unity URP: a shader, and functions for Shader Graph
    Unity,
    /// A library in WGSL
    Wgsl,
    /// A library in GLSL ES 3.0
    Glsl,
    /// A library in HLSL
    Hlsl,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let target = match args.to {
        To::Three => Target::Three,
        _ if args.model.is_some() => return Err(Failure::usage("--model is for --to three, whose page shows it")),
        To::Bevy => Target::Bevy,
        To::Godot => Target::Godot,
        To::Unity => Target::Unity,
        To::Wgsl => Target::Wgsl,
        To::Glsl => Target::Glsl,
        To::Hlsl => Target::Hlsl,
    };
    if args.output == Path::new("-") {
        return Err(Failure::usage("an export is a folder, so it cannot go to stdout"));
    }
    let loader = args.root.iter().fold(Loader::new(), Loader::root);
    let look = args.settings.look(&loader, Some(&args.look), None)?;
    let path = args.model.as_deref().unwrap_or(Path::new("builtin:demo"));
    let model = (target == Target::Three).then(|| loader.model(path)).transpose()?;
    let shown = model.as_ref().map(|model| shown(path, args.root.as_deref(), model)).transpose()?;
    let export = inkband_export::export(internal::look(&look), target, shown).map_err(Failure::failed)?;

    let is_again = check_folder(args, &export.files, look.files())?;
    // The README marks the folder as an export, so that one cut short can be run again.
    let (readme, others): (Vec<_>, Vec<_>) = export.files.iter().partition(|file| file.name == Path::new(README));
    for file in readme.into_iter().chain(others) {
        let path = args.output.join(&file.name);
        if !(is_again && file.holds_id() && path.exists()) {
            inkband::internal::write_file(path, &file.bytes)?;
        }
    }
    export.warnings.iter().for_each(|warning| advise(warning));
    for limit in &export.limits {
        note(&format!("note: {}", printable(limit)));
    }
    note(&printable(&format!("Written; {} says how to use it.", args.output.join(README).display())));
    Ok(())
}

fn shown<'a>(path: &'a Path, root: Option<&'a Path>, model: &'a inkband::Model) -> Result<Model<'a>, Failure> {
    warn(path, model.warnings(), false)?;
    let scene = internal::scene(model);
    if !scene.members.is_empty() {
        return Err(Failure::usage(format!("{} is a scene file; --model takes one model", path.display())));
    }
    Ok(Model { path, root, scene })
}

/// Only an earlier export to the same target is replaced unasked, and the look's own files never. Says whether the
/// folder is such an export.
fn check_folder(args: &Args, files: &[File], sources: &[PathBuf]) -> Result<bool, Failure> {
    if fs::metadata(&args.output).is_ok_and(|earlier| !earlier.is_dir()) {
        return Err(Failure::failed(format!("{} is not a folder", args.output.display())));
    }
    let readme = args.output.join(README);
    let earlier = readme.is_file().then(|| fs::read_to_string(readme).ok()).flatten();
    let earlier = earlier.filter(|text| inkband_export::is_own_readme(text));
    // The title names the target. Targets share the names of files, but not what they hold.
    let title = earlier.as_deref().and_then(|text| text.trim_start_matches('\u{feff}').lines().next());
    let has_title = |file: &File| title.is_some_and(|title| file.bytes.starts_with(format!("{title}\n").as_bytes()));
    let is_again = files.iter().any(|file| file.name == Path::new(README) && has_title(file));
    let sources: Vec<_> = sources.iter().filter_map(|source| fs::canonicalize(source).ok()).collect();
    for path in files.iter().map(|file| args.output.join(&file.name)) {
        let Ok(real) = fs::canonicalize(&path) else { continue };
        let why = match () {
            () if !real.is_file() => "is not a regular file",
            () if sources.contains(&real) => "is part of the look that is being exported; choose another folder",
            () if is_again || args.force => continue,
            () if earlier.is_some() => {
                "is in an export to another target; choose another folder, or replace it with --force"
            }
            () => "exists already; choose another folder, or replace it with --force",
        };
        return Err(Failure::failed(format!("{} {why}", path.display())));
    }
    Ok(is_again)
}
