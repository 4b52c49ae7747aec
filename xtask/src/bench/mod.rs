//! `cargo xtask bench`: the project's measurements, as Markdown tables.
//!
//! Each part runs the `inkband` program as a user does, so how this one was compiled changes no figure.

mod blender;
mod clock;
mod files;
mod frames;
mod gltf;
mod growth;
mod pages;
mod passes;
mod peers;
mod python;
mod sheet;
mod studio;
mod vectors;

use crate::{Result, checkout};
use clap::{Parser, ValueEnum};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
};
use tempfile::TempDir;

/// Times inkband, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// All by default, but `backends` only with `--backend gpu`, and `blender` only with `--blender-python`
    parts: Vec<Part>,
    /// A ready `inkband`, in place of a release build of the checkout
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// What draws
    #[arg(long, value_parser = ["cpu", "gpu"], default_value = "cpu")]
    backend: String,
    /// In place of a part's own: a file, a showcase model, `builtin:NAME`, or a knot's triangles; repeatable
    #[arg(long)]
    model: Vec<String>,
    /// The clip that `motion` plays
    #[arg(long, default_value = "Walking_A")]
    clip: String,
    /// The middle size in `scaling`, and the smaller in `load`
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1000..=10_000_000))]
    triangles: u32,
    /// Each figure is the middle of this many rounds
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The folder that holds `showcase`
    #[arg(long, value_name = "FOLDER", default_value = "../shared/models")]
    models: PathBuf,
    /// The folder that holds compare.py, knot.py and full.toml
    #[arg(long, value_name = "FOLDER", default_value = "../shared/peers")]
    peers: PathBuf,
    /// A Python with the peers' packages
    #[arg(long, value_name = "PATH", default_value = "python3")]
    python: PathBuf,
    /// A Python with `bpy`, which adds Blender to the peers, and an avatar and a street to their frames
    #[arg(long, value_name = "PATH")]
    blender_python: Option<PathBuf>,
    /// A ready wheel for the part `blender`, in place of a release build of the checkout
    #[arg(long, value_name = "PATH")]
    wheel: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    /// Frames and stills, beside OpenGL, F3D and Blender
    Peers,
    /// F12 in Blender, beside EEVEE with Freestyle
    Blender,
    /// A frame on one thread, two, and so on up to all
    Threads,
    /// Ten times the triangles, and ten times the pixels
    Scaling,
    /// A frame with each effect off and on
    Effects,
    /// The default look with its pen, beside plain lines
    Strokes,
    /// What flat tones, faces and depth add to a frame
    Tones,
    /// The looks `pen` and `technical`, beside `manga`
    Hatching,
    /// Several passes from one drawing, beside each drawn alone
    Passes,
    /// From how many frames the GPU is sooner done
    Backends,
    /// A clip, and how much of it is posing
    Motion,
    /// Pages for print, beside a 1080p picture
    Print,
    /// A comic page of six panels, beside the slowest of its scenes alone
    Pages,
    /// A call from Python, beside the same from Rust; with `--binary`, needs that package's library and
    /// `examples/calls` in its folder
    Python,
    /// A plot and pages of vectors, beside a screened plate
    Vectors,
    /// Reading each model format at two sizes
    Load,
    /// Jobs that could cost far more than a like one: a frame of a long clip, foliage, models, textures and nodes
    Growth,
    /// From moving a slider to the finished frame; with `--binary`, needs `examples/latency` in its folder
    Studio,
}

struct Bench {
    options: Options,
    inkband: PathBuf,
    scratch: TempDir,
}

pub fn run(arguments: &[String]) -> ExitCode {
    let outcome = Bench::new(Options::parse_from(arguments)).and_then(|bench| bench.run());
    outcome.inspect_err(|error| eprintln!("bench: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

impl Bench {
    fn new(options: Options) -> Result<Self> {
        let inkband = options.binary.clone().map_or_else(|| build(&["--bin=inkband"]), Ok)?;
        Ok(Self { options, inkband, scratch: tempfile::tempdir()? })
    }

    /// A part that fails does not stop the others.
    fn run(&self) -> Result {
        let Options { parts, backend, rounds, .. } = &self.options;
        let version = output(Command::new(&self.inkband).arg("--version"))?;
        println!("{} with `--backend {backend}`, on {}. Rounds: {rounds}.", version.trim(), hardware());
        let all = Part::value_variants().iter().copied().filter(|&part| part != Part::Backends || backend == "gpu");
        let all = all.filter(|&part| part != Part::Blender || self.options.blender_python.is_some());
        let mut failed = Vec::new();
        for part in if parts.is_empty() { all.collect() } else { parts.clone() } {
            println!("\n## {part:?}");
            let measure = match part {
                Part::Peers => peers::peers,
                Part::Blender => blender::blender,
                Part::Threads => frames::threads,
                Part::Scaling => frames::scaling,
                Part::Effects => frames::effects,
                Part::Strokes => frames::strokes,
                Part::Tones => frames::tones,
                Part::Hatching => frames::hatching,
                Part::Passes => passes::passes,
                Part::Backends => frames::backends,
                Part::Motion => frames::motion,
                Part::Print => files::print,
                Part::Pages => pages::pages,
                Part::Python => python::python,
                Part::Vectors => vectors::vectors,
                Part::Load => files::load,
                Part::Growth => growth::growth,
                Part::Studio => studio::studio,
            };
            if let Err(error) = measure(self) {
                println!("\nNot measured: {error}");
                failed.push(part);
            }
        }
        if failed.is_empty() { Ok(()) } else { Err(format!("not measured: {failed:?}").into()) }
    }

    /// Those of `--model`, or else the part's own.
    fn models<'a>(&'a self, own: &[&'a str]) -> Vec<&'a str> {
        if self.options.model.is_empty() { own.into() } else { self.options.model.iter().map(String::as_str).collect() }
    }

    /// A model as `inkband` takes it. A knot is made the first time.
    fn model(&self, name: &str) -> Result<String> {
        if name.starts_with("builtin:") || Path::new(name).is_file() {
            return Ok(name.into());
        }
        if name.parse::<u32>().is_err() {
            return found(self.options.models.join("showcase").join(name), "--models");
        }
        let knot = self.scratch(&format!("knot-{name}.glb"));
        if !Path::new(&knot).exists() {
            output(Command::new(&self.options.python).args([&self.peer("knot.py")?, name, &knot]))?;
        }
        Ok(knot)
    }

    fn peer(&self, name: &str) -> Result<String> {
        found(self.options.peers.join(name), "--peers")
    }

    fn scratch(&self, name: &str) -> String {
        self.scratch.path().join(name).display().to_string()
    }
}

fn found(path: PathBuf, flag: &str) -> Result<String> {
    let shown = path.display().to_string();
    if path.is_file() { Ok(shown) } else { Err(format!("{shown} is missing; {flag} names its folder").into()) }
}

/// Makes a release build of one program, and gives its path.
fn build(target: &[&str]) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--release", "--locked", "--message-format=json-render-diagnostics"]).args(target);
    let messages = output(cargo.current_dir(checkout("")))?;
    let program = |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    Ok(messages.lines().rev().find_map(program).ok_or("cargo built no program")?)
}

/// What a command that must succeed prints.
fn output(command: &mut Command) -> Result<String> {
    let done = command.stderr(Stdio::inherit()).output().map_err(|error| format!("{command:?}: {error}"))?;
    if done.status.success() { Ok(String::from_utf8(done.stdout)?) } else { Err(format!("{command:?} failed").into()) }
}

fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn hardware() -> String {
    let ask = |program, flags: &[&str]| String::from_utf8(Command::new(program).args(flags).output().ok()?.stdout).ok();
    let field = |text: &str, name: &str| {
        let value = text.lines().find_map(|line| line.trim_start().strip_prefix(name))?;
        Some(value.trim_start_matches([' ', '\t', ':', '=']).to_owned())
    };
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let processor = field(&info, "model name")
        .or_else(|| field(&ask("sysctl", &["machdep.cpu"])?, "machdep.cpu.brand_string"))
        .or_else(|| env::var("PROCESSOR_IDENTIFIER").ok());
    let widest = ["avx512f", "avx2", "sse4_2", "asimd"].into_iter().find(|name| info.contains(name));
    let vectors = env::var("INKBAND_SIMD").ok().map(|set| format!("INKBAND_SIMD={set}")).or(widest.map(String::from));
    let card = ask("nvidia-smi", &["--query-gpu=name,driver_version", "--format=csv,noheader"])
        .and_then(|cards| Some(cards.lines().next()?.replace(", ", " with driver ")))
        .or_else(|| field(&ask("vulkaninfo", &["--summary"])?, "deviceName"));
    let system = format!("{} {}", env::consts::OS, env::consts::ARCH);
    let facts = [processor, vectors, Some(format!("threads: {}", threads())), card, Some(system)];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Begins a table, whose columns are given with `|` between them. Rows are printed as they are measured.
fn table(caption: &str, columns: &str) {
    println!("\n{caption}\n\n| {columns} |\n| --- |{}", " ---: |".repeat(columns.matches('|').count()));
}

/// A target, and whether it is met.
fn target(aim: impl std::fmt::Display, is_met: bool) -> String {
    format!("{aim}, {}", if is_met { "met" } else { "**missed**" })
}
