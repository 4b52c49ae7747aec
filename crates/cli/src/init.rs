//! `inkband init`.

use crate::{
    args::{Init, Schema},
    terminal::{Failure, json, print},
};
use clap::ValueEnum;
use inkband::{Look, Scene};
use inkband_look::VERSION;
use inkband_output::Inputs;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub fn run(args: &Init) -> Result<(), Failure> {
    if let Some(kind) = args.file.to_str().filter(|name| args.schema.is_some() && Schema::from_str(name, false).is_ok())
    {
        return Err(Failure::usage(format!("write --schema={kind}, with the sign, and then the file")));
    }
    let text = match args.schema {
        Some(Schema::Look) => Look::schema(),
        Some(Schema::Scene) => Scene::schema(),
        None => starter(&args.look, &args.file)?,
    };
    if args.file == Path::new("-") {
        return print(&text);
    }
    let name = args.file.display();
    match fs::metadata(&args.file) {
        Ok(earlier) if !earlier.is_file() => Err(Failure::failed(format!("{name} is not a regular file"))),
        Ok(_) if !args.force => Err(Failure::failed(format!("{name} exists already; --force replaces it"))),
        _ => Ok(inkband_output::write_file(&args.file, text.as_bytes())?),
    }
}

/// A built-in look is written out. A look file is extended, which leaves its comments and its images where they are.
fn starter(look: &Path, file: &Path) -> Result<String, Failure> {
    let loaded = Look::load(look)?;
    if loaded.files().is_empty() {
        return Ok(Look::starter(&look.to_string_lossy())?);
    }
    if Inputs::of(loaded.files()).spare(file).is_err() {
        return Err(Failure::usage(format!("{} is part of the look that it would extend", file.display())));
    }
    let parent =
        route(file, look).map_err(|error| Failure::failed(format!("cannot find {}: {error}", look.display())))?;
    // A JSON string is a TOML string.
    let (about, parent) =
        ("# An inkband look. Each key that is set here replaces that of the look it extends.", json(&parent.into()));
    Ok(format!("{about}\n# `inkband init -` prints every key, explained.\n\nversion = {VERSION}\nextends = {parent}"))
}

/// The path to `look` from the folder of `file`, which may not exist yet.
fn route(file: &Path, look: &Path) -> io::Result<String> {
    let (file, look) = (std::path::absolute(file)?, look.canonicalize()?);
    let real = |existing: &Path| Some(existing.canonicalize().ok()?.join(file.strip_prefix(existing).ok()?));
    let mut folder = file.ancestors().skip(1).find_map(real).ok_or(io::ErrorKind::NotFound)?;
    folder.pop();
    let from_ancestor = |(ups, shared)| Some(Path::new(&"../".repeat(ups)).join(look.strip_prefix(shared).ok()?));
    let route: PathBuf = folder.ancestors().enumerate().find_map(from_ancestor).unwrap_or_else(|| look.clone());
    // With no dot or slash, it would be the name of a built-in look.
    let route = route.to_string_lossy();
    Ok(if route.contains(['.', '/']) { route.into() } else { format!("./{route}") })
}
