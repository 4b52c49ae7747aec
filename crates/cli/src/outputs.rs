//! What a command may replace, and what it says of the files that an earlier run left.

use crate::terminal::{Failure, printable};
use inkband::Loader;
use inkband_output::{AtomicFile, Draft, Inputs, Naming, WriteError};
use std::{
    io::Write,
    path::{Path, PathBuf},
};

/// Of the files that a warning names, before it only counts them.
const MOST_NAMED: usize = 24;

#[derive(clap::Args)]
#[group(skip)]
pub struct Force {
    /// Also replace files that inkband did not write or that were changed since; never an input
    #[arg(long)]
    pub force: bool,
}

impl Force {
    pub fn naming(&self, is_derived: bool) -> Naming {
        Naming::new(is_derived, self.force)
    }
}

/// Refuses a run that would replace what it may not.
pub fn check(
    outputs: impl IntoIterator<Item = (PathBuf, Naming)>,
    inputs: impl FnOnce() -> Vec<PathBuf>,
) -> Result<(), Failure> {
    let outputs = Vec::from_iter(outputs);
    if outputs.is_empty() { Ok(()) } else { Ok(Inputs::of(inputs()).check(&outputs)?) }
}

/// A whole file that has yet to take its name.
pub fn draft(path: &Path, bytes: &[u8]) -> Result<Draft, Failure> {
    let draft = AtomicFile::create(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.close()));
    Ok(draft.map_err(|error| WriteError::Io(path.into(), error))?)
}

/// These models, scenes and looks, with all that they refer to.
pub fn with_references<'a>(loader: &Loader, files: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
    files.into_iter().flat_map(|file| loader.references(file).into_iter().chain([file.into()])).collect()
}

/// The warning for files that an earlier run wrote and this one does not. `whole` is what they seem to belong to.
pub fn left_over(files: &[PathBuf], whole: &str) -> Option<String> {
    let (last, others) = files.split_last()?;
    let mut names: Vec<_> = others.iter().take(MOST_NAMED).map(|file| file.display().to_string()).collect();
    if others.len() > MOST_NAMED {
        names.push(format!("{} more", others.len() - MOST_NAMED));
    }
    names.push(last.display().to_string());
    Some(format!("left over from an earlier run, and no part of {whole}: {}", names.join(", ")))
}

impl From<WriteError> for Failure {
    fn from(refusal: WriteError) -> Self {
        match &refusal {
            WriteError::Input(_) => Self::failed(format!("{refusal}; write elsewhere")),
            WriteError::Taken { .. } => Self::failed(format!("{refusal}; write elsewhere, or replace it with --force")),
            WriteError::Io(..) => Self::Output(printable(&refusal.to_string())),
        }
    }
}
