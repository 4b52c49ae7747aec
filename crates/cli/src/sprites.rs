//! `inkband sprites`.

use crate::{
    args::{BackendFlag, Given, LookFlags, ModelFlags, NodeFlags, TimingFlags, chosen_look},
    outputs::{self, Force},
    progress::Progress,
    stats::StatsFlag,
    target,
    terminal::{Failure, advise, json, print, printable, tell_warnings, warn},
    values,
};
use inkband::{
    Look, Model, View,
    sprites::{self, Plan, Sheet, legible},
};
use inkband_output::{Digest, PendingFile};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  inkband sprites knight.glb --clip Walk --directions 8 --size 128x128 -o walk.png
  inkband sprites knight.glb --clip Idle --clip 'Run*' --once Death --fps 12 --godot -o knight.png
  inkband sprites fox.glb --clip Run --in-place --camera side --directions 2 --grid -o fox.png
  inkband sprites tower.obj --camera isometric --directions 4 --look pixel --size 64x96 -o tower.png

Animations are named for the clip and for where the model faces on the screen: Walk_S faces the viewer, \
Walk_E faces right and Walk_N faces away.";

/// The steps of the progress bar.
const STEPS: u64 = 1000;

/// Draw a sprite sheet, with its description for game engines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct SpritesArgs {
    /// A model file or a scene file
    model: PathBuf,
    /// The sheet, a .png file in which {name} is filled in; its .json and other files are written beside it
    #[arg(short, long, value_name = "SHEET", value_hint = clap::ValueHint::FilePath)]
    output: String,
    #[command(flatten)]
    force: Force,
    /// Print a report that names the files, as JSON
    #[arg(long)]
    json: bool,
    /// Of each frame before trimming, in pixels
    #[arg(long, value_name = "WxH", default_value = "128x128", value_parser = values::size)]
    size: [u32; 2],
    /// How many ways the model faces; it turns, and the light stays
    #[arg(long, value_name = "N", default_value_t = 8)]
    directions: u32,
    #[command(flatten)]
    engine: BackendFlag,
    #[command(flatten)]
    stats: StatsFlag,

    /// A clip that loops, by name or by number from 0; * and ? are wildcards; repeatable
    #[arg(long, value_name = "NAME", help_heading = "Motion")]
    clip: Vec<String>,
    /// A clip that plays once and ends on its last pose, picked as for --clip
    #[arg(long, value_name = "NAME", help_heading = "Motion")]
    once: Vec<String>,
    /// One pose of each clip, that far into it
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, help_heading = "Motion")]
    time: Option<f64>,
    #[command(flatten)]
    timing: TimingFlags,

    /// Whole frames in equal cells, an animation a row, in place of trimmed ones packed tightly
    #[arg(long, help_heading = "Sheet")]
    grid: bool,
    /// Pixels on each side of a frame that repeat its edge [default: 2, or 0 with --grid]
    #[arg(long, value_name = "PIXELS", help_heading = "Sheet")]
    padding: Option<u32>,
    /// The longest side of a page; what does not fit goes on further pages [default: 4096]
    #[arg(long, value_name = "PIXELS", help_heading = "Sheet")]
    max_size: Option<u32>,
    /// Also write a normal map of the same layout, as SHEET_n.png
    #[arg(long, help_heading = "Sheet")]
    normals: bool,
    /// Also write a SpriteFrames resource for Godot 4, as SHEET.tres
    #[arg(long, help_heading = "Sheet")]
    godot: bool,

    /// Where the model is seen from; always orthographic
    #[arg(long, default_value = "three-quarter", help_heading = "Camera")]
    camera: Camera,
    /// In place of --camera: degrees round from the front and above the horizon
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, value_parser = values::list::<f64, 2>)]
    #[arg(conflicts_with = "camera", help_heading = "Camera")]
    orbit: Option<[f64; 2]>,
    /// A frame is that many units high, for one scale over several sheets; auto holds the model
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true, help_heading = "Camera")]
    ortho: Option<values::Height>,
    /// The point at the anchor, which the model turns about [default: where it stands]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::list::<f64, 3>)]
    #[arg(help_heading = "Camera")]
    target: Option<[f64; 3]>,

    /// A built-in look (no dot or slash), or a look file [default: the scene's, or comic]
    #[arg(long, value_name = "NAME|FILE", help_heading = "Look")]
    look: Option<PathBuf>,
    /// Keep the look's lines and screens as they are, even where they are too fine to show at this size
    #[arg(long, help_heading = "Look")]
    exact_look: bool,
    #[command(flatten)]
    settings: LookFlags,
    #[command(flatten)]
    nodes: NodeFlags,
    #[command(flatten)]
    reading: ModelFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Camera {
    /// From the front and 25 degrees above
    ThreeQuarter,
    /// Level, with the model facing right
    Side,
    /// From a corner and 30 degrees above, for tiles of 2:1
    Isometric,
    /// Straight down
    TopDown,
}

impl Given for Plan {}

pub fn run(args: &SpritesArgs) -> Result<(), Failure> {
    let timer = args.stats.start();
    let view = args.reading.view().size(args.size[0], args.size[1]).given(args.time, View::time);
    let (plan, view) = (args.plan(), args.timing.apply(args.nodes.apply(view)));
    plan.check(&view).map_err(Failure::usage)?;
    target::check_placeholders(&args.output, &["name"])?;
    let path = PathBuf::from(args.output.replace("{name}", &target::name(&args.model)));
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::usage(format!("a sheet is a PNG file: end `{}` in .png", args.output)));
    }

    let (model, failure) = (args.reading.model(&args.model)?, |error| Failure::drawing(&args.model, error));
    let (look, mut renderer) = (args.look(&model)?, args.engine.renderer()?);
    let naming = |file: &Path| args.force.naming(file != Path::new(&args.output));
    let check = |files: &[PathBuf]| {
        let named = [args.model.as_path()].into_iter().chain(args.look.as_deref());
        let inputs = || [&args.reading.inputs(named)[..], model.files(), look.files()].concat();
        outputs::check(files.iter().map(|file| (file.clone(), naming(file))), inputs)
    };
    let foreseen = plan.files(&path)?;
    check(&foreseen)?;
    if args.timing.is_given() && args.clip.is_empty() && args.once.is_empty() && args.time.is_none() {
        advise("nothing moves without --clip or --once; `inkband info` lists the clips");
    }
    let mut progress = Progress::new(STEPS);
    let sheet = plan.draw(&mut renderer, &model, &look, &view, |done| {
        progress.set((done * STEPS as f64) as u64);
        Ok(())
    });
    drop(progress);
    let sheet = sheet.map_err(failure).inspect_err(|_| tell_warnings(&args.model, model.warnings()))?;
    warn(&args.model, sheet.warnings(), args.reading.access.strict)?;
    let (drafts, recipe) = (sheet.drafts(&path)?, Digest::of_set(&path));
    let files: Vec<PathBuf> = drafts.iter().map(|draft| draft.path().into()).collect();
    // Only now is it known how many pages there are.
    check(&files.iter().filter(|file| !foreseen.contains(file)).cloned().collect::<Vec<_>>())?;
    let claims: Vec<_> =
        drafts.into_iter().map(|draft| PendingFile { naming: naming(draft.path()), draft, recipe }).collect();
    timer.writing(|| PendingFile::commit_all(&claims))?;

    let old = inkband_output::left_over(path.parent().unwrap_or(&path), recipe, &files);
    let left_over = outputs::left_over(&old, "this sheet").inspect(|warning| advise(warning));
    let mut report = args.json.then(|| report(&sheet, &files, left_over));
    timer.tell(report.as_mut());
    let lines = || files.iter().map(|file| printable(&file.display().to_string()) + "\n").collect();
    print(&report.as_ref().map_or_else(lines, json))
}

fn report(sheet: &Sheet, files: &[PathBuf], left_over: Option<String>) -> Value {
    json!({
        "files": files.iter().map(|file| file.to_string_lossy()).collect::<Value>(),
        "animations": sheet.animations().collect::<Value>(),
        "frames": sheet.frame_count(),
        "anchor": sheet.anchor(),
        "pixels_per_unit": sheet.pixels_per_unit(),
        "warnings": sheet.warnings().iter().map(ToString::to_string).chain(left_over).collect::<Value>(),
    })
}

impl SpritesArgs {
    fn plan(&self) -> Plan {
        let camera = match self.camera {
            Camera::ThreeQuarter => sprites::Camera::ThreeQuarter,
            Camera::Side => sprites::Camera::Side,
            Camera::Isometric => sprites::Camera::Isometric,
            Camera::TopDown => sprites::Camera::TopDown,
        };
        Plan::new()
            .given(&self.clip, Plan::clip)
            .given(&self.once, Plan::once)
            .directions(self.directions)
            .camera(self.orbit.map_or(camera, |[azimuth, elevation]| sprites::Camera::Orbit { azimuth, elevation }))
            .given(self.ortho.and_then(|height| height.0), Plan::ortho)
            .given(self.target, Plan::target)
            .grid(self.grid)
            .given(self.padding, Plan::padding)
            .given(self.max_size, Plan::max_size)
            .normals(self.normals)
            .godot(self.godot)
    }

    /// The settings come last, so that what is typed is what is drawn.
    fn look(&self, model: &Model) -> Result<Look, Failure> {
        let loader = self.reading.loader();
        let look = chosen_look(&loader, self.look.as_deref(), Some(model))?;
        let look = if self.exact_look { look } else { legible(&look, self.size[1])? };
        Ok(loader.look_with(&look, self.settings.list())?)
    }
}
