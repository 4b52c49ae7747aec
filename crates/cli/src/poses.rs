//! `inkband poses`.

use crate::{
    args::{DrawFlags, PoseFlags},
    outputs::{self, Force},
    progress::Progress,
    target::{OutputTemplate, Subject, check_placeholders},
    terminal::{Failure, print, printable, warn},
    values,
};
use clap::{ArgGroup, Args, ValueHint};
use inkband::{Model, Picture, Placed, Pose, Scene, View};
use inkband_output::{Digest, Naming, PendingFile};
use std::io;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  inkband poses
  inkband poses builtin:mannequin --look manga -o poses.png
  inkband poses duel.toml --figure hero --save lunge.toml
  inkband poses knight.glb --clip Cheer --time 0.5 --save cheer.toml";

/// List the built-in poses, show a model in all of them, or save a pose to a file
#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("result").requires("model"))]
pub struct PosesArgs {
    /// A humanoid model; for --save, also a scene file
    #[arg(requires = "result")]
    model: Option<PathBuf>,
    /// The labelled sheet: a .png, .jpg or .webp file
    #[arg(short, long, value_name = "SHEET", value_hint = ValueHint::FilePath, group = "result")]
    #[arg(conflicts_with_all = ["figure", "clip", "time"])]
    output: Option<String>,
    /// Show only this built-in pose or pose file; repeatable
    #[arg(long, value_name = "NAME|FILE", requires = "output", conflicts_with = "save")]
    pose: Vec<PathBuf>,
    /// Write the figure's pose as a pose file, which fits any humanoid; - for stdout
    #[arg(long, value_name = "FILE", group = "result")]
    save: Option<PathBuf>,
    /// Which of a scene's models to save [default: its only humanoid]
    #[arg(long, value_name = "NAME", requires = "save")]
    figure: Option<String>,
    #[command(flatten)]
    force: Force,
    /// Of each pose's panel, in pixels
    #[arg(long, value_name = "WxH", default_value = "320x400", value_parser = values::size)]
    size: [u32; 2],
    /// Panels in a row
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    columns: u32,
    /// A built-in look (no dot or slash), or a look file [default: comic]
    #[arg(long, value_name = "NAME|FILE", help_heading = "Look")]
    look: Option<PathBuf>,
    #[command(flatten)]
    moment: PoseFlags,
    #[command(flatten)]
    drawing: DrawFlags,
}

pub fn run(args: &PosesArgs) -> Result<(), Failure> {
    match (&args.model, &args.output, &args.save) {
        (Some(path), Some(output), _) => sheet(args, path, output),
        (Some(path), _, Some(file)) => save(args, path, file),
        _ => list(),
    }
}

fn list() -> Result<(), Failure> {
    let line = |name| Ok(format!("{name:<14} {}\n", Pose::named(name)?.about()));
    let poses = Pose::built_in().map(line).collect::<Result<String, Failure>>()?;
    print(&format!("{poses}\nHand shapes: {}\n", Vec::from_iter(Pose::hand_shapes()).join(", ")))
}

fn sheet(args: &PosesArgs, path: &Path, output: &str) -> Result<(), Failure> {
    let (drawing, failure) = (&args.drawing, |error| Failure::drawing(path, error));
    let (view, target) = (drawing.view(args.size), OutputTemplate::new(output, None)?);
    check_placeholders(output, &["name", "path"])?;
    view.check().map_err(Failure::usage)?;
    let (file, naming) = (target.path(Subject::new(path, None), 0), args.force.naming(target.is_derived()));
    let look = drawing.look(args.look.as_deref(), None)?;
    let read = look.files().iter().chain(&args.pose).map(|file| file.as_path()).chain([path]);
    outputs::check((!target.is_stdout()).then(|| (file.clone(), naming)), || drawing.reading.inputs(read))?;

    let names = if args.pose.is_empty() { Pose::built_in().map(PathBuf::from).collect() } else { args.pose.clone() };
    let (model, mut renderer) = (drawing.reading.model(path)?, drawing.renderer()?);
    if !model.info().models.is_empty() || !model.members().iter().all(|member| member.is_humanoid) {
        return Err(Failure::failed(format!(
            "{}: a sheet of poses needs one model with a humanoid rig",
            path.display()
        )));
    }
    let (mut progress, mut panels, mut warnings) = (Progress::new(names.len() as u64), Vec::new(), Vec::new());
    for name in &names {
        let posed = Scene::new().model(Placed::new(&model).pose(&Pose::load(name)?)).build()?;
        warnings = renderer.prepare(&posed, &look, &view).map_err(failure)?;
        let caption = name.file_stem().unwrap_or_default().to_string_lossy();
        panels.push((caption, renderer.render(&posed, &look, &view).map_err(failure)?));
        progress.set(panels.len() as u64);
    }
    drop(progress);
    warn(path, &warnings, drawing.reading.access.strict)?;

    let (sheet, mut bytes) = (Picture::contact_sheet(&panels, args.columns)?, Vec::new());
    if target.is_stdout() {
        return Ok(sheet.write(target.format, io::stdout())?);
    }
    sheet.write(target.format, &mut bytes)?;
    commit(&file, &bytes, naming)
}

fn save(args: &PosesArgs, path: &Path, file: &Path) -> Result<(), Failure> {
    let (reading, is_stdout) = (&args.drawing.reading, file == Path::new("-"));
    // A pose file is edited by hand, so one that inkband did not write as it is now is spared.
    let naming = args.force.naming(true);
    outputs::check((!is_stdout).then(|| (file.into(), naming)), || reading.inputs([path]))?;
    let model = reading.model(path)?;
    warn(path, model.warnings(), reading.access.strict)?;
    let view: View = args.moment.apply(args.drawing.view(args.size));
    let posed = model.posed(&view).map_err(|error| Failure::drawing(path, error))?;
    let figure =
        figure(&model, args.figure.as_deref()).map_err(|why| Failure::failed(format!("{}: {why}", path.display())))?;
    let text = posed.pose(figure).map_err(|error| Failure::drawing(path, error))?.to_string();
    if is_stdout { print(&text) } else { commit(file, text.as_bytes(), naming) }
}

/// The index of the model of this name, or of the only humanoid.
fn figure(model: &Model, name: Option<&str>) -> Result<usize, String> {
    let members = model.members();
    let names = || members.iter().map(|member| member.name.as_str());
    if let Some(name) = name {
        let nearest = || inkband_look::suggestion(name, names());
        return names()
            .position(|known| known == name)
            .ok_or_else(|| format!("no model is called `{name}`{}", nearest()));
    }
    match Vec::from_iter((0..members.len()).filter(|&index| members[index].is_humanoid))[..] {
        [] => Err("it has no humanoid rig, so there is no pose to save".into()),
        [only] => Ok(only),
        ref several => {
            let names =
                inkband_look::list(several.iter().map(|&index| format!("`{}`", printable(&members[index].name))));
            Err(format!("it has several figures; choose one of {names} with --figure"))
        }
    }
}

fn commit(file: &Path, bytes: &[u8], naming: Naming) -> Result<(), Failure> {
    let draft = outputs::draft(file, bytes)?;
    Ok(PendingFile::commit_all(&[PendingFile { draft, naming, recipe: Digest::default() }])?)
}
