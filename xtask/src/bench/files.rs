//! What large files cost: pages to write, and models to read.

use super::{
    Bench,
    clock::{Cost, with},
    sheet::{FORMATS, Sheet},
    table, target,
};
use crate::Result;
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
};

const FULL_HD: u32 = 1920 * 1080;
const A3: u32 = 14031 * 19843;

/// Each with its pixels, its command, its flags and its output.
const PAGES: [(&str, u32, &str, &str, &str); 6] = [
    ("1080p PNG, `manga`", FULL_HD, "render", "--look manga", "page.png"),
    ("60 of them, `manga`", 60 * FULL_HD, "render", "--look manga --turntable 60", "page-{frame}.png"),
    ("B5 at 600 dpi, TIFF, `manga`", 4299 * 6071, "print", "--look manga --page b5 --dpi 600", "page.tif"),
    ("A3 at 1200 dpi, TIFF, `manga`", A3, "print", "--look manga --page a3 --dpi 1200", "page.tif"),
    ("1080p PNG, `comic`", FULL_HD, "render", "", "page.png"),
    ("A3 at 1200 dpi, CMYK PDF, `comic`", A3, "print", "--inks cmyk --page a3 --dpi 1200", "page.pdf"),
];

pub fn print(bench: &Bench) -> Result {
    for model in bench.models(&["building_castle_red/building_castle_red.gltf"]) {
        let job = |&(_, _, command, flags, file): &(_, _, _, &str, _)| {
            let flags: Vec<&str> = flags.split_whitespace().collect();
            Ok(with(&with(&bench.job(command, model)?, &flags), &["-o", &bench.scratch(file)]))
        };
        let costs = bench.costs(&PAGES.iter().map(job).collect::<Result<Vec<_>>>()?)?;
        table(
            &format!("{model}, from starting the program to a finished file."),
            "Page | Seconds | ns a pixel | Of all cores | Peak MB",
        );
        for ((page, pixels, ..), Cost { seconds, busy_seconds, megabytes }) in PAGES.into_iter().zip(costs) {
            let [clock, cores] = [seconds, busy_seconds].map(|time| 1e9 * time / f64::from(pixels));
            println!("| {page} | {seconds:.3} | {clock:.1} | {cores:.1} | {megabytes:.0} |");
        }
    }
    Ok(())
}

pub fn load(bench: &Bench) -> Result {
    let sheets = [1, 10].map(|times| Sheet::new(bench.options.triangles, times));
    let [few, many] = sheets.each_ref().map(Sheet::triangle_count);
    table(
        "`inkband info` of a wavy sheet, and its peak memory. Only the GLB has normals.",
        &format!("Format | {few} triangles | {many} triangles | Time | Memory | Target"),
    );
    for (format, write) in FORMATS {
        let cost = |sheet: &Sheet| -> Result<Cost> {
            let path = bench.scratch(&format!("sheet.{format}"));
            let mut file = BufWriter::new(File::create(&path)?);
            write(sheet, &mut file)?;
            file.flush()?;
            let job = with(&[], &["info", &path, "--json"]);
            let info = bench.report(&job)?;
            if info["triangles"] != sheet.triangle_count() {
                return Err(format!("{path} gave {} triangles of {}", info["triangles"], sheet.triangle_count()).into());
            }
            let cost = bench.costs(&[job])?[0];
            fs::remove_file(path)?;
            Ok(cost)
        };
        let (small, large) = (cost(&sheets[0])?, cost(&sheets[1])?);
        let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
        let [small, large] = [small, large].map(|cost| format!("{:.2} s, {:.0} MB", cost.seconds, cost.megabytes));
        let aim = target("at most 11x", time.max(memory) <= 11.0);
        println!("| {format} | {small} | {large} | {time:.1}x | {memory:.1}x | {aim} |");
    }
    Ok(())
}
