//! `scaling [TRIANGLES [FORMAT...]]` loads a sheet of that many triangles (a million) and one of ten times as many,
//! and fails if the larger takes over twelve times the time or the memory. Linux only, as it reads `/proc`.

mod sheet;

use inkband_import::{Options, load};
use sheet::{FORMATS, Sheet};
use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &arguments[..]
        && flag == "--one"
    {
        return measure(Path::new(path)).map(|()| ExitCode::SUCCESS);
    }
    let triangles: u32 = arguments.first().map_or(Ok(1_000_000), |count| count.parse())?;
    let wanted = arguments.get(1..).unwrap_or_default();
    if let Some(unknown) = wanted.iter().find(|&wanted| FORMATS.iter().all(|(name, _)| name != wanted)) {
        return Err(format!("{unknown} is none of {:?}", FORMATS.map(|(name, _)| name)).into());
    }
    let (folder, mut status) = (tempfile::tempdir()?, ExitCode::SUCCESS);
    println!("| Format | {triangles} triangles | Ten times as many | Time | Processor time | Memory |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    for (name, write) in FORMATS.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(&name.to_string())) {
        let path = folder.path().join(format!("sheet.{name}"));
        let cost = |sheet: Sheet| {
            let mut file = BufWriter::new(File::create(&path)?);
            write(&sheet, &mut file)?;
            file.flush()?;
            median(&path, sheet.triangle_count())
        };
        let (small, large) = (cost(Sheet::new(triangles, 1))?, cost(Sheet::new(triangles, 10))?);
        fs::remove_file(&path)?;
        let shown = |[time, cpu, memory]: [f64; 3]| format!("{time:.2} s ({cpu:.2} s), {memory:.0} MB");
        let [time, cpu, memory] = [0, 1, 2].map(|i| large[i] / small[i]);
        println!("| {name} | {} | {} | {time:.1}× | {cpu:.1}× | {memory:.1}× |", shown(small), shown(large));
        if time > 12.0 || memory > 12.0 {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// Seconds, seconds of processor time and peak megabytes, over three loads in a process each.
fn median(path: &Path, triangles: u32) -> Result<[f64; 3]> {
    let mut runs = Vec::new();
    for _ in 0..3 {
        let output = Command::new(std::env::current_exe()?).arg("--one").arg(path).stderr(Stdio::inherit()).output()?;
        let (found, cost): (u32, [f64; 3]) = serde_json::from_slice(&output.stdout)?;
        if found != triangles {
            return Err(format!("{} gave {found} triangles of {triangles}", path.display()).into());
        }
        runs.push(cost);
    }
    Ok([0, 1, 2].map(|i| {
        runs.sort_by(|a, b| a[i].total_cmp(&b[i]));
        runs[1][i]
    }))
}

fn measure(path: &Path) -> Result<()> {
    let start = Instant::now();
    let scene = load(path, &Options::default())?.scene;
    let time = start.elapsed().as_secs_f64();
    let (stat, status) = (fs::read_to_string("/proc/self/stat")?, fs::read_to_string("/proc/self/status")?);
    // User and system time, in hundredths of a second: proc_pid_stat(5).
    let ticks: f64 = stat.split(' ').skip(13).take(2).flat_map(str::parse::<f64>).sum();
    let peak: f64 = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).ok_or("no VmHWM")?.parse()?;
    println!("{}", serde_json::json!([scene.triangle_count(), [time, ticks / 100.0, peak * 1024.0 / 1e6]]));
    Ok(())
}
