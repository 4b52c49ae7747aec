//! Every model in `../shared/models`, through the program: `cargo test -p inkband-cli --test real_models`.

use std::{fs, path::Path, process::Command};

fn run(command: &str, model: &Path, flags: &str) -> Result<Vec<u8>, String> {
    let output =
        Command::new(env!("CARGO_BIN_EXE_inkband")).arg(command).arg(model).args(flags.split(' ')).output().unwrap();
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

fn check(model: &Path, triangles: u64) -> Result<(), String> {
    let info: serde_json::Value = serde_json::from_slice(&run("info", model, "--json")?).unwrap();
    if info["triangles"] != triangles {
        return Err(format!("{} triangles, not {triangles}", info["triangles"]));
    }
    let rgba = run("render", model, "--size=320x240 --transparent -o - --format=rgba")?;
    match rgba.chunks(4).filter(|pixel| pixel[3] > 0).count() {
        covered @ ..200 => Err(format!("only {covered} pixels are drawn")),
        _ => Ok(()),
    }
}

#[test]
fn every_model_renders_and_has_the_triangles_that_its_source_lists() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models");
    let sources = fs::read_to_string(folder.join("SOURCES.md")).expect("this test needs ../shared/models");
    let rows = sources.lines().filter_map(|row| {
        let cells: Vec<&str> = row.split('|').collect();
        Some((cells.get(1)?.split('`').nth(1)?, cells.get(5)?.trim().replace(',', "").parse().unwrap()))
    });
    let rows: Vec<(&str, u64)> = rows.collect();
    assert!(rows.len() > 60, "only {} models are listed", rows.len());
    let fault = |&(model, triangles)| check(&folder.join(model), triangles).err().map(|why| format!("{model}: {why}"));
    let faults: Vec<String> = rows.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
