//! Where pictures go: `-o`, with its `{name}` and `{frame}`.

use crate::{
    args,
    terminal::{Failure, is_command},
};
use inkband::{Encoder, Format};
use std::{
    collections::HashMap,
    fs::File,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

pub struct Target<'a> {
    template: &'a str,
    format: Format,
}

impl<'a> Target<'a> {
    pub fn new(template: &'a str, format: Option<args::Format>) -> Result<Self, Failure> {
        let format = match format {
            Some(args::Format::Png) => Format::Png,
            Some(args::Format::Rgba) => Format::Rgba,
            None if template == "-" => Format::Png,
            None => Format::from_path(template).ok_or_else(|| {
                Failure::usage(format!("cannot tell a format from `{template}`: end it in .png or .rgba"))
            })?,
        };
        if template == "-" && io::stdout().is_terminal() {
            return Err(Failure::usage("-o - writes a picture's bytes: send them to a pipe or a file"));
        }
        Ok(Self { template, format })
    }

    /// Refuses, before any work, a run in which one picture would replace another.
    pub fn check(&self, models: &[PathBuf], frames: usize) -> Result<(), Failure> {
        if self.template == "-" {
            return Ok(());
        }
        if frames > 1 && self.format == Format::Png && !self.template.contains("{frame}") {
            return Err(Failure::usage(format!(
                "{frames} frames need {{frame}} in the output, as in turn/{{frame}}.png"
            )));
        }
        let mut written = HashMap::new();
        for model in models {
            if let Some(other) = written.insert(self.path(model, 0), model) {
                let advice = if self.template.contains("{name}") { "rename one" } else { "put {name} in the output" };
                let (other, path, model) = (other.display(), self.path(model, 0), model.display());
                return Err(Failure::usage(format!(
                    "{other} and {model} would both write {}; {advice}",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// The name comes last, so that braces in it stay as they are.
    pub fn path(&self, model: &Path, frame: u32) -> PathBuf {
        self.template.replace("{frame}", &format!("{frame:04}")).replace("{name}", &name(model)).into()
    }

    pub fn encoder(&'a self, model: &'a Path) -> Result<Encoder<'a>, Failure> {
        Ok(match self.template {
            "-" => Encoder::writer(self.format, raw_stdout().map_err(inkband::Error::from)?),
            _ => Encoder::files(self.format, move |frame| self.path(model, frame)),
        })
    }

    pub fn save(&self, model: &Path, picture: &inkband::Picture) -> Result<(), Failure> {
        Ok(match self.template {
            "-" => picture.write(self.format, io::stdout()),
            _ => picture.save(self.path(model, 0)),
        }?)
    }
}

/// The model's file stem, as one plain part of a path on any system.
fn name(model: &Path) -> String {
    let model = model.to_str().and_then(|path| path.strip_prefix("builtin:")).map_or(model, Path::new);
    plain(&model.file_stem().unwrap_or_default().to_string_lossy())
}

/// A name as one plain part of a path on any system.
pub fn plain(stem: &str) -> String {
    if stem.chars().all(|letter| letter == '.') {
        return "_".repeat(stem.len().max(1));
    }
    stem.replace(|letter| is_command(letter) || matches!(letter, '/' | '\\' | ':'), "_")
}

/// Stdout without its line buffer, which would search every frame for newlines.
fn raw_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    owned.map(File::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_plain_part_of_the_path() {
        let target = Target { template: "out/{name}/{frame}.png", format: Format::Png };
        for (model, path) in [
            ("props/old chair.v2.glb", "out/old chair.v2/0007.png"),
            ("builtin:knot", "out/knot/0007.png"),
            ("...glb", "out/__/0007.png"),
            ("{frame}\u{1b}[2J.stl", "out/{frame}_[2J/0007.png"),
        ] {
            assert_eq!(target.path(Path::new(model), 7), Path::new(path));
        }
    }
}
