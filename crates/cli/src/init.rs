//! `inkband init`.

use crate::{
    args::{Init, Schema},
    outputs,
    terminal::{Failure, json, print},
};
use clap::ValueEnum;
use inkband::{ComicPage, Look, Scene};
use inkband_look::VERSION;
use inkband_output::{Draft, Inputs};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// In these, `{look}` and `{scene}` are filled in.
const PAGE: &str = include_str!("init/page.toml");
const SCENE: &str = include_str!("init/scene.toml");

pub fn run(args: &Init) -> Result<(), Failure> {
    if let Some(kind) = args.file.to_str().filter(|name| args.schema.is_some() && Schema::from_str(name, false).is_ok())
    {
        return Err(Failure::usage(format!("write --schema={kind}, with the sign, and then the file")));
    }
    let (file, is_stdout) = (&args.file, args.file == Path::new("-"));
    let look = |usual: &'static str| args.look.as_deref().unwrap_or(Path::new(usual));
    let mut scene = None;
    let text = match args.schema {
        Some(Schema::Look) => Look::schema(),
        Some(Schema::Scene) => Scene::schema(),
        Some(Schema::Page) => ComicPage::schema(),
        None if args.scene => SCENE.replace("{look}", &quoted(&reference(look("manga"), file)?)),
        None if args.page => {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let name = if is_stdout { "scene.toml".into() } else { format!("{stem}-scene.toml") };
            let path = file.with_file_name(&name);
            let (own, look) = (reference(look("manga"), file)?, quoted(&reference(look("manga"), &path)?));
            scene = Some((path, SCENE.replace("{look}", &look)));
            // Its settings suit `manga`, and would give dots to a look that has none.
            let page = if own == "manga" { PAGE.into() } else { PAGE.replace("\nset = ", "\n# set = ") };
            // Each part is filled in on its own, so that braces in a name stay as they are.
            let parts: Vec<_> = page.split("{scene}").map(|part| part.replace("{look}", &quoted(&own))).collect();
            parts.join(&quoted(&name))
        }
        None => starter(look("comic"), file)?,
    };
    if is_stdout {
        return print(&text);
    }
    let files: Vec<_> = [(file.clone(), text)].into_iter().chain(scene).collect();
    for name in files.iter().map(|(path, _)| path) {
        match (fs::metadata(name), name.display()) {
            (Ok(earlier), name) if !earlier.is_file() => Err(format!("{name} is not a regular file")),
            (Ok(_), name) if !args.force => Err(format!("{name} exists already; --force replaces it")),
            _ => Ok(()),
        }
        .map_err(Failure::failed)?;
    }
    let drafts =
        files.iter().map(|(path, text)| outputs::draft(path, text.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    Ok(Draft::commit_all(drafts).map_err(|error| inkband_output::WriteError::Io(file.clone(), error))?)
}

/// As a TOML string, which a JSON string is.
fn quoted(text: &str) -> String {
    json(&text.into()).trim_end().into()
}

/// A built-in look is written out. A look file is extended, which leaves its comments and its images where they are.
fn starter(look: &Path, file: &Path) -> Result<String, Failure> {
    if look.to_str().is_some_and(inkband_look::is_name) {
        return Ok(Look::starter(&look.to_string_lossy())?);
    }
    let about = "# An inkband look. Each key that is set here replaces that of the look it extends.";
    let parent = quoted(&reference(look, file)?);
    Ok(format!("{about}\n# `inkband init -` prints every key, explained.\n\nversion = {VERSION}\nextends = {parent}\n"))
}

/// How `file` names a look, which is checked.
fn reference(look: &Path, file: &Path) -> Result<String, Failure> {
    let loaded = Look::load(look)?;
    if loaded.files().is_empty() {
        return Ok(look.to_string_lossy().into());
    }
    if Inputs::of(loaded.files()).spare(file).is_err() {
        return Err(Failure::usage(format!("{} is part of the look that it would use", file.display())));
    }
    route(file, look).map_err(|error| Failure::failed(format!("cannot find {}: {error}", look.display())))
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
